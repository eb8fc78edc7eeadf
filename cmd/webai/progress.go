package main

import (
	"fmt"
	"os"
	"sync"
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

// withProgress shows the state, the elapsed time and the size so far while a call waits.
func withProgress[T any](options contract.Options, call func(contract.Options) T) T {
	var mu sync.Mutex
	var latest contract.Progress
	options.OnProgress = func(progress contract.Progress) {
		mu.Lock()
		defer mu.Unlock()
		latest = progress
	}
	began := time.Now()
	defer statusLine(func() string {
		mu.Lock()
		defer mu.Unlock()
		return describeProgress(latest, time.Since(began))
	})()
	return call(options)
}

func describeProgress(progress contract.Progress, elapsed time.Duration) string {
	if progress.State == "" {
		return fmt.Sprintf("connecting · %s", elapsed.Round(time.Second))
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
