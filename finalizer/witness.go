package finalizer

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

const (
	firstStatusGap = 200 * time.Millisecond
	maxStatusGap   = 15 * time.Second
	firstRecordGap = 3 * time.Second
	maxRecordGap   = 5 * time.Minute
)

// witness asks the site, and remembers what it said for as long as that may be relied on.
type witness struct {
	status      provider.Status
	statusSince time.Time // of the first answer of this kind; zero if it was not asked
	statusDue   time.Time
	statusGap   time.Duration

	answer    *record.Answer
	readAt    time.Time // zero if it was not read
	recordGap time.Duration
	stale     bool      // the page has changed since the read
	missing   string    // why the record is unavailable, if that is worth a warning
	unknown   bool      // the record says that the site has no such conversation or prompt
	foreign   bool      // it has another prompt under the anchor's id
	askedAt   time.Time // of the last read of either kind
	limited   bool      // that read met the site's limit
	// probed is what the record said while the page was silent, and probeNow overrides the back-off of such reads.
	probed   *record.Answer
	probeNow bool
	// lastChance lets the look that may end the session read the record, whatever the back-off.
	lastChance bool
}

// recall takes up the back-off where an earlier process left it.
func (w *witness) recall(read session.RecordRead, shown string) {
	if !w.readAt.IsZero() || read.At.IsZero() {
		return
	}
	w.readAt, w.recordGap, w.stale = read.At, read.Gap, read.Shown != shown
	if w.answer = (&record.Answer{Status: record.Unfinished}); read.Activity != "" {
		w.answer.Research = &record.Research{Activity: read.Activity}
	}
}

// pageChanged withdraws what the site said of the page as it was.
func (w *witness) pageChanged() {
	w.statusSince, w.statusGap, w.stale = time.Time{}, 0, true
	w.probed = nil
}

// recordDue is when the record may be read again. A page that keeps changing shortens the back-off, but does not escape it.
func (w *witness) recordDue() time.Time {
	if w.stale && w.answer != nil {
		return w.readAt.Add(w.recordGap/3 - time.Second)
	}
	return w.readAt.Add(w.recordGap)
}

// tell adds what the site has said to the facts of a look made at the given time.
func (w *witness) tell(f *facts, lookedAt, now time.Time) {
	f.status, f.statusAge = w.status, lookedAt.Sub(w.statusSince)
	f.statusAsked = !w.statusSince.IsZero() && (w.status != provider.Streaming || now.Before(w.statusDue))
	f.recordAsked, f.recordAnswer = !w.readAt.IsZero() && now.Before(w.recordDue()) && !w.lastChance, w.answer
	f.recordStale, f.unknown = w.stale, w.unknown
	if w.stale && w.answer != nil {
		f.recordAnswer = &record.Answer{Status: record.Unfinished}
	}
}

// nextDue is how long until the site may be asked something again.
func (w *witness) nextDue(now time.Time) time.Duration {
	wait := maxRecordGap
	for _, due := range []time.Time{w.statusDue, w.recordDue()} {
		if due.After(now) {
			wait = min(wait, due.Sub(now))
		}
	}
	return wait
}

func (w *Watcher) askStatus(ctx context.Context, page Page) error {
	status, err := page.Status(ctx, w.Session.Record().KnownAs())
	if err != nil {
		return err
	}
	site, now := &w.site, time.Now()
	// A route that has just said "streaming" and now fails has not taken that back.
	if status == provider.NoStatus && site.status == provider.Streaming && !site.statusSince.IsZero() && site.statusGap < maxStatusGap {
		status = provider.Streaming
	}
	if site.status == provider.Streaming && status != provider.Streaming {
		site.probeNow = true
	}
	if status != site.status || site.statusSince.IsZero() {
		site.status, site.statusSince = status, now
	}
	site.statusGap = min(max(2*site.statusGap, firstStatusGap), maxStatusGap)
	site.statusDue = now.Add(site.statusGap)
	return w.noteStandstill(ctx, now)
}

func (w *Watcher) askRecord(ctx context.Context, page Page, turn *provider.Turn) error {
	answer, missing, err := w.readRecord(ctx, page, turn)
	if err != nil {
		return err
	}
	site := &w.site
	// Likewise, a record that said "unfinished" of this very page still stands.
	if answer != nil || site.stale {
		site.answer = answer
	}
	site.missing, site.stale, site.lastChance, site.readAt = missing, false, false, time.Now()
	site.recordGap = min(max(3*site.recordGap, firstRecordGap), maxRecordGap)
	if answer == nil || answer.Status == record.Finished {
		site.recordGap = max(site.recordGap, streamingPatience)
	}
	if answer == nil || answer.Status != record.Unfinished {
		return nil
	}
	return w.Session.Update(ctx, func(r *session.Record) error {
		r.LastRead = session.RecordRead{At: site.readAt, Gap: site.recordGap, Shown: fingerprint(w.look), Activity: site.activity()}
		return nil
	})
}

// readRecord keeps to the ration: once the site has limited the record, no process asks until it says so.
func (w *Watcher) readRecord(ctx context.Context, page Page, turn *provider.Turn) (answer *record.Answer, missing string, err error) {
	r, site := w.Session.Record(), &w.site
	if r.Options.NoRecord || !w.Profile.HasRecord() {
		return nil, "", nil
	}
	site.askedAt = time.Now()
	ration := session.RecordRation(r)
	hold, err := w.Holds.Hold(ctx, ration)
	if err != nil || hold.Limited(time.Now()) {
		site.limited = true
		return nil, "rate-limited until " + hold.Until.Format(time.RFC3339), err
	}
	query := record.Query{PromptID: r.Anchor.PromptID, AnswerID: r.Anchor.AnswerID}
	if turn != nil {
		query = record.Query{PromptID: turn.PromptID, AnswerID: turn.AnswerID}
	}
	if query == (record.Query{}) {
		if query.Prompt, err = w.Session.Text(ctx, session.PromptText); err != nil || query.Prompt == "" {
			return nil, "the turn has no id to look for", err
		}
	}
	read, err := page.Record(ctx, r.KnownAs(), query)
	refusal, bySite := errors.AsType[*provider.SiteError](err)
	switch {
	case bySite && refusal.Status == http.StatusTooManyRequests:
		site.limited = true
		return nil, refusal.Reason, w.Holds.EditHold(ctx, ration, func(hold *session.Hold) { hold.Limit(time.Now(), refusal.RetryAfter) })
	case bySite:
		site.unknown, site.limited = refusal.Status == http.StatusNotFound, false
		return nil, refusal.Reason, nil
	case err != nil:
		return nil, "", err
	}
	site.unknown, site.limited = read.Status == record.NotFound, false
	if site.unknown {
		return nil, "it does not single out the prompt", nil
	}
	if missing, err := w.checkRecordedPrompt(ctx, read); missing != "" || err != nil {
		return nil, missing, err
	}
	return &read, "", nil
}
