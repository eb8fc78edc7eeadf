package doctor

import (
	"context"
	"slices"
	"sync"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/chrome"
	"github.com/webai-cli/webai/internal/sites"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
)

func (d *Doctor) checkSites(ctx context.Context, vendors []string, browser contract.Check, options contract.DoctorOptions) []contract.Check {
	checks := make([]contract.Check, len(vendors))
	var all sync.WaitGroup
	for at, vendor := range vendors {
		all.Go(func() {
			checks[at] = d.checkSite(ctx, vendor, browser, options)
			// Few people use every site.
			if checks[at].Status == checkFail && len(vendors) > 1 && vendor != d.Config.Vendor {
				checks[at].Status = checkWarn
			}
		})
	}
	all.Wait()
	return checks
}

// checkSite loads the site in a tab of its own, which it closes.
func (d *Doctor) checkSite(ctx context.Context, vendor string, browser contract.Check, options contract.DoctorOptions) contract.Check {
	check := contract.Check{Name: "site:" + vendor, Status: checkOK}
	profile, err := d.Sites.Load(vendor)
	if err != nil {
		return failedCheck(check.Name, err, vendor)
	}
	if browser.Status != checkOK {
		return contract.Check{Name: check.Name, Status: checkUnknown, Message: "the sign-in cannot be checked without the browser", Advice: browser.Advice}
	}
	var selectors []contract.SelectorMatch
	var saved []string
	err = chrome.WithScratch(ctx, d.Browsers.Own(), profile, "", func(page *provider.Page) error {
		look, err := page.Open(ctx, profile.Home)
		if err == nil {
			err = page.CheckSignIn(ctx)
		}
		if err == nil {
			check.Message, check.Advice = describeEmptyChat(ctx, page, look)
		}
		if options.Vendor != "" || ledger.Is(err, ledger.LayoutUnknown) {
			selectors, _ = page.Matches(ctx)
		}
		if options.SavePage || ledger.Is(err, ledger.LayoutUnknown) {
			saved = d.savedPaths(ctx, page)
		}
		return err
	})
	if err == nil {
		err = d.Browsers.Breaker(vendor).Allow(ctx)
	}
	switch {
	case err != nil:
		check = failedCheck(check.Name, err, vendor)
		if ledger.ErrorOf(err, ledger.Unreachable).Code == ledger.Unreachable {
			check.Status = checkUnknown
		} else if ledger.Is(err, ledger.LayoutUnknown) {
			check.Advice = sites.MendCommand(vendor) + ", or mend the selectors in " + d.Sites.File(vendor)
		}
	case profile.Outdated != "":
		check.Status = checkWarn
		check.Message += "; " + profile.Outdated
		check.Advice = "Compare it with the built-in profile, or remove it: webai profile show " + vendor
	}
	if check.Status == checkOK && options.Vendor == "" {
		check.Advice = "" // Once for each site would be noise.
	}
	check.Selectors, check.Saved = selectors, saved
	return check
}

func (d *Doctor) savedPaths(ctx context.Context, page *provider.Page) []string {
	htmlPath, imagePath := d.Sites.SavePage(ctx, page)
	return slices.DeleteFunc([]string{htmlPath, imagePath}, func(path string) bool { return path == "" })
}
