package engine

import (
	"context"
	"errors"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/recovery"
	"github.com/webai-cli/webai/session"
)

// Reattach gives an open session a usable tab, and waits for no answer. With
// force it reopens the conversation even if the tab is alive, but never while
// that cannot be told.
func (c *Engine) Reattach(ctx context.Context, id string, force bool, options contract.Options) contract.Result {
	r, err := c.store.Find(ctx, id)
	if err != nil {
		return c.failure(err)
	}
	if r.State.Final() || r.State == session.Queued {
		return c.full(ctx, r)
	}
	k := &call{c: c, options: options}
	ctx, stop := k.limit(ctx, r.ID)
	defer stop()
	k.arm()
	r, err = k.reattach(ctx, r, force)
	if lostClaim(err) {
		return c.Show(ctx, r.ID)
	}
	result := c.full(ctx, r)
	result.Liveness, result.Strategy = k.liveness.String(), string(k.strategy)
	if errors.Is(err, recovery.ErrNoURL) {
		err = ledger.Fail(ledger.CommitUnverified, "%w", err)
	}
	if err != nil {
		result = result.Failed(k.explain(err, r))
	}
	return result
}

func (k *call) reattach(ctx context.Context, r *session.Record, force bool) (*session.Record, error) {
	// A watcher at work is left its claim unless there is something to mend.
	if k.c.watched(r) {
		v, err := k.c.verify(ctx, r)
		if err != nil {
			return r, err
		}
		if k.know(v.Liveness, v.Cause); v.Liveness == cdp.Unknown {
			return r, k.unverified(r)
		}
		if v.Valid && !force {
			k.strategy = recovery.ExistingTab
			return r, nil
		}
	}
	taken, err := k.c.take(ctx, r)
	if err != nil {
		return r, err
	}
	return k.withClaim(ctx, taken, func(ctx context.Context, w *work) error {
		w.resolving.Force = force
		_, err := w.tab(ctx)
		return err
	})
}

// verify probes a session's tab, and changes nothing.
func (c *Engine) verify(ctx context.Context, r *session.Record) (recovery.Verdict, error) {
	profile, err := c.Profile(r.Vendor)
	if err != nil {
		return recovery.Verdict{}, err
	}
	at, err := c.placeOf(ctx, r)
	if err != nil {
		return recovery.Verdict{}, err
	}
	return recovery.Verify(ctx, at.pool, profile, r)
}
