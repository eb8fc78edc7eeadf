//go:build apps

package apps

import (
	"context"
	"os"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"

	"github.com/webai-cli/webai/cdp"
)

// findJS is querySelector through open shadow roots.
const findJS = `(selector) => {
	const roots = [document];
	for (const root of roots) {
		const found = root.querySelector(selector);
		if (found) return found;
		for (const each of root.querySelectorAll('*')) if (each.shadowRoot) roots.push(each.shadowRoot);
	}
	return null;
}`

const showsJS = `(text) => [document.body, ...[...document.querySelectorAll('*')].map((each) => each.shadowRoot)]
	.some((root) => root?.textContent.includes(text))`

// startChrome starts a Chrome that can reach only loopback, and returns its address and the user's connection.
// rod's launcher is left out: it turns off the throttling of hidden tabs, which webai has to live with.
func startChrome(t *testing.T) (string, *rod.Browser) {
	chrome, err := cdp.FindChrome(os.Getenv("WEBAI_CHROME"))
	must(t, err)
	profile, err := os.MkdirTemp("", "webai-apps-")
	must(t, err)
	// Not t.TempDir, which fails the test when a child of Chrome is still writing.
	t.Cleanup(func() { _ = os.RemoveAll(profile) })
	running, err := cdp.Launch(t.Context(), cdp.LaunchOptions{Chrome: chrome, Profile: profile, Headless: true, Args: []string{
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server", "--disable-gpu",
		"--disable-background-networking", "--disable-component-update", "--password-store=basic",
		"--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup",
	}})
	must(t, err)
	t.Cleanup(running.Kill)
	address, err := cdp.Address(profile)
	must(t, err)
	socket, err := launcher.ResolveURL(address)
	must(t, err)
	browser := rod.New().NoDefaultDevice().ControlURL(socket).Context(t.Context())
	must(t, browser.Connect())
	return address, browser
}

// user is the person at the browser.
type user struct {
	t       *testing.T
	browser *rod.Browser
}

// newUser returns a user who, when the test ends, closes the tabs that it left.
func newUser(ctx context.Context, t *testing.T, browser *rod.Browser) user {
	t.Cleanup(func() {
		lasting := browser.Timeout(caseTimeout)
		defer lasting.CancelTimeout()
		targets, err := proto.TargetGetTargets{}.Call(lasting)
		must(t, err)
		for _, target := range targets.TargetInfos {
			if target.Type == proto.TargetTargetInfoTypePage && target.URL != "about:blank" {
				_, _ = proto.TargetCloseTarget{TargetID: target.TargetID}.Call(lasting)
			}
		}
	})
	return user{t, browser.Context(ctx)}
}

// see switches to a tab, and waits until it shows the text.
func (u user) see(targetID, text string) *rod.Page {
	u.t.Helper()
	page, err := u.browser.PageFromTarget(proto.TargetTargetID(targetID))
	must(u.t, err)
	_, err = page.Activate()
	must(u.t, err)
	if err := page.Wait(rod.Eval(showsJS, text)); err != nil {
		u.t.Fatalf("the page never showed %q: %v", text, err)
	}
	return page
}

// press clicks a button with the mouse, and waits until it has gone.
func (u user) press(page *rod.Page, selector string) {
	u.t.Helper()
	button, err := page.ElementByJS(rod.Eval(findJS, selector))
	must(u.t, err)
	must(u.t, button.WaitStableRAF())
	shape, err := button.Shape()
	must(u.t, err)
	must(u.t, page.Mouse.MoveTo(*shape.OnePointInside()))
	must(u.t, page.Mouse.Click(proto.InputMouseButtonLeft, 1))
	must(u.t, page.Wait(rod.Eval(`(selector) => !(`+findJS+`)(selector)`, selector)))
}

func (u user) closeTab(targetID string) {
	u.t.Helper()
	browser, cancel := u.browser.WithCancel()
	defer cancel()
	closed := browser.EachEvent(func(event *proto.TargetTargetDestroyed) bool { return string(event.TargetID) == targetID })
	_, err := proto.TargetCloseTarget{TargetID: proto.TargetTargetID(targetID)}.Call(browser)
	must(u.t, err)
	closed()
}
