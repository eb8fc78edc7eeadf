package contract

import (
	"context"
	"time"
)

// Asker is what a batch needs of a [Client], or of a client of a service.
type Asker interface {
	Query(ctx context.Context, request Request, options Options) Result
	Poll(ctx context.Context, id string, options Options) Result
	Resume(ctx context.Context, id string, options Options) Result
}

// Batch is many prompts, each sent at most once however often the batch is run into the same folder.
type Batch struct {
	// Text has a prompt a line, or a JSON object a line; docs/batches.md lists the fields.
	Text string
	// Name is the file that Text came from, if any. A .csv or .tsv with a column "prompt" is read as a table.
	Name string
	// Dir is the base of the paths in Text.
	Dir string
	// Template has Text read as a table, and makes a prompt of each row by filling in {{column}}.
	Template string
	// Table is a CSV or TSV file to write, with each row, its answer, status, warnings and folder.
	Table string
	// RetryFailed sends a line again whose session, in an earlier run, went out and then failed or was stopped.
	RetryFailed bool
	// Presets are those that a line may name. Nil means a Client's own.
	Presets map[string]map[string]any
	// Request and Options are the defaults of every line. Options.Out is required, and gets a folder for each answer.
	Request Request
	Options Options
	// Tabs bounds the lines that run at once. Zero means a Client's own limits, or else one.
	Tabs TabLimits
	// OnResult is told each line's result as it comes, and OnProgress how the batch stands. Their calls never overlap.
	OnResult   func(BatchResult)
	OnProgress func(BatchProgress)
}

// BatchResult is the result of one line.
type BatchResult struct {
	Line int    `json:"line"`
	Out  string `json:"out,omitempty"` // the folder with its answer
	Result
}

// BatchProgress counts the lines of a batch.
type BatchProgress struct {
	Total, Done, Failed int
	Limited             int       // waiting out a usage limit
	Until               time.Time // when that ends, if it is known
}
