//go:build soak && unix

package soak

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/fixtures"
)

const notesURL = "https://notes.example.test/"

// user is the person who shares the browser.
type user struct {
	tabs   sync.Map // userTab by target id
	edited sync.Map // the URLs of the conversations whose prompt they have edited
}

type userTab struct {
	url   string
	taken bool // it was a session's
}

func (u *user) has(id string) bool {
	_, found := u.tabs.Load(id)
	return found
}

// owns reports whether a tab may stay open for them.
func (u *user) owns(tab cdp.TabInfo) bool {
	_, edited := u.edited.Load(tab.URL)
	return edited || u.has(tab.ID)
}

// sitDown gives the user the blank tab of a Chrome that has just started, and opens one on a chat site.
func (s *soak) sitDown() error {
	s.user.tabs.Clear()
	own := s.site.Earlier(fixtures.ChatGPT, fixtures.Exchange{Prompt: "A question of my own", Answer: "An answer of my own"}).URL()
	tabs, err := s.browser.Tabs(s.ctx)
	if err != nil {
		return err
	}
	for _, tab := range tabs {
		if tab.URL == "about:blank" || tab.URL == "" {
			s.user.tabs.Store(tab.ID, userTab{url: "about:blank"})
		}
	}
	id, err := s.browser.Open(s.ctx, own)
	s.user.tabs.Store(id, userTab{url: own})
	return err
}

// takeTab navigates a tab in mid-answer. The answer waits meanwhile: nothing could keep a
// navigation from racing with the reuse of a finished tab.
func (s *soak) takeTab(random *rand.Rand) bool {
	ctx, cancel := context.WithTimeout(s.ctx, 5*time.Second)
	defer cancel()
	victim, found := pick(random, s.running(func(r running) bool {
		r.writing.Lock()
		defer r.writing.Unlock()
		return r.reply != nil && !r.ended && r.budget > time.Second
	}))
	if !found {
		return false
	}
	victim.writing.Lock()
	defer victim.writing.Unlock()
	tabs, _ := s.browser.Tabs(ctx)
	at := slices.IndexFunc(tabs, func(tab cdp.TabInfo) bool { return tab.URL == victim.reply.URL() })
	if victim.ended || at < 0 {
		return false
	}
	// Even a navigation that is reported as failed may have happened.
	_ = s.browser.Navigate(ctx, tabs[at].ID, notesURL)
	if cdp.ProbeTabAlive(s.ctx, s.browser, tabs[at].ID).URL != notesURL {
		return false
	}
	victim.note("the user took tab %s", tabs[at].ID)
	s.user.tabs.Store(tabs[at].ID, userTab{url: notesURL, taken: true})
	return true
}

// checkCall allows no command to a tab that was always the user's. One that they took may still be looked at.
func (s *soak) checkCall(call fixtures.Call) {
	browserWide := slices.Contains([]string{"Browser.close", "Browser.setDownloadBehavior", "Browser.setWindowBounds", "Page.bringToFront", "Target.activateTarget"}, call.Method)
	changes := slices.Contains([]string{"Target.closeTarget", "Page.navigate", "Page.reload"}, call.Method) || strings.HasPrefix(call.Method, "Input.")
	if tab, theirs := s.user.tabs.Load(call.TargetID); browserWide || (theirs && (changes || !tab.(userTab).taken)) {
		s.fail(tabsTouched, "%s %s in tab %s", call.Method, call.Params, call.TargetID)
	}
}

func (s *soak) checkUserTabs() {
	census := cdp.TakeCensus(s.ctx, s.browser)
	for id, tab := range s.user.tabs.Range {
		if probe := census.Probe(id.(string)); probe.URL != tab.(userTab).url {
			s.fail(tabsTouched, "tab %s was left at %s, and is %s at %q", id, tab.(userTab).url, probe.Liveness, probe.URL)
		}
	}
}
