package chrome

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/proc"
	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/monitor"
	"github.com/webai-cli/webai/session"
)

const (
	startTime = 90 * time.Second
	quitTime  = 10 * time.Second
	// recheckPause spaces the tries for the start's lock, and the looks at a Chrome that is quitting.
	recheckPause = 50 * time.Millisecond
)

// managed is a Chrome that webai starts, with a profile of its own.
type managed struct {
	profile string
	config  contract.Config
}

// launch is what is kept of the managed Chrome's start.
type launch struct {
	Process  proc.ID `json:"process"`
	Headless bool    `json:"headless"`
	// NoWindow is why it is headless although its user signed in with a window.
	NoWindow string `json:"noWindow,omitempty"`
}

func readNote(path string, note any) bool {
	data, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(data, note) == nil
}

func writeNote(path string, note any) error {
	_, err := safefile.Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(note) })
	return err
}

// waitUntil reports whether the condition came true in time.
func waitUntil(ctx context.Context, limit time.Duration, condition func() bool) bool {
	for end := time.Now().Add(limit); !condition(); {
		if time.Now().After(end) || clock.Sleep(ctx, recheckPause) != nil {
			return false
		}
	}
	return true
}

func (m managed) lastLaunch() (last launch, alive bool) {
	noted := readNote(m.profile+".json", &last)
	return last, noted && proc.Check(last.Process) == proc.Alive
}

// isRunning also counts a Chrome that is unresponsive, and one that somebody else started on the profile.
func (m managed) isRunning(ctx context.Context) bool {
	if _, alive := m.lastLaunch(); alive {
		return true
	}
	endpoint, _ := cdp.ParseEndpoint(m.profile)
	browser := cdp.NewBrowser(endpoint)
	defer browser.Close()
	_, err := browser.Version(ctx)
	return err == nil
}

// program prefers the browser that the user signed in with, since another cannot read its cookies.
func (m managed) program() (string, error) {
	if last, _ := m.lastSignIn(); m.config.Chrome == "" && last.Program != "" {
		if path, err := cdp.FindChrome(last.Program); err == nil {
			return path, nil
		}
	}
	return cdp.FindChrome(m.config.Chrome)
}

// Program returns the path of the browser that webai would start.
func (b *Browsers) Program() (string, error) { return b.managed.program() }

// lock lets one process at a time start or stop a Chrome on the profile.
func (m managed) lock(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(m.profile), 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, startTime)
	defer cancel()
	lock := flock.New(m.profile+".lock", flock.SetPermissions(0o600))
	if _, err := lock.TryLockContext(ctx, recheckPause); err != nil {
		return nil, err
	}
	if m.profile == firstProfile(m.config.Home) && !exists(m.profile) {
		err = writeNote(ownerPath(m.config.Home), ownerNote{m.config.Account})
	}
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return func() { _ = lock.Close() }, nil
}

// IsManaged reports whether the own browser is the managed one.
func (b *Browsers) IsManaged() bool { return b.Here.Endpoint == b.managed.profile }

// IsStopped reports whether the browser is a managed one, of any account, and is not running.
func (b *Browsers) IsStopped(name session.Browser) bool {
	if !isManagedProfile(b.config.Home, name.Endpoint) {
		return false
	}
	_, alive := managed{profile: name.Endpoint}.lastLaunch()
	return !alive
}

// StartManaged starts a managed Chrome unless it is running, however unresponsive.
func (b *Browsers) StartManaged(ctx context.Context, name session.Browser) error {
	m := managed{profile: name.Endpoint, config: b.config}
	m.config.Account = name.Account
	program, err := m.program()
	if err != nil {
		return err
	}
	unlock, err := m.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if m.isRunning(ctx) {
		return nil
	}
	if last, open := m.lastSignIn(); open && b.Unattended && time.Since(last.At) < signInTime {
		return errors.New("the sign-in window is open; close it once you have signed in")
	}
	if err := b.closeSignIn(ctx, m); err != nil {
		return err
	}
	// A caller who gives up must not kill a Chrome that others are waiting for.
	started, err := m.launch(context.WithoutCancel(ctx), program)
	if err != nil {
		return err
	}
	if started.NoWindow != "" {
		b.tell(started.NoWindow + ". For a window, run this on your desktop: webai browser stop && webai browser start")
	}
	return writeNote(m.profile+".json", started)
}

// launch starts Chrome. Some hosts of MCP servers pass no DISPLAY on, so that of the last sign-in is tried.
func (m managed) launch(ctx context.Context, program string) (started launch, err error) {
	options := cdp.LaunchOptions{Chrome: program, Profile: m.profile, Headless: m.config.Headless, Args: m.config.ChromeArgs}
	last, _ := m.lastSignIn()
	borrows := !cdp.HasDisplay() && len(last.Desktop) > 0
	if borrows {
		options.Env = last.missingVariables()
	} else if !cdp.HasDisplay() {
		options.Headless = true
	}
	process, err := cdp.Launch(ctx, options)
	if err != nil && borrows && !options.Headless {
		started.NoWindow = fmt.Sprintf("Chrome runs headless, which a site may turn away: you signed in with a window, but it was started with no DISPLAY, and on that of the sign-in %v", err)
		options.Headless = true
		process, err = cdp.Launch(ctx, options)
	}
	if err != nil {
		return started, err
	}
	started.Headless = options.Headless
	started.Process, _ = proc.Of(process.PID())
	return started, nil
}

// Status asks after the own browser, and never starts it.
func (b *Browsers) Status(ctx context.Context) contract.BrowserStatus {
	version, err := b.own.Version(ctx)
	status := contract.BrowserStatus{Endpoint: b.Here.Endpoint, Managed: b.IsManaged(), Running: err == nil, Version: version}
	if err != nil {
		status.Problem = err.Error()
	}
	if !status.Managed {
		return status
	}
	if last, alive := b.managed.lastLaunch(); alive {
		status.PID = last.Process.PID
		status.Headless = last.Headless
		status.NoWindow = last.NoWindow
		status.Address, _ = cdp.Address(b.managed.profile)
	}
	if _, status.SigningIn = b.managed.lastSignIn(); status.SigningIn {
		status.Problem = "the sign-in window is open"
	}
	return status
}

func (b *Browsers) requireManaged() error {
	if b.IsManaged() {
		return nil
	}
	return ledger.Fail(ledger.Invalid, "the Chrome at %s is not the one that webai manages", b.Here.Endpoint).
		Hint("Start and stop it yourself, or unset --cdp and WEBAI_CDP.")
}

// Start starts the managed Chrome, which outlives the caller.
func (b *Browsers) Start(ctx context.Context) (contract.BrowserStatus, error) {
	err := b.requireManaged()
	if err == nil {
		err = b.Reach(ctx)
	}
	return b.Status(ctx), err
}

// Stop quits the managed Chrome, or its sign-in window. Open sessions are reopened by their next poll.
func (b *Browsers) Stop(ctx context.Context) (contract.BrowserStatus, error) {
	if err := b.requireManaged(); err != nil {
		return b.Status(ctx), err
	}
	if err := b.closeSignIn(ctx, b.managed); err != nil {
		return b.Status(ctx), ledger.Fail(ledger.Unreachable, "%w", err)
	}
	err := b.quit(ctx)
	return b.Status(ctx), err
}

func (b *Browsers) quit(ctx context.Context) error {
	last, _ := b.managed.lastLaunch()
	gone := func() bool { return proc.Check(last.Process) != proc.Alive }
	if b.own.Quit(ctx) == nil {
		waitUntil(ctx, quitTime, gone) // Given the time, it writes its cookies to disk before it goes.
	}
	if gone() {
		return nil
	}
	if err := proc.Kill(last.Process); err != nil {
		return ledger.Fail(ledger.Unreachable, "stopping Chrome: %w", err).Hint("End process %d yourself.", last.Process.PID)
	}
	return nil
}

// Breaker holds the sends to a site that keeps refusing the own browser's account.
func (b *Browsers) Breaker(vendor string) monitor.Breaker {
	return monitor.Breaker{Holds: b.store, Vendor: vendor, Account: b.Here.Account}
}
