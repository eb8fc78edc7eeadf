package engine

import (
	"context"
	"errors"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/finalizer"
	"github.com/webai-cli/webai/internal/catalog"
	"github.com/webai-cli/webai/internal/chrome"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/recovery"
	"github.com/webai-cli/webai/session"
)

// stopTime bounds each of its waits: for Chrome, for a prompt in flight, and for a page to show its answer.
const stopTime = 10 * time.Second

// Stop cancels a session and presses the site's Stop. It needs no claim. While
// it cannot be told whether the tab is open, nothing is ended. A session that
// has ended already, or whose answer is whole, is returned as it is.
func (e *Engine) Stop(ctx context.Context, id string) contract.Result {
	r, err := e.store.Find(ctx, id)
	if err != nil {
		return e.Failure(err)
	}
	r, err = e.stop(ctx, r)
	if errors.Is(err, session.ErrState) {
		return e.Show(ctx, r.ID)
	}
	result := e.Full(ctx, r)
	if err != nil {
		return result.Failed(err)
	}
	result.OK, result.Error = true, nil // The call did what it was asked to.
	return result
}

func (e *Engine) stop(ctx context.Context, r *session.Record) (*session.Record, error) {
	end := time.Now().Add(stopTime)
	for r.State == session.Submitting && e.IsWatched(r) && time.Now().Before(end) {
		if err := clock.Sleep(ctx, catalog.FollowPause); err != nil {
			return r, err
		}
		if latest, err := e.store.Get(ctx, r.ID); err == nil {
			r = latest
		}
	}
	switch {
	case r.State.Final() || r.State == session.Saving:
		return r, session.ErrState
	case r.State == session.Queued:
		if cancelled, err := e.cancel(ctx, r); !errors.Is(err, errClaimed) {
			return cancelled, err
		}
		latest, err := e.store.Get(ctx, r.ID)
		if err != nil {
			return r, err
		}
		return e.stop(ctx, latest)
	case r.Browser.Node != e.Node():
		return e.cancel(ctx, r)
	}
	return e.stopInTab(ctx, r)
}

func (e *Engine) stopInTab(ctx context.Context, r *session.Record) (*session.Record, error) {
	profile, err := e.Sites.Load(r.Vendor)
	if err != nil {
		return r, err
	}
	place, err := e.Browsers.PlaceOf(ctx, r)
	if err != nil {
		return r, err
	}
	// A managed Chrome that is not running has no tab to wait for.
	stopped := e.Browsers.IsStopped(place.Name)
	timeout := min(time.Duration(e.config.UnverifiedAfter), stopTime)
	if stopped {
		timeout = 0
	}
	v, err := recovery.VerifyWithin(ctx, place, profile, r, timeout)
	if err != nil {
		return r, err
	}
	if v.Liveness == cdp.Unknown && !stopped {
		return r, e.Browsers.CannotTell(r, v.Cause).Hint("Nothing was stopped. Once Chrome is back: webai stop --session ID")
	}
	// The session ends first, or its watcher could take the stopped text for a whole answer.
	if r, err = e.cancel(ctx, r); err != nil {
		return r, err
	}
	switch {
	case v.Valid:
		var page *provider.Page
		if page, err = provider.Attach(ctx, place.Browser, v.TargetID, profile); err == nil {
			defer page.Detach()
			err = e.pressStop(ctx, page, r)
		}
	case r.Address() != "" && v.Liveness != cdp.Unknown:
		err = chrome.WithScratch(ctx, place, profile, r.Address(), func(page *provider.Page) error {
			return errors.Join(page.Navigate(ctx, r.Address()), e.pressStop(ctx, page, r))
		})
	default:
		err = errors.New("there is no tab of its own to press it in")
	}
	return e.noteStop(ctx, r, err)
}

// cancel ends the session, unless it was queued and has been submitted since.
func (e *Engine) cancel(ctx context.Context, seen *session.Record) (*session.Record, error) {
	r, err := e.Update(ctx, seen.ID, func(r *session.Record) error {
		if seen.State == session.Queued && r.State != session.Queued {
			return errClaimed
		}
		if r.State != session.Queued && r.Browser.Node != e.Node() {
			r.Supervision.StopWanted = true
			r.Observe(clock.Wall(), ledger.StopNotPressed, "its tab is on the node "+r.Browser.Node+", which presses Stop if it is watching")
		}
		return r.End(session.Cancelled, clock.Now(), ledger.Fail(ledger.Cancelled, "the session was stopped"))
	})
	if err != nil {
		return seen, err
	}
	return r, nil
}

// pressStop presses only while the session's own answer is being written, and keeps the text so far.
func (e *Engine) pressStop(ctx context.Context, page *provider.Page, r *session.Record) error {
	ctx, cancel := context.WithTimeout(ctx, stopTime)
	defer cancel()
	prompt, err := e.store.Text(ctx, r.ID, session.PromptText)
	if err != nil {
		return err
	}
	r = new(*r) // Its anchor may have to follow a prompt that the page has drawn anew.
	var look provider.Look
	for look.Turn == nil || ((r.URL != "" || r.Nameless) && !page.Profile.ShowsSession(look, r)) {
		if look.Redraws(prompt) {
			r.Anchor.Shown = look.InPlace.Shown
		}
		look, err = page.Look(ctx, provider.Watch{Anchor: &r.Anchor, After: look, Wait: time.Second})
		if ctx.Err() != nil {
			return errors.New("the page does not show the prompt")
		}
		if err != nil && !errors.Is(err, cdp.ErrNavigated) {
			return err
		}
	}
	if r.URL == "" && !r.Nameless && (r.Anchor.PromptID == "" || look.Turn.PromptID != r.Anchor.PromptID) {
		return errors.New("it cannot be told whose answer the page shows")
	}
	pressed, err := page.Press(ctx, provider.Stop, r.Anchor, look.URL)
	if err == nil && !pressed && look.Turn.Marker == provider.Writing {
		return errors.New("the page shows no Stop button")
	}
	if pressed {
		// The site has the request by the time that the page changes, so the tab may be closed then.
		_, _ = page.Look(ctx, provider.Watch{Anchor: &r.Anchor, After: look, Wait: 2 * time.Second})
	}
	if partial := finalizer.Partial(ctx, page, page.Profile, r); partial != "" && err == nil {
		_, err = e.Update(ctx, r.ID, func(r *session.Record) error {
			r.SetText(session.PartialText, partial)
			return nil
		})
	}
	return err
}

func (e *Engine) noteStop(ctx context.Context, r *session.Record, problem error) (*session.Record, error) {
	if problem == nil {
		return r, nil
	}
	noted, err := e.Observe(ctx, r.ID, ledger.StopNotPressed, problem.Error())
	if err != nil {
		return r, err
	}
	return noted, nil
}

// stopIfWanted presses Stop for a session that another node has cancelled.
func (e *Engine) stopIfWanted(ctx context.Context, page *provider.Page, id string) {
	if r, err := e.store.Get(ctx, id); err == nil && r.Supervision.StopWanted {
		_, _ = e.noteStop(ctx, r, e.pressStop(ctx, page, r))
	}
}
