//go:build !linux

package proc

import "runtime/debug"

// Trim lets go of the memory that starting up needed, for a process that now mostly waits.
func Trim() { debug.FreeOSMemory() }
