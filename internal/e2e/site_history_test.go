package e2e_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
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

var fourSites = []string{fixtures.ChatGPT, fixtures.Gemini, fixtures.Grok, fixtures.Claude}

// sendAside starts a send, and returns what ends it.
func sendAside(w *testworld.World, client *webai.Client, vendor, prompt string) (interrupt func()) {
	ctx, cancel := context.WithCancel(w.Ctx)
	var send sync.WaitGroup
	send.Go(func() { client.Send(ctx, webai.Request{Prompt: prompt, Vendor: vendor}, webai.Options{}) })
	return func() {
		cancel()
		send.Wait()
	}
}

// loseAtTheClick sends a prompt, and takes away its caller and its tab before the site has replied.
func loseAtTheClick(w *testworld.World, client *webai.Client, vendor, prompt string) (string, *fixtures.Reply) {
	return atTheClick(w, client, vendor, prompt, func(tab string) { w.Must(w.Browser.CloseTab(w.Ctx, tab)) })
}

// atTheClick sends a prompt, and takes away its caller and does something to its tab before the site has replied.
func atTheClick(w *testworld.World, client *webai.Client, vendor, prompt string, do func(tab string)) (string, *fixtures.Reply) {
	accept, before := make(chan struct{}), len(w.Site.Prompts())
	w.Site.Set(func(o *fixtures.Options) { o.Accept.Until = accept })
	interrupt := sendAside(w, client, vendor, prompt)
	w.Must(w.Site.Wait(w.Ctx, func() bool { return len(w.Site.Prompts()) > before }))
	interrupt()
	newest, err := client.Sessions(w.Ctx, webai.Filter{Limit: 1})
	w.Must(err)
	do(newest[0].TargetID)
	close(accept)
	return newest[0].SessionID, w.Reply()
}

func TestLostTabIsFoundInTheHistory(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	w.Site.Set(func(o *fixtures.Options) { o.OtherTransport = true })
	for _, vendor := range fourSites {
		w.Site.Earlier(vendor, fixtures.Exchange{Prompt: "Name a lake", Answer: "Ladoga."}).Backdate(time.Minute)
		id, reply := loseAtTheClick(w, client, vendor, "Name a lake")
		w.Site.Earlier(vendor, fixtures.Exchange{Prompt: "Name a lake!", Answer: "Onega."})
		reply.Finish("Baikal.")
		result := client.Poll(w.Ctx, id, webai.Options{})
		requireAnswer(t, result, "Baikal.")
		if !carriesWarning(result, ledger.FoundInHistory) || result.URL != reply.URL() {
			t.Errorf("%s: got %s with the warnings %q", vendor, result.URL, result.Warnings)
		}
	}
}

func TestHistoryThatCannotBeAskedEndsNothing(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	id, reply := loseAtTheClick(w, client, fixtures.Grok, "Name a lake")
	reply.Finish("Baikal.")
	for _, c := range []struct {
		status int
		state  session.State
	}{{http.StatusBadGateway, session.Submitting}, {http.StatusNotFound, session.Unconfirmed}} {
		w.Site.Set(func(o *fixtures.Options) { o.HistoryStatus = c.status })
		requireFailure(t, client.Poll(w.Ctx, id, webai.Options{}), ledger.CommitUnverified, c.state)
	}
	w.Site.Set(func(o *fixtures.Options) { o.HistoryStatus = 0 })
	requireAnswer(t, client.Resume(w.Ctx, id, webai.Options{}), "Baikal.")
}

func TestTabTakenBeforeItsURLTellsWhatTheSearchFound(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	const elsewhere = "https://notes.example.test/"
	var taken string
	id, reply := atTheClick(w, client, fixtures.Grok, "Name a lake", func(tab string) {
		taken = tab
		w.Must(w.Browser.Navigate(w.Ctx, tab, elsewhere))
	})
	reply.Finish("Baikal.")
	for _, c := range []struct {
		status     int
		says, hint string
	}{
		{http.StatusBadGateway, "cannot be searched now", "webai poll --session " + id + " --navigate"},
		{http.StatusNotFound, "does not single it out", "webai adopt URL"},
	} {
		w.Site.Set(func(o *fixtures.Options) { o.HistoryStatus = c.status })
		result := client.Poll(w.Ctx, id, webai.Options{Navigate: true})
		requireFailure(t, result, ledger.CommitUnverified, session.Submitting)
		if !strings.Contains(result.Error.Message, c.says) || !strings.Contains(result.Error.RetryHint, c.hint) {
			t.Errorf("HTTP %d: got %q with the hint %q", c.status, result.Error.Message, result.Error.RetryHint)
		}
	}
	w.Site.Set(func(o *fixtures.Options) { o.HistoryStatus = 0 })
	requireAnswer(t, client.Poll(w.Ctx, id, webai.Options{Navigate: true}), "Baikal.")
	if shows := w.Probe(taken).URL; shows != elsewhere {
		t.Errorf("the user's tab shows %q", shows)
	}
}

func TestRequestNamesTheConversation(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	w.Site.Set(func(o *fixtures.Options) { o.Naming.Until, o.HistoryStatus = make(chan struct{}), http.StatusNotFound })
	for _, vendor := range fourSites[1:] {
		interrupt := sendAside(w, client, vendor, "Name a lake")
		reply := w.Reply()
		open := untilPromised(t, w, client)
		interrupt()
		w.Must(w.Browser.CloseTab(w.Ctx, open.TargetID))
		reply.Finish("Baikal.")
		requireAnswer(t, client.Poll(w.Ctx, open.SessionID, webai.Options{}), "Baikal.")
	}
}

func TestHistoryAndAllTurns(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	for _, vendor := range fourSites {
		for at := range 55 {
			w.Site.Earlier(vendor, fixtures.Exchange{Prompt: fmt.Sprint("Chat ", at), Answer: "Yes."})
		}
		stopped := w.Site.Ask(vendor, "Prompt 0")
		stopped.Say("Hal")
		stopped.Interrupt()
		reply := stopped
		for at := 1; at < 17; at++ {
			reply = reply.AskAgain(fmt.Sprint("Prompt ", at))
			reply.Finish(fmt.Sprint("Answer ", at))
		}
		listed, err := client.History(w.Ctx, vendor, 52)
		if err != nil || len(listed) != 52 || listed[0].URL != reply.URL() || listed[51].Title != "Chat 4" || listed[51].UpdatedAt.IsZero() {
			t.Fatalf("%s: listed %v, %v", vendor, listed, err)
		}

		reads := w.Site.RecordReads()
		result := client.Adopt(w.Ctx, webai.Request{URL: reply.URL(), AllTurns: true}, webai.Options{})
		requireAnswer(t, result, "Answer 16")
		if spent := w.Site.RecordReads() - reads; spent != 1 || len(result.Warnings) != 1 || !carriesWarning(result, ledger.PartUnread) {
			t.Errorf("%s: %d reads of the record, and the warnings %q", vendor, spent, result.Warnings)
		}
		for at := 15; at >= 0; at-- {
			if result = client.Show(w.Ctx, result.Parent); at > 0 {
				requireAnswer(t, result, fmt.Sprint("Answer ", at))
			}
		}
		if result.State != session.Cancelled || result.Parent != "" || result.Title != "Prompt 0" {
			t.Errorf("%s: the thread begins with %+v", vendor, result)
		}
	}
}

func TestAllTurnsWaitsForTheLastAnswer(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	reply := w.Site.Earlier(fixtures.Claude, fixtures.Exchange{Prompt: "Name a fruit", Answer: "Quince."}).AskAgain("And a metal")
	request := webai.Request{URL: reply.URL(), AllTurns: true}
	requireFailure(t, client.Adopt(w.Ctx, request, webai.Options{NoRecord: true}), ledger.Invalid, "")
	open := client.Adopt(w.Ctx, request, webai.Options{Once: true})
	if open.State != session.Sent {
		t.Fatalf("got %+v while the last answer is being written", open)
	}
	reply.Finish("Zinc.")
	requireAnswer(t, client.Poll(w.Ctx, open.SessionID, webai.Options{}), "Zinc.")
}

func TestOtherTransport(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	w.Site.Auto(func(reply *fixtures.Reply) { reply.Finish("Quince.") })
	for _, vendor := range fourSites[1:] {
		request := webai.Request{Prompt: "Name a fruit", Vendor: vendor}
		w.Site.Set(func(o *fixtures.Options) { o.OtherTransport, o.Limited = true, false })
		requireAnswer(t, client.Query(w.Ctx, request, webai.Options{}), "Quince.")
		w.Site.Set(func(o *fixtures.Options) { o.Limited = true })
		requireFailure(t, client.Query(w.Ctx, request, webai.Options{}), ledger.RateLimited, session.Failed)
	}
}

func TestTemporaryChat(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	w.Site.Auto(func(reply *fixtures.Reply) { reply.Finish("To " + reply.Prompt) })
	requests := []webai.Request{{URL: "https://chatgpt.com/?temporary-chat=true"}}
	for _, vendor := range fourSites {
		requests = append(requests, webai.Request{Vendor: vendor, Temporary: true})
	}
	var result webai.Result
	for at, request := range requests {
		request.Prompt = fmt.Sprint("secret ", at)
		result = client.Query(w.Ctx, request, webai.Options{})
		requireAnswer(t, result, "To "+request.Prompt)
		if result.URL != "" || (result.Vendor != fixtures.Gemini && result.Evidence.Source != "record") {
			t.Errorf("%+v: got the URL %q, from %+v", request, result.URL, result.Evidence)
		}
	}
	result = client.Query(w.Ctx, webai.Request{Prompt: "more", Session: result.SessionID}, webai.Options{})
	requireAnswer(t, result, "To more")
	if slices.ContainsFunc(w.Site.Prompts(), func(prompt fixtures.Prompt) bool { return !prompt.Temporary }) {
		t.Errorf("a prompt went to an ordinary chat: %+v", w.Site.Prompts())
	}
}

func TestNoTemporaryChatGetsNothingSent(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	w.Site.Auto(func(reply *fixtures.Reply) { reply.Finish("Kept.") })
	w.Site.Set(func(o *fixtures.Options) { o.NoTemporaryChats = true })
	for _, vendor := range []string{fixtures.ChatGPT, fixtures.Gemini} {
		requireFailure(t, client.Query(w.Ctx, webai.Request{Prompt: "secret", Vendor: vendor, Temporary: true}, webai.Options{}), ledger.DestinationMismatch, session.Failed)
	}
	kept := w.Site.Earlier(fixtures.Grok, fixtures.Exchange{Prompt: "Hi", Answer: "Hello."})
	requireFailure(t, client.Query(w.Ctx, webai.Request{Prompt: "secret", URL: kept.URL(), Temporary: true}, webai.Options{}), ledger.Invalid, "")
	if prompts := w.Site.Prompts(); len(prompts) > 0 {
		t.Errorf("sent %+v", prompts)
	}
}

func TestGeminiRecordOrElseItsPage(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	image := fixtures.PNG(600)
	w.Site.Auto(func(reply *fixtures.Reply) {
		reply.Image(image)
		reply.Recorded("*   __Two__", nil)
		reply.Finish("Two")
	})
	for status, want := range map[int]string{http.StatusOK: "*   __Two__", http.StatusNotFound: "Two"} {
		w.Site.Set(func(o *fixtures.Options) { o.RecordStatus = status })
		result := client.Query(w.Ctx, webai.Request{Prompt: fmt.Sprint(status), URL: "https://gemini.google.com/u/1/app"}, webai.Options{})
		requireAnswer(t, result, want)
		var images []string
		for _, artifact := range result.Artifacts {
			if artifact.Kind == session.Image {
				images = append(images, contentsByLabel(t, result)[artifact.Label])
			}
		}
		if carriesWarning(result, ledger.RecordUnavailable) != (status != http.StatusOK) || !slices.Equal(images, []string{string(image)}) {
			t.Errorf("HTTP %d: %d images, and the warnings %q", status, len(images), result.Warnings)
		}
	}
	if !slices.ContainsFunc(w.Site.Requests(), func(request fixtures.Request) bool { return request.Query == "alr=yes" }) {
		t.Error("the original image was not asked for")
	}
}
