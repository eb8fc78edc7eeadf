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
	"regexp"
	"slices"
	"strings"
	"time"
)

const (
	launchTimeout = 60 * time.Second
	// failTime is how long a Chrome with no debugging port is watched for an early end.
	failTime = 2 * time.Second
	// lastLines is how many lines of Chrome's log an error quotes.
	lastLines = 4
	logFile   = "chrome.log"
)

// LaunchOptions say how to start a Chrome.
type LaunchOptions struct {
	Chrome   string // the program, from FindChrome
	Profile  string // its own profile folder, in which no Chrome is debugging
	Headless bool
	Args     []string
	Env      []string // NAME=value, laid over this process's environment
}

// Process is a Chrome that Launch started. It outlives its parent unless it is killed.
type Process struct {
	command *exec.Cmd
	profile string
	exited  chan struct{}
}

// Launch starts Chrome with debugging on a free loopback port, and returns once
// the profile folder names that port.
func Launch(ctx context.Context, options LaunchOptions) (*Process, error) {
	p, err := options.start(options.debugging())
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	for {
		if _, err := socketOfProfile(options.Profile); err == nil {
			return p, nil
		}
		select {
		case <-time.After(20 * time.Millisecond):
		case <-p.exited:
			return nil, p.earlyEnd(options.Chrome)
		case <-ctx.Done():
			p.Kill()
			return nil, fmt.Errorf("%s opened no debugging port: %w. %s", options.Chrome, ctx.Err(), p.lastWords())
		}
	}
}

// LaunchPlain opens a page in a window of a Chrome that nothing can debug, for a person
// to use. If one has the profile open already, that one shows the page and the process ends.
func LaunchPlain(ctx context.Context, options LaunchOptions, page string) (*Process, error) {
	args := slices.DeleteFunc(slices.Clone(options.Args), func(arg string) bool {
		return strings.HasPrefix(arg, "--remote-debugging") || strings.HasPrefix(arg, "--headless")
	})
	p, err := options.start(append(args, page))
	if err != nil {
		return nil, err
	}
	select {
	case <-p.exited:
		if p.command.ProcessState.ExitCode() != 0 {
			return nil, p.earlyEnd(options.Chrome)
		}
	case <-time.After(failTime):
	case <-ctx.Done():
	}
	return p, nil
}

func (o LaunchOptions) debugging() []string {
	args := []string{"--remote-debugging-port=0", "--remote-debugging-address=127.0.0.1"}
	if o.Headless {
		args = append(args, "--headless", "--window-size=1280,900")
	}
	return slices.Concat(args, o.Args, []string{"about:blank"})
}

func (o LaunchOptions) start(args []string) (*Process, error) {
	words, folder, err := commandFor(o.Chrome, o.Profile)
	if err != nil {
		return nil, err
	}
	if err := os.Remove(filepath.Join(folder, portFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	log, err := os.OpenFile(filepath.Join(folder, logFile), os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	command := exec.Command(words[0], slices.Concat(words[1:], commonArguments(folder, os.Geteuid() == 0), args)...)
	command.Env = append(os.Environ(), o.Env...)
	command.Stdout = log
	command.Stderr = log
	command.SysProcAttr = detached()
	if err := command.Start(); err != nil {
		return nil, fmt.Errorf("starting Chrome: %w", err)
	}
	p := &Process{command: command, profile: o.Profile, exited: make(chan struct{})}
	go func() {
		_ = command.Wait()
		close(p.exited)
	}()
	return p, nil
}

func commonArguments(profile string, root bool) []string {
	args := []string{"--user-data-dir=" + profile, "--no-first-run", "--no-default-browser-check"}
	if root {
		args = append(args, "--no-sandbox") // Chrome does not start as root without it.
	}
	return args
}

// earlyEnd says why Chrome ended as it started, in its own words and with the remedy that they call for.
func (p *Process) earlyEnd(program string) error {
	words := p.lastWords()
	remedy := ""
	switch {
	case strings.Contains(words, "Singleton") && strings.Contains(words, "Permission denied"):
		remedy = fmt.Sprintf("It may not write to %s; a snap needs a --home that is in your home folder and is not hidden. ", p.profile)
	case p.command.ProcessState.Success(), strings.Contains(words, "File exists"), strings.Contains(words, "in use by another"):
		remedy = fmt.Sprintf("Close any other Chrome that uses %s. ", p.profile)
	}
	return fmt.Errorf("%s ended as it started (%s). %s%s", program, p.command.ProcessState, remedy, words)
}

// logPrefix is the process, time and place that begin a line of Chrome's log.
var logPrefix = regexp.MustCompile(`^\[[\d:]+/[^]]*\] *`)

// lastWords quotes the end of the log: from Chrome's fatal line if it has one, for a stack trace follows that.
func (p *Process) lastWords() string {
	data, _ := os.ReadFile(filepath.Join(p.profile, logFile))
	var said []string
	for line := range strings.Lines(string(data)) {
		text := strings.TrimSpace(logPrefix.ReplaceAllString(line, ""))
		if text != "" && !strings.Contains(line, "dbus/") {
			said = append(said, fmt.Sprintf("%.300s", text))
		}
		if strings.Contains(line, ":FATAL:") {
			break
		}
	}
	if said == nil {
		return "It said nothing."
	}
	return "It said: " + strings.Join(said[max(0, len(said)-lastLines):], " | ")
}

// PID is the id of the process that was started.
func (p *Process) PID() int { return p.command.Process.Pid }

// Kill ends Chrome and its child processes, and waits for it.
func (p *Process) Kill() {
	killTree(p.command.Process)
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
