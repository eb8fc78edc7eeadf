package finalizer

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

const (
	// partialTime bounds the look that fetches unfinished text. Each character adds a microsecond to it.
	partialTime = 1500 * time.Millisecond
	// pressGap is how long a pressed Continue may go without effect before it is pressed again.
	pressGap = 15 * time.Second
)

var errClockRuns = errors.New("no clock has run out")

// lastLook lets a clock end the session. It is reached only from a look that
// the gate has verified and found without a finished answer.
func (w *Watcher) lastLook(ctx context.Context, page Page) (ended bool, err error) {
	if w.Session.Record().Clock.Expired(w.Session.Now()) == nil {
		w.late = false
		return false, nil
	}
	if !w.late {
		return false, nil // It ran out during this look, so the next is the last.
	}
	partial := Partial(ctx, page, w.Profile, w.Session.Record())
	err = w.Session.Update(ctx, func(r *session.Record) error {
		// Judged again on the stored session, which may just have been extended.
		expired := r.Clock.Expired(w.Session.Now())
		if expired == nil {
			return errClockRuns
		}
		r.SetText(session.PartialText, partial)
		return r.End(session.Unconfirmed, w.Session.Now(), expired)
	})
	if errors.Is(err, errClockRuns) {
		return false, nil
	}
	return err == nil, err
}

func (w *Watcher) end(ctx context.Context, page Page, state session.State, failure *ledger.Error) error {
	partial := Partial(ctx, page, w.Profile, w.Session.Record())
	return w.Session.Update(ctx, func(r *session.Record) error {
		r.SetText(session.PartialText, partial)
		return r.End(state, w.Session.Now(), failure)
	})
}

// Partial returns what the page shows of the answer so far, or nothing if that cannot be told.
func Partial(ctx context.Context, page Page, profile *provider.Profile, r *session.Record) string {
	ctx, cancel := context.WithTimeout(ctx, partialTime+time.Duration(r.Clock.Size)*time.Microsecond)
	defer cancel()
	look, err := page.Look(ctx, provider.Watch{Anchor: &r.Anchor, WithText: true})
	if err != nil || look.Turn == nil || r.Anchor.Shown == "" || r.Answer != nil || !profile.ShowsSession(look, r) {
		return ""
	}
	text, _, _ := profile.Layouts[look.Layout].Text(look.Turn, r.Continued)
	return text
}

// pressContinue stores the cut before it presses, so that no later process takes the first part for the whole.
func (w *Watcher) pressContinue(ctx context.Context, page Page) error {
	r, turn := w.Session.Record(), w.look.Turn
	if turn.Size == r.CutSize && time.Since(w.pressedAt) < pressGap {
		return nil
	}
	w.pressedAt = time.Now()
	err := w.Session.Update(ctx, func(r *session.Record) error {
		if r.CutSize = turn.Size; len(turn.Parts) > 0 && !slices.Contains(r.Continued, turn.Parts[len(turn.Parts)-1].ID) {
			r.Continued = append(r.Continued, turn.Parts[len(turn.Parts)-1].ID)
		}
		r.Emit(w.Session.Now().Wall, session.EventContinued, "the answer was cut at the length limit")
		return nil
	})
	if err != nil {
		return err
	}
	// The rest is a new answer to the ration, and may be read as soon as it looks finished.
	w.site.recordGap = firstRecordGap
	_, err = page.Press(ctx, provider.Continue, r.Anchor, w.look.URL)
	return w.lost(err)
}
