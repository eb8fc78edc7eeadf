//go:build apps

package apps

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"

	"github.com/webai-cli/webai/internal/testworld"
)

const caseTimeout = 2 * time.Minute

func TestMain(m *testing.M) {
	defer testworld.Cleanup()
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// runningApp is an app with its model and a Chrome, which its cases use one after another.
type runningApp struct {
	app
	url     string
	model   *model
	chrome  string // host:port
	browser *rod.Browser
}

func startApp(t *testing.T, a app) *runningApp {
	installed := os.Getenv("CHAT_APPS")
	if installed == "" {
		t.Fatal("CHAT_APPS is not set: run these tests under scripts/with-apps, as task test:apps does")
	}
	testworld.Binary(t) // built here, outside any case's time
	r := &runningApp{app: a, model: startModel(t)}
	r.url = a.start(t, filepath.Join(installed, a.name), r.model)
	r.chrome, r.browser = startChrome(t)
	return r
}

// world is what one case runs in: a running app, and an empty home.
type world struct {
	*runningApp
	t    *testing.T
	ctx  context.Context
	home string
	user user
}

func (r *runningApp) newWorld(t *testing.T) *world {
	ctx, cancel := context.WithTimeout(t.Context(), caseTimeout)
	t.Cleanup(cancel)
	t.Cleanup(func() {
		for len(r.model.replies) > 0 {
			t.Errorf("the model got a prompt too many: %q", (<-r.model.replies).prompt)
		}
	})
	return &world{runningApp: r, t: t, ctx: ctx, home: t.TempDir(), user: newUser(ctx, t, r.browser)}
}

// copyProfile installs the app's profile from contrib as the manual says, changing its home alone.
func (w *world) copyProfile() {
	profile, err := os.ReadFile(filepath.Join("..", "..", "..", "contrib", "profiles", w.name+".toml"))
	must(w.t, err)
	profile = regexp.MustCompile(`(?m)^home = .*$`).ReplaceAllLiteral(profile, []byte(`home = "`+w.url+`"`))
	w.writeProfile(profile)
}

func (w *world) writeProfile(profile []byte) {
	must(w.t, os.Mkdir(filepath.Join(w.home, "profiles"), 0o700))
	must(w.t, os.WriteFile(filepath.Join(w.home, "profiles", w.name+".toml"), profile, 0o600))
}

// process is a running program. Its output may be read once it has exited.
type process struct {
	command        *exec.Cmd
	stdout, stderr bytes.Buffer
	exited         chan struct{}
}

func startProcess(t *testing.T, command *exec.Cmd) *process {
	p := &process{command: command, exited: make(chan struct{})}
	command.Stdout = &p.stdout
	command.Stderr = &p.stderr
	command.WaitDelay = time.Second
	must(t, command.Start())
	go func() {
		_ = command.Wait()
		close(p.exited)
	}()
	t.Cleanup(func() {
		_ = command.Process.Kill()
		<-p.exited
	})
	return p
}

// result is the command's JSON as a script reads it.
type result struct {
	Status, State, SessionID, TargetID, URL string
	AnswerText                              *string
	PartialText                             string
	Unsent                                  bool
	Evidence                                struct{ Proof string }
	Error                                   struct{ ErrorCode, Message string }

	exit   int
	output string
}

// start starts the built webai.
func (w *world) start(args ...string) *process {
	command := exec.CommandContext(w.ctx, testworld.Binary(w.t), append(args, "--json", "--home", w.home, "--cdp", w.chrome)...)
	command.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "WEBAI_") })
	return startProcess(w.t, command)
}

func (w *world) wait(p *process) result {
	w.t.Helper()
	<-p.exited
	r := result{exit: p.command.ProcessState.ExitCode(), output: p.stdout.String() + p.stderr.String()}
	if err := json.Unmarshal(p.stdout.Bytes(), &r); err != nil {
		w.t.Fatalf("webai %s gave no result (%v):\n%s", p.command.Args[1], p.command.ProcessState, r.output)
	}
	return r
}

func (w *world) run(args ...string) result {
	w.t.Helper()
	return w.wait(w.start(args...))
}

// nextReply waits for the prompt of a send or query to reach the model.
func (w *world) nextReply(p *process) *reply {
	w.t.Helper()
	exited := p.exited
	for {
		select {
		case r := <-w.model.replies:
			return r
		case <-exited:
			// A send may end before the app has called the model.
			if !p.command.ProcessState.Success() {
				w.t.Fatalf("no prompt reached the model:\n%s", w.wait(p).output)
			}
			exited = nil
		case <-w.ctx.Done():
			w.t.Fatalf("no prompt reached the model in time:\n%s", w.wait(p).output)
		}
	}
}
