package e2e_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// textOf polls in the background, and returns a function that waits until the progress has had a text.
func textOf(ctx context.Context, t *testing.T, client *webai.Client, id string, stream bool) (until func(string), ended <-chan webai.Result) {
	texts, result := make(chan string, 1000), make(chan webai.Result, 1)
	go func() {
		result <- client.Poll(ctx, id, webai.Options{Stream: stream, OnProgress: func(p webai.Progress) {
			select {
			case texts <- p.Text:
			default:
			}
		}})
	}()
	return func(want string) {
		t.Helper()
		for got := ""; got != want; {
			select {
			case got = <-texts:
			case <-ctx.Done():
				t.Fatalf("the text so far was %q, want %q", got, want)
			}
		}
	}, result
}

func TestTheTextSoFarReachesOtherCallersAndIsNoAnswer(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client, other := w.Client(), w.Client()
	sent, reply := w.Send(client, webai.Request{Prompt: "Write at length"}, webai.Options{})
	holderHas, ended := textOf(w.Ctx, t, client, sent.SessionID, false)
	reply.Say("Chapter one.")
	holderHas("Chapter one.")
	followerHas, followed := textOf(w.Ctx, t, other, sent.SessionID, true)
	followerHas("Chapter one.")
	if shown := other.Show(w.Ctx, "last"); shown.PartialText != "Chapter one." || shown.AnswerText != nil || shown.Prompt != "Write at length" {
		t.Errorf("show gave %+v", shown)
	}
	reply.Finish(" The end.")
	requireAnswer(t, <-followed, "Chapter one. The end.")
	if result := <-ended; result.PartialText != "" || result.Prompt != "" {
		t.Errorf("the answer came with the text %q and the prompt %q", result.PartialText, result.Prompt)
	}
}

func TestAWaitBoundsTheWaitForATab(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client(func(c *webai.Config) { c.Tabs.ActivePerVendor = 1 })
	_, reply := w.Send(client, webai.Request{Prompt: "First"}, webai.Options{})
	requireFailure(t, client.Query(w.Ctx, webai.Request{Prompt: "Second", Label: "second"}, webai.Options{Wait: 300 * time.Millisecond}), ledger.PollTimeout, session.Queued)
	told := false
	once := webai.Options{Once: true, OnProgress: func(p webai.Progress) { told = told || p.NoFreeTab }}
	requireFailure(t, client.Query(w.Ctx, webai.Request{Prompt: "Third"}, once), ledger.PollTimeout, session.Queued)
	if !told {
		t.Error("the caller was not told what it waited for")
	}
	w.Site.Auto(func(reply *fixtures.Reply) { reply.Finish("In its turn.") })
	reply.Finish("Done.")
	requireAnswer(t, client.Poll(w.Ctx, "second", webai.Options{}), "In its turn.")
}

func TestEachSiteHasItsModelAndIsToldAsItEnds(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Repeats = 1
	first := make(chan int, 2)
	ended := make(chan []webai.Result, 1)
	go func() {
		options := webai.Options{OnResult: func(at int, _ webai.Result) { first <- at }}
		results, _ := w.Client().QueryAll(w.Ctx, []string{"chatgpt:gpt-5", "ChatGPT: gpt-5-thinking"}, webai.Request{Prompt: "Compare", IdempotencyKey: "k"}, options)
		ended <- results
		close(first)
	}()
	early, late := w.Reply(), w.Reply()
	early.Finish("Early.")
	at := <-first // The other answer is still open.
	late.Finish("Late.")
	results := <-ended
	requireAnswer(t, results[at], "Early.")
	requireAnswer(t, results[1-at], "Late.")
	models := []string{w.Site.Prompts()[0].Model, w.Site.Prompts()[1].Model}
	slices.Sort(models)
	if !slices.Equal(models, []string{"gpt-5", "gpt-5-thinking"}) {
		t.Errorf("the site was asked with the models %q", models)
	}
}
