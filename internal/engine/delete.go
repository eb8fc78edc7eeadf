package engine

import (
	"context"
	"slices"
	"time"

	"github.com/hashicorp/go-multierror"

	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/failures"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// Delete removes an ended session and its files, and returns its whole id. The conversation stays on the site.
func (e *Engine) Delete(ctx context.Context, id string) (string, error) {
	r, err := e.store.Find(ctx, id)
	if err != nil {
		return "", err
	}
	return r.ID, e.delete(ctx, r)
}

// delete removes the session from the store last, so that it can be repeated after a failure.
func (e *Engine) delete(ctx context.Context, r *session.Record) error {
	if !r.State.Final() {
		return ledger.Fail(ledger.Invalid, "session %s is still %s", r.ID, r.State).Hint("End it first: webai stop --session %s", r.ID)
	}
	// Without its session, nothing could tell any more whether its idle tab is still ours.
	pool := e.Browsers.Own().Pool
	if held, leased, _ := pool.Of(ctx, r.ID); leased {
		pool.Retire(ctx, held)
	}
	if err := e.Files.Remove(ctx, r.ID); err != nil {
		return ledger.Fail(ledger.StoreWriteFailed, "removing the files of session %s: %w", r.ID, err)
	}
	return e.store.Delete(ctx, r.ID)
}

// Prune deletes the sessions that ended longer ago than the age, or in a dry run only
// lists them. It goes on past one that cannot be deleted, and reports them all.
func (e *Engine) Prune(ctx context.Context, age time.Duration, dryRun bool) ([]string, error) {
	ids := []string{}
	before := clock.Wall().Add(-age)
	var errs *multierror.Error
	for r, err := range e.All(ctx, store.Filter{}) {
		if err == nil && (!r.State.Final() || r.EndedAt.After(before)) {
			continue
		}
		if err == nil && !dryRun {
			err = e.delete(ctx, r)
		}
		if err != nil {
			errs = multierror.Append(errs, err)
		} else {
			ids = append(ids, r.ID)
		}
	}
	slices.Sort(ids)
	return ids, failures.All(errs)
}
