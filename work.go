package webai

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/finalizer"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/monitor"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/recovery"
	"github.com/webai-cli/webai/session"
)

// work is a call while it holds the session's claim.
type work struct {
	*call
	h       *handle
	profile *provider.Profile
	watcher *finalizer.Watcher
	stall   *monitor.Stall
	warm    sync.Once

	tabMu     sync.Mutex
	page      *provider.Page
	tabErr    error // why no tab was to be had; it holds for the rest of the work
	resolving recovery.Options
	launched  bool      // the managed Chrome was started, or could not be, since the last usable tab
	lostSince time.Time // from when pages have been lost without a good look between
}

// withClaim runs do under the claim that was just taken, and returns the session as that left it.
func (k *call) withClaim(ctx context.Context, r *session.Record, do func(context.Context, *work) error) (*session.Record, error) {
	h, ctx := k.c.hold(ctx, r)
	defer h.release(ctx)
	profile, err := k.c.Profile(r.Vendor)
	if err != nil {
		return r, err
	}
	w := &work{call: k, h: h, profile: profile, resolving: recovery.Options{Navigate: k.options.Navigate}}
	w.watcher = &finalizer.Watcher{Session: h, Profile: profile, Holds: k.c.store, Patience: k.patience(), Once: k.options.Once, Supervise: w.supervise}
	w.stall = &monitor.Stall{Session: h, Reload: func(ctx context.Context) error { return w.page.Reload(ctx) }}
	defer w.dropPage()
	if err = do(ctx, w); err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if w.page != nil && errors.Is(err, session.ErrState) {
		w.stopIfWanted(context.WithoutCancel(ctx))
	}
	if w.page != nil && !k.passive && (errors.Is(err, errWaitOver) || errors.Is(err, finalizer.ErrNotYet)) {
		k.partial = finalizer.Partial(context.WithoutCancel(ctx), w.page, profile, h.Record())
	}
	return h.Record(), err
}

func (k *call) work(ctx context.Context, r *session.Record) (*session.Record, error) {
	return k.withClaim(ctx, r, func(ctx context.Context, w *work) error { return w.advance(ctx) })
}

// advance takes the session from state to state, up to the call's goal.
func (w *work) advance(ctx context.Context) (err error) {
	for r := w.h.Record(); err == nil && !w.goal(r.State) && !r.State.Final(); r = w.h.Record() {
		w.report(r)
		// The wait of a call that sends is for the answer, so it begins once the prompt is out.
		if !w.sender || wasSent(r.State) {
			w.arm()
		}
		switch r.State {
		case session.Queued:
			err = w.submit(ctx)
		case session.Submitting:
			if err = w.watch(ctx); err == nil {
				err = w.submitted(ctx)
			}
		case session.Sent:
			err = w.watch(ctx)
		case session.Saving:
			err = w.save(ctx)
		case session.Complete, session.Failed, session.Unconfirmed, session.Cancelled:
		}
	}
	if r := w.h.Record(); err == nil && r.State.Final() && r.Browser.Key() == w.c.here.Key() {
		_ = w.c.own().pool.Expire(ctx) // What fails here is left to the next sweep, which reports it.
	}
	return err
}

// watch runs the watcher, and finds the tab anew whenever the page dies under it.
func (w *work) watch(ctx context.Context) error {
	for {
		page, err := w.tab(ctx)
		if errors.Is(err, recovery.ErrNoURL) {
			return w.end(ctx, session.Unconfirmed, ledger.Fail(ledger.CommitUnverified, "the tab went before the conversation had a URL; the prompt may have gone out").
				Hint("Look for it in your %s history, and finalize it with webai adopt URL.", w.profile.Title))
		} else if ledger.Is(err, ledger.ConversationLost) {
			return w.end(ctx, session.Unconfirmed, ledger.ErrorOf(err, ledger.ConversationLost))
		} else if err != nil {
			return err
		}
		switch err := w.watcher.Run(ctx, page); {
		case ctx.Err() != nil && err != nil:
			return context.Cause(ctx)
		case ledger.Is(err, ledger.TargetMismatch) && w.options.Navigate && w.h.Record().Address() != "" && w.strategy != recovery.NewTab:
			w.dropPage()
			w.resolving.Moved = true
		case ledger.Is(err, ledger.LayoutUnknown):
			return w.c.keepPage(ctx, page, err)
		case errors.Is(err, finalizer.ErrPageLost):
			if err := w.pageDied(ctx, err); err != nil {
				return err
			}
		default:
			return err
		}
	}
}

// pageDied concludes nothing from the death: the next probe says what became of the tab.
func (w *work) pageDied(ctx context.Context, cause error) error {
	w.dropPage()
	w.know(cdp.Unknown, cause)
	if err := w.observe(ctx, ledger.IdentityUnverified, cause.Error()); err != nil {
		return err
	}
	if w.lostSince.IsZero() {
		w.lostSince = time.Now()
		return nil
	}
	if time.Since(w.lostSince) > w.patience() {
		return w.unverified(w.h.Record())
	}
	return await(ctx, nil, retryPause)
}

func (w *work) dropPage() {
	if w.page != nil {
		w.page.Detach()
		w.page = nil
	}
}

func (w *work) supervise(ctx context.Context, sight finalizer.Sight) (time.Duration, error) {
	r := w.h.Record()
	w.report(r)
	if sight.Seen || sight.Blocked != "" {
		w.lostSince = time.Time{}
	}
	if page := w.page; sight.Seen && !w.options.Once {
		w.warm.Do(func() { go page.Warm(ctx) })
	}
	if !w.c.config.StallWatch {
		return time.Hour, nil
	}
	w.stall.After = cmp.Or(r.Options.StallAfter, time.Duration(w.c.config.StallAfter))
	if w.passive {
		w.stall.After -= w.stall.After / 60 // A timer's look that comes a second early must not put it off to the next.
	}
	return w.stall.Observe(ctx, sight.Look, sight.Seen, sight.Blocked)
}

func (w *work) observe(ctx context.Context, code ledger.Code, detail string) error {
	return w.h.Update(ctx, func(r *session.Record) error {
		r.Observe(wall(), code, detail)
		return nil
	})
}

func (w *work) end(ctx context.Context, state session.State, failure *ledger.Error) error {
	return w.h.Update(ctx, func(r *session.Record) error { return r.End(state, now(), failure) })
}

// save settles the files of a stored answer, and commits.
func (w *work) save(ctx context.Context) error {
	r := w.h.Record()
	saver := &finalizer.Saver{
		Session: w.h, Home: w.c.config.Home,
		Page: func(ctx context.Context) (finalizer.Fetcher, error) {
			page, err := w.tab(ctx)
			if w.options.Once && ledger.Is(err, ledger.LivenessUnknown) {
				return nil, ledger.Fail(ledger.PollTimeout, "the files cannot be fetched now: %w", err) // One look is too little to give them up.
			}
			return page, err
		},
		Saved: func(ctx context.Context, files []session.Artifact) error {
			return errors.Join(w.c.copyImages(ctx, files, w.h.Record().Options.OutputImage), w.c.mirror(ctx, files))
		},
	}
	if report := w.options.OnProgress; report != nil {
		saver.Progress = func(name string, bytes, total int64) {
			report(Progress{SessionID: r.ID, State: r.State, Characters: r.Clock.Size, File: name, Bytes: bytes, Total: total})
		}
	}
	if r.Predecessor != "" {
		if earlier, err := w.c.store.Get(ctx, r.Predecessor); err == nil {
			saver.Earlier = earlier.Artifacts
		}
	}
	return saver.Run(ctx)
}
