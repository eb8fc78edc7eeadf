package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/webai-cli/webai/fixtures"
)

// program is one of the two that are compared.
type program string

const (
	webai program = "webai"
	floor program = "floor"
)

// stage is the site, the browser and the folder that both programs use.
type stage struct {
	site     *fixtures.Site
	browser  *fixtures.Browser
	socket   string // the browser's WebSocket
	dir      string
	binaries map[program]string
	prompts  int
}

func startStage(ctx context.Context, binary string) (_ *stage, err error) {
	s := &stage{binaries: map[program]string{}}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	if s.binaries[webai], err = filepath.Abs(binary); err != nil {
		return nil, err
	}
	if s.dir, err = os.MkdirTemp("", "webai-bench-"); err != nil {
		return nil, err
	}
	if s.binaries[floor], err = buildFloor(ctx, s.dir); err != nil {
		return nil, err
	}
	if s.site, err = fixtures.StartSite(); err != nil {
		return nil, err
	}
	if s.browser, err = fixtures.StartBrowser(ctx, s.site); err != nil {
		return nil, err
	}
	ports, err := os.ReadFile(filepath.Join(s.browser.Profile(), "DevToolsActivePort"))
	_, path, _ := strings.Cut(string(ports), "\n")
	s.socket = "ws://" + s.browser.Addr() + strings.TrimSpace(path)
	return s, err
}

func buildFloor(ctx context.Context, dir string) (string, error) {
	path := filepath.Join(dir, "floor")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	build := exec.CommandContext(ctx, "go", "build", "-trimpath", "-o", path, "github.com/webai-cli/webai/internal/tools/bench/floor")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the floor: %w\n%s", err, output)
	}
	return path, nil
}

func (s *stage) close() {
	if s.browser != nil {
		_ = s.browser.Close()
	}
	if s.site != nil {
		s.site.Close()
	}
	_ = os.RemoveAll(s.dir)
}

// nextExchange gives each run an answer of its own, so that an earlier one cannot pass for it.
func (s *stage) nextExchange() fixtures.Exchange {
	s.prompts++
	return fixtures.Exchange{
		Prompt: fmt.Sprintf("What is %d squared?", s.prompts),
		Answer: fmt.Sprintf("If you multiply %d by itself, you get %d. Ask again if you need its cube as well.", s.prompts, s.prompts*s.prompts),
	}
}

func (s *stage) startQuery(ctx context.Context, who program, vendor, prompt string) (*process, error) {
	if who == floor {
		return s.start(ctx, floor, s.socket, "query", vendor, prompt)
	}
	return s.start(ctx, webai, "query", "--vendor", vendor, "--prompt", prompt, "--json")
}

func (s *stage) startPoll(ctx context.Context, who program, sent result) (*process, error) {
	if who == floor {
		return s.start(ctx, floor, s.socket, "poll", fixtures.ChatGPT, sent.TargetID)
	}
	return s.start(ctx, webai, "poll", "--session", sent.SessionID, "--json")
}

// start keeps the user's own settings, store and browser out of the run.
func (s *stage) start(ctx context.Context, who program, args ...string) (*process, error) {
	command := exec.CommandContext(ctx, s.binaries[who], args...)
	command.Dir = s.dir
	command.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "WEBAI_") })
	command.Env = append(command.Env, "WEBAI_HOME="+filepath.Join(s.dir, "home"), "WEBAI_CDP="+s.browser.Addr())
	return startProcess(command)
}
