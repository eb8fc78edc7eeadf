package engine

import (
	"context"
	"time"

	"github.com/webai-cli/webai/finalizer"
	"github.com/webai-cli/webai/internal/sofar"
	"github.com/webai-cli/webai/session"
)

// textSoFar is what a driver knows of an unfinished answer.
type textSoFar struct {
	text        string
	fingerprint string // of the page when the text was read
	unstored    bool
	reads       sofar.Pace
	writes      sofar.Pace
}

func newTextSoFar(live, serving bool) textSoFar {
	kept := sofar.Kept(time.Now())
	if serving {
		kept = sofar.Served(time.Now())
	}
	if live {
		return textSoFar{reads: sofar.Live(), writes: kept}
	}
	return textSoFar{reads: kept, writes: kept}
}

// keepText reads and stores the text so far, each at its pace and only after a change, so
// that a silent page costs nothing. It returns the time by which it wants to be called again.
func (d *driver) keepText(ctx context.Context, sight finalizer.Sight) (time.Duration, error) {
	s, turn, page := &d.soFar, sight.Look.Turn, d.tab.Current()
	due := time.Hour
	if !sight.Seen || turn == nil || page == nil || d.options.Once {
		return due, nil
	}
	changed := turn.Size > 0 && turn.Fingerprint != s.fingerprint
	if changed && s.reads.Left(time.Now()) <= 0 {
		if text := finalizer.Partial(ctx, page, d.profile, d.claim.Record()); text != "" {
			s.unstored = s.unstored || text != s.text
			s.text, s.fingerprint = text, turn.Fingerprint
		}
		s.reads.Spend(time.Now(), turn.Size)
	} else if changed && (d.options.Stream || d.engine.serving) {
		due = s.reads.Left(time.Now())
	}
	if !s.unstored || s.writes.Left(time.Now()) > 0 {
		return due, nil
	}
	s.unstored = false
	s.writes.Spend(time.Now(), turn.Size)
	return due, d.claim.Update(ctx, func(r *session.Record) error {
		r.SetText(session.PartialText, s.text)
		return nil
	})
}

// followText reads the text that another process has stored.
func (d *driver) followText(ctx context.Context, r *session.Record) {
	s := &d.soFar
	if d.options.OnProgress == nil || r.State != session.Sent || s.reads.Left(time.Now()) > 0 {
		return
	}
	// The next read of the session meets a store that has failed, and reports it.
	if text, _ := d.engine.store.Text(ctx, r.ID, session.PartialText); text != "" {
		s.text = text
	}
	s.reads.Spend(time.Now(), len(s.text))
}
