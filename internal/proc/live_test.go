//go:build linux || darwin

package proc

import (
	"os/exec"
	"syscall"
	"testing"
)

// child runs until the test ends, and is not reaped before then.
func child(t *testing.T) (*exec.Cmd, ID) {
	t.Helper()
	cmd := exec.Command("cat")
	if _, err := cmd.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	id, err := Of(cmd.Process.Pid)
	if err != nil {
		t.Fatal(err)
	}
	return cmd, id
}

func TestKillEndsAStoppedProcess(t *testing.T) {
	cmd, id := child(t)
	if err := cmd.Process.Signal(syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	if _, err := syscall.Wait4(id.PID, nil, syscall.WUNTRACED, nil); err != nil {
		t.Fatal(err)
	}
	if got := Check(id); got != Alive {
		t.Fatalf("stopped: %v", got)
	}
	if err := Kill(id); err != nil || Check(id) != Gone {
		t.Fatalf("killed but not reaped: %v, %v", Check(id), err)
	}
	_ = cmd.Wait()
	if err := Kill(id); err != nil || Check(id) != Gone {
		t.Fatalf("reaped: %v, %v", Check(id), err)
	}
}

func TestKillSparesAnotherProcessWithThePID(t *testing.T) {
	cmd, id := child(t)
	if err := Kill(ID{id.PID, id.Start + "0", id.Scope}); err != nil {
		t.Errorf("a reused pid: %v", err)
	}
	if err := Kill(ID{id.PID, id.Start, "elsewhere"}); err == nil {
		t.Error("a process elsewhere was reported killed")
	}
	_ = cmd.Process.Signal(syscall.SIGTERM)
	_ = cmd.Wait()
	if got := cmd.ProcessState.Sys().(syscall.WaitStatus).Signal(); got != syscall.SIGTERM {
		t.Errorf("the process ended by %v, before the test ended it", got)
	}
}

func TestSelfAndAwake(t *testing.T) {
	if got := Check(Self()); got != Alive {
		t.Errorf("%+v is %v", Self(), got)
	}
	boot, first := Awake()
	again, second := Awake()
	if boot == "" || boot != again || first <= 0 || second < first {
		t.Errorf("read %q, %v, then %q, %v", boot, first, again, second)
	}
}
