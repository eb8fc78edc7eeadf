package engine

import (
	"context"
	"time"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// eventPause is how soon the events of another process are passed on.
const eventPause = 500 * time.Millisecond

// Poll waits for a session's answer and finalizes it. For an ended session it
// returns the stored result, and needs no browser. The id may be cut to a unique prefix.
func (c *Engine) Poll(ctx context.Context, id string, options contract.Options) contract.Result {
	if err := options.Check(); err != nil {
		return c.failure(err)
	}
	r, err := c.store.Find(ctx, id)
	if err != nil {
		return c.failure(err)
	}
	return (&call{c: c, options: options, goal: session.State.Final}).join(ctx, r)
}

// Infer returns the id of a vendor's one open session, and records that it was not named.
func (c *Engine) Infer(ctx context.Context, vendor string) (string, error) {
	profile, err := c.Profile(vendor)
	if err != nil {
		return "", err
	}
	open, err := c.store.List(ctx, store.Filter{States: session.OpenStates(), Vendor: profile.Name})
	switch {
	case err != nil:
		return "", err
	case len(open) == 0:
		return "", ledger.Fail(ledger.SessionNotFound, "no session of %s is open", profile.Name).Hint("Name one with --session; webai sessions list shows them.")
	case len(open) > 1:
		ids := make([]string, len(open))
		for at, r := range open {
			ids[at] = r.ID
		}
		return "", ledger.Fail(ledger.Ambiguous, "%d sessions of %s are open", len(open), profile.Name).With("sessionIds", ids).Hint("Name one with --session; webai status shows them.")
	}
	_, err = c.update(ctx, open[0].ID, func(r *session.Record) error {
		r.Observe(wall(), ledger.BaselineInferred, "")
		return nil
	})
	return open[0].ID, err
}

// Watch is Poll that also passes on each of the session's events, from its first.
func (c *Engine) Watch(ctx context.Context, id string, options contract.Options, each func(session.Event)) contract.Result {
	following, stop := context.WithCancel(ctx)
	followed := make(chan struct{})
	go func() {
		defer close(followed)
		_ = c.Follow(following, id, 0, each) // Poll meets the same errors, and reports them.
	}()
	result := c.Poll(ctx, id, options)
	stop()
	<-followed
	return result
}

// Events returns a session's events so far.
func (c *Engine) Events(ctx context.Context, id string) ([]session.Event, error) {
	r, err := c.store.Find(ctx, id)
	if err != nil {
		return nil, err
	}
	return c.store.Events(ctx, r.ID, 0)
}

// Follow passes on a session's events after the given number, until it has ended
// or ctx has. It only reads the store, and drives nothing.
func (c *Engine) Follow(ctx context.Context, id string, after int64, each func(session.Event)) error {
	for {
		changed, interrupted := c.nextChange(), context.Cause(ctx)
		r, err := c.store.Find(ctx, id)
		if err != nil {
			return err
		}
		events, err := c.store.Events(ctx, r.ID, after)
		for _, event := range events {
			each(event)
			after = event.Seq
		}
		if err != nil || r.State.Final() {
			return err
		} else if interrupted != nil {
			return interrupted
		}
		_ = await(ctx, changed, eventPause) // One more pass follows an interruption.
	}
}
