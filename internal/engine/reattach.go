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
func (e *Engine) Reattach(ctx context.Context, id string, force bool, options contract.Options) contract.Result {
	r, err := e.store.Find(ctx, id)
	if err != nil {
		return e.Failure(err)
	}
	if r.State.Final() || r.State == session.Queued {
		return e.Full(ctx, r)
	}
	d := &driver{engine: e, options: options}
	ctx, cancel := d.withTimer(ctx, r.ID)
	defer cancel()
	d.startTimer()
	r, err = d.reattach(ctx, r, force)
	if lostClaim(err) {
		return e.Show(ctx, r.ID)
	}
	result := e.Full(ctx, r)
	result.Liveness = d.finding.Liveness.String()
	result.Strategy = string(d.finding.Strategy)
	if errors.Is(err, recovery.ErrNoURL) {
		err = ledger.Fail(ledger.CommitUnverified, "%w", err)
	}
	if err != nil {
		return result.Failed(d.explain(err, r))
	}
	return result
}

func (d *driver) reattach(ctx context.Context, r *session.Record, force bool) (*session.Record, error) {
	// A watcher at work is left its claim unless there is something to mend.
	if d.engine.IsWatched(r) {
		v, err := d.engine.Browsers.Verify(ctx, r)
		d.finding.Liveness = v.Liveness
		switch {
		case err != nil:
			return r, err
		case v.Liveness == cdp.Unknown:
			return r, d.engine.Browsers.CannotTell(r, v.Cause)
		case v.Valid && !force:
			d.finding.Strategy = recovery.ExistingTab
			return r, nil
		}
	}
	r, err := d.engine.take(ctx, r)
	if err != nil {
		return r, err
	}
	ctx, err = d.hold(ctx, r)
	defer d.release(ctx)
	if err == nil {
		d.tab.Options.Force = force
		_, err = d.tab.Page(ctx)
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return d.claim.Record(), err
}
