package chrome

import (
	"context"
	"encoding/json"
	"io"
	"os"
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

// managed is the Chrome that webai starts, with a profile of its own.
type managed struct {
	profile string
	config  contract.Config
}

// launch is what is kept of the managed Chrome's start.
type launch struct {
	Process  proc.ID `json:"process"`
	Headless bool    `json:"headless"`
}

func (m managed) lastLaunch() (last launch, alive bool) {
	data, err := os.ReadFile(m.profile + ".json")
	if err != nil || json.Unmarshal(data, &last) != nil {
		return last, false
	}
	return last, proc.Check(last.Process) == proc.Alive
}

func (m managed) answers(ctx context.Context) bool {
	endpoint, _ := cdp.ParseEndpoint(m.profile)
	browser := cdp.NewBrowser(endpoint)
	defer browser.Close()
	_, err := browser.Version(ctx)
	return err == nil
}

// IsManaged reports whether the own browser is the managed one.
func (b *Browsers) IsManaged() bool { return b.Here.Endpoint == b.managed.profile }

// IsStopped reports whether the browser is the managed one, and is not running.
func (b *Browsers) IsStopped(name session.Browser) bool {
	if name.Endpoint != b.managed.profile {
		return false
	}
	_, alive := b.managed.lastLaunch()
	return !alive
}

// StartManaged starts the managed Chrome unless it is running, however unresponsive.
func (b *Browsers) StartManaged(ctx context.Context) error {
	m := b.managed
	executable, err := cdp.FindChrome(m.config.Chrome)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(m.config.Home, 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, startTime)
	defer cancel()
	lock := flock.New(m.profile+".lock", flock.SetPermissions(0o600))
	if _, err := lock.TryLockContext(ctx, recheckPause); err != nil {
		return err
	}
	defer lock.Close()
	if _, alive := m.lastLaunch(); alive || m.answers(ctx) {
		return nil
	}
	started := launch{Headless: m.config.Headless || !cdp.HasDisplay()}
	options := cdp.LaunchOptions{Chrome: executable, Profile: m.profile, Headless: started.Headless, Args: m.config.ChromeArgs}
	// A caller who gives up must not kill a Chrome that others are waiting for.
	process, err := cdp.Launch(context.WithoutCancel(ctx), options)
	if err != nil {
		return err
	}
	started.Process, _ = proc.Of(process.PID())
	_, err = safefile.Write(m.profile+".json", func(w io.Writer) error { return json.NewEncoder(w).Encode(started) })
	return err
}

// Status asks after the own browser, and never starts it.
func (b *Browsers) Status(ctx context.Context) contract.BrowserStatus {
	version, err := b.own.Version(ctx)
	status := contract.BrowserStatus{Endpoint: b.Here.Endpoint, Managed: b.IsManaged(), Running: err == nil, Version: version}
	if err != nil {
		status.Problem = err.Error()
	}
	if last, alive := b.managed.lastLaunch(); status.Managed && alive {
		status.PID = last.Process.PID
		status.Headless = last.Headless
		status.Address, _ = cdp.Address(b.managed.profile)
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

// Stop quits the managed Chrome. Open sessions are reopened by their next poll.
func (b *Browsers) Stop(ctx context.Context) (contract.BrowserStatus, error) {
	if err := b.requireManaged(); err != nil {
		return b.Status(ctx), err
	}
	last, alive := b.managed.lastLaunch()
	if b.own.Quit(ctx) == nil {
		// Given the time, it writes its cookies to disk before it goes.
		end := time.Now().Add(quitTime)
		for alive && time.Now().Before(end) && clock.Sleep(ctx, recheckPause) == nil {
			alive = proc.Check(last.Process) == proc.Alive
		}
	}
	if alive {
		if err := proc.Kill(last.Process); err != nil {
			return b.Status(ctx), ledger.Fail(ledger.Unreachable, "stopping Chrome: %w", err).Hint("End process %d yourself.", last.Process.PID)
		}
	}
	return b.Status(ctx), nil
}

// Breaker holds the sends to a site that keeps refusing the own browser's account.
func (b *Browsers) Breaker(vendor string) monitor.Breaker {
	return monitor.Breaker{Holds: b.store, Vendor: vendor, Account: b.Here.Account}
}

// Login opens a site in a tab for the user to sign in, and lifts any hold on sends to it. The tab is the user's.
func (b *Browsers) Login(ctx context.Context, vendor string) (contract.BrowserStatus, error) {
	profile, err := b.sites.Load(vendor)
	if err == nil {
		err = b.Reach(ctx)
	}
	if err == nil {
		_, err = b.own.Show(ctx, profile.Home)
	}
	if err != nil {
		return contract.BrowserStatus{}, ledger.ErrorOf(err, ledger.Unreachable)
	}
	return b.Status(ctx), b.Breaker(profile.Name).Note(ctx, nil)
}
