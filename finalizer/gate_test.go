package finalizer

import (
	"testing"
	"time"

	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/provider"
)

// TestDecide starts each case from an answer that passes, and changes what the case names.
func TestDecide(t *testing.T) {
	const quiet = 2500 * time.Millisecond
	type change func(*facts)
	identity := func(v Verdict) change { return func(f *facts) { f.identity = v } }
	held := func(d time.Duration) change { return func(f *facts) { f.held = d } }
	marker := func(m provider.Marker) change { return func(f *facts) { f.look.Turn.Marker = m } }
	status := func(s provider.Status, age time.Duration) change {
		return func(f *facts) { f.status, f.statusAge = s, age }
	}
	recorded := func(s record.Status) change { return func(f *facts) { f.recordAnswer.Status = s } }
	var (
		noStatus           = status(provider.NoStatus, 0)
		noRecord    change = func(f *facts) { f.recordAnswer = nil }
		noTurn      change = func(f *facts) { f.look.Turn = nil }
		notLast     change = func(f *facts) { f.look.Turn.Last = false }
		canContinue change = func(f *facts) { f.look.Turn.CanContinue = true }
		question    change = func(f *facts) { f.look.Turn.Question = "Allow" }
		empty       change = func(f *facts) { f.look.Turn.Size, f.look.Turn.Parts = 0, nil }
	)
	image := func(url string) change { return func(f *facts) { f.look.Turn.Images = []string{url} } }
	for _, c := range []struct {
		name    string
		changes []change
		want    verb
		again   time.Duration
	}{
		{"identity verified", nil, doneByRecord, 0},
		{"identity unknown", []change{identity(Unknown)}, unverified, 0},
		{"identity mismatch", []change{identity(Mismatch)}, mismatch, 0},
		{"nothing observed", []change{func(f *facts) { *f = facts{} }}, unverified, 0},

		{"no turn, page still filling", []change{noTurn}, unordered, 0},
		{"no turn, but the record finds the anchor's id", []change{noTurn, held(quiet)}, doneByRecord, 0},
		{"no turn and no id", []change{noTurn, held(quiet), func(f *facts) { f.named = false }}, unordered, 0},
		{"no turn and no record", []change{noTurn, held(quiet), noRecord}, unordered, 0},

		{"text that has stopped growing", []change{marker(provider.Writing), held(time.Hour)}, unfinished, 0},
		{"a question for the user", []change{marker(provider.Writing), question}, blocked, 0},
		{"the site is not asked while the page writes", []change{marker(provider.Writing), func(f *facts) { f.statusAsked = false }}, unfinished, 0},
		{"status comes first", []change{func(f *facts) { f.statusAsked, f.recordAsked = false, false }}, askStatus, 0},
		{"then the record", []change{func(f *facts) { f.recordAsked = false }}, askRecord, 0},

		{"streaming", []change{status(provider.Streaming, 29*time.Second)}, unfinished, 0},
		{"streaming spares the record", []change{status(provider.Streaming, 0), func(f *facts) { f.recordAsked = false }}, unfinished, 0},
		{"streaming for 30 s, record finished", []change{status(provider.Streaming, 30*time.Second)}, doneByRecord, 0},
		{"streaming for 30 s, record unfinished", []change{status(provider.Streaming, 30*time.Second), recorded(record.Unfinished)}, unfinished, 0},
		{"streaming for an hour, no record", []change{status(provider.Streaming, time.Hour), noRecord, held(time.Hour)}, unfinished, 0},
		{"streaming is of a later turn", []change{status(provider.Streaming, 0), notLast}, doneByRecord, 0},
		{"complete is of a later turn", []change{noRecord, notLast}, settling, quiet},

		{"no status, finished", []change{noStatus}, doneByRecord, 0},
		{"complete, cut off", []change{recorded(record.CutOff), canContinue}, pressContinue, 0},
		{"no status, cut off", []change{noStatus, recorded(record.CutOff), canContinue}, pressContinue, 0},
		{"cut off with no button", []change{recorded(record.CutOff)}, blocked, 0},
		{"complete, interrupted", []change{recorded(record.Interrupted)}, cancelled, 0},
		{"no status, interrupted", []change{noStatus, recorded(record.Interrupted)}, cancelled, 0},
		{"complete, unfinished", []change{recorded(record.Unfinished), held(time.Hour)}, unfinished, 0},
		{"no status, unfinished", []change{noStatus, recorded(record.Unfinished), held(time.Hour)}, unfinished, 0},
		{"refused", []change{recorded(record.Refused)}, refused, 0},
		{"finished, with the text on the page", []change{held(catchUp), func(f *facts) { f.recordAnswer.PageText = true }}, doneByPage, 0},

		{"complete, no record", []change{noRecord}, doneByPage, 0},
		{"just complete, no record", []change{noRecord, status(provider.Complete, 0)}, settling, catchUp},
		{"no witness, within the quiet window", []change{noStatus, noRecord, held(quiet - time.Second)}, settling, time.Second},
		{"no witness, after it", []change{noStatus, noRecord, held(quiet)}, doneByPage, 0},
		{"the look has no text", []change{noRecord, func(f *facts) { f.look.Turn.Parts[0].HTML = "" }}, readPage, 0},
		{"the page offers Continue", []change{noRecord, canContinue}, pressContinue, 0},
		{"the rest has not begun", []change{noRecord, func(f *facts) { f.cutSize = f.look.Turn.Size }}, unfinished, 0},
		{"the rest has come", []change{noRecord, func(f *facts) { f.cutSize = f.look.Turn.Size - 1 }}, doneByPage, 0},
		{"an empty turn", []change{noRecord, empty}, unfinished, 0},
		{"only an image", []change{noRecord, empty, image("https://chatgpt.com/i.png")}, doneByPage, 0},
		{"an image with no address yet", []change{noRecord, image("")}, settling, imageTime},

		{"an error that flashes", []change{marker(provider.Failed), noRecord}, settling, quiet},
		{"an error that holds", []change{marker(provider.Failed), noRecord, held(quiet)}, failed, 0},
		{"an error that the record contradicts", []change{marker(provider.Failed), held(quiet)}, doneByRecord, 0},
		{"status failure, record unfinished", []change{status(provider.Failure, 0), recorded(record.Unfinished)}, failed, 0},
		{"stopped on the page", []change{marker(provider.Cancelled), held(quiet)}, cancelled, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := facts{
				identity: Verified, look: showing(provider.Finished, "Four."), quiet: quiet, named: true,
				statusAsked: true, status: provider.Complete, statusAge: time.Second,
				recordAsked: true, recordAnswer: &record.Answer{Status: record.Finished},
			}
			for _, change := range c.changes {
				change(&f)
			}
			if got, want := decide(f), (decision{c.want, c.again}); got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}

func TestIdentify(t *testing.T) {
	const home = "https://chatgpt.com/"
	profile := chatGPT(t)
	for _, c := range []struct {
		name         string
		look         provider.Look
		conversation string
		held         time.Duration
		want         Verdict
	}{
		{"its conversation", provider.Look{URL: ourURL, Loaded: true}, ourURL, 0, Verified},
		{"with a query", provider.Look{URL: ourURL + "?model=x#top", Loaded: true}, ourURL, 0, Verified},
		{"an empty read", provider.Look{}, ourURL, time.Hour, Unknown},
		{"an empty read, and no URL to compare", provider.Look{}, "", time.Hour, Unknown},
		{"a blank tab", provider.Look{URL: "about:blank", Loaded: true}, ourURL, time.Hour, Unknown},
		{"Chrome's error page", provider.Look{URL: "chrome-error://chromewebdata/", Loaded: true}, ourURL, time.Hour, Unknown},
		{"a sign-in redirect", provider.Look{URL: "https://auth.openai.com/", Loaded: true, Wall: provider.WallLogin}, ourURL, time.Hour, Unknown},
		{"a challenge at its URL", provider.Look{URL: ourURL, Loaded: true, Wall: provider.WallChallenge}, ourURL, 0, Unknown},
		{"another conversation, loading", provider.Look{URL: otherURL}, ourURL, 0, Unknown},
		{"another conversation", provider.Look{URL: otherURL, Loaded: true}, ourURL, 0, Mismatch},
		{"a conversation before the session has one", provider.Look{URL: otherURL, Loaded: true}, "", 0, Unknown},
		{"its path on another host", provider.Look{URL: "https://example.test" + ourURL[len(home)-1:], Loaded: true}, ourURL, 0, Mismatch},
		{"a passing URL", provider.Look{URL: home + "c/WEB:1", Loaded: true, Composer: true, Turns: 1}, ourURL, time.Hour, Unknown},
		{"a new chat for a moment", provider.Look{URL: home, Loaded: true, Composer: true}, ourURL, newChatTime - 1, Unknown},
		{"a new chat for good", provider.Look{URL: home, Loaded: true, Composer: true}, ourURL, newChatTime, Mismatch},
	} {
		if got, reason := identify(profile, c.look, c.conversation, c.held); got != c.want || (reason != "") != (got == Unknown) {
			t.Errorf("%s: got %d (%q), want %d", c.name, got, reason, c.want)
		}
	}
}
