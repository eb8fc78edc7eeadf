package e2e_test

import (
	"testing"
	"time"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

func TestSendsToOneConversationTakeTurns(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	url := w.Site.Earlier(fixtures.ChatGPT, fixtures.Exchange{Prompt: "Hi", Answer: "Hello."}).URL()
	first := make(chan webai.Result)
	go func() { first <- client.Query(w.Ctx, webai.Request{Prompt: "first", URL: url}, webai.Options{}) }()
	reply := w.Reply()
	reply.LookFinished() // so that a second tab's page gives no reason to wait

	early := client.Send(w.Ctx, webai.Request{Prompt: "second", URL: url, Timeout: time.Second}, webai.Options{})
	requireFailure(t, early, ledger.Capacity, session.Failed)

	reply.Finish("One.")
	requireAnswer(t, <-first, "One.")
	w.Site.Auto(echoFirstWord)
	requireAnswer(t, client.Query(w.Ctx, webai.Request{Prompt: "second", URL: url}, webai.Options{}), "Got second.")
}

func TestStopFindsARedrawnPromptAndSparesAnEditedOne(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	for _, c := range []struct {
		prompt, shown string
		stops         int
	}{{"Is 7 > 5?", "Is 7 < 5?", 0}, {"Is 8 > 5?", "Is 8 > 5 ?", 1}} {
		sent, _ := w.Send(client, webai.Request{Prompt: c.prompt, Vendor: fixtures.Gemini}, webai.Options{})
		w.Must(w.Browser.Evaluate(w.Ctx, sent.TargetID, "document.querySelector('.query-text').textContent = '"+c.shown+"'", nil))
		if stopped := client.Stop(w.Ctx, sent.SessionID); carriesWarning(stopped, ledger.StopNotPressed) != (c.stops == 0) || w.Site.Stops() != c.stops {
			t.Errorf("with %q on the page, Stop was pressed %d times: %q", c.shown, w.Site.Stops(), stopped.Warnings)
		}
	}
}
