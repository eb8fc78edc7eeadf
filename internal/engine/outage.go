package engine

import (
	"context"
	"errors"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// isOutage reports whether a send failed for want of Chrome or of the network, and so may work later as it is.
func isOutage(failure *ledger.Error) bool {
	return failure.Code == ledger.Unreachable || errors.Is(failure, cdp.ErrNotLoaded)
}

// waitOut leaves a job queued until an outage has lasted for its budget. In a fleet it stays, since another node may be well.
func (e *Engine) waitOut(ctx context.Context, c *claim, failure *ledger.Error) error {
	code := ledger.SiteUnreachable
	if failure.Code == ledger.Unreachable {
		code = ledger.LivenessUnverified
	}
	err := c.Update(ctx, func(r *session.Record) error {
		r.Observe(clock.Wall(), code, failure.Message)
		if lasted := r.Clock.NoteOutage(clock.Now()); lasted > r.Clock.Budget && (e.Node() == "" || code == ledger.SiteUnreachable) {
			return r.End(session.Failed, clock.Now(), failure)
		}
		return nil
	})
	if err != nil || c.Record().State.Final() {
		return err
	}
	return failure
}

// endOutage takes a try that failed for another reason, after which the next outage is a new one.
func endOutage(ctx context.Context, c *claim) error {
	if c.Record().Clock.OutageBegan.Wall.IsZero() {
		return nil
	}
	return c.Update(ctx, func(r *session.Record) error {
		r.Clock.EndOutage()
		return nil
	})
}

// IsOverdue reports whether a session that was sent still waits for its answer past its budget.
func (e *Engine) IsOverdue(ctx context.Context, id string) bool {
	r, err := e.store.Get(ctx, id)
	return err == nil && (r.State == session.Submitting || r.State == session.Sent) && r.Clock.BudgetLeft(clock.Now()) < 0
}
