package contract

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

var (
	placeholders = regexp.MustCompile(`\b(ID|VENDOR)\b`)
	// resendAdvice is a sentence, or the end of one, that would have the prompt sent.
	resendAdvice = regexp.MustCompile(`(?:,? (?:then|and|or) (?:send|run|ask)|\b(?:Send|Run|Ask|Try)) (?:it |the prompt |the command )?again\b[^.:;\n]*`)
	strayStop    = regexp.MustCompile(`(^|[.\n])\s*\.`)
)

// hint is the one place that says what to do next. The error knows how to mend its
// cause; only the session's state knows whether the prompt may be sent again.
func (r Result) hint(failure ledger.Error) string {
	hint := failure.RetryHint
	switch {
	case r.SessionID == "" && failure.Code == ledger.Interrupted:
		hint = "Run the command again."
	case r.mayBeOnSite() && !r.failedOnSite(failure.Code):
		hint = r.withoutResend(hint)
	}
	if r.Account != "" {
		// Without it, the user would sign in to another account's Chrome.
		hint = strings.ReplaceAll(hint, "webai login", "webai login --account "+strconv.Quote(r.Account))
	}
	return placeholders.ReplaceAllStringFunc(hint, func(name string) string {
		if name == "ID" {
			return cmp.Or(r.SessionID, name)
		}
		return cmp.Or(r.Vendor, name)
	})
}

// mayBeOnSite reports whether the click has happened, or may have.
func (r Result) mayBeOnSite() bool {
	return r.State != "" && r.State != session.Queued && !r.Unsent
}

// failedOnSite reports whether the site showed the prompt and then failed it. An error before that may hide a prompt that it took.
func (r Result) failedOnSite(code ledger.Code) bool {
	return r.State == session.Failed && r.Progress > 0 && (code == ledger.SiteError || code == ledger.RateLimited)
}

// withoutResend replaces advice to send again by the step that the state calls for.
func (r Result) withoutResend(hint string) string {
	if !resendAdvice.MatchString(hint) {
		return hint
	}
	remedy := strayStop.ReplaceAllString(resendAdvice.ReplaceAllString(hint, ""), "$1")
	remedy = strings.TrimLeft(remedy, ",:; ")
	var next string
	switch r.State {
	case session.Queued, session.Submitting, session.Sent, session.Saving:
		next = "The prompt is out, so pick it up: webai poll --session ID"
	case session.Failed, session.Unconfirmed:
		next = "The site may have the prompt, so fetch its answer: webai sessions resume ID"
	case session.Complete:
		next = "The answer is saved: webai poll --session ID"
	case session.Cancelled:
		next = "What was written until then is kept: webai sessions show ID"
	}
	return strings.TrimSpace(remedy + " " + next)
}
