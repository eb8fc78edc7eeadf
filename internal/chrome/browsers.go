// Package chrome says which browser holds a session, and runs the Chrome that webai manages.
package chrome

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/names"
	"github.com/webai-cli/webai/internal/sites"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/lease"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/recovery"
	"github.com/webai-cli/webai/session"
)

// Browsers are this process's own browser, and any others that stored sessions name.
type Browsers struct {
	// Here names the own browser.
	Here session.Browser
	// Tell is given what a person should know at once, and Unattended says that
	// none asked for the call. Both are optional, and are set before the first use.
	Tell       func(message string)
	Unattended bool

	config  contract.Config
	store   *store.Store
	sites   sites.Sites
	own     *cdp.Browser
	managed managed

	mu     sync.Mutex
	others map[string]*cdp.Browser // by endpoint
}

// New connects to nothing; the first call that needs a browser does.
func New(config contract.Config, store *store.Store, sites sites.Sites) (*Browsers, error) {
	b := &Browsers{config: config, store: store, sites: sites, others: map[string]*cdp.Browser{}}
	profile, err := profileOf(config, store)
	if err != nil {
		return nil, err
	}
	b.managed = managed{profile: profile, config: config}
	endpoint, err := cdp.ParseEndpoint(cmp.Or(string(config.CDP), b.managed.profile))
	if err != nil {
		return nil, ledger.Fail(ledger.Invalid, "--cdp: %w", err)
	}
	b.own = b.newBrowser(endpoint)
	b.Here = session.Browser{Endpoint: endpoint.String(), Account: config.Account}
	if store.Postgres() {
		b.Here.Node = cmp.Or(config.Node, b.machine())
	}
	return b, nil
}

func (b *Browsers) newBrowser(endpoint cdp.Endpoint) *cdp.Browser {
	browser := cdp.NewBrowser(endpoint)
	browser.OnConsent(func() {
		b.tell("Chrome is asking whether to allow remote debugging: press Allow in its window within 2 minutes")
	})
	return browser
}

func (b *Browsers) tell(message string) {
	if b.Tell != nil {
		b.Tell(message)
	}
}

// machine names this home on this machine.
func (b *Browsers) machine() string {
	host, _ := os.Hostname()
	return host + "-" + names.Digest(b.config.Home)[:6]
}

// Close drops the connections. Tabs stay as they are.
func (b *Browsers) Close() {
	b.own.Close()
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, browser := range b.others {
		browser.Close()
	}
}

func (b *Browsers) place(name session.Browser, browser *cdp.Browser) recovery.Place {
	limits := b.config.Tabs
	pool := &lease.Pool{
		Store: b.store, Browser: browser, Key: name.Key(), Mark: names.Digest(b.machine())[:8], Now: clock.Wall,
		Limits: lease.Limits{
			ActivePerVendor: limits.ActivePerVendor, Active: limits.Active,
			PoolPerVendor: limits.PoolPerVendor, Pool: limits.Pool, PoolTTL: time.Duration(limits.PoolTTL),
		},
		Inspect: func(ctx context.Context, l lease.Lease, url string) lease.Owner {
			return b.ownerOf(ctx, browser, l, url)
		},
	}
	return recovery.Place{Name: name, Browser: browser, Pool: pool}
}

// Own is this process's browser, with its leases.
func (b *Browsers) Own() recovery.Place { return b.place(b.Here, b.own) }

// PlaceOf returns the browser in which to look for a session's tab. While the
// session has a tab in another browser than the own one, only that one can say whether it is gone.
func (b *Browsers) PlaceOf(ctx context.Context, r *session.Record) (recovery.Place, error) {
	if r.Browser.Key() == b.Here.Key() {
		return b.Own(), nil
	}
	// The accounts of one home share their history, and a managed Chrome's folder says whose it is.
	isSibling := b.IsManaged() && r.Browser.Node == b.Here.Node && isManagedProfile(b.config.Home, r.Browser.Endpoint)
	if err := b.CheckAccount(r); err != nil && !isSibling {
		return recovery.Place{}, err
	}
	if r.Browser.Node != b.Here.Node || r.Browser.Endpoint == "" {
		return b.Own(), nil // No node judges another's tabs; it opens its own.
	}
	if b.config.CDP != "" {
		alias := b.place(r.Browser, b.own)
		held, leased, err := alias.Pool.Of(ctx, r.ID)
		if err != nil || !leased {
			return b.Own(), err
		}
		// It may be the same Chrome under another name; and if --cdp cannot be asked, no other is tried.
		if cdp.ProbeTabAlive(ctx, b.own, held.TargetID).Liveness == cdp.Alive {
			return alias, nil
		}
		if _, err := b.own.Tabs(ctx); err != nil {
			return b.Own(), nil
		}
	}
	endpoint, err := cdp.ParseEndpoint(r.Browser.Endpoint)
	if err != nil {
		return b.Own(), nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.others[r.Browser.Endpoint] == nil {
		b.others[r.Browser.Endpoint] = b.newBrowser(endpoint)
	}
	return b.place(r.Browser, b.others[r.Browser.Endpoint]), nil
}

// CheckAccount refuses a session whose conversation belongs to another account than the own browser's.
func (b *Browsers) CheckAccount(r *session.Record) error {
	if r.Browser.Account == "" || r.Browser.Account == b.Here.Account {
		return nil
	}
	return ledger.Fail(ledger.Invalid, "the conversation belongs to the account %q, and this browser is signed in as %q", r.Browser.Account, b.Here.Account).
		Hint("Run it where that account is signed in, with --account %s.", r.Browser.Account)
}

// Verify probes a session's tab, and changes nothing.
func (b *Browsers) Verify(ctx context.Context, r *session.Record) (recovery.Verdict, error) {
	profile, err := b.sites.Load(r.Vendor)
	if err != nil {
		return recovery.Verdict{}, err
	}
	place, err := b.PlaceOf(ctx, r)
	if err != nil {
		return recovery.Verdict{}, err
	}
	return recovery.Verify(ctx, place.Pool, profile, r)
}

// CannotTell is the error of a session whose tab may or may not be open.
func (b *Browsers) CannotTell(r *session.Record, cause error) *ledger.Error {
	failure := ledger.Fail(ledger.LivenessUnknown, "cannot tell whether the tab is still open: %w", cause)
	if r.Browser.Endpoint != b.Here.Endpoint && r.Browser.Node == b.Here.Node && r.TargetID != "" {
		failure = failure.Hint("%s\nIts tab is in the Chrome at %s; if that is gone for good: webai lease remove %s", failure.RetryHint, r.Browser.Endpoint, r.TargetID)
	}
	return failure.With("browser", r.Browser.Endpoint)
}

// Reach makes sure that the own browser answers, and starts it if it is the managed one.
func (b *Browsers) Reach(ctx context.Context) error {
	_, err := b.own.Tabs(ctx)
	if err != nil && !errors.Is(err, context.DeadlineExceeded) {
		_, err = b.own.Tabs(ctx) // The connection that failed may be an old one.
	}
	if err != nil && b.IsManaged() && ctx.Err() == nil {
		if err = b.StartManaged(ctx, b.Here); err == nil {
			_, err = b.own.Tabs(ctx)
		}
	}
	if err != nil && ctx.Err() == nil {
		return ledger.Fail(ledger.Unreachable, "%w", err)
	}
	return context.Cause(ctx)
}

// WorthSweeping reports whether the own browser should be asked about its leases. A new
// connection may put a dialog before the user, so a timer makes one only for a reason.
func (b *Browsers) WorthSweeping(ctx context.Context, leases []lease.Lease) bool {
	if b.own.Connected() {
		return true
	}
	return len(leases) > 0 && (b.Own().Pool.NeedsSweep(leases) || !b.own.MayAskConsent(ctx))
}

// Liveness probes the tabs of the leases with one reading of the list. That of another browser's is unknown.
func (b *Browsers) Liveness(ctx context.Context, leases []lease.Lease) []cdp.Liveness {
	if len(leases) == 0 {
		return nil
	}
	census := cdp.TakeCensus(ctx, b.own)
	verdicts := make([]cdp.Liveness, len(leases))
	for at, l := range leases {
		if l.Browser == b.Here.Key() && l.TargetID != "" {
			verdicts[at] = census.Probe(l.TargetID).Liveness
		}
	}
	return verdicts
}
