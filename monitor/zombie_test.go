//go:build linux || darwin

package monitor

import (
	"errors"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/webai-cli/webai/internal/proc"
	"github.com/webai-cli/webai/internal/testworld/fake"
	"github.com/webai-cli/webai/session"
)

func TestStoppedProcessIsKilledOnlyByItsOwnIdentity(t *testing.T) {
	for name, want := range map[string]syscall.Signal{"the watcher": syscall.SIGKILL, "its pid reused": syscall.SIGTERM} {
		t.Run(name, func(t *testing.T) {
			child := exec.CommandContext(t.Context(), "sleep", "600")
			must(t, child.Start())
			must(t, child.Process.Signal(syscall.SIGSTOP))
			id, err := proc.Of(child.Process.Pid)
			must(t, err)
			if want != syscall.SIGKILL {
				id.Start += "1"
			}
			s := fake.NewSession(session.Sent, func(r *session.Record) {
				r.Claim.Take(session.Holder{Process: id}, time.Now().Add(-time.Minute), time.Millisecond)
			})
			w := Watchdog{Sessions: oneSession{s}, Check: proc.Check, Kill: proc.Kill}
			must(t, w.Sweep(t.Context(), []*session.Record{s.Record()}))

			_ = child.Process.Signal(syscall.SIGTERM)
			_ = child.Process.Signal(syscall.SIGCONT)
			_ = child.Wait()
			if got := child.ProcessState.Sys().(syscall.WaitStatus).Signal(); got != want {
				t.Errorf("it ended by %v, want %v", got, want)
			}
			if err := s.Update(t.Context(), func(*session.Record) error { return nil }); !errors.Is(err, session.ErrFenced) {
				t.Errorf("a write under the old claim gave %v", err)
			}
		})
	}
}
