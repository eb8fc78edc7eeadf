package recovery

import (
	"context"
	"errors"
	"strings"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/lease"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

// Strategy is how a session came by its tab.
type Strategy string

// The strategies.
const (
	Unverified  Strategy = "unverified"   // it could not be told, and nothing was opened
	ExistingTab Strategy = "existing-tab" // the tab is the one it had
	Recovered   Strategy = "recovered"    // the tab was gone or had crashed
	NewTab      Strategy = "new-tab"      // the caller asked for another
)

// ErrNoURL says that the tab went before its conversation had a URL, so there is nothing to reopen.
var ErrNoURL = errors.New("the tab went before the conversation had a URL")

// Options say when to leave a living tab for a new one.
type Options struct {
	Navigate bool // if the user has moved it
	Force    bool // in any case
	Moved    bool // a look has found it moved, although its URL does not show that
}

// Resolution is a usable tab or, with the strategy Unverified, why there is none.
type Resolution struct {
	Strategy Strategy
	Page     *provider.Page
	Cause    error // for Unverified, and for a tab that was Recovered by a reload
}

// Resolver finds the tabs of one site's sessions in one browser.
type Resolver struct {
	Pool    *lease.Pool
	Browser *cdp.Browser
	Profile *provider.Profile
	// Probed is told each verdict before anything is done about it.
	Probed func(Verdict) error
}

type step int

const (
	holdBack step = iota
	attach
	reopen
	replace
	reportMismatch
)

func decide(v Verdict, options Options) step {
	moved := v.Moved || options.Moved
	switch {
	case v.Liveness == cdp.Unknown:
		return holdBack // Neither Force nor Navigate may open a tab beside one that could be alive.
	case v.NeedsRecovery:
		return reopen
	case options.Force, moved && options.Navigate:
		return replace
	case moved:
		return reportMismatch
	}
	return attach
}

// Resolve makes one attempt. Its error is a mismatch, a lost conversation, ErrNoURL or the store's;
// whatever goes wrong between here and Chrome is the strategy Unverified.
func (r *Resolver) Resolve(ctx context.Context, record *session.Record, options Options) (Resolution, error) {
	v, err := Verify(ctx, r.Pool, r.Profile, record)
	if err == nil && r.Probed != nil {
		err = r.Probed(v)
	}
	if err != nil {
		return Resolution{}, err
	}
	if record.Nameless {
		return r.resolveNameless(ctx, v)
	}
	var resolution Resolution
	switch decide(v, options) {
	case holdBack:
		return Resolution{Strategy: Unverified, Cause: v.Cause}, nil
	case reportMismatch:
		return Resolution{}, r.Profile.Mismatch(v.TargetID, v.URL, record.URL)
	case attach:
		resolution, err = r.attach(ctx, record, v.TargetID, v.URL, r.Pool.Unused(v.URL))
	case reopen:
		resolution, err = r.reopen(ctx, record, v, Recovered, false)
	case replace:
		if record.Address() == "" {
			return Resolution{}, ledger.Fail(ledger.CommitUnverified, "the conversation has no URL yet, so it cannot be reopened").
				Hint("Look for it in your %s history, and finalize it with webai adopt URL.", r.Profile.Title)
		}
		resolution, err = r.reopen(ctx, record, v, NewTab, !v.Moved && !options.Moved)
	}
	if failure, typed := errors.AsType[*ledger.Error](err); err == nil || errors.Is(err, ErrNoURL) || (typed && failure.Code.IsStore()) {
		return resolution, err
	}
	return Resolution{Strategy: Unverified, Cause: err}, nil
}

// reopen lets go of the old tab first, so that a crash at any point leaves the session one lease at most.
func (r *Resolver) reopen(ctx context.Context, record *session.Record, old Verdict, strategy Strategy, closeOld bool) (Resolution, error) {
	var err error
	switch {
	case record.Address() == "":
		return Resolution{}, ErrNoURL
	case closeOld:
		_, err = r.Pool.Close(ctx, old.lease)
	case old.leased:
		err = r.Pool.Drop(ctx, old.lease)
	}
	if err != nil && !ledger.Is(err, ledger.CloseFailed) {
		return Resolution{}, err
	}
	fresh, err := r.Pool.Reopen(ctx, record.ID, record.Vendor)
	if err != nil {
		return Resolution{}, err
	}
	resolution, err := r.attach(ctx, record, fresh.TargetID, "", true)
	resolution.Strategy = strategy
	return resolution, err
}

// attach reloads a tab that has crashed or hangs, and loads the conversation into a blank one.
func (r *Resolver) attach(ctx context.Context, record *session.Record, targetID, shows string, blank bool) (Resolution, error) {
	resolution := Resolution{Strategy: ExistingTab}
	page, err := provider.Attach(ctx, r.Browser, targetID, r.Profile)
	if errors.Is(err, cdp.ErrCrashed) || errors.Is(err, cdp.ErrHung) {
		resolution = Resolution{Strategy: Recovered, Cause: err}
		if place, _ := r.Profile.Locate(shows); place == provider.Passing && record.URL == "" {
			blank = true // A passing URL does not outlast a reload.
		}
		if err = r.Browser.Revive(ctx, targetID); err == nil {
			page, err = provider.Attach(ctx, r.Browser, targetID, r.Profile)
		}
	}
	if err != nil {
		return resolution, err
	}
	if blank && record.Address() != "" {
		resolution.Strategy = Recovered
		// A page that does not load is for the watcher to report: the tab itself is well.
		if err := page.Navigate(ctx, record.Address()); err != nil && !errors.Is(err, cdp.ErrNotLoaded) {
			page.Detach()
			return resolution, err
		}
	}
	resolution.Page = page
	return resolution, nil
}

// ReloadIfFailed reloads a tab that shows Chrome's error page in place of the conversation.
func ReloadIfFailed(ctx context.Context, page *provider.Page) {
	if look, err := page.Look(ctx, provider.Watch{}); err == nil && strings.HasPrefix(look.URL, "chrome-error:") {
		_ = page.Reload(ctx) // The next look tells whether it helped.
	}
}
