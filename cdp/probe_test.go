package cdp

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) {
	// Closing a socket waits up to a second for the other side, which is longer than goleak does.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/chromedp/chromedp/remote.(*Conn).Close"))
}

const (
	oneTab = `{"id":ID,"result":{"targetInfos":[{"targetId":"T","type":"page","url":"https://example.test/"}]}}`
	noTabs = `{"id":ID,"result":{"targetInfos":[]}}`
	silent = ""
	hangUp = "hang up"
)

// debugPort answers each command with what reply returns, in which ID stands for the command's.
func debugPort(reply func(method string) string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/json/version" {
			fmt.Fprint(w, `{"webSocketDebuggerUrl":"ws://far-side.invalid/devtools/browser/run"}`)
			return
		}
		socket, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = socket.CloseNow() }()
		for {
			var command struct {
				ID     int
				Method string
			}
			if _, data, err := socket.Read(r.Context()); err != nil || json.Unmarshal(data, &command) != nil {
				return
			}
			if text := reply(command.Method); text == hangUp {
				return
			} else if text != silent {
				_ = socket.Write(r.Context(), websocket.MessageText, []byte(strings.Replace(text, "ID", fmt.Sprint(command.ID), 1)))
			}
		}
	}
}

func replying(text string) http.HandlerFunc { return debugPort(func(string) string { return text }) }

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

func browserAt(t *testing.T, text string) *Browser {
	t.Helper()
	endpoint, err := ParseEndpoint(text)
	if err != nil {
		t.Fatal(err)
	}
	b := NewBrowser(endpoint)
	t.Cleanup(b.Close)
	return b
}

func wantProbe(ctx context.Context, t *testing.T, b *Browser, want Liveness) {
	t.Helper()
	if got := ProbeTabAlive(ctx, b, "T"); got.Liveness != want || (got.Cause != nil) != (want == Unknown) || (got.URL != "") != (want == Alive) {
		t.Errorf("got %+v, want %s", got, want)
	}
}

func TestProbe(t *testing.T) {
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		want    Liveness
	}{
		"listed":             {replying(oneTab), Alive},
		"another tab":        {replying(strings.Replace(oneTab, `"T"`, `"U"`, 1)), Gone},
		"no tabs":            {replying(noTabs), Gone},
		"an error reply":     {replying(`{"id":ID,"error":{"code":-32000,"message":"no"}}`), Unknown},
		"no result":          {replying(`{"id":ID}`), Unknown},
		"no list":            {replying(`{"id":ID,"result":{}}`), Unknown},
		"a null list":        {replying(`{"id":ID,"result":{"targetInfos":null}}`), Unknown},
		"an entry has no id": {replying(`{"id":ID,"result":{"targetInfos":[{"type":"page"}]}}`), Unknown},
		"half a reply":       {replying(oneTab[:40]), Unknown},
		"hung up":            {replying(hangUp), Unknown},
		"a web page":         {func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>Hello") }, Unknown},
		"HTTP 404":           {http.NotFound, Unknown},
	} {
		t.Run(name, func(t *testing.T) { wantProbe(t.Context(), t, browserAt(t, serve(t, c.handler).URL), c.want) })
	}
	t.Run("refused", func(t *testing.T) {
		server := serve(t, replying(oneTab))
		server.Close()
		wantProbe(t.Context(), t, browserAt(t, server.URL), Unknown)
	})
	hang := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	for name, c := range map[string]struct {
		scheme  string
		handler http.HandlerFunc
	}{"hangs at the version": {"http", hang}, "hangs at the handshake": {"ws", hang}, "hangs at the command": {"http", replying(silent)}} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
			defer cancel()
			wantProbe(ctx, t, browserAt(t, c.scheme+"://"+serve(t, c.handler).Listener.Addr().String()), Unknown)
		})
	}
}

func TestLostConnectionIsDialledAgain(t *testing.T) {
	var commands atomic.Int32
	b := browserAt(t, serve(t, debugPort(func(string) string { return []string{oneTab, hangUp, oneTab}[commands.Add(1)-1] })).URL)
	for _, want := range []Liveness{Alive, Unknown, Alive} {
		wantProbe(t.Context(), t, b, want)
	}
}

func TestCloseThatChromeLosesIsRepeated(t *testing.T) {
	for _, needed := range []int32{1, 2, 99} {
		var closes atomic.Int32
		b := browserAt(t, serve(t, debugPort(func(method string) string {
			if method == "Target.closeTarget" {
				closes.Add(1)
				return `{"id":ID,"result":{"success":true}}`
			}
			return map[bool]string{true: oneTab, false: noTabs}[closes.Load() < needed]
		})).URL)
		never := needed == 99
		ctx, cancel := context.WithTimeout(t.Context(), map[bool]time.Duration{true: 100 * time.Millisecond, false: time.Minute}[never])
		if err := b.CloseTab(ctx, "T"); (err != nil) != never || (!never && closes.Load() != needed) {
			t.Errorf("%d of %d closes, with %v", closes.Load(), needed, err)
		}
		cancel()
	}
}
