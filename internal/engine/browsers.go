package engine

import (
	"context"
	"errors"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/internal/names"
	"github.com/webai-cli/webai/lease"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/recovery"
	"github.com/webai-cli/webai/session"
)

// inspectTime bounds the look that tells whether the user has taken over an idle tab.
const inspectTime = 3 * time.Second

// place is a browser with its leases.
type place struct {
	name    session.Browser
	browser *cdp.Browser
	pool    *lease.Pool
}

func (c *Engine) place(name session.Browser, browser *cdp.Browser) place {
	limits := c.config.Tabs
	return place{name: name, browser: browser, pool: &lease.Pool{
		Store: c.store, Browser: browser, Key: name.Key(), Mark: names.Digest(c.machine())[:8], Now: wall,
		Limits: lease.Limits{
			ActivePerVendor: limits.ActivePerVendor, Active: limits.Active,
			PoolPerVendor: limits.PoolPerVendor, Pool: limits.Pool, PoolTTL: time.Duration(limits.PoolTTL),
		},
		Inspect: func(ctx context.Context, l lease.Lease, url string) lease.Owner {
			return c.ownerOf(ctx, browser, l, url)
		},
	}}
}

func (c *Engine) own() place { return c.place(c.here, c.browser) }

// placeOf returns the browser in which to look for a session's tab. While the
// session has a tab in another browser than this client's, only that one can say whether it is gone.
func (c *Engine) placeOf(ctx context.Context, r *session.Record) (place, error) {
	switch {
	case r.Browser.Key() == c.here.Key():
		return c.own(), nil
	case r.Browser.Account != c.here.Account && r.Browser.Account != "":
		return place{}, c.otherAccount(r)
	case r.Browser.Node != c.here.Node, r.Browser.Endpoint == "":
		return c.own(), nil // No node judges another's tabs; it opens its own.
	}
	if c.config.CDP != "" {
		alias := c.place(r.Browser, c.browser)
		held, leased, err := alias.pool.Of(ctx, r.ID)
		if err != nil || !leased {
			return c.own(), err
		}
		// It may be the same Chrome under another name; and if --cdp cannot be asked, no other is tried.
		if cdp.ProbeTabAlive(ctx, c.browser, held.TargetID).Liveness == cdp.Alive {
			return alias, nil
		} else if _, err := c.browser.Tabs(ctx); err != nil {
			return c.own(), nil
		}
	}
	endpoint, err := cdp.ParseEndpoint(r.Browser.Endpoint)
	if err != nil {
		return c.own(), nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.others[r.Browser.Endpoint] == nil {
		c.others[r.Browser.Endpoint] = cdp.NewBrowser(endpoint)
	}
	return c.place(r.Browser, c.others[r.Browser.Endpoint]), nil
}

func (c *Engine) otherAccount(r *session.Record) error {
	return ledger.Fail(ledger.Invalid, "the conversation belongs to the account %q, and this browser is signed in as %q", r.Browser.Account, c.here.Account).
		Hint("Run it where that account is signed in, with --account %s.", r.Browser.Account)
}

// reach makes sure that this client's browser answers, and starts it if it is the managed one.
func (c *Engine) reach(ctx context.Context) error {
	_, err := c.browser.Tabs(ctx)
	if err != nil && !errors.Is(err, context.DeadlineExceeded) {
		_, err = c.browser.Tabs(ctx) // The connection that failed may be an old one.
	}
	if err != nil && c.isManaged(c.here) && ctx.Err() == nil {
		if err = c.startManaged(ctx, c.config.Headless); err == nil {
			_, err = c.browser.Tabs(ctx)
		}
	}
	if err != nil && ctx.Err() == nil {
		return ledger.Fail(ledger.Unreachable, "%w", err)
	}
	return context.Cause(ctx)
}

// ownerOf tells whose an idle tab is. Any sign of the user's hand makes it theirs.
func (c *Engine) ownerOf(ctx context.Context, browser *cdp.Browser, l lease.Lease, url string) lease.Owner {
	r := &session.Record{}
	profile, err := c.Profile(l.Vendor)
	if err == nil && l.SessionID != "" {
		r, err = c.store.Get(ctx, l.SessionID)
	}
	switch {
	case ledger.Is(err, ledger.SessionNotFound):
		return lease.Theirs // Nothing says any more what it showed.
	case err != nil:
		return lease.OwnerUnknown
	case url == l.Showed && r.Clock.Started.Wall.IsZero():
		r = &session.Record{ID: r.ID, URL: url, Anchor: session.Anchor{Latest: true}} // Its session never got as far as to use it.
	case recovery.Moved(profile, url, r.URL), r.URL != "" && !profile.Shows(url, r.URL):
		return lease.Theirs
	}
	ctx, cancel := context.WithTimeout(ctx, inspectTime)
	defer cancel()
	page, err := provider.Attach(ctx, browser, l.TargetID, profile)
	if errors.Is(err, cdp.ErrCrashed) {
		return lease.Ours
	} else if err != nil {
		return lease.OwnerUnknown
	}
	defer page.Detach()
	look, err := page.Look(ctx, provider.Watch{Anchor: &r.Anchor})
	ourDraft := r.ID != "" && r.Anchor.Shown == "" // a prompt that never left the composer
	switch {
	case err != nil:
		return lease.OwnerUnknown
	case look.Draft && !ourDraft, look.Turn != nil && !look.Turn.Last:
		return lease.Theirs
	case look.Turn == nil && look.Turns > 0 && (r.URL == "" || !ourDraft):
		return lease.Theirs
	}
	return lease.Ours
}

// discard closes a tab that has served its turn, unless the user has taken it somewhere else.
func (p place) discard(ctx context.Context, profile *provider.Profile, l lease.Lease, conversation string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), inspectTime)
	defer cancel()
	// Whatever fails here leaves the lease for a sweep.
	switch probe := cdp.ProbeTabAlive(ctx, p.browser, l.TargetID); probe.Liveness {
	case cdp.Alive:
		if where, _ := profile.Locate(probe.URL); where == provider.Elsewhere || (where == provider.Conversation && probe.URL != l.Showed && !profile.Shows(probe.URL, conversation)) {
			_ = p.pool.Drop(ctx, l)
		} else {
			_, _ = p.pool.Close(ctx, l)
		}
	case cdp.Gone:
		_ = p.pool.Drop(ctx, l)
	case cdp.Unknown:
	}
}

// withScratch lends a blank tab of a site for the time of a call.
func (p place) withScratch(ctx context.Context, profile *provider.Profile, conversation string, use func(*provider.Page) error) error {
	l, err := p.pool.Reopen(ctx, "", profile.Name)
	if err != nil {
		return ledger.ErrorOf(err, ledger.Unreachable)
	}
	defer p.discard(ctx, profile, l, conversation)
	page, err := provider.Attach(ctx, p.browser, l.TargetID, profile)
	if err != nil {
		return ledger.ErrorOf(err, ledger.Unreachable)
	}
	defer page.Detach()
	return use(page)
}
