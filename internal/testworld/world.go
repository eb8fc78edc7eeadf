// Package testworld gives a test a stand-in site, a real headless Chrome, the
// fault proxy between them and webai, and an empty home. When the test ends it
// checks the promises that every test must keep.
package testworld

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/engine"
)

const (
	testTime = 3 * time.Minute
	notesURL = "https://notes.example.test/"
)

// World is what one test runs in.
type World struct {
	Ctx     context.Context // ends with the test, or when that has taken too long
	Site    *fixtures.Site
	Browser *fixtures.Browser // the user's hands
	Proxy   *fixtures.Proxy
	Dir     string // the working folder of commands
	Home    string
	Env     []string // added to that of commands
	// Repeats is how many prompts the test means to send a second time.
	Repeats int

	t     testing.TB
	notes string // the user's own tab
}

// New starts a world. It fails the test if there is no Chrome.
func New(t testing.TB) *World {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), testTime)
	t.Cleanup(cancel)
	w := &World{Ctx: ctx, Dir: t.TempDir(), t: t}
	w.Home = filepath.Join(w.Dir, "home")
	var err error
	w.Site, err = fixtures.StartSite()
	w.Must(err)
	t.Cleanup(w.Site.Close)
	w.Browser, err = fixtures.StartBrowser(ctx, w.Site)
	w.Must(err)
	t.Cleanup(func() { _ = w.Browser.Close() })
	w.Proxy, err = fixtures.StartProxy(w.Browser)
	w.Must(err)
	t.Cleanup(w.Proxy.Close)
	w.notes, err = w.Browser.Open(ctx, notesURL)
	w.Must(err)
	t.Cleanup(w.checkPromises)
	return w
}

// Must fails the test on an error.
func (w *World) Must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *World) checkPromises() {
	var prompts []string
	for _, prompt := range w.Site.Prompts() {
		prompts = append(prompts, prompt.Vendor+" "+prompt.Text)
	}
	slices.Sort(prompts)
	if repeats := len(prompts) - len(slices.Compact(prompts)); repeats != w.Repeats {
		w.t.Errorf("%d prompts were sent twice, want %d", repeats, w.Repeats)
	}
	for _, call := range w.Proxy.Calls() {
		if call.TargetID == w.notes || strings.Contains("Browser.setDownloadBehavior Browser.setWindowBounds Page.bringToFront Target.activateTarget", call.Method) {
			w.t.Errorf("%s touched the user's tab or the whole browser", call.Method)
		}
	}
}

// Config returns the default settings for this world's home and browser.
func (w *World) Config() webai.Config {
	w.t.Helper()
	config, err := webai.LoadConfig(w.Home)
	w.Must(err)
	config.CDP, config.Database, config.Server, config.SendGap = webai.Endpoint(w.Proxy.Addr()), "", "", 0
	return config
}

// Client opens a client, which is closed when the test ends.
func (w *World) Client(adjust ...func(*webai.Config)) *webai.Client {
	w.t.Helper()
	return open(w, webai.Open, adjust)
}

// Engine is Client for the tests of a front end.
func (w *World) Engine(adjust ...func(*webai.Config)) *engine.Engine {
	w.t.Helper()
	return open(w, engine.Open, adjust)
}

func open[T io.Closer](w *World, opener func(webai.Config) (T, error), adjust []func(*webai.Config)) T {
	w.t.Helper()
	config := w.Config()
	for _, change := range adjust {
		change(&config)
	}
	opened, err := opener(config)
	w.Must(err)
	w.t.Cleanup(func() { _ = opened.Close() })
	return opened
}

// Sender is a client or an engine.
type Sender interface {
	Send(ctx context.Context, request webai.Request, options webai.Options) webai.Result
}

// Reply returns the site's reply to the next prompt, which is still open.
func (w *World) Reply() *fixtures.Reply {
	w.t.Helper()
	reply, err := w.Site.NextReply(w.Ctx)
	w.Must(err)
	return reply
}

// Send sends a prompt, which must succeed, and returns the result and the site's reply.
func (w *World) Send(client Sender, request webai.Request, options webai.Options) (webai.Result, *fixtures.Reply) {
	w.t.Helper()
	sent := client.Send(w.Ctx, request, options)
	w.Must(sent.Err())
	return sent, w.Reply()
}

// TabIDs lists the browser's tabs, sorted.
func (w *World) TabIDs() []string {
	w.t.Helper()
	tabs, err := w.Browser.Tabs(w.Ctx)
	w.Must(err)
	ids := make([]string, len(tabs))
	for at, tab := range tabs {
		ids[at] = tab.ID
	}
	slices.Sort(ids)
	return ids
}

// Probe says what has become of a tab.
func (w *World) Probe(targetID string) cdp.Probe {
	return cdp.ProbeTabAlive(w.Ctx, w.Browser, targetID)
}

// Write writes a file under Dir, and returns its path.
func (w *World) Write(name, content string) string {
	w.t.Helper()
	path := filepath.Join(w.Dir, name)
	w.Must(os.MkdirAll(filepath.Dir(path), 0o700))
	w.Must(os.WriteFile(path, []byte(content), 0o600))
	return path
}
