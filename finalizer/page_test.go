package finalizer

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/internal/testworld/fake"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

const (
	ourURL   = "https://chatgpt.com/c/11111111-1111-4111-8111-111111111111"
	otherURL = "https://chatgpt.com/c/22222222-2222-4222-8222-222222222222"
	patience = 30 * time.Second
)

func chatGPT(t *testing.T) *provider.Profile {
	t.Helper()
	profile, err := provider.Load(t.TempDir(), "chatgpt")
	if err != nil {
		t.Fatal(err)
	}
	return profile
}

// showing is a look at the session's conversation.
func showing(marker provider.Marker, text string) provider.Look {
	return provider.Look{URL: ourURL, Loaded: true, Layout: "autumn", Composer: true, Turns: 1, Turn: &provider.Turn{
		PromptID: "prompt", Shown: "shown", Last: true, Marker: marker, Fingerprint: text, Size: len(text),
		Parts: []provider.Part{{ID: "message", HTML: "<p>" + text + "</p>"}},
	}}
}

func at(url string, look provider.Look) provider.Look {
	look.URL = url
	return look
}

// scene is a Page whose content is a function of the time since the test began, and the session that watches it.
// At first the page shows a finished answer, and both of the site's routes agree.
type scene struct {
	*testing.T
	session *fake.Session
	watcher *Watcher
	began   time.Time

	show    func(time.Duration) (provider.Look, error)
	status  func(time.Duration) provider.Status
	record  func(time.Duration) (record.Answer, error)
	request provider.Submission

	failure                  *ledger.Error
	looks, presses           int
	statusReads, recordReads []time.Duration
}

func play(t *testing.T, name string, test func(*scene)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) { test(newScene(t)) })
	})
}

func newScene(t *testing.T) *scene {
	s := &scene{T: t, began: time.Now(), session: fake.NewSession(session.Sent, func(r *session.Record) {
		r.URL, r.Anchor = ourURL, session.Anchor{PromptID: "prompt", Shown: "shown"}
	})}
	s.watcher = &Watcher{Session: s.session, Profile: chatGPT(t), Holds: new(fake.Holds), Patience: patience}
	s.always(showing(provider.Finished, "Page text."), nil)
	s.status = func(time.Duration) provider.Status { return provider.Complete }
	s.record = func(time.Duration) (record.Answer, error) {
		return record.Answer{Status: record.Finished, Text: "Record text."}, nil
	}
	return s
}

func (s *scene) always(look provider.Look, err error) {
	s.show = func(time.Duration) (provider.Look, error) { return look, err }
}

// from changes what the page shows from a time on.
func (s *scene) from(when time.Duration, look provider.Look, err error) {
	before := s.show
	s.show = func(now time.Duration) (provider.Look, error) {
		if now < when {
			return before(now)
		}
		return look, err
	}
}

func (s *scene) withoutWitnesses() {
	s.status = func(time.Duration) provider.Status { return provider.NoStatus }
	s.record = func(time.Duration) (record.Answer, error) {
		return record.Answer{}, &provider.SiteError{Status: 500, Reason: "HTTP 500"}
	}
}

func (s *scene) now() time.Duration { return time.Since(s.began) }

func (s *scene) run() error {
	ctx, cancel := context.WithTimeout(s.Context(), 3*time.Hour)
	defer cancel()
	return s.watcher.Run(ctx, s)
}

func (s *scene) text(name session.Text) string {
	text, _ := s.session.Text(s.Context(), name)
	return text
}

// want runs the watcher, and checks the state, the answer, and the code of the call's error or else the session's.
func (s *scene) want(state session.State, code ledger.Code, answer string) {
	s.Helper()
	err := s.run()
	r := s.session.Record()
	failure := r.Failure
	if err != nil {
		failure = ledger.ErrorOf(err, ledger.Internal)
	}
	if got := s.text(session.AnswerText); r.State != state || got != answer || (failure == nil) != (code == "") || (failure != nil && failure.Code != code) {
		s.Fatalf("after %s: %s with %q and error %v; want %s with %q and code %q", s.now(), r.State, got, failure, state, answer, code)
	}
	s.failure = failure
}

func (s *scene) wantTime(least, most time.Duration) {
	s.Helper()
	if now := s.now(); now < least || now > most {
		s.Errorf("it took %s, want %s to %s", now, least, most)
	}
}

func (s *scene) wantNoted(code ledger.Code, want bool) {
	s.Helper()
	if noted := s.session.Record().Ledger; noted.Has(code) != want {
		s.Errorf("the warnings are %q; want %s among them: %t", noted.Warnings(), code, want)
	}
}

func (s *scene) TargetID() string                { return "tab" }
func (s *scene) Submission() provider.Submission { return s.request }

// Look returns once the page differs from the last look, as the page script does.
func (s *scene) Look(ctx context.Context, watch provider.Watch) (provider.Look, error) {
	s.looks++
	time.Sleep(5 * time.Millisecond)
	for end := time.Now().Add(watch.Wait); ; time.Sleep(min(100*time.Millisecond, time.Until(end))) {
		look, err := s.show(s.now())
		if err != nil || look.URL == "" {
			return provider.Look{}, err
		}
		look.Phase = fmt.Sprint(look.URL, look.Wall, look.Turns)
		if look.Turn != nil {
			turn := *look.Turn
			if look.Turn, look.Phase = &turn, look.Phase+string(turn.Marker); !watch.WithText && turn.Marker != provider.Finished {
				turn.Parts = []provider.Part{{ID: turn.Parts[0].ID}}
			}
		}
		if look.Phase != watch.After.Phase || fingerprint(look) != fingerprint(watch.After) || !time.Now().Before(end) {
			return look, ctx.Err()
		}
	}
}

func (s *scene) Press(context.Context, provider.Button, session.Anchor, string) (bool, error) {
	if s.presses++; s.session.Record().CutSize == 0 {
		s.Error("Continue was pressed before the cut was stored")
	}
	return true, nil
}

func (s *scene) Status(context.Context, string) (provider.Status, error) {
	s.statusReads = append(s.statusReads, s.now())
	return s.status(s.now()), nil
}

func (s *scene) Record(context.Context, string, record.Query) (record.Answer, error) {
	s.recordReads = append(s.recordReads, s.now())
	return s.record(s.now())
}
