package proc

import (
	"errors"
	"strconv"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

var unbiasedInterruptTime = windows.NewLazySystemDLL("kernel32.dll").NewProc("QueryUnbiasedInterruptTime")

func readScope() scope {
	const access = registry.QUERY_VALUE | registry.WOW64_64KEY
	var guid string
	if key, err := registry.OpenKey(registry.LOCAL_MACHINE, `SOFTWARE\Microsoft\Cryptography`, access); err == nil {
		defer key.Close()
		guid, _, _ = key.GetStringValue("MachineGuid")
	}
	s := scope{machine: machineName(guid)}
	key, err := registry.OpenKey(registry.LOCAL_MACHINE,
		`SYSTEM\CurrentControlSet\Control\Session Manager\Memory Management\PrefetchParameters`, access)
	if err != nil {
		return s
	}
	defer key.Close()
	// BootId only counts boots, so it needs the machine to be unique.
	if count, _, err := key.GetIntegerValue("BootId"); err == nil && s.machine != "" {
		s.boot = s.machine + "-" + strconv.FormatUint(count, 10)
	}
	return s
}

// startOf gives the time recorded at creation, which setting the clock does not move.
func startOf(pid int) (string, error) {
	h, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.SYNCHRONIZE, false, uint32(pid))
	if errors.Is(err, windows.ERROR_INVALID_PARAMETER) {
		return "", errGone
	} else if err != nil {
		return "", err
	}
	defer func() { _ = windows.CloseHandle(h) }()
	// An exited process can be opened for as long as anyone holds a handle to it.
	if event, err := windows.WaitForSingleObject(h, 0); err != nil {
		return "", err
	} else if event == windows.WAIT_OBJECT_0 {
		return "", errGone
	}
	var created, exited, kernel, user windows.Filetime
	if err := windows.GetProcessTimes(h, &created, &exited, &kernel, &user); err != nil {
		return "", err
	}
	return strconv.FormatInt(created.Nanoseconds(), 10), nil
}

func awake() (time.Duration, bool) {
	if unbiasedInterruptTime.Find() != nil {
		return 0, false
	}
	var ticks uint64
	ok, _, _ := unbiasedInterruptTime.Call(uintptr(unsafe.Pointer(&ticks)))
	return time.Duration(ticks) * 100 * time.Nanosecond, ok != 0
}
