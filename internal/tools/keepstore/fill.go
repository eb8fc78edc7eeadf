package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/webai-cli/webai/fixtures"
)

// fill leaves a session of each kind in the store.
func (m *maker) fill(ctx context.Context) error {
	first, err := m.ask(ctx, "complete", func(reply *fixtures.Reply) {
		reply.Finish("Titan is the largest. See " + reply.File("moons.csv", []byte("moon,km\nTitan,5150\n")))
	}, "query", "--prompt", "List the moons of Saturn", "--label", "astronomy", "--idempotency-key", "moons")
	if err != nil {
		return err
	}
	for _, step := range []struct {
		state string
		play  func(*fixtures.Reply)
		args  []string
	}{
		{"complete", finishWith("Mimas, at **396 km**.\n\n```go\nkm := 396\n```"), []string{"query", "--session", first, "--prompt", "And the smallest round one?"}},
		{"complete", finishWith("東京です。Привет, мир!"), []string{"query", "--vendor", "claude", "--prompt", "日本の首都は?"}},
		{"failed", failHalfway, []string{"query", "--prompt", "Write an epic"}},
	} {
		if _, err := m.ask(ctx, step.state, step.play, step.args...); err != nil {
			return err
		}
	}
	if err := m.leaveQueued(ctx); err != nil {
		return err
	}
	_, err = m.ask(ctx, "sent", func(*fixtures.Reply) {}, "send", "--vendor", "gemini", "--prompt", "Ponder the universe")
	return err
}

func finishWith(text string) func(*fixtures.Reply) {
	return func(reply *fixtures.Reply) { reply.Finish(text) }
}

func failHalfway(reply *fixtures.Reply) {
	reply.Say("Sing, goddess, the wrath")
	reply.Fail("Something went wrong.")
}

// ask runs a command that must leave a session in the given state, and returns its id.
func (m *maker) ask(ctx context.Context, state string, play func(*fixtures.Reply), args ...string) (string, error) {
	m.site.Auto(play)
	var result struct {
		SessionID string
		State     string
		Error     any
	}
	if err := m.call(ctx, &result, args...); err != nil {
		return "", err
	}
	if result.State != state {
		return "", fmt.Errorf("%v gave %+v, want the state %s", args, result, state)
	}
	return result.SessionID, nil
}

// leaveQueued kills a service while it uploads a prompt's file, which leaves a job and the file's bytes in the store.
func (m *maker) leaveQueued(ctx context.Context) error {
	m.site.Set(func(o *fixtures.Options) { o.Upload.Until = make(chan struct{}) })
	if err := os.WriteFile(filepath.Join(m.home, "notes.bin"), []byte("\x00\xff notes"), 0o600); err != nil {
		return err
	}
	service := m.command(ctx, "serve", "--listen", "127.0.0.1:0")
	service.Stderr = os.Stderr
	output, err := service.StdoutPipe()
	if err != nil {
		return err
	}
	if err := service.Start(); err != nil {
		return err
	}
	defer kill(service.Process)
	address, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		return fmt.Errorf("the service did not start: %w", err)
	}
	address, _, _ = strings.Cut(strings.TrimSpace(address), "#")
	sender := m.command(ctx, "send", "--server", address, "--prompt", "Summarize the notes", "--file", "notes.bin")
	sender.Stderr = os.Stderr
	if err := sender.Start(); err != nil {
		return err
	}
	defer kill(sender.Process)
	return m.site.Wait(ctx, func() bool {
		return slices.ContainsFunc(m.site.Requests(), func(r fixtures.Request) bool { return strings.HasSuffix(r.Path, "/upload") })
	})
}

func kill(process *os.Process) {
	_ = process.Kill()
	_, _ = process.Wait()
}
