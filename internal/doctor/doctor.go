// Package doctor examines the set-up, a site, a session or a saved page, and says what to do.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/catalog"
	"github.com/webai-cli/webai/internal/chrome"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/sites"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// The statuses of a check.
const (
	checkOK      = "ok"
	checkWarn    = "warn"
	checkFail    = "fail"
	checkUnknown = "unknown"
)

// Doctor holds what it examines.
type Doctor struct {
	Config   contract.Config
	Store    *store.Store
	Catalog  *catalog.Catalog
	Browsers *chrome.Browsers
	Sites    sites.Sites
}

// Diagnose checks the set-up or one session, and says what to do. It changes
// nothing, and never starts a browser. Its error is for bad options.
func (d *Doctor) Diagnose(ctx context.Context, options contract.DoctorOptions) (contract.Diagnosis, error) {
	if options.URL != "" {
		return d.examineURL(ctx, options)
	}
	if options.Session != "" {
		return d.examine(ctx, options)
	}
	vendors := d.Sites.Names()
	if options.Vendor != "" {
		vendors = []string{strings.ToLower(options.Vendor)}
		if !slices.Contains(d.Sites.Names(), vendors[0]) {
			_, err := d.Sites.Load(options.Vendor)
			return contract.Diagnosis{}, err
		}
	}
	status := d.Browsers.Status(ctx)
	browser := d.checkBrowser(status)
	checks := []contract.Check{d.checkChrome(), browser, d.checkSettings()}
	if status.NoWindow != "" {
		checks = append(checks, contract.Check{Name: "window", Status: checkWarn, Message: status.NoWindow, Advice: "On your desktop: webai browser stop && webai browser start"})
	}
	if err := d.Store.Check(ctx); err != nil {
		checks = append(checks, failedCheck("store", err, ""))
	} else {
		checks = append(checks, contract.Check{Name: "store", Status: checkOK, Message: fmt.Sprintf("sound, format %d", store.Format)}, d.checkLeases(ctx), d.checkSessions(ctx, browser))
	}
	if !options.SkipSites {
		checks = append(checks, d.checkSites(ctx, vendors, browser, options)...)
	}
	return diagnosis(checks), nil
}

func diagnosis(checks []contract.Check) contract.Diagnosis {
	return contract.Diagnosis{Checks: checks, OK: !slices.ContainsFunc(checks, func(check contract.Check) bool { return check.Status == checkFail || check.Status == checkUnknown })}
}

func failedCheck(name string, err error, vendor string) contract.Check {
	result := contract.Result{Vendor: vendor}.Failed(ledger.ErrorOf(err, ledger.Unreachable))
	return contract.Check{Name: name, Status: checkFail, Message: result.Error.Message, Advice: result.Error.RetryHint}
}

func (d *Doctor) checkChrome() contract.Check {
	path, err := d.Browsers.Program()
	switch {
	case err == nil:
		return contract.Check{Name: "chrome", Status: checkOK, Message: path}
	case !d.Browsers.IsManaged():
		return contract.Check{Name: "chrome", Status: checkOK, Message: "none is installed here, and none is needed with --cdp"}
	}
	return contract.Check{Name: "chrome", Status: checkFail, Message: err.Error(), Advice: "Install Chrome, then: webai login"}
}

func (d *Doctor) checkBrowser(status contract.BrowserStatus) contract.Check {
	switch {
	case status.SigningIn:
		return contract.Check{Name: "browser", Status: checkWarn, Message: "the sign-in window is open, and webai cannot look into it", Advice: "Once you have signed in: webai browser start"}
	case status.Running:
		return contract.Check{Name: "browser", Status: checkOK, Message: status.Version + " at " + status.Endpoint}
	case status.Managed && status.PID == 0:
		return contract.Check{Name: "browser", Status: checkWarn, Message: "the managed Chrome is not running; a send or a poll starts it", Advice: "webai browser start"}
	case status.Managed:
		return contract.Check{Name: "browser", Status: checkFail, Message: status.Problem, Advice: "webai browser stop && webai browser start"}
	}
	return contract.Check{Name: "browser", Status: checkFail, Message: status.Problem, Advice: "Start Chrome with --remote-debugging-port and a --user-data-dir of its own, then: webai browser status"}
}

func (d *Doctor) checkSettings() contract.Check {
	problems := slices.Clone(d.Config.Warnings)
	if err := d.Config.Notify.Check(); err != nil {
		problems = append(problems, ledger.Line(err.Error()))
	}
	if len(problems) == 0 {
		return contract.Check{Name: "settings", Status: checkOK, Message: "home folder " + d.Config.Home}
	}
	return contract.Check{Name: "settings", Status: checkWarn, Message: strings.Join(problems, "; "), Advice: "Correct the environment or " + filepath.Join(d.Config.Home, "config.toml")}
}

func (d *Doctor) checkLeases(ctx context.Context) contract.Check {
	leases, err := d.Catalog.Leases(ctx)
	if err != nil {
		return failedCheck("leases", err, "")
	}
	var unknown []string
	gone, example := 0, ""
	for at, liveness := range d.Browsers.Liveness(ctx, leases) {
		switch l := leases[at]; {
		case liveness == cdp.Gone:
			gone++
		case liveness == cdp.Unknown && l.TargetID != "" && (l.Browser == d.Browsers.Here.Key() || l.Unknown > 0):
			example = l.TargetID
			age := clock.Wall().Sub(cmp.Or(l.UnknownSince, clock.Wall())).Round(time.Second)
			unknown = append(unknown, fmt.Sprintf("%s (for %s, in %s)", l.TargetID, age, english.Plural(l.Unknown, "sweep", "")))
		}
	}
	switch {
	case len(unknown) > 0:
		tabs := english.Plural(len(unknown), "leased tab is", "leased tabs are")
		return contract.Check{
			Name: "leases", Status: checkUnknown, Message: tabs + " unknown: " + strings.Join(unknown, ", "),
			Advice: "Check the browser: webai browser status. If it is gone for good: webai lease remove " + example,
		}
	case gone > 0:
		return contract.Check{Name: "leases", Status: checkWarn, Message: fmt.Sprintf("%d of %d leases have lost their tab", gone, len(leases)), Advice: "webai lease cleanup"}
	}
	return contract.Check{Name: "leases", Status: checkOK, Message: english.Plural(len(leases), "lease", "")}
}

func (d *Doctor) checkSessions(ctx context.Context, browser contract.Check) contract.Check {
	open, err := d.Store.List(ctx, store.Filter{States: session.OpenStates()})
	if err != nil {
		return failedCheck("sessions", err, "")
	}
	var stuck []string
	waiting := 0
	for _, r := range open {
		// A job has no browser until it is taken, and in a fleet another node may take it.
		if r.Browser.Key() == d.Browsers.Here.Key() || (r.Browser.Key() == "" && d.Browsers.Here.Node == "") {
			waiting++
		}
		if why := d.stuck(r); why != "" {
			stuck = append(stuck, r.ID+" "+why)
		}
	}
	if waiting > 0 && browser.Status != checkOK {
		outage := english.Plural(waiting, "open session waits", "open sessions wait") + " for Chrome, which does not answer"
		return contract.Check{Name: "sessions", Status: checkWarn, Message: strings.Join(append([]string{outage}, stuck...), "; "), Advice: browser.Advice}
	}
	if len(stuck) > 0 {
		return contract.Check{Name: "sessions", Status: checkWarn, Message: strings.Join(stuck, "; "), Advice: "webai reconcile"}
	}
	return contract.Check{Name: "sessions", Status: checkOK, Message: fmt.Sprintf("%d open, none stuck", len(open))}
}

// stuck says why an open session needs attention, if it does.
func (d *Doctor) stuck(r *session.Record) string {
	switch watched := d.Catalog.IsWatched(r); {
	case watched && r.Claim.Stale(clock.Wall()):
		return "has a watcher whose heartbeat is stale"
	case r.Supervision.Blocked:
		return "waits for a person"
	case r.State != session.Sent && !watched && !r.Options.Job:
		return "was left " + string(r.State)
	case r.State == session.Sent && !watched && r.Clock.Expired(clock.Now()) != nil:
		return "is overdue, and nobody is polling it"
	case r.State == session.Sent && r.Clock.Silence(clock.Now()) > time.Duration(d.Config.StallAfter):
		return "has shown nothing new for " + r.Clock.Silence(clock.Now()).Round(time.Second).String()
	}
	return ""
}
