package testworld

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/webai-cli/webai"
)

var built struct {
	once      sync.Once
	dir, path string
	problem   string
}

// Binary builds the webai command once for a test process, and returns its path. Call Cleanup from TestMain.
func Binary(t testing.TB) string {
	t.Helper()
	built.once.Do(func() {
		var err error
		if built.dir, err = os.MkdirTemp("", "webai-test-"); err != nil {
			built.problem = err.Error()
			return
		}
		built.path = filepath.Join(built.dir, "webai"+map[bool]string{true: ".exe"}[runtime.GOOS == "windows"])
		if output, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", built.path, "github.com/webai-cli/webai/cmd/webai").CombinedOutput(); err != nil {
			built.problem = err.Error() + "\n" + string(output)
		}
	})
	if built.problem != "" {
		t.Fatalf("building webai: %s", built.problem)
	}
	return built.path
}

// Cleanup removes what Binary built.
func Cleanup() { _ = os.RemoveAll(built.dir) }

// Process is a running webai command. Its output may be read once Wait has returned.
type Process struct {
	*exec.Cmd
	Out, Err bytes.Buffer

	w    *World
	wait func() error
}

// Command returns a command in this world's home and browser, not yet started.
func (w *World) Command(args ...string) *exec.Cmd {
	w.t.Helper()
	command := exec.CommandContext(w.Ctx, Binary(w.t), args...)
	inherited := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		return strings.HasPrefix(pair, "CDP_PORT=") || (strings.HasPrefix(pair, "WEBAI_") && !strings.HasPrefix(pair, "WEBAI_CHROME="))
	})
	command.Dir, command.Env = w.Dir, slices.Concat(inherited, []string{"WEBAI_HOME=" + w.Home, "WEBAI_CDP=" + w.Proxy.Addr()}, w.Env)
	return command
}

// Start starts a command, which is killed when the test ends.
func (w *World) Start(args ...string) *Process {
	w.t.Helper()
	p := &Process{Cmd: w.Command(args...), w: w}
	p.Stdout, p.Stderr, p.wait = &p.Out, &p.Err, sync.OnceValue(p.Cmd.Wait)
	w.Must(p.Start())
	w.t.Cleanup(p.Kill)
	return p
}

// Wait waits for the command's end, and returns its exit code; -1 after a signal.
func (p *Process) Wait() int {
	_ = p.wait()
	return p.ProcessState.ExitCode()
}

// Kill is kill -9, and waits for the end.
func (p *Process) Kill() {
	_ = p.Process.Kill()
	_ = p.wait()
}

// Result waits for a command that was given --json, and returns its result and exit code.
func (p *Process) Result() (webai.Result, int) {
	p.w.t.Helper()
	exit := p.Wait()
	var result webai.Result
	if err := json.Unmarshal(p.Out.Bytes(), &result); err != nil {
		p.w.t.Fatalf("%v: stdout is not one JSON object: %v\n%s%s", p.Args[1:], err, &p.Out, &p.Err)
	}
	return result, exit
}

// Run runs a command with --json, and returns its result and exit code.
func (w *World) Run(args ...string) (webai.Result, int) {
	w.t.Helper()
	return w.Start(append(args, "--json")...).Result()
}
