package finalizer

import (
	"context"
	"time"

	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

// alertTime is how long a page that still looks busy must stand still under an unclear alert.
const alertTime = 10 * time.Second

// troubled reports whether a sign has taken away the page's right to call the answer whole.
func troubled(signs provider.Signs) bool {
	return signs.Stopped || signs.Broken != "" || signs.Kind != ""
}

// plainTrouble reports whether there is a sign that no further text can take back.
func plainTrouble(signs provider.Signs) bool {
	return signs.Stopped || signs.Broken != "" || signs.Kind == provider.NoticeError
}

// givesUpWriting reports whether a sign ends the wait for an answer that the page still shows as being written.
func (f facts) givesUpWriting() bool {
	signs := f.look.Signs
	switch {
	case plainTrouble(signs):
		// While the text still grows, a record may yet say that it was finished.
		return !f.readsRecord || f.held >= f.quiet || f.statusStuck
	case signs.Kind == provider.NoticeAlert:
		return f.held >= alertTime || (f.statusStuck && f.errand.onlyLook && !f.look.Busy)
	}
	return false
}

// byTrouble is the end of the gate after a sign of trouble. It leaves to the rest of the
// gate only an answer of which the record has something to say.
func byTrouble(f facts) (d decision, decided bool) {
	signs, recorded := f.look.Signs, f.recordAnswer
	switch {
	case !troubled(signs):
		return decision{}, false
	case recorded != nil && (recorded.Status != record.Unfinished || (recorded.Research != nil && !signs.Stopped)):
		return decision{}, false
	case recorded != nil && f.recordStale:
		return waitFor(f.look.Turn), true
	case signs.Stopped:
		return decision{verb: cancelled}, true
	case f.status == provider.Streaming:
		return waitFor(f.look.Turn), true // The site goes on without the page.
	case !plainTrouble(signs) && recorded != nil && !f.showsFailure():
		return waitFor(f.look.Turn), true // An unclear notice adds nothing to a record that can be asked again.
	case !plainTrouble(signs) && f.held < f.quiet:
		return decision{verb: settling, again: f.quiet - f.held}, true
	}
	return decision{verb: failed}, true
}

// fail ends the session with the site's own words.
func (w *Watcher) fail(ctx context.Context, page Page) error {
	signs, title := w.look.Signs, w.Profile.Title
	var failure *ledger.Error
	switch {
	case signs.Limit:
		failure = ledger.Fail(ledger.RateLimited, "%s broke off the answer. %s", title, ledger.Line(signs.Notice))
	case w.look.Turn != nil && w.look.Turn.Error != "" && signs.Kind != provider.NoticeError:
		failure = ledger.Fail(ledger.SiteError, "%s failed to answer. %s", title, ledger.Line(w.look.Turn.Error))
	case signs.Kind == provider.NoticeError:
		failure = ledger.Fail(ledger.SiteError, "%s failed to answer. %s", title, ledger.Line(signs.Notice))
	case signs.Kind != "":
		failure = ledger.Fail(ledger.SiteError, "%s wrote no more after a notice, so the answer may be cut off. %s", title, ledger.Line(signs.Notice))
	case signs.Broken != "":
		failure = ledger.Fail(ledger.SiteError, "the connection to %s broke while it carried the answer: %s", title, signs.Broken)
	default:
		failure = ledger.Fail(ledger.SiteError, "%s failed to answer", title)
	}
	if signs.Broken != "" {
		failure = failure.With("networkError", signs.Broken)
	}
	return w.end(ctx, page, session.Failed, failure)
}

// proof names the strongest witness of the end of the answer that has just passed the gate.
func (w *Watcher) proof(by verb) string {
	latest := w.look.Turn == nil || w.look.Turn.Last
	recorded := w.site.answer
	switch {
	case by == doneByRecord, recorded != nil && recorded.Status == record.Finished && recorded.PageText:
		return session.ProofRecord
	case latest && w.site.status == provider.Complete && !w.site.unknown && !w.stoodStill():
		return session.ProofStatus
	}
	return session.ProofMarker
}
