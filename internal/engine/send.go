package engine

import (
	"context"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// Send submits a prompt, and returns once the site has accepted it and named the conversation.
func (c *Engine) Send(ctx context.Context, request contract.Request, options contract.Options) contract.Result {
	return c.ask(ctx, request, &call{c: c, options: options, goal: wasSent})
}

// Query is Send and then Poll.
func (c *Engine) Query(ctx context.Context, request contract.Request, options contract.Options) contract.Result {
	return c.ask(ctx, request, &call{c: c, options: options, goal: session.State.Final})
}

func wasSent(state session.State) bool { return state != session.Queued && state != session.Submitting }

func (c *Engine) ask(ctx context.Context, request contract.Request, k *call) contract.Result {
	r, err := c.draft(ctx, request, k.options)
	if err != nil {
		return c.failure(err)
	}
	return c.start(ctx, r, k)
}

// start stores a drafted session and drives it, or the session that has its idempotency key.
func (c *Engine) start(ctx context.Context, r *session.Record, k *call) contract.Result {
	if k.options.Out != "" && k.goal(session.Sent) {
		r.Options.Out, _ = filepath.Abs(k.options.Out) // This call will not see the answer, so the one that does copies it.
	}
	existing, err := c.store.ByKey(ctx, r.Key)
	isNew := existing == nil && err == nil
	if isNew {
		if err = c.mayStart(ctx, r); err == nil {
			r.Claim.Take(c.holder, wall(), time.Duration(c.config.Heartbeat))
			existing, err = c.store.Create(ctx, r, nil)
		}
	}
	if err == nil {
		err = sameRequest(existing, r)
	}
	switch {
	case err != nil:
		result := contract.Result{Vendor: r.Vendor, Artifacts: []session.Artifact{}, Warnings: c.failure(err).Warnings, Unsent: isNew && existing == nil}
		result = result.Failed(err)
		return result
	case existing != nil:
		return k.join(ctx, existing)
	}
	return k.run(ctx, r, true)
}

// mayStart refuses what would fail anyway before it is stored.
func (c *Engine) mayStart(ctx context.Context, r *session.Record) error {
	if r.Browser.Account != c.here.Account && r.Browser.Account != "" {
		return c.otherAccount(r)
	}
	if err := c.breaker(r.Vendor).Allow(ctx); err != nil {
		return err
	}
	return c.reach(ctx)
}

func sameRequest(existing, r *session.Record) error {
	if existing == nil || existing.Digest == r.Digest {
		return nil
	}
	return ledger.Fail(ledger.IdempotencyConflict, "the idempotency key %q belongs to session %s, which has another prompt or other settings", r.Key, existing.ID).
		With("sessionId", existing.ID)
}

// SendAll is Send to several sites side by side; see QueryAll.
func (c *Engine) SendAll(ctx context.Context, vendors []string, request contract.Request, options contract.Options) ([]contract.Result, error) {
	return c.askAll(ctx, vendors, request, options, wasSent)
}

// QueryAll is Query to several sites side by side. One site's failure leaves the
// others' answers; the error is for a request that was refused before any was
// asked. Each site gets its own idempotency key, folder under Out and image name.
func (c *Engine) QueryAll(ctx context.Context, vendors []string, request contract.Request, options contract.Options) ([]contract.Result, error) {
	return c.askAll(ctx, vendors, request, options, session.State.Final)
}

func (c *Engine) askAll(ctx context.Context, vendors []string, request contract.Request, options contract.Options, goal func(session.State) bool) ([]contract.Result, error) {
	drafts, calls, named := make([]*session.Record, len(vendors)), make([]*call, len(vendors)), map[string]bool{}
	for at, vendor := range vendors {
		vendor = strings.ToLower(strings.TrimSpace(vendor))
		if named[vendor] || vendor == "" {
			return nil, ledger.Fail(ledger.Invalid, "the vendors %q have one twice, or an empty one", strings.Join(vendors, ","))
		}
		named[vendor] = true
		request, options := contract.ForVendor(vendor, request, options)
		r, err := c.draft(ctx, request, options)
		if err != nil {
			return nil, err
		}
		drafts[at], calls[at] = r, &call{c: c, options: options, goal: goal}
	}
	results := make([]contract.Result, len(vendors))
	var all sync.WaitGroup
	for at := range drafts {
		all.Go(func() { results[at] = c.start(ctx, drafts[at], calls[at]) })
	}
	all.Wait()
	return results, nil
}

// Check refuses a request as Send would, and neither stores nor sends it.
func (c *Engine) Check(ctx context.Context, request contract.Request, options contract.Options) error {
	_, err := c.draft(ctx, request, options)
	return err
}
