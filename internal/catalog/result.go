package catalog

import (
	"cmp"
	"context"
	"strings"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// Failure is the result of a call that has no session.
func (c *Catalog) Failure(err error) contract.Result {
	result := contract.Failure(err)
	result.Warnings = append(result.Warnings, c.warnings...)
	return result
}

// Show returns a session as it stands, with its prompt.
func (c *Catalog) Show(ctx context.Context, id string) contract.Result {
	r, err := c.store.Find(ctx, id)
	if err != nil {
		return c.Failure(err)
	}
	return c.withPrompt(ctx, r)
}

func (c *Catalog) withPrompt(ctx context.Context, r *session.Record) contract.Result {
	result := c.Full(ctx, r)
	prompt, err := c.store.Text(ctx, r.ID, session.PromptText)
	if err != nil {
		return result.Failed(err)
	}
	result.Prompt = prompt
	return result
}

// Brief is a session as it stands, without its texts.
func (c *Catalog) Brief(r *session.Record) contract.Result {
	result := contract.Result{
		OK: true, State: r.State, SessionID: r.ID, Vendor: r.Vendor, URL: r.Address(), TargetID: r.TargetID, Strategy: r.Strategy,
		Model: r.Chosen.Model, Effort: r.Chosen.Effort, Tool: r.Chosen.Tool,
		Artifacts: []session.Artifact{}, Warnings: append(r.Ledger.Warnings(), c.warnings...), Observations: r.Ledger,
		Title: r.Title, Label: r.Options.Label, Account: r.Browser.Account, Node: r.Browser.Node,
		Parent: r.Parent, Predecessor: r.Predecessor, Successor: r.Successor, Unsent: r.State.Final() && !r.WasSent(),
		Progress: r.Clock.Progress, Characters: r.Clock.Size, CreatedAt: r.CreatedAt, EndedAt: r.EndedAt,
	}
	if r.Answer != nil {
		result.Model = cmp.Or(r.Answer.Model, result.Model)
		result.Evidence = &contract.Evidence{Source: r.Answer.Source, MessageID: r.Answer.MessageID, Proof: r.Answer.Witness()}
	}
	for _, artifact := range r.Artifacts {
		artifact.Path = c.files.Path(artifact)
		artifact.Offer = ""
		result.Artifacts = append(result.Artifacts, artifact)
	}
	if r.WasSent() && !r.State.Final() {
		result.Deadline = r.Clock.Started.Wall.Add(r.Clock.Budget)
	}
	switch r.State {
	case session.Queued:
		result.Status = contract.StatusQueued
	case session.Submitting:
		if !c.IsWatched(r) {
			return result.Failed(ledger.Fail(ledger.CommitUnverified, "the prompt may have gone out, and nobody is looking for it"))
		}
		result.Status = contract.StatusQueued
	case session.Sent, session.Saving:
		result.Status = contract.StatusSent
	case session.Complete:
		result.Status = contract.StatusComplete
	case session.Failed, session.Unconfirmed, session.Cancelled:
		return result.Failed(cmp.Or(r.Failure, ledger.Fail(ledger.Internal, "the session ended as %s", r.State)))
	}
	return result
}

// Full is a session as it stands, with its answer or what there is of it.
func (c *Catalog) Full(ctx context.Context, r *session.Record) contract.Result {
	result := c.Brief(r)
	name := session.AnswerText
	if r.Answer == nil {
		name = session.PartialText
	}
	text, err := c.store.Text(ctx, r.ID, name)
	if err != nil {
		return result.Failed(err)
	}
	if r.Answer == nil {
		result.PartialText = text
		return result
	}
	result.AnswerText = &text
	kept, err := c.KeptExtraction(ctx, r.ID)
	if err != nil {
		return result.Failed(err)
	}
	return result.WithExtraction(kept)
}

// extractionText holds the kind, a line end and the schema. As a text it is not rewritten with each heartbeat.
const extractionText session.Text = "extraction"

// KeepExtraction stores with a session what the options ask to be taken out of its answer.
func KeepExtraction(r *session.Record, options contract.Options) {
	if options.Extract != "" || options.Schema != "" {
		r.SetText(extractionText, options.Extract+"\n"+options.Schema)
	}
}

// KeptExtraction returns the options that KeepExtraction stored.
func (c *Catalog) KeptExtraction(ctx context.Context, id string) (contract.Options, error) {
	text, err := c.store.Text(ctx, id, extractionText)
	kind, schema, _ := strings.Cut(text, "\n")
	return contract.Options{Extract: kind, Schema: schema}, err
}
