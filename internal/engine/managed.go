package engine

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/proc"
	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

const (
	startTime = 90 * time.Second
	quitTime  = 10 * time.Second
)

// launched is what is kept of the managed Chrome's start.
type launched struct {
	Process  proc.ID `json:"process"`
	Headless bool    `json:"headless"`
}

func (c *Engine) managedProfile() string { return filepath.Join(c.config.Home, "chrome") }

func (c *Engine) isManaged(b session.Browser) bool { return b.Endpoint == c.managedProfile() }

func (c *Engine) lastLaunch() (l launched, alive bool) {
	data, err := os.ReadFile(c.managedProfile() + ".json")
	return l, err == nil && json.Unmarshal(data, &l) == nil && proc.Check(l.Process) == proc.Alive
}

// startManaged starts the managed Chrome unless it is running, however unresponsive.
func (c *Engine) startManaged(ctx context.Context, headless bool) error {
	chrome, err := cdp.FindChrome(c.config.Chrome)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(c.config.Home, 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, startTime)
	defer cancel()
	lock := flock.New(c.managedProfile()+".lock", flock.SetPermissions(0o600))
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	if _, alive := c.lastLaunch(); alive || c.managedAnswers(ctx) {
		return nil
	}
	started := launched{Headless: headless || !cdp.HasDisplay()}
	// A caller who gives up must not kill a Chrome that others are waiting for.
	process, err := cdp.Launch(context.WithoutCancel(ctx), cdp.LaunchOptions{Chrome: chrome, Profile: c.managedProfile(), Headless: started.Headless, Args: c.config.ChromeArgs})
	if err != nil {
		return err
	}
	started.Process, _ = proc.Of(process.PID())
	_, err = safefile.Write(c.managedProfile()+".json", func(w io.Writer) error { return json.NewEncoder(w).Encode(started) })
	return err
}

func (c *Engine) managedAnswers(ctx context.Context) bool {
	endpoint, _ := cdp.ParseEndpoint(c.managedProfile())
	browser := cdp.NewBrowser(endpoint)
	defer browser.Close()
	_, err := browser.Version(ctx)
	return err == nil
}

// Browser asks after the browser, and never starts it.
func (c *Engine) Browser(ctx context.Context) contract.BrowserStatus {
	status := contract.BrowserStatus{Endpoint: c.here.Endpoint, Managed: c.isManaged(c.here)}
	version, err := c.browser.Version(ctx)
	if status.Running, status.Version = err == nil, version; err != nil {
		status.Problem = err.Error()
	}
	if last, alive := c.lastLaunch(); status.Managed && alive {
		status.PID, status.Headless = last.Process.PID, last.Headless
		status.Address, _ = cdp.Address(c.managedProfile())
	}
	return status
}

func (c *Engine) onlyManaged() error {
	if c.isManaged(c.here) {
		return nil
	}
	return ledger.Fail(ledger.Invalid, "the Chrome at %s is not the one that webai manages", c.here.Endpoint).Hint("Start and stop it yourself, or unset --cdp and WEBAI_CDP.")
}

// StartBrowser starts the managed Chrome, which outlives the caller.
func (c *Engine) StartBrowser(ctx context.Context) (contract.BrowserStatus, error) {
	err := c.onlyManaged()
	if err == nil {
		err = c.reach(ctx)
	}
	return c.Browser(ctx), err
}

// StopBrowser quits the managed Chrome. Open sessions are reopened by their next poll.
func (c *Engine) StopBrowser(ctx context.Context) (contract.BrowserStatus, error) {
	if err := c.onlyManaged(); err != nil {
		return c.Browser(ctx), err
	}
	last, alive := c.lastLaunch()
	quit := c.browser.Quit(ctx) == nil
	// Given the time, it writes its cookies to disk before it goes.
	for end := time.Now().Add(quitTime); alive && quit && time.Now().Before(end) && await(ctx, nil, 50*time.Millisecond) == nil; {
		alive = proc.Check(last.Process) == proc.Alive
	}
	if alive {
		if err := proc.Kill(last.Process); err != nil {
			return c.Browser(ctx), ledger.Fail(ledger.Unreachable, "stopping Chrome: %w", err).Hint("End process %d yourself.", last.Process.PID)
		}
	}
	return c.Browser(ctx), nil
}

// Login opens a site in a tab for the user to sign in, and lifts any hold on sends to it. The tab is the user's.
func (c *Engine) Login(ctx context.Context, vendor string) (contract.BrowserStatus, error) {
	profile, err := c.Profile(vendor)
	if err == nil {
		err = c.reach(ctx)
	}
	if err == nil {
		_, err = c.browser.Show(ctx, profile.Home)
	}
	if err != nil {
		return contract.BrowserStatus{}, ledger.ErrorOf(err, ledger.Unreachable)
	}
	return c.Browser(ctx), c.breaker(profile.Name).Note(ctx, nil)
}
