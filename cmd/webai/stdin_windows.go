package main

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// pipeHasData reports whether a pipe has bytes waiting, and takes none of them.
func pipeHasData(file *os.File) bool {
	var waiting uint32
	ok, _, _ := windows.NewLazySystemDLL("kernel32.dll").NewProc("PeekNamedPipe").Call(file.Fd(), 0, 0, 0, uintptr(unsafe.Pointer(&waiting)), 0)
	return ok != 0 && waiting > 0
}
