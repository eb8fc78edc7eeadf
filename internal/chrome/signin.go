package chrome

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/proc"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/lease"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// signInTime is how long the service leaves a sign-in window to its user.
const signInTime = 10 * time.Minute

// desktopVariables lead Chrome to the screen, and to the keyring without which it cannot read its cookies.
var desktopVariables = []string{
	"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "XDG_SESSION_TYPE",
	"DBUS_SESSION_BUS_ADDRESS", "XDG_CURRENT_DESKTOP", "DESKTOP_SESSION", "KDE_SESSION_VERSION",
}

// signIn is what is kept of the last sign-in with a window.
type signIn struct {
	Window  proc.ID           `json:"window"` // the plain Chrome
	At      time.Time         `json:"at"`
	Program string            `json:"program"`
	Desktop map[string]string `json:"desktop"`
}

func (m managed) lastSignIn() (last signIn, open bool) {
	noted := readNote(m.profile+".login.json", &last)
	return last, noted && proc.Check(last.Window) == proc.Alive
}

// missingVariables returns those of the sign-in's desktop that this process lacks.
func (s signIn) missingVariables() []string {
	var missing []string
	for _, name := range desktopVariables {
		if os.Getenv(name) == "" && s.Desktop[name] != "" {
			missing = append(missing, name+"="+s.Desktop[name])
		}
	}
	return missing
}

// Login opens a site for the user to sign in, and lifts any hold on sends to it. Sites may refuse a
// browser that is being debugged, so where it can it uses a plain Chrome, and the status is not Running.
// Otherwise it opens a tab, which is the user's.
func (b *Browsers) Login(ctx context.Context, vendor string) (contract.BrowserStatus, error) {
	profile, err := b.sites.Load(vendor)
	if err != nil {
		return contract.BrowserStatus{}, err
	}
	plain := false
	if b.IsManaged() && cdp.HasDisplay() {
		plain, err = b.openPlain(ctx, profile.Home)
	}
	if err == nil && !plain {
		if err = b.Reach(ctx); err == nil {
			_, err = b.own.Show(ctx, profile.Home)
		}
	}
	if err != nil {
		return contract.BrowserStatus{}, ledger.ErrorOf(err, ledger.Unreachable)
	}
	return b.Status(ctx), b.Breaker(profile.Name).Note(ctx, nil)
}

// openPlain opens a page in a plain Chrome on the managed profile, unless the managed Chrome is in use.
func (b *Browsers) openPlain(ctx context.Context, page string) (opened bool, err error) {
	m := b.managed
	program, err := m.program()
	if err != nil {
		return false, err
	}
	unlock, err := m.lock(ctx)
	if err != nil {
		return false, err
	}
	defer unlock()
	if m.isRunning(ctx) {
		if busy, err := b.isInUse(ctx); busy || err != nil {
			return false, err
		}
		if err := b.quitIdle(ctx); err != nil {
			return false, err
		}
	}
	_, open := m.lastSignIn()
	process, err := cdp.LaunchPlain(ctx, cdp.LaunchOptions{Chrome: program, Profile: m.profile, Args: m.config.ChromeArgs}, page)
	if err != nil {
		return false, err
	}
	return true, m.noteSignIn(program, process.PID(), open)
}

// noteSignIn keeps the process of a window that was open already, since the new one only passed the page on.
func (m managed) noteSignIn(program string, pid int, wasOpen bool) error {
	note, _ := m.lastSignIn()
	if !wasOpen {
		note.Window, _ = proc.Of(pid)
	}
	note.At = clock.Wall()
	note.Program = program
	note.Desktop = map[string]string{}
	for _, name := range desktopVariables {
		if value := os.Getenv(name); value != "" {
			note.Desktop[name] = value
		}
	}
	return writeNote(m.profile+".login.json", note)
}

// isInUse reports whether an open session, or a check, has a tab in the own browser or is about to.
func (b *Browsers) isInUse(ctx context.Context) (bool, error) {
	leases, err := b.store.Leases(ctx, b.Here.Key())
	if err != nil {
		return false, err
	}
	open, err := b.store.List(ctx, store.Filter{States: session.OpenStates()})
	inTab := slices.ContainsFunc(leases, func(l lease.Lease) bool { return !isIdle(l) })
	return inTab || slices.ContainsFunc(open, func(r *session.Record) bool { return r.Browser.Key() == b.Here.Key() }), err
}

func isIdle(l lease.Lease) bool { return l.State == lease.Pooled || l.State == lease.Released }

// quitIdle quits the managed Chrome, and forgets the idle tabs that went with it.
func (b *Browsers) quitIdle(ctx context.Context) error {
	if err := b.quit(ctx); err != nil {
		return err
	}
	return b.store.EditLeases(ctx, b.Here.Key(), func(leases []lease.Lease) []lease.Lease { return slices.DeleteFunc(leases, isIdle) })
}

// closeSignIn quits the plain Chrome, if it is open. It never kills it, for the sign-in may not be on disk yet.
func (b *Browsers) closeSignIn(ctx context.Context, m managed) error {
	last, open := m.lastSignIn()
	if !open {
		return nil
	}
	b.tell("closing the sign-in window; your sign-in is kept")
	for _, ask := range quitRequests {
		ask(ctx, last.Window.PID)
		if waitUntil(ctx, quitTime, func() bool { return proc.Check(last.Window) != proc.Alive }) {
			// That may have been a wrapper, and Chrome holds this lock until it has written everything.
			waitUntil(ctx, quitTime/2, func() bool { return !exists(filepath.Join(m.profile, "SingletonLock")) })
			return nil
		}
	}
	return fmt.Errorf("the sign-in window (process %d) did not close: quit that Chrome, then run the command again", last.Window.PID)
}
