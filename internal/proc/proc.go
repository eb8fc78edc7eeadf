// Package proc identifies a process by its pid and start time, never by its
// name. A process is Gone only on proof; whatever cannot be seen from here is
// Unknown, and is never signalled.
package proc

import (
	"errors"
	"fmt"
	"os"
	"time"
)

// ID names one process for all time. Start and Scope are opaque.
type ID struct {
	PID   int    `json:"pid"`
	Start string `json:"start"`
	Scope string `json:"scope"` // the machine, boot and namespace in which PID and Start hold
}

// State is what can be told of a process.
type State int

// The states. A stopped process is Alive, and an unreaped one is Gone.
const (
	Unknown State = iota
	Alive
	Gone
)

func (s State) String() string {
	switch s {
	case Alive:
		return "alive"
	case Gone:
		return "gone"
	case Unknown:
	}
	return "unknown"
}

const (
	killWait = 3 * time.Second
	killPoll = 5 * time.Millisecond
)

var errGone = errors.New("no such process")

// Self identifies this process. Where the system will not tell, the ID checks
// as Unknown.
func Self() ID {
	id, _ := Of(os.Getpid())
	return id
}

// Of identifies the process that has pid now.
func Of(pid int) (ID, error) {
	id := ID{PID: pid, Scope: here().String()}
	if !validPID(pid) {
		return id, fmt.Errorf("%d is not a process id", pid)
	}
	start, err := startOf(pid)
	if err != nil {
		return id, fmt.Errorf("cannot identify process %d: %w", pid, err)
	}
	id.Start = start
	return id, nil
}

// Check tells whether the process still runs.
func Check(id ID) State {
	return check(id, here(), startOf)
}

func check(id ID, local scope, startOf func(pid int) (string, error)) State {
	its := parseScope(id.Scope)
	switch {
	case !validPID(id.PID) || id.Start == "":
		return Unknown
	case its.isEarlierBootOf(local):
		return Gone
	case !its.sharesPIDsWith(local):
		return Unknown
	}
	start, err := startOf(id.PID)
	switch {
	case errors.Is(err, errGone):
		return Gone
	case err != nil:
		return Unknown
	case start != id.Start:
		return Gone
	}
	return Alive
}

// validPID refuses what kill(2) would take for a process group.
func validPID(pid int) bool { return pid > 0 && pid <= 1<<31-1 }

// Kill ends the process, even a stopped one, and waits briefly for it to go.
// A process that is already Gone is no error; an Unknown one is left alone.
func Kill(id ID) error {
	// The handle (a pidfd on Linux) is taken before the check, so that a pid
	// reused after the check is not the one signalled.
	p, findErr := os.FindProcess(id.PID)
	if findErr == nil {
		defer func() { _ = p.Release() }()
	}
	switch Check(id) {
	case Gone:
		return nil
	case Unknown:
		return fmt.Errorf("cannot verify process %d from here, so it was not signalled; stop it where it runs", id.PID)
	case Alive:
	}
	err := findErr
	if err == nil {
		err = p.Kill()
	}
	if err != nil && Check(id) != Gone {
		return fmt.Errorf("cannot kill process %d: %w; stop it as the user who started it", id.PID, err)
	}
	for deadline := time.Now().Add(killWait); Check(id) != Gone; time.Sleep(killPoll) {
		if time.Now().After(deadline) {
			return fmt.Errorf("process %d was killed but is still there after %s; it may be waiting on a disk", id.PID, killWait)
		}
	}
	return nil
}

// Awake reads a clock that stands still while the machine is suspended and
// ignores changes to the wall clock. Readings from any processes can be
// subtracted if their boot is the same. An empty boot means there is no clock.
func Awake() (boot string, d time.Duration) {
	d, ok := awake()
	s := here()
	if !ok || s.boot == "" {
		return "", 0
	}
	return s.boot + s.clock, d
}
