package engine

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/catalog"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/session"
)

// Hooks are how a service extends an engine. All are optional.
type Hooks struct {
	// Probed is told each verdict on a session's tab: alive, gone or unknown.
	Probed func(liveness string)
}

// Serve marks this process as one that does other work as well, which the watchdog never
// signals. It must precede every other call.
func (e *Engine) Serve(hooks Hooks) {
	e.hooks = hooks
	e.serving = true
	e.holder.Service = true
}

// Database returns the store's database, for a job queue to share, and whether it is PostgreSQL.
func (e *Engine) Database(ctx context.Context) (db *sql.DB, postgres bool, err error) {
	db, err = e.store.DB(ctx)
	return db, e.store.Postgres(), err
}

// Vet refuses a request as Enqueue would, and stores nothing. It returns the
// site, and whether the idempotency key has its session already.
func (e *Engine) Vet(ctx context.Context, request contract.Request, options contract.Options) (vendor string, repeat bool, err error) {
	r, err := e.draft(ctx, request, options)
	if err != nil {
		return "", false, err
	}
	existing, err := e.store.ByKey(ctx, r.Key)
	if err != nil {
		return "", false, err
	}
	return r.Vendor, existing != nil, sameRequest(existing, r)
}

// Enqueue stores a session for Drive to send later, and needs no browser. insert
// adds its job in the same transaction. The result's Account is set if the job
// must go to a node of that account. A repeated idempotency key returns the
// first session, and inserts nothing.
func (e *Engine) Enqueue(ctx context.Context, request contract.Request, options contract.Options, insert func(context.Context, *sql.Tx, contract.Result) error) contract.Result {
	r, err := e.draft(ctx, request, options)
	if err != nil {
		return e.Failure(err)
	}
	r.Options.Job = true
	catalog.KeepExtraction(r, options)
	r.Browser.Node, r.Browser.Endpoint = "", ""
	// Only a conversation that exists already ties a job to an account.
	if r.Options.StartURL == "" && r.Parent == "" {
		r.Browser.Account = ""
	}
	var existing *session.Record
	if err = e.Files.KeepAttachments(r); err == nil {
		existing, err = e.store.Create(ctx, r, func(ctx context.Context, tx *sql.Tx) error { return insert(ctx, tx, e.Brief(r)) })
	}
	if existing != nil || err != nil {
		e.Files.DropAttachments(r.ID)
	}
	if err = cmp.Or(err, sameRequest(existing, r)); err != nil {
		return e.Failure(err)
	}
	if existing != nil {
		return e.Full(ctx, existing)
	}
	e.Announce()
	return e.Brief(r)
}

// Drive is Poll for a worker of the queue: it also sends a session that Enqueue
// stored. While the site's circuit breaker is open or the browser is down, the
// result has that error and the state is still queued.
func (e *Engine) Drive(ctx context.Context, id string, options contract.Options) contract.Result {
	r, err := e.store.Get(ctx, id)
	if err == nil && r.State == session.Queued {
		err = e.Browsers.CheckAccount(r)
	}
	if err != nil {
		return e.Failure(err)
	}
	options.Paced = true
	return e.join(ctx, r, worker, session.State.Final, options)
}

// HandOff adds the options to those kept with an open session and, once that
// has been sent, makes it the service's to drive. It returns it as it stands.
func (e *Engine) HandOff(ctx context.Context, id string, options contract.Options) contract.Result {
	if err := options.Check(); err != nil {
		return e.Failure(err)
	}
	r, err := e.store.Find(ctx, id)
	if err == nil && !r.State.Final() {
		r, err = e.Update(ctx, r.ID, func(r *session.Record) error {
			if !r.State.Final() {
				r.Options = withOptions(r.Options, options)
				catalog.KeepExtraction(r, options)
				r.Options.Job = r.Options.Job || r.State != session.Queued
			}
			return nil
		})
	}
	if err != nil {
		return e.Failure(err)
	}
	result := e.Full(ctx, r).WithExtraction(options)
	if err := unmet(r, options); err != nil {
		return result.Failed(err)
	}
	return result
}

// HasLiveClaim reports whether a process that may be alive holds the session's claim, with a fresh heartbeat.
func (e *Engine) HasLiveClaim(ctx context.Context, id string) (bool, error) {
	r, err := e.store.Get(ctx, id)
	return err == nil && e.IsWatched(r) && !r.Claim.Stale(clock.Wall()), err
}

// ListUnclaimed lists the sent sessions that a service on this node should drive and nobody does, without their answers.
func (e *Engine) ListUnclaimed(ctx context.Context) ([]contract.Result, error) {
	open, err := e.store.List(ctx, store.Filter{States: []session.State{session.Submitting, session.Sent, session.Saving}})
	var unclaimed []contract.Result
	for _, r := range slices.Backward(open) {
		if e.needsWorker(r) {
			unclaimed = append(unclaimed, e.Brief(r))
		}
	}
	return unclaimed, err
}

func (e *Engine) needsWorker(r *session.Record) bool {
	ours := r.Options.Job || r.Supervision.HandOvers > 0
	switch {
	case r.Browser.Node == e.Node():
		// A frozen holder on this node is the watchdog's.
		return ours && !e.IsWatched(r)
	case r.Browser.Account != e.Browsers.Here.Account:
		return false
	case r.Address() == "" && r.Clock.BudgetLeft(clock.Now()) > 0:
		return false // Only its own tab can name the conversation, and its node may yet come back.
	}
	return r.Claim.Stale(clock.Wall()) || (ours && !e.IsWatched(r))
}
