package batch

import (
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// A line that was sent again on request has a note of its attempt in the batch's folder.
// Without it, the next run would meet the failed session first, and miss the answer.

func (r *batchRun) retryNote(line Item) string {
	return filepath.Join(r.Options.Out, ".retries", filepath.Base(line.Options.Out))
}

// firstAttempt is the attempt at which a line starts.
func (r *batchRun) firstAttempt(line Item) int {
	text, _ := os.ReadFile(r.retryNote(line))
	attempt, _ := strconv.Atoi(string(text))
	return max(attempt, 1)
}

// noteRetry is written before the prompt goes out.
func (r *batchRun) noteRetry(line Item, attempt int) error {
	_, err := safefile.Write(r.retryNote(line), func(w io.Writer) error {
		_, err := io.WriteString(w, strconv.Itoa(attempt))
		return err
	})
	return err
}

// wantsRetry reports whether a line's session is an earlier run's, which went out and can no longer be answered.
func (r *batchRun) wantsRetry(result contract.Result) bool {
	if !r.RetryFailed || result.Unsent || result.AnswerText != nil || !endedBefore(result, r.began) {
		return false
	}
	return result.State == session.Failed || result.State == session.Cancelled || ledger.Is(result.Err(), ledger.ConversationLost)
}
