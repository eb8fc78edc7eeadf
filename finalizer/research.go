package finalizer

import (
	"context"
	"slices"
	"time"

	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

const (
	reportName = "report.md"
	// planConfirmed is listed among the session's continuations once its plan's button is spent.
	planConfirmed = "research-plan"
	// opaqueWindows is for how many quiet windows a frame that does not tell must rest before the record is asked.
	opaqueWindows = 4
	// startWindows is for how many quiet windows a finished turn may yet turn into a research.
	startWindows = 12
)

// errand is what the gate knows of a session's research, apart from the page and the record.
type errand struct {
	wanted    bool // the tool was turned on
	confirmed bool // its plan's button is spent
	hasRecord bool // the site keeps a record, readable or not
	onlyLook  bool // there will be no other look
}

func (w *Watcher) errand() errand {
	r := w.Session.Record()
	return errand{
		wanted: r.Chosen.Tool == provider.DeepResearch, confirmed: slices.Contains(r.Continued, planConfirmed),
		hasRecord: w.Profile.HasRecord(), onlyLook: w.Once || w.late,
	}
}

func (f facts) stage() provider.Stage {
	if f.look.Turn == nil {
		return provider.NoResearch
	}
	return f.look.Turn.Research
}

// sparesRecord reports whether a research's frame is too lively to be worth a read of the record.
func (f facts) sparesRecord() bool {
	return f.stage() == provider.Opaque && f.look.Turn.Marker == provider.Finished && f.held < opaqueWindows*f.quiet && !f.errand.onlyLook
}

func (f facts) isResearch() bool {
	return f.errand.wanted || f.stage() != provider.NoResearch || (f.recordAnswer != nil && f.recordAnswer.Research != nil)
}

// byResearch is the end of the gate for a research. Only a report passes it.
func byResearch(f facts) decision {
	turn, recorded := f.look.Turn, f.recordAnswer
	switch {
	case recorded != nil && recorded.Research != nil && recorded.Research.Failed && turn != nil:
		return decision{verb: failed}
	case recorded != nil && (recorded.Research != nil || recorded.Status == record.Interrupted || recorded.Status == record.Refused):
		return byRecord(f)
	case turn == nil || f.status == provider.Streaming:
		return waitFor(turn)
	case f.showsFailure():
		return decision{verb: failed}
	case recorded != nil && recorded.MessageID == "":
		return decision{verb: unfinished} // The record has yet to be read of the page as it is.
	case turn.Research == provider.Reported && f.held < f.quiet:
		return decision{verb: settling, again: f.quiet - f.held}
	case turn.Research == provider.Reported && len(turn.Report.Pages) == 0:
		return decision{verb: readPage}
	case turn.Research == provider.Reported:
		return decision{verb: doneByPage}
	}
	// A site may ask a question, or refuse, instead. With a record that cannot be read, that cannot be told from a note.
	plain := (turn.Research == provider.NoResearch || turn.Research == provider.Asked) && !f.errand.confirmed
	if plain && f.held >= startWindows*f.quiet && (!f.errand.hasRecord || (recorded != nil && recorded.Status == record.Finished)) {
		return decision{verb: unresearched}
	}
	return decision{verb: unfinished}
}

func (w *Watcher) unresearched(ctx context.Context, page Page) error {
	return w.end(ctx, page, session.Failed, ledger.Fail(ledger.SiteError, "%s answered without starting the research; what it said is in partialText", w.Profile.Title).
		Hint("If it asks a question, reply with: webai query --session ID --tool deep-research"))
}

// tend presses what a research that is not finished waits for, and returns what is left of the decision.
func (w *Watcher) tend(ctx context.Context, page Page, d decision) (decision, error) {
	turn, errand, quiet := w.look.Turn, w.errand(), w.Profile.Layouts[w.look.Layout].Quiet()
	switch {
	case turn == nil:
		return d, nil
	case turn.Research == provider.Opaque && w.site.answer == nil && w.held() >= startWindows*quiet && !w.Session.Record().Ledger.Has(ledger.ReadUnverified):
		return d, w.note(ctx, ledger.ReadUnverified, "neither the research's frame nor the record says how it stands")
	case turn.Research != provider.Planned && turn.Research != provider.Closed:
		return d, nil
	case turn.Research == provider.Closed && time.Since(w.openedAt) >= pressGap:
		w.openedAt = time.Now()
		_, err := page.Press(ctx, provider.OpenReport, w.Session.Record().Anchor, w.look.URL)
		if errand.onlyLook {
			return decision{verb: settling, again: longLook}, w.lost(err)
		}
		return d, w.lost(err)
	case turn.Research == provider.Closed:
		return d, nil
	case errand.wanted && !errand.confirmed && turn.Last:
		return decision{verb: unfinished}, w.confirmPlan(ctx, page)
	case time.Since(w.pressedAt) < pressGap:
		return decision{verb: unfinished}, nil
	}
	return d, nil
}

// confirmPlan presses at most once, since the press sends a message: the intent is stored first, and
// taken back only if the page says that it did not press. The anchor follows once the page shows the new turn.
func (w *Watcher) confirmPlan(ctx context.Context, page Page) error {
	err := w.Session.Update(ctx, func(r *session.Record) error {
		r.Anchor, r.Continued = provider.Pin(r.Anchor, w.look.Turn), append(r.Continued, planConfirmed)
		r.Emit(w.Session.Now().Wall, session.EventContinued, "confirming the research plan")
		return nil
	})
	if err != nil {
		return err
	}
	w.pressedAt = time.Now()
	ctx = context.WithoutCancel(ctx) // An interruption must not fall between the intent and the press.
	if pressed, err := page.Press(ctx, provider.ConfirmPlan, w.Session.Record().Anchor, w.look.URL); pressed || err != nil {
		return w.lost(err)
	}
	return w.Session.Update(ctx, func(r *session.Record) error {
		r.Continued = slices.DeleteFunc(slices.Clone(r.Continued), func(part string) bool { return part == planConfirmed })
		return nil
	})
}

// activity is what the record last said of a research, which is progress even where the page shows none.
func (w *witness) activity() string {
	if w.answer == nil || w.answer.Research == nil {
		return ""
	}
	return w.answer.Research.Activity
}
