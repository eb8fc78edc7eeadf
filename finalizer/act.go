package finalizer

import (
	"context"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

// act carries out a decision of the gate.
func (w *Watcher) act(ctx context.Context, page Page, d decision, reason string) (next, error) {
	switch d.verb {
	case mismatch:
		return next{}, w.Profile.Mismatch(page.TargetID(), w.look.URL, w.Session.Record().URL)
	case unverified:
		return w.doubt(ctx, ledger.IdentityUnverified, reason)
	case unordered:
		return w.unordered(ctx, page)
	case settling:
		w.doubtSince = time.Time{}
		return next{wait: d.again, withText: w.look.Turn.Marker == provider.Finished}, nil
	case readPage:
		return next{withText: true}, nil
	case pressContinue:
		if err := w.pressContinue(ctx, page); err != nil {
			return next{}, err
		}
	case reload:
		return next{}, w.reload(ctx, page)
	case doneByRecord, doneByPage:
		if err := w.noteUnproven(ctx, d.verb); err != nil {
			return next{}, err
		}
		return w.accept(ctx, page, d.verb)
	case cancelled:
		return next{}, w.end(ctx, page, session.Cancelled, ledger.Fail(ledger.Cancelled, "the answer was stopped on %s", w.Profile.Title))
	case failed:
		return next{}, w.fail(ctx, page)
	case refused:
		return next{}, w.end(ctx, page, session.Failed, w.refusal())
	case unresearched:
		return next{}, w.unresearched(ctx, page)
	case unfinished, blocked, askStatus, askRecord, probeRecord:
	}
	w.doubtSince = time.Time{}
	if err := w.noteProgress(ctx); err != nil {
		return next{}, err
	}
	if ended, err := w.lastLook(ctx, page); ended || err != nil {
		return next{}, err
	}
	return w.keepWaiting(ctx, Sight{Seen: true, Blocked: w.question(d)}, longLook)
}

// question says what a blocked answer waits for.
func (w *Watcher) question(d decision) string {
	switch {
	case d.verb != blocked:
		return ""
	case w.look.Turn != nil && w.look.Turn.Question != "":
		return "the answer waits for its button " + w.look.Turn.Question
	}
	return "the answer was cut at the length limit, and has no button that continues it"
}

// keepWaiting tells the supervisor, and times the next look for whatever falls due first.
func (w *Watcher) keepWaiting(ctx context.Context, sight Sight, wait time.Duration) (next, error) {
	if sight.Look = w.look; w.look.Wall != provider.NoWall {
		sight.Blocked = string(w.look.Wall) + ": " + w.look.WallText
	}
	if w.Supervise != nil {
		due, err := w.Supervise(ctx, sight)
		if err != nil {
			return next{}, err
		}
		wait = min(wait, due)
	}
	if w.Once && sight.Seen {
		return next{}, ErrNotYet
	}
	if left := w.Session.Record().Clock.Left(w.Session.Now()); left > 0 {
		wait = min(wait, left)
	}
	return next{wait: max(min(wait, w.site.nextDue(time.Now())), 10*time.Millisecond)}, nil
}

// noteProgress stores what the site shows, which is what resets silence, and what it adds to the anchor.
func (w *Watcher) noteProgress(ctx context.Context) error {
	r, turn := w.Session.Record(), w.look.Turn
	if turn == nil {
		return nil
	}
	anchor, shown := provider.Pin(r.Anchor, turn), turn.Fingerprint+w.site.activity()
	if shown == r.Clock.Fingerprint && anchor.PromptID == r.Anchor.PromptID && anchor.AnswerID == r.Anchor.AnswerID {
		return nil
	}
	return w.Session.Update(ctx, func(r *session.Record) error {
		now := w.Session.Now()
		r.Anchor = anchor
		r.Clock.See(now, shown, turn.Size)
		if time.Since(w.reportedAt) >= progressGap {
			w.reportedAt = time.Now()
			r.Emit(now.Wall, session.EventProgress, english.Plural(turn.Size, "character", ""))
		}
		return nil
	})
}
