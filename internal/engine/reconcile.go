package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/proc"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/lease"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/monitor"
	"github.com/webai-cli/webai/session"
)

const (
	looksAtOnce = 4
	// lookPatience is the doubt that one look in passing sits out.
	lookPatience = 8 * time.Second
)

// Reconcile is one pass over store and browser. It runs the watchdog, looks
// once at each open session that nobody is watching, cleans up tabs and delivers
// notifications. It never sends a prompt, and never starts a browser.
func (c *Engine) Reconcile(ctx context.Context) (contract.Reconciliation, error) {
	done := contract.Reconciliation{Sessions: []contract.Result{}, Cleanup: lease.NewReport(), Warnings: []string{}}
	open, err := c.reconcilable(ctx)
	if err != nil {
		return done, err
	}
	watchdog := monitor.Watchdog{Sessions: sessionsOf{c}, Node: c.here.Node, Check: proc.Check, Kill: proc.Kill}
	if err := watchdog.Sweep(ctx, open); err != nil {
		return done, err
	}
	if open, err = c.reconcilable(ctx); err != nil {
		return done, err
	}
	done.Sessions = c.lookAt(ctx, open)
	var failure error
	for _, result := range done.Sessions {
		done.Warnings = append(done.Warnings, result.Warnings...)
		if result.Error != nil && result.Error.Code.IsStore() {
			failure = result.Error
		}
	}
	done.Cleanup, err = c.Cleanup(ctx, false)
	done.Warnings = append(done.Warnings, done.Cleanup.Warnings...)
	_, noticeErr := c.notices().Deliver(ctx)
	return done, cmp.Or(failure, err, noticeErr)
}

// reconcilable lists the open sessions of this node. Jobs that are still queued are the service's.
func (c *Engine) reconcilable(ctx context.Context) ([]*session.Record, error) {
	open, err := c.store.List(ctx, store.Filter{States: session.OpenStates()})
	return slices.DeleteFunc(open, func(r *session.Record) bool {
		return r.Browser.Node != c.here.Node || (r.State == session.Queued && r.Options.Job && !r.Claim.Held())
	}), err
}

// lookAt takes one look at each of the sessions that nobody is watching.
func (c *Engine) lookAt(ctx context.Context, records []*session.Record) []contract.Result {
	records = slices.DeleteFunc(records, func(r *session.Record) bool {
		return c.watched(r) || r.State.Final() || (r.State == session.Queued && r.Options.Job) || (c.config.CDP != "" && r.Browser.Key() != c.here.Key())
	})
	results := make([]contract.Result, len(records))
	var looks errgroup.Group
	looks.SetLimit(looksAtOnce)
	for at, r := range records {
		looks.Go(func() error {
			results[at] = c.lookOnce(ctx, r)
			results[at].AnswerText = nil
			return nil
		})
	}
	_ = looks.Wait()
	return results
}

func (c *Engine) lookOnce(ctx context.Context, seen *session.Record) contract.Result {
	if seen.State != session.Queued {
		options := contract.Options{Once: true, UnverifiedAfter: min(lookPatience, time.Duration(c.config.UnverifiedAfter))}
		return (&call{c: c, options: options, goal: session.State.Final, passive: true}).run(ctx, seen, false)
	}
	r, err := c.update(ctx, seen.ID, func(r *session.Record) error {
		if r.State != session.Queued || c.watched(r) {
			return nil
		}
		return r.End(session.Failed, now(), ledger.Fail(ledger.NeverSent, "the sending process ended before the prompt went out"))
	})
	if err != nil {
		return c.failure(err)
	}
	return c.brief(r)
}

// makeRoom frees what tabs it can for a waiting send: those that are gone, and those of finished sessions that nobody polls.
func (c *Engine) makeRoom(ctx context.Context, at place) {
	report, err := at.pool.Cleanup(ctx, false)
	if err != nil || report.Unasked != nil {
		return
	}
	var holders []*session.Record
	for _, l := range report.Kept {
		if r, err := c.store.Get(ctx, l.SessionID); err == nil && l.State == lease.Active {
			holders = append(holders, r)
		}
	}
	c.lookAt(ctx, holders)
}
