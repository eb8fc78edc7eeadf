package session

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/webai-cli/webai/ledger"
)

var start = Instant{Wall: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC), Boot: "boot"}

func after(d time.Duration) Instant { return Instant{Wall: start.Wall.Add(d), Boot: "boot", Awake: d} }

func running() *Record {
	r := &Record{State: Sent, Clock: Clock{Budget: time.Hour, Idle: 30 * time.Minute}}
	r.Clock.Start(start)
	return r
}

func TestMoves(t *testing.T) {
	allowed := map[State][]State{
		Queued:     {Submitting, Failed, Cancelled},
		Submitting: {Sent, Failed, Unconfirmed, Cancelled},
		Sent:       {Saving, Failed, Unconfirmed, Cancelled},
		Saving:     {Complete, Failed},
	}
	for _, from := range States() {
		for _, to := range States() {
			r := &Record{State: from}
			err := r.Move(to, start)
			events, _ := r.Drain()
			if slices.Contains(allowed[from], to) {
				if err != nil || r.State != to || len(events) != 1 || events[0].Event != string(to) || r.EndedAt.IsZero() == to.Final() {
					t.Errorf("%s to %s: %+v, %v, %v", from, to, r, events, err)
				}
			} else if !errors.Is(err, ErrState) || r.State != from || len(events) > 0 {
				t.Errorf("%s became %s, with %v", from, r.State, err)
			}
		}
	}
}

func TestOnlyAnUnsentFailureFreesTheKey(t *testing.T) {
	for _, sent := range []bool{false, true} {
		r := &Record{State: Queued, Key: "key"}
		if sent {
			_ = r.Move(Submitting, start)
		}
		if err := r.End(Failed, start, ledger.Fail(ledger.SiteError, "no")); err != nil || (r.Key != "") != sent || r.WasSent() != sent {
			t.Errorf("sent %t: key %q, WasSent %t, %v", sent, r.Key, r.WasSent(), err)
		}
	}
}

func TestClocks(t *testing.T) {
	const minute = time.Minute
	for _, c := range []struct {
		name        string
		seenAt      time.Duration
		fingerprint string
		now         Instant
		want        ledger.Code
	}{
		{"just short of silence", 0, "", after(30*minute - 1), ""},
		{"silence", 0, "", after(30 * minute), ledger.Silence},
		{"a look that shows the same", 20 * minute, "", after(30 * minute), ledger.Silence},
		{"a look that shows a change", 20 * minute, "new", after(30 * minute), ""},
		{"just short of the budget", 59 * minute, "new", after(60*minute - 1), ""},
		{"the budget, despite progress", 59 * minute, "new", after(60 * minute), ledger.Budget},
		{"both, silence first", 29 * minute, "new", after(5 * time.Hour), ledger.Silence},
		{"both, the budget first", 31 * minute, "new", after(5 * time.Hour), ledger.Budget},
		{"sleep is not silence", 0, "", Instant{Wall: after(50 * minute).Wall, Boot: "boot", Awake: minute}, ""},
		{"sleep spends the budget", 0, "", Instant{Wall: after(60 * minute).Wall, Boot: "boot", Awake: minute}, ledger.Budget},
		{"after a reboot the wall decides", 0, "", Instant{Wall: after(50 * minute).Wall, Boot: "next", Awake: minute}, ledger.Silence},
	} {
		clock := running().Clock
		clock.See(after(c.seenAt), c.fingerprint, 0)
		var got ledger.Code
		if expired := clock.Expired(c.now); expired != nil {
			got = expired.Code
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestBudgetRunsFromTheSubmit(t *testing.T) {
	r := &Record{State: Queued, CreatedAt: start.Wall, Clock: Clock{Budget: time.Hour}}
	queued := r.Clock.BudgetLeft(after(2 * time.Hour))
	_ = r.Move(Submitting, after(2*time.Hour))
	if sent := r.Clock.BudgetLeft(after(150 * time.Minute)); queued != time.Hour || sent != 30*time.Minute {
		t.Errorf("%s was left in the queue, and %s half an hour after the submit", queued, sent)
	}
}

func TestExtend(t *testing.T) {
	r := running()
	extend := func(why string, granted bool) {
		t.Helper()
		before := r.Clock.Budget
		err := r.Extend(start, time.Hour)
		if ledger.Is(err, ledger.ExtensionRefused) == granted || (r.Clock.Budget == before+time.Hour) != granted {
			t.Errorf("%s: the budget went from %s to %s, with %v", why, before, r.Clock.Budget, err)
		}
	}
	extend("the first", true)
	r.Claim.Heartbeat = after(time.Minute).Wall
	extend("after a heartbeat alone", false)
	for at, fingerprint := range []string{"a", "b", "c"} {
		r.Clock.See(start, fingerprint, 1)
		extend("after progress "+fingerprint, at < 2)
	}
	r = running()
	r.State = Unconfirmed
	extend("after the end", false)
}

func TestFence(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*Record)
		want   error
	}{
		"held":   {func(*Record) {}, nil},
		"taken":  {func(r *Record) { r.Claim.Take(Holder{}, start.Wall, time.Second) }, ErrFenced},
		"voided": {func(r *Record) { r.Claim.Void() }, ErrFenced},
		"ended":  {func(r *Record) { r.State = Cancelled }, ErrState},
	} {
		r := running()
		r.Claim.Take(Holder{}, start.Wall, time.Second)
		token := r.Claim.Token
		if c.change(r); !errors.Is(r.Fence(token), c.want) {
			t.Errorf("%s: got %v, want %v", name, r.Fence(token), c.want)
		}
	}
}

func TestRepeatedObservationIsOneEvent(t *testing.T) {
	r := running()
	for range 3 {
		r.Observe(start.Wall, ledger.IdentityUnverified, "loading")
	}
	if events, _ := r.Drain(); len(events) != 1 || r.Ledger[0].Count != 3 {
		t.Errorf("got %+v and %+v", events, r.Ledger)
	}
}
