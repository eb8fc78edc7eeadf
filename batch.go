package webai

import (
	"context"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/batch"
)

type (
	// Asker is what a batch needs of a [Client], or of whatever wraps one.
	Asker = contract.Asker
	// BatchResult is the result of one line.
	BatchResult = contract.BatchResult
	// BatchProgress counts the lines of a batch.
	BatchProgress = contract.BatchProgress
)

// Batch is many prompts, each sent at most once however often the batch is run
// into the same folder. [contract.Batch] documents its fields.
type Batch contract.Batch

// Run asks every line, and returns their results in the order of the lines. The
// error is for a batch that was refused before anything was sent.
func (b Batch) Run(ctx context.Context, asker Asker) ([]BatchResult, error) {
	return batch.Run(ctx, contract.Batch(b), asker)
}
