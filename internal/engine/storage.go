package engine

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/finalizer"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// each visits all sessions, a page at a time.
func (c *Engine) each(ctx context.Context, visit func(*session.Record) error) error {
	for filter := (store.Filter{Limit: searchPage}); ctx.Err() == nil; {
		records, err := c.store.List(ctx, filter)
		if err != nil || len(records) == 0 {
			return err
		}
		for _, r := range records {
			if err := visit(r); err != nil {
				return err
			}
		}
		filter.Before = records[len(records)-1].ID
	}
	return context.Cause(ctx)
}

// Verify checks the hashes of one session's files, or of all for the empty id. It returns how many it checked.
func (c *Engine) Verify(ctx context.Context, id string) (checked int, damaged []contract.Damage, err error) {
	damaged = []contract.Damage{}
	check := func(r *session.Record) error {
		for _, artifact := range r.Artifacts {
			checked++
			if _, err := c.intact(ctx, artifact); err != nil {
				damaged = append(damaged, contract.Damage{SessionID: r.ID, Label: artifact.Label, Path: c.local(artifact), Problem: err.Error()})
			}
		}
		return nil
	}
	if id == "" {
		err = c.each(ctx, check)
	} else if r, findErr := c.store.Find(ctx, id); findErr == nil {
		err = check(r)
	} else {
		err = findErr
	}
	return checked, damaged, err
}

// Delete removes an ended session and its files, and returns its whole id. The conversation stays on the site.
func (c *Engine) Delete(ctx context.Context, id string) (string, error) {
	r, err := c.store.Find(ctx, id)
	if err != nil {
		return "", err
	}
	return r.ID, c.delete(ctx, r)
}

// delete removes the record last, so that it can be repeated after a failure.
func (c *Engine) delete(ctx context.Context, r *session.Record) error {
	if !r.State.Final() {
		return ledger.Fail(ledger.Invalid, "session %s is still %s", r.ID, r.State).Hint("End it first: webai stop --session %s", r.ID)
	}
	// Without its session, nothing could tell any more whether its idle tab is still ours.
	if held, leased, _ := c.own().pool.Of(ctx, r.ID); leased {
		c.own().pool.Retire(ctx, held)
	}
	folder := finalizer.Folder(r.ID)
	err := os.RemoveAll(filepath.Join(c.config.Home, folder))
	if err == nil && c.hooks.Storage != nil {
		err = c.hooks.Storage.Delete(ctx, folder+"/")
	}
	if err != nil {
		return ledger.Fail(ledger.StoreWriteFailed, "removing the files of session %s: %w", r.ID, err)
	}
	return c.store.Delete(ctx, r.ID)
}

// Prune deletes the sessions that ended longer ago than the age, or in a dry run only lists them. Open ones are never touched.
func (c *Engine) Prune(ctx context.Context, age time.Duration, dryRun bool) ([]string, error) {
	ids, before := []string{}, wall().Add(-age)
	err := c.each(ctx, func(r *session.Record) error {
		if !r.State.Final() || r.EndedAt.After(before) {
			return nil
		}
		if !dryRun {
			if err := c.delete(ctx, r); err != nil {
				return err
			}
		}
		ids = append(ids, r.ID)
		return nil
	})
	slices.Sort(ids)
	return ids, err
}
