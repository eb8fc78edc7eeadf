package contract

import (
	"github.com/webai-cli/webai/internal/notify"
)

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

	// Model, Effort and URL are for a new conversation on the site that Vendor names, where its request has none.
	Model  string `toml:"model"`
	Effort string `toml:"effort"`
	URL    string `toml:"url"`
	// ContextExclude is added to that of every request with a context.
	ContextExclude []string `toml:"context_exclude"`
	// Presets are named sets of options, by the names of their flags.
	Presets map[string]map[string]any `toml:"presets"`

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
