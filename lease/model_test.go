package lease_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/internal/testworld/fake"
	"github.com/webai-cli/webai/lease"
)

// TestMain gives the property test a fixed seed, which -rapid.seed replaces.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "1000"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

var errCrashed = errors.New("the process has crashed")

// mortal is the store and the browser as one process has them. Before each
// step it calls lives, in which other processes may run.
type mortal struct {
	b     *bench
	lives func() bool
}

func (b *bench) process(lives func() bool) *lease.Pool {
	pool := *b.Pool
	pool.Store, pool.Browser = mortal{b, lives}, mortal{b, lives}
	return &pool
}

func (m mortal) Leases(ctx context.Context, browser string) ([]lease.Lease, error) {
	if !m.lives() {
		return nil, errCrashed
	}
	return m.b.store.Leases(ctx, browser)
}

func (m mortal) EditLeases(ctx context.Context, browser string, edit func([]lease.Lease) []lease.Lease) error {
	if !m.lives() {
		return errCrashed
	}
	return m.b.store.EditLeases(ctx, browser, edit)
}

func (m mortal) Tabs(ctx context.Context) ([]cdp.TabInfo, error) {
	if !m.lives() {
		return nil, errCrashed
	}
	return m.b.browser.Tabs(ctx)
}

func (m mortal) Open(ctx context.Context, url string) (string, error) {
	if !m.lives() {
		return "", errCrashed
	}
	return m.b.browser.Open(ctx, url)
}

func (m mortal) CloseTab(ctx context.Context, id string) error {
	if !m.lives() {
		return errCrashed
	}
	return m.b.browser.CloseTab(ctx, id)
}

// model knows which open session was given which tab.
type model struct {
	*bench
	t        *rapid.T
	holders  map[string]string // session by tab
	sessions int
	depth    int
}

func TestRandomLeasesProbesAndCrashes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := &model{bench: newBench(), t: t, holders: map[string]string{}}
		m.browser.List = []cdp.TabInfo{{ID: "user's", URL: "about:blank"}}
		for range 40 {
			m.act()
		}

		// Once all sessions have ended and Chrome is well, one sweep leaves only the user's tab.
		for at := range m.store.All {
			m.end(at, lease.Released)
		}
		m.browser.ListErr, m.browser.CloseErr, m.now = nil, nil, m.now.Add(ttl)
		_, err := m.Cleanup(ctx, false)
		left := slices.DeleteFunc(m.store.All, func(l lease.Lease) bool { return l.State == lease.Waiting })
		if err != nil || len(left) > 0 || len(m.browser.List) != 1 {
			t.Fatalf("left %+v and %+v, with %v", left, m.browser.List, err)
		}
	})
}

// spawn returns a process that may crash at any step, and between whose steps anything else may happen.
func (m *model) spawn() *lease.Pool {
	alive := true
	return m.process(func() bool {
		m.check()
		switch luck := rapid.IntRange(0, 19).Draw(m.t, "luck"); {
		case luck == 10:
			alive = false
		case luck > 10 && alive && m.depth < 3:
			m.act()
		}
		return alive
	})
}

func (m *model) act() {
	m.depth++
	defer func() { m.depth-- }()
	maybe := func(label string) error {
		return rapid.SampledFrom([]error{nil, nil, fake.ErrRefused}).Draw(m.t, label)
	}
	switch rapid.SampledFrom([]string{"acquire", "sweep", "end", "acquire", "end", "wait", "link", "user closes"}).Draw(m.t, "action") {
	case "acquire":
		m.acquire()
	case "sweep":
		_, _ = m.spawn().Cleanup(ctx, false)
	case "end":
		if len(m.store.All) > 0 {
			m.end(rapid.IntRange(0, len(m.store.All)-1).Draw(m.t, "lease"), rapid.SampledFrom([]lease.State{lease.Pooled, lease.Released}).Draw(m.t, "as"))
		}
	case "wait":
		m.now = m.now.Add(rapid.SampledFrom([]time.Duration{2 * time.Minute, ttl, time.Second}).Draw(m.t, "time"))
	case "link":
		m.browser.ListErr, m.browser.CloseErr = maybe("list"), maybe("close")
	case "user closes":
		if tabs := m.browser.List[1:]; len(tabs) > 0 {
			m.browser.Remove(rapid.SampledFrom(tabs).Draw(m.t, "tab").ID)
		}
	}
	m.check()
}

func (m *model) acquire() {
	m.sessions++
	id := fmt.Sprint("S", m.sessions)
	l, err := m.spawn().Acquire(ctx, id, rapid.SampledFrom([]string{"grok", "claude"}).Draw(m.t, "vendor"), "")
	if err != nil {
		return
	}
	if holder := m.holders[l.TargetID]; holder != "" {
		m.t.Fatalf("%s was given tab %s, which %s holds", id, l.TargetID, holder)
	}
	m.holders[l.TargetID] = id
	if at := slices.IndexFunc(m.browser.List, func(tab cdp.TabInfo) bool { return tab.ID == l.TargetID }); at >= 0 {
		m.browser.List[at].URL = "https://chatgpt.com/c/" + id
	}
}

// end does what the store does when a session ends.
func (m *model) end(at int, state lease.State) {
	if l := &m.store.All[at]; l.State == lease.Active {
		l.State, l.Since = state, m.now
		delete(m.holders, l.TargetID)
	}
}

func (m *model) check() {
	leased, busy := map[string]lease.Lease{}, 0
	for _, l := range m.store.All {
		if _, twice := leased[l.TargetID]; twice && l.TargetID != "" {
			m.t.Fatalf("tab %s is held twice: %+v", l.TargetID, m.store.All)
		}
		if leased[l.TargetID] = l; l.State == lease.Active || l.State == lease.Reserved {
			busy++
		}
	}
	if busy > m.Limits.Active {
		m.t.Fatalf("%d tabs are in use: %+v", busy, m.store.All)
	}
	for _, tab := range m.browser.List {
		l, found := leased[tab.ID]
		if holder := m.holders[tab.ID]; (!found && tab.ID != "user's" && !m.Unused(tab.URL)) || (holder != "" && l.SessionID != holder) {
			m.t.Fatalf("the living tab %+v of %q has lost its lease: %+v", tab, holder, m.store.All)
		}
	}
	for _, id := range m.browser.Closed {
		if id == "user's" || m.holders[id] != "" {
			m.t.Fatalf("tab %s of %q was closed", id, m.holders[id])
		}
	}
}
