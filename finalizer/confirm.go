package finalizer

import (
	"context"
	"net/http"
	"time"

	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

const (
	// However impatient the caller, a site gets acceptTime to show a prompt, and namingTime to name its conversation.
	acceptTime = 5 * time.Second
	namingTime = 2 * time.Minute
	// confirmPace is how soon the reply to the page's request is noticed.
	confirmPace = 100 * time.Millisecond
	// retryTime lets a page repeat its own request after a refusal.
	retryTime = 1500 * time.Millisecond
	// adoptTime is how long a conversation must keep its last prompt to count as filled in.
	adoptTime = 1500 * time.Millisecond
)

// confirm looks for a submitted prompt in the conversation. Not finding it never proves it unsent.
func (w *Watcher) confirm(ctx context.Context, page Page, identity Verdict, reason string) (next, error) {
	r, request := w.Session.Record(), page.Submission()
	place, _ := w.Profile.Locate(w.look.URL)
	named := place == provider.Conversation && (r.URL == "" || identity == Verified)
	if r.Nameless {
		named = identity == Verified
	}
	refusal := w.Profile.Refusal(request, w.look)
	anchor := r.Anchor
	if request.PromptID != "" {
		anchor.PromptID = request.PromptID
	}
	if request.Promised != "" && r.URL == "" && !r.Nameless && refusal == nil {
		anchor.Promised = request.Promised
	}
	shown := false
	if w.look.Turn != nil {
		prompt, err := w.Session.Text(ctx, session.PromptText)
		if err != nil {
			return next{}, err
		}
		// An id that this process has just seen go out leaves no time for an edit, whatever the page makes of the text.
		fresh := request.PromptID != "" && request.PromptID == w.look.Turn.PromptID
		shown = fresh || w.Profile.Recognizes(w.look, anchor, r.URL, prompt)
		if shown && anchor.Shown == "" {
			anchor.Partly = showsPart(w.look.Turn.Skeleton, prompt)
		}
	}

	// A page may show the prompt before the site has taken it, so the reply to its request comes first.
	taken := !request.Pending && refusal == nil
	// Only the reply names a temporary chat, and without that name its record cannot be read.
	awaitsName := r.Nameless && r.Parent == "" && w.Profile.HasRecord() && request.Promised == "" && (request.Pending || request.Accepted())
	switch {
	case identity == Mismatch:
		return next{}, w.Profile.Mismatch(page.TargetID(), w.look.URL, r.URL)
	case shown && named && awaitsName && time.Since(w.begun) < acceptTime:
		return next{wait: confirmPace}, nil
	case shown && named && (taken || w.look.Turn.Size > 0):
		return next{}, w.sent(ctx, provider.Pin(anchor, w.look.Turn), request)
	case anchor.PromptID != r.Anchor.PromptID, anchor.Promised != r.Anchor.Promised:
		return next{}, w.Session.Update(ctx, func(r *session.Record) error { r.Anchor = anchor; return nil })
	case refusal != nil:
		return w.refused(ctx, refusal, request)
	case shown && w.look.Turn.Marker == provider.Failed && w.held() >= retryTime && !request.Pending:
		return next{}, w.end(ctx, page, session.Failed, ledger.Fail(ledger.SiteError, "%s did not take the prompt. %s", w.Profile.Title, ledger.Line(w.look.Turn.Error)))
	case w.look.Signs.Kind == provider.NoticeError && w.look.Since != nil && !request.Pending && !request.Accepted() && w.held() >= retryTime:
		return next{}, w.fail(ctx, page)
	}
	w.refusedAt = time.Time{}

	// Only the page in which the prompt was typed, or its conversation, can show that it has no answer.
	ours := identity == Verified || (len(w.look.Since) > 0 && w.look.Wall != provider.WallLogin && w.look.Wall != provider.WallChallenge)
	if naming := shown && w.Own && time.Since(w.begun) < namingTime; ours && w.late && !naming && w.held() >= retryTime {
		if ended, err := w.lastLook(ctx, page); ended || err != nil {
			return next{}, err
		}
	}
	if w.Own && time.Since(w.begun) < w.patience() && w.look.Phase != "" && w.look.Wall == provider.NoWall {
		w.doubtSince = w.begun
		return next{wait: confirmPace}, nil
	}
	if identity == Verified || named {
		return w.doubt(ctx, ledger.OrderUnverified, w.look.WithoutPrompt())
	}
	if !shown && w.look.Layout != "" {
		reason += ", and " + w.look.WithoutPrompt()
	}
	how, err := w.doubt(ctx, ledger.IdentityUnverified, reason)
	how.wait = min(how.wait, doubtPace)
	return how, err
}

func (w *Watcher) sent(ctx context.Context, anchor session.Anchor, request provider.Submission) error {
	w.doubtSince, anchor.Promised = time.Time{}, ""
	return w.Session.Update(ctx, func(r *session.Record) error {
		now := w.Session.Now()
		r.Anchor = anchor
		if !r.Nameless {
			r.URL, r.Anchor.Entry = w.look.URL, ""
		} else if request.Promised != "" {
			r.Unlisted = request.Promised
		}
		r.Clock.See(now, w.look.Turn.Fingerprint, w.look.Turn.Size)
		if request.Altered {
			r.Observe(now.Wall, ledger.PromptAltered, "")
		}
		return r.Move(session.Sent, now)
	})
}

// refused ends the session once the refusal has lasted.
func (w *Watcher) refused(ctx context.Context, refusal *ledger.Error, request provider.Submission) (next, error) {
	if w.refusedAt.IsZero() {
		w.refusedAt = time.Now()
	}
	if time.Since(w.refusedAt) < retryTime {
		return next{wait: confirmPace}, nil
	}
	// After a server's error the prompt may have been taken all the same.
	unsent := request.Status/100 == http.StatusBadRequest/100 || (request.Status == 0 && w.look.Draft)
	return next{}, w.Session.Update(ctx, func(r *session.Record) error {
		if r.Refused = unsent; unsent {
			r.Anchor.Promised = "" // The request named a conversation that never began.
		}
		return r.End(session.Failed, w.Session.Now(), refusal)
	})
}

// adopt pins the anchor to the conversation's last prompt, once the page has filled in.
func (w *Watcher) adopt(ctx context.Context, page Page) (next, error) {
	turn := w.look.Turn
	if turn == nil {
		return w.unordered(ctx, page)
	}
	if w.look.Phase != w.adoptPhase {
		w.adoptPhase, w.adoptSince = w.look.Phase, w.lookedAt
	}
	if left := adoptTime - w.lookedAt.Sub(w.adoptSince); left > 0 {
		return next{wait: left}, nil
	}
	w.see(provider.Look{})
	return next{}, w.Session.Update(ctx, func(r *session.Record) error {
		r.Anchor = provider.Pin(r.Anchor, turn)
		return nil
	})
}
