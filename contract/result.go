package contract

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// Status is how a call went.
type Status string

// The statuses of a call. The last three leave the session open.
const (
	StatusQueued         Status = "queued"
	StatusSent           Status = "sent"
	StatusComplete       Status = "complete"
	StatusError          Status = "error"
	StatusCancelled      Status = "cancelled"
	StatusTimeout        Status = "timeout"
	StatusUnverified     Status = "unverified"
	StatusTargetMismatch Status = "target-mismatch"
)

// Result is the outcome of a call about a session. docs/results.md describes its JSON.
type Result struct {
	OK        bool          `json:"ok"`
	Status    Status        `json:"status"`
	State     session.State `json:"state,omitempty"`
	SessionID string        `json:"sessionId,omitempty"`
	Vendor    string        `json:"vendor,omitempty"`
	URL       string        `json:"url,omitempty"`
	TargetID  string        `json:"targetId,omitempty"`
	Strategy  string        `json:"strategy,omitempty"`
	Liveness  string        `json:"liveness,omitempty"`

	// AnswerText is there only when the answer is whole. It is empty for one that is only an image.
	AnswerText  *string   `json:"answerText,omitempty"`
	PartialText string    `json:"partialText,omitempty"`
	Model       string    `json:"model,omitempty"`
	Effort      string    `json:"effort,omitempty"`
	Tool        string    `json:"tool,omitempty"`
	Evidence    *Evidence `json:"evidence,omitempty"`

	// Extract is "code" or "json" if that was to be taken out of the answer, and Extracted is it: the code as a JSON string.
	Extract   string          `json:"extract,omitempty"`
	Extracted json.RawMessage `json:"extracted,omitempty"`
	// Prompt is the whole prompt as it was sent. Only Show and Thread give it.
	Prompt string `json:"prompt,omitempty"`

	Artifacts   []session.Artifact `json:"artifacts"`
	Warnings    []string           `json:"warnings"`
	Error       *ledger.Error      `json:"error,omitempty"`
	Recoverable bool               `json:"recoverable,omitempty"`

	Title        string        `json:"title,omitempty"`
	Label        string        `json:"label,omitempty"`
	Account      string        `json:"account,omitempty"`
	Node         string        `json:"node,omitempty"`
	Parent       string        `json:"parent,omitempty"`
	Predecessor  string        `json:"predecessor,omitempty"`
	Successor    string        `json:"successor,omitempty"`
	Unsent       bool          `json:"unsent,omitempty"` // the session has ended, and its prompt is known not to have been taken
	Progress     int           `json:"progress,omitempty"`
	Characters   int           `json:"characters,omitempty"` // that the site showed when last seen
	CreatedAt    time.Time     `json:"createdAt,omitzero"`
	Deadline     time.Time     `json:"deadline,omitzero"` // of an open session's budget
	EndedAt      time.Time     `json:"endedAt,omitzero"`
	Observations ledger.Ledger `json:"observations,omitempty"` // the warnings, with their counts and times
}

// Evidence says where an answer's text came from, and what vouches for its end.
type Evidence struct {
	Source    string `json:"source"`
	MessageID string `json:"messageId,omitempty"`
	// Proof is the strongest witness of the answer's end: "record", "status" or "marker".
	Proof string `json:"proof"`
}

// Err returns the result's error, a *ledger.Error, or nil if it is OK.
func (r Result) Err() error {
	if r.Error == nil {
		return nil
	}
	return r.Error
}

// Answer returns the whole answer, or "" if there is none.
func (r Result) Answer() string {
	if r.AnswerText == nil {
		return ""
	}
	return *r.AnswerText
}

// Failure returns the result of a call that failed before it had a session.
func Failure(err error) Result {
	result := Result{Artifacts: []session.Artifact{}, Warnings: []string{}}
	return result.Failed(err)
}

// Failed returns the result with the error as the outcome of its call.
func (r Result) Failed(err error) Result {
	if errors.Is(err, context.Canceled) {
		err = ledger.Fail(ledger.Interrupted, "interrupted")
	}
	failure := *ledger.ErrorOf(err, ledger.Internal)
	failure.Evidence = maps.Clone(failure.Evidence)
	failure.RetryHint = r.hint(failure)
	r.OK, r.Error, r.Status = false, &failure, statusOf(failure.Code, r.State)
	r.Recoverable = r.Status != StatusError && r.Status != StatusCancelled
	if failure.Code == ledger.LivenessUnknown {
		r.Strategy, r.Liveness = "unverified", "unknown"
	}
	return r
}

func statusOf(code ledger.Code, state session.State) Status {
	open := state != "" && !state.Final()
	switch {
	case code == ledger.Cancelled:
		return StatusCancelled
	case !open:
		return StatusError
	case code == ledger.PollTimeout:
		return StatusTimeout
	case code == ledger.TargetMismatch:
		return StatusTargetMismatch
	case slices.Contains([]ledger.Code{ledger.LivenessUnknown, ledger.CommitUnverified, ledger.PageUnverified, ledger.LayoutUnknown}, code):
		return StatusUnverified
	}
	return StatusError
}
