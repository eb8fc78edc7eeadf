package learn_test

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/engine"
	"github.com/webai-cli/webai/internal/learn"
	"github.com/webai-cli/webai/internal/sites"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
)

// user has an empty home, in a Chrome that others may share.
type user struct {
	*engine.Engine
	t   *testing.T
	ctx context.Context
}

func newUser(t *testing.T, w *testworld.World) user {
	config := w.Config()
	config.Home = t.TempDir()
	e, err := engine.Open(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.Close() })
	return user{Engine: e, t: t, ctx: t.Context()}
}

func (u user) must(err error) {
	u.t.Helper()
	if err != nil {
		u.t.Fatal(err)
	}
}

func (u user) learn(url string) (learn.Report, error) {
	learner := u.Learner(func(string) {})
	plan, err := learner.Plan("app", url)
	u.must(err)
	report, err := learner.Learn(u.ctx, plan)
	u.t.Logf("%+v", report)
	return report, err
}

func (u user) sendToHalfway() string {
	u.t.Helper()
	sent := u.Send(u.ctx, contract.Request{Vendor: "app", Prompt: "Tell me\n\nof rivers, " + holdWord}, contract.Options{})
	u.must(sent.Err())
	return sent.SessionID
}

func (u user) wantAnswer(id string) {
	u.t.Helper()
	result := u.Poll(u.ctx, id, contract.Options{Wait: 30 * time.Second})
	u.must(result.Err())
	if diff := cmp.Diff(fullAnswer, strings.TrimSpace(result.Answer())); diff != "" {
		u.t.Errorf("the answer (-want +got):\n%s", diff)
	}
}

// together runs cases side by side whatever -parallel says, since they spend their time waiting.
func together[C any](t *testing.T, cases map[string]C, run func(*testing.T, string, C)) {
	done := make(chan bool)
	for name, c := range cases {
		go func() { done <- t.Run(name, func(t *testing.T) { run(t, name, c) }) }()
	}
	for range cases {
		<-done
	}
}

func TestLearnsScrambledApps(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	builds := map[string]build{
		"marker and sidebar": {Send: "named", Stop: true, End: "attribute", URL: "/t/", Sidebar: true, Captions: true, CodeCaption: true},
		"div in shadow root": {Send: "div", Stop: true, Shadow: true, Editable: true, CodeCaption: true},
		"echo and Enter":     {Send: "enter", End: "buttons", URL: "/?chat=", Echo: true, Sidebar: true},
		"terse with no Stop": {Send: "unnamed", End: "class", URL: "/#/c/", Terse: true, Captions: true},
		"thoughts":           {Send: "named", Stop: true, End: "buttons", Thoughts: true, Captions: true},
	}
	together(t, builds, func(t *testing.T, name string, b build) {
		u, app := newUser(t, w), startChat(t, b, uint64(crc32.ChecksumIEEE([]byte(name))))
		report, err := u.learn(app.url)
		u.must(err)
		if app.asked() != 3 || report.Prompts != 3 {
			t.Errorf("%d prompts went out and %d were reported, want 3", app.asked(), report.Prompts)
		}
		left, err := u.Sessions(u.ctx, contract.Filter{})
		u.must(err)
		if len(left) > 0 {
			t.Errorf("the proof left the session %s", left[0].SessionID)
		}
		id := u.sendToHalfway()
		early := u.Poll(u.ctx, id, contract.Options{Wait: 4 * time.Second})
		if !ledger.Is(early.Err(), ledger.PollTimeout) || (early.URL != "") != (b.URL != "") {
			t.Fatalf("half an answer at %q gave %q and %v, want a timeout", early.URL, early.Answer(), early.Err())
		}
		close(app.release)
		u.wantAnswer(id)
	})
}

func TestWritesNothingUnproved(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	type failure struct {
		build   build
		prompts int
		says    string
	}
	cases := map[string]failure{
		"no sign of the end": {build{Send: "enter"}, 2, "the field finished could not be learned"},
		"failed proof":       {build{Send: "named", Stop: true}, 3, "failed its proof"},
	}
	together(t, cases, func(t *testing.T, _ string, c failure) {
		u, app := newUser(t, w), startChat(t, c.build, 1)
		learner := u.Learner(func(string) {})
		learner.Prove = func(context.Context, *provider.Profile, string) (bool, error) { return true, errors.New("no answer") }
		plan, err := learner.Plan("app", app.url)
		u.must(err)
		report, err := learner.Learn(u.ctx, plan)
		if !ledger.Is(err, ledger.NotLearned) || !strings.Contains(err.Error(), c.says) || report.Prompts != c.prompts {
			t.Errorf("got %v after %d prompts, want %q after %d", err, report.Prompts, c.says, c.prompts)
		}
		if _, err := os.Stat(u.Sites.File("app")); err == nil {
			t.Error("a profile was written")
		}
	})
}

// profileOf is what a person would write for the stand-in.
func profileOf(app *chat) string {
	n := app.build.Names
	return fmt.Sprintf("# Mine.\ntitle = 'My app'\nhome = %q\nconversation = '^/t/(\\w+)$'\n[layouts.mine]\ncomposer = '.%s'\nsend = '.%s'\nstop = '.%s'\nprompt = '.%s'\nanswer = '.%s'\nbody = '.%s'\nfinished = '[data-%s=%s]'\nquiet_ms = 500\n",
		app.url, n["editor"], n["send"], n["stop"], n["user"], n["bot"], n["text"], n["state"], n["done"])
}

// queryUntilDrift waits for an answer, and gives up once it is told that the layout has drifted.
func (u user) queryUntilDrift() contract.Result {
	ctx, giveUp := context.WithCancel(u.ctx)
	defer giveUp()
	options := contract.Options{Wait: 2 * time.Minute}
	options.OnProgress = func(progress contract.Progress) {
		if progress.Drift != "" {
			giveUp()
		}
	}
	return u.Query(ctx, contract.Request{Vendor: "app", Prompt: "Tell me of rivers"}, options)
}

func TestNamesDriftAndMendsIt(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	// For each field, the part of the page whose new name breaks it.
	cases := map[string]string{"finished": "state", "body": "text", "answer": "bot", "prompt": "user", "send": "send", "composer": "editor", "none": "row"}
	together(t, cases, func(t *testing.T, field, part string) {
		u, app := newUser(t, w), startChat(t, build{Send: "named", Stop: true, End: "attribute", URL: "/t/"}, 2)
		close(app.release)
		path, own := u.Sites.File("app"), profileOf(app)
		u.must(os.MkdirAll(filepath.Dir(path), 0o700))
		u.must(os.WriteFile(path, []byte(own), 0o600))
		app.rename(3, part)

		result := u.queryUntilDrift()
		var drifted []string
		for _, warning := range result.Warnings {
			if detail, ok := strings.CutPrefix(warning, "layout-drifted:"); ok {
				name, rest, _ := strings.Cut(detail, ":")
				drifted = append(drifted, name)
				_, saved, _ := strings.Cut(strings.TrimSuffix(rest, ")"), "saved as ")
				if _, err := os.Stat(saved); err != nil || !strings.Contains(rest, "webai profile learn --vendor app") {
					t.Errorf("the warning lacks the page or the command: %s", warning)
				}
			}
		}
		want := slices.DeleteFunc([]string{field}, func(name string) bool { return name == "none" })
		if !slices.Equal(drifted, want) {
			t.Errorf("drifted: %v, want %v; the result has %v and %v", drifted, want, result.Warnings, result.Err())
		}
		if field == "body" || field == "finished" || field == "none" {
			found, err := u.Doctor().Diagnose(u.ctx, contract.DoctorOptions{Session: result.SessionID})
			u.must(err)
			check := found.Checks[len(found.Checks)-1]
			if check.Name != "layout" || found.OK != (field == "none") || found.OK == strings.HasSuffix(check.Message, ": "+field) {
				t.Errorf("doctor says %+v", check)
			}
		}

		report, err := u.learn("")
		u.must(err)
		var changed []string
		for _, change := range report.Changes {
			changed = append(changed, strings.TrimPrefix(change.Field, "layouts.mine."))
		}
		if !slices.Equal(changed, want) {
			t.Errorf("changed: %v, want %v", changed, want)
		}
		if field != "none" {
			path = report.Backup
		}
		kept, err := os.ReadFile(path)
		u.must(err)
		profile, err := u.Sites.Load("app")
		u.must(err)
		if string(kept) != own || profile.Title != "My app" {
			t.Errorf("the user's file or its title %q was not kept:\n%s", profile.Title, kept)
		}
		if !result.Unsent {
			u.wantAnswer(result.SessionID)
		}
	})
}

func TestPlanRefuses(t *testing.T) {
	t.Parallel()
	learner := &learn.Learner{Sites: sites.New(t.TempDir(), "chatgpt")}
	for _, c := range []struct{ vendor, url, says string }{
		{"claude", "", ""},
		{"Local", "http://127.0.0.1:8080/", ""},
		{"", "http://127.0.0.1:8080/", "must name one site"},
		{"../local", "http://127.0.0.1:8080/", "must name one site"},
		{"local", "", "no profile of local"},
		{"local", "127.0.0.1:8080", "not an http or https URL"},
		{"claude", "http://127.0.0.1:8080/", "not a page of Claude"},
		{"claude", "https://claude.ai/chat/0b5c1f0e-8f1d-4c57-9f55-3a1c2f7e9d10", "is a conversation"},
	} {
		_, err := learner.Plan(c.vendor, c.url)
		if (err == nil) != (c.says == "") || (err != nil && !strings.Contains(err.Error(), c.says)) {
			t.Errorf("%q at %q: got %v, want %q", c.vendor, c.url, err, c.says)
		}
	}
}
