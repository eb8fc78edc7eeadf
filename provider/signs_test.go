package provider

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/session"
)

const signsProfile = `title = "Signs"
home = %q
[layouts.only]
composer = 'textarea'
send = '.send'
stop = '.stop'
busy = '.spinner'
prompt = '.prompt'
answer = '.answer'
body = '.text'
finished = '.done'
`

// signsChat is testdata/signs.html in a tab.
type signsChat struct {
	*testing.T
	ctx     context.Context
	user    *fixtures.Browser
	browser *cdp.Browser
	profile *Profile
	tab     string
	page    *Page
	anchor  session.Anchor
	ending  chan bool // ends the stream, and says whether to break it
}

func (c *signsChat) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

// signsBrowser starts a Chrome, and returns what opens a chat in it.
func signsBrowser(t *testing.T) func(*testing.T) *signsChat {
	t.Helper()
	c := &signsChat{T: t}
	site, err := fixtures.StartSite()
	c.must(err)
	t.Cleanup(site.Close)
	user, err := fixtures.StartBrowser(t.Context(), site)
	c.must(err)
	t.Cleanup(func() { _ = user.Close() })
	endpoint, err := cdp.ParseEndpoint(user.Addr())
	c.must(err)
	browser := cdp.NewBrowser(endpoint)
	return func(t *testing.T) *signsChat {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		t.Cleanup(cancel)
		chat := &signsChat{T: t, ctx: ctx, user: user, browser: browser, ending: make(chan bool, 1)}
		chat.open()
		return chat
	}
}

func (c *signsChat) open() {
	server := httptest.NewServer(c)
	c.Cleanup(server.Close)
	folder := c.TempDir()
	c.must(os.WriteFile(filepath.Join(folder, "signs.toml"), fmt.Appendf(nil, signsProfile, server.URL+"/"), 0o600))
	var err error
	c.profile, err = Load(folder, "signs")
	c.must(err)
	c.tab, err = c.user.Open(c.ctx, server.URL)
	c.must(err)
	c.Cleanup(func() { _ = c.user.CloseTab(context.WithoutCancel(c.ctx), c.tab) })
	c.attach()
}

func (c *signsChat) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/":
		http.ServeFile(w, r, "testdata/signs.html")
	case "/stream":
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, "data: Half\n\n")
		_ = http.NewResponseController(w).Flush()
		select {
		case breaks := <-c.ending:
			if breaks {
				panic(http.ErrAbortHandler)
			}
		case <-c.ctx.Done():
		}
	}
}

func (c *signsChat) attach() {
	var err error
	c.page, err = Attach(c.ctx, c.browser, c.tab, c.profile)
	c.must(err)
}

func (c *signsChat) run(script string) {
	c.Helper()
	c.must(c.user.Evaluate(c.ctx, c.tab, "(async () => { "+script+" })()", nil))
}

func (c *signsChat) lookUntil(done func(Look) bool) Look {
	c.Helper()
	for look := (Look{}); ; {
		var err error
		look, err = c.page.Look(c.ctx, Watch{Anchor: &c.anchor, After: look, Wait: 100 * time.Millisecond})
		c.must(err)
		if done(look) {
			return look
		}
	}
}

// TestSigns does each thing while nobody is attached, and then looks as a later process does.
func TestSigns(t *testing.T) {
	t.Parallel()
	open := signsBrowser(t)
	const otherStop = `show('<button aria-label="Stop generation"></button>').firstChild.click();`
	const grow = `await tick(700); $('.text').append(' and more'); await tick(150);`
	for _, tc := range []struct {
		name, script string
		kind         NoticeKind
		notice       string
		stopped      bool
	}{
		{name: "an old alert drawn anew", script: `$('#old').replaceWith($('#old').cloneNode(true))`},
		{name: "a second of the old alert", script: `$('#old').after($('#old').cloneNode(true))`, kind: NoticeError, notice: "An old error"},
		{name: "a harmless toast", script: `show('<p class="toast" role="alert">Copied</p>')`},
		{name: "an error toast", script: `show('<p class="toast" role="alert">Network error</p>')`, kind: NoticeError, notice: "Network error"},
		{name: "a toast that has gone", script: `const box = show('<p class="toast">It failed</p>'); await 0; box.remove()`, kind: NoticeError, notice: "It failed"},
		{name: "a bubble in a shadow root", script: `show('<p class="error-message">Try again</p>', shadow)`, kind: NoticeError, notice: "Try again"},
		{name: "an alert for screen readers", script: `show('<p role="alert" style="position:absolute;clip:rect(0,0,0,0)">Fix my error</p>')`},
		{name: "an alert in the answer's text", script: `show('<p role="alert">Network error</p>', $('.text'))`},
		{name: "an alert beside the answer's text", script: `show('<p role="alert">Network error</p>', $('.answer'))`, kind: NoticeError, notice: "Network error"},
		{name: "unknown words in red", script: `show('<p role="alert" style="color:#d32f2f">Hitilafu</p>')`, kind: NoticeError, notice: "Hitilafu"},
		{name: "unknown words", script: `show('<p role="alert">Hitilafu</p>')`, kind: NoticeAlert, notice: "Hitilafu"},
		{name: "unknown words and then more text", script: `show('<p role="alert">Hitilafu</p>');` + grow},
		{name: "an error and then more text", script: `show('<p role="alert">It failed</p>');` + grow, kind: NoticeError, notice: "It failed"},
		{name: "a dialog", script: `show('<p role="dialog">Settings</p>')`, kind: NoticeAside, notice: "Settings"},
		{name: "a dialog that the user opened", script: `$('.text').append('.'); await 0; $('#copy').click(); show('<p role="dialog">Settings</p>')`},
		{name: "an error after the user's next prompt", script: `exchange('next'); show('<p role="alert">Network error</p>')`},
		{name: "another button", script: `$('#copy').click()`},
		{name: "Stop", script: `$('.stop').click()`, stopped: true},
		{name: "another Stop", script: otherStop + `$('.stop').hidden = true; await tick(300)`, stopped: true},
		{name: "another Stop that stops nothing", script: otherStop + `await tick(300)`},
		{name: "Stop for the user's next prompt", script: `exchange('next'); $('.stop').click()`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			c := open(t)
			c.must(c.page.watchSigns(c.ctx, c.anchor))
			c.run(`exchange('ours'); $('.stop').hidden = false`)
			c.page.Detach()
			c.run(tc.script)
			check := func(when string) {
				got := c.lookUntil(func(look Look) bool { return look.Composer }).Signs
				if got.Kind != tc.kind || got.Notice != tc.notice || got.Stopped != tc.stopped {
					t.Errorf("%s the signs are %+v", when, got)
				}
			}
			c.attach()
			check("at first")
			if tc.stopped {
				c.must(c.user.Navigate(c.ctx, c.tab, c.profile.Home))
				c.page.world.Forget()
				check("after a reload")
			}
		})
	}
}

// TestNoticeThatFadesIn stays attached, since a background tab runs no transition.
func TestNoticeThatFadesIn(t *testing.T) {
	t.Parallel()
	open := signsBrowser(t)
	for change, want := range map[string]string{"visibility = 'visible'": "Connection lost", "color = 'blue'": ""} {
		c := open(t)
		c.must(c.page.watchSigns(c.ctx, c.anchor))
		c.run(`exchange('ours');
			const popup = show('<p class="error-popup" style="visibility: hidden; transition: 0.1s 1.2s">Connection lost</p>').firstChild;
			await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
			popup.style.` + change + `;
			await new Promise((done) => { popup.ontransitionend = done; })`)
		if got := c.lookUntil(func(look Look) bool { return look.Composer }).Signs; got.Notice != want {
			t.Errorf("after %s the signs are %+v", change, got)
		}
	}
}

// click presses an element with the mouse, as a person does.
func (c *signsChat) click(selector string) {
	c.Helper()
	var box struct{ X, Y float64 }
	c.must(c.user.Evaluate(c.ctx, c.tab, fmt.Sprintf("$(%q).getBoundingClientRect().toJSON()", selector), &box))
	for _, step := range []input.DispatchMouseEventType{input.DispatchMouseEventTypeMousePressed, input.DispatchMouseEventTypeMouseReleased} {
		press := input.DispatchMouseEventParams{Type: step, X: box.X + 2, Y: box.Y + 2, Button: input.MouseButtonLeft, ClickCount: 1}
		_, err := cdp.Call(c.ctx, c.page.tab, input.DispatchMouseEvent, press)
		c.must(err)
	}
}

func TestStopThatTheProfileLacks(t *testing.T) {
	t.Parallel()
	open := signsBrowser(t)
	const (
		spinning  = `show('<p class="spinner">Running</p>');`
		knownStop = `$('.stop').hidden = false;`
		ends      = `onclick="$('.spinner')?.remove(); $('.stop').hidden = true"`
	)
	for _, tc := range []struct {
		name, busy, markup string
		stopped            bool
	}{
		{"labelled, and the page goes on for a while", spinning, `<button id="it">Stop</button>`, true},
		{"labelled for something else", spinning, `<button id="it">Stop reading aloud</button>`, false},
		{"labelled, in a list of conversations", spinning, `<nav><button id="it">Stop</button></nav>`, false},
		{"labelled, beside the known Stop", knownStop, `<button id="it">Stop</button>`, false},
		{"an icon that ends the answer", spinning, `<button id="it" ` + ends + `>■</button>`, true},
		{"an icon that ends nothing", spinning, `<button id="it">■</button>`, false},
		{"an icon beside the known Stop", knownStop, `<button id="it" ` + ends + `>■</button>`, false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			c := open(t)
			c.must(c.page.watchSigns(c.ctx, c.anchor))
			c.run("exchange('ours');" + tc.busy + "show(`" + tc.markup + "`)")
			c.click("#it")
			c.run(`await tick(300)`)
			if got := c.lookUntil(func(look Look) bool { return look.Composer }).Signs; got.Stopped != tc.stopped {
				t.Errorf("the signs are %+v", got)
			}
		})
	}
}

func TestBrokenRequest(t *testing.T) {
	t.Parallel()
	open := signsBrowser(t)
	for _, tc := range []struct {
		name, prompt          string
		later, aborts, breaks bool
	}{
		{name: "ends", prompt: "direct"},
		{name: "is aborted by the page", prompt: "direct", aborts: true},
		{name: "breaks", prompt: "direct", breaks: true},
		{name: "breaks under a later process", prompt: "direct", later: true, breaks: true},
		{name: "breaks in a stream of its own", prompt: "queued", breaks: true},
	} {
		t.Run(tc.name, func(t *testing.T) {
			c := open(t)
			prepared, err := c.page.Prepare(c.ctx, Draft{Text: tc.prompt})
			c.must(err)
			c.anchor = prepared.Anchor
			_, err = c.page.Submit(c.ctx)
			c.must(err)
			streaming := func(look Look) bool { return look.Turn != nil && len(look.Signs.Requests) > 0 }
			c.lookUntil(streaming)
			c.page.SubmitSettled()
			if tc.later {
				c.page.Detach()
				c.attach()
				c.lookUntil(streaming)
			}
			if tc.aborts {
				c.run(`aborter.abort()`)
			} else {
				c.ending <- tc.breaks
			}
			signs := c.lookUntil(func(look Look) bool { return !streaming(look) }).Signs
			if (signs.Broken != "") != tc.breaks {
				t.Errorf("the signs are %+v", signs)
			}
		})
	}
}
