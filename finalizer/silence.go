package finalizer

import (
	"context"
	"time"

	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

const (
	// thinkingPatience is how long the status route may vouch for a silent page before the record is asked too.
	thinkingPatience = 5 * time.Minute
	// resumedSilence is how long the tab that a resumed session inherits may stand still before it counts as stuck.
	resumedSilence = 5 * time.Second
	// statusLag is how long the status route may trail a page that has the whole answer.
	statusLag = 500 * time.Millisecond
)

// silence is what the gate knows of a page that does not change, and so may have stopped hearing from the site.
type silence struct {
	long       bool // the site is to be asked, whatever the page shows
	last       bool // a clock has run out
	inherited  bool // an earlier session ended on this page, and it has not changed since
	stoodStill bool // the site was seen writing on while the page was as it is
	limited    bool // the site has limited its record
	mayReload  bool
	probeDue   bool
	probed     *record.Answer // nil if the record is unavailable, or was last read by another process
	unanswered bool           // the last read of this process got no answer
}

// reloader is a Page that can be loaded again.
type reloader interface {
	Reload(ctx context.Context) error
}

func (w *Watcher) silence(page Page, stuck bool, now time.Time) silence {
	r, site := w.Session.Record(), &w.site
	s := silence{last: w.late, stoodStill: w.stoodStill(), limited: site.limited, probed: site.probed}
	s.inherited = r.Predecessor != "" && r.Clock.Progress <= 1 && w.held() >= resumedSilence
	s.long = stuck || s.inherited
	s.unanswered = !site.askedAt.IsZero() && site.missing != ""
	s.probeDue = site.lastChance || site.probeNow || !now.Before(r.SilentRead.At.Add(r.SilentRead.Gap))
	// Where the site keeps no record, the answer may live only in a request that is still open.
	_, able := page.(reloader)
	safe := !r.Nameless && !w.look.Draft && !s.limited && !site.unknown && (w.Profile.HasRecord() || len(w.look.Signs.Requests) == 0)
	s.mayReload = able && safe && !r.Supervision.Nudged && !w.Once
	return s
}

// bySilence is the gate for a page that has long shown its answer as being written. Only the record can finish that answer.
func bySilence(f facts) decision {
	s, status := f.silence, provider.NoStatus
	if f.look.Turn.Last {
		if !f.statusAsked {
			return decision{verb: askStatus}
		}
		status = f.status
	}
	switch {
	case status == provider.Streaming && f.statusAge < thinkingPatience && !s.last:
		return decision{verb: unfinished}
	case f.readsRecord && s.probeDue:
		return decision{verb: probeRecord}
	case s.probed == nil:
		unwitnessed := !f.readsRecord || s.unanswered
		if unwitnessed && s.mayReload && (status == provider.Complete || (status != provider.Streaming && s.inherited)) {
			return decision{verb: reload}
		}
		return decision{verb: unfinished}
	case s.probed.Research == nil && (f.errand.wanted || f.stage() != provider.NoResearch):
		return decision{verb: unfinished} // The record has only the note that precedes a report.
	}
	switch s.probed.Status {
	case record.Finished, record.CutOff:
		if s.probed.Status == record.Finished && !s.probed.PageText {
			return decision{verb: doneByRecord}
		}
		if s.mayReload && status != provider.Streaming && f.cutSize == 0 {
			return decision{verb: reload} // The text, or Continue, is to be had only from a page that works.
		}
	case record.Interrupted:
		return decision{verb: cancelled}
	case record.Refused:
		return decision{verb: refused}
	case record.Unfinished, record.NotFound:
		if status == provider.Failure {
			return decision{verb: failed}
		}
	}
	return decision{verb: unfinished}
}

// probeRecord reads the record for a silent page. It has a back-off of its own, so that a
// model's long thought does not delay the read that is due once the page is finished.
func (w *Watcher) probeRecord(ctx context.Context, page Page) error {
	answer, missing, err := w.readRecord(ctx, page, w.look.Turn)
	if err != nil {
		return err
	}
	site, now := &w.site, time.Now()
	site.probed, site.missing, site.lastChance, site.probeNow = answer, missing, false, false
	if answer != nil && answer.Status != record.Unfinished {
		site.answer = answer
	}
	return w.Session.Update(ctx, func(r *session.Record) error {
		gap := min(max(2*r.SilentRead.Gap, streamingPatience), maxRecordGap)
		r.SilentRead = session.RecordRead{At: now, Gap: gap}
		return nil
	})
}

func (w *Watcher) stoodStill() bool {
	return w.look.Turn != nil && w.Session.Record().StoodStill != "" && w.Session.Record().StoodStill == w.look.Turn.Fingerprint
}

// noteStandstill stores that the site is writing while the page shows a finished answer, for it may never show the rest.
func (w *Watcher) noteStandstill(ctx context.Context, now time.Time) error {
	turn := w.look.Turn
	if w.site.status != provider.Streaming || turn == nil || turn.Marker != provider.Finished || w.stoodStill() {
		return nil
	}
	// A process that takes one look goes by how long the store has known the page so.
	clock := w.Session.Record().Clock
	if now.Sub(w.heldSince) < statusLag && (clock.Fingerprint != turn.Fingerprint || clock.Silence(w.Session.Now()) < statusLag) {
		return nil
	}
	return w.Session.Update(ctx, func(r *session.Record) error {
		r.StoodStill = turn.Fingerprint
		return nil
	})
}

// noteUnproven warns of a page's text whose end the status route seems to vouch for, and does not.
func (w *Watcher) noteUnproven(ctx context.Context, by verb) error {
	switch {
	case w.proof(by) == session.ProofRecord:
		return nil
	case w.stoodStill():
		return w.note(ctx, ledger.CompletionUnverified, "the page stood still while the site was writing, and the record could not be read")
	case w.site.unknown && w.site.status == provider.Complete:
		return w.note(ctx, ledger.CompletionUnverified, "the site's record does not know the prompt")
	}
	return nil
}

// reload spends the session's one nudge on a page that the site has left behind.
func (w *Watcher) reload(ctx context.Context, page Page) error {
	err := w.Session.Update(ctx, func(r *session.Record) error {
		r.Supervision.Nudged = true
		r.Emit(w.Session.Now().Wall, session.EventTabReloaded, "the page has stopped following the answer")
		return nil
	})
	able, ok := page.(reloader)
	if err != nil || !ok {
		return err
	}
	w.see(provider.Look{})
	if err := able.Reload(ctx); err != nil {
		return w.lost(err)
	}
	return w.Session.Update(ctx, func(r *session.Record) error {
		r.StoodStill = ""
		return nil
	})
}

// MayReload reports whether the site would show the conversation again. While it limits
// its record it would not, and the tab may be the only place that has the answer.
func (w *Watcher) MayReload(ctx context.Context, page Page) bool {
	if time.Since(w.site.askedAt) >= maxRecordGap {
		if _, _, err := w.readRecord(ctx, page, w.look.Turn); err != nil {
			return false
		}
	}
	return !w.site.limited
}
