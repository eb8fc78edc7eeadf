package provider

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/session"
)

const shadowLayout = `
[layouts.current]
composer = 'textarea'
stop = '.stop'
prompt = '.prompt'
answer = '.answer'
body = '.answer'
finished_when_idle = true
upload = { input = 'input', open = '.attach', open_first = true, chip = '.chip' }
`

// shadowApp is one tab of testdata/shadow-app.html.
type shadowApp struct {
	*testing.T
	chrome *fixtures.Browser
	page   *Page
	anchor session.Anchor
}

func (a *shadowApp) must(err error) {
	a.Helper()
	if err != nil {
		a.Fatal(err)
	}
}

// attach attaches over a new connection, as another process would.
func (a *shadowApp) attach(id string, profile *Profile) {
	a.Helper()
	endpoint, err := cdp.ParseEndpoint(a.chrome.Addr())
	a.must(err)
	browser := cdp.NewBrowser(endpoint)
	a.Cleanup(browser.Close)
	a.page, err = Attach(a.Context(), browser, id, profile)
	a.must(err)
}

func (a *shadowApp) send(draft Draft) {
	a.Helper()
	draft.Patience = time.Minute
	prepared, err := a.page.Prepare(a.Context(), draft)
	a.must(err)
	a.anchor = prepared.Anchor
	sent, err := a.page.Submit(a.Context())
	if !sent || err != nil {
		a.Fatalf("sent: %t, error %v", sent, err)
	}
}

func (a *shadowApp) run(script string) {
	a.Helper()
	var done bool
	a.must(a.chrome.Evaluate(a.Context(), a.page.TargetID(), script+"; true", &done))
}

// await returns the first look that fits.
func (a *shadowApp) await(fits func(Look) bool) Look {
	a.Helper()
	ctx, cancel := context.WithTimeout(a.Context(), 15*time.Second)
	defer cancel()
	var look Look
	for {
		next, err := a.page.Look(ctx, Watch{Anchor: &a.anchor, After: look, Wait: time.Second, WithText: true})
		if err != nil {
			a.Fatalf("%v; the last look was %+v", err, look)
		}
		look = next
		if fits(look) {
			return look
		}
	}
}

func (a *shadowApp) wantMarker(want Marker) *Turn {
	a.Helper()
	turn := a.await(func(look Look) bool { return look.Turn != nil }).Turn
	if turn.Marker != want {
		a.Fatalf("the marker is %q, want %q", turn.Marker, want)
	}
	return turn
}

func TestAppInShadowRoots(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.FileServer(http.Dir("testdata")))
	t.Cleanup(server.Close)
	suite := &shadowApp{T: t}
	profile, err := overridden(t, "app", `home = "`+server.URL+`/shadow-app.html"`+shadowLayout)
	suite.must(err)
	site, err := fixtures.StartSite()
	suite.must(err)
	t.Cleanup(site.Close)
	chrome, err := fixtures.StartBrowser(t.Context(), site)
	suite.must(err)
	t.Cleanup(func() { suite.must(chrome.Close()) })
	open := func(t *testing.T) *shadowApp {
		t.Helper()
		a := &shadowApp{T: t, chrome: chrome}
		id, err := chrome.Open(t.Context(), "about:blank")
		a.must(err)
		a.attach(id, profile)
		return a
	}

	t.Run("idle after busy", func(t *testing.T) {
		a := open(t)
		file := File{Name: "a.txt", Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("a")), nil }}
		a.send(Draft{Text: "Hello", Files: []File{file}})
		a.wantMarker(Writing)
		a.page.Detach()
		a.run("finish()")
		a.attach(a.page.TargetID(), profile)
		text, _, err := profile.Layouts["current"].Text(a.wantMarker(Finished), nil)
		if err != nil || text != "The answer" {
			t.Errorf("the text is %q, error %v", text, err)
		}

		// The same page in a document that never saw it busy.
		html, err := a.page.HTML(t.Context())
		a.must(err)
		saved := open(t)
		saved.anchor = session.Anchor{Latest: true}
		saved.must(saved.page.Show(t.Context(), strings.Replace(html, ` data-webai-answer="begun"`, "", 1)))
		if size := saved.wantMarker(Failed).Size; size != len("The answer") {
			t.Errorf("the saved page has an answer of %d characters", size)
		}
	})
	t.Run("idle but never busy", func(t *testing.T) {
		a := open(t)
		a.send(Draft{Text: "Hello unseen"})
		a.wantMarker(Writing)
	})
	t.Run("code drawn late", func(t *testing.T) {
		const prompt = "Explain\n```go\nreturn a\n```"
		a := open(t)
		a.send(Draft{Text: prompt})
		a.anchor = Pin(a.anchor, a.wantMarker(Writing))
		a.run("promptRoot.append('go return a')")
		look := a.await(func(look Look) bool { return look.Turn == nil })
		if !look.Redraws(prompt) || !strings.Contains(look.WithoutPrompt(), `1 turn, the last prompt being "Explain go return a"`) {
			t.Errorf("in its place is %+v, and %s", look.InPlace, look.WithoutPrompt())
		}
		a.anchor.Shown = look.InPlace.Shown
		a.wantMarker(Writing)
	})
	t.Run("a send that the page does not show", func(t *testing.T) {
		for key, want := range map[string]bool{"Enter": true, "Escape": false} {
			a := open(t)
			_, err := a.page.Prepare(t.Context(), Draft{Text: "Hello"})
			a.must(err)
			a.run(`lost = true; editor.dispatchEvent(new KeyboardEvent('keydown', { key: '` + key + `', composed: true })); editor.value = ''`)
			if got := a.page.Preempted(t.Context()); got != want {
				t.Errorf("after %s the prompt counts as sent: %t, want %t", key, got, want)
			}
		}
	})
	t.Run("cold only at first", func(t *testing.T) {
		a := open(t)
		for _, want := range []bool{false, true} {
			if warm, err := a.page.isOnSite(t.Context()); warm != want || err != nil {
				t.Errorf("warm: %t, error %v; want %t", warm, err, want)
			}
			_, err := a.page.Open(t.Context(), profile.Home)
			a.must(err)
		}
	})
}

func TestRedraws(t *testing.T) {
	const prompt = "Do not run [this](https://example.com):\n\n```go\nreturn a\n```\nWhy?"
	for shown, want := range map[string]bool{
		"Do not run this: return a Why?":        true,
		"Do not run this: Golang return a Why?": true,
		"Do not run this: Why?":                 false,
		"Do run this: return a Why?":            false,
		"Do not run this: return a Why? not":    false,
		"":                                      false,
	} {
		var look Look
		look.InPlace = Redrawn{Shown: "other", Skeleton: shown}
		if got := look.Redraws(prompt); got != want {
			t.Errorf("%q: %t, want %t", shown, got, want)
		}
	}
}
