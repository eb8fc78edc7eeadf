package finalizer

import (
	"context"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

func (s *scene) askedOnlyFrom(when time.Duration) bool {
	return !slices.ContainsFunc(slices.Concat(s.statusReads, s.recordReads), func(at time.Duration) bool { return at < when })
}

func (s *scene) streamingUntil(when time.Duration) {
	s.status = func(now time.Duration) provider.Status {
		if now < when {
			return provider.Streaming
		}
		return provider.Complete
	}
}

func (s *scene) recordFailsUntil(when time.Duration, status int, retryAfter time.Duration) {
	finished := s.record
	s.record = func(now time.Duration) (record.Answer, error) {
		if now < when {
			return record.Answer{}, &provider.SiteError{Status: status, Reason: http.StatusText(status), RetryAfter: retryAfter}
		}
		return finished(now)
	}
}

// reloading is a scene whose page shows the whole answer once it is loaded again.
type reloading struct {
	*scene
	reloads int
}

func (r *reloading) Reload(context.Context) error {
	r.reloads++
	r.always(showing(provider.Finished, "Whole."), nil)
	return nil
}

func (s *scene) wantReloads(want int, answer string) {
	s.Helper()
	page := &reloading{scene: s}
	if err := s.watcher.Run(s.Context(), page); err != nil || page.reloads != want || s.text(session.AnswerText) != answer {
		s.Errorf("%d reloads, the answer %q and error %v; want %d and %q", page.reloads, s.text(session.AnswerText), err, want, answer)
	}
}

func TestFrozenPageGivesWay(t *testing.T) {
	frozen := func(name string, test func(*scene)) {
		play(t, name, func(s *scene) {
			s.always(showing(provider.Writing, "Half"), nil)
			test(s)
		})
	}
	frozen("to a finished record", func(s *scene) {
		s.want(session.Saving, "", "Record text.")
		s.wantReads(1, 1)
		s.wantTime(streamingPatience, streamingPatience+longLook+time.Second)
	})
	frozen("not to an unfinished one", func(s *scene) {
		s.recordUnfinishedUntil(time.Hour)
		s.want(session.Unconfirmed, ledger.Silence, "")
		s.wantReads(1, 10)
	})
	frozen("not to a complete status alone", func(s *scene) {
		s.recordFailsUntil(time.Hour, http.StatusBadGateway, 0)
		s.want(session.Unconfirmed, ledger.Silence, "")
	})
	frozen("once the status has stopped streaming", func(s *scene) {
		s.streamingUntil(3 * time.Minute)
		s.want(session.Saving, "", "Record text.")
		s.wantReads(20, 1)
		s.wantTime(3*time.Minute, 3*time.Minute+maxStatusGap)
	})
	frozen("past a status that is stuck", func(s *scene) {
		s.streamingUntil(time.Hour)
		s.want(session.Saving, "", "Record text.")
		s.wantTime(thinkingPatience, thinkingPatience+time.Minute)
	})
	frozen("at the last look", func(s *scene) {
		s.session.Edit(func(r *session.Record) { r.Clock.Budget = 2 * time.Second })
		s.want(session.Saving, "", "Record text.")
		s.wantTime(2*time.Second, 3*time.Second)
	})
	frozen("soon in a resumed session", func(s *scene) {
		s.session.Edit(func(r *session.Record) { r.Predecessor = "S0" })
		s.want(session.Saving, "", "Record text.")
		s.wantTime(resumedSilence, resumedSilence+longLook)
	})
	frozen("a long thought does not delay the end", func(s *scene) {
		s.recordUnfinishedUntil(10 * time.Minute)
		s.from(10*time.Minute, showing(provider.Finished, "Page text."), nil)
		s.want(session.Saving, "", "Record text.")
		s.wantTime(10*time.Minute, 10*time.Minute+time.Second)
	})
	frozen("short looks share one back-off", func(s *scene) {
		s.recordUnfinishedUntil(10 * time.Minute)
		for s.session.Record().State == session.Sent {
			s.glance()
			time.Sleep(5 * time.Second)
		}
		s.wantReads(1000, 6)
	})
	frozen("by a reload where the record fails", func(s *scene) {
		s.recordFailsUntil(time.Hour, http.StatusBadGateway, 0)
		s.wantReloads(1, "Whole.")
	})
	frozen("with no reload while the record is limited", func(s *scene) {
		s.recordFailsUntil(10*time.Minute, http.StatusTooManyRequests, time.Minute)
		s.wantReloads(0, "Record text.")
	})
	for predecessor, reloads := range map[string]int{"S0": 1, "": 0} {
		frozen("with no witness and the predecessor "+predecessor, func(s *scene) {
			s.withoutWitnesses()
			s.session.Edit(func(r *session.Record) { r.Predecessor = predecessor })
			s.wantReloads(reloads, []string{"", "Whole."}[reloads])
		})
	}
}

func TestCompleteIsNoProof(t *testing.T) {
	for status, answer := range map[int]string{http.StatusNotFound: "Whole.", http.StatusBadGateway: "Flash"} {
		play(t, "of a conversation that is "+http.StatusText(status), func(s *scene) {
			s.recordFailsUntil(time.Hour, status, 0)
			s.always(showing(provider.Finished, "Flash"), nil)
			s.from(2*time.Second, showing(provider.Writing, "Flash"), nil)
			s.from(3*time.Second, showing(provider.Finished, "Whole."), nil)
			s.want(session.Saving, "", answer)
			s.wantNoted(ledger.CompletionUnverified, status == http.StatusNotFound)
		})
	}
	for wrote, still := range map[time.Duration]bool{statusLag / 2: false, 4 * time.Second: true} {
		play(t, "of a page that was still for "+wrote.String(), func(s *scene) {
			s.streamingUntil(wrote)
			s.recordFailsUntil(time.Hour, http.StatusBadGateway, 0)
			s.want(session.Saving, "", "Page text.")
			s.wantNoted(ledger.CompletionUnverified, still)
		})
	}
	play(t, "so a limited record is waited for", func(s *scene) {
		s.streamingUntil(4 * time.Second)
		s.recordFailsUntil(3*time.Minute, http.StatusTooManyRequests, time.Minute)
		s.wantReloads(0, "Record text.")
		s.wantNoted(ledger.CompletionUnverified, false)
	})
	play(t, "so the page is loaded again where the record is not to be read", func(s *scene) {
		s.streamingUntil(4 * time.Second)
		s.session.Edit(func(r *session.Record) { r.Options.NoRecord = true })
		s.wantReloads(1, "Whole.")
		s.wantNoted(ledger.CompletionUnverified, false)
	})
}

func TestRetryAfterIsCapped(t *testing.T) {
	play(t, "a day", func(s *scene) {
		s.always(showing(provider.Writing, "Half"), nil)
		s.recordFailsUntil(time.Minute, http.StatusTooManyRequests, 24*time.Hour)
		s.want(session.Saving, "", "Record text.")
		s.wantReads(1, 2)
		s.wantTime(15*time.Minute, 16*time.Minute+maxRecordGap)
	})
}

func TestMayReload(t *testing.T) {
	for status, want := range map[int]bool{http.StatusTooManyRequests: false, http.StatusBadGateway: true} {
		play(t, http.StatusText(status), func(s *scene) {
			s.recordFailsUntil(time.Hour, status, time.Minute)
			if got := s.watcher.MayReload(s.Context(), s); got != want {
				s.Errorf("got %t", got)
			}
		})
	}
}
