package e2e_test

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// TestUnknownHoldsBack meets each layer above recovery with a tab that may be alive, and then
// with one that is gone. Only the list fails, so a layer that tried to open a tab would succeed.
func TestUnknownHoldsBack(t *testing.T) {
	t.Parallel()
	const list = "Target.getTargets"
	w := testworld.New(t)
	client := w.Client()
	brief := webai.Options{UnverifiedAfter: 300 * time.Millisecond}
	send := func(t *testing.T) (webai.Result, *fixtures.Reply) {
		w.Proxy.Fail()
		sent, reply := w.Send(client, webai.Request{Prompt: t.Name()}, webai.Options{})
		t.Cleanup(func() { w.Proxy.OnCall(nil); w.Proxy.Fail(); client.Stop(w.Ctx, sent.SessionID) })
		return sent, reply
	}
	heldBack := func(t *testing.T, sent webai.Result, call func() webai.Result) {
		t.Helper()
		tabs := strings.Join(w.TabIDs(), " ")
		result := call()
		requireFailure(t, result, ledger.LivenessUnknown, session.Sent)
		if result.Status != webai.StatusUnverified || result.Strategy != "unverified" || result.Liveness != "unknown" || !carriesWarning(result, ledger.LivenessUnverified) {
			t.Errorf("got %+v", result)
		}
		if after := strings.Join(w.TabIDs(), " "); after != tabs || result.TargetID != sent.TargetID {
			t.Errorf("the tabs went from %s to %s, and the session has %s", tabs, after, result.TargetID)
		}
		w.Proxy.Fail()
	}
	wantTab := func(t *testing.T, result, sent webai.Result, strategy string) {
		t.Helper()
		if !result.OK || result.Strategy != strategy || (result.TargetID == sent.TargetID) != (strategy == "existing-tab") {
			t.Errorf("got %s in tab %s, with %v; want %s after tab %s", result.Strategy, result.TargetID, result.Err(), strategy, sent.TargetID)
		}
	}

	t.Run("poll at its start", func(t *testing.T) {
		sent, reply := send(t)
		reply.Finish("Four.")
		w.Proxy.Fail(list)
		heldBack(t, sent, func() webai.Result { return client.Poll(w.Ctx, sent.SessionID, brief) })
		w.Must(w.Browser.CloseTab(w.Ctx, sent.TargetID))
		wantTab(t, client.Poll(w.Ctx, sent.SessionID, webai.Options{}), sent, "recovered")
	})

	t.Run("poll when the page dies", func(t *testing.T) {
		pollThrough := func(sent webai.Result, options webai.Options, death func()) webai.Result {
			var once sync.Once
			w.Proxy.OnCall(func(call fixtures.Call) {
				if call.Method == "Runtime.callFunctionOn" {
					once.Do(death)
				}
			})
			return client.Poll(w.Ctx, sent.SessionID, options)
		}
		cut := func() { _ = w.Proxy.SetMode(fixtures.Up) }
		sent, reply := send(t)
		heldBack(t, sent, func() webai.Result { return pollThrough(sent, brief, func() { w.Proxy.Fail(list); cut() }) })
		reply.Finish("Four.")
		wantTab(t, pollThrough(sent, webai.Options{}, cut), sent, "existing-tab")

		sent, reply = w.Send(client, webai.Request{Prompt: "And in a tab that is closed?"}, webai.Options{})
		reply.Finish("Four.")
		wantTab(t, pollThrough(sent, webai.Options{}, func() { _ = w.Browser.CloseTab(w.Ctx, sent.TargetID) }), sent, "recovered")
	})

	t.Run("forced reattach", func(t *testing.T) {
		sent, _ := send(t)
		w.Proxy.Fail(list)
		heldBack(t, sent, func() webai.Result { return client.Reattach(w.Ctx, sent.SessionID, true, brief) })
		w.Must(w.Browser.CloseTab(w.Ctx, sent.TargetID))
		wantTab(t, client.Reattach(w.Ctx, sent.SessionID, true, webai.Options{}), sent, "recovered")
	})

	t.Run("doctor", func(t *testing.T) {
		sent, _ := send(t)
		advises := func(liveness, recommendation string) {
			t.Helper()
			found, err := client.Doctor(w.Ctx, webai.DoctorOptions{Session: sent.SessionID})
			if err != nil || found.Liveness != liveness || found.Recommendation != recommendation {
				t.Errorf("got %+v, %v; want %s and %s", found, err, liveness, recommendation)
			}
			for _, check := range found.Checks {
				if liveness == "unknown" && (strings.Contains(check.Advice, "reattach") || strings.Contains(check.Advice, "--navigate")) {
					t.Errorf("it advises %q", check.Advice)
				}
			}
		}
		advises("alive", "poll")
		w.Proxy.Fail(list)
		advises("unknown", "check-browser")
		w.Proxy.Fail()
		w.Must(w.Browser.CloseTab(w.Ctx, sent.TargetID))
		advises("gone", "recover")
	})
}
