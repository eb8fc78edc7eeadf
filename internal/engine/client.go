package engine

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/contract"
	settings "github.com/webai-cli/webai/internal/config"
	"github.com/webai-cli/webai/internal/names"
	"github.com/webai-cli/webai/internal/proc"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

// Engine is the one entry point. It is safe for concurrent use, and any number
// of clients, in any number of processes, may share a home folder.
type Engine struct {
	config  contract.Config
	store   *store.Store
	here    session.Browser
	browser *cdp.Browser
	holder  session.Holder
	hooks   Hooks
	serving bool
	courier courier

	mu      sync.Mutex
	others  map[string]*cdp.Browser // named by sessions, by endpoint
	changed chan struct{}           // closed at this process's next write
}

// Open checks the settings. It touches neither the store nor the browser; the first call that needs them does.
func Open(config contract.Config) (*Engine, error) {
	field, err := settings.Check(&config)
	if err != nil || config.Home == "" {
		return nil, ledger.Fail(ledger.Invalid, "the setting %s is not valid: %w", cmp.Or(field, "home"), cmp.Or(err, errors.New("it is empty")))
	}
	if config.Home, err = filepath.Abs(config.Home); err != nil {
		return nil, ledger.ErrorOf(err, ledger.Invalid)
	}
	c := &Engine{config: config, others: map[string]*cdp.Browser{}, changed: make(chan struct{})}
	endpoint, err := cdp.ParseEndpoint(cmp.Or(string(config.CDP), c.managedProfile()))
	if err != nil {
		return nil, ledger.Fail(ledger.Invalid, "--cdp: %w", err)
	}
	c.browser = cdp.NewBrowser(endpoint)
	c.here = session.Browser{Endpoint: endpoint.String(), Account: config.Account}

	switch {
	case config.Database == "":
		c.store = store.SQLite(filepath.Join(config.Home, "webai.db"))
	case strings.HasPrefix(config.Database, "postgres://") || strings.HasPrefix(config.Database, "postgresql://"):
		if c.store, err = store.Postgres(config.Database); err != nil {
			return nil, err
		}
		c.here.Node = cmp.Or(config.Node, c.machine())
	default:
		return nil, ledger.Fail(ledger.Invalid, "--database takes a postgres:// URL; leave it out for the store in the home folder")
	}
	c.store.Channels = config.Notify.Channels()
	c.holder = session.Holder{Process: proc.Self(), Node: c.here.Node, Service: !config.OnlyWatches}
	return c, nil
}

// machine names this home on this machine.
func (c *Engine) machine() string {
	host, _ := os.Hostname()
	return host + "-" + names.Digest(c.config.Home)[:6]
}

// Close tries for a few seconds to deliver this process's notifications, and
// lets go of the store and the browser. Tabs and sessions stay as they are.
func (c *Engine) Close() error {
	c.courier.finish()
	c.browser.Close()
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, browser := range c.others {
		browser.Close()
	}
	return c.store.Close()
}

// Config returns the settings in force.
func (c *Engine) Config() contract.Config { return c.config }

// Vendors lists the sites that have a profile.
func (c *Engine) Vendors() []string { return provider.Names(c.profileDir()) }

func (c *Engine) profileDir() string { return filepath.Join(c.config.Home, "profiles") }

// Profile returns a site's profile with the user's override, which is read anew each time.
func (c *Engine) Profile(vendor string) (*provider.Profile, error) {
	return provider.Load(c.profileDir(), strings.ToLower(strings.TrimSpace(cmp.Or(vendor, c.config.Vendor))))
}

// update is the one way by which a stored session changes.
func (c *Engine) update(ctx context.Context, id string, change func(*session.Record) error) (*session.Record, error) {
	notable := false
	r, err := c.store.Update(ctx, id, func(r *session.Record) error {
		err := change(r)
		notable = r.Notable()
		return err
	})
	if err == nil {
		c.announce()
		if notable {
			c.wakeCourier()
		}
	}
	return r, err
}

// announce wakes whoever in this process follows the store.
func (c *Engine) announce() {
	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.changed)
	c.changed = make(chan struct{})
}

// nextChange is to be taken before the read whose result it may outdate.
func (c *Engine) nextChange() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.changed
}

// await returns on this process's next write or, for the writes of others, after the pause.
func await(ctx context.Context, changed <-chan struct{}, pause time.Duration) error {
	select {
	case <-changed:
	case <-time.After(pause):
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	return nil
}

func now() session.Instant {
	boot, awake := proc.Awake()
	return session.Instant{Wall: wall(), Boot: boot, Awake: awake}
}

// wall is without Go's monotonic reading, so that it compares the same before and after it is stored.
func wall() time.Time { return time.Now().UTC().Round(0) }
