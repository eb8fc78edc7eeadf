package engine

import (
	"context"
	"time"

	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/names"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

// flightTime is how long a prompt whose sender died at the click may still be on its way to the site.
const flightTime = 10 * time.Second

// takeTurn waits until no other session is sending to the conversation that r goes to, or waiting for its answer there.
// Two pages that each show the conversation without the other's prompt could not tell the two apart.
func (e *Engine) takeTurn(ctx context.Context, r *session.Record, profile *provider.Profile, waiting func()) error {
	place, conversation := profile.Locate(r.Options.StartURL)
	if place != provider.Conversation {
		return nil
	}
	name := "turn/" + names.Digest(r.Vendor, conversation)
	for end := time.Now().Add(r.Clock.Budget); ; {
		changed := e.NextChange()
		holder, err := e.tryTurn(ctx, name, r.ID)
		if err != nil || holder == r.ID {
			return err
		}
		if time.Now().After(end) && !r.Options.Job {
			return ledger.Fail(ledger.Capacity, "session %s is still using the conversation %s", holder, r.Options.StartURL).With("sessionId", holder)
		}
		waiting()
		if err := clock.Await(ctx, changed, turnPause); err != nil {
			return err
		}
	}
}

// tryTurn takes the turn if it is free, and returns the session that then has it.
func (e *Engine) tryTurn(ctx context.Context, name, id string) (holder string, err error) {
	seen, err := e.store.Hold(ctx, name)
	if err != nil || seen.Reason == id {
		return id, err
	}
	if seen.Reason != "" {
		other, err := e.store.Get(ctx, seen.Reason)
		if err != nil && !ledger.Is(err, ledger.SessionNotFound) {
			return "", err
		}
		if err == nil && keepsTurn(other, e.IsWatched(other), clock.Wall()) {
			return other.ID, nil
		}
	}
	err = e.store.EditHold(ctx, name, func(hold *session.Hold) {
		if hold.Reason == seen.Reason {
			hold.Reason = id
		}
		holder = hold.Reason
	})
	return holder, err
}

// keepsTurn reports whether a session still needs its conversation to itself. Of an answer that nobody watches, only the page can tell.
func keepsTurn(r *session.Record, watched bool, now time.Time) bool {
	switch {
	case r.State.Final() || r.State == session.Saving:
		return false
	case watched && !r.Claim.Stale(now):
		return true
	}
	return r.State == session.Submitting && now.Sub(r.Clock.Started.Wall) < flightTime
}
