package engine

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

// The statuses of a check.
const (
	checkOK      = "ok"
	checkWarn    = "warn"
	checkFail    = "fail"
	checkUnknown = "unknown"
)

// Doctor checks the set-up or one session, and says what to do. It changes
// nothing, and never starts a browser. Its error is for bad options.
func (c *Engine) Doctor(ctx context.Context, options contract.DoctorOptions) (contract.Diagnosis, error) {
	if options.Session != "" {
		return c.examine(ctx, options)
	}
	vendors := c.Vendors()
	if options.Vendor != "" {
		if vendors = []string{strings.ToLower(options.Vendor)}; !slices.Contains(c.Vendors(), vendors[0]) {
			_, err := c.Profile(options.Vendor)
			return contract.Diagnosis{}, err
		}
	}
	browser := c.checkBrowser(c.Browser(ctx))
	checks := []contract.Check{c.checkChrome(), browser, c.checkSettings()}
	if err := c.store.Check(ctx); err != nil {
		checks = append(checks, failedCheck("store", err, ""))
	} else {
		checks = append(checks, contract.Check{Name: "store", Status: checkOK, Message: fmt.Sprintf("sound, format %d", store.Format)}, c.checkLeases(ctx), c.checkSessions(ctx))
	}
	if !options.SkipSites {
		checks = append(checks, c.checkSites(ctx, vendors, browser, options)...)
	}
	return diagnosis(checks), nil
}

func diagnosis(checks []contract.Check) contract.Diagnosis {
	return contract.Diagnosis{Checks: checks, OK: !slices.ContainsFunc(checks, func(check contract.Check) bool { return check.Status == checkFail || check.Status == checkUnknown })}
}

func failedCheck(name string, err error, vendor string) contract.Check {
	result := contract.Result{Vendor: vendor}
	result = result.Failed(ledger.ErrorOf(err, ledger.Unreachable))
	return contract.Check{Name: name, Status: checkFail, Message: result.Error.Message, Advice: result.Error.RetryHint}
}

func (c *Engine) checkChrome() contract.Check {
	path, err := cdp.FindChrome(c.config.Chrome)
	switch {
	case err == nil:
		return contract.Check{Name: "chrome", Status: checkOK, Message: path}
	case !c.isManaged(c.here):
		return contract.Check{Name: "chrome", Status: checkOK, Message: "none is installed here, and none is needed with --cdp"}
	}
	return contract.Check{Name: "chrome", Status: checkFail, Message: err.Error(), Advice: "Install Chrome, then: webai login"}
}

func (c *Engine) checkBrowser(status contract.BrowserStatus) contract.Check {
	switch {
	case status.Running:
		return contract.Check{Name: "browser", Status: checkOK, Message: status.Version + " at " + status.Endpoint}
	case status.Managed && status.PID == 0:
		return contract.Check{Name: "browser", Status: checkWarn, Message: "the managed Chrome is not running; a send or a poll starts it", Advice: "webai browser start"}
	case status.Managed:
		return contract.Check{Name: "browser", Status: checkFail, Message: status.Problem, Advice: "webai browser stop && webai browser start"}
	}
	return contract.Check{Name: "browser", Status: checkFail, Message: status.Problem, Advice: "Start Chrome with --remote-debugging-port and a --user-data-dir of its own, then: webai browser status"}
}

func (c *Engine) checkSettings() contract.Check {
	problems := slices.Clone(c.config.Warnings)
	if err := c.config.Notify.Check(); err != nil {
		problems = append(problems, ledger.Line(err.Error()))
	}
	if len(problems) == 0 {
		return contract.Check{Name: "settings", Status: checkOK, Message: "home folder " + c.config.Home}
	}
	return contract.Check{Name: "settings", Status: checkWarn, Message: strings.Join(problems, "; "), Advice: "Correct the environment or " + filepath.Join(c.config.Home, "config.toml")}
}

func (c *Engine) checkLeases(ctx context.Context) contract.Check {
	leases, err := c.Leases(ctx)
	if err != nil {
		return failedCheck("leases", err, "")
	}
	var unknown []string
	gone, example := 0, ""
	for at, liveness := range c.Liveness(ctx, leases) {
		switch l := leases[at]; {
		case liveness == cdp.Gone.String():
			gone++
		case liveness == cdp.Unknown.String() && l.TargetID != "" && (l.Browser == c.here.Key() || l.Unknown > 0):
			example = l.TargetID
			age := wall().Sub(cmp.Or(l.UnknownSince, wall())).Round(time.Second)
			unknown = append(unknown, fmt.Sprintf("%s (for %s, in %d sweeps)", l.TargetID, age, l.Unknown))
		}
	}
	switch {
	case len(unknown) > 0:
		return contract.Check{
			Name: "leases", Status: checkUnknown, Message: fmt.Sprintf("the tabs of %d leases are unknown: %s", len(unknown), strings.Join(unknown, ", ")),
			Advice: "Check the browser: webai browser status. If it is gone for good: webai lease remove " + example,
		}
	case gone > 0:
		return contract.Check{Name: "leases", Status: checkWarn, Message: fmt.Sprintf("%d of %d leases have lost their tab", gone, len(leases)), Advice: "webai lease cleanup"}
	}
	return contract.Check{Name: "leases", Status: checkOK, Message: fmt.Sprintf("%d leases", len(leases))}
}

func (c *Engine) checkSessions(ctx context.Context) contract.Check {
	open, err := c.store.List(ctx, store.Filter{States: session.OpenStates()})
	if err != nil {
		return failedCheck("sessions", err, "")
	}
	var stuck []string
	for _, r := range open {
		if why := c.stuck(r); why != "" {
			stuck = append(stuck, r.ID+" "+why)
		}
	}
	if len(stuck) > 0 {
		return contract.Check{Name: "sessions", Status: checkWarn, Message: strings.Join(stuck, "; "), Advice: "webai reconcile"}
	}
	return contract.Check{Name: "sessions", Status: checkOK, Message: fmt.Sprintf("%d open, none stuck", len(open))}
}

// stuck says why an open session needs attention, if it does.
func (c *Engine) stuck(r *session.Record) string {
	switch watched := c.watched(r); {
	case watched && r.Claim.Stale(wall()):
		return "has a watcher whose heartbeat is stale"
	case r.Supervision.Blocked:
		return "waits for a person"
	case r.State != session.Sent && !watched && !r.Options.Job:
		return "was left " + string(r.State)
	case r.State == session.Sent && !watched && r.Clock.Expired(now()) != nil:
		return "is overdue, and nobody is polling it"
	case r.State == session.Sent && r.Clock.Silence(now()) > time.Duration(c.config.StallAfter):
		return "has shown nothing new for " + r.Clock.Silence(now()).Round(time.Second).String()
	}
	return ""
}

func (c *Engine) checkSites(ctx context.Context, vendors []string, browser contract.Check, options contract.DoctorOptions) []contract.Check {
	checks := make([]contract.Check, len(vendors))
	var all sync.WaitGroup
	for at, vendor := range vendors {
		all.Go(func() {
			checks[at] = c.checkSite(ctx, vendor, browser, options)
			// Few people use every site.
			if checks[at].Status == checkFail && len(vendors) > 1 && vendor != c.config.Vendor {
				checks[at].Status = checkWarn
			}
		})
	}
	all.Wait()
	return checks
}

// checkSite loads the site in a tab of its own, which it closes.
func (c *Engine) checkSite(ctx context.Context, vendor string, browser contract.Check, options contract.DoctorOptions) contract.Check {
	check := contract.Check{Name: "site:" + vendor, Status: checkOK}
	profile, err := c.Profile(vendor)
	if err != nil {
		return failedCheck(check.Name, err, vendor)
	}
	if browser.Status != checkOK {
		return contract.Check{Name: check.Name, Status: checkUnknown, Message: "the sign-in cannot be checked without the browser", Advice: browser.Advice}
	}
	var selectors []contract.SelectorMatch
	var saved []string
	err = c.own().withScratch(ctx, profile, "", func(page *provider.Page) error {
		look, err := page.Open(ctx, profile.Home)
		if err == nil {
			err = page.CheckSignIn(ctx)
		}
		check.Message = "signed in; the layout " + look.Layout + " matches"
		if options.Vendor != "" || ledger.Is(err, ledger.LayoutUnknown) {
			selectors, _ = page.Matches(ctx)
		}
		if options.SavePage || ledger.Is(err, ledger.LayoutUnknown) {
			saved = c.savedPaths(ctx, page)
		}
		return err
	})
	if err == nil {
		err = c.breaker(vendor).Allow(ctx)
	}
	switch {
	case err != nil:
		if check = failedCheck(check.Name, err, vendor); ledger.ErrorOf(err, ledger.Unreachable).Code == ledger.Unreachable {
			check.Status = checkUnknown
		} else if ledger.Is(err, ledger.LayoutUnknown) {
			check.Advice = "Start from webai profile show " + vendor + ", and mend the selectors in " + filepath.Join(c.profileDir(), vendor+".toml")
		}
	case profile.Outdated != "":
		check.Status, check.Message, check.Advice = checkWarn, check.Message+"; "+profile.Outdated, "Compare it with the built-in profile, or remove it: webai profile show "+vendor
	}
	check.Selectors, check.Saved = selectors, saved
	return check
}

func (c *Engine) savedPaths(ctx context.Context, page *provider.Page) []string {
	htmlPath, imagePath := c.savePage(ctx, page)
	return slices.DeleteFunc([]string{htmlPath, imagePath}, func(path string) bool { return path == "" })
}
