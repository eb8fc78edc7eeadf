package engine

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

func (c *Engine) failure(err error) contract.Result {
	result := contract.Failure(err)
	result.Warnings = append(result.Warnings, c.config.Warnings...)
	return result
}

// brief is a session as it stands, without its texts.
func (c *Engine) brief(r *session.Record) contract.Result {
	result := contract.Result{
		OK: true, State: r.State, SessionID: r.ID, Vendor: r.Vendor, URL: r.Address(), TargetID: r.TargetID, Strategy: r.Strategy,
		Model: r.Chosen.Model, Effort: r.Chosen.Effort, Tool: r.Chosen.Tool,
		Artifacts: []session.Artifact{}, Warnings: append(r.Ledger.Warnings(), c.config.Warnings...), Observations: r.Ledger,
		Title: r.Title, Label: r.Options.Label, Account: r.Browser.Account, Node: r.Browser.Node,
		Parent: r.Parent, Predecessor: r.Predecessor, Successor: r.Successor, Unsent: r.State.Final() && !r.WasSent(),
		Progress: r.Clock.Progress, Characters: r.Clock.Size, CreatedAt: r.CreatedAt, EndedAt: r.EndedAt,
	}
	if r.Answer != nil {
		result.Model, result.Evidence = cmp.Or(r.Answer.Model, result.Model), &contract.Evidence{Source: r.Answer.Source, MessageID: r.Answer.MessageID}
	}
	for _, artifact := range r.Artifacts {
		artifact.Path, artifact.Offer = c.local(artifact), ""
		result.Artifacts = append(result.Artifacts, artifact)
	}
	if r.WasSent() && !r.State.Final() {
		result.Deadline = r.Clock.Started.Wall.Add(r.Clock.Budget)
	}
	switch r.State {
	case session.Queued:
		result.Status = contract.StatusQueued
	case session.Submitting:
		if result.Status = contract.StatusQueued; !c.watched(r) {
			result = result.Failed(ledger.Fail(ledger.CommitUnverified, "the prompt may have gone out, and nobody is looking for it"))
		}
	case session.Sent, session.Saving:
		result.Status = contract.StatusSent
	case session.Complete:
		result.Status = contract.StatusComplete
	case session.Failed, session.Unconfirmed, session.Cancelled:
		result = result.Failed(cmp.Or(r.Failure, ledger.Fail(ledger.Internal, "the session ended as %s", r.State)))
	}
	return result
}

func (c *Engine) local(artifact session.Artifact) string {
	return filepath.Join(c.config.Home, filepath.FromSlash(artifact.Path))
}

// full is a session as it stands, with its answer or what there is of it.
func (c *Engine) full(ctx context.Context, r *session.Record) contract.Result {
	result := c.brief(r)
	var err error
	if r.Answer != nil {
		var text string
		if text, err = c.store.Text(ctx, r.ID, session.AnswerText); err == nil {
			result.AnswerText = &text
		}
	} else if r.State.Final() {
		result.PartialText, err = c.store.Text(ctx, r.ID, session.PartialText)
	}
	if err != nil {
		result = result.Failed(err)
	}
	return result
}
