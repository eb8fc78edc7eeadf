package main

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/term"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/textfile"
)

const eraseLine = "\r\x1b[K"

// statusLine redraws one line of stderr each second, if that is a terminal. Calling stop erases it.
func statusLine(text func() string) (stop func()) {
	if !isTerminal(os.Stderr) {
		return func() {}
	}
	stopped, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		ticker := time.NewTicker(time.Second)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				line := []rune(textfile.Printable(text()))
				if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > 1 {
					line = line[:min(len(line), width-1)]
				}
				fmt.Fprint(os.Stderr, eraseLine, string(line))
			case <-stopped:
				fmt.Fprint(os.Stderr, eraseLine)
				return
			}
		}
	}()
	return sync.OnceFunc(func() { close(stopped); <-done })
}

// display is what stderr shows while a call waits: a status line, or with --stream the text.
type display struct {
	streams bool
	began   time.Time
	latest  atomic.Pointer[contract.Progress]

	mu         sync.Mutex
	stream     stream
	stopStatus func()
	toldOfTab  bool
}

// newDisplay starts to show the progress of the calls that are given the options.
func newDisplay(options *contract.Options) *display {
	d := &display{streams: options.Stream, began: time.Now(), stream: stream{out: os.Stderr}}
	d.latest.Store(&contract.Progress{})
	d.startStatus()
	options.OnProgress = d.update
	return d
}

func (d *display) startStatus() {
	d.stopStatus = statusLine(func() string { return describeProgress(*d.latest.Load(), time.Since(d.began)) })
}

func (d *display) update(progress contract.Progress) {
	d.latest.Store(&progress)
	d.mu.Lock()
	defer d.mu.Unlock()
	// A log has no status line, and would not show why nothing moves.
	if progress.NoFreeTab && !d.toldOfTab && !isTerminal(os.Stderr) {
		d.toldOfTab = true
		d.stream.endLine()
		fmt.Fprintf(os.Stderr, "webai: session %s waits for a free tab; webai status shows the sessions that hold them\n", progress.SessionID)
	}
	if progress.Drift != "" {
		d.stopStatus()
		d.stream.endLine()
		fmt.Fprintln(os.Stderr, "webai:", textfile.Printable(progress.Drift))
		if !d.streams {
			d.startStatus()
		}
	}
	if d.streams && progress.Text != "" {
		d.stopStatus()
		d.stream.show(progress.SessionID, progress.Text)
	}
}

// finish streams the rest of an answer, and then runs report on a line of its own.
func (d *display) finish(result contract.Result, report func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stopStatus()
	// On a terminal the whole answer follows at once.
	if d.streams && !isTerminal(os.Stdout) {
		d.stream.write(result.SessionID, result.Answer())
	}
	d.stream.endLine()
	report()
	d.startStatus()
}

func (d *display) close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stopStatus()
}

// withProgress shows how a call about one session stands while it waits.
func withProgress(options contract.Options, call func(contract.Options) contract.Result) contract.Result {
	d := newDisplay(&options)
	defer d.close()
	result := call(options)
	d.finish(result, func() {})
	return result
}

func describeProgress(progress contract.Progress, elapsed time.Duration) string {
	if progress.State == "" {
		return fmt.Sprintf("connecting · %s", elapsed.Round(time.Second))
	}
	if progress.NoFreeTab {
		return fmt.Sprintf("waiting for a free tab · %s", elapsed.Round(time.Second))
	}
	line := fmt.Sprintf("%s · %s · %s characters", progress.State, elapsed.Round(time.Second), humanize.Comma(int64(progress.Characters)))
	if progress.File != "" {
		line += fmt.Sprintf(" · %s %s", progress.File, humanize.Bytes(uint64(progress.Bytes)))
	}
	if progress.File != "" && progress.Total > 0 {
		line += " of " + humanize.Bytes(uint64(progress.Total))
	}
	return line
}
