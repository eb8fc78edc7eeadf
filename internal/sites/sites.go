// Package sites finds the profiles that a home folder has, and keeps the pages that they fail to read.
package sites

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
)

const screenshotTime = 3 * time.Second

// Sites are the built-in profiles, under those of one home folder.
type Sites struct {
	Home    string
	Default string // the vendor of a request that names none

	trials *sync.Map // profiles by name that stand in for their files
}

// New returns the sites of a home folder. Its copies share what Try gives one of them.
func New(home, defaultVendor string) Sites {
	return Sites{Home: home, Default: defaultVendor, trials: &sync.Map{}}
}

// Try has Load return a profile that is not written yet, in this process, until end is called.
func (s Sites) Try(profile *provider.Profile) (end func()) {
	s.trials.Store(profile.Name, profile)
	return func() { s.trials.Delete(profile.Name) }
}

// MendCommand is the command that mends a site's profile.
func MendCommand(vendor string) string { return "webai profile learn --vendor " + vendor }

func (s Sites) dir() string { return filepath.Join(s.Home, "profiles") }

// File is where the user's own profile of a site is, or would be.
func (s Sites) File(vendor string) string { return filepath.Join(s.dir(), vendor+".toml") }

// Names lists the sites that have a profile.
func (s Sites) Names() []string { return provider.Names(s.dir()) }

// Load returns a site's profile with the user's override, which is read anew each time.
func (s Sites) Load(vendor string) (*provider.Profile, error) {
	name := strings.ToLower(strings.TrimSpace(cmp.Or(vendor, s.Default)))
	if s.trials != nil {
		if trial, ok := s.trials.Load(name); ok {
			return trial.(*provider.Profile), nil
		}
	}
	return provider.Load(s.dir(), name)
}

// OfConversation returns the profile, of the named vendor or of any, in which the URL is a conversation.
func (s Sites) OfConversation(url, vendor string) (*provider.Profile, error) {
	return s.find(url, vendor, "conversation", provider.Conversation)
}

// OfPage is OfConversation for any page of a site.
func (s Sites) OfPage(url, vendor string) (*provider.Profile, error) {
	return s.find(url, vendor, "page", provider.Passing, provider.OnSite, provider.Conversation)
}

func (s Sites) find(url, vendor, what string, places ...provider.Place) (*provider.Profile, error) {
	vendors := s.Names()
	if vendor != "" {
		vendors = []string{vendor}
	}
	var broken error
	for _, name := range vendors {
		profile, err := s.Load(name)
		if err != nil {
			broken = cmp.Or(broken, err)
		} else if place, _ := profile.Locate(url); slices.Contains(places, place) {
			return profile, nil
		}
	}
	if broken != nil {
		return nil, broken
	}
	return nil, ledger.Fail(ledger.Invalid, "%s is not a %s of %s", url, what, strings.Join(vendors, ", ")).
		Hint("Copy the whole address from the browser, with https://.")
}

// SavePage writes the page's HTML and a screenshot to the home folder, and returns the paths of those that it could.
func (s Sites) SavePage(ctx context.Context, page *provider.Page) (htmlPath, imagePath string) {
	stem := filepath.Join(s.Home, "pages", page.Profile.Name+"-"+clock.Wall().Format("20060102-150405.000"))
	ctx, cancel := context.WithTimeout(ctx, screenshotTime)
	defer cancel()
	if html, err := page.HTML(ctx); err == nil {
		htmlPath = write(stem+".html", []byte(html))
	}
	if image, err := page.Screenshot(ctx); err == nil {
		imagePath = write(stem+".png", image)
	}
	return htmlPath, imagePath
}

// write returns the path, or "" if the file could not be written.
func write(path string, data []byte) string {
	_, err := safefile.Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
	if err != nil {
		return ""
	}
	return path
}

// WithPage adds to an error of an unknown layout the page that it is about, from which the profile can be mended.
func (s Sites) WithPage(ctx context.Context, page *provider.Page, err error) error {
	if !ledger.Is(err, ledger.LayoutUnknown) {
		return err
	}
	htmlPath, imagePath := s.SavePage(ctx, page)
	if htmlPath == "" {
		return err
	}
	return ledger.ErrorOf(err, ledger.LayoutUnknown).With("page", htmlPath).With("screenshot", imagePath).
		Hint("Mend it: %s\nOr see which selectors fail: webai profile check --vendor VENDOR --page %s", MendCommand("VENDOR"), htmlPath)
}
