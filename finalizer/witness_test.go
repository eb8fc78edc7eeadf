package finalizer

import (
	"errors"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

func (s *scene) wantReads(status, records int) {
	s.Helper()
	if len(s.statusReads) > status || len(s.recordReads) > records {
		s.Errorf("the status was read at %v and the record at %v; want %d and %d reads at most", s.statusReads, s.recordReads, status, records)
	}
}

func (s *scene) recordUnfinishedUntil(when time.Duration) {
	finished := s.record
	s.record = func(now time.Duration) (record.Answer, error) {
		if now < when {
			return record.Answer{Status: record.Unfinished, Text: "Half"}, nil
		}
		return finished(now)
	}
}

func TestRecordIsRationed(t *testing.T) {
	play(t, "once for an answer, and at once", func(s *scene) {
		s.always(showing(provider.Writing, "So far"), nil)
		s.from(25*time.Second, showing(provider.Finished, "Page text."), nil)
		s.want(session.Saving, "", "Record text.")
		s.wantReads(1, 1)
		s.wantTime(25*time.Second, 25*time.Second+200*time.Millisecond)
	})
	play(t, "not while the status says streaming", func(s *scene) {
		s.status = func(now time.Duration) provider.Status {
			return map[bool]provider.Status{true: provider.Streaming, false: provider.Complete}[now < 20*time.Second]
		}
		s.want(session.Saving, "", "Record text.")
		s.wantReads(8, 1)
		s.wantTime(20*time.Second, 30*time.Second)
	})
	play(t, "it settles a status that is stuck", func(s *scene) {
		s.status = func(time.Duration) provider.Status { return provider.Streaming }
		s.want(session.Saving, "", "Record text.")
		s.wantReads(10, 1)
		s.wantTime(streamingPatience, streamingPatience+longLook)
	})
	play(t, "unfinished backs off", func(s *scene) {
		s.recordUnfinishedUntil(20 * time.Minute)
		s.want(session.Saving, "", "Record text.")
		s.wantReads(1, 9)
		s.wantTime(20*time.Minute, 20*time.Minute+maxRecordGap)
	})
	play(t, "a page that keeps changing does not escape the back-off", func(s *scene) {
		s.show = func(now time.Duration) (provider.Look, error) {
			return showing(provider.Finished, fmt.Sprint(int(now/time.Second))), nil
		}
		s.recordUnfinishedUntil(10 * time.Minute)
		s.want(session.Saving, "", "Record text.")
		if len(s.recordReads) > 12 {
			s.Errorf("the record was read at %v", s.recordReads)
		}
	})
	play(t, "a record that fails does not take back its unfinished", func(s *scene) {
		s.record = func(now time.Duration) (record.Answer, error) {
			if now < time.Second {
				return record.Answer{Status: record.Unfinished}, nil
			}
			return record.Answer{}, &provider.SiteError{Status: http.StatusBadGateway, Reason: "HTTP 502"}
		}
		s.want(session.Unconfirmed, ledger.Silence, "")
	})
	play(t, "never with no-record, which leaves the status on", func(s *scene) {
		s.session.Edit(func(r *session.Record) { r.Options.NoRecord = true })
		s.want(session.Saving, "", "Page text.")
		s.wantReads(1, 0)
		s.wantTime(catchUp, time.Second)
		s.wantNoted(ledger.RecordUnavailable, false)
	})
}

func TestRetryAfterHoldsOtherSessions(t *testing.T) {
	for _, c := range []struct {
		later  time.Duration
		answer string
		reads  int
	}{{9 * time.Minute, "Page text.", 0}, {10 * time.Minute, "Record text.", 1}} {
		play(t, c.later.String(), func(s *scene) {
			s.record = func(time.Duration) (record.Answer, error) {
				return record.Answer{}, &provider.SiteError{Status: http.StatusTooManyRequests, Reason: "HTTP 429", RetryAfter: 10 * time.Minute}
			}
			s.want(session.Saving, "", "Page text.")
			s.wantNoted(ledger.RecordUnavailable, true)

			time.Sleep(c.later)
			other := newScene(s.T)
			other.watcher.Holds = s.watcher.Holds
			other.want(session.Saving, "", c.answer)
			other.wantReads(1, c.reads)
		})
	}
}

// glance is a new process that takes one look.
func (s *scene) glance() {
	s.Helper()
	s.watcher = &Watcher{Session: s.session, Profile: s.watcher.Profile, Holds: s.watcher.Holds, Patience: patience, Once: true}
	if err := s.run(); err != nil && !errors.Is(err, ErrNotYet) {
		s.Fatal(err)
	}
}

func TestShortLooks(t *testing.T) {
	play(t, "share one back-off", func(s *scene) {
		s.recordUnfinishedUntil(10 * time.Minute)
		for s.session.Record().State == session.Sent {
			s.glance()
			time.Sleep(2 * time.Second)
		}
		s.wantReads(1000, 8)
		s.wantTime(10*time.Minute, 10*time.Minute+maxRecordGap)
	})
	for rest, want := range map[time.Duration]session.State{streamingPatience / 2: session.Sent, streamingPatience: session.Saving} {
		play(t, fmt.Sprint("get past a stuck status after ", rest), func(s *scene) {
			s.status = func(time.Duration) provider.Status { return provider.Streaming }
			s.glance()
			time.Sleep(rest)
			if s.glance(); s.session.Record().State != want {
				s.Errorf("the session is %s, want %s", s.session.Record().State, want)
			}
		})
	}
}

func TestLastLookAsksTheRecord(t *testing.T) {
	play(t, "despite a stuck status", func(s *scene) {
		s.status = func(time.Duration) provider.Status { return provider.Streaming }
		time.Sleep(s.session.Record().Clock.Budget)
		s.want(session.Saving, "", "Record text.")
	})
	play(t, "despite the back-off", func(s *scene) {
		s.recordUnfinishedUntil(s.session.Record().Clock.Idle - time.Second)
		s.want(session.Saving, "", "Record text.")
		s.wantNoted(ledger.RecoveredLate, true)
	})
}
