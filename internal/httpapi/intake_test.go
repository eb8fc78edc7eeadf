package httpapi

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/webai-cli/webai/ledger"
)

func arrive(t testing.TB, in *intake, body io.Reader) *arrival {
	a, err := in.receive(httptest.NewRecorder(), httptest.NewRequest("POST", "/", body))
	must(t, err)
	return a
}

// received is what a prompt's JSON comes to: its text, then the name and the bytes of each file. It is nil for a refusal.
func received(t testing.TB, in *intake, body string) []string {
	a := arrive(t, in, strings.NewReader(body))
	defer a.close()
	values, err := a.readPrompt()
	if err != nil {
		return nil
	}
	got := []string{values.Request.Prompt}
	for _, path := range values.Request.Files {
		data, err := os.ReadFile(path)
		must(t, err)
		if !strings.HasPrefix(path, in.folder) {
			t.Errorf("%s names the path %s", body, path)
		}
		got = append(got, filepath.Base(path), string(data))
	}
	for _, upload := range values.Request.Uploads {
		got = append(got, upload.Name, string(upload.Data))
	}
	return got
}

func TestALargeBodyIsReadAsASmallOneIs(t *testing.T) {
	t.Parallel()
	padding := strings.Repeat(" ", smallBody)
	for _, fleet := range []bool{false, true} {
		in, err := newIntake(t.TempDir(), DefaultMaxBody, fleet)
		must(t, err)
		for uploads, want := range map[string][]string{
			`null`: {"p"},
			`[{"name":"../a","data":"YQ=="},{"Name":"a","text":"b\n"}]`: {"p", "a", "a", "a", "b\n"},
			`[{"name":"[a]","data":"\/\/8=\n"}]`:                        {"p", "[a]", "\xff\xff"},
			`[{"name":"empty","data":""}]`:                              {"p", "empty", ""},
			`[{"name":"a","data":"?"}]`:                                 nil,
			`[{"name":"a","data":1}]`:                                   nil,
			`[{"name":"a","data":"YQ==","path":"a"}]`:                   nil,
			`[{"name":"a"}]`:                                            nil,
			`[{"data":"YQ=="}]`:                                         nil,
			`{}`:                                                        nil,
			`[],"files":["a"]`:                                          nil,
			`[]} {`:                                                     nil,
		} {
			for _, space := range []string{"", padding} {
				if diff := cmp.Diff(want, received(t, in, "\uFEFF{"+space+`"prompt":"p","uploads":`+uploads+`}`)); diff != "" {
					t.Errorf("%s with %d spaces, in a fleet %t:\n%s", uploads, len(space), fleet, diff)
				}
			}
		}
		if left, _ := os.ReadDir(in.folder); len(left) > 0 {
			t.Errorf("%v was left behind", left)
		}
	}
}

// It is not parallel, since it counts all that the process allocates.
func TestAnUploadIsNotCopiedInMemory(t *testing.T) {
	const size = 12 << 20
	in, err := newIntake(t.TempDir(), DefaultMaxBody, false)
	must(t, err)
	data := bytes.Repeat([]byte{1}, size)
	for kind, c := range map[string]struct {
		body  string
		limit uint64
	}{
		"multipart/form-data; boundary=b": {"--b\r\nContent-Disposition: form-data; name=file; filename=a\r\n\r\n" + string(data) + "\r\n--b--\r\n", size / 4},
		"application/json":                {`{"uploads":[{"name":"a","data":"` + base64.StdEncoding.EncodeToString(data) + `"}]}`, size * 7 / 4},
	} {
		var before, after runtime.MemStats
		a := arrive(t, in, strings.NewReader(c.body))
		a.r.Header.Set("Content-Type", kind)
		runtime.ReadMemStats(&before)
		values, err := a.readPrompt()
		runtime.ReadMemStats(&after)
		must(t, err)
		saved, err := os.ReadFile(values.Request.Files[0])
		if took := after.TotalAlloc - before.TotalAlloc; err != nil || !bytes.Equal(saved, data) || took > c.limit {
			t.Errorf("%s took %d bytes, and saved %d: %v", kind, took, len(saved), err)
		}
		a.close()
	}
}

func TestLargeBodiesTakeTurns(t *testing.T) {
	t.Parallel()
	in, err := newIntake(t.TempDir(), 3*smallBody, false)
	must(t, err)
	large := strings.Repeat(" ", 2*smallBody)
	first := arrive(t, in, strings.NewReader(large))
	_, err = first.readJSON()
	must(t, err)
	if in.memory.TryAcquire(2 * smallBody) {
		t.Error("a second body would be decoded beside the first")
	}
	for range readsAtOnce - 1 {
		defer arrive(t, in, strings.NewReader(large)).close()
	}
	if in.reads.TryAcquire(1) {
		t.Errorf("more than %d would be read", readsAtOnce)
	}
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	for body, waits := range map[string]bool{large: true, "{}": false} {
		if _, err := in.receive(nil, httptest.NewRequestWithContext(gone, "POST", "/", strings.NewReader(body))); errors.Is(err, context.Canceled) != waits {
			t.Errorf("%d bytes got %v", len(body), err)
		}
	}
	if first.close(); !in.memory.TryAcquire(3*smallBody) || !in.reads.TryAcquire(1) {
		t.Error("the first kept its turn")
	}
}

func TestWhatIsCountedBeforeItIsDecoded(t *testing.T) {
	t.Parallel()
	s := startService(t, browserless(t, t.TempDir()), Config{})
	list := func(item string, count int) string { return "[" + strings.Repeat(item+",", count-1) + item + "]" }
	for _, c := range [][2]string{
		{"/v1/batches", `{"requests":` + list("{}", maxBatch+1) + `}`},
		{"/v1/sessions", `{"prompt":"a","context":` + list("{}", maxValues) + `}`},
		{"/v1/sessions", `{"prompt":"a","vendor":"` + strings.Repeat("a,", maxSites) + `a"}`},
		{"/v1/sessions", `{"label":"` + strings.Repeat("a", maxField) + `"}`},
		{"/v1/adoptions", `{"url":"` + strings.Repeat("a", smallBody) + `"}`},
		{"/mcp", list("{}", maxValues)},
	} {
		s.expect(s.call("POST", c[0], c[1]), http.StatusRequestEntityTooLarge, ledger.TooLarge)
	}
	s.expect(s.call("POST", "/v1/batches", `{"requests":`+list("{}", maxBatch)+`}`), http.StatusBadRequest, ledger.PromptMissing)
	s.submit(fmt.Sprintf(`{"prompt":%q}`, `"`+strings.Repeat(",", maxValues+1)))
	mustHold(t, s.call("GET", "/metrics", "").body, "go_goroutines ", "go_memstats_heap_inuse_bytes ")
}

func FuzzCountValues(f *testing.F) {
	f.Add([]byte(`{"a":[1,"\\",{"b":"\",["}],"c":[]}`))
	var within func(value any) int
	within = func(value any) (count int) {
		list, _ := value.([]any)
		object, _ := value.(map[string]any)
		for _, item := range object {
			list = append(list, item)
		}
		for _, item := range list {
			count += 1 + within(item)
		}
		return count
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var value any
		if counted := countValues(text); json.Unmarshal(text, &value) == nil && counted < within(value) {
			t.Errorf("%s has %d values, and %d were counted", text, within(value), counted)
		}
	})
}

func TestPromptTakesAPreset(t *testing.T) {
	a := &arrival{intake: &intake{presets: map[string]map[string]any{"hard": {"model": "pro"}}}}
	values, err := a.decodePrompt([]byte(`{"prompt": "a", "preset": "hard"}`), nil)
	if err != nil || values.Request.Model != "pro" {
		t.Errorf("got the model %q, %v", values.Request.Model, err)
	}
}
