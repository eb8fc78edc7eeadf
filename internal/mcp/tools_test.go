package mcp_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/session"
)

func TestStdio(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	h := overStdio(t, w, "")
	testTools(t, w, h)

	t.Run("files, context and out", func(t *testing.T) {
		w.Write("repo/main.go", "package main\n")
		w.Write("repo/old.go", "package old\n")
		w.Write("repo/.env", "KEY=hunter2\n")
		with := arguments{
			"prompt": "Review", "dir": filepath.Join(w.Dir, "repo"), "context": []string{"."}, "contextExclude": []string{"old.go"},
			"files": []string{w.Write("data.csv", "a,b\n")}, "out": filepath.Join(w.Dir, "out"), "wait": 0, "dryRun": true,
		}
		if dry := h.call(t, "ask", with); dry.failed || dry.SessionID != "" || !strings.Contains(dry.text, "Context: main.go") || !strings.Contains(dry.text, ".env") {
			t.Fatalf("the dry run gave:\n%s", dry.text)
		}
		with["dryRun"] = false
		asked, reply := h.call(t, "ask", with), w.Reply()
		if !strings.Contains(reply.Prompt, "package main") || strings.Contains(reply.Prompt, "package old") || strings.Contains(reply.Prompt, "hunter2") || len(reply.Files) != 1 {
			t.Errorf("the site got %d files and:\n%s", len(reply.Files), reply.Prompt)
		}
		reply.Finish("Fine.")
		h.follow(t, asked, "poll").wantAnswer(t, "Fine.")
		if copies, err := os.ReadDir(filepath.Join(w.Dir, "out")); len(copies) != 1 {
			t.Errorf("out has %v (%v), want the one transcript", copies, err)
		}
	})

	t.Run("a moved tab is no error, and poll reopens it", func(t *testing.T) {
		sent, reply := h.call(t, "send", arguments{"prompt": "Moved"}), w.Reply()
		w.Must(w.Browser.Navigate(w.Ctx, sent.TargetID, "https://elsewhere.example.test/"))
		moved := h.follow(t, sent, "poll")
		if moved.failed || moved.Status != contract.StatusTargetMismatch {
			t.Fatalf("isError %v, status %s", moved.failed, moved.Status)
		}
		reply.Finish("Found.")
		h.follow(t, moved, "poll").wantAnswer(t, "Found.")
	})

	t.Run("a later server picks a session up", func(t *testing.T) {
		sent, reply := h.call(t, "send", arguments{"prompt": "Outlive"}), w.Reply()
		h.quit()
		reply.Finish("Still here.")
		// This host is from before resource links.
		got := overStdio(t, w, "2025-03-26").follow(t, sent, "poll")
		if got.wantAnswer(t, "Still here."); len(got.links) != 0 || len(got.Resources) != 1 {
			t.Errorf("%d links and %d resources, want 0 and 1", len(got.links), len(got.Resources))
		}
	})
}

func TestHTTP(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	h := overHTTP(t, w, "")
	testTools(t, w, h)

	t.Run("no argument names a path", func(t *testing.T) {
		path, before := w.Write("private.txt", "private"), len(w.Site.Prompts())
		for name, value := range (arguments{"files": []string{path}, "Files": []string{path}, "context": []string{path}, "dir": w.Dir, "out": w.Dir, "dryRun": true}) {
			h.call(t, "ask", arguments{"prompt": "Read it", name: value}).wantError(t, name)
		}
		id := h.call(t, "list_sessions", nil).Sessions[0].SessionID
		h.call(t, "poll", arguments{"sessionId": id, "out": w.Dir}).wantError(t, "out")
		if sent := len(w.Site.Prompts()) - before; sent != 0 {
			t.Errorf("%d prompts were sent", sent)
		}
	})

	t.Run("a host with a handshake polls what the CLI sent, and gets links", func(t *testing.T) {
		sent, reply := w.Send(w.Engine(), contract.Request{Prompt: "From elsewhere"}, contract.Options{})
		reply.Finish("Taken on.")
		got := overHTTP(t, w, "2025-06-18").call(t, "poll", arguments{"sessionId": sent.SessionID})
		if got.wantAnswer(t, "Taken on."); len(got.links) == 0 {
			t.Errorf("no links in:\n%s", got.text)
		}
	})
}

// testTools holds both transports to the same behaviour.
func testTools(t *testing.T, w *testworld.World, h *host) {
	t.Run("a short wait interrupts no send, and files are resources", func(t *testing.T) {
		asked := h.call(t, "ask", arguments{
			"prompt": "Chart it", "wait": 0, "timeout": "2h", "idleTimeout": 600, "label": "charts",
			"uploads": []arguments{{"name": "a.txt", "text": "é"}, {"name": "b.bin", "data": "AP8="}},
		})
		if asked.failed || asked.SessionID == "" || asked.AnswerText != nil {
			t.Fatalf("isError %v in:\n%s", asked.failed, asked.text)
		}
		reply, picture := w.Reply(), fixtures.PNG(8)
		if len(reply.Files) != 2 || string(reply.Files[0].Bytes) != "é" || string(reply.Files[1].Bytes) != "\x00\xff" {
			t.Errorf("the site got the files %+v", reply.Files)
		}
		reply.Image(picture)
		reply.Finish("See " + reply.File("q1 & q2=é.csv", []byte("a,b\n")))
		got := h.follow(t, asked, "poll")
		if got.failed || len(got.links) != 3 {
			t.Fatalf("%d links in:\n%s", len(got.links), got.text)
		}
		for _, link := range got.links {
			read, err := h.ReadResource(w.Ctx, &mcp.ReadResourceParams{URI: link.URI})
			if err != nil {
				t.Fatalf("%s: %v", link.URI, err)
			}
			content := read.Contents[0]
			if strings.HasSuffix(link.Name, ".csv") != (content.Text == "a,b\n") || (link.MIMEType == "image/png") != bytes.Equal(content.Blob, picture) {
				t.Errorf("%s holds %+v", link.Name, content)
			}
		}
		if _, err := h.ReadResource(w.Ctx, &mcp.ReadResourceParams{URI: "webai://sessions/" + got.SessionID + "/artifacts/..%2F..%2Fwebai.db"}); err == nil {
			t.Error("a label that the session does not have was read")
		}
		if listed := h.call(t, "list_sessions", arguments{"label": "charts"}); len(listed.Sessions) != 1 || !strings.Contains(listed.text, got.SessionID) {
			t.Errorf("listed:\n%s", listed.text)
		}
	})

	t.Run("progress names the session, which outlives a cancelled call", func(t *testing.T) {
		ctx, cancel := context.WithCancel(w.Ctx)
		defer cancel()
		params := &mcp.CallToolParams{Name: "ask", Arguments: arguments{"prompt": "Slowly"}}
		params.SetProgressToken("p")
		go func() { _, _ = h.CallTool(ctx, params) }()
		reply, note := w.Reply(), ""
		reply.Say("One")
		for !strings.HasSuffix(note, ": sent") {
			select {
			case note = <-h.progress:
			case <-ctx.Done():
				t.Fatalf("the last progress was %q", note)
			}
		}
		cancel()
		reply.Finish(" two.")
		h.call(t, "poll", arguments{"sessionId": strings.TrimSuffix(strings.Fields(note)[1], ":")}).wantAnswer(t, "One two.")
	})

	t.Run("stop", func(t *testing.T) {
		sent, reply := h.call(t, "send", arguments{"prompt": "Go on for ever"}), w.Reply()
		if sent.failed || sent.State != session.Sent || sent.URL != reply.URL() {
			t.Fatalf("send gave:\n%s", sent.text)
		}
		if stopped := h.call(t, "stop", arguments{"sessionId": sent.SessionID}); stopped.failed || stopped.State != session.Cancelled {
			t.Errorf("stop gave:\n%s", stopped.text)
		}
		h.follow(t, sent, "poll").wantError(t, "session.cancelled")
	})

	t.Run("resume", func(t *testing.T) {
		sent, reply := h.call(t, "send", arguments{"prompt": "Be late", "idleTimeout": 0.3}), w.Reply()
		ended := h.follow(t, sent, "poll")
		ended.wantError(t, "deadline_timeout")
		reply.Finish("Late.")
		h.follow(t, ended, "resume").wantAnswer(t, "Late.")
	})

	t.Run("a repeated batch sends only what is new", func(t *testing.T) {
		w.Site.Auto(func(reply *fixtures.Reply) { reply.Finish("Re: " + reply.Prompt) })
		defer w.Site.Auto(nil)
		h.call(t, "batch", arguments{"prompts": []string{"Never", " "}}).wantError(t, "prompt 2")
		prompts := []string{"Beta", "Alpha"}
		first := h.call(t, "batch", arguments{"prompts": prompts[1:]})
		second := h.call(t, "batch", arguments{"prompts": prompts})
		if len(first.Sessions) != 1 || len(second.Sessions) != 2 || first.Sessions[0].SessionID != second.Sessions[1].SessionID {
			t.Fatalf("the batches gave:\n%s\n%s", first.text, second.text)
		}
		for at, listed := range second.Sessions {
			h.call(t, "poll", arguments{"sessionId": listed.SessionID}).wantAnswer(t, "Re: "+prompts[at])
		}
		if slices.ContainsFunc(w.Site.Prompts(), func(p fixtures.Prompt) bool { return p.Text == "Never" }) {
			t.Error("a prompt of the refused batch was sent")
		}
	})

	t.Run("a repeated batch sends what a usage limit refused, once", func(t *testing.T) {
		w.Site.Auto(func(reply *fixtures.Reply) { reply.Finish("At last.") })
		defer w.Site.Auto(nil)
		with := arguments{"prompts": []string{"Limited"}}
		before := len(w.Site.Prompts())
		w.Site.Set(func(o *fixtures.Options) { o.Limited = true })
		refused := h.follow(t, h.call(t, "batch", with), "poll")
		w.Site.Set(func(o *fixtures.Options) { o.Limited = false })
		refused.wantError(t, "provider.rate-limited")
		for range 2 {
			h.follow(t, h.call(t, "batch", with), "poll").wantAnswer(t, "At last.")
		}
		if sent := len(w.Site.Prompts()) - before; sent != 1 {
			t.Errorf("the site took the prompt %d times", sent)
		}
	})

	t.Run("bad input", func(t *testing.T) {
		h.call(t, "ask", arguments{"prompt": " "}).wantError(t, "input.prompt-missing")
		h.call(t, "ask", arguments{"prompt": "Hi", "vendor": "nobody"}).wantError(t, "input.invalid")
		h.call(t, "ask", arguments{"prompt": "Hi", "wait": "soon"}).wantError(t, "not a duration")
		h.call(t, "ask", arguments{"prompt": "Hi", "modle": "pro"}).wantError(t, "modle")
		h.call(t, "poll", arguments{"sessionId": "7ZZZZZ"}).wantError(t, "input.session-not-found")
		h.call(t, "batch", arguments{"prompts": []string{}}).wantError(t, "1 to 100")
		h.call(t, "list_sessions", arguments{"status": "odd"}).wantError(t, "not a status")
	})
}
