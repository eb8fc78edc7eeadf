package cdp

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const launchTimeout = 60 * time.Second

// LaunchOptions say how to start a Chrome.
type LaunchOptions struct {
	Chrome   string // the program, from FindChrome
	Profile  string // its own profile folder, in which no Chrome is debugging
	Headless bool
	Args     []string
}

// Process is a Chrome that Launch started. It outlives its parent unless it is killed.
type Process struct {
	process *os.Process
	profile string
	exited  chan struct{}
}

// Launch starts Chrome with debugging on a free loopback port, and returns once
// the profile folder names that port.
func Launch(ctx context.Context, options LaunchOptions) (*Process, error) {
	if err := os.MkdirAll(options.Profile, 0o700); err != nil {
		return nil, err
	}
	if err := os.Remove(filepath.Join(options.Profile, portFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	logPath := filepath.Join(options.Profile, "chrome.log")
	log, err := os.OpenFile(logPath, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()

	command := exec.Command(options.Chrome, options.arguments(os.Geteuid() == 0)...)
	command.Stderr, command.SysProcAttr = log, detached()
	if err := command.Start(); err != nil {
		return nil, fmt.Errorf("starting Chrome: %w", err)
	}
	p := &Process{process: command.Process, profile: options.Profile, exited: make(chan struct{})}
	go func() {
		_ = command.Wait()
		close(p.exited)
	}()

	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	for {
		if _, err := socketOfProfile(options.Profile); err == nil {
			return p, nil
		}
		select {
		case <-time.After(20 * time.Millisecond):
		case <-p.exited:
			return nil, fmt.Errorf("%s ended as it started; close any other Chrome that uses %s. It said: %s", options.Chrome, options.Profile, lastLine(logPath))
		case <-ctx.Done():
			p.Kill()
			return nil, fmt.Errorf("%s opened no debugging port (see %s): %w", options.Chrome, logPath, ctx.Err())
		}
	}
}

func (o LaunchOptions) arguments(root bool) []string {
	args := []string{"--user-data-dir=" + o.Profile, "--remote-debugging-port=0", "--remote-debugging-address=127.0.0.1", "--no-first-run", "--no-default-browser-check"}
	if o.Headless {
		args = append(args, "--headless", "--window-size=1280,900")
	}
	if root {
		args = append(args, "--no-sandbox") // Chrome does not start as root without it.
	}
	return append(append(args, o.Args...), "about:blank")
}

// PID is the id of the process that was started.
func (p *Process) PID() int { return p.process.Pid }

// Kill ends Chrome and its child processes, and waits for it.
func (p *Process) Kill() {
	killTree(p.process)
	select {
	case <-p.exited:
	case <-time.After(askTimeout):
	}
	// Killed, it cannot remove the temporary folder of its socket itself.
	if socket, err := os.Readlink(filepath.Join(p.profile, "SingletonSocket")); err == nil {
		for _, name := range []string{"SingletonSocket", "SingletonCookie", ""} {
			_ = os.Remove(filepath.Join(filepath.Dir(socket), name))
		}
	}
}

// Address returns host:port of the Chrome that is debugging a profile folder.
func Address(profile string) (string, error) {
	socket, err := socketOfProfile(profile)
	if err != nil {
		return "", err
	}
	u, err := url.Parse(socket)
	if err != nil {
		return "", err
	}
	return u.Host, nil
}

func lastLine(path string) string {
	data, _ := os.ReadFile(path)
	text := strings.TrimSpace(string(data))
	return text[strings.LastIndexByte(text, '\n')+1:]
}
