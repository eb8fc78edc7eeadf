package engine

import (
	"context"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/finalizer"
	"github.com/webai-cli/webai/internal/catalog"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// Resume fetches, in a successor and without sending anything, the late answer
// or the missing files of an ended session. For any other it is Poll.
func (e *Engine) Resume(ctx context.Context, id string, options contract.Options) contract.Result {
	successor := e.Succeed(ctx, id, options)
	if successor.SessionID == "" {
		return successor
	}
	return e.Poll(ctx, successor.SessionID, options)
}

// Succeed is the first half of Resume: it returns the session to poll, and does
// not wait. A repeat returns the same successor.
func (e *Engine) Succeed(ctx context.Context, id string, options contract.Options) contract.Result {
	r, err := e.successor(ctx, id, options)
	if err != nil {
		return e.Failure(err)
	}
	return e.Full(ctx, r)
}

func (e *Engine) successor(ctx context.Context, id string, options contract.Options) (*session.Record, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	old, err := e.store.Find(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case !old.State.Final(), old.State == session.Complete && finalizer.Missing(old) == 0:
		return old, nil
	case old.State == session.Cancelled, !old.WasSent():
		return nil, ledger.Fail(ledger.Invalid, "session %s was stopped or never sent, so it has no answer to fetch", old.ID).Hint("Send the prompt again.")
	case old.Failure != nil && old.Failure.Code == ledger.ConversationLost:
		return nil, old.Failure
	case old.Address() == "" && old.Anchor.Latest:
		// An imported session has no prompt by which the site's history could find it.
		return nil, ledger.Fail(ledger.Invalid, "the conversation of session %s never had a URL", old.ID).Hint("Look for it in your history, and finalize it with webai adopt URL.")
	}
	r, err := e.draftSuccessor(ctx, old, options)
	if err != nil {
		return nil, err
	}
	r, err = e.store.Succeed(ctx, r)
	if err != nil || r.State.Final() || old.Browser.Key() != e.Browsers.Here.Key() {
		return r, err
	}
	// The old tab may be the only one that is still receiving the answer.
	inherited, ok, err := e.Browsers.Own().Pool.Inherit(ctx, old.ID, r.ID)
	if !ok {
		return r, err
	}
	return e.Update(ctx, r.ID, func(r *session.Record) error {
		r.TargetID = inherited.TargetID
		return nil
	})
}

func (e *Engine) draftSuccessor(ctx context.Context, old *session.Record, options contract.Options) (*session.Record, error) {
	profile, err := e.Sites.Load(old.Vendor)
	if err != nil {
		return nil, err
	}
	if old.Address() == "" && !old.Nameless && !isSearchable(profile, old) {
		return nil, ledger.Fail(ledger.Invalid, "the conversation of session %s never had a URL", old.ID).Hint("Look for it in your history, and finalize it with webai adopt URL.")
	}
	prompt, err := e.store.Text(ctx, old.ID, session.PromptText)
	if err != nil {
		return nil, err
	}
	extraction, err := e.KeptExtraction(ctx, old.ID)
	if err != nil {
		return nil, err
	}
	// A prompt that was never seen in its conversation must first be recognized there.
	state := session.Sent
	if old.Anchor.Shown == "" && !old.Anchor.Latest {
		state = session.Submitting
	}
	r := e.newSession(profile, state, options)
	r.Predecessor, r.Parent, r.Title = old.ID, old.Parent, old.Title
	r.Options = withOptions(old.Options, options)
	r.Browser, r.URL, r.Nameless = old.Browser, old.Address(), old.Nameless
	r.Anchor, r.Chosen, r.Unlisted = old.Anchor, old.Chosen, old.Unlisted
	r.Continued, r.CutSize = old.Continued, old.CutSize
	r.Clock.Budget = max(r.Clock.Budget, old.Clock.Budget)
	r.Clock.Idle = max(r.Clock.Idle, old.Clock.Idle)
	r.Clock.Start(clock.Now())
	r.SetText(session.PromptText, prompt)
	catalog.KeepExtraction(r, extraction)
	if old.Anchor.Latest {
		r.Observe(clock.Wall(), ledger.OrderUnverified, "the session names no prompt, so this is the conversation's latest answer")
	}
	return r, nil
}
