package finalizer

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

var errNotLoaded = errors.New("the tab shows Chrome's error page")

// doubt records a look that could not tell. It ends nothing, not even after a clock has run out, and keeps the pace.
func (w *Watcher) doubt(ctx context.Context, code ledger.Code, reason string) (next, error) {
	if err := w.note(ctx, code, reason); err != nil {
		return next{}, err
	}
	if w.doubtSince.IsZero() {
		w.doubtSince = time.Now()
	}
	walled, wait := w.look.Wall != provider.NoWall, doubtPace
	if walled {
		wait = longLook
	}
	how, err := w.keepWaiting(ctx, Sight{}, wait)
	switch patience := w.patience(); {
	case err != nil:
		return next{}, err
	case walled && !w.late && !w.Once:
		w.doubtSince = time.Time{} // A person has been told, and the wait goes on.
	case time.Since(w.doubtSince) >= patience, walled && w.held() >= longLook:
		return next{}, w.giveUp(reason)
	}
	if w.look.Phase == "" {
		return next{}, sleep(ctx, doubtPace) // There is nothing for the next look to wait on.
	}
	if strings.HasPrefix(w.look.URL, "chrome-error:") && w.held() >= longLook {
		return next{}, w.lost(errNotLoaded)
	}
	return how, nil
}

// patience gives the site its time to accept a prompt that has just gone out.
func (w *Watcher) patience() time.Duration {
	switch {
	case !w.Own || w.Session.Record().State != session.Submitting:
		return w.Patience
	case w.look.Turn != nil:
		return max(w.Patience, namingTime)
	}
	return max(w.Patience, acceptTime)
}

func (w *Watcher) giveUp(reason string) error {
	if w.Session.Record().State == session.Submitting {
		return ledger.Fail(ledger.CommitUnverified, "the prompt may have gone out, but %s does not show it: %s", w.Profile.Title, reason)
	}
	return ledger.Fail(ledger.PageUnverified, "cannot tell what the session's tab shows: %s", reason).With("actualUrl", w.look.URL)
}

// unordered handles the right conversation without the anchor in it.
func (w *Watcher) unordered(ctx context.Context, page Page) (next, error) {
	switch {
	case w.look.Layout == "" && w.look.Wall == provider.NoWall && w.look.Loaded && w.held() >= provider.LayoutTime:
		return next{}, w.Profile.LayoutError(w.look)
	case w.look.Turns == 0:
		return w.doubt(ctx, ledger.ReadUnverified, "the page shows no turns yet")
	}
	w.doubtSince = time.Time{}
	if err := w.note(ctx, ledger.OrderUnverified, "the page does not show the prompt"); err != nil {
		return next{}, err
	}
	// Calls that each wait less than fillPatience must come to a last look too.
	fill := fillPatience
	if w.Session.Record().Clock.Left(w.Session.Now()) < -3*fillPatience {
		fill = longLook
	}
	if w.held() < fill && time.Since(w.begun) < 3*fillPatience {
		return w.keepWaiting(ctx, Sight{}, time.Second)
	}
	if ended, err := w.lastLook(ctx, page); ended || err != nil {
		return next{}, err
	}
	return w.keepWaiting(ctx, Sight{Seen: true}, longLook)
}

func (w *Watcher) note(ctx context.Context, code ledger.Code, detail string) error {
	return w.Session.Update(ctx, func(r *session.Record) error {
		r.Observe(w.Session.Now().Wall, code, detail)
		return nil
	})
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
