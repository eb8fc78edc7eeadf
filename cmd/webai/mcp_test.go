package main

import (
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/testworld"
)

func TestMCPCommand(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)

	t.Run("a signal ends it in the middle of a call, and the session goes on", func(t *testing.T) {
		if runtime.GOOS == "windows" {
			t.Skip("Windows has no SIGTERM")
		}
		// The warning about this setting must not reach stdout, where it would end the connection.
		command := w.Command("mcp", "--vendor", "claude")
		command.Env = append(command.Env, "WEBAI_JOB_TIMEOUT_S=soon")
		host, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(w.Ctx, &mcp.CommandTransport{Command: command}, nil)
		w.Must(err)
		_, err = host.CallTool(w.Ctx, &mcp.CallToolParams{Name: "send", Arguments: map[string]any{"prompt": "Name a rock"}})
		w.Must(err)
		reply, client := w.Reply(), w.Engine()
		id, err := client.Infer(w.Ctx, "claude")
		w.Must(err)
		go func() {
			_, _ = host.CallTool(w.Ctx, &mcp.CallToolParams{Name: "poll", Arguments: map[string]any{"sessionId": id, "wait": "1h"}})
		}()
		_, err = host.ListTools(w.Ctx, nil)
		w.Must(err)
		w.Must(command.Process.Signal(syscall.SIGTERM))
		_ = host.Wait()
		if _ = host.Close(); command.ProcessState.ExitCode() != exitOK {
			t.Errorf("it ended with %v", command.ProcessState)
		}
		reply.Finish("Basalt.")
		if got := client.Poll(w.Ctx, id, contract.Options{}); got.Answer() != "Basalt." {
			t.Errorf("a later poll gave %+v", got)
		}
	})

	t.Run("a bad setting goes to stderr", func(t *testing.T) {
		p := w.Start("mcp", "--json", "--database", "nonsense")
		if exit := p.Wait(); exit != exitUsage || p.Out.Len() > 0 || !strings.Contains(p.Err.String(), "--database") {
			t.Errorf("exit %d, stdout %q, stderr %q", exit, &p.Out, &p.Err)
		}
	})
}
