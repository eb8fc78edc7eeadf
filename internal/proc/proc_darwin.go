package proc

import (
	"encoding/hex"
	"errors"
	"strconv"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

func readScope() scope {
	boot, _ := unix.Sysctl("kern.bootsessionuuid")
	return scope{machine: machineName(hostUUID()), boot: boot}
}

func hostUUID() string {
	var id [16]byte
	wait := unix.Timespec{Sec: 1}
	//nolint:staticcheck // x/sys has no libc wrapper for gethostuuid.
	_, _, errno := unix.Syscall(unix.SYS_GETHOSTUUID, uintptr(unsafe.Pointer(&id)), uintptr(unsafe.Pointer(&wait)), 0)
	if errno != 0 {
		return ""
	}
	return hex.EncodeToString(id[:])
}

// startOf gives the time recorded at the fork, which setting the clock does not move.
func startOf(pid int) (string, error) {
	const zombie = 5 // SZOMB in sys/proc.h
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		if errors.Is(unix.Kill(pid, 0), unix.ESRCH) {
			return "", errGone
		}
		return "", err
	}
	if info.Proc.P_stat == zombie {
		return "", errGone
	}
	return strconv.FormatInt(info.Proc.P_starttime.Nano(), 10), nil
}

// awake avoids CLOCK_MONOTONIC, which on macOS runs on during sleep.
func awake() (time.Duration, bool) {
	var now unix.Timespec
	err := unix.ClockGettime(unix.CLOCK_UPTIME_RAW, &now)
	return time.Duration(now.Nano()), err == nil
}
