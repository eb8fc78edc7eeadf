package finalizer

import (
	"cmp"

	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/ledger"
)

// refusal is the error of a turn that the record says was ended without a whole answer.
func (w *Watcher) refusal() *ledger.Error {
	refusal := cmp.Or(w.site.answer, &record.Answer{}).Refusal
	code := ledger.SiteError
	switch refusal.Kind {
	case record.Declined:
		code = ledger.Refused
	case record.Limited:
		code = ledger.RateLimited
	case record.Broken:
		// The page may know of a limit of which the record says nothing.
		if w.look.Signs.Limit {
			code = ledger.RateLimited
		}
	}
	return ledger.Fail(code, "%s %s", w.Profile.Title, ledger.Line(cmp.Or(refusal.Reason, "gave no answer")))
}
