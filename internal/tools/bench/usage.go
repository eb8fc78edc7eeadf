package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// usage is what Linux says that a process has used.
type usage struct {
	megabytes float64 // RssAnon, which leaves out the program's own pages, since processes share them
	cpu       time.Duration
}

func usageOf(pid int) (usage, error) {
	var used usage
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return used, err
	}
	_, private, _ := strings.Cut(string(status), "RssAnon:")
	var kibibytes float64
	if _, err := fmt.Sscan(private, &kibibytes); err != nil {
		return used, fmt.Errorf("reading the memory of process %d: %w", pid, err)
	}
	used.megabytes = kibibytes * 1024 / 1e6
	// The stat file counts in ticks of 10 ms, which is as much as a whole wait costs.
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	if len(threads) == 0 {
		return used, fmt.Errorf("the kernel has no schedstat for process %d", pid)
	}
	for _, thread := range threads {
		counts, err := os.ReadFile(thread)
		if err != nil {
			return used, err
		}
		var running time.Duration
		if _, err := fmt.Sscan(string(counts), &running); err != nil {
			return used, fmt.Errorf("reading %s: %w", thread, err)
		}
		used.cpu += running
	}
	return used, nil
}
