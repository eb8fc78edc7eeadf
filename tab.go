package webai

import (
	"cmp"
	"context"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/finalizer"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/monitor"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/recovery"
	"github.com/webai-cli/webai/session"
)

const (
	// retryPause spaces the attempts to reach a browser that cannot be asked.
	retryPause = 400 * time.Millisecond
	// leastProbe is the time that a probe gets however little patience is left.
	leastProbe = 2 * time.Second
)

// impatient is a browser whose tab list is waited for only until a deadline.
type impatient struct {
	*cdp.Browser
	deadline time.Time
}

func (b impatient) Tabs(ctx context.Context) ([]cdp.TabInfo, error) {
	ctx, cancel := context.WithTimeout(ctx, max(time.Until(b.deadline), leastProbe))
	defer cancel()
	return b.Browser.Tabs(ctx)
}

// tab returns the session's page. It rides out a short outage, and opens nothing while it cannot tell.
func (w *work) tab(ctx context.Context) (*provider.Page, error) {
	w.tabMu.Lock()
	defer w.tabMu.Unlock()
	if w.tabErr != nil || (w.page != nil && w.page.Err() == nil) {
		return w.page, w.tabErr
	}
	w.dropPage()
	for deadline := time.Now().Add(w.patience()); ; {
		resolution, err := w.resolve(ctx, deadline)
		if err != nil || resolution.Strategy != recovery.Unverified {
			w.page, w.tabErr = resolution.Page, err
			return w.page, err
		}
		w.know(cdp.Unknown, resolution.Cause)
		if err := w.observe(ctx, ledger.LivenessUnverified, w.whyUnknown().Error()); err != nil {
			return nil, err
		}
		if !time.Now().Before(deadline) || w.options.Once {
			w.tabErr = w.unverified(w.h.Record())
			return nil, w.tabErr
		}
		if _, err := w.supervise(ctx, finalizer.Sight{}); err != nil {
			return nil, err
		}
		if err := await(ctx, nil, min(retryPause, time.Until(deadline))); err != nil {
			return nil, err
		}
	}
}

// resolve makes one attempt, and stores where the session's tab then is.
func (w *work) resolve(ctx context.Context, deadline time.Time) (recovery.Resolution, error) {
	r := w.h.Record()
	w.know(cdp.Unknown, nil)
	at, err := w.c.placeOf(ctx, r)
	if err != nil {
		return recovery.Resolution{}, err
	}
	if _, alive := w.c.lastLaunch(); w.c.isManaged(at.name) && !alive && !w.passive && !w.launched {
		w.launched = true
		if err := w.c.startManaged(ctx, w.c.config.Headless); err != nil {
			w.know(cdp.Unknown, err)
			return recovery.Resolution{}, cmp.Or[error](w.observe(ctx, ledger.LivenessUnverified, err.Error()), w.unverified(r))
		}
	}
	at.pool.Browser = impatient{at.browser, deadline}
	resolver := recovery.Resolver{Pool: at.pool, Browser: at.browser, Profile: w.profile, Probed: func(v recovery.Verdict) error { return w.noteProbe(ctx, v) }}
	resolution, err := resolver.Resolve(ctx, r, w.resolving)
	if err != nil || resolution.Strategy == recovery.Unverified {
		return resolution, err
	}
	w.know(cdp.Alive, nil)
	w.resolving, w.launched = recovery.Options{Navigate: w.resolving.Navigate}, false
	if (!w.lostSince.IsZero() || w.options.Once) && !r.Nameless {
		recovery.ReloadIfFailed(ctx, resolution.Page)
	}
	if err := w.noteTab(ctx, at.name, resolution); err != nil {
		resolution.Page.Detach()
		return recovery.Resolution{}, err
	}
	return resolution, nil
}

func (w *work) noteProbe(ctx context.Context, v recovery.Verdict) error {
	w.know(v.Liveness, v.Cause)
	if w.c.hooks.Probed != nil {
		w.c.hooks.Probed(v.Liveness.String())
	}
	if monitor.TabEvent(w.h.Record(), v.Liveness) == "" {
		return nil
	}
	return w.h.Update(ctx, func(r *session.Record) error {
		monitor.NoteTab(r, v.Liveness, wall())
		return nil
	})
}

// noteTab keeps, as the call's strategy, the last one that was more than reattaching.
func (w *work) noteTab(ctx context.Context, browser session.Browser, resolution recovery.Resolution) error {
	r, target := w.h.Record(), resolution.Page.TargetID()
	switch {
	case r.TargetID == "" && resolution.Strategy == recovery.Recovered:
		w.strategy = recovery.NewTab // It never had one to lose.
	case resolution.Strategy != recovery.ExistingTab || w.strategy == "":
		w.strategy = resolution.Strategy
	}
	if r.TargetID == target && r.Strategy == string(w.strategy) && resolution.Cause == nil {
		return nil
	}
	return w.h.Update(ctx, func(r *session.Record) error {
		r.Browser, r.TargetID, r.Strategy = browser, target, string(w.strategy)
		if resolution.Strategy != recovery.ExistingTab {
			r.URL = r.Address()
		}
		monitor.NoteTab(r, cdp.Alive, wall())
		if resolution.Cause != nil {
			r.Emit(wall(), session.EventTabRecovered, "reloaded: "+resolution.Cause.Error())
		}
		return nil
	})
}
