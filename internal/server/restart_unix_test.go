//go:build unix

package server

import (
	"net/http"
	"syscall"
	"testing"

	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/inside"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/session"
)

func TestSessionsOutliveTheService(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Write("home/config.toml", "send_gap = 0\n[tabs]\nactive_per_vendor = 2\n")
	client := w.Client()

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
		attended, err = client.Inside(inside.Pass).Attended(w.Ctx, third)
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
