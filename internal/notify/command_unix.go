//go:build unix

package notify

import (
	"os/exec"
	"syscall"
)

// cancelWithChildren keeps each retry of a hung script from leaving a process behind.
func cancelWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
