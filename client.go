package webai

import (
	"github.com/webai-cli/webai/internal/config"
	"github.com/webai-cli/webai/internal/engine"
	"github.com/webai-cli/webai/provider"
)

// Client is the one entry point. It is safe for concurrent use, and any number
// of clients, in any number of processes, may share a home folder.
type Client struct {
	engine *engine.Engine
}

// LoadConfig returns the defaults, overlaid by config.toml in the home folder
// and then by the environment. An empty home means WEBAI_HOME, or else ~/.webai.
func LoadConfig(home string) (Config, error) {
	return config.Load(home)
}

// Open checks the settings. It touches neither the store nor the browser; the first call that needs them does.
func Open(config Config) (*Client, error) {
	opened, err := engine.Open(config)
	if err != nil {
		return nil, err
	}
	return &Client{engine: opened}, nil
}

// Close tries for a few seconds to deliver this process's notifications, and
// lets go of the store and the browser. Tabs and sessions stay as they are.
func (c *Client) Close() error {
	return c.engine.Close()
}

// Config returns the settings in force.
func (c *Client) Config() Config {
	return c.engine.Config()
}

// Vendors lists the sites that have a profile.
func (c *Client) Vendors() []string {
	return c.engine.Sites.Names()
}

// Profile returns a site's profile with the user's override, which is read anew each time.
func (c *Client) Profile(vendor string) (*provider.Profile, error) {
	return c.engine.Sites.Load(vendor)
}
