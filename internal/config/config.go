// Package config reads the settings from the home folder and the environment.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/textfile"
	"github.com/webai-cli/webai/internal/tomlfile"
	"github.com/webai-cli/webai/ledger"
)

// DefaultBudget is a session's budget when nothing else sets one.
const DefaultBudget = time.Hour

// Load returns the defaults, overlaid by config.toml in the home folder
// and then by the environment. An empty home means WEBAI_HOME, or else ~/.webai.
func Load(home string) (contract.Config, error) {
	config := contract.Config{
		Vendor: "chatgpt", IdleTimeout: contract.Duration(30 * time.Minute), StallAfter: contract.Duration(10 * time.Minute), StallWatch: true,
		Heartbeat: contract.Duration(10 * time.Second), UnverifiedAfter: contract.Duration(30 * time.Second), MaxArtifactSize: 2 << 30, SendGap: contract.Duration(time.Second),
		Tabs: contract.TabLimits{ActivePerVendor: 5, Active: 14, PoolPerVendor: 3, Pool: 8, PoolTTL: contract.Duration(30 * time.Minute)},
	}
	var err error
	if home = cmp.Or(home, os.Getenv("WEBAI_HOME")); home == "" {
		home, err = os.UserHomeDir()
		home = filepath.Join(home, ".webai")
	}
	if err == nil {
		config.Home, err = filepath.Abs(home)
	}
	if info, statErr := os.Stat(home); statErr == nil && !info.IsDir() {
		err = fmt.Errorf("%s is not a folder", home)
	}
	if err != nil {
		return config, ledger.Fail(ledger.Invalid, "there is no home folder: %w", err).Hint("Name one with --home or WEBAI_HOME.")
	}
	path := filepath.Join(config.Home, "config.toml")
	if err := readFile(&config, path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return config, ledger.Fail(ledger.Invalid, "%w", err).Hint("Correct %s.", path)
	}
	readEnvironment(&config)
	return config, nil
}

func readFile(c *contract.Config, path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if err := tomlfile.Decode(path, text, c); err != nil {
		return err
	}
	if field, err := Check(c); err != nil {
		return tomlfile.Blame(path, text, field, err)
	}
	return nil
}

func readEnvironment(c *contract.Config) {
	c.CDP = cmp.Or(contract.Endpoint(os.Getenv("WEBAI_CDP")), contract.Endpoint(os.Getenv("CDP_PORT")), c.CDP)
	for name, setting := range map[string]*string{
		"WEBAI_CHROME": &c.Chrome, "WEBAI_DATABASE": &c.Database, "WEBAI_ACCOUNT": &c.Account, "WEBAI_NODE": &c.Node, "WEBAI_SERVER": &c.Server,
	} {
		*setting = cmp.Or(os.Getenv(name), *setting)
	}
	readSeconds(c, "WEBAI_JOB_TIMEOUT_S", &c.Timeout, contract.Duration(DefaultBudget))
	readSeconds(c, "WEBAI_STALL_IDLE_S", &c.StallAfter, c.StallAfter)
	readSeconds(c, "WEBAI_HEARTBEAT_S", &c.Heartbeat, c.Heartbeat)
	if text := strings.TrimSpace(os.Getenv("WEBAI_STALL_WATCH")); text != "" {
		if on, err := strconv.ParseBool(text); err == nil {
			c.StallWatch = on
		} else {
			ignore(c, "WEBAI_STALL_WATCH=%s is neither 0 nor 1", text)
		}
	}
}

func readSeconds(c *contract.Config, name string, setting *contract.Duration, otherwise contract.Duration) {
	text := strings.TrimSpace(os.Getenv(name))
	if seconds, err := strconv.ParseInt(text, 10, 32); err == nil && seconds > 0 {
		*setting = contract.Duration(time.Duration(seconds) * time.Second)
	} else if text != "" {
		*setting = otherwise
		ignore(c, "%s=%s is not a positive whole number of seconds, so %.0f is used", name, text, time.Duration(otherwise).Seconds())
	}
}

func ignore(c *contract.Config, format string, args ...any) {
	c.Warnings = append(c.Warnings, ledger.Warning(ledger.SettingIgnored, fmt.Sprintf(format, args...)))
}

// Check returns the first setting that is out of range, and why.
func Check(c *contract.Config) (string, error) {
	for _, setting := range []struct {
		name         string
		value, least int64
	}{
		{"idle_timeout", int64(c.IdleTimeout), 1}, {"stall_after", int64(c.StallAfter), 1}, {"heartbeat", int64(c.Heartbeat), 1},
		{"unverified_after", int64(c.UnverifiedAfter), 1}, {"max_artifact_size", int64(c.MaxArtifactSize), 1},
		{"tabs.active_per_vendor", int64(c.Tabs.ActivePerVendor), 1}, {"tabs.active", int64(c.Tabs.Active), 1},
		{"tabs.pool_per_vendor", int64(c.Tabs.PoolPerVendor), 0}, {"tabs.pool", int64(c.Tabs.Pool), 0},
	} {
		if setting.value < setting.least {
			return setting.name, errors.New([]string{"it cannot be negative", "it must be more than 0"}[setting.least])
		}
	}
	return "", nil
}
