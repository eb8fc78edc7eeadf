package chrome

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/lease"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/recovery"
	"github.com/webai-cli/webai/session"
)

// inspectTime bounds the look that tells whether the user has taken over an idle tab.
const inspectTime = 3 * time.Second

// ownerOf tells whose an idle tab is. Any sign of the user's hand makes it theirs.
func (b *Browsers) ownerOf(ctx context.Context, browser *cdp.Browser, l lease.Lease, url string) lease.Owner {
	r := &session.Record{}
	profile, err := b.sites.Load(l.Vendor)
	if err == nil && l.SessionID != "" {
		r, err = b.store.Get(ctx, l.SessionID)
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
	case look.Draft && !ourDraft, look.Turn != nil && !look.Turn.Last, usedSinceEnd(look, r):
		return lease.Theirs
	case look.Turn == nil && look.Turns > 0 && (r.URL == "" || !ourDraft):
		return lease.Theirs
	}
	return lease.Ours
}

// usedSinceEnd reports whether the user has pressed or typed in the page since the session ended, or has had its answer written anew.
func usedSinceEnd(look provider.Look, r *session.Record) bool {
	if look.SinceInput > 0 && !r.EndedAt.IsZero() && look.SinceInput < time.Since(r.EndedAt) {
		return true
	}
	wasFinished := r.State == session.Complete && r.Anchor.Opening != "" && look.Turn != nil
	return wasFinished && (look.Busy || look.Turn.Opening != r.Anchor.Opening)
}

// Discard closes a tab that has served its turn, unless the user has taken it
// somewhere else. Whatever fails here leaves the lease for a sweep.
func Discard(ctx context.Context, place recovery.Place, profile *provider.Profile, l lease.Lease, conversation string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), inspectTime)
	defer cancel()
	probe := cdp.ProbeTabAlive(ctx, place.Browser, l.TargetID)
	switch probe.Liveness {
	case cdp.Alive:
		where, _ := profile.Locate(probe.URL)
		otherConversation := where == provider.Conversation && probe.URL != l.Showed && !profile.Shows(probe.URL, conversation)
		if where == provider.Elsewhere || otherConversation {
			_ = place.Pool.Drop(ctx, l)
		} else {
			_, _ = place.Pool.Close(ctx, l)
		}
	case cdp.Gone:
		_ = place.Pool.Drop(ctx, l)
	case cdp.Unknown:
	}
}

// WithScratch lends a blank tab of a site for the time of a call.
func WithScratch(ctx context.Context, place recovery.Place, profile *provider.Profile, conversation string, use func(*provider.Page) error) error {
	l, err := place.Pool.Reopen(ctx, "", profile.Name)
	if err != nil {
		return ledger.ErrorOf(err, ledger.Unreachable)
	}
	defer Discard(ctx, place, profile, l, conversation)
	page, err := provider.Attach(ctx, place.Browser, l.TargetID, profile)
	if err != nil {
		return ledger.ErrorOf(err, ledger.Unreachable)
	}
	defer page.Detach()
	return use(page)
}

// WithOffline lends a blank tab in a headless Chrome of its own, which reaches no network.
func WithOffline(ctx context.Context, executable string, profile *provider.Profile, use func(*provider.Page) error) error {
	executable, err := cdp.FindChrome(executable)
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "webai-page-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	offline := []string{"--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-gpu"}
	process, err := cdp.Launch(ctx, cdp.LaunchOptions{Chrome: executable, Profile: folder, Headless: true, Args: offline})
	if err != nil {
		return err
	}
	defer process.Kill()
	endpoint, err := cdp.ParseEndpoint(folder)
	if err != nil {
		return err
	}
	browser := cdp.NewBrowser(endpoint)
	defer browser.Close()
	target, err := browser.Open(ctx, "about:blank")
	if err != nil {
		return err
	}
	page, err := provider.Attach(ctx, browser, target, profile)
	if err != nil {
		return err
	}
	return use(page)
}
