//go:build unix

package cdp

import (
	"os"
	"syscall"
)

// detached keeps Ctrl-C and the closing of the terminal from reaching Chrome.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func killTree(process *os.Process) { _ = syscall.Kill(-process.Pid, syscall.SIGKILL) }
