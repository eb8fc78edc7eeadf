package dashboard_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/dashboard"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/session"
)

const markup = `<img src=x onerror="window.ran=1">`

func TestHandler(t *testing.T) {
	for path, want := range map[string]int{"/": http.StatusOK, "/assets/main.js": http.StatusOK, "/assets/": http.StatusNotFound, "/render.go": http.StatusNotFound} {
		reply := httptest.NewRecorder()
		dashboard.Handler().ServeHTTP(reply, httptest.NewRequest(http.MethodGet, path, nil))
		policy := reply.Header().Get("Content-Security-Policy")
		if reply.Code != want || (want == http.StatusOK && !strings.HasPrefix(policy, "default-src 'none'")) || strings.Contains(policy, "unsafe") {
			t.Errorf("%s: status %d, want %d, with the policy %q", path, reply.Code, want, policy)
		}
	}
}

// TestDashboard is one visit, so its steps build on each other.
func TestDashboard(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	u, client := newUser(t, w), w.Engine()
	step := steps(t)

	step("signing in and out", func(t *testing.T) {
		w.Must(u.tab.Navigate(w.Ctx, u.url))
		u.types(t, "#token", "wröng ✗")
		u.presses(t, "button", "Open")
		u.sees(t, "[role=alert]", "refused that token")
		u.types(t, "#token", token)
		u.presses(t, "button", "Open")
		u.sees(t, "h2", "No sessions yet")
		u.presses(t, "button", "Sign out")
		u.until(t, "%s && sessionStorage.length === 0", visible("h1", "Sign in"))
		u.goes(t, "#token="+token)
		u.until(t, "%s && location.hash === '' && localStorage.length === 0", visible("h2", "No sessions yet"))
	})

	const drawing = `<svg xmlns="http://www.w3.org/2000/svg"><script>window.ran = 1</script></svg>`
	step("a session is followed live, and HTML stays text", func(t *testing.T) {
		_, reply := u.open(t, client, contract.Request{Prompt: "Draw " + markup, Label: markup + strings.Repeat("x", 200)})
		u.sees(t, "#detail h2", "Waiting for the answer")
		u.sees(t, ".timeline", "Sent")
		reply.Image(fixtures.PNG(48))
		reply.Finish("**Done** " + markup + "\n\n<script>window.ran = 1</script>\n\n![pixel](https://tracker.example.test/p.png) [go](javascript:alert(1))\n\n" +
			strings.Repeat("wide", 80) + "\n\n" + reply.File("drawing.svg", []byte(drawing)) + " " + reply.File("<b>&amp; #1.html", []byte("<p>Hello</p>")))
		u.sees(t, ".answer strong", "Done")
		u.sees(t, ".timeline", "Complete")
		u.sees(t, "#rows", "Complete")
		u.sees(t, "#announcer", "Complete")
		u.sees(t, ".files", "&amp; #1.html")
		for _, place := range []string{".answer", "#detail h2", "#detail .label", "#rows .title", "#rows .label"} {
			u.sees(t, place, markup)
		}
		u.until(t, `[...document.querySelectorAll("main img")].map((image) => image.naturalWidth).join() === "48"`)
		u.until(t, `!window.ran && !document.querySelector("main script, main b, main svg, a[href^=javascript]")`)
	})

	step("a file is downloaded, never shown", func(t *testing.T) {
		u.until(t, `(window.make = URL.createObjectURL, URL.createObjectURL = (blob) => (window.blobType = blob.type, make(blob)))`)
		for _, way := range []string{`[aria-label="Download drawing.svg"]`, `.answer a[data-file="drawing.svg"]`} {
			if saved := u.downloads(t, way, "", "drawing.svg"); saved != drawing {
				t.Errorf("%s saved %q", way, saved)
			}
		}
		u.until(t, `blobType === "application/octet-stream"`)
	})

	step("a phone shows one pane, with nothing cut off", func(t *testing.T) {
		command(u, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: 360, Height: 700, Mobile: true})
		const fits = `[...document.querySelectorAll("html, .bar, main, #detail, .scroll")].every((e) => e.scrollWidth <= 360)`
		u.until(t, "!%s && %s", visible("#rows", ""), fits)
		u.presses(t, "a", "All sessions")
		u.until(t, `!%s && %s && document.activeElement.closest("#rows")`, visible("#detail", ""), fits)
		command(u, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: 1280, Height: 800})
	})

	step("extend, tabs and stop", func(t *testing.T) {
		sent, reply := u.open(t, client, contract.Request{Prompt: "Go on for ever"})
		u.presses(t, "button", "Extend")
		u.sees(t, ".timeline", "By 30 min.")
		u.presses(t, "nav a", "Tabs")
		u.until(t, `%s.textContent.includes("Alive")`, visible(".leases tr", sent.SessionID))
		u.presses(t, ".leases a", sent.SessionID)
		u.presses(t, "#detail button", "Stop")
		u.presses(t, "dialog button", "Keep going")
		u.until(t, `!%s.ariaDisabled`, visible("#detail button", "Stop"))
		if state := client.Show(w.Ctx, sent.SessionID).State; state != session.Sent {
			t.Fatalf("the session is %s, though the user kept it going", state)
		}
		u.presses(t, "#detail button", "Stop")
		u.presses(t, "dialog button", "Stop")
		u.sees(t, "#detail .badge", "Cancelled")
		awaits(t, reply.Stopped(), "the site's Stop was not pressed")
	})

	step("resume", func(t *testing.T) {
		w.Site.Set(func(o *fixtures.Options) { o.RecordStatus = http.StatusInternalServerError })
		_, reply := u.open(t, client, contract.Request{Prompt: "Be late", IdleTimeout: 300 * time.Millisecond})
		u.sees(t, ".notice", "The answer may still come")
		reply.Finish("At last.")
		u.presses(t, "button", "Resume")
		u.sees(t, ".answer", "At last.")
		u.sees(t, ".timeline", "taken from the page")
		u.until(t, `!%s`, visible(".timeline", "record-unavailable"))
		u.presses(t, "summary", "Codes")
		u.sees(t, ".codes", "record-unavailable")
		u.sees(t, "dt", "Resumes")
	})

	step("search, and the arrow keys", func(t *testing.T) {
		u.types(t, "#search", "nowhere")
		u.sees(t, "h2", "Nothing matches")
		u.types(t, "#search", "LATE BE")
		u.until(t, `document.querySelectorAll("#rows a").length === 2`)
		u.presses(t, "#rows a", "Complete")
		u.key("ArrowDown", 40, "")
		u.until(t, `document.activeElement === %s`, visible("#rows a", "Unconfirmed"))
		u.until(t, `(window.old = true, location.reload(), true)`)
		u.until(t, `!window.old && location.search === "?search=LATE+BE" && search.value === "LATE BE" && document.querySelectorAll("#rows a").length === 2`)
		u.goes(t, "#/sessions/7ZZZZZ")
		u.sees(t, "h2", "No such session")
	})

	step("a browser that does not answer is not called gone", func(t *testing.T) {
		u.presses(t, "nav a", "Doctor")
		u.until(t, `%s.textContent.includes("Fine")`, visible(".checks li", "Chrome/"))
		w.Must(w.Proxy.SetMode(fixtures.Refusing))
		u.presses(t, "button", "Check again")
		u.sees(t, ".checks .bad", "Failed")
		u.presses(t, "nav a", "Tabs")
		u.until(t, "%s && !%s", visible(".leases", "Cannot tell"), visible(".leases", "Gone"))
		w.Must(w.Proxy.SetMode(fixtures.Up))
	})

	step("the page outlasts the service", func(t *testing.T) {
		kill(u.service)
		u.presses(t, "nav a", "Ask")
		u.sees(t, "#trouble", "cannot be reached")
		u.types(t, "textarea", "Into the void")
		u.presses(t, "button", "Send")
		u.sees(t, ".complaint", "safe to press Send again")
		u.serve(t, strings.TrimPrefix(u.url, "http://"))
		u.until(t, `document.dispatchEvent(new Event("visibilitychange")) && !%s`, visible("#trouble", ""))
		u.until(t, `!%s && document.querySelector("textarea").value === "Into the void"`, visible(".complaint", ""))
	})
}
