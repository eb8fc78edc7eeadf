package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/chrome"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/sites"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/recovery"
	"github.com/webai-cli/webai/session"
)

const (
	layoutPace = 250 * time.Millisecond
	// standTime is how long a page that shows turns must contradict its profile. One that shows none gets provider.LayoutTime to fill in.
	standTime = 3 * time.Second
	// layoutLimit bounds the wait for a page that never rests.
	layoutLimit = 45 * time.Second
)

// unchecked names the fields of a layout's main job that are not among those that the page bore out.
func unchecked(layout provider.Layout, checked []string) string {
	fields := []string{"composer", "send", "stop", "prompt", "answer", "body", "finished"}
	unset := map[string]bool{"send": layout.Send == "", "stop": layout.Stop == "", "finished": layout.Finished == ""}
	return strings.Join(slices.DeleteFunc(fields, func(field string) bool { return unset[field] || slices.Contains(checked, field) }), ", ")
}

// describeEmptyChat says how little a new chat shows of whether the profile is right.
func describeEmptyChat(ctx context.Context, page *provider.Page, look provider.Look) (message, advice string) {
	drift, _ := page.Drift(ctx, session.Anchor{}, "") // A page that cannot be read bears out no more than Open has.
	rest := unchecked(page.Profile.Layouts[look.Layout], append(drift.Checked, "composer"))
	return fmt.Sprintf("signed in; the layout %s matches an empty chat, which cannot show %s", look.Layout, rest),
		"To check those on a conversation: webai doctor --vendor " + page.Profile.Name + " --url URL"
}

// examineURL is Diagnose for the profile's reading of one conversation.
func (d *Doctor) examineURL(ctx context.Context, options contract.DoctorOptions) (contract.Diagnosis, error) {
	if options.Session != "" || options.SkipSites {
		return contract.Diagnosis{}, ledger.Fail(ledger.Invalid, "--url opens a conversation, and goes with neither --session nor --no-sites").Hint("Give one of them.")
	}
	profile, err := d.Sites.OfPage(options.URL, options.Vendor)
	if err != nil {
		return contract.Diagnosis{}, err
	}
	if place, _ := profile.Locate(options.URL); place == provider.Passing || profile.Nameless() {
		return contract.Diagnosis{}, ledger.Fail(ledger.Invalid, "%s is not the address of one conversation of %s", options.URL, profile.Title).
			Hint("Copy it from a chat that has an answer, or check a session's tab: webai doctor --session last")
	}
	browser := d.checkBrowser(d.Browsers.Status(ctx))
	if browser.Status != checkOK {
		unknown := contract.Check{Name: "layout", Status: checkUnknown, Message: "the conversation cannot be opened without the browser", Advice: browser.Advice}
		return diagnosis([]contract.Check{browser, unknown}), nil
	}
	return diagnosis([]contract.Check{browser, d.checkURL(ctx, profile, options.URL, options.SavePage)}), nil
}

// checkURL loads a conversation in a tab of its own, which it closes.
func (d *Doctor) checkURL(ctx context.Context, profile *provider.Profile, url string, save bool) contract.Check {
	var check contract.Check
	err := chrome.WithScratch(ctx, d.Browsers.Own(), profile, url, func(page *provider.Page) error {
		if err := page.Navigate(ctx, url); err != nil {
			return err
		}
		check = d.checkLayout(ctx, page, url, save)
		return nil
	})
	if err != nil {
		return cannotCheckLayout(err)
	}
	return check
}

// checkSessionLayout checks the profile in a session's tab or, once the session has ended, at its URL. It is false if there is neither.
func (d *Doctor) checkSessionLayout(ctx context.Context, r *session.Record, v recovery.Verdict) (contract.Check, bool) {
	profile, err := d.Sites.Load(r.Vendor)
	if err != nil || !r.WasSent() || v.Liveness == cdp.Unknown {
		return contract.Check{}, false
	}
	var check contract.Check
	switch {
	case v.Valid:
		check = d.checkTab(ctx, r, profile, v.TargetID)
	case r.State.Final() && r.URL != "" && d.Browsers.Status(ctx).Running:
		check = d.checkURL(ctx, profile, r.URL, false)
	default:
		return contract.Check{}, false
	}
	if check.Status == checkUnknown {
		check.Status = checkWarn // What was asked, the state of the session, has been told.
	}
	return check, true
}

func (d *Doctor) checkTab(ctx context.Context, r *session.Record, profile *provider.Profile, targetID string) contract.Check {
	at, err := d.Browsers.PlaceOf(ctx, r)
	if err != nil {
		return cannotCheckLayout(err)
	}
	page, err := provider.Attach(ctx, at.Browser, targetID, profile)
	if err != nil {
		return cannotCheckLayout(err)
	}
	defer page.Detach()
	return d.checkLayout(ctx, page, r.URL, false)
}

func cannotCheckLayout(err error) contract.Check {
	return contract.Check{Name: "layout", Status: checkUnknown, Message: "the profile could not be checked: " + ledger.Line(err.Error()), Advice: "Open the conversation in the browser, and see what it shows."}
}

// checkLayout holds a conversation's page against the profile.
func (d *Doctor) checkLayout(ctx context.Context, page *provider.Page, url string, save bool) contract.Check {
	drift, err := awaitLayout(ctx, page, url)
	if err != nil {
		return cannotCheckLayout(err)
	}
	check := contract.Check{Name: "layout", Status: checkOK, Message: "the layout " + drift.Layout + " matches the conversation in " + strings.Join(drift.Checked, ", ")}
	if rest := unchecked(page.Profile.Layouts[drift.Layout], drift.Checked); rest != "" {
		check.Message += "; it does not show " + rest + " now"
	}
	if len(drift.Fields) > 0 {
		check.Status = checkFail
		check.Message = fmt.Sprintf("the profile of %s matches nothing in this conversation for: %s", page.Profile.Title, strings.Join(drift.Fields, ", "))
		check.Advice = sites.MendCommand(page.Profile.Name)
		check.Selectors, _ = page.Matches(ctx)
	}
	if slices.Contains(drift.Fields, "prompt") && slices.Contains(drift.Fields, "answer") {
		check.Advice = "If the conversation shows in the browser: " + check.Advice
	}
	if save || check.Status == checkFail {
		check.Saved = d.savedPaths(ctx, page)
	}
	return check
}

// awaitLayout returns once the page agrees with its profile, or has contradicted it for long enough.
func awaitLayout(ctx context.Context, page *provider.Page, url string) (provider.Drift, error) {
	var standing string
	began, since := time.Now(), time.Now()
	for {
		drift, err := page.Drift(ctx, session.Anchor{Latest: true}, "")
		if err != nil && !errors.Is(err, cdp.ErrNavigated) {
			return drift, err
		}
		if drift.Print != standing {
			standing, since = drift.Print, time.Now()
		}
		patience := provider.LayoutTime
		if slices.Contains(drift.Checked, "answer") {
			patience = standTime
		}
		if (len(drift.Checked) > 0 && len(drift.Fields) == 0) || time.Since(since) >= patience || time.Since(began) >= layoutLimit {
			return drift, checkShown(ctx, page, url, drift)
		}
		if err := clock.Sleep(ctx, layoutPace); err != nil {
			return drift, err
		}
	}
}

// checkShown fails if the tab shows something other than the conversation, which says nothing of the profile.
func checkShown(ctx context.Context, page *provider.Page, url string, drift provider.Drift) error {
	look, err := page.Look(ctx, provider.Watch{})
	wanted, _ := page.Profile.Locate(url)
	switch {
	case err != nil:
		return err
	case look.Wall != provider.NoWall:
		return fmt.Errorf("the page shows a %s: %s", look.Wall, look.WallText)
	case drift.Print == "", wanted == provider.Conversation && !page.Profile.Shows(look.URL, url):
		return fmt.Errorf("the tab shows %s, and not the loaded conversation", look.URL)
	}
	return nil
}
