package httpapi

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/config"
	"github.com/webai-cli/webai/internal/engine"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

const testToken = "a-token-that-no-log-may-hold"

func TestMain(m *testing.M) {
	code := m.Run()
	testworld.Cleanup()
	os.Exit(code)
}

// caller is a client of a service's HTTP API.
type caller struct {
	t   testing.TB
	url string
}

type response struct {
	contract.Result
	Results, Sessions []contract.Result

	code   int
	header http.Header
	body   string
}

// call takes headers as names and values in turn.
func (c caller) call(method, path, body string, headers ...string) response {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.url+path, strings.NewReader(body))
	must(c.t, err)
	request.Header.Set("Authorization", "Bearer "+testToken)
	for at := 0; at < len(headers); at += 2 {
		request.Header.Set(headers[at], headers[at+1])
	}
	request.Host = request.Header.Get("Host")
	if request.Header.Get("Transfer-Encoding") != "" {
		request.ContentLength = -1
	}
	reply, err := http.DefaultClient.Do(request)
	must(c.t, err)
	defer reply.Body.Close()
	data, err := io.ReadAll(reply.Body)
	must(c.t, err)
	got := response{code: reply.StatusCode, header: reply.Header, body: string(data)}
	_ = json.Unmarshal(data, &got) // Not every reply is JSON.
	return got
}

func (c caller) submit(body string, headers ...string) string {
	c.t.Helper()
	got := c.call("POST", "/v1/sessions", body, headers...)
	c.expect(got, http.StatusAccepted, "")
	return got.SessionID
}

func (c caller) expect(got response, status int, code ledger.Code) {
	c.t.Helper()
	if got.code != status || (code != "" && !ledger.Is(got.Err(), code)) {
		c.t.Fatalf("got %d %.600s, want %d %s", got.code, got.body, status, code)
	}
}

func (c caller) expectAnswer(id, want string) contract.Result {
	c.t.Helper()
	got := c.call("GET", "/v1/sessions/"+id+"?wait=2m", "")
	if got.Status != contract.StatusComplete || got.Answer() != want {
		c.t.Fatalf("got %s, want the answer %q", got.body, want)
	}
	return got.Result
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// awaitEvent returns once a session has had the event.
func awaitEvent(w *testworld.World, client *engine.Engine, id, name string) {
	ctx, seen := context.WithCancel(w.Ctx)
	defer seen()
	_ = client.Follow(ctx, id, 0, func(event session.Event) {
		if event.Event == name {
			seen()
		}
	})
	w.Must(w.Ctx.Err())
}

// service is a Server in the test's own process.
type service struct {
	caller
	server *Server
	stop   func()
	log    string // a file
}

func openService(t testing.TB, client *engine.Engine, config Config) (*service, error) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	t.Cleanup(func() { _ = log.Close() })
	if config.Log = slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug})); config.Listen == "" {
		config.Listen = "127.0.0.1:0"
	}
	server, err := Open(t.Context(), client, config)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- server.Run(ctx) }()
	s := &service{caller{t, server.URL()}, server, sync.OnceFunc(func() { cancel(); must(t, <-done) }), log.Name()}
	t.Cleanup(s.stop)
	return s, nil
}

func startService(t testing.TB, client *engine.Engine, config Config) *service {
	t.Helper()
	config.Token = testToken
	s, err := openService(t, client, config)
	must(t, err)
	return s
}

// browserless is a client whose Chrome is not running, so that its jobs stay queued.
func browserless(t testing.TB, home string, adjust ...func(*contract.Config)) *engine.Engine {
	config, err := config.Load(home)
	must(t, err)
	config.CDP, config.Database = contract.Endpoint(t.TempDir()), ""
	for _, change := range adjust {
		change(&config)
	}
	client, err := engine.Open(config)
	must(t, err)
	t.Cleanup(func() { _ = client.Close() })
	return client
}
