package e2e_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// pollInBackground returns once the poll has seen the page. The function that it returns waits for the result.
func pollInBackground(w *testworld.World, client *webai.Client, id string, options webai.Options) func() webai.Result {
	done, looked := make(chan webai.Result, 1), make(chan struct{}, 1)
	reports := 0
	options.OnProgress = func(progress webai.Progress) {
		// It reports on joining, on taking the claim, and after each look.
		if progress.State == session.Sent {
			reports++
		}
		if progress.State == session.Sent && reports == 3 {
			looked <- struct{}{}
		}
	}
	go func() { done <- client.Poll(w.Ctx, id, options) }()
	select {
	case <-looked:
	case <-w.Ctx.Done():
	}
	return func() webai.Result { return <-done }
}

func eventNames(t *testing.T, w *testworld.World, client *webai.Client, id string) []string {
	t.Helper()
	events, err := client.Events(w.Ctx, id)
	w.Must(err)
	var names []string
	for _, event := range events {
		names = append(names, event.Event)
	}
	return names
}

func TestMishapsAreSurvived(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	for _, mishap := range []struct {
		name, strategy string
		strike         func(tab, url string) error
	}{
		{"closed", "recovered", func(tab, _ string) error { return w.Browser.CloseTab(w.Ctx, tab) }},
		{"crashed", "recovered", func(tab, _ string) error { return w.Browser.Crash(w.Ctx, tab) }},
		{"frozen", "existing-tab", func(tab, _ string) error { return w.Browser.Freeze(w.Ctx, tab) }},
		{"reloaded", "existing-tab", func(tab, url string) error { return w.Browser.Navigate(w.Ctx, tab, url) }},
		{"dropped link", "existing-tab", func(string, string) error { return w.Proxy.SetMode(fixtures.Up) }},
		{"restarted", "recovered", func(string, string) error { return w.Browser.Restart(w.Ctx) }},
	} {
		for _, when := range []string{"before the poll", "under the poll"} {
			sent, reply := w.Send(client, webai.Request{Prompt: mishap.name + " " + when}, webai.Options{})
			reply.Say("Nep")
			wait := func() webai.Result { return client.Poll(w.Ctx, sent.SessionID, webai.Options{}) }
			if when == "under the poll" {
				wait = pollInBackground(w, client, sent.SessionID, webai.Options{})
			}
			w.Must(mishap.strike(sent.TargetID, sent.URL))
			if mishap.strategy == "recovered" && when == "under the poll" {
				untilEvent(t, w, client, sent.SessionID, session.EventTabRecovered)
			}
			reply.Finish("tune.")
			result := wait()
			if result.Answer() != "Neptune." || result.Strategy != mishap.strategy {
				t.Errorf("%s %s: got %q by %q, with %v", mishap.name, when, result.Answer(), result.Strategy, result.Err())
			}
		}
	}
}

func TestDialogs(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	for _, when := range []string{"before the poll", "under the poll"} {
		sent, reply := w.Send(client, webai.Request{Prompt: when}, webai.Options{})
		wait := func() webai.Result { return client.Poll(w.Ctx, sent.SessionID, webai.Options{}) }
		if when == "under the poll" {
			wait = pollInBackground(w, client, sent.SessionID, webai.Options{})
		}
		w.Must(w.Browser.Evaluate(w.Ctx, sent.TargetID, `void setTimeout(() => alert("Still there?"))`, nil))
		reply.Finish("Yes.")
		requireAnswer(t, wait(), "Yes.")
	}
}

func TestClosedTabIsToldOnce(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	sent, reply := w.Send(client, webai.Request{Prompt: "told"}, webai.Options{})
	w.Must(w.Browser.CloseTab(w.Ctx, sent.TargetID))

	w.Must(w.Proxy.SetMode(fixtures.Garbling))
	requireFailure(t, client.Poll(w.Ctx, sent.SessionID, webai.Options{Once: true}), ledger.LivenessUnknown, session.Sent)
	if names := eventNames(t, w, client, sent.SessionID); slices.Contains(names, session.EventTabClosed) {
		t.Fatalf("an unknown probe made a transition: %v", names)
	}
	w.Must(w.Proxy.SetMode(fixtures.Up))
	reply.Finish("Here.")
	result := client.Poll(w.Ctx, sent.SessionID, webai.Options{})
	requireAnswer(t, result, "Here.")
	tabEvents := slices.DeleteFunc(eventNames(t, w, client, sent.SessionID), func(name string) bool { return !strings.HasPrefix(name, "tab:") })
	if !slices.Equal(tabEvents, []string{session.EventTabClosed, session.EventTabRecovered}) || !carriesWarning(result, ledger.LivenessUnverified) {
		t.Errorf("got the events %v and the warnings %v", tabEvents, result.Warnings)
	}
}

func TestMovedTab(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	other := w.Site.Earlier(fixtures.ChatGPT, fixtures.Exchange{Prompt: "fish", Answer: "Pike."})
	sent, reply := w.Send(client, webai.Request{Prompt: "fish"}, webai.Options{})
	wait := pollInBackground(w, client, sent.SessionID, webai.Options{})
	w.Must(w.Browser.Navigate(w.Ctx, sent.TargetID, other.URL()))

	moved := wait()
	requireFailure(t, moved, ledger.TargetMismatch, session.Sent)
	if evidence := moved.Error.Evidence; evidence["actualUrl"] != other.URL() || evidence["actualTargetId"] != sent.TargetID || moved.AnswerText != nil {
		t.Errorf("got the evidence %v and the answer %q", evidence, moved.Answer())
	}
	reply.Finish("Perch.")
	requireFailure(t, client.Poll(w.Ctx, sent.SessionID, webai.Options{}), ledger.TargetMismatch, session.Sent)
	result := client.Poll(w.Ctx, sent.SessionID, webai.Options{Navigate: true})
	if requireAnswer(t, result, "Perch."); result.Strategy != "new-tab" || w.Probe(sent.TargetID).URL != other.URL() {
		t.Errorf("got the strategy %q, or the user's tab was touched", result.Strategy)
	}
}

func TestSessionIsLookedForInItsOwnBrowser(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	second, err := fixtures.StartBrowser(w.Ctx, w.Site)
	w.Must(err)
	defer second.Close()
	for name, endpoint := range map[string]string{"another name": w.Browser.Profile(), "another browser": second.Addr(), "no setting": ""} {
		sent, reply := w.Send(w.Client(), webai.Request{Prompt: name}, webai.Options{})
		reply.Finish("Mine.")
		client := w.Client(func(c *webai.Config) { c.CDP = webai.Endpoint(endpoint) })
		if name == "another browser" {
			if report, err := client.Cleanup(w.Ctx, false); err != nil || len(report.Removed) > 0 {
				t.Errorf("another browser judged the lease: %+v, %v", report, err)
			}
		}
		result := client.Poll(w.Ctx, sent.SessionID, webai.Options{})
		if requireAnswer(t, result, "Mine."); result.TargetID != sent.TargetID {
			t.Errorf("with %s, a second tab was opened", name)
		}
	}
}

func TestForcedReattach(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	sent, reply := w.Send(client, webai.Request{Prompt: "forced"}, webai.Options{})
	wait := pollInBackground(w, w.Client(), sent.SessionID, webai.Options{})
	if plain := client.Reattach(w.Ctx, sent.SessionID, false, webai.Options{}); plain.Strategy != "existing-tab" || plain.TargetID != sent.TargetID {
		t.Fatalf("without force: %+v", plain)
	}
	forced := client.Reattach(w.Ctx, sent.SessionID, true, webai.Options{})
	if !forced.OK || forced.Strategy != "new-tab" || forced.TargetID == sent.TargetID {
		t.Fatalf("with force: %+v", forced)
	}
	reply.Finish("Still.")
	requireAnswer(t, wait(), "Still.")
	if leases, _ := client.Leases(w.Ctx); len(leases) != 1 || w.Probe(sent.TargetID).Liveness != cdp.Gone {
		t.Errorf("the old tab was left behind: %+v", leases)
	}
}

func TestSecondPollerTakesOverFromADeadOne(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	sent, reply := w.Send(client, webai.Request{Prompt: "relay"}, webai.Options{})
	w.Env = []string{"WEBAI_HEARTBEAT_S=600"}
	first := w.Start("poll", "--session", sent.SessionID)
	reply.Say("Ba")
	untilEvent(t, w, client, sent.SessionID, session.EventProgress)

	calls := len(w.Proxy.Calls())
	following := client.Poll(w.Ctx, sent.SessionID, webai.Options{Wait: 300 * time.Millisecond})
	requireFailure(t, following, ledger.PollTimeout, session.Sent)
	if w.Proxy.Called("Target.attachToTarget", calls) {
		t.Error("the second poller attached while the first was alive")
	}
	first.Kill()
	reply.Finish("ton.")
	requireAnswer(t, client.Poll(w.Ctx, sent.SessionID, webai.Options{}), "Baton.")
}

func TestStop(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	for _, tab := range []string{"open", "closed"} {
		sent, reply := w.Send(client, webai.Request{Prompt: "stop " + tab}, webai.Options{NoRecord: true})
		reply.Say("Once upon")
		wait := func() webai.Result { return client.Poll(w.Ctx, sent.SessionID, webai.Options{}) }
		if tab == "open" {
			wait = pollInBackground(w, w.Client(), sent.SessionID, webai.Options{})
		} else {
			w.Must(w.Browser.CloseTab(w.Ctx, sent.TargetID))
			w.Must(w.Proxy.SetMode(fixtures.Refusing))
			impatient := w.Client(func(c *webai.Config) { c.UnverifiedAfter = 1 })
			requireFailure(t, impatient.Stop(w.Ctx, sent.SessionID), ledger.LivenessUnknown, session.Sent)
			w.Must(w.Proxy.SetMode(fixtures.Up))
		}
		if stopped := client.Stop(w.Ctx, sent.SessionID); !stopped.OK || carriesWarning(stopped, ledger.StopNotPressed) {
			t.Fatalf("with the tab %s: %v, %v", tab, stopped.Err(), stopped.Warnings)
		}
		select {
		case <-reply.Stopped():
		case <-w.Ctx.Done():
			t.Fatal("Stop was not pressed")
		}
		result := wait()
		if requireFailure(t, result, ledger.Cancelled, session.Cancelled); result.AnswerText != nil {
			t.Errorf("a stopped session has the answer %q", result.Answer())
		}
	}
}

func TestInterruptedPollLeavesTheSessionOpen(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	sent, reply := w.Send(client, webai.Request{Prompt: "later"}, webai.Options{})
	reply.Say("Half")

	ctx, cancel := context.WithCancel(w.Ctx)
	interrupted := client.Poll(ctx, sent.SessionID, webai.Options{OnProgress: func(progress webai.Progress) {
		if progress.Characters > 0 {
			cancel()
		}
	}})
	if requireFailure(t, interrupted, ledger.Interrupted, session.Sent); !strings.Contains(interrupted.Error.RetryHint, "poll --session "+sent.SessionID) {
		t.Errorf("the hint is %q", interrupted.Error.RetryHint)
	}
	early := client.Poll(w.Ctx, sent.SessionID, webai.Options{Once: true})
	if requireFailure(t, early, ledger.PollTimeout, session.Sent); early.PartialText != "Half" || early.AnswerText != nil || !early.Recoverable {
		t.Errorf("not yet is %+v", early)
	}
	reply.Finish(" and half.")
	requireAnswer(t, client.Poll(w.Ctx, strings.ToLower(sent.SessionID[:20]), webai.Options{}), "Half and half.")
}
