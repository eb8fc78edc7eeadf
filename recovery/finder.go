package recovery

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/lease"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/monitor"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

const (
	// retryPause spaces the attempts to reach a browser that cannot be asked.
	retryPause = 400 * time.Millisecond
	// leastProbe is the time that a probe gets however little of the timeout is left.
	leastProbe = 2 * time.Second
)

// Place is a browser with its leases.
type Place struct {
	Name    session.Browser
	Browser *cdp.Browser
	Pool    *lease.Pool
}

// Browsers are those in which a session's tab can be.
type Browsers interface {
	PlaceOf(ctx context.Context, r *session.Record) (Place, error)
	// IsStopped reports whether the browser is a managed one, and is not running.
	IsStopped(name session.Browser) bool
	StartManaged(ctx context.Context, name session.Browser) error
	CannotTell(r *session.Record, cause error) *ledger.Error
}

// Finding is the latest that a Finder could tell of a tab.
type Finding struct {
	Probed   bool
	Liveness cdp.Liveness
	Cause    error // of the last unknown liveness
	Strategy Strategy
}

// Finder keeps a session in touch with its tab while a claim is held. It rides
// out a short outage, and opens nothing while it cannot tell.
type Finder struct {
	Session  session.Handle
	Profile  *provider.Profile
	Browsers Browsers
	Options  Options
	// Timeout is the unbroken "cannot tell" after which it gives up.
	Timeout time.Duration
	// Once makes a single attempt, and Passive never starts the managed Chrome.
	Once, Passive bool
	// Probed is told each verdict, and Retrying each attempt that could not tell. Both are optional.
	Probed   func(liveness string)
	Retrying func(ctx context.Context) error

	mu        sync.Mutex // Page is the one method that several goroutines may call
	page      *provider.Page
	err       error // why no tab was to be had; it holds from then on
	finding   Finding
	launched  bool      // the managed Chrome was started, or could not be, since the last usable tab
	lostSince time.Time // from when pages have been lost without a good look between
}

// Finding returns the latest verdict on the tab.
func (f *Finder) Finding() Finding { return f.finding }

// Current returns the attached page, or nil.
func (f *Finder) Current() *provider.Page { return f.page }

// Use starts from the page that the prompt was typed in.
func (f *Finder) Use(page *provider.Page) {
	f.page = page
	f.finding.Strategy = ExistingTab
	f.setLiveness(cdp.Alive, nil)
}

// Detach lets go of the page. Its tab stays open.
func (f *Finder) Detach() {
	if f.page != nil {
		f.page.Detach()
		f.page = nil
	}
}

// Page returns the session's page, and finds it again if the last one was lost.
func (f *Finder) Page(ctx context.Context) (*provider.Page, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.err != nil || (f.page != nil && f.page.Err() == nil) {
		return f.page, f.err
	}
	f.Detach()
	deadline := time.Now().Add(f.Timeout)
	for {
		resolution, err := f.attempt(ctx, deadline)
		if err != nil || resolution.Strategy != Unverified {
			f.page, f.err = resolution.Page, err
			return f.page, err
		}
		f.setLiveness(cdp.Unknown, resolution.Cause)
		if err := f.observe(ctx, ledger.LivenessUnverified, f.finding.Cause); err != nil {
			return nil, err
		}
		if f.Once || !time.Now().Before(deadline) {
			f.err = f.cannotTell()
			return nil, f.err
		}
		if f.Retrying != nil {
			if err := f.Retrying(ctx); err != nil {
				return nil, err
			}
		}
		if err := clock.Sleep(ctx, min(retryPause, time.Until(deadline))); err != nil {
			return nil, err
		}
	}
}

// Lost takes the death of the page, and concludes nothing from it: the next probe says what became of the tab.
func (f *Finder) Lost(ctx context.Context, cause error) error {
	f.Detach()
	f.setLiveness(cdp.Unknown, cause)
	if err := f.observe(ctx, ledger.IdentityUnverified, cause); err != nil {
		return err
	}
	switch {
	case f.lostSince.IsZero():
		f.lostSince = time.Now()
		return nil
	case time.Since(f.lostSince) > f.Timeout:
		return f.cannotTell()
	}
	return clock.Sleep(ctx, retryPause)
}

// Seen takes a good look at the page, which ends a run of losses.
func (f *Finder) Seen() { f.lostSince = time.Time{} }

// LeaveMoved takes a look that found the tab moved, and reports whether the next Page reopens the conversation.
func (f *Finder) LeaveMoved() bool {
	if !f.Options.Navigate || f.Session.Record().Address() == "" || f.finding.Strategy == NewTab {
		return false
	}
	f.Detach()
	f.Options.Moved = true
	return true
}

func (f *Finder) cannotTell() error {
	return f.Browsers.CannotTell(f.Session.Record(), f.finding.Cause)
}

func (f *Finder) setLiveness(liveness cdp.Liveness, cause error) {
	f.finding.Probed = true
	f.finding.Liveness = liveness
	if cause != nil && !errors.Is(cause, context.Canceled) {
		f.finding.Cause = cause
	} else if f.finding.Cause == nil {
		f.finding.Cause = errors.New("there was no reply from Chrome")
	}
}

func (f *Finder) observe(ctx context.Context, code ledger.Code, cause error) error {
	return f.Session.Update(ctx, func(r *session.Record) error {
		r.Observe(clock.Wall(), code, cause.Error())
		return nil
	})
}

// attempt resolves once, and stores where the session's tab then is.
func (f *Finder) attempt(ctx context.Context, deadline time.Time) (Resolution, error) {
	r := f.Session.Record()
	f.setLiveness(cdp.Unknown, nil)
	place, err := f.Browsers.PlaceOf(ctx, r)
	if err != nil {
		return Resolution{}, err
	}
	if !f.Passive && !f.launched && f.Browsers.IsStopped(place.Name) {
		f.launched = true
		if err := f.Browsers.StartManaged(ctx, place.Name); err != nil {
			f.setLiveness(cdp.Unknown, err)
			return Resolution{}, cmp.Or(f.observe(ctx, ledger.LivenessUnverified, err), f.cannotTell())
		}
	}
	place.Pool.Browser = boundedBrowser{place.Browser, deadline}
	resolver := Resolver{Pool: place.Pool, Browser: place.Browser, Profile: f.Profile}
	resolver.Probed = func(v Verdict) error { return f.noteProbe(ctx, v) }
	resolution, err := resolver.Resolve(ctx, r, f.Options)
	if err != nil || resolution.Strategy == Unverified {
		return resolution, err
	}
	f.setLiveness(cdp.Alive, nil)
	f.Options = Options{Navigate: f.Options.Navigate}
	f.launched = false
	if (!f.lostSince.IsZero() || f.Once) && !r.Nameless {
		ReloadIfFailed(ctx, resolution.Page)
	}
	if err := f.noteTab(ctx, place.Name, resolution); err != nil {
		resolution.Page.Detach()
		return Resolution{}, err
	}
	return resolution, nil
}

func (f *Finder) noteProbe(ctx context.Context, v Verdict) error {
	f.setLiveness(v.Liveness, v.Cause)
	if f.Probed != nil {
		f.Probed(v.Liveness.String())
	}
	if monitor.TabEvent(f.Session.Record(), v.Liveness) == "" {
		return nil
	}
	return f.Session.Update(ctx, func(r *session.Record) error {
		monitor.NoteTab(r, v.Liveness, clock.Wall())
		return nil
	})
}

// noteTab keeps, as the strategy, the last one that was more than reattaching.
func (f *Finder) noteTab(ctx context.Context, browser session.Browser, resolution Resolution) error {
	r := f.Session.Record()
	switch {
	case r.TargetID == "" && resolution.Strategy == Recovered:
		f.finding.Strategy = NewTab // It never had one to lose.
	case resolution.Strategy != ExistingTab || f.finding.Strategy == "":
		f.finding.Strategy = resolution.Strategy
	}
	target, strategy := resolution.Page.TargetID(), string(f.finding.Strategy)
	if r.TargetID == target && r.Strategy == strategy && resolution.Cause == nil {
		return nil
	}
	return f.Session.Update(ctx, func(r *session.Record) error {
		r.Browser, r.TargetID, r.Strategy = browser, target, strategy
		if resolution.Strategy != ExistingTab {
			r.URL = r.Address()
		}
		monitor.NoteTab(r, cdp.Alive, clock.Wall())
		if resolution.Cause != nil {
			r.Emit(clock.Wall(), session.EventTabRecovered, "reloaded: "+resolution.Cause.Error())
		}
		return nil
	})
}

// VerifyWithin is Verify that rides out an outage for the timeout, and then returns the unknown verdict.
func VerifyWithin(ctx context.Context, place Place, profile *provider.Profile, r *session.Record, timeout time.Duration) (Verdict, error) {
	deadline := time.Now().Add(timeout)
	pool := *place.Pool
	pool.Browser = boundedBrowser{place.Browser, deadline}
	for {
		v, err := Verify(ctx, &pool, profile, r)
		if err != nil || v.Liveness != cdp.Unknown || time.Now().After(deadline) {
			return v, err
		}
		if err := clock.Sleep(ctx, retryPause); err != nil {
			return v, err
		}
	}
}

// boundedBrowser waits for the list of tabs only until a deadline, unless Chrome is asking its user to allow the connection.
type boundedBrowser struct {
	*cdp.Browser
	deadline time.Time
}

func (b boundedBrowser) Tabs(ctx context.Context) ([]cdp.TabInfo, error) {
	bounded, cancel := context.WithTimeout(ctx, max(time.Until(b.deadline), leastProbe))
	defer cancel()
	tabs, err := b.Browser.Tabs(bounded)
	if errors.Is(err, cdp.ErrAwaitingConsent) && ctx.Err() == nil {
		return b.Browser.Tabs(ctx)
	}
	return tabs, err
}
