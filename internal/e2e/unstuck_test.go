package e2e_test

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

func oneTab(config *webai.Config) { config.Tabs.ActivePerVendor = 1 }

func TestTakenTabFreesItsPlace(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client(oneTab)
	first, _ := w.Send(client, webai.Request{Prompt: "First"}, webai.Options{})
	w.Site.Auto(func(reply *fixtures.Reply) { reply.Finish("Done.") })
	requireFailure(t, client.Query(w.Ctx, webai.Request{Prompt: "No room", Timeout: time.Second}, webai.Options{}), ledger.Capacity, session.Failed)

	w.Must(w.Browser.Navigate(w.Ctx, first.TargetID, "https://news.example.test/"))
	second := client.Query(w.Ctx, webai.Request{Prompt: "Second", Timeout: time.Minute}, webai.Options{})
	requireAnswer(t, second, "Done.")
	if state := client.Show(w.Ctx, first.SessionID).State; state != session.Sent || second.TargetID == first.TargetID {
		t.Errorf("the first session is %s, and the second took the tab %s", state, second.TargetID)
	}
}

func TestUploadIsTheFileAsItWas(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client(oneTab)
	_, first := w.Send(client, webai.Request{Prompt: "First"}, webai.Options{})
	path := w.Write("in.csv", "A")
	change := sync.OnceFunc(func() {
		w.Write("in.csv", "B")
		first.Finish("Done.")
	})
	sent, reply := w.Send(client, webai.Request{Prompt: "Second", Files: []string{path}}, webai.Options{OnProgress: func(webai.Progress) { change() }})
	if len(reply.Files) != 1 || string(reply.Files[0].Bytes) != "A" || reply.Files[0].Name != "in.csv" {
		t.Errorf("the site got %q", reply.Files)
	}
	if left, _ := filepath.Glob(filepath.Join(w.Home, "sessions", sent.SessionID, "attachments", "*")); left != nil {
		t.Errorf("the copies %v outlast the send", left)
	}
}

func TestPromptThatTheUserSentIsOut(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	w.Site.Auto(func(reply *fixtures.Reply) { reply.Finish("Done.") })
	// The user acts once the composer holds the prompt, while the upload is held.
	ask := func(prompt, act string) webai.Result {
		uploaded := make(chan struct{})
		w.Site.Set(func(o *fixtures.Options) { o.Upload = fixtures.Hold{Until: uploaded} })
		results := make(chan webai.Result)
		go func() {
			results <- client.Query(w.Ctx, webai.Request{Prompt: prompt, Files: []string{w.Write("a.csv", "1")}}, webai.Options{})
		}()
		for acted := false; !acted; {
			leases, err := client.Leases(w.Ctx)
			w.Must(err)
			for _, l := range leases {
				if l.State == "active" {
					_ = w.Browser.Evaluate(w.Ctx, l.TargetID, `!!document.querySelector('[role=progressbar]') && (`+act+`, true)`, &acted)
				}
			}
		}
		close(uploaded)
		return <-results
	}
	cleared := ask("Cleared", `document.querySelector('[contenteditable]').textContent = ''`)
	if requireFailure(t, cleared, ledger.PromptNotEntered, session.Failed); !cleared.Unsent {
		t.Error("a prompt that was only deleted counts as sent")
	}
	sent := ask("Sent for us", `document.querySelector('[data-testid=send-button], form button[type=submit]').click()`)
	if requireAnswer(t, sent, "Done."); !carriesWarning(sent, ledger.SentFromPage) {
		t.Errorf("the warnings are %v", sent.Warnings)
	}
}

func TestFailedCopyEndsTheSession(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	target := filepath.Join(w.Dir, "out", "cat.png")
	sent, reply := w.Send(client, webai.Request{Prompt: "Draw"}, webai.Options{OutputImage: target})
	obstacle := w.Write("out", "a file where the folder should be")
	reply.Image([]byte("\x89PNG\r\n\x1a\n"))
	reply.Finish("Here.")
	failed := client.Poll(w.Ctx, sent.SessionID, webai.Options{})
	if requireFailure(t, failed, ledger.StoreWriteFailed, session.Complete); !carriesWarning(failed, ledger.CopyFailed) {
		t.Errorf("the warnings are %v", failed.Warnings)
	}
	w.Must(os.Remove(obstacle))
	requests := len(w.Site.Requests())
	w.Must(client.Poll(w.Ctx, sent.SessionID, webai.Options{}).Err())
	if _, err := os.Stat(target); err != nil || len(w.Site.Requests()) != requests {
		t.Errorf("the copy: %v; the site was asked %d more times", err, len(w.Site.Requests())-requests)
	}
}
