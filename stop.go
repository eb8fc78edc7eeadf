package webai

import (
	"context"
	"errors"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/finalizer"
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
func (c *Client) Stop(ctx context.Context, id string) Result {
	r, err := c.store.Find(ctx, id)
	if err != nil {
		return c.failure(err)
	}
	k := &call{c: c}
	if r, err = k.stop(ctx, r); errors.Is(err, session.ErrState) {
		return c.Show(ctx, r.ID)
	}
	result := c.full(ctx, r)
	if err != nil {
		result.fail(err)
	} else {
		result.OK, result.Error = true, nil // The call did what it was asked to.
	}
	return result
}

func (k *call) stop(ctx context.Context, r *session.Record) (*session.Record, error) {
	c := k.c
	for end := time.Now().Add(stopTime); r.State == session.Submitting && c.watched(r) && time.Now().Before(end); {
		if err := await(ctx, nil, followPause); err != nil {
			return r, err
		}
		if latest, err := c.store.Get(ctx, r.ID); err == nil {
			r = latest
		}
	}
	switch {
	case r.State.Final() || r.State == session.Saving:
		return r, session.ErrState
	case r.State == session.Queued:
		if cancelled, err := c.cancel(ctx, r); !errors.Is(err, errClaimed) {
			return cancelled, err
		}
		latest, err := c.store.Get(ctx, r.ID)
		if err != nil {
			return r, err
		}
		return k.stop(ctx, latest)
	case r.Browser.Node != c.here.Node:
		return c.cancel(ctx, r)
	}
	profile, err := c.Profile(r.Vendor)
	if err != nil {
		return r, err
	}
	at, err := c.placeOf(ctx, r)
	if err != nil {
		return r, err
	}
	v, err := k.verifyToStop(ctx, at, profile, r)
	if err != nil {
		return r, err
	}
	// The session ends first, or its watcher could take the stopped text for a whole answer.
	if r, err = c.cancel(ctx, r); err != nil {
		return r, err
	}
	press := func(page *provider.Page) error { return c.pressStop(ctx, page, r) }
	if v.Valid {
		var page *provider.Page
		if page, err = provider.Attach(ctx, at.browser, v.TargetID, profile); err == nil {
			defer page.Detach()
			err = press(page)
		}
	} else if err = errors.New("there is no tab of its own to press it in"); r.Address() != "" && v.Liveness != cdp.Unknown {
		err = at.withScratch(ctx, profile, r.Address(), func(page *provider.Page) error {
			return errors.Join(page.Navigate(ctx, r.Address()), press(page))
		})
	}
	return c.noteStop(ctx, r, err)
}

// verifyToStop rides out a short outage. A managed Chrome that is not running has no tab to wait for.
func (k *call) verifyToStop(ctx context.Context, at place, profile *provider.Profile, r *session.Record) (recovery.Verdict, error) {
	deadline := time.Now().Add(min(k.patience(), stopTime))
	at.pool.Browser = impatient{at.browser, deadline}
	for {
		v, err := recovery.Verify(ctx, at.pool, profile, r)
		if _, alive := k.c.lastLaunch(); err != nil || v.Liveness != cdp.Unknown || (k.c.isManaged(at.name) && !alive) {
			return v, err
		}
		if k.know(v.Liveness, v.Cause); time.Now().After(deadline) {
			return v, k.unverified(r).Hint("Nothing was stopped. Once Chrome is back: webai stop --session ID")
		}
		if err := await(ctx, nil, retryPause); err != nil {
			return v, err
		}
	}
}

// cancel ends the session, unless it was queued and has been submitted since.
func (c *Client) cancel(ctx context.Context, seen *session.Record) (*session.Record, error) {
	r, err := c.update(ctx, seen.ID, func(r *session.Record) error {
		if seen.State == session.Queued && r.State != session.Queued {
			return errClaimed
		}
		if r.State != session.Queued && r.Browser.Node != c.here.Node {
			r.Supervision.StopWanted = true
			r.Observe(wall(), ledger.StopNotPressed, "its tab is on the node "+r.Browser.Node+", which presses Stop if it is watching")
		}
		return r.End(session.Cancelled, now(), ledger.Fail(ledger.Cancelled, "the session was stopped"))
	})
	if err != nil {
		return seen, err
	}
	return r, nil
}

// pressStop presses only while the session's own answer is being written, and keeps the text so far.
func (c *Client) pressStop(ctx context.Context, page *provider.Page, r *session.Record) error {
	ctx, cancel := context.WithTimeout(ctx, stopTime)
	defer cancel()
	var look provider.Look
	for look.Turn == nil || ((r.URL != "" || r.Nameless) && !page.Profile.ShowsSession(look, r)) {
		var err error
		if look, err = page.Look(ctx, provider.Watch{Anchor: &r.Anchor, After: look, Wait: time.Second}); ctx.Err() != nil {
			return errors.New("the page does not show the prompt")
		} else if err != nil && !errors.Is(err, cdp.ErrNavigated) {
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
		_, err = c.update(ctx, r.ID, func(r *session.Record) error { r.SetText(session.PartialText, partial); return nil })
	}
	return err
}

func (c *Client) noteStop(ctx context.Context, r *session.Record, problem error) (*session.Record, error) {
	if problem == nil {
		return r, nil
	}
	noted, err := c.update(ctx, r.ID, func(r *session.Record) error {
		r.Observe(wall(), ledger.StopNotPressed, problem.Error())
		return nil
	})
	if err != nil {
		return r, err
	}
	return noted, nil
}

// stopIfWanted presses Stop for a session that another node has cancelled.
func (w *work) stopIfWanted(ctx context.Context) {
	if r, err := w.c.store.Get(ctx, w.h.id); err == nil && r.Supervision.StopWanted {
		_, _ = w.c.noteStop(ctx, r, w.c.pressStop(ctx, w.page, r))
	}
}
