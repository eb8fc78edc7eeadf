package httpapi

import (
	"bufio"
	"os/exec"
	"strings"
	"testing"

	"github.com/webai-cli/webai/internal/testworld"
)

// process is a real webai serve.
type process struct {
	caller
	*exec.Cmd
}

func startProcess(t *testing.T, w *testworld.World, args ...string) process {
	t.Helper()
	command := w.Command(append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...)
	command.Env, command.Stderr = append(command.Env, "WEBAI_TOKEN="+testToken), t.Output()
	out, err := command.StdoutPipe()
	must(t, err)
	must(t, command.Start())
	p := process{Cmd: command}
	t.Cleanup(p.kill)
	url, err := bufio.NewReader(out).ReadString('\n')
	must(t, err)
	p.caller = caller{t, strings.TrimSpace(url)}
	return p
}

func (p process) kill() {
	_ = p.Process.Kill()
	_ = p.Wait()
}
