package dashboard_test

import (
	"bufio"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/fetch"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// TestDashboardTellsTheTruth is one visit, so its steps build on each other.
func TestDashboardTellsTheTruth(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	u, client := newUser(t, w), w.Engine()
	step := steps(t)
	u.signIn(t, "#/sessions")
	aboveAnswer := func(t *testing.T, parts ...string) {
		t.Helper()
		for _, part := range parts {
			u.until(t, `%s.getBoundingClientRect().bottom <= %s.getBoundingClientRect().top && !%s`, visible(".notice", part), visible(".answer", ""), visible(".reply .good", ""))
		}
	}

	var whole string
	step("a lost file is named above the answer", func(t *testing.T) {
		_, reply := u.open(t, client, contract.Request{Prompt: "Make a table"})
		reply.Finish("Here: " + reply.File("sales.csv", []byte("a,b"), fixtures.HTTPStatus(http.StatusNotFound).ForGood()))
		aboveAnswer(t, "sales.csv", "404", "Resume opens the conversation and fetches the files again")
		u.sees(t, "#rows", "File missing")
		u.sees(t, "button", "Resume")
		u.until(t, `!document.body.innerText.includes("file-artifact")`)
	})

	step("so is an unread part", func(t *testing.T) {
		sent, reply := u.open(t, client, contract.Request{Prompt: "Draw a chart"})
		reply.Finish("See the chart.")
		u.until(t, "%s && !%s", visible(".reply .good", "Complete"), visible(".notice", ""))
		whole = sent.SessionID
		_, err := client.Observe(w.Ctx, whole, ledger.PartUnread, "an interactive chart")
		w.Must(err)
		aboveAnswer(t, "an interactive chart", "Resume would not bring it")
		u.sees(t, "#rows", "Part unread")
	})

	step("an ambiguous id gets a message", func(t *testing.T) {
		u.goes(t, "#/sessions/0")
		u.sees(t, "#detail", "Several sessions fit")
		u.goes(t, "#/sessions/"+whole[:20])
		u.sees(t, ".answer", "See the chart.")
	})

	var running contract.Result
	var reply *fixtures.Reply
	step("Back closes the question whether to stop", func(t *testing.T) {
		running, reply = u.open(t, client, contract.Request{Prompt: "Go on for ever"})
		u.presses(t, "#detail button", "Stop")
		u.until(t, "%s && %s", visible("dialog", "Go on for ever"), visible("dialog", running.SessionID))
		u.until(t, "(history.back(), true)")
		u.until(t, "%s && !%s", visible(".answer", "See the chart."), visible("dialog", ""))
		u.until(t, `(document.getElementById("really-stop").click(), true)`)
		u.goes(t, "#/sessions/"+running.SessionID)
		u.sees(t, ".reply .badge", "Answering")
		if state := client.Show(w.Ctx, running.SessionID).State; state != session.Sent {
			t.Errorf("the session is %s", state)
		}
	})

	step("without Chrome, open and queued sessions say so", func(t *testing.T) {
		w.Must(w.Proxy.SetMode(fixtures.Refusing))
		u.sees(t, ".notice", "Chrome has gone")
		u.presses(t, "nav a", "Ask")
		u.types(t, "textarea", "Wait for Chrome")
		u.presses(t, "button", "Send")
		u.sees(t, ".notice", "The prompt has not gone out")
		u.until(t, `document.querySelectorAll("#rows .badge").length === 4 && rows.innerText.split("Waiting for Chrome").length === 3 && !/Answering|its turn/.test(document.body.innerText)`)
		u.presses(t, ".notice a", "Doctor")
		u.sees(t, ".checks li", "2 open sessions wait for Chrome")
		w.Must(w.Proxy.SetMode(fixtures.Up))
		u.sees(t, ".checks li", "none stuck")
		w.Reply().Finish("Back again.")
		u.until(t, "(history.back(), true)")
		u.until(t, "%s && !%s", visible(".answer", "Back again."), visible(".notice", "Chrome"))
	})

	step("Stop works with six tabs on a running session", func(t *testing.T) {
		u.goes(t, "#/sessions/"+running.SessionID)
		first := u.tab
		for range 6 {
			u.openTab(t)
			u.signIn(t, "#/sessions/"+running.SessionID)
			u.sees(t, ".timeline", "Sent")
		}
		u.presses(t, "#detail button", "Stop")
		u.presses(t, "dialog button", "Stop")
		u.sees(t, ".reply .badge", "Cancelled")
		awaits(t, reply.Stopped(), "the site's Stop was not pressed")
		u.tab = first
	})

	step("a request that gets no answer has a limit, and a banner", func(t *testing.T) {
		u.until(t, `(window.limit = AbortSignal.timeout, AbortSignal.timeout = (time) => limit.call(AbortSignal, time / 50))`)
		command(u, fetch.Enable, fetch.EnableParams{})
		u.sees(t, "#trouble", "did not answer within 10 seconds")
	})
}

func TestServeSaysWhereTheDashboardIsAndHowToSignIn(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	u := &user{w: w}
	home := filepath.Join(t.TempDir(), "home")
	service := w.Command("serve", "--listen", "127.0.0.1:0", "--log-level", "error", "--home", home)
	service.Env = append(service.Env, "WEBAI_TOKEN=")
	output, err := service.StderrPipe()
	w.Must(err)
	w.Must(service.Start())
	defer kill(service)
	line, err := bufio.NewReader(output).ReadString('\n')
	w.Must(err)
	said := regexp.MustCompile(`dashboard is at (\S+) \(sign in with the token in (.+)\)`).FindStringSubmatch(line)
	if said == nil {
		t.Fatalf("it said %q", line)
	}
	made, err := os.ReadFile(said[2])
	w.Must(err)
	u.openTab(t)
	w.Must(u.tab.Navigate(w.Ctx, said[1]))
	u.types(t, "#token", strings.TrimSpace(string(made)))
	u.presses(t, "button", "Open")
	u.sees(t, "h2", "No sessions yet")
}
