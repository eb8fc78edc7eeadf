package catalog

import (
	"context"
	"os"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// OpenArtifact opens one of a session's saved files by its label.
func (c *Catalog) OpenArtifact(ctx context.Context, id, label string) (*os.File, session.Artifact, error) {
	r, err := c.store.Find(ctx, id)
	if err != nil {
		return nil, session.Artifact{}, err
	}
	for _, artifact := range r.Artifacts {
		if artifact.Label == label {
			file, err := c.files.Open(ctx, artifact)
			return file, artifact, err
		}
	}
	return nil, session.Artifact{}, ledger.Fail(ledger.SessionNotFound, "session %s has no artifact %q", r.ID, label).Hint("Its result lists the labels.")
}

// Verify checks the hashes of one session's files, or of all for the empty id. It returns how many it checked.
func (c *Catalog) Verify(ctx context.Context, id string) (checked int, damaged []contract.Damage, err error) {
	damaged = []contract.Damage{}
	sessions := c.All(ctx, store.Filter{})
	if id != "" {
		sessions = func(yield func(*session.Record, error) bool) { yield(c.store.Find(ctx, id)) }
	}
	for r, err := range sessions {
		if err != nil {
			return checked, damaged, err
		}
		for _, artifact := range r.Artifacts {
			checked++
			if _, err := c.files.Intact(ctx, artifact); err != nil {
				damaged = append(damaged, contract.Damage{SessionID: r.ID, Label: artifact.Label, Path: c.files.Path(artifact), Problem: err.Error()})
			}
		}
	}
	return checked, damaged, nil
}
