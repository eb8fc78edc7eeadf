package e2e_test

import (
	"strings"
	"testing"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// namelessWorld has the vendor "example", whose profile knows no URL of a conversation.
func namelessWorld(t *testing.T) (*testworld.World, *webai.Client) {
	t.Helper()
	w := testworld.New(t)
	w.Write("home/profiles/example.toml", `home = "https://chat.example.test/"
[layouts.current]
composer = '.ask-text'
send = '.ask-send'
stop = '.ask-stop'
prompt = '.from-you'
answer = '.from-bot'
body = '.prose'
finished = '[data-state="done"]'
quiet_ms = 50
`)
	w.Site.Auto(func(reply *fixtures.Reply) { reply.Finish("On " + reply.Prompt) })
	return w, w.Client()
}

func documentOf(w *testworld.World, tab string) (origin float64) {
	w.Must(w.Browser.Evaluate(w.Ctx, tab, "performance.timeOrigin", &origin))
	return origin
}

func TestFollowUpStaysInItsDocument(t *testing.T) {
	t.Parallel()
	w, client := namelessWorld(t)
	for _, vendor := range []string{fixtures.Example, fixtures.ChatGPT} {
		first := client.Query(w.Ctx, webai.Request{Vendor: vendor, Prompt: "one"}, webai.Options{})
		requireAnswer(t, first, "On one")
		document := documentOf(w, first.TargetID)
		if vendor == fixtures.Example {
			requireAnswer(t, client.Query(w.Ctx, webai.Request{Vendor: vendor, Prompt: "other"}, webai.Options{}), "On other")
			// The user's draft refuses a follow-up, which must cost neither the draft nor the conversation.
			w.Must(w.Browser.Evaluate(w.Ctx, first.TargetID, `document.querySelector('.ask-text').textContent = 'mine'`, new(string)))
			unsent := client.Query(w.Ctx, webai.Request{Session: first.SessionID, Prompt: "never"}, webai.Options{})
			requireFailure(t, unsent, ledger.PromptNotEntered, session.Failed)
			w.Must(w.Browser.Evaluate(w.Ctx, first.TargetID, `document.querySelector('.ask-text').textContent = ''`, new(string)))
		}
		for _, prompt := range []string{"two", "three"} {
			next := client.Query(w.Ctx, webai.Request{Session: first.SessionID, Prompt: prompt}, webai.Options{})
			requireAnswer(t, next, "On "+prompt)
			if next.TargetID != first.TargetID || documentOf(w, next.TargetID) != document {
				t.Errorf("%s: the follow-up %q loaded the conversation again", vendor, prompt)
			}
		}
	}
}

func TestNamelessConversationGoesWithItsDocument(t *testing.T) {
	t.Parallel()
	w, client := namelessWorld(t)
	for why, strike := range map[string]func(tab string) error{
		"closed":  func(tab string) error { return w.Browser.CloseTab(w.Ctx, tab) },
		"crashed": func(tab string) error { return w.Browser.Crash(w.Ctx, tab) },
		// The stand-in shows the same turns again, so only the document differs.
		"reloaded": func(tab string) error { return w.Browser.Navigate(w.Ctx, tab, w.Probe(tab).URL) },
	} {
		sent := client.Send(w.Ctx, webai.Request{Vendor: fixtures.Example, Prompt: why}, webai.Options{})
		w.Must(sent.Err())
		w.Must(strike(sent.TargetID))
		result := client.Poll(w.Ctx, sent.SessionID, webai.Options{Navigate: true})
		requireFailure(t, result, ledger.ConversationLost, session.Unconfirmed)
		if !strings.Contains(result.Error.Message, why) {
			t.Errorf("%s: the reason given is %q", why, result.Error.Message)
		}
		next := client.Query(w.Ctx, webai.Request{Session: sent.SessionID, Prompt: "more"}, webai.Options{})
		requireFailure(t, next, ledger.ConversationLost, session.Failed)
	}
	for _, prompt := range w.Site.Prompts() {
		if prompt.Text == "more" {
			t.Error("a follow-up was sent without its conversation")
		}
	}
}
