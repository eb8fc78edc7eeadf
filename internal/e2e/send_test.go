package e2e_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

func echoFirstWord(reply *fixtures.Reply) {
	reply.Finish("Got " + strings.Fields(reply.Prompt)[0] + ".")
}

func TestLargestPromptArrivesAsGiven(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Site.Auto(echoFirstWord)
	line := "\t- *item* `x` <b>&amp;</b> 한국어 🙂 " + strings.Repeat("lorem ipsum ", 40) + "\n\n"
	prompt := "big\n" + strings.Repeat(line, webai.MaxPrompt/len(line)-1)
	prompt += strings.Repeat("x", webai.MaxPrompt-len(prompt))
	client := w.Client()

	requireFailure(t, client.Query(w.Ctx, webai.Request{Prompt: prompt + "x"}, webai.Options{}), ledger.TooLarge, "")
	result := client.Query(w.Ctx, webai.Request{Prompt: prompt}, webai.Options{})
	requireAnswer(t, result, "Got big.")
	if w.Site.Prompts()[0].Text != prompt || len(result.Warnings) > 0 {
		t.Errorf("the prompt was changed, or there are warnings: %v", result.Warnings)
	}
}

func TestChangedPrompt(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Site.Auto(echoFirstWord)
	client := w.Client()

	w.Site.Set(func(o *fixtures.Options) { o.AlterPrompt = true })
	if result := client.Query(w.Ctx, webai.Request{Prompt: "one *starred*"}, webai.Options{}); !result.OK || !carriesWarning(result, ledger.PromptAltered) {
		t.Errorf("a prompt that the site escaped gave %v and %v", result.Err(), result.Warnings)
	}
	if result := client.Query(w.Ctx, webai.Request{Prompt: "two plain"}, webai.Options{}); !result.OK || carriesWarning(result, ledger.PromptAltered) {
		t.Errorf("a prompt that the site left alone gave %v and %v", result.Err(), result.Warnings)
	}
}

func TestIdempotencyKey(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Site.Auto(echoFirstWord)
	request := webai.Request{Prompt: "once", IdempotencyKey: "k"}

	w.Site.Set(func(o *fixtures.Options) { o.SignedOut = true })
	unsent := w.Client().Query(w.Ctx, request, webai.Options{})
	requireFailure(t, unsent, ledger.LoginRequired, session.Failed)
	w.Site.Set(func(o *fixtures.Options) { o.SignedOut = false })

	results := make([]webai.Result, 3)
	var all sync.WaitGroup
	for at := range results {
		client := w.Client()
		all.Go(func() { results[at] = client.Query(w.Ctx, request, webai.Options{}) })
	}
	all.Wait()
	for _, result := range results {
		requireAnswer(t, result, "Got once.")
		if result.SessionID != results[0].SessionID || result.SessionID == unsent.SessionID {
			t.Errorf("got session %s beside %s, after the unsent %s", result.SessionID, results[0].SessionID, unsent.SessionID)
		}
	}
	w.Must(w.Proxy.SetMode(fixtures.Refusing))
	requireAnswer(t, w.Client().Query(w.Ctx, request, webai.Options{}), "Got once.")
	request.Prompt = "other"
	requireFailure(t, w.Client().Query(w.Ctx, request, webai.Options{}), ledger.IdempotencyConflict, "")
}

func TestActiveLimit(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client(func(c *webai.Config) { c.Tabs.ActivePerVendor = 1 })
	first, reply := w.Send(client, webai.Request{Prompt: "first"}, webai.Options{})

	full := client.Send(w.Ctx, webai.Request{Prompt: "second", Timeout: time.Second}, webai.Options{})
	requireFailure(t, full, ledger.Capacity, session.Failed)
	if !full.Unsent || w.Probe(first.TargetID).URL != first.URL {
		t.Errorf("the waiting send was not left unsent, or took the open session's tab")
	}

	// Nobody polls the first, so the waiting send finalizes it.
	reply.Finish("One.")
	second, _ := w.Send(client, webai.Request{Prompt: "second"}, webai.Options{})
	requireAnswer(t, client.Show(w.Ctx, first.SessionID), "One.")
	if second.TargetID != first.TargetID {
		t.Errorf("the pooled tab was not reused")
	}
}

func TestPooledTabThatTheUserTouchedIsTheirs(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	for name, touch := range map[string]func(webai.Result, *fixtures.Reply){
		"typed": func(result webai.Result, _ *fixtures.Reply) {
			w.Must(w.Browser.Evaluate(w.Ctx, result.TargetID, `document.querySelector('[data-composer-markdown]').focus(), document.execCommand('insertText', false, 'mine')`, nil))
		},
		"navigated": func(result webai.Result, _ *fixtures.Reply) {
			w.Must(w.Browser.Navigate(w.Ctx, result.TargetID, "https://bank.example.test/"))
		},
	} {
		sent, reply := w.Send(client, webai.Request{Prompt: "before " + name}, webai.Options{})
		reply.Finish("Done.")
		requireAnswer(t, client.Poll(w.Ctx, sent.SessionID, webai.Options{}), "Done.")
		touch(sent, reply)
		url := w.Probe(sent.TargetID).URL

		next, _ := w.Send(client, webai.Request{Prompt: "after " + name}, webai.Options{})
		_, err := w.Client(func(c *webai.Config) { c.Tabs.PoolTTL = 0 }).Cleanup(w.Ctx, false)
		if probe := w.Probe(sent.TargetID); err != nil || next.TargetID == sent.TargetID || probe.URL != url {
			t.Errorf("the tab that the user %s in was reused or closed: %v, %v", name, probe, err)
		}
	}
}

func TestInterruptedBeforeTheClick(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Site.Auto(echoFirstWord)
	client, tabs := w.Client(), len(w.TabIDs())
	interrupted := func(prompt string) webai.Result {
		ctx, cancel := context.WithCancel(w.Ctx)
		defer cancel()
		w.Proxy.OnCall(func(call fixtures.Call) {
			if call.Method == "Page.navigate" {
				cancel()
			}
		})
		defer w.Proxy.OnCall(nil)
		result := client.Send(ctx, webai.Request{Prompt: prompt}, webai.Options{})
		requireFailure(t, result, ledger.Interrupted, session.Queued)
		return result
	}
	abandoned, pickedUp := interrupted("abandoned"), interrupted("wanted")
	if len(w.Site.Prompts()) > 0 {
		t.Fatal("a prompt went out")
	}
	requireFailure(t, client.Poll(w.Ctx, pickedUp.SessionID, webai.Options{Once: true}), ledger.PollTimeout, session.Queued)
	requireAnswer(t, client.Poll(w.Ctx, pickedUp.SessionID, webai.Options{}), "Got wanted.")

	_, err := client.Reconcile(w.Ctx)
	w.Must(err)
	requireFailure(t, client.Show(w.Ctx, abandoned.SessionID), ledger.NeverSent, session.Failed)
	if sent, open := len(w.Site.Prompts()), len(w.TabIDs())-tabs; sent != 1 || open != 1 {
		t.Errorf("got %d prompts and %d tabs, want one of each", sent, open)
	}
}

func TestPooledTabThatASendNeverUsedIsStillOurs(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Site.Auto(echoFirstWord)
	client := w.Client()
	for _, ending := range []string{"failed", "killed"} {
		pooled := client.Query(w.Ctx, webai.Request{Prompt: "before " + ending}, webai.Options{})
		requireAnswer(t, pooled, "Got before.")
		if ending == "failed" {
			w.Proxy.Fail("Page.navigate")
			requireFailure(t, client.Send(w.Ctx, webai.Request{Prompt: ending}, webai.Options{}), ledger.Unreachable, session.Failed)
			w.Proxy.Fail()
		} else {
			w.Proxy.Stall("Page.navigate")
			calls, send := len(w.Proxy.Calls()), w.Start("send", ending)
			w.Must(w.Proxy.Wait(w.Ctx, func() bool {
				return w.Proxy.Called("Page.navigate", calls)
			}))
			send.Kill()
			w.Proxy.Stall()
		}
		_, err := w.Client(func(c *webai.Config) { c.Tabs.PoolTTL = 0 }).Reconcile(w.Ctx)
		if probe := w.Probe(pooled.TargetID); err != nil || probe.Liveness != cdp.Gone {
			t.Errorf("after a send that %s, the tab is %v: %v", ending, probe, err)
		}
	}
}

func TestSendKilledAfterTheClick(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	killed := func(vendor string) (id string, accept func() *fixtures.Reply) {
		gate, before := make(chan struct{}), len(w.Site.Prompts())
		w.Site.Set(func(o *fixtures.Options) { o.Accept = fixtures.Hold{Until: gate} })
		send := w.Start("send", "--vendor", vendor, "in doubt "+string(rune('a'+before)))
		w.Must(w.Site.Wait(w.Ctx, func() bool { return len(w.Site.Prompts()) > before }))
		send.Kill()
		open, err := client.Sessions(w.Ctx, webai.Filter{Limit: 1})
		w.Must(err)
		requireFailure(t, open[0], ledger.CommitUnverified, session.Submitting)
		return open[0].SessionID, func() *fixtures.Reply { close(gate); return w.Reply() }
	}

	for _, vendor := range []string{"chatgpt", "claude"} {
		id, accept := killed(vendor)
		requireFailure(t, client.Poll(w.Ctx, id, webai.Options{Wait: 500 * time.Millisecond}), ledger.CommitUnverified, session.Submitting)
		accept().Finish("Found.")
		requireAnswer(t, client.Poll(w.Ctx, id, webai.Options{}), "Found.")
	}

	id, accept := killed("chatgpt")
	w.Must(w.Browser.CloseTab(w.Ctx, client.Show(w.Ctx, id).TargetID))
	defer accept()
	result := client.Poll(w.Ctx, id, webai.Options{})
	requireFailure(t, result, ledger.CommitUnverified, session.Unconfirmed)
	if result.Unsent {
		t.Error("a prompt that may have gone out is said to be unsent")
	}
}

func TestRepeatedLimitsHoldNewSends(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Site.Set(func(o *fixtures.Options) { o.Limited = true })
	client, tabs := w.Client(), w.TabIDs()
	for range 3 {
		result := client.Send(w.Ctx, webai.Request{Prompt: "again"}, webai.Options{})
		if requireFailure(t, result, ledger.RateLimited, session.Failed); !result.Unsent {
			t.Fatal("a prompt that the site refused is not said to be unsent")
		}
	}
	w.Site.Set(func(o *fixtures.Options) { o.Limited = false })
	held := client.Send(w.Ctx, webai.Request{Prompt: "again"}, webai.Options{})
	if requireFailure(t, held, ledger.RateLimited, ""); held.Error.Evidence["until"] == nil || len(w.TabIDs()) != len(tabs) {
		t.Errorf("the hold does not say until when, or tabs were left: %+v", held.Error)
	}
	w.Send(client, webai.Request{Prompt: "elsewhere", Vendor: "claude"}, webai.Options{})
	_, err := client.Login(w.Ctx, "chatgpt")
	w.Must(err)
	w.Send(client, webai.Request{Prompt: "again"}, webai.Options{})
}

func TestUnknownLayoutKeepsThePage(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Site.Set(func(o *fixtures.Options) { o.UnknownLayout = true })
	result := w.Client().Send(w.Ctx, webai.Request{Prompt: "hello"}, webai.Options{})
	requireFailure(t, result, ledger.LayoutUnknown, session.Failed)
	path, _ := result.Error.Evidence["page"].(string)
	if html, err := os.ReadFile(path); err != nil || !strings.Contains(string(html), "<body") {
		t.Errorf("the page was not saved: %v", err)
	}
}

func TestManagedChrome(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	managed := func(c *webai.Config) { c.CDP, c.Headless, c.ChromeArgs = "", true, fixtures.ChromeArgs(w.Site) }
	client := w.Client(managed)
	t.Cleanup(func() { _, _ = client.StopBrowser(context.Background()) })

	if _, err := client.Cleanup(w.Ctx, false); err != nil || client.Browser(w.Ctx).Running {
		t.Fatalf("cleanup failed or started Chrome: %v", err)
	}
	sent, reply := w.Send(client, webai.Request{Prompt: "managed"}, webai.Options{})
	if address, err := cdp.Address(filepath.Join(w.Home, "chrome")); err != nil || !strings.HasPrefix(address, "127.0.0.1:") {
		t.Errorf("debugging is on %q: %v", address, err)
	}

	// As after a reboot: cleanup cannot tell, and a poll starts Chrome again.
	if status, err := client.StopBrowser(w.Ctx); err != nil || status.Running {
		t.Fatalf("Chrome did not stop: %v", err)
	}
	if report, err := client.Cleanup(w.Ctx, false); !ledger.Is(err, ledger.LivenessUnknown) || len(report.Kept) != 1 {
		t.Errorf("cleanup without Chrome gave %+v, %v", report, err)
	}
	reply.Finish("Back.")
	result := w.Client(managed).Poll(w.Ctx, sent.SessionID, webai.Options{})
	if requireAnswer(t, result, "Back."); result.Strategy != "recovered" {
		t.Errorf("the strategy is %q", result.Strategy)
	}
}
