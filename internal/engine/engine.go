// Package engine takes a session from queued to its end. The command line, the
// service and the Go library are thin layers over it.
//
// driver.go is the one loop that does so; the other files are the calls that lead into it.
package engine

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/agbrowse"
	"github.com/webai-cli/webai/internal/artifact"
	"github.com/webai-cli/webai/internal/catalog"
	"github.com/webai-cli/webai/internal/chrome"
	"github.com/webai-cli/webai/internal/config"
	"github.com/webai-cli/webai/internal/doctor"
	"github.com/webai-cli/webai/internal/proc"
	"github.com/webai-cli/webai/internal/sites"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// Engine is safe for concurrent use, and any number of them, in any number of processes, may share a home folder.
type Engine struct {
	*catalog.Catalog
	Sites    sites.Sites
	Browsers *chrome.Browsers
	Files    *artifact.Files

	config  contract.Config
	store   *store.Store
	holder  session.Holder // this process, as a claim names it
	serving bool
	hooks   Hooks
}

// Open checks the settings. It touches neither the store nor the browser; the first call that needs them does.
func Open(settings contract.Config) (*Engine, error) {
	field, err := config.Check(&settings)
	if err == nil && settings.Home == "" {
		field, err = "home", errors.New("it is empty")
	}
	if err != nil {
		return nil, ledger.Fail(ledger.Invalid, "the setting %s is not valid: %w", field, err)
	}
	if settings.Home, err = filepath.Abs(settings.Home); err != nil {
		return nil, ledger.ErrorOf(err, ledger.Invalid)
	}
	e := &Engine{
		config: settings,
		Sites:  sites.New(settings.Home, settings.Vendor),
		Files:  &artifact.Files{Home: settings.Home},
	}
	if e.store, err = openStore(settings); err != nil {
		return nil, err
	}
	if e.Browsers, err = chrome.New(settings, e.store, e.Sites); err != nil {
		return nil, errors.Join(err, e.store.Close())
	}
	e.Catalog = catalog.New(settings, e.store, e.Files, e.Node())
	e.holder = session.Holder{Process: proc.Self(), Node: e.Node(), Service: !settings.OnlyWatches}
	return e, nil
}

func openStore(settings contract.Config) (*store.Store, error) {
	switch scheme, _, _ := strings.Cut(settings.Database, "://"); scheme {
	case "":
		return store.SQLite(filepath.Join(settings.Home, "webai.db")), nil
	case "postgres", "postgresql":
		return store.Postgres(settings.Database)
	}
	return nil, ledger.Fail(ledger.Invalid, "--database takes a postgres:// URL; leave it out for the store in the home folder")
}

// Close tries for a few seconds to deliver this process's notifications, and
// lets go of the store and the browser. Tabs and sessions stay as they are.
func (e *Engine) Close() error {
	e.FlushNotices()
	e.Browsers.Close()
	return e.store.Close()
}

// Config returns the settings in force.
func (e *Engine) Config() contract.Config { return e.config }

// Node is this node's name in a fleet, and otherwise empty.
func (e *Engine) Node() string { return e.Browsers.Here.Node }

// Doctor examines what this engine works with.
func (e *Engine) Doctor() *doctor.Doctor {
	return &doctor.Doctor{Config: e.config, Store: e.store, Catalog: e.Catalog, Browsers: e.Browsers, Sites: e.Sites}
}

// Import copies agbrowse's sessions and their files into this engine's home.
func (e *Engine) Import(ctx context.Context, path string) ([]contract.Imported, error) {
	importer := agbrowse.Importer{Config: e.config, Store: e.store, Files: e.Files, Sites: e.Sites}
	return importer.Import(ctx, path)
}
