package monitor

import (
	"context"
	"fmt"
	"time"

	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

const (
	// blindWarning keeps a page that is merely loading out of the ledger.
	blindWarning = 5 * time.Second
	// blindLimit is how long the stall watcher goes without a look before it gives up.
	blindLimit = 120 * time.Second
	never      = 24 * time.Hour
)

// Stall is the stall watcher of one session.
type Stall struct {
	Session session.Handle
	After   time.Duration // the silence that is reported
	// Reload reloads the session's tab.
	Reload func(ctx context.Context) error
	// MayReload, if set, says whether the page could be loaded again now.
	MayReload func(ctx context.Context) bool

	blindSince time.Time
	gaveUp     bool
}

// Observe takes a look that did not end the wait. seen says that the page was
// read and is the session's; blocked says what waits for a person. It returns
// the time by which it wants the next look.
func (s *Stall) Observe(ctx context.Context, look provider.Look, seen bool, blocked string) (time.Duration, error) {
	r, now := s.Session.Record(), s.Session.Now()
	switch {
	case s.gaveUp:
		return never, nil
	case !seen && blocked == "":
		return never, s.blind(ctx, now.Wall)
	}
	s.blindSince = time.Time{}
	if r.Supervision.Blocked != (blocked != "") {
		return never, s.Session.Update(ctx, func(r *session.Record) error {
			// Each episode is an event, even one that reads like the last.
			if r.Supervision.Blocked = blocked != ""; r.Supervision.Blocked {
				r.Ledger.Record(now.Wall, ledger.StalledBlocked, blocked)
				r.Emit(now.Wall, string(ledger.StalledBlocked), blocked)
			}
			return nil
		})
	}
	silence := r.Clock.Silence(now)
	switch {
	case blocked != "":
		return never, nil
	case silence < s.After:
		return s.After - silence, nil
	}
	return never, s.idle(ctx, look, silence)
}

// idle tells once, and nudges once: a reload takes up a stream that has stuck, but would lose a draft or a nameless conversation.
func (s *Stall) idle(ctx context.Context, look provider.Look, silence time.Duration) error {
	r := s.Session.Record()
	tell, nudge := !r.Ledger.Has(ledger.StalledIdle), !r.Supervision.Nudged && !look.Draft && r.State == session.Sent && !r.Nameless
	nudge = nudge && (s.MayReload == nil || s.MayReload(ctx))
	if !tell && !nudge {
		return nil
	}
	err := s.Session.Update(ctx, func(r *session.Record) error {
		at := s.Session.Now().Wall
		if tell {
			r.Observe(at, ledger.StalledIdle, fmt.Sprintf("nothing new for %s, at %d characters", silence.Round(time.Second), r.Clock.Size))
		}
		if nudge {
			r.Supervision.Nudged = true
			r.Emit(at, session.EventTabReloaded, "the stream may have stuck")
		}
		return nil
	})
	if err == nil && nudge {
		_ = s.Reload(ctx) // The next look tells whether the tab is well.
	}
	return err
}

func (s *Stall) blind(ctx context.Context, now time.Time) error {
	if s.blindSince.IsZero() {
		s.blindSince = now
	}
	detail := "the stall watcher cannot see the page"
	switch blind := now.Sub(s.blindSince); {
	case blind >= blindLimit:
		s.gaveUp, detail = true, fmt.Sprintf("the stall watcher gave up after %s without a look", blindLimit)
	case blind < blindWarning || s.Session.Record().Ledger.Has(ledger.ActivityUnverified):
		return nil
	}
	return s.Session.Update(ctx, func(r *session.Record) error {
		r.Observe(now, ledger.ActivityUnverified, detail)
		return nil
	})
}
