package proc

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

func readScope() scope {
	// A /proc mounted for another pid namespace would describe other processes.
	if self, _ := os.Readlink("/proc/self"); self != strconv.Itoa(os.Getpid()) {
		return scope{}
	}
	pids, _ := os.Readlink("/proc/self/ns/pid")
	clock, _ := os.Readlink("/proc/self/ns/time")
	return scope{
		machine: machineName(cmp.Or(readID("/etc/machine-id"), readID("/var/lib/dbus/machine-id"))),
		boot:    readID("/proc/sys/kernel/random/boot_id"),
		pids:    pids,
		clock:   clock,
	}
}

func readID(path string) string {
	data, _ := os.ReadFile(path)
	return strings.TrimSpace(string(data))
}

// startOf counts in ticks since the boot, which setting the clock does not move.
func startOf(pid int) (string, error) {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		// With hidepid another user's process has no entry, so ask the kernel.
		if errors.Is(unix.Kill(pid, 0), unix.ESRCH) {
			return "", errGone
		}
		return "", err
	}
	return parseStat(string(stat))
}

func parseStat(stat string) (string, error) {
	// Positions after the name, which may itself hold spaces and parentheses.
	const state, threads, start = 0, 17, 19
	fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	if len(fields) <= start {
		return "", fmt.Errorf("unexpected process status %q", stat)
	}
	// A main thread shows as a zombie while the others still run and hold locks.
	exited := fields[state] == "Z" || fields[state] == "X"
	if n, _ := strconv.Atoi(fields[threads]); exited && n <= 1 {
		return "", errGone
	}
	return fields[start], nil
}

func awake() (time.Duration, bool) {
	var now unix.Timespec
	err := unix.ClockGettime(unix.CLOCK_MONOTONIC, &now)
	return time.Duration(now.Nano()), err == nil
}
