package recovery

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/internal/testworld/fake"
	"github.com/webai-cli/webai/lease"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

const (
	ourURL    = "https://chatgpt.com/c/11111111-1111-4111-8111-111111111111"
	elsewhere = "https://example.test/"
)

// bench is a session whose tab shows the URL and probes with the verdict. Attaching to any tab fails.
type bench struct {
	Resolver
	record  *session.Record
	leases  fake.Leases
	browser fake.Browser
}

func newBench(t *testing.T, verdict cdp.Liveness, url string) *bench {
	t.Helper()
	profile, err := provider.Load(t.TempDir(), "chatgpt")
	unused, endpointErr := cdp.ParseEndpoint(t.TempDir())
	if err := errors.Join(err, endpointErr); err != nil {
		t.Fatal(err)
	}
	b := &bench{record: &session.Record{ID: "S", Vendor: "chatgpt", URL: ourURL}}
	b.leases.All = []lease.Lease{{ID: "0", Browser: "chrome", TargetID: "old", SessionID: "S", State: lease.Active}}
	b.browser.Inject(cdp.TabInfo{ID: "old", URL: url}, verdict)
	b.Resolver = Resolver{Profile: profile, Browser: cdp.NewBrowser(unused), Pool: &lease.Pool{Store: &b.leases, Browser: &b.browser, Key: "chrome", Now: time.Now}}
	return b
}

func TestVerify(t *testing.T) {
	for _, c := range []struct {
		verdict                     cdp.Liveness
		url                         string
		valid, needsRecovery, moved bool
	}{
		{cdp.Alive, ourURL, true, false, false},
		{cdp.Gone, ourURL, false, true, false},
		{cdp.Unknown, ourURL, false, false, false},
		{cdp.Alive, elsewhere, false, false, true},
		{cdp.Alive, "https://chatgpt.com/c/22222222-2222-4222-8222-222222222222", false, false, true},
		{cdp.Alive, "https://auth.openai.com/log-in", true, false, false},
		{cdp.Alive, "about:blank", true, false, false},
	} {
		b := newBench(t, c.verdict, c.url)
		v, err := Verify(t.Context(), b.Pool, b.Profile, b.record)
		if err != nil || v.Liveness != c.verdict || v.Valid != c.valid || v.NeedsRecovery != c.needsRecovery || v.Moved != c.moved || (v.Cause != nil) != (c.verdict == cdp.Unknown) {
			t.Errorf("%+v gave %+v, %v", c, v, err)
		}
	}
}

// resolve checks which tab the session's one lease then names, and which tabs were closed.
func (b *bench) resolve(t *testing.T, options Options, leased string, closed int) (Resolution, error) {
	t.Helper()
	resolution, err := b.Resolve(t.Context(), b.record, options)
	if len(b.leases.All) != 1 || b.leases.All[0].TargetID != leased || (b.browser.Opened > 0) == (leased == "old") || len(b.browser.Closed) != closed {
		t.Errorf("%d opened, %q closed, leases %+v; want a lease on %s and %d closed", b.browser.Opened, b.browser.Closed, b.leases.All, leased, closed)
	}
	return resolution, err
}

func checkOnlyUnknownHoldsBack(t *testing.T, options Options) {
	t.Run("gone", func(t *testing.T) {
		if _, err := newBench(t, cdp.Gone, ourURL).resolve(t, options, "new-1", 0); err != nil {
			t.Error(err)
		}
	})
	t.Run("unknown", func(t *testing.T) {
		resolution, err := newBench(t, cdp.Unknown, ourURL).resolve(t, options, "old", 0)
		if err != nil || resolution.Strategy != Unverified || resolution.Page != nil || !errors.Is(resolution.Cause, fake.ErrRefused) {
			t.Errorf("got %+v, %v", resolution, err)
		}
	})
}

func TestRecovery(t *testing.T) { checkOnlyUnknownHoldsBack(t, Options{}) }

func TestForcedRecovery(t *testing.T) {
	checkOnlyUnknownHoldsBack(t, Options{Force: true})
	checkOnlyUnknownHoldsBack(t, Options{Navigate: true, Moved: true})
}

func TestLivingTab(t *testing.T) {
	for _, c := range []struct {
		url      string
		options  Options
		leased   string
		closed   int
		mismatch bool
	}{
		{ourURL, Options{}, "old", 0, false},
		{ourURL, Options{Navigate: true}, "old", 0, false},
		{ourURL, Options{Force: true}, "new-1", 1, false},
		{elsewhere, Options{}, "old", 0, true},
		{elsewhere, Options{Navigate: true}, "new-1", 0, false},
		{elsewhere, Options{Force: true}, "new-1", 0, false},
		{ourURL, Options{Navigate: true, Moved: true}, "new-1", 0, false},
	} {
		t.Run(fmt.Sprintf("%t %+v", c.url == ourURL, c.options), func(t *testing.T) {
			if _, err := newBench(t, cdp.Alive, c.url).resolve(t, c.options, c.leased, c.closed); (err != nil) != c.mismatch || ledger.Is(err, ledger.TargetMismatch) != c.mismatch {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestTabWentBeforeThereWasAURL(t *testing.T) {
	for verdict, want := range map[cdp.Liveness]error{cdp.Gone: ErrNoURL, cdp.Unknown: nil} {
		b := newBench(t, verdict, "https://chatgpt.com/")
		b.record.URL = ""
		if _, err := b.resolve(t, Options{}, "old", 0); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", verdict, err, want)
		}
	}
}

func TestFailedAttachIsUnverified(t *testing.T) {
	if resolution, err := newBench(t, cdp.Alive, ourURL).resolve(t, Options{}, "old", 0); err != nil || resolution.Strategy != Unverified || resolution.Cause == nil {
		t.Errorf("got %+v, %v", resolution, err)
	}
}
