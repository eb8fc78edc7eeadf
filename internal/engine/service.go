package engine

import (
	"context"
	"database/sql"
	"slices"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/finalizer"
	"github.com/webai-cli/webai/internal/blob"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/session"
)

// Serve marks this process as one that does other work as well, which the
// watchdog never signals, and installs the hooks. It must precede every other call.
func (c *Engine) Serve(hooks Hooks) {
	c.hooks, c.serving, c.holder.Service = hooks, true, true
}

// Share gives a command the fleet's storage, as Serve does for a service.
func (c *Engine) Share(storage blob.Storage) { c.hooks.Storage = storage }

// Database returns the store's database, for a job queue to share, and whether it is PostgreSQL.
func (c *Engine) Database(ctx context.Context) (db *sql.DB, postgres bool, err error) {
	db, err = c.store.DB(ctx)
	return db, c.store.Postgres(), err
}

// Vet refuses a request as Enqueue would, and stores nothing. It returns the
// site, and whether the idempotency key has its session already.
func (c *Engine) Vet(ctx context.Context, request contract.Request, options contract.Options) (vendor string, repeat bool, err error) {
	r, err := c.draft(ctx, request, options)
	if err != nil {
		return "", false, err
	}
	existing, err := c.store.ByKey(ctx, r.Key)
	if err != nil {
		return "", false, err
	}
	return r.Vendor, existing != nil, sameRequest(existing, r)
}

// Enqueue stores a session for Drive to send later, and needs no browser. insert
// adds its job in the same transaction. The result's Account is set if the job
// must go to a node of that account. A repeated idempotency key returns the
// first session, and inserts nothing.
func (c *Engine) Enqueue(ctx context.Context, request contract.Request, options contract.Options, insert func(context.Context, *sql.Tx, contract.Result) error) contract.Result {
	r, err := c.draft(ctx, request, options)
	if err != nil {
		return c.failure(err)
	}
	// Only a conversation that exists already ties a job to an account.
	if r.Options.Job = true; r.Options.StartURL == "" {
		r.Browser.Account = ""
	}
	r.Browser.Node, r.Browser.Endpoint = "", ""
	existing, err := c.store.Create(ctx, r, func(ctx context.Context, tx *sql.Tx) error { return insert(ctx, tx, c.brief(r)) })
	if err == nil {
		err = sameRequest(existing, r)
	}
	switch {
	case err != nil:
		return c.failure(err)
	case existing != nil:
		return c.full(ctx, existing)
	}
	c.announce()
	return c.brief(r)
}

// Drive is Poll for a worker of the queue: it also sends a session that Enqueue
// stored. While the site's circuit breaker is open or the browser is down, the
// result has that error and the state is still queued.
func (c *Engine) Drive(ctx context.Context, id string, options contract.Options) contract.Result {
	r, err := c.store.Get(ctx, id)
	if err == nil && r.State == session.Queued && r.Browser.Account != "" && r.Browser.Account != c.here.Account {
		err = c.otherAccount(r)
	}
	if err != nil {
		return c.failure(err)
	}
	return (&call{c: c, options: options, goal: session.State.Final, worker: true}).join(ctx, r)
}

// Await returns a session once it has ended, or as it stands when ctx ends. It only reads the store.
func (c *Engine) Await(ctx context.Context, id string) contract.Result {
	for {
		changed := c.nextChange()
		r, err := c.store.Find(ctx, id)
		if err != nil {
			return c.failure(err)
		}
		if r.State.Final() || ctx.Err() != nil {
			return c.full(ctx, r)
		}
		_ = await(ctx, changed, followPause) // One more read follows the end of ctx.
	}
}

// HandOff adds the options to those kept with an open session and, once that
// has been sent, makes it the service's to drive. It returns it as it stands.
func (c *Engine) HandOff(ctx context.Context, id string, options contract.Options) contract.Result {
	r, err := c.store.Find(ctx, id)
	if err == nil && !r.State.Final() {
		r, err = c.update(ctx, r.ID, func(r *session.Record) error {
			if !r.State.Final() {
				r.Options = keep(options, r.Options)
				r.Options.Job = r.Options.Job || r.State != session.Queued
			}
			return nil
		})
	}
	if err != nil {
		return c.failure(err)
	}
	result := c.full(ctx, r)
	if r.State == session.Complete && r.Answer != nil {
		if failure := finalizer.Unmet(r, keep(options, session.Options{})); failure != nil {
			result = result.Failed(failure)
		}
	}
	return result
}

// HasLiveClaim reports whether a process that may be alive holds the session's claim, with a fresh heartbeat.
func (c *Engine) HasLiveClaim(ctx context.Context, id string) (bool, error) {
	r, err := c.store.Get(ctx, id)
	return err == nil && c.watched(r) && !r.Claim.Stale(wall()), err
}

// ListUnclaimed lists the sent sessions that a service on this node should drive and nobody does, without their answers.
func (c *Engine) ListUnclaimed(ctx context.Context) ([]contract.Result, error) {
	open, err := c.store.List(ctx, store.Filter{States: []session.State{session.Submitting, session.Sent, session.Saving}})
	var strays []contract.Result
	for _, r := range slices.Backward(open) {
		if c.stray(r) {
			strays = append(strays, c.brief(r))
		}
	}
	return strays, err
}

func (c *Engine) stray(r *session.Record) bool {
	ours := r.Options.Job || r.Supervision.HandOvers > 0
	switch {
	case r.Browser.Node == c.here.Node:
		// A frozen holder on this node is the watchdog's.
		return ours && !c.watched(r)
	case r.Browser.Account != c.here.Account:
		return false
	case r.Address() == "" && r.Clock.BudgetLeft(now()) > 0:
		return false // Only its own tab can name the conversation, and its node may yet come back.
	}
	return r.Claim.Stale(wall()) || (ours && !c.watched(r))
}

// Node is this node's name in a fleet, and otherwise empty.
func (c *Engine) Node() string { return c.here.Node }

// Hooks are how a service extends a Engine. All are optional.
type Hooks struct {
	// Storage gets a copy of each artifact before its session's commit, so that any node can serve it.
	Storage blob.Storage
	// Probed is told each verdict on a session's tab: alive, gone or unknown.
	Probed func(liveness string)
}
