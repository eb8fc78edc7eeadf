package cdp_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/fixtures"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// fileServer serves content as text, which is where a careless reader would decode it.
func fileServer(content []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		if r.URL.Query().Has("sized") {
			w.Header().Set("Content-Length", strconv.Itoa(len(content)))
		}
		switch r.URL.Path {
		case "/":
			w.Header().Set("Content-Type", "text/html")
			http.SetCookie(w, &http.Cookie{Name: "who", Value: "user"})
		case "/file":
			_, _ = w.Write(content)
		case "/empty":
		case "/cookie":
			fmt.Fprint(w, r.Header.Get("Cookie"))
		case "/redirect":
			http.Redirect(w, r, "/file?sized", http.StatusFound)
		case "/gzip":
			w.Header().Set("Content-Encoding", "gzip")
			packer := gzip.NewWriter(w)
			_, _ = packer.Write(content)
			_ = packer.Close()
		case "/cut":
			_, _ = w.Write(content[:len(content)/2])
			_ = http.NewResponseController(w).Flush()
			time.Sleep(100 * time.Millisecond) // A cut that comes with the headers fails the request as a whole.
			panic(http.ErrAbortHandler)
		default:
			http.NotFound(w, r)
		}
	}
}

func TestRealChrome(t *testing.T) {
	ctx := t.Context()
	content := must(io.ReadAll(fixtures.Noise(1<<20 + 17)))(t)
	server := httptest.NewServer(fileServer(content))
	defer server.Close()
	site := must(fixtures.StartSite())(t)
	defer site.Close()
	user := must(fixtures.StartBrowser(ctx, site))(t)
	defer user.Close()
	browser := cdp.NewBrowser(must(cdp.ParseEndpoint(user.Profile()))(t))
	defer browser.Close()
	id := must(user.Open(ctx, server.URL))(t)
	tab := must(browser.Attach(ctx, id))(t)
	must(0, tab.Wake(ctx))(t)

	var blob string
	must(0, user.Evaluate(ctx, id, `fetch('/file').then((reply) => reply.blob()).then(URL.createObjectURL)`, &blob))(t)
	download := func(address string, cookies bool) ([]byte, error) {
		if strings.HasPrefix(address, "/") {
			address = server.URL + address
		}
		response, err := tab.Download(ctx, address, cookies)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		if response.Status != http.StatusOK {
			return nil, fmt.Errorf("%w: HTTP %d", cdp.ErrFetch, response.Status)
		}
		return io.ReadAll(response.Body)
	}
	t.Run("downloads are exact", func(t *testing.T) {
		for address, want := range map[string][]byte{
			"/file?sized": content, "/file": content, "/redirect": content, "/gzip": content, blob: content,
			"/empty": nil, "data:text/plain;base64,/wD+": {0xff, 0, 0xfe},
		} {
			if got, err := download(address, true); err != nil || !bytes.Equal(got, want) {
				t.Errorf("%s: %d bytes that are not the file's %d, with %v", address, len(got), len(want), err)
			}
		}
	})
	t.Run("the page's policy does not bind a download", func(t *testing.T) {
		strict := must(user.Open(ctx, server.URL))(t)
		const seal = `document.head.append(Object.assign(document.createElement('meta'), {httpEquiv: 'Content-Security-Policy', content: "connect-src 'none'"})),
			fetch('/file').then(() => false, () => true)`
		var sealed bool
		must(0, user.Evaluate(ctx, strict, seal, &sealed))(t)
		response := must(must(browser.Attach(ctx, strict))(t).Download(ctx, server.URL+"/file?sized", false))(t)
		defer response.Body.Close()
		if got, err := io.ReadAll(response.Body); !sealed || err != nil || !bytes.Equal(got, content) {
			t.Errorf("sealed: %t; %d bytes, with %v", sealed, len(got), err)
		}
	})
	t.Run("another host's file arrives, and streams if that allows CORS", func(t *testing.T) {
		other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Access-Control-Allow-Origin", r.URL.Query().Get("allow"))
			w.Header().Set("Content-Type", "text/csv")
			w.Header().Set("Content-Length", strconv.Itoa(len(content)))
			_, _ = w.Write(content)
		}))
		defer other.Close()
		for allow, streams := range map[string]bool{"*": true, "": false} {
			response := must(tab.Download(ctx, other.URL+"/?allow="+allow, false))(t)
			got, err := io.ReadAll(response.Body)
			if _ = response.Body.Close(); err != nil || !bytes.Equal(got, content) || (streams && response.Size < 0) {
				t.Errorf("allowing %q: %d bytes of a stated %d, with %v", allow, len(got), response.Size, err)
			}
		}
	})
	t.Run("a download that fails says so", func(t *testing.T) {
		for _, address := range []string{"/cut?sized", "/cut", "/missing", blob + "0"} {
			if got, err := download(address, true); !errors.Is(err, cdp.ErrFetch) {
				t.Errorf("%s: %d bytes, with %v", address, len(got), err)
			}
		}
	})
	t.Run("cookies only when asked", func(t *testing.T) {
		for cookies, want := range map[bool]string{true: "who=user", false: ""} {
			if got, err := download("/cookie", cookies); err != nil || string(got) != want {
				t.Errorf("the server got %q, want %q; %v", got, want, err)
			}
		}
	})
	t.Run("a crashed tab is alive, and can be revived", func(t *testing.T) {
		must(0, user.Crash(ctx, id))(t)
		if probe, err := cdp.ProbeTabAlive(ctx, browser, id), must(browser.Attach(ctx, id))(t).Wake(ctx); probe.Liveness != cdp.Alive || !errors.Is(err, cdp.ErrCrashed) {
			t.Fatalf("it is %s, and waking it gave %v", probe.Liveness, err)
		}
		must(0, browser.Revive(ctx, id))(t)
		must(0, must(browser.Attach(ctx, id))(t).Wake(ctx))(t)
	})
	t.Run("a closed tab is gone, and one of a dead Chrome unknown", func(t *testing.T) {
		must(0, browser.CloseTab(ctx, id))(t)
		closed := cdp.ProbeTabAlive(ctx, browser, id)
		user.Kill()
		if dead := cdp.ProbeTabAlive(ctx, browser, id); closed.Liveness != cdp.Gone || dead.Liveness != cdp.Unknown {
			t.Errorf("got %+v and %+v", closed, dead)
		}
	})
}
