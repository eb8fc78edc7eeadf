package engine

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/catalog"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/gather"
	"github.com/webai-cli/webai/internal/option"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// Send submits a prompt, and returns once the site has accepted it and named the conversation.
func (e *Engine) Send(ctx context.Context, request contract.Request, options contract.Options) contract.Result {
	return e.ask(ctx, request, options, session.State.PastSubmit)
}

// Query is Send and then Poll.
func (e *Engine) Query(ctx context.Context, request contract.Request, options contract.Options) contract.Result {
	return e.ask(ctx, request, options, session.State.Final)
}

// Check refuses a request as Send would, and neither stores nor sends it.
func (e *Engine) Check(ctx context.Context, request contract.Request, options contract.Options) error {
	_, err := e.draft(ctx, request, options)
	return err
}

func (e *Engine) ask(ctx context.Context, request contract.Request, options contract.Options, goal func(session.State) bool) contract.Result {
	r, err := e.draft(ctx, request, options)
	if err != nil {
		return e.Failure(err)
	}
	return e.start(ctx, r, options, goal)
}

// start stores a drafted session and drives it, or the session that has its idempotency key.
func (e *Engine) start(ctx context.Context, r *session.Record, options contract.Options, goal func(session.State) bool) contract.Result {
	if options.Out != "" && goal(session.Sent) {
		r.Options.Out, _ = filepath.Abs(options.Out) // This call will not see the answer, so the one that does copies it.
	}
	if goal(session.Sent) {
		catalog.KeepExtraction(r, options)
	}
	existing, err := e.store.ByKey(ctx, r.Key)
	isNew := existing == nil && err == nil
	if isNew {
		existing, err = e.create(ctx, r)
	}
	if err = cmp.Or(err, sameRequest(existing, r)); err != nil {
		result := e.Failure(err)
		result.Vendor = r.Vendor
		result.Unsent = isNew && existing == nil
		return result.Failed(err) // Again, for its hint may name the vendor.
	}
	if options.Wait > 0 {
		// The wait bounds the whole call, and starting Chrome may have taken some of it.
		options.Wait = max(options.Wait-clock.Wall().Sub(r.CreatedAt), time.Millisecond)
	}
	if existing != nil {
		return e.join(ctx, existing, waiter, goal, options)
	}
	return e.drive(ctx, r, creator, goal, options)
}

// create stores a session with its claim, unless it would fail anyway or its key is taken.
func (e *Engine) create(ctx context.Context, r *session.Record) (existing *session.Record, err error) {
	defer func() {
		if existing != nil || err != nil {
			e.Files.DropAttachments(r.ID)
		}
	}()
	if err := e.Files.KeepAttachments(r); err != nil {
		return nil, err
	}
	if err := e.Browsers.CheckAccount(r); err != nil {
		return nil, err
	}
	if err := e.Browsers.Breaker(r.Vendor).Allow(ctx); err != nil {
		return nil, err
	}
	if err := e.Browsers.Reach(ctx); err != nil {
		return nil, err
	}
	e.takeClaim(r)
	return e.store.Create(ctx, r, nil)
}

func sameRequest(existing, r *session.Record) error {
	if existing == nil || existing.Digest == r.Digest {
		return nil
	}
	return ledger.Fail(ledger.IdempotencyConflict, "the idempotency key %q belongs to session %s, which has another prompt or other settings", r.Key, existing.ID).
		With("sessionId", existing.ID)
}

// SendAll is Send to several sites side by side; see QueryAll.
func (e *Engine) SendAll(ctx context.Context, vendors []string, request contract.Request, options contract.Options) ([]contract.Result, error) {
	return e.askAll(ctx, vendors, request, options, session.State.PastSubmit)
}

// QueryAll is Query to several sites side by side. Its error is for a request that was refused before any was asked.
func (e *Engine) QueryAll(ctx context.Context, vendors []string, request contract.Request, options contract.Options) ([]contract.Result, error) {
	return e.askAll(ctx, vendors, request, options, session.State.Final)
}

func (e *Engine) askAll(ctx context.Context, vendors []string, request contract.Request, options contract.Options, goal func(session.State) bool) ([]contract.Result, error) {
	asks, err := option.PerVendor(vendors, request, options)
	if err != nil {
		return nil, err
	}
	drafts := make([]*session.Record, len(asks))
	for at, ask := range asks {
		if drafts[at], err = e.draft(ctx, ask.Request, ask.Options); err != nil {
			return nil, err
		}
	}
	return gather.Results(len(asks), options.OnResult, func(at int) contract.Result {
		return e.start(ctx, drafts[at], asks[at].Options, goal)
	}), nil
}
