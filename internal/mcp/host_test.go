package mcp_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"io"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/engine"
	mcpserver "github.com/webai-cli/webai/internal/mcp"
	"github.com/webai-cli/webai/internal/testworld"
)

type arguments = map[string]any

// host is an agent's host, played by the SDK's client.
type host struct {
	*mcp.ClientSession
	w        *testworld.World
	progress chan string
	quit     func() // returns once the server has ended
}

func connect(w *testworld.World, transport mcp.Transport, version string) *host {
	h := &host{w: w, progress: make(chan string, 100)}
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, note *mcp.ProgressNotificationClientRequest) {
			h.progress <- note.Params.Message
		},
	})
	var err error
	h.ClientSession, err = client.Connect(w.Ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
	w.Must(err)
	return h
}

func overStdio(t *testing.T, w *testworld.World, version string) *host {
	requests, toServer := io.Pipe()
	replies, toHost := io.Pipe()
	ended, client := make(chan error, 1), w.Engine()
	go func() { ended <- mcpserver.Stdio(w.Ctx, client, "test", requests, toHost) }()
	h := connect(w, &mcp.IOTransport{Reader: replies, Writer: toServer}, version)
	h.quit = sync.OnceFunc(func() {
		_ = toServer.Close()
		if err := <-ended; err != nil {
			t.Errorf("the server ended with %v", err)
		}
	})
	t.Cleanup(h.quit)
	return h
}

func overHTTP(t *testing.T, w *testworld.World, version string) *host {
	ctx, stop := context.WithCancel(w.Ctx)
	jobs := &queue{ctx: ctx, client: w.Engine()}
	server := httptest.NewServer(mcpserver.Handler(jobs.client, jobs))
	h := connect(w, &mcp.StreamableClientTransport{Endpoint: server.URL}, version)
	t.Cleanup(func() {
		_ = h.Close()
		server.Close()
		stop()
		jobs.workers.Wait()
	})
	return h
}

// queue is the service's queue, less its durability.
type queue struct {
	ctx     context.Context
	client  *engine.Engine
	workers sync.WaitGroup
}

func (q *queue) Submit(ctx context.Context, request contract.Request, options contract.Options) contract.Result {
	return q.drive(q.client.Enqueue(ctx, request, options, func(context.Context, *sql.Tx, contract.Result) error { return nil }))
}

func (q *queue) Resume(ctx context.Context, id string, options contract.Options) contract.Result {
	return q.drive(q.client.Succeed(ctx, id, options))
}

func (q *queue) HandOff(ctx context.Context, id string, options contract.Options) contract.Result {
	return q.drive(q.client.HandOff(ctx, id, options))
}

func (q *queue) drive(job contract.Result) contract.Result {
	q.workers.Go(func() { q.client.Drive(q.ctx, job.SessionID, contract.Options{}) })
	return job
}

// outcome is a tool's result, of any tool.
type outcome struct {
	contract.Result
	Sessions  []contract.Result
	Resources []string
	Next      *struct {
		Tool      string
		Arguments arguments
	}

	failed bool
	text   string
	links  []*mcp.ResourceLink
}

func (h *host) call(t *testing.T, tool string, with arguments) outcome {
	t.Helper()
	result, err := h.CallTool(h.w.Ctx, &mcp.CallToolParams{Name: tool, Arguments: with})
	if err != nil {
		t.Fatalf("%s: %v", tool, err)
	}
	return outcomeOf(t, result)
}

func outcomeOf(t *testing.T, result *mcp.CallToolResult) outcome {
	t.Helper()
	got := outcome{failed: result.IsError}
	structured, _ := json.Marshal(result.StructuredContent)
	if err := json.Unmarshal(structured, &got); err != nil {
		t.Fatalf("%v in %s", err, structured)
	}
	for _, content := range result.Content {
		switch content := content.(type) {
		case *mcp.TextContent:
			got.text += content.Text + "\n"
		case *mcp.ResourceLink:
			got.links = append(got.links, content)
		}
	}
	return got
}

// follow makes the call that a result names, after checking that its text names it too.
func (h *host) follow(t *testing.T, from outcome, tool string) outcome {
	t.Helper()
	if from.Next == nil || from.Next.Tool != tool || !strings.Contains(from.text, "call "+tool) {
		t.Fatalf("next = %+v, want %s, in:\n%s", from.Next, tool, from.text)
	}
	return h.call(t, tool, from.Next.Arguments)
}

func (o outcome) wantAnswer(t *testing.T, answer string) {
	t.Helper()
	if o.failed || o.Status != contract.StatusComplete || o.Answer() != answer || !strings.HasPrefix(o.text, answer+"\n") || o.Next != nil {
		t.Fatalf("isError %v, status %s, answer %q, want %q, in:\n%s", o.failed, o.Status, o.Answer(), answer, o.text)
	}
}

func (o outcome) wantError(t *testing.T, words string) {
	t.Helper()
	if !o.failed || !strings.Contains(o.text, words) {
		t.Errorf("isError %v, want an error with %q, in:\n%s", o.failed, words, o.text)
	}
}
