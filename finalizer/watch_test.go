package finalizer

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

func TestLoopChecksIdentity(t *testing.T) {
	checkIdentity(t, false)
}

func TestLastLookChecksIdentity(t *testing.T) {
	checkIdentity(t, true)
}

// checkIdentity shows the same finished answer each time, and the site's routes vouch for it. Only the identity differs.
func checkIdentity(t *testing.T, late bool) {
	finished := showing(provider.Finished, "Page text.")
	begin := func(s *scene, look provider.Look, err error) {
		s.always(look, err)
		s.session.Edit(func(r *session.Record) {
			r.Observe(time.Now(), ledger.LivenessUnverified, "earlier")
			if late {
				r.Clock.Budget = 0
			}
		})
	}
	play(t, "verified", func(s *scene) {
		begin(s, finished, nil)
		s.want(session.Saving, "", "Record text.")
		s.wantNoted(ledger.IdentityUnverified, false)
		s.wantNoted(ledger.RecoveredLate, late)
	})
	for _, c := range []struct {
		name string
		look provider.Look
		err  error
	}{
		{"failed read", finished, cdp.ErrScript},
		{"empty read", provider.Look{}, nil},
		{"passing URL", at("https://chatgpt.com/c/WEB:1", finished), nil},
	} {
		play(t, c.name, func(s *scene) {
			begin(s, c.look, c.err)
			s.want(session.Sent, ledger.PageUnverified, "")
			s.wantNoted(ledger.IdentityUnverified, true)
			s.wantTime(patience, patience+time.Second)
			if paced := int(patience/doubtPace) + 2; s.looks > paced || len(s.recordReads)+len(s.statusReads) > 0 {
				s.Errorf("%d looks, want %d at most; the site was asked at %v and %v", s.looks, paced, s.statusReads, s.recordReads)
			}
		})
	}
	play(t, "mismatch", func(s *scene) {
		begin(s, at(otherURL, finished), nil)
		s.want(session.Sent, ledger.TargetMismatch, "")
		if s.failure.Evidence["actualTargetId"] != "tab" || s.failure.Evidence["actualUrl"] != otherURL {
			s.Errorf("the evidence is %v", s.failure.Evidence)
		}
	})
	play(t, "mismatch after doubt", func(s *scene) {
		begin(s, provider.Look{}, cdp.ErrNavigated)
		s.from(2*time.Second, at(otherURL, finished), nil)
		s.want(session.Sent, ledger.TargetMismatch, "")
		s.wantNoted(ledger.IdentityUnverified, true)
		s.wantNoted(ledger.LivenessUnverified, true)
	})
	play(t, "verified after doubt", func(s *scene) {
		begin(s, provider.Look{}, cdp.ErrNavigated)
		s.from(2*time.Second, finished, nil)
		s.want(session.Saving, "", "Record text.")
		s.wantNoted(ledger.IdentityUnverified, true)
	})
}

func TestUnknownLookResetsStability(t *testing.T) {
	const quiet, blink = 2500 * time.Millisecond, 2 * time.Second
	finished := showing(provider.Finished, "Page text.")
	play(t, "unbroken", func(s *scene) {
		s.withoutWitnesses()
		s.want(session.Saving, "", "Page text.")
		s.wantTime(quiet, quiet+doubtPace)
	})
	for name, err := range map[string]error{"failed read": cdp.ErrScript, "empty read": nil} {
		play(t, name, func(s *scene) {
			s.withoutWitnesses()
			s.from(blink, provider.Look{}, err)
			s.from(blink+200*time.Millisecond, finished, nil)
			s.want(session.Saving, "", "Page text.")
			s.wantTime(blink+quiet, blink+quiet+2*doubtPace)
		})
	}
}

func TestFalseFinishWithoutWitnesses(t *testing.T) {
	play(t, "flash", func(s *scene) {
		s.withoutWitnesses()
		s.always(showing(provider.Finished, "Half"), nil)
		s.from(2*time.Second, showing(provider.Writing, "Half"), nil)
		s.from(time.Minute, showing(provider.Finished, "Half and half"), nil)
		s.want(session.Saving, "", "Half and half")
		s.wantNoted(ledger.RecordUnavailable, true)
	})
}

func TestClocksEndAWait(t *testing.T) {
	active := func(now time.Duration) (provider.Look, error) {
		look := showing(provider.Writing, "So far")
		look.Turn.Fingerprint = fmt.Sprint("Searching, step ", int(now/(20*time.Second)))
		return look, nil
	}
	play(t, "an hour of activity is neither silence nor an answer", func(s *scene) {
		s.show = active
		s.recordUnfinishedUntil(2 * time.Hour)
		s.want(session.Unconfirmed, ledger.Budget, "")
		s.wantTime(time.Hour, time.Hour+time.Second)
		if partial := s.text(session.PartialText); partial != "So far" || !s.askedOnlyFrom(time.Hour) {
			s.Errorf("the partial text is %q; the site was asked at %v and %v", partial, s.statusReads, s.recordReads)
		}
	})
	play(t, "no activity is silence", func(s *scene) {
		s.always(showing(provider.Writing, "So far"), nil)
		s.recordUnfinishedUntil(time.Hour)
		s.want(session.Unconfirmed, ledger.Silence, "")
		s.wantTime(30*time.Minute, 30*time.Minute+time.Second)
	})
	play(t, "an extension by another process counts", func(s *scene) {
		s.show = active
		s.from(70*time.Minute, showing(provider.Finished, "Page text."), nil)
		time.AfterFunc(59*time.Minute, func() {
			_ = s.session.Transact(func(r *session.Record) error { return r.Extend(s.session.Now(), time.Hour) })
		})
		s.want(session.Saving, "", "Record text.")
		s.wantNoted(ledger.RecoveredLate, false)
	})
	play(t, "the last look sits out the quiet window", func(s *scene) {
		s.withoutWitnesses()
		s.session.Edit(func(r *session.Record) { r.Clock.Budget = time.Second })
		s.want(session.Saving, "", "Page text.")
		s.wantNoted(ledger.RecoveredLate, true)
	})
	for name, asleep := range map[string]bool{"the machine's sleep is not silence": true, "the watcher's own stop is not silence": false} {
		play(t, name, func(s *scene) {
			s.show = func(now time.Duration) (provider.Look, error) {
				if now > time.Minute && now < 2*time.Minute {
					if time.Sleep(40 * time.Minute); asleep {
						s.session.Slept = 40 * time.Minute
					}
				}
				return showing(provider.Writing, "So far"), nil
			}
			s.from(45*time.Minute, showing(provider.Finished, "Page text."), nil)
			s.want(session.Saving, "", "Record text.")
			s.wantNoted(ledger.RecoveredLate, false)
		})
	}
}

func TestOrderMustBeKnown(t *testing.T) {
	play(t, "another turn is finished", func(s *scene) {
		s.withoutWitnesses()
		look := showing(provider.Finished, "")
		look.Turn = nil
		s.always(look, nil)
		s.want(session.Unconfirmed, ledger.Silence, "")
		s.wantNoted(ledger.OrderUnverified, true)
	})
}

func TestWallAfterTheSubmitIsWaitedOut(t *testing.T) {
	play(t, "challenge", func(s *scene) {
		s.always(provider.Look{URL: ourURL, Loaded: true, Wall: provider.WallChallenge}, nil)
		s.from(10*time.Minute, showing(provider.Finished, "Page text."), nil)
		s.want(session.Saving, "", "Record text.")
	})
}

func TestRunLeavesTheSessionOpen(t *testing.T) {
	for name, c := range map[string]struct {
		arrange func(*scene)
		want    error
	}{
		"the tab crashed": {func(s *scene) { s.always(provider.Look{}, cdp.ErrCrashed) }, ErrPageLost},
		"one look":        {func(s *scene) { s.always(showing(provider.Writing, "So far"), nil); s.watcher.Once = true }, ErrNotYet},
		"the claim lost":  {func(s *scene) { s.session.Edit(func(r *session.Record) { r.Claim.Void() }) }, session.ErrFenced},
	} {
		play(t, name, func(s *scene) {
			c.arrange(s)
			if err := s.run(); !errors.Is(err, c.want) || s.session.Record().State != session.Sent {
				s.Errorf("%s after %v, want sent after %v", s.session.Record().State, err, c.want)
			}
		})
	}
}

func TestCutAnswerIsContinuedOnce(t *testing.T) {
	play(t, "by the page", func(s *scene) {
		s.withoutWitnesses()
		cut := showing(provider.Finished, "First")
		cut.Turn.CanContinue = true
		s.always(cut, nil)
		s.from(time.Second, showing(provider.Finished, "First"), nil)
		s.from(time.Minute, showing(provider.Finished, "First and rest"), nil)
		s.want(session.Saving, "", "First and rest")
		if s.presses != 1 {
			s.Errorf("Continue was pressed %d times", s.presses)
		}
	})
}
