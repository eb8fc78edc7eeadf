package dashboard_test

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/engine"
	"github.com/webai-cli/webai/internal/testworld"
)

const (
	token    = "a+token/of=the-test-0123456789"
	patience = 30 * time.Second
)

func TestMain(m *testing.M) {
	defer testworld.Cleanup()
	m.Run()
}

// user has the dashboard of a real webai serve open in a tab of their own.
type user struct {
	w       *testworld.World
	url     string
	service *exec.Cmd
	tab     *cdp.Tab

	mu     sync.Mutex
	faults []string // uncaught errors, and what the page's policy refused
}

func newUser(t *testing.T, w *testworld.World) *user {
	w.Env = append(w.Env, "WEBAI_TOKEN="+token)
	u := &user{w: w}
	u.serve(t, "127.0.0.1:0")
	u.openTab(t)
	return u
}

// openTab gives the user a further tab, which is theirs from then on.
func (u *user) openTab(t *testing.T) {
	w := u.w
	endpoint, err := cdp.ParseEndpoint(w.Browser.Addr())
	w.Must(err)
	chrome := cdp.NewBrowser(endpoint)
	t.Cleanup(chrome.Close)
	id, err := chrome.Show(w.Ctx, "about:blank")
	w.Must(err)
	u.tab, err = chrome.Attach(w.Ctx, id)
	w.Must(err)
	w.Must(u.tab.Wake(w.Ctx))

	note := func(fault string) {
		u.mu.Lock()
		defer u.mu.Unlock()
		u.faults = append(u.faults, fault)
	}
	cdp.On(u.tab, runtime.ExceptionThrown, func(e runtime.EventExceptionThrown) { note(e.ExceptionDetails.Exception.Description) })
	cdp.On(u.tab, log.EntryAdded, func(e log.EventEntryAdded) {
		if e.Entry.Level == log.EntryLevelError && e.Entry.Source != log.EntrySourceNetwork {
			note(e.Entry.Text)
		}
	})
	command(u, runtime.Enable, protocol.Empty{})
	command(u, log.Enable, protocol.Empty{})
	// Without a graphics card, the pulse of a badge is costly to draw in several tabs.
	command(u, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: "reduce"}}})
	t.Cleanup(func() {
		u.mu.Lock()
		defer u.mu.Unlock()
		if len(u.faults) > 0 {
			t.Errorf("the page reported:\n%s", strings.Join(u.faults, "\n"))
		}
	})
}

// signIn opens the dashboard at an address within it.
func (u *user) signIn(t *testing.T, hash string) {
	t.Helper()
	u.w.Must(u.tab.Navigate(u.w.Ctx, u.url+"/#token="+token))
	u.sees(t, "nav a", "Sessions")
	u.goes(t, hash)
}

// open sends a prompt that the service then drives, and shows its session.
func (u *user) open(t *testing.T, client *engine.Engine, request contract.Request) (contract.Result, *fixtures.Reply) {
	t.Helper()
	sent, reply := u.w.Send(client, request, contract.Options{})
	u.w.Must(client.HandOff(u.w.Ctx, sent.SessionID, contract.Options{}).Err())
	u.goes(t, "#/sessions/"+sent.SessionID)
	return sent, reply
}

// downloads presses something, and returns the file of that name that this saves.
func (u *user) downloads(t *testing.T, selector, text, name string) string {
	t.Helper()
	folder, done := t.TempDir(), make(chan struct{}, 8)
	defer cdp.On(u.tab, browser.DownloadProgress, func(e browser.EventDownloadProgress) {
		if e.State == "completed" {
			done <- struct{}{}
		}
	})()
	command(u, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder, EventsEnabled: new(true)})
	u.presses(t, selector, text)
	awaits(t, done, "nothing was downloaded")
	saved, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(saved)
}

func awaits(t *testing.T, event <-chan struct{}, otherwise string) {
	t.Helper()
	select {
	case <-event:
	case <-time.After(patience):
		t.Fatal(otherwise)
	}
}

// steps returns a way to run the steps of one visit, which build on each other.
func steps(t *testing.T) func(string, func(*testing.T)) {
	return func(name string, run func(*testing.T)) {
		if !t.Run(name, run) {
			t.FailNow()
		}
	}
}

func (u *user) serve(t *testing.T, address string) {
	service := u.w.Command("serve", "--listen", address, "--log-level", "error")
	service.Stderr = os.Stderr
	output, err := service.StdoutPipe()
	u.w.Must(err)
	u.w.Must(service.Start())
	t.Cleanup(func() { kill(service) })
	line, err := bufio.NewReader(output).ReadString('\n')
	u.w.Must(err)
	u.service, u.url = service, strings.TrimSpace(line)
}

func kill(service *exec.Cmd) {
	_ = service.Process.Kill()
	_ = service.Wait()
}

func command[P, R any](u *user, method protocol.Command[P, R], params P) R {
	result, err := cdp.Call(u.w.Ctx, u.tab, method, params)
	u.w.Must(err)
	return result
}

// until waits for an expression to hold in the page, through any reload.
func (u *user) until(t *testing.T, format string, args ...any) {
	t.Helper()
	ctx, cancel := context.WithTimeout(u.w.Ctx, patience)
	defer cancel()
	condition := fmt.Sprintf(format, args...)
	script := `new Promise((resolve) => { const look = () => { try { if (` + condition + `) return resolve(true) } catch {} setTimeout(look, 20) }; look() })`
	for ctx.Err() == nil {
		if u.w.Browser.Evaluate(ctx, u.tab.ID(), script, nil) == nil {
			return
		}
	}
	var text string
	_ = u.w.Browser.Evaluate(u.w.Ctx, u.tab.ID(), "document.body.innerText", &text)
	t.Fatalf("it never held that %s. The page says:\n%s", condition, text)
}

func visible(selector, text string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].find((e) => e.checkVisibility() && e.textContent.includes(%q))`, selector, text)
}

func (u *user) sees(t *testing.T, selector, text string) {
	t.Helper()
	u.until(t, "%s", visible(selector, text))
}

// presses uses the keyboard, so it also shows that the element takes the focus.
func (u *user) presses(t *testing.T, selector, text string) {
	t.Helper()
	u.until(t, "(%[1]s.focus(), document.activeElement === %[1]s)", visible(selector, text))
	u.key("Enter", 13, "\r")
}

func (u *user) key(name string, code int64, text string) {
	command(u, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: name, WindowsVirtualKeyCode: code, Text: text})
	command(u, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyUp", Key: name, WindowsVirtualKeyCode: code})
}

// types replaces the text of a field.
func (u *user) types(t *testing.T, selector, text string) {
	t.Helper()
	u.until(t, "(%[1]s.focus(), %[1]s.select(), true)", visible(selector, ""))
	command(u, input.InsertText, input.InsertTextParams{Text: text})
}

func (u *user) goes(t *testing.T, hash string) {
	t.Helper()
	u.until(t, "location.hash = %q", hash)
}
