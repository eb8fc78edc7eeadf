//go:build unix

package main

import (
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// pipeHasData reports whether a pipe or a socket has bytes waiting, and takes none of them.
func pipeHasData(file *os.File) bool {
	// FIONREAD, which x/sys does not name on every system.
	var request uint = 0x4004667f
	if runtime.GOOS == "linux" {
		request = 0x541b
	}
	waiting, err := unix.IoctlGetInt(int(file.Fd()), request)
	return err == nil && waiting > 0
}
