package finalizer

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

const (
	// longLook is how long one look waits for the page to change.
	longLook = 5 * time.Second
	// doubtPace spaces the looks that could not tell, so that doubt costs no more than waiting.
	doubtPace = 500 * time.Millisecond
	// fillPatience is how long a page may take to show the anchor before a last look makes do without it.
	fillPatience = 12 * time.Second
	// oversleep is how late a look must return to show that this process was not running.
	oversleep = 3 * time.Second
	// progressGap spaces the progress events of an answer.
	progressGap = 5 * time.Second
)

var (
	// ErrPageLost says that the tab can no longer be observed, and must be resolved anew.
	ErrPageLost = errors.New("the page was lost")
	// ErrNotYet says that the one look that was asked for found no finished answer.
	ErrNotYet = errors.New("the answer is not finished yet")
)

// Page is what the watcher needs of a site in a tab.
type Page interface {
	TargetID() string
	Look(ctx context.Context, watch provider.Watch) (provider.Look, error)
	Press(ctx context.Context, button provider.Button, anchor session.Anchor, url string) (bool, error)
	Status(ctx context.Context, conversation string) (provider.Status, error)
	Record(ctx context.Context, conversation string, query record.Query) (record.Answer, error)
	Submission() provider.Submission
}

// Sight is what a look that did not end the wait means to a supervisor.
type Sight struct {
	Look    provider.Look
	Seen    bool   // the page could be read, and is the session's
	Blocked string // what waits for a person, if anything does
}

// Watcher waits for one session's answer. It keeps its back-offs and its doubts from one page to the next.
type Watcher struct {
	Session session.Handle
	Profile *provider.Profile
	Holds   session.Holds
	// Patience is the unbroken doubt after which it gives up.
	Patience time.Duration
	// Once makes it return ErrNotYet instead of waiting for an answer that is being written.
	Once bool
	// Own says that this process has just made the click, so that the first wait for the prompt to show is no doubt.
	Own bool
	// Supervise is told of each look that does not end the wait. It returns the time by which it wants the next.
	Supervise func(ctx context.Context, sight Sight) (time.Duration, error)

	site       witness
	look       provider.Look
	lookedAt   time.Time
	heldSince  time.Time // from when the page has been as it is
	doubtSince time.Time // from when no look has verified it
	begun      time.Time
	refusedAt  time.Time
	pressedAt  time.Time
	openedAt   time.Time
	reportedAt time.Time
	adoptPhase string
	adoptSince time.Time
	rejected   string // the Shown of the last text in the anchor's place that was found not to be the prompt
	late       bool   // a clock had run out when the present look began
}

// next says how the next look is to be made.
type next struct {
	wait     time.Duration
	withText bool
}

// Run watches until the session has left its present state: Submitting for Sent
// or an end, Sent for Saving or an end. Otherwise its error says why not.
func (w *Watcher) Run(ctx context.Context, page Page) error {
	from := w.Session.Record().State
	w.begun = time.Now()
	w.see(provider.Look{})
	for how := (next{}); w.Session.Record().State == from; {
		doubt, err := w.observe(ctx, page, how)
		if err != nil {
			return err
		}
		if how, err = w.step(ctx, page, doubt); err != nil {
			return err
		}
	}
	return nil
}

// observe makes one look. A read that failed leaves an empty one, and is returned as doubt.
func (w *Watcher) observe(ctx context.Context, page Page, how next) (doubt, err error) {
	anchor, began := w.Session.Record().Anchor, w.Session.Now()
	look, err := page.Look(ctx, provider.Watch{Anchor: &anchor, After: w.look, Wait: how.wait, WithText: how.withText})
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil && !errors.Is(err, cdp.ErrNavigated) && !errors.Is(err, cdp.ErrScript):
		return nil, w.lost(err)
	case err != nil:
		look, doubt = provider.Look{}, err
	}
	w.see(look)
	if gap := w.Session.Now().AwakeSince(began) - how.wait; gap > oversleep && how.wait > 0 {
		return doubt, w.Session.Update(ctx, func(r *session.Record) error { r.Clock.Excuse(gap); return nil })
	}
	return doubt, nil
}

// lost passes on the store's errors, and takes any other for the loss of the page.
func (w *Watcher) lost(err error) error {
	if _, typed := errors.AsType[*ledger.Error](err); typed || err == nil {
		return err
	}
	return fmt.Errorf("%w: %w", ErrPageLost, err)
}

// see takes a look as the present one. Any change, and so any failed read, resets stability.
func (w *Watcher) see(look provider.Look) {
	w.lookedAt = time.Now()
	if look.Phase == "" || look.Phase != w.look.Phase || fingerprint(look) != fingerprint(w.look) {
		w.heldSince = w.lookedAt
		w.site.pageChanged()
	}
	w.look = look
}

func fingerprint(look provider.Look) string {
	if look.Turn == nil {
		return ""
	}
	return look.Turn.Fingerprint
}

func (w *Watcher) held() time.Duration { return w.lookedAt.Sub(w.heldSince) }

func (w *Watcher) step(ctx context.Context, page Page, doubt error) (next, error) {
	r := w.Session.Record()
	if !w.late && r.Clock.Expired(w.Session.Now()) != nil {
		w.late, w.site.lastChance = true, true
	}
	if lost := w.lostConversation(r); lost != nil {
		return next{}, w.end(ctx, page, session.Unconfirmed, lost)
	}
	identity, reason := w.identity(r)
	if doubt != nil {
		reason = doubt.Error()
	}
	if r.State == session.Submitting {
		return w.confirm(ctx, page, identity, reason)
	}
	if r.Anchor.Latest && identity == Verified {
		return w.adopt(ctx, page)
	}
	if identity == Verified {
		if followed, err := w.followRedraw(ctx); followed || err != nil {
			return next{}, err
		}
		belied, err := w.belied(ctx)
		if err != nil {
			return next{}, err
		}
		if belied {
			return w.unordered(ctx, page)
		}
	}
	d, err := w.consult(ctx, page, identity)
	if err == nil && (d.verb == unfinished || d.verb == blocked) {
		d, err = w.tend(ctx, page, d)
	}
	if err != nil {
		return next{}, err
	}
	return w.act(ctx, page, d, reason)
}

// consult puts the present look through the gate, asking the site whatever the gate wants to know.
func (w *Watcher) consult(ctx context.Context, page Page, identity Verdict) (decision, error) {
	r := w.Session.Record()
	f := facts{
		identity: identity, look: w.look, held: w.held(), quiet: w.Profile.Layouts[w.look.Layout].Quiet(),
		named: w.Profile.HasRecord() && (r.Anchor.PromptID != "" || r.Anchor.AnswerID != ""), cutSize: r.CutSize, errand: w.errand(),
		readsRecord: w.Profile.HasRecord() && !r.Options.NoRecord,
	}
	// Callers that look only briefly must get past a stuck status too, and must not escape the record's back-off.
	unchanged := w.look.Turn != nil && strings.HasPrefix(r.Clock.Fingerprint, w.look.Turn.Fingerprint)
	f.statusStuck = w.late || (unchanged && r.Clock.Silence(w.Session.Now()) >= streamingPatience)
	w.site.recall(r.LastRead, fingerprint(w.look))
	// Time stands still meanwhile, or a slow reply could make an earlier one due again without end.
	for now := time.Now(); ; {
		w.site.tell(&f, w.lookedAt, now)
		f.silence = w.silence(page, f.statusStuck, now)
		f.disowned = w.site.foreign && r.Anchor.Partly
		var err error
		if d := decide(f); d.verb == askStatus {
			err = w.askStatus(ctx, page)
		} else if d.verb == askRecord {
			err = w.askRecord(ctx, page, w.look.Turn)
		} else if d.verb == probeRecord {
			err = w.probeRecord(ctx, page)
		} else {
			return d, nil
		}
		if errors.Is(err, cdp.ErrNavigated) {
			w.see(provider.Look{})
			return decision{verb: unverified}, nil
		} else if err != nil {
			return decision{}, w.lost(err)
		}
	}
}
