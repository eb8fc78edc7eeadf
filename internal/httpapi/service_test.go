package httpapi

import (
	"bytes"
	"encoding/json"
	"fmt"
	"mime/multipart"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
)

func echo(reply *fixtures.Reply) { reply.Finish("Answer to " + reply.Prompt) }

func mustHold(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func TestTheAPI(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Engine()
	s := startService(t, client, Config{})

	t.Run("uploads go in, and artifacts come out as downloads", func(t *testing.T) {
		c := caller{t, s.url}
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		must(t, form.WriteField("request", `{"uploads":[{"name":"../one.txt","data":"b25l"}],"context":[{"path":"src/[id].go","content":"package a"}]}`))
		must(t, form.WriteField("prompt", "A confidential plan"))
		file, err := form.CreateFormFile("file", "two.bin")
		must(t, err)
		fmt.Fprint(file, "\x00\xff")
		must(t, form.Close())
		id := c.submit(body.String(), "Content-Type", form.FormDataContentType())
		reply := w.Reply()
		mustHold(t, reply.Prompt, "A confidential plan", "## File: src/[id].go", "package a")
		if diff := cmp.Diff([]fixtures.Upload{{Name: "one.txt", Bytes: []byte("one")}, {Name: "two.bin", Bytes: []byte("\x00\xff")}}, reply.Files); diff != "" {
			t.Error(diff)
		}
		answer := "**Bold** " + reply.File("page.html", []byte("<script>1</script>"))
		reply.Finish(answer)
		path := "/v1/sessions/" + id
		mustHold(t, c.call("GET", path+"/events", "").body, "id: 1\ndata: {", `"event":"sent"`, `"event":"complete"`)
		c.expectAnswer(id, answer)
		if rest := c.call("GET", path+"/events?follow=false", "", "Last-Event-ID", "1").body; strings.Contains(rest, "id: 1\n") || !strings.Contains(rest, "id: 2\n") {
			t.Errorf("after the first event come:\n%s", rest)
		}
		part := c.call("GET", path+"/artifacts/page.html", "", "Range", "bytes=1-6")
		if c.expect(part, http.StatusPartialContent, ""); part.body != "script" {
			t.Errorf("the range is %q", part.body)
		}
		mustHold(t, fmt.Sprint(part.header), "Content-Disposition:[attachment", "Content-Security-Policy:[sandbox", "nosniff")
		c.expect(c.call("GET", path+"/artifacts/..%2F..%2Fwebai.db", ""), http.StatusNotFound, ledger.SessionNotFound)
		mustHold(t, c.call("GET", path+"/rendered", "").body, "<strong>Bold</strong>")
		mustHold(t, c.call("GET", "/v1/leases", "").body, `"liveness":"alive"`)
		mustHold(t, c.call("GET", "/v1/doctor", "").body, `"name":"store"`)
		mustHold(t, c.call("GET", "/v1/sessions?search=confidential", "").body, id)
	})

	t.Run("a moved tab is left, and the conversation reopened", func(t *testing.T) {
		c := caller{t, s.url}
		id := c.submit(`{"prompt":"Moved"}`)
		reply := w.Reply()
		awaitEvent(w, client, id, "sent")
		tab := client.Show(w.Ctx, id).TargetID
		must(t, w.Browser.Navigate(w.Ctx, tab, "https://news.example.test/"))
		reply.Finish("Found.")
		if result := c.expectAnswer(id, "Found."); result.TargetID == tab || w.Probe(tab).URL != "https://news.example.test/" {
			t.Errorf("the user's tab was used: %+v", result)
		}
	})

	t.Run("a late answer is resumed", func(t *testing.T) {
		c := caller{t, s.url}
		id := c.submit(`{"prompt":"Late","timeout":"1s"}`)
		reply := w.Reply()
		c.expect(c.call("GET", "/v1/sessions/"+id+"?wait=60", ""), http.StatusOK, ledger.Budget)
		successor := c.call("POST", "/v1/sessions/"+id+"/resume", "")
		c.expect(successor, http.StatusAccepted, "")
		reply.Finish("At last.")
		c.expectAnswer(successor.SessionID, "At last.")
	})

	t.Run("metrics count, and logs tell no secret", func(t *testing.T) {
		mustHold(t, caller{t, s.url}.call("GET", "/metrics", "", "Authorization", "").body,
			`webai_sessions_total{outcome="complete",vendor="chatgpt"}`, `webai_sessions_total{outcome="unconfirmed",vendor="chatgpt"} 1`, `webai_finish_lag_seconds_sum `)
		s.stop()
		log, err := os.ReadFile(s.log)
		must(t, err)
		mustHold(t, string(log), "session ended", "POST /v1/sessions")
		for _, secret := range []string{"confidential", testToken, fixtures.AccessToken} {
			if strings.Contains(string(log), secret) {
				t.Errorf("the log holds %q", secret)
			}
		}
	})
}

func TestJobsKeepTheirOrderThroughAnOutageAndARestart(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Site.Auto(echo)
	threeTabs := func(config *contract.Config) { config.Tabs.ActivePerVendor = 3 }
	must(t, w.Proxy.SetMode(fixtures.Refusing))
	client := w.Engine(threeTabs)
	s := startService(t, client, Config{})
	want := []string{"job 0", "job 1", "job 2", "job 3", "job 4"}
	var requests []map[string]string
	for _, prompt := range want {
		requests = append(requests, map[string]string{"prompt": prompt})
	}
	batch, _ := json.Marshal(map[string]any{"requests": requests})
	jobs := s.call("POST", "/v1/batches", string(batch)).Results
	awaitEvent(w, client, jobs[0].SessionID, string(ledger.LivenessUnverified))
	s.stop()

	must(t, w.Proxy.SetMode(fixtures.Up))
	s = startService(t, w.Engine(threeTabs), Config{})
	for at, job := range jobs {
		s.expectAnswer(job.SessionID, "Answer to "+want[at])
	}
	if got := w.Site.Prompts(); !slices.EqualFunc(got, want, func(p fixtures.Prompt, text string) bool { return p.Text == text }) {
		t.Errorf("the site got %v", got)
	}
}

func TestAJobWaitsOutTheBreaker(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Site.Auto(echo)
	w.Site.Set(func(o *fixtures.Options) { o.Limited = true })
	client := w.Engine()
	s := startService(t, client, Config{})
	logged := func(text string) bool {
		log, _ := os.ReadFile(s.log)
		return strings.Contains(string(log), text)
	}
	for _, id := range []string{s.submit(`{"prompt":"a"}`), s.submit(`{"prompt":"b"}`), s.submit(`{"prompt":"c"}`)} {
		// A session shows as ended just before its worker tells the breaker, and is logged after.
		for counted := false; !counted; counted = logged(`msg="session ended" session=` + id) {
			if got := s.call("GET", "/v1/sessions/"+id+"?wait=2m", ""); !ledger.Is(got.Err(), ledger.RateLimited) || w.Ctx.Err() != nil {
				t.Fatalf("under a limit, got %s", got.body)
			}
		}
	}
	w.Site.Set(func(o *fixtures.Options) { o.Limited = false })
	held := s.submit(`{"prompt":"held"}`)
	for waits := false; !waits; waits = logged("session=" + held + " state=queued code=" + string(ledger.RateLimited)) {
		if got := s.call("GET", "/v1/sessions/"+held+"?wait=50ms", ""); got.Status != contract.StatusQueued || w.Ctx.Err() != nil {
			t.Fatalf("under the hold, got %s", got.body)
		}
	}
	s.expectAnswer(s.submit(`{"prompt":"other","vendor":"claude"}`), "Answer to other")
	_, err := client.Browsers.Login(w.Ctx, "chatgpt")
	must(t, err)
	s.expectAnswer(held, "Answer to held")
}
