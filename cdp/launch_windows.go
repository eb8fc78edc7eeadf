package cdp

import (
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

// detached keeps Ctrl-C and the closing of the console from reaching Chrome.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.DETACHED_PROCESS}
}

// killTree needs to end the browser process alone: its children share its job object.
func killTree(process *os.Process) { _ = process.Kill() }
