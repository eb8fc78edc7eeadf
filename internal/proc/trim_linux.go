package proc

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"golang.org/x/sys/unix"
)

// Trim lets go of the memory that starting up needed, for a process that now
// mostly waits: its garbage, and its mapping of the program's pages. Those that
// are used again come back from the page cache.
func Trim() {
	debug.FreeOSMemory()
	program, err := os.Executable()
	if err != nil {
		return
	}
	maps, _ := os.ReadFile("/proc/self/smaps")
	for _, span := range cleanSpans(string(maps), program) {
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, span[0], span[1]-span[0], unix.MADV_DONTNEED)
	}
}

// cleanSpans returns the read-only mappings of a file that have no page of their own, as one with relocations has.
func cleanSpans(smaps, path string) (spans [][2]uintptr) {
	var span [2]uintptr
	readOnly := false
	for line := range strings.Lines(smaps) {
		var from, to uintptr
		var mode string
		if n, _ := fmt.Sscanf(line, "%x-%x %s", &from, &to, &mode); n == 3 {
			span, readOnly = [2]uintptr{from, to}, !strings.Contains(mode, "w") && strings.HasSuffix(line, " "+path+"\n")
		} else if fields := strings.Fields(line); readOnly && len(fields) == 3 && fields[0] == "Anonymous:" && fields[1] == "0" {
			spans = append(spans, span)
		}
	}
	return spans
}
