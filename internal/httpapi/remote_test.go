package httpapi

import (
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
)

func TestTheCommandLineThroughAService(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	s := startService(t, w.Engine(), Config{})
	laptop := filepath.Join(w.Dir, "laptop")
	w.Env = []string{"WEBAI_HOME=" + laptop, "WEBAI_CDP=" + t.TempDir(), "WEBAI_SERVER=" + s.url, "WEBAI_TOKEN=" + testToken}
	expect := func(t *testing.T, exit int, code ledger.Code, args ...string) contract.Result {
		t.Helper()
		result, got := w.Run(args...)
		if got != exit || (code != "" && !ledger.Is(result.Err(), code)) {
			t.Fatalf("%v exits %d with %+v, want %d %s", args, got, result.Error, exit, code)
		}
		return result
	}
	read := func(t *testing.T, path string) string {
		t.Helper()
		data, err := os.ReadFile(path)
		must(t, err)
		return string(data)
	}
	var id string

	t.Run("files go up and come down", func(t *testing.T) {
		w.Write("in/a.csv", "1,2")
		w.Write("src/main.go", "package main")
		w.Write("src/.env", "SECRET=1")
		w.Write("out/a b.csv", "mine")
		query := w.Start("query", "Clean", "--file", "in/*.csv", "--context", "src", "--out", "out", "--output-image", "cat.png", "--json")
		reply := w.Reply()
		if mustHold(t, reply.Prompt, "package main"); len(reply.Files) != 1 || string(reply.Files[0].Bytes) != "1,2" {
			t.Errorf("the site got %v", reply.Files)
		}
		reply.Image(fixtures.PNG(300))
		reply.Finish(reply.File("a b.csv", []byte("3,4")))
		result, exit := query.Result()
		if id = result.SessionID; exit != 0 || len(result.Artifacts) < 3 {
			t.Fatalf("exit %d: %s", exit, &query.Out)
		}
		for _, artifact := range result.Artifacts {
			if filepath.Dir(artifact.Path) != filepath.Join(laptop, "sessions", id) || int64(len(read(t, artifact.Path))) != artifact.SizeBytes {
				t.Errorf("%+v is not here", artifact)
			}
		}
		mustHold(t, strings.Join(result.Warnings, " "), ".env")
		mustHold(t, read(t, filepath.Join(w.Dir, "out/transcript.md")), "(a%20b-2.csv)")
		if read(t, filepath.Join(w.Dir, "out/a b.csv"))+read(t, filepath.Join(w.Dir, "out/a b-2.csv")) != "mine3,4" || read(t, filepath.Join(w.Dir, "cat.png")) != string(fixtures.PNG(300)) {
			t.Error("the copies are wrong")
		}
	})

	t.Run("an open session has the same exit codes", func(t *testing.T) {
		id := expect(t, 0, "", "send", "Slow").SessionID
		w.Reply().Say("Well")
		expect(t, 3, ledger.PollTimeout, "poll", "--timeout", "0.2")
		expect(t, 0, "", "sessions", "extend", id, "--by", "1m")
		watch := w.Start("watch", id)
		expect(t, 0, "", "stop", id)
		if exit := watch.Wait(); exit != 1 || strings.Count(watch.Out.String(), `"event":"cancelled"`) != 1 {
			t.Errorf("watch exits %d:\n%s", exit, &watch.Out)
		}
		expect(t, 64, ledger.SessionNotFound, "poll", "--session", "")
		expect(t, 64, ledger.Invalid, "query", "Hi", "--vendor", "nobody")
	})

	t.Run("several sites, a batch and an adoption", func(t *testing.T) {
		w.Site.Auto(echo)
		expect(t, 0, "", "query", "Both", "--vendor", "chatgpt,claude", "--out", "both")
		mustHold(t, read(t, filepath.Join(w.Dir, "both/claude/transcript.md")), "Answer to Both")
		for range 2 {
			expect(t, 0, "", "batch", w.Write("batch.txt", "one\ntwo\n"), "--out", "answers", "--label", "b")
		}
		list := w.Start("sessions", "list", "--label", "b", "--json")
		var listed response
		if list.Wait(); json.Unmarshal(list.Out.Bytes(), &listed) != nil || len(listed.Sessions) != 2 {
			t.Errorf("the batch made %s", &list.Out)
		}
		if adopted := expect(t, 0, "", "adopt", listed.Sessions[0].URL); adopted.Answer() != listed.Sessions[0].Answer() {
			t.Errorf("adopted %q", adopted.Answer())
		}
	})

	t.Run("a bad link sends nothing twice and keeps no damaged file", func(t *testing.T) {
		target, _ := url.Parse(s.url)
		proxy := httputil.NewSingleHostReverseProxy(target)
		var posts atomic.Int64
		link := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case strings.Contains(r.URL.Path, "/artifacts/"):
				_, _ = w.Write([]byte("damaged"))
			case r.Method == "POST" && posts.Add(1) == 1:
				proxy.ServeHTTP(httptest.NewRecorder(), r)
				panic(http.ErrAbortHandler)
			default:
				proxy.ServeHTTP(w, r)
			}
		}))
		defer link.Close()
		if result := expect(t, 1, ledger.ArtifactDamaged, "query", "Once", "--server", link.URL); result.Answer() != "Answer to Once" || result.Artifacts[0].Path != "" {
			t.Errorf("got %+v", result)
		}
		link.Close()
		expect(t, 1, ledger.ServerUnreachable, "query", "Never", "--server", link.URL)
	})

	t.Run("the local home is not acted on", func(t *testing.T) {
		expect(t, 64, ledger.Invalid, "sessions", "delete", id)
		expect(t, 64, ledger.Invalid, "lease", "list")
		if _, err := os.Stat(filepath.Join(laptop, "webai.db")); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a local store was made: %v", err)
		}
		expect(t, 0, "", "lease", "list", "--server", "")
	})
}
