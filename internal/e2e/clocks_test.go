package e2e_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/notify"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

func TestEachClockEndsASessionUnderItsOwnName(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	for code, request := range map[ledger.Code]webai.Request{
		ledger.Budget:  {Prompt: "budget", Timeout: 4 * time.Second},
		ledger.Silence: {Prompt: "silence", IdleTimeout: 3 * time.Second},
	} {
		sent, reply := w.Send(client, request, webai.Options{})
		reply.Say("Slow")
		ended := client.Poll(w.Ctx, sent.SessionID, webai.Options{})
		if requireFailure(t, ended, code, session.Unconfirmed); ended.PartialText != "Slow" {
			t.Errorf("the unfinished text is %q", ended.PartialText)
		}
		reply.Finish(" but sure.")
		successor := client.Resume(w.Ctx, sent.SessionID, webai.Options{})
		if requireAnswer(t, successor, "Slow but sure."); successor.TargetID != sent.TargetID {
			t.Error("the successor did not take over the tab")
		}
		requireFailure(t, client.Poll(w.Ctx, sent.SessionID, webai.Options{}), code, session.Unconfirmed)
	}
}

func TestReconcileTellsOfStallsWithNoPollRunning(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	messages, attempts := make(chan notify.Message, 8), atomic.Int32{}
	receiver := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		var message notify.Message
		if attempts.Add(1) == 1 || json.NewDecoder(request.Body).Decode(&message) != nil {
			response.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		messages <- message
	}))
	defer receiver.Close()
	client := w.Client(func(c *webai.Config) { c.Notify.WebhookURL = receiver.URL })
	next := func() notify.Message {
		select {
		case message := <-messages:
			return message
		case <-w.Ctx.Done():
			t.Fatal("no notification came")
			return notify.Message{}
		}
	}
	reconcile := func() {
		_, err := client.Reconcile(w.Ctx)
		w.Must(err)
	}

	patient, _ := w.Send(client, webai.Request{Prompt: "patient"}, webai.Options{})
	stalled, reply := w.Send(client, webai.Request{Prompt: "stalled"}, webai.Options{StallAfter: time.Nanosecond})
	reconcile()
	if message := next(); message.SessionID != stalled.SessionID || message.Event != string(ledger.StalledIdle) {
		t.Fatalf("got %+v", message)
	}
	reply.Finish("Late.")
	for client.Show(w.Ctx, stalled.SessionID).State != session.Complete && w.Ctx.Err() == nil {
		reconcile()
	}
	if message := next(); message.Event != string(session.Complete) || len(client.Show(w.Ctx, patient.SessionID).Warnings) > 0 {
		t.Errorf("got %+v, or the patient session was reported", message)
	}
}

func TestWallAfterTheSubmitIsToldAndWaitedOut(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	sent, reply := w.Send(client, webai.Request{Prompt: "walled"}, webai.Options{})
	wait := pollInBackground(w, client, sent.SessionID, webai.Options{})
	w.Site.Set(func(o *fixtures.Options) { o.SignInRedirect = true })
	_ = w.Browser.Evaluate(w.Ctx, sent.TargetID, `void location.reload()`, nil) // The reload may take the reply with it.
	untilEvent(t, w, client, sent.SessionID, string(ledger.StalledBlocked))

	w.Site.Set(func(o *fixtures.Options) { o.SignInRedirect = false })
	reply.Finish("In again.")
	w.Must(w.Browser.Navigate(w.Ctx, sent.TargetID, sent.URL))
	result := wait()
	if requireAnswer(t, result, "In again."); !carriesWarning(result, ledger.IdentityUnverified) || len(w.Site.Keys()) > 0 || slices.Contains(eventNames(t, w, client, sent.SessionID), session.EventTabReloaded) {
		t.Errorf("got the warnings %v and the keys %v", result.Warnings, w.Site.Keys())
	}
}
