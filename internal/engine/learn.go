package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/learn"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

const (
	proofBudget  = 5 * time.Minute
	proofSilence = time.Minute
	// proofWatch is how long a proof's answer is watched for growing on after it was taken.
	proofWatch = 1500 * time.Millisecond
)

// Learner learns sites in this engine's browser, and tells each step.
func (e *Engine) Learner(tell func(step string)) *learn.Learner {
	return &learn.Learner{Sites: e.Sites, Browsers: e.Browsers, Prove: e.prove, Tell: tell}
}

// prove runs a whole query with a profile that is not written yet, and leaves no session behind.
func (e *Engine) prove(ctx context.Context, profile *provider.Profile, prompt string) (sent bool, err error) {
	defer e.Sites.Try(profile)()
	request := contract.Request{Vendor: profile.Name, Prompt: prompt, Timeout: proofBudget, IdleTimeout: proofSilence}
	// The record would give the answer whatever the selectors find.
	result := e.Query(ctx, request, contract.Options{NoRecord: true, Unsupervised: true})
	if result.SessionID == "" {
		return false, result.Err()
	}
	defer e.forgetProof(context.WithoutCancel(ctx), result.SessionID)
	for _, warning := range result.Warnings {
		if detail, drifted := strings.CutPrefix(warning, string(ledger.LayoutDrifted)+":"); drifted {
			field, _, _ := strings.Cut(detail, ":")
			return !result.Unsent, fmt.Errorf("its field %s does not match the page", field)
		}
	}
	if err := result.Err(); err != nil {
		return !result.Unsent, err
	}
	return true, e.checkWhole(ctx, profile, result.TargetID)
}

// checkWhole fails if the answer in a tab goes on after the engine has taken it.
func (e *Engine) checkWhole(ctx context.Context, profile *provider.Profile, targetID string) error {
	page, err := provider.Attach(ctx, e.Browsers.Own().Browser, targetID, profile)
	if err != nil {
		return e.unlessClosed(ctx, targetID, err)
	}
	defer page.Detach()
	watch := provider.Watch{Anchor: &session.Anchor{Latest: true}}
	taken, err := page.Look(ctx, watch)
	if err != nil {
		return err
	}
	watch.After, watch.Wait = taken, proofWatch
	later, err := page.Look(ctx, watch)
	if err == nil && (taken.Turn == nil || later.Turn == nil || later.Busy || later.Turn.Size > taken.Turn.Size) {
		return errors.New("the answer went on after it had counted as finished")
	}
	return err
}

// unlessClosed drops the error of a tab that has gone: settings that pool no tabs close it with its session.
func (e *Engine) unlessClosed(ctx context.Context, targetID string, err error) error {
	if cdp.ProbeTabAlive(ctx, e.Browsers.Own().Browser, targetID).Liveness == cdp.Gone {
		return nil
	}
	return err
}

// forgetProof ends the session without pressing Stop, and deletes it. What fails here leaves a session that the user can see.
func (e *Engine) forgetProof(ctx context.Context, id string) {
	_, _ = e.Update(ctx, id, func(r *session.Record) error {
		if r.State.Final() {
			return nil
		}
		return r.End(session.Cancelled, clock.Now(), ledger.Fail(ledger.Cancelled, "the proof of a profile was given up"))
	})
	_, _ = e.Delete(ctx, id)
}
