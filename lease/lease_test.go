package lease_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/internal/testworld/fake"
	"github.com/webai-cli/webai/lease"
	"github.com/webai-cli/webai/ledger"
)

const ttl = 30 * time.Minute

var ctx = context.Background()

// bench is a pool whose store, browser and clock the test controls.
type bench struct {
	*lease.Pool
	store   fake.Leases
	browser fake.Browser
	now     time.Time
	owner   lease.Owner
}

func newBench() *bench {
	b := &bench{now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC), owner: lease.Ours}
	b.Pool = &lease.Pool{
		Store: &b.store, Browser: &b.browser, Key: "chrome", Mark: "home", Now: func() time.Time { return b.now },
		Limits:  lease.Limits{ActivePerVendor: 2, Active: 3, PoolPerVendor: 2, Pool: 3, PoolTTL: ttl},
		Inspect: func(context.Context, lease.Lease, string) lease.Owner { return b.owner },
	}
	return b
}

// add stores a lease of that age on a tab of that name, whose probe gives the verdict.
func (b *bench) add(tab string, state lease.State, age time.Duration, verdict cdp.Liveness) lease.Lease {
	l := lease.Lease{ID: "00" + tab, Browser: b.Key, TargetID: tab, SessionID: "of-" + tab, Vendor: "chatgpt", State: state, Since: b.now.Add(-age)}
	b.store.All = append(b.store.All, l)
	b.browser.Inject(cdp.TabInfo{ID: tab, URL: "https://chatgpt.com/c/" + tab}, verdict)
	return l
}

// want compares the leases, each as tab=state, and the tabs that were closed.
func (b *bench) want(t *testing.T, leases, closed string) {
	t.Helper()
	var have []string
	for _, l := range b.store.All {
		have = append(have, l.TargetID+"="+string(l.State))
	}
	if got := strings.Join(have, " "); got != leases || strings.Join(b.browser.Closed, " ") != closed {
		t.Errorf("leases %q with %q closed, want %q with %q closed", got, b.browser.Closed, leases, closed)
	}
}

func (b *bench) cleanup(t *testing.T, dryRun bool, want string) lease.Report {
	t.Helper()
	report, err := b.Cleanup(ctx, dryRun)
	var got []string
	for name, leases := range map[string][]lease.Lease{"closed": report.Closed, "removed": report.Removed, "kept": report.Kept, "failed": report.Failed} {
		for _, l := range leases {
			got = append(got, name+":"+l.TargetID)
		}
	}
	if slices.Sort(got); err != nil || strings.Join(got, " ") != want {
		t.Errorf("the report is %q with error %v, want %q", got, err, want)
	}
	return report
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestPoolExpiry(t *testing.T) {
	for verdict, want := range map[cdp.Liveness]struct{ leases, closed string }{
		cdp.Alive: {"", "a"}, cdp.Gone: {"", ""}, cdp.Unknown: {"a=pooled", ""},
	} {
		for name, expire := range map[string]func(*bench, lease.Lease) error{
			"by age":  func(b *bench, _ lease.Lease) error { return b.Expire(ctx) },
			"retired": func(b *bench, l lease.Lease) error { b.Retire(ctx, l); return nil },
		} {
			t.Run(name+" "+verdict.String(), func(t *testing.T) {
				b := newBench()
				must(t, expire(b, b.add("a", lease.Pooled, ttl, verdict)))
				b.want(t, want.leases, want.closed)
			})
		}
	}
	t.Run("not yet due", func(t *testing.T) {
		b := newBench()
		b.add("a", lease.Pooled, ttl-1, cdp.Alive)
		must(t, b.Expire(ctx))
		if b.want(t, "a=pooled", ""); b.browser.Lists > 0 {
			t.Error("the browser was asked")
		}
	})
	t.Run("the oldest go when there are too many", func(t *testing.T) {
		b := newBench()
		for age, vendor := range []string{"grok", "grok", "grok", "claude", "gemini"} {
			b.add(fmt.Sprint(age), lease.Pooled, time.Duration(age), cdp.Alive)
			b.store.All[age].Vendor = vendor
		}
		must(t, b.Expire(ctx))
		b.want(t, "0=pooled 1=pooled 3=pooled", "2 4")
	})
}

func TestPoolCheckout(t *testing.T) {
	for name, c := range map[string]struct {
		state   lease.State
		verdict cdp.Liveness
		owner   lease.Owner
		leases  string
	}{
		"alive":         {lease.Pooled, cdp.Alive, lease.Ours, "a=active"},
		"gone":          {lease.Pooled, cdp.Gone, lease.Ours, "new-1=active"},
		"unknown":       {lease.Pooled, cdp.Unknown, lease.Ours, "a=pooled new-1=active"},
		"the user's":    {lease.Pooled, cdp.Alive, lease.Theirs, "new-1=active"},
		"owner unknown": {lease.Pooled, cdp.Alive, lease.OwnerUnknown, "a=pooled new-1=active"},
		"open session":  {lease.Active, cdp.Alive, lease.Ours, "a=active new-1=active"},
		"not complete":  {lease.Released, cdp.Alive, lease.Ours, "a=released new-1=active"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench()
			b.add("a", c.state, time.Minute, c.verdict)
			b.owner = c.owner
			got, err := b.Acquire(ctx, "S", "chatgpt", "")
			if b.want(t, c.leases, ""); err != nil || got != b.store.All[len(b.store.All)-1] || got.SessionID != "S" {
				t.Errorf("got %+v, %v", got, err)
			}
		})
	}
	for prefer, want := range map[string]string{"": "a=pooled b=active", "of-a": "a=active b=pooled"} {
		t.Run("prefer "+prefer, func(t *testing.T) {
			b := newBench()
			b.add("a", lease.Pooled, time.Minute, cdp.Alive)
			b.add("b", lease.Pooled, time.Second, cdp.Alive)
			_, err := b.Acquire(ctx, "S", "chatgpt", prefer)
			must(t, err)
			b.want(t, want, "")
		})
	}
}

func TestCleanup(t *testing.T) {
	const all = "a=active b=pooled c=released"
	for verdict, want := range map[cdp.Liveness]struct{ report, leases, closed string }{
		cdp.Alive:   {"closed:c kept:a kept:b", "a=active b=pooled", "c"},
		cdp.Gone:    {"removed:a removed:b removed:c", "", ""},
		cdp.Unknown: {"kept:a kept:b kept:c", all, ""},
	} {
		t.Run(verdict.String(), func(t *testing.T) {
			b := newBench()
			b.add("a", lease.Active, 100*ttl, verdict)
			b.add("b", lease.Pooled, time.Minute, verdict)
			b.add("c", lease.Released, ttl, verdict)
			b.cleanup(t, true, want.report)
			b.want(t, all, "")

			report := b.cleanup(t, false, want.report)
			b.want(t, want.leases, want.closed)
			if unknown := verdict == cdp.Unknown; (report.Unasked != nil) != unknown || (len(report.Warnings) > 0) != unknown || b.browser.Lists != 2 {
				t.Errorf("two sweeps read the list %d times; unasked %v, warnings %q", b.browser.Lists, report.Unasked, report.Warnings)
			}
		})
	}
	for owner, want := range map[lease.Owner]string{lease.Ours: "closed:a", lease.Theirs: "removed:a", lease.OwnerUnknown: "kept:a"} {
		t.Run("by owner "+want, func(t *testing.T) {
			b := newBench()
			b.add("a", lease.Pooled, ttl, cdp.Alive)
			b.owner = owner
			if b.cleanup(t, false, want); (len(b.browser.Closed) > 0) != (owner == lease.Ours) {
				t.Errorf("closed %q", b.browser.Closed)
			}
		})
	}
	t.Run("another browser's lease", func(t *testing.T) {
		b := newBench()
		b.add("a", lease.Pooled, ttl, cdp.Gone)
		b.store.All[0].Browser = "other"
		b.cleanup(t, false, "")
		b.want(t, "a=pooled", "")
	})
	t.Run("a tab that is taken during the sweep", func(t *testing.T) {
		b := newBench()
		b.add("a", lease.Pooled, ttl, cdp.Alive)
		b.Inspect = func(context.Context, lease.Lease, string) lease.Owner {
			_, _, err := b.Inherit(ctx, "of-a", "successor")
			must(t, err)
			return lease.Ours
		}
		b.cleanup(t, false, "")
		b.want(t, "a=active", "")
	})
}

func TestUnknownLeasesAreCountedUntilAListIsRead(t *testing.T) {
	b := newBench()
	first := b.now
	b.add("a", lease.Active, 0, cdp.Unknown)
	for range 3 {
		b.cleanup(t, false, "kept:a")
		b.now = b.now.Add(24 * time.Hour)
	}
	if l := b.store.All[0]; l.Unknown != 3 || !l.UnknownSince.Equal(first) {
		t.Errorf("after three sweeps: %+v", l)
	}
	b.browser.ListErr = nil
	if b.cleanup(t, false, "kept:a"); b.store.All[0].Unknown != 0 {
		t.Errorf("after a list was read: %+v", b.store.All[0])
	}
}

func TestFailedClose(t *testing.T) {
	for verdict, leases := range map[cdp.Liveness]string{cdp.Alive: "a=closing", cdp.Unknown: "a=closing", cdp.Gone: ""} {
		t.Run(verdict.String(), func(t *testing.T) {
			b := newBench()
			b.browser.CloseErr = fake.ErrRefused
			closed, err := b.Close(ctx, b.add("a", lease.Pooled, ttl, verdict))
			if b.want(t, leases, ""); closed != (verdict == cdp.Gone) || ledger.Is(err, ledger.CloseFailed) == closed {
				t.Errorf("closed: %t, with %v", closed, err)
			}
		})
	}
	t.Run("the next sweep tries again", func(t *testing.T) {
		b := newBench()
		b.add("a", lease.Pooled, ttl, cdp.Alive)
		b.browser.CloseErr = fake.ErrRefused
		b.cleanup(t, false, "failed:a")
		b.browser.CloseErr = nil
		b.cleanup(t, false, "closed:a")
		b.want(t, "", "a")
	})
}

func TestLimitsAndTheOrderOfWaiting(t *testing.T) {
	b := newBench()
	ask := func(session, vendor string, admitted bool) lease.Lease {
		t.Helper()
		l, err := b.Acquire(ctx, session, vendor, "")
		if (admitted && err != nil) || (!admitted && !errors.Is(err, lease.ErrFull)) {
			t.Fatalf("%s got %v; want a tab: %t", session, err, admitted)
		}
		return l
	}
	one, two := ask("one", "grok", true), ask("two", "grok", true)
	ask("early", "grok", false)
	ask("another site", "claude", true)
	ask("late", "gemini", false)

	must(t, b.Drop(ctx, one))
	ask("late", "gemini", false)
	ask("early", "grok", true)

	// One that has stopped asking loses its place.
	must(t, b.Drop(ctx, two))
	ask("last", "gemini", false)
	b.now = b.now.Add(time.Minute)
	ask("last", "gemini", true)

	if _, err := b.Reopen(ctx, "under way", "grok"); err != nil || len(b.browser.Closed) > 0 {
		t.Errorf("reopening past the limit gave %v, and %q were closed", err, b.browser.Closed)
	}
}

func TestCrashBetweenOpenAndRecord(t *testing.T) {
	b := newBench()
	b.browser.List = []cdp.TabInfo{{ID: "user's", URL: "about:blank"}, {ID: "another home's", URL: "about:blank#webai-other-1"}}
	steps := 0
	p := b.process(func() bool { steps++; return steps <= 2 }) // the reservation, and the tab
	if _, err := p.Acquire(ctx, "S", "chatgpt", ""); !errors.Is(err, errCrashed) {
		t.Fatalf("got %v", err)
	}
	b.cleanup(t, false, "kept:")
	b.want(t, "=reserved", "")

	b.now = b.now.Add(2 * time.Minute)
	b.browser.ListErr = fake.ErrRefused
	b.cleanup(t, false, "kept:")
	b.browser.ListErr = nil
	b.cleanup(t, false, "closed:new-1 removed:")
	b.want(t, "", "new-1")
}

// failingStore fails the calls with these numbers, reads and writes alike.
type failingStore struct {
	lease.Store
	calls   int
	failing []int
}

func (s *failingStore) call() error {
	s.calls++
	if slices.Contains(s.failing, s.calls) {
		return ledger.Fail(ledger.StoreWriteFailed, "call %d failed", s.calls)
	}
	return nil
}

func (s *failingStore) Leases(ctx context.Context, browser string) ([]lease.Lease, error) {
	if err := s.call(); err != nil {
		return nil, err
	}
	return s.Store.Leases(ctx, browser)
}

func (s *failingStore) EditLeases(ctx context.Context, browser string, edit func([]lease.Lease) []lease.Lease) error {
	if err := s.call(); err != nil {
		return err
	}
	return s.Store.EditLeases(ctx, browser, edit)
}

func TestCleanupGoesOnPastAnError(t *testing.T) {
	b := newBench()
	b.add("a", lease.Pooled, ttl, cdp.Gone)
	b.add("b", lease.Pooled, ttl, cdp.Gone)
	for _, stray := range []string{"c", "d"} {
		b.browser.Inject(cdp.TabInfo{ID: stray, URL: "about:blank#webai-home-" + stray}, cdp.Alive)
	}
	// The calls are the first read, a write for each lease, and a read for each stray.
	b.Store = &failingStore{Store: b.Store, failing: []int{2, 4}}
	_, err := b.Cleanup(ctx, false)
	b.want(t, "a=pooled", "d")
	if shown := ledger.ErrorOf(err, ledger.Internal); shown.Message != "call 2 failed; call 4 failed" || shown.Code != ledger.StoreWriteFailed {
		t.Errorf("got %+v", shown)
	}
}
