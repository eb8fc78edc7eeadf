package httpapi

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
)

func TestThreadsTextAndDataThroughAService(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	s := startService(t, w.Engine(), Config{})
	w.Env = []string{"WEBAI_HOME=" + filepath.Join(w.Dir, "laptop"), "WEBAI_SERVER=" + s.url, "WEBAI_TOKEN=" + testToken}
	show := func(path string) (result contract.Result) {
		must(t, json.Unmarshal([]byte(s.call("GET", "/v1/sessions/"+path, "").body), &result))
		return result
	}

	s.expect(s.call("POST", "/v1/sessions", `{"prompt": "Never", "schema": {"$ref": "#"}}`), 400, ledger.Invalid)
	s.submit(`{"prompt": "As JSON", "label": "work", "schema": {"required": ["n"]}}`)
	w.Reply().Finish(`It is {"n": 1}, then.`)
	if got := show("work?wait=60"); string(got.Extracted) != `{"n":1}` || got.Prompt != "As JSON" {
		t.Fatalf("got %+v", got)
	}
	if got, exit := w.Run("poll", "work", "--extract", "code"); exit != 1 || !ledger.Is(got.Err(), ledger.NotExtractable) {
		t.Errorf("exit %d with %+v", exit, got)
	}

	if _, exit := w.Run("send", "-c", "At length"); exit != 0 {
		t.Fatalf("send exits %d", exit)
	}
	reply := w.Reply()
	reply.Say("Chapter one.")
	for show("work?wait=0.2").PartialText != "Chapter one." {
		must(t, w.Ctx.Err())
	}
	if brief := show("work?brief=true"); brief.PartialText != "" || brief.Prompt != "" || brief.SessionID == "" {
		t.Errorf("a brief read gave %+v", brief)
	}
	watch := w.Start("watch", "work", "--timeout", "1")
	if exit := watch.Wait(); exit != 3 || strings.Count(watch.Out.String(), `"keep":0,"text":"Chapter one."`) != 1 {
		t.Errorf("watch exits %d:\n%s", exit, &watch.Out)
	}
	reply.Finish(" " + reply.File("a.csv", []byte("1,2")))
	id := show("last?wait=60").SessionID

	document := s.call("GET", "/v1/sessions/work/thread?format=markdown", "").body
	for _, want := range []string{"## Prompt 1\n\nAs JSON", "It is {", "## Prompt 2\n\nAt length", "File: a.csv"} {
		mustHold(t, document, want)
	}
	s.expect(s.call("GET", "/v1/sessions/work/thread?format=pdf", ""), 400, ledger.Invalid)
	s.expect(s.call("GET", "/v1/sessions/nothing/thread", ""), 404, ledger.SessionNotFound)
	export := w.Start("sessions", "export", "work", "--out", "thread")
	if exit := export.Wait(); exit != 0 {
		t.Fatalf("export exits %d: %s", exit, &export.Err)
	}
	if data, err := os.ReadFile(filepath.Join(w.Dir, "thread", "002-"+id, "a.csv")); string(data) != "1,2" {
		t.Errorf("the exported file holds %q (%v)", data, err)
	}
}
