package httpapi

import (
	"fmt"
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/webai-cli/webai/internal/option"
	"github.com/webai-cli/webai/ledger"
)

func TestOnlyItsOwnCallersAreServed(t *testing.T) {
	t.Parallel()
	s := startService(t, browserless(t, t.TempDir()), Config{AllowHosts: []string{"Webai.example.test"}})
	patterns := []string{"POST /mcp", "GET /"}
	for _, route := range s.server.routes() {
		patterns = append(patterns, route.pattern)
	}
	for _, pattern := range patterns {
		method, path, _ := strings.Cut(pattern, " ")
		noToken := 0
		if strings.HasPrefix(path, "/v1/") || path == "/mcp" {
			noToken = http.StatusUnauthorized
		}
		for header, want := range map[[2]string]int{
			{"Authorization", "bearer " + testToken}: 0, {"Authorization", "Bearer " + testToken + "x"}: noToken,
			{"Authorization", "Basic " + testToken}: noToken, {"Authorization", ""}: noToken,
			{"Host", "localhost:1"}: 0, {"Host", "[::1]:1"}: 0, {"Host", "webai.example.test"}: 0, {"Host", "localhost.example.test"}: http.StatusForbidden,
			{"Origin", s.url}: 0, {"Origin", "http://127.0.0.1:1"}: http.StatusForbidden, {"Origin", "null"}: http.StatusForbidden,
		} {
			got := s.call(method, path, "", header[:]...).code
			if got != http.StatusUnauthorized && got != http.StatusForbidden {
				got = 0
			}
			if got != want {
				t.Errorf("%s with %s is refused with %d, want %d", pattern, header, got, want)
			}
		}
	}
}

func TestBadRequestsStoreNothing(t *testing.T) {
	t.Parallel()
	s := startService(t, browserless(t, t.TempDir()), Config{MaxBody: 1000, Vendors: []string{"chatgpt", "claude"}})
	for _, rest := range []string{
		`,"files":["a"]}`, `,"out":"a"}`, `,"outputImage":"a"}`, `,"dir":"a"}`, `,"context":["a"]}`, `,"uploads":[{"path":"a"}]}`, `,"uploads":[{"name":"a"}]}`,
		`,"context":[{"path":"../a","content":"x"}]}`, `,"context":[{"path":"/a","content":"x"}]}`, `,"context":[{"path":"a"},{"path":"./a"}]}`,
		`,"timeout":"soon"}`, `,"timeout":-1}`, `,"archive":"yes"}`, `,"vendor":"nobody"}`, `,"vendor":"grok"}`, `,"vendor":"claude,grok"}`, `,"vendor":"claude,claude"}`,
		`}{}`, ``, ",\"label\":\"\xff\"}",
	} {
		s.expect(s.call("POST", "/v1/sessions", `{"prompt":"Hi"`+rest), http.StatusBadRequest, ledger.Invalid)
	}
	for _, query := range []string{"?limit=-1", "?status=happy", "?lable=a", "?brief=perhaps", "/a?wait=long"} {
		s.expect(s.call("GET", "/v1/sessions"+query, ""), http.StatusBadRequest, ledger.Invalid)
	}
	s.expect(s.call("GET", "/v1/sessions/none", ""), http.StatusNotFound, ledger.SessionNotFound)
	s.expect(s.call("PUT", "/v1/sessions", ""), http.StatusMethodNotAllowed, ledger.Invalid)
	s.expect(s.call("POST", "/v1/batches", `{"requests":[{"prompt":"Good"},{"prompt":" "}]}`), http.StatusBadRequest, ledger.PromptMissing)
	s.expect(s.call("POST", "/v1/batches", `{"requests":[{"prompt":"A","idempotencyKey":"k"},{"prompt":"B","idempotencyKey":"k"}]}`), http.StatusConflict, ledger.IdempotencyConflict)
	ofSize := func(size int) string { return fmt.Sprintf("%*s", size, `{"prompt":"Hi"}`) }
	s.expect(s.call("POST", "/v1/sessions", ofSize(1001)), http.StatusRequestEntityTooLarge, ledger.TooLarge)
	s.expect(s.call("POST", "/v1/sessions", ofSize(1001), "Transfer-Encoding", "chunked"), http.StatusRequestEntityTooLarge, ledger.TooLarge)
	if got := s.call("GET", "/v1/sessions", ""); len(got.Sessions) > 0 {
		t.Errorf("refused requests stored %s", got.body)
	}
	s.submit(ofSize(1000))
	s.submit("\uFEFF" + `{"prompt":"Hi","vendor":"claude","timeout":90,"idleTimeout":"2h"}` + "\r\n")
}

func TestAFullQueueRefusesOnlyNewPrompts(t *testing.T) {
	t.Parallel()
	s := startService(t, browserless(t, t.TempDir()), Config{MaxQueue: 3})
	const batch = `{"requests":[{"prompt":"A"},{"prompt":"B"}]}`
	first := s.call("POST", "/v1/batches", batch, "Idempotency-Key", "batch")
	s.expect(first, http.StatusAccepted, "")
	s.expect(s.call("POST", "/v1/batches", batch), http.StatusTooManyRequests, ledger.QueueFull)
	id := s.submit(`{"prompt":"C"}`, "Idempotency-Key", "k")

	full := s.call("POST", "/v1/sessions", `{"prompt":"D"}`)
	if s.expect(full, http.StatusTooManyRequests, ledger.QueueFull); full.header.Get("Retry-After") == "" {
		t.Error("429 has no Retry-After")
	}
	again := s.call("POST", "/v1/batches", batch, "Idempotency-Key", "batch")
	if s.submit(`{"prompt":"C"}`, "Idempotency-Key", "k") != id || len(again.Results) != 2 || again.Results[1].SessionID != first.Results[1].SessionID {
		t.Errorf("a repeat made new sessions: %s", again.body)
	}
	s.expect(s.call("POST", "/v1/sessions", `{"prompt":"D"}`, "Idempotency-Key", "k"), http.StatusConflict, ledger.IdempotencyConflict)
	if metrics := s.call("GET", "/metrics", "").body; !strings.Contains(metrics, `webai_queue_depth{vendor="chatgpt"} 3`) {
		t.Error(metrics)
	}
	s.expect(s.call("POST", "/v1/sessions/"+id+"/stop", ""), http.StatusOK, "")
	s.expect(s.call("POST", "/v1/sessions/"+id+"/extend", `{"by":60}`), http.StatusConflict, ledger.ExtensionRefused)
	s.submit(`{"prompt":"D"}`)
}

func TestUnsafeSettingsAreRefused(t *testing.T) {
	t.Parallel()
	for _, config := range []Config{
		{Listen: ":0"}, {Listen: "0.0.0.0:0", Expose: true}, {Listen: ":0", AllowHosts: []string{"a.test"}}, {Listen: "7420"},
		{AllowHosts: []string{"*"}}, {Token: "short"}, {Vendors: []string{"nobody"}},
	} {
		if _, err := openService(t, browserless(t, t.TempDir()), config); !ledger.Is(err, ledger.Invalid) {
			t.Errorf("%+v gives %v", config, err)
		}
	}
}

func TestAHomeHasOneTokenAndOneService(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	first, err := openService(t, browserless(t, home), Config{})
	must(t, err)
	if _, err := openService(t, browserless(t, home), Config{}); err == nil {
		t.Error("a second service started in the home")
	}
	token, err := ClientToken("", home, "localhost")
	must(t, err)
	if _, err := ClientToken("", home, "webai.example.test"); !ledger.Is(err, ledger.Unauthorized) {
		t.Errorf("the home's token would go to another machine: %v", err)
	}
	if info, err := os.Stat(tokenFile(home)); err != nil || (info.Mode().Perm() != 0o600 && runtime.GOOS != "windows") {
		t.Errorf("the token's file is %v, %v", info, err)
	}
	first.stop()
	second, err := openService(t, browserless(t, home), Config{})
	must(t, err)
	second.expect(second.call("GET", "/v1/sessions", "", "Authorization", "Bearer "+token), http.StatusOK, "")
}

func FuzzNoRequestNamesAPath(f *testing.F) {
	f.Add([]byte(`{"prompt":"a","timeout":"2h","uploads":[{"name":"a","data":"YQ=="}],"vendor":"a,b"}`))
	f.Add([]byte(`{"prompt":"a","context":[{"path":"a/[b].go","content":"c"}]}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		prompt, err := decodeForm(string(body), option.HTTPPrompt, option.Values{})
		if err != nil {
			return
		}
		items, _ := itemsOf(prompt, 0)
		for _, o := range items {
			if q := o.Request; len(q.Files)+len(q.Context) > 0 || q.Dir+o.Options.Out+o.Options.OutputImage != "" || o.Options.Check() != nil {
				t.Errorf("%s gives %+v", body, o)
			}
		}
	})
}
