// Package session is the record of one prompt and its answer: its states,
// clocks, claim and events. It does no I/O.
//
// Its invariants: a state never moves backwards, a final state never changes,
// and only the holder of the newest claim may write.
package session

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/webai-cli/webai/ledger"
)

// State is how far a session has come.
type State string

// The last four states are final.
const (
	Queued      State = "queued"
	Submitting  State = "submitting"
	Sent        State = "sent"
	Saving      State = "saving"
	Complete    State = "complete"
	Failed      State = "failed"
	Unconfirmed State = "unconfirmed"
	Cancelled   State = "cancelled"
)

// States lists all states, in the order of a session's life.
func States() []State {
	return []State{Queued, Submitting, Sent, Saving, Complete, Failed, Unconfirmed, Cancelled}
}

// OpenStates lists the states that are not final.
func OpenStates() []State { return slices.DeleteFunc(States(), State.Final) }

// Final reports whether the state can never change.
func (s State) Final() bool { return len(s.next()) == 0 }

// PastSubmit reports whether the send is over: the site has taken the prompt, or the session has ended.
// Whether a prompt went out is [Record.WasSent].
func (s State) PastSubmit() bool { return s != Queued && s != Submitting }

func (s State) next() []State {
	switch s {
	case Queued:
		return []State{Submitting, Failed, Cancelled}
	case Submitting:
		return []State{Sent, Failed, Unconfirmed, Cancelled}
	case Sent:
		return []State{Saving, Failed, Unconfirmed, Cancelled}
	case Saving:
		return []State{Complete, Failed}
	case Complete, Failed, Unconfirmed, Cancelled:
	}
	return nil
}

// ErrState says that the session is not in a state that allows the change.
var ErrState = errors.New("the session has moved on")

// Move changes the state, and records the event.
func (r *Record) Move(to State, now Instant) error {
	return r.move(to, now, "")
}

// End moves to a final state other than Complete, with its reason.
func (r *Record) End(to State, now Instant, failure *ledger.Error) error {
	if err := r.move(to, now, string(failure.Code)+": "+failure.Message); err != nil {
		return err
	}
	r.Failure = failure
	return nil
}

func (r *Record) move(to State, now Instant, detail string) error {
	if !slices.Contains(r.State.next(), to) {
		return fmt.Errorf("%w: it is %s and cannot become %s", ErrState, r.State, to)
	}
	if r.State == Queued && to == Failed {
		r.Key = "" // It was never sent, so the key may be used again.
	}
	if to == Submitting {
		r.Clock.Start(now)
	}
	if to.Final() {
		r.EndedAt, r.Claim.Holder = now.Wall, Holder{}
	}
	r.State = to
	r.Emit(now.Wall, string(to), detail)
	return nil
}

// WasSent reports whether the prompt went out, or may have.
func (r *Record) WasSent() bool { return !r.Clock.Started.Wall.IsZero() && !r.Refused }

// Observe adds to the ledger. The first of each observation is an event as well.
func (r *Record) Observe(at time.Time, code ledger.Code, detail string) {
	if r.Ledger.Record(at, code, detail) {
		r.Emit(at, string(code), detail)
	}
}
