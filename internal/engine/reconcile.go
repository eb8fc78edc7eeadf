package engine

import (
	"context"
	"slices"
	"time"

	"github.com/hashicorp/go-multierror"
	"golang.org/x/sync/errgroup"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/failures"
	"github.com/webai-cli/webai/internal/proc"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/lease"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/monitor"
	"github.com/webai-cli/webai/session"
)

const (
	looksAtOnce = 4
	// lookTimeout is the doubt that one look in passing sits out.
	lookTimeout = 8 * time.Second
)

// Reconcile is one pass over store and browser. It runs the watchdog, looks
// once at each open session that nobody is watching, cleans up tabs and delivers
// notifications. It goes on past a step that fails, and reports them all.
func (e *Engine) Reconcile(ctx context.Context) (contract.Reconciliation, error) {
	done := contract.Reconciliation{Sessions: []contract.Result{}, Cleanup: lease.NewReport(), Warnings: []string{}}
	open, err := e.reconcilable(ctx)
	if err != nil {
		return done, err
	}
	watchdog := monitor.Watchdog{Sessions: e.Catalog, Node: e.Node(), Check: proc.Check, Kill: proc.Kill}
	errs := multierror.Append(nil, watchdog.Sweep(ctx, open))

	open, err = e.reconcilable(ctx)
	errs = multierror.Append(errs, err)
	done.Sessions = e.lookAt(ctx, open)
	for _, result := range done.Sessions {
		done.Warnings = append(done.Warnings, result.Warnings...)
		if result.Error != nil && result.Error.Code.IsStore() {
			errs = multierror.Append(errs, result.Error)
		}
	}

	done.Cleanup, err = e.Cleanup(ctx, false)
	done.Warnings = append(done.Warnings, done.Cleanup.Warnings...)
	errs = multierror.Append(errs, err, e.DeliverNotices(ctx))
	return done, failures.All(errs)
}

// reconcilable lists the open sessions of this node. Jobs that are still queued are the service's.
func (e *Engine) reconcilable(ctx context.Context) ([]*session.Record, error) {
	open, err := e.store.List(ctx, store.Filter{States: session.OpenStates()})
	return slices.DeleteFunc(open, func(r *session.Record) bool {
		return r.Browser.Node != e.Node() || (r.State == session.Queued && r.Options.Job && !r.Claim.Held())
	}), err
}

// lookAt takes one look at each of the sessions that nobody is watching.
func (e *Engine) lookAt(ctx context.Context, sessions []*session.Record) []contract.Result {
	sessions = slices.DeleteFunc(sessions, func(r *session.Record) bool {
		elsewhere := e.config.CDP != "" && r.Browser.Key() != e.Browsers.Here.Key()
		return elsewhere || e.IsWatched(r) || r.State.Final() || (r.State == session.Queued && r.Options.Job)
	})
	results := make([]contract.Result, len(sessions))
	var looks errgroup.Group
	looks.SetLimit(looksAtOnce)
	for at, r := range sessions {
		looks.Go(func() error {
			results[at] = e.lookOnce(ctx, r)
			results[at].AnswerText = nil
			return nil
		})
	}
	_ = looks.Wait()
	return results
}

func (e *Engine) lookOnce(ctx context.Context, seen *session.Record) contract.Result {
	if seen.State != session.Queued {
		options := contract.Options{Once: true, UnverifiedAfter: min(lookTimeout, time.Duration(e.config.UnverifiedAfter))}
		return e.drive(ctx, seen, passerBy, session.State.Final, options)
	}
	r, err := e.Update(ctx, seen.ID, func(r *session.Record) error {
		if r.State != session.Queued || e.IsWatched(r) {
			return nil
		}
		return r.End(session.Failed, clock.Now(), ledger.Fail(ledger.NeverSent, "the sending process ended before the prompt went out"))
	})
	if err != nil {
		return e.Failure(err)
	}
	return e.Brief(r)
}

// makeRoom frees what it can for a waiting send: tabs that are gone, those of
// finished sessions that nobody polls, and the places of sessions that cannot get on.
func (e *Engine) makeRoom(ctx context.Context) {
	pool := e.Browsers.Own().Pool
	report, err := pool.Cleanup(ctx, false)
	if err != nil || report.Unasked != nil {
		return
	}
	var holders []*session.Record
	for _, l := range report.Kept {
		r, err := e.store.Get(ctx, l.SessionID)
		if err != nil || l.State != lease.Active {
			continue
		}
		stuck := e.isStuck(ctx, r)
		_ = pool.Park(ctx, l, stuck) // The next pass tries again.
		// A session that was parked before has had its look, and a look at a page that cannot be read is slow.
		if !stuck || !l.Parked {
			holders = append(holders, r)
		}
	}
	e.lookAt(ctx, holders)
}

// isStuck reports whether the user has taken a session's tab, or it is still open past its budget.
func (e *Engine) isStuck(ctx context.Context, r *session.Record) bool {
	if r.State != session.Submitting && r.State != session.Sent {
		return false
	}
	if r.Clock.BudgetLeft(clock.Now()) < 0 {
		return true
	}
	v, err := e.Browsers.Verify(ctx, r)
	return err == nil && v.Moved
}
