package webai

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

	"github.com/webai-cli/webai/internal/notify"
	"github.com/webai-cli/webai/internal/textfile"
	"github.com/webai-cli/webai/internal/tomlfile"
	"github.com/webai-cli/webai/ledger"
)

const defaultBudget = time.Hour

// Config holds the settings. Start from [LoadConfig]; docs/settings.md describes each field.
type Config struct {
	Home string `toml:"-"`

	CDP        Endpoint `toml:"cdp"` // empty for the managed Chrome
	Chrome     string   `toml:"chrome"`
	ChromeArgs []string `toml:"chrome_args"`
	Headless   bool     `toml:"headless"`

	Vendor          string   `toml:"vendor"`
	Timeout         Duration `toml:"timeout"` // zero for an hour, or what the site's profile gives the model
	IdleTimeout     Duration `toml:"idle_timeout"`
	StallAfter      Duration `toml:"stall_after"`
	StallWatch      bool     `toml:"stall_watch"`
	Heartbeat       Duration `toml:"heartbeat"`
	UnverifiedAfter Duration `toml:"unverified_after"`
	MaxArtifactSize Size     `toml:"max_artifact_size"`
	NoRecord        bool     `toml:"no_record"`
	Archive         bool     `toml:"archive"`
	// SendGap is the least time between two sends to one site from the service's queue or a batch.
	SendGap Duration `toml:"send_gap"`

	Tabs   TabLimits    `toml:"tabs"`
	Notify NotifyConfig `toml:"notify"`

	Database string `toml:"database"` // a postgres:// URL, for a fleet
	Node     string `toml:"node"`
	Account  string `toml:"account"`
	Server   string `toml:"server"` // the URL of a service that the command line is to use

	// OnlyWatches says that this process has no other work, so that the watchdog may end it if it freezes.
	OnlyWatches bool `toml:"-"`
	// Warnings say which settings of the environment were ignored. They come out in every result.
	Warnings []string `toml:"-"`
}

// NotifyConfig says where notifications go.
type NotifyConfig = notify.Config

// TabLimits bound the tabs of one browser.
type TabLimits struct {
	ActivePerVendor int      `toml:"active_per_vendor"`
	Active          int      `toml:"active"`
	PoolPerVendor   int      `toml:"pool_per_vendor"`
	Pool            int      `toml:"pool"`
	PoolTTL         Duration `toml:"pool_ttl"`
}

// LoadConfig returns the defaults, overlaid by config.toml in the home folder
// and then by the environment. An empty home means WEBAI_HOME, or else ~/.webai.
func LoadConfig(home string) (Config, error) {
	config := Config{
		Vendor: "chatgpt", IdleTimeout: Duration(30 * time.Minute), StallAfter: Duration(10 * time.Minute), StallWatch: true,
		Heartbeat: Duration(10 * time.Second), UnverifiedAfter: Duration(30 * time.Second), MaxArtifactSize: 2 << 30, SendGap: Duration(time.Second),
		Tabs: TabLimits{ActivePerVendor: 5, Active: 14, PoolPerVendor: 3, Pool: 8, PoolTTL: Duration(30 * time.Minute)},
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
	if err := config.readFile(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return config, ledger.Fail(ledger.Invalid, "%w", err).Hint("Correct %s.", path)
	}
	config.readEnvironment()
	return config, nil
}

func (c *Config) readFile(path string) error {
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
	if field, err := c.check(); err != nil {
		return tomlfile.Blame(path, text, field, err)
	}
	return nil
}

func (c *Config) readEnvironment() {
	c.CDP = cmp.Or(Endpoint(os.Getenv("WEBAI_CDP")), Endpoint(os.Getenv("CDP_PORT")), c.CDP)
	for name, setting := range map[string]*string{
		"WEBAI_CHROME": &c.Chrome, "WEBAI_DATABASE": &c.Database, "WEBAI_ACCOUNT": &c.Account, "WEBAI_NODE": &c.Node, "WEBAI_SERVER": &c.Server,
	} {
		*setting = cmp.Or(os.Getenv(name), *setting)
	}
	c.readSeconds("WEBAI_JOB_TIMEOUT_S", &c.Timeout, Duration(defaultBudget))
	c.readSeconds("WEBAI_STALL_IDLE_S", &c.StallAfter, c.StallAfter)
	c.readSeconds("WEBAI_HEARTBEAT_S", &c.Heartbeat, c.Heartbeat)
	if text := strings.TrimSpace(os.Getenv("WEBAI_STALL_WATCH")); text != "" {
		if on, err := strconv.ParseBool(text); err == nil {
			c.StallWatch = on
		} else {
			c.ignore("WEBAI_STALL_WATCH=%s is neither 0 nor 1", text)
		}
	}
}

func (c *Config) readSeconds(name string, setting *Duration, otherwise Duration) {
	text := strings.TrimSpace(os.Getenv(name))
	if seconds, err := strconv.ParseInt(text, 10, 32); err == nil && seconds > 0 {
		*setting = Duration(time.Duration(seconds) * time.Second)
	} else if text != "" {
		*setting = otherwise
		c.ignore("%s=%s is not a positive whole number of seconds, so %.0f is used", name, text, time.Duration(otherwise).Seconds())
	}
}

func (c *Config) ignore(format string, args ...any) {
	c.Warnings = append(c.Warnings, warning(ledger.SettingIgnored, fmt.Sprintf(format, args...)))
}

// check returns the first setting that is out of range, and why.
func (c *Config) check() (string, error) {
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
