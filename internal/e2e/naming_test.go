package e2e_test

import (
	"testing"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// untilPromised waits for the newest session to have a URL while it is still submitting.
func untilPromised(t *testing.T, w *testworld.World, client *webai.Client) (result webai.Result) {
	t.Helper()
	w.Must(w.Proxy.Wait(w.Ctx, func() bool {
		newest, _ := client.Sessions(w.Ctx, webai.Filter{Limit: 1})
		result = newest[0]
		return result.URL != ""
	}))
	if result.State != session.Submitting {
		t.Fatalf("the session is %s before its page has a lasting URL", result.State)
	}
	return result
}

func TestTabLostBeforeItsLastingURL(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	w.Site.Set(func(o *fixtures.Options) { o.Naming.Until = make(chan struct{}) })
	for _, mishap := range []struct {
		name   string
		strike func(tab string) error
	}{
		{"closed", func(tab string) error { return w.Browser.CloseTab(w.Ctx, tab) }},
		{"crashed", func(tab string) error { return w.Browser.Crash(w.Ctx, tab) }},
		{"left", func(tab string) error { return w.Browser.Navigate(w.Ctx, tab, "https://notes.example.test/") }},
		{"restarted", func(string) error { return w.Browser.Restart(w.Ctx) }},
	} {
		send := w.Start("send", mishap.name)
		reply := w.Reply()
		open := untilPromised(t, w, client)
		send.Kill()
		w.Must(mishap.strike(open.TargetID))
		reply.Finish("Kept.")
		result := client.Poll(w.Ctx, open.SessionID, webai.Options{Navigate: true})
		if prompts := w.Site.Prompts(); result.Answer() != "Kept." || result.URL != prompts[len(prompts)-1].URL {
			t.Errorf("%s: got %q at %s, with %v", mishap.name, result.Answer(), result.URL, result.Err())
		}
	}
}

func TestReplyThatStillStreamsNamesTheConversation(t *testing.T) {
	t.Parallel()
	for _, named := range []bool{true, false} {
		w, events := testworld.New(t), make(chan struct{}, 1)
		client := w.Client()
		w.Site.Set(func(o *fixtures.Options) { o.Stream.Until = events })
		query := w.Start("query", "--json", "streaming")
		reply := w.Reply()
		w.Must(w.Proxy.Wait(w.Ctx, func() bool { return w.Proxy.Called("Network.streamResourceContent", 0) }))
		if named {
			events <- struct{}{}
			untilPromised(t, w, client)
		}
		open, err := client.Sessions(w.Ctx, webai.Filter{})
		w.Must(err)
		w.Must(w.Browser.CloseTab(w.Ctx, open[0].TargetID))
		reply.Finish("Kept.")
		result, _ := query.Result()
		requireAnswer(t, result, "Kept.")
		if carriesWarning(result, ledger.FoundInHistory) == named {
			t.Errorf("named %v: the warnings are %q", named, result.Warnings)
		}
	}
}
