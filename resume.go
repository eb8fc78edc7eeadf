package webai

import (
	"cmp"
	"context"
	"time"

	"github.com/webai-cli/webai/finalizer"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

// Resume fetches, in a successor and without sending anything, the late answer
// or the missing files of an ended session. For any other it is Poll.
func (c *Client) Resume(ctx context.Context, id string, options Options) Result {
	successor := insider{c}.Succeed(ctx, id, options)
	if successor.SessionID == "" {
		return successor
	}
	return c.Poll(ctx, successor.SessionID, options)
}

// Succeed is the first half of Resume: it returns the session to poll, and does
// not wait. A repeat returns the same successor.
func (c insider) Succeed(ctx context.Context, id string, options Options) Result {
	r, err := c.successor(ctx, id, options)
	if err != nil {
		return c.failure(err)
	}
	return c.full(ctx, r)
}

func (c *Client) successor(ctx context.Context, id string, options Options) (*session.Record, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	old, err := c.store.Find(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case !old.State.Final(), old.State == session.Complete && finalizer.Missing(old) == 0:
		return old, nil
	case old.State == session.Cancelled, !old.WasSent():
		return nil, ledger.Fail(ledger.Invalid, "session %s was stopped or never sent, so it has no answer to fetch", old.ID).Hint("Send the prompt again.")
	case old.Failure != nil && old.Failure.Code == ledger.ConversationLost:
		return nil, old.Failure
	case old.Address() == "" && !old.Nameless:
		return nil, ledger.Fail(ledger.Invalid, "the conversation of session %s never had a URL", old.ID).Hint("Look for it in your history, and finalize it with webai adopt URL.")
	}
	profile, err := c.Profile(old.Vendor)
	if err != nil {
		return nil, err
	}
	prompt, err := c.store.Text(ctx, old.ID, session.PromptText)
	if err != nil {
		return nil, err
	}
	// A prompt that was never seen in its conversation must first be recognized there.
	state := session.Sent
	if old.Anchor.Shown == "" && !old.Anchor.Latest {
		state = session.Submitting
	}
	r := c.blank(profile, state, options)
	r.Predecessor, r.Parent, r.Title, r.Options = old.ID, old.Parent, old.Title, options.keep(old.Options)
	r.Browser, r.URL, r.Anchor, r.Chosen = old.Browser, old.Address(), old.Anchor, old.Chosen
	r.Continued, r.CutSize, r.Nameless = old.Continued, old.CutSize, old.Nameless
	r.Clock.Budget, r.Clock.Idle = max(r.Clock.Budget, old.Clock.Budget), max(r.Clock.Idle, old.Clock.Idle)
	r.Clock.Start(now())
	r.SetText(session.PromptText, prompt)
	if old.Anchor.Latest {
		r.Observe(wall(), ledger.OrderUnverified, "the session names no prompt, so this is the conversation's latest answer")
	}
	if r, err = c.store.Succeed(ctx, r); err != nil || r.State.Final() || old.Browser.Key() != c.here.Key() {
		return r, err
	}
	// The old tab may be the only one that is still receiving the answer.
	inherited, ok, err := c.own().pool.Inherit(ctx, old.ID, r.ID)
	if !ok {
		return r, err
	}
	return c.update(ctx, r.ID, func(r *session.Record) error { r.TargetID = inherited.TargetID; return nil })
}

// Adopt finalizes the latest answer of a conversation that the user started, in
// a tab of its own. It sends nothing. Of the request it takes URL, Vendor, Label and the timeouts.
func (c *Client) Adopt(ctx context.Context, request Request, options Options) Result {
	profile, err := c.siteOf(request.URL, request.Vendor, provider.Conversation)
	if err = cmp.Or(err, checkNames(request.Label), options.Check()); err != nil {
		return c.failure(err)
	}
	r := c.blank(profile, session.Sent, options)
	r.URL, r.Title, r.Anchor, r.Options.Label = request.URL, request.URL, session.Anchor{Latest: true}, request.Label
	r.Clock.Budget, r.Clock.Idle = cmp.Or(request.Timeout, r.Clock.Budget), cmp.Or(request.IdleTimeout, r.Clock.Idle)
	r.Clock.Start(now())
	r.Claim.Take(c.holder, wall(), time.Duration(c.config.Heartbeat))
	if _, err = c.store.DB(ctx); err == nil {
		err = c.reach(ctx)
	}
	if err == nil {
		_, err = c.store.Create(ctx, r, nil)
	}
	if err != nil {
		return c.failure(err)
	}
	return (&call{c: c, options: options, goal: session.State.Final}).run(ctx, r, true)
}
