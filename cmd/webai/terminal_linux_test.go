package main

import (
	"bufio"
	"io"
	"os"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/testworld"
)

// openTerminal returns the two ends of a new pseudo-terminal.
func openTerminal(w *testworld.World) (screen, device *os.File) {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	w.Must(err)
	w.Must(unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	w.Must(err)
	device, err = os.OpenFile("/dev/pts/"+strconv.Itoa(number), os.O_RDWR|unix.O_NOCTTY, 0)
	w.Must(err)
	return screen, device
}

func TestTerminal(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	sent, reply := w.Send(w.Engine(), contract.Request{Prompt: "steer"}, contract.Options{})
	reply.Say("Title \x1b]0;owned\a")
	start := func(args ...string) (*bufio.Reader, *os.Process, func() int) {
		screen, device := openTerminal(w)
		t.Cleanup(func() { _ = screen.Close() })
		command := w.Command(args...)
		command.Stdout, command.Stderr = device, device
		w.Must(command.Start())
		w.Must(device.Close())
		return bufio.NewReader(screen), command.Process, func() int { _ = command.Wait(); return command.ProcessState.ExitCode() }
	}

	t.Log("a long wait shows how it stands, and Ctrl-C says how to pick it up")
	screen, process, wait := start("poll", "--session", sent.SessionID)
	for shown := ""; !strings.Contains(shown, "sent · ") || !strings.Contains(shown, "characters"); {
		next, _, err := screen.ReadRune()
		w.Must(err)
		shown += string(next)
	}
	w.Must(process.Signal(os.Interrupt))
	if rest, _ := io.ReadAll(screen); wait() != exitInterrupted || !strings.Contains(string(rest), "webai poll --session "+sent.SessionID) {
		t.Errorf("after Ctrl-C: %q", rest)
	}

	t.Log("control sequences reach a pipe as they are, and never a terminal")
	reply.Finish(" end")
	piped := w.Start("poll", "--session", sent.SessionID)
	if piped.Wait() != exitOK || piped.Out.String() != "Title \x1b]0;owned\a end\n" {
		t.Errorf("the pipe got %q", &piped.Out)
	}
	screen, _, wait = start("poll", "--session", sent.SessionID)
	if shown, _ := io.ReadAll(screen); wait() != exitOK || strings.Contains(string(shown), "\x1b]") || !strings.Contains(string(shown), "owned") {
		t.Errorf("the terminal got %q", shown)
	}
}
