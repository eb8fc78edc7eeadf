//go:build unix

package httpapi

import (
	"net/http"
	"syscall"
	"testing"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

func TestSessionsOutliveTheService(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Write("home/config.toml", "send_gap = 0\n[tabs]\nactive_per_vendor = 2\n")
	client := w.Engine()

	// SIGTERM comes between the click and the anchor.
	accept := make(chan struct{})
	w.Site.Set(func(o *fixtures.Options) { o.Accept.Until = accept })
	serve := startProcess(t, w)
	first := serve.submit(`{"prompt":"first"}`)
	must(t, w.Site.Wait(w.Ctx, func() bool { return len(w.Site.Prompts()) == 1 }))
	stream, err := http.NewRequestWithContext(w.Ctx, "GET", serve.url+"/v1/sessions/"+first+"/events", nil)
	must(t, err)
	stream.Header.Set("Authorization", "Bearer "+testToken)
	events, err := http.DefaultClient.Do(stream)
	must(t, err)
	defer events.Body.Close()
	must(t, serve.Process.Signal(syscall.SIGTERM))
	for buffer := make([]byte, 1024); err == nil; { // The drain ends the stream.
		_, err = events.Body.Read(buffer)
	}
	close(accept)
	must(t, serve.Wait())
	if left := client.Show(w.Ctx, first); left.State != session.Sent || left.URL == "" {
		t.Fatalf("the drain left %+v", left)
	}
	reply := w.Reply()

	// kill -9 comes with one job in mid-answer, and one taken that waits for a tab.
	serve = startProcess(t, w)
	second, third := serve.submit(`{"prompt":"second"}`), serve.submit(`{"prompt":"third"}`)
	other := w.Reply()
	awaitEvent(w, client, second, "sent")
	for attended := false; !attended; {
		attended, err = client.HasLiveClaim(w.Ctx, third)
		must(t, err)
		must(t, w.Ctx.Err())
		serve.call("GET", "/v1/sessions/"+third+"?wait=50ms", "")
	}
	serve.kill()
	echo(reply)
	echo(other)
	w.Site.Auto(echo)
	serve = startProcess(t, w)
	for id, prompt := range map[string]string{first: "first", second: "second", third: "third"} {
		serve.expectAnswer(id, "Answer to "+prompt)
	}
}

func TestTheServiceTakesOverFromAFrozenPoll(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Env = []string{"WEBAI_HEARTBEAT_S=1"}
	client := w.Engine()
	sent, reply := w.Send(client, contract.Request{Prompt: "frozen"}, contract.Options{})
	// The poll comes first, or the claim might be that of the service's own look.
	poll := w.Start("poll", "--session", sent.SessionID)
	must(t, w.Proxy.Wait(w.Ctx, func() bool {
		attended, _ := client.HasLiveClaim(w.Ctx, sent.SessionID)
		return attended
	}))
	serve := startProcess(t, w)
	// Holding the lock meanwhile makes sure that it is not stopped inside a transaction.
	db, _, err := client.Database(w.Ctx)
	must(t, err)
	tx, err := db.BeginTx(w.Ctx, nil)
	must(t, err)
	must(t, poll.Process.Signal(syscall.SIGSTOP))
	must(t, tx.Rollback())
	awaitEvent(w, client, sent.SessionID, string(ledger.WatcherReplaced))
	if exit := poll.Wait(); exit != -1 {
		t.Errorf("the frozen poll exited with %d, and was not killed", exit)
	}
	echo(reply)
	serve.expectAnswer(sent.SessionID, "Answer to frozen")
}
