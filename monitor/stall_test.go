package monitor

import (
	"context"
	"testing"
	"time"

	"github.com/webai-cli/webai/internal/testworld/fake"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

const stallAfter = 10 * time.Minute

type stallBench struct {
	*testing.T
	stall   Stall
	session *fake.Session
	reloads int
}

func stalling(t *testing.T, name string, test func(*stallBench)) {
	virtual(t, name, func(t *testing.T) {
		b := &stallBench{T: t, session: fake.NewSession(session.Sent, nil)}
		b.stall = Stall{Session: b.session, After: stallAfter, Reload: func(context.Context) error { b.reloads++; return nil }}
		test(b)
	})
}

func (b *stallBench) look(after time.Duration, look provider.Look, seen bool, blocked string) time.Duration {
	b.Helper()
	time.Sleep(after)
	next, err := b.stall.Observe(b.Context(), look, seen, blocked)
	must(b.T, err)
	return next
}

func (b *stallBench) want(idle, blocked, blind, reloads int) {
	b.Helper()
	got := [...]int{b.session.Count(string(ledger.StalledIdle)), b.session.Count(string(ledger.StalledBlocked)), b.session.Count(string(ledger.ActivityUnverified)), b.reloads}
	if want := [...]int{idle, blocked, blind, reloads}; got != want || b.session.Record().State != session.Sent {
		b.Errorf("%s with idle, blocked, blind and reloads %v, want %v", b.session.Record().State, got, want)
	}
}

func TestStall(t *testing.T) {
	var page provider.Look
	stalling(t, "idle is told and nudged once", func(b *stallBench) {
		if next := b.look(stallAfter-time.Second, page, true, ""); next != time.Second {
			b.Errorf("the next look is wanted in %s", next)
		}
		b.want(0, 0, 0, 0)
		b.look(time.Second, page, true, "")
		b.want(1, 0, 0, 1)
		b.session.Edit(func(r *session.Record) { r.Clock.See(b.session.Now(), "more", 4) })
		b.look(2*stallAfter, page, true, "")
		b.want(1, 0, 0, 1)
	})
	stalling(t, "a draft is not reloaded away", func(b *stallBench) {
		b.look(stallAfter, provider.Look{Draft: true}, true, "")
		b.want(1, 0, 0, 0)
	})
	stalling(t, "nor is a nameless conversation", func(b *stallBench) {
		b.session.Edit(func(r *session.Record) { r.Nameless = true })
		b.look(stallAfter, page, true, "")
		b.want(1, 0, 0, 0)
	})
	stalling(t, "sleep is not idle", func(b *stallBench) {
		b.session.Slept = time.Minute
		b.look(stallAfter, page, true, "")
		b.want(0, 0, 0, 0)
	})
	stalling(t, "blocked is told at once, for each episode, and never nudged", func(b *stallBench) {
		b.look(0, page, false, "challenge")
		b.want(0, 1, 0, 0)
		b.look(0, page, true, "")
		b.look(0, page, false, "challenge")
		b.look(2*stallAfter, page, false, "challenge")
		b.want(0, 2, 0, 0)
	})
	stalling(t, "a page that is loading is no warning", func(b *stallBench) {
		b.look(0, page, false, "")
		b.look(time.Second, page, false, "")
		b.want(0, 0, 0, 0)
	})
	stalling(t, "blind for a while", func(b *stallBench) {
		b.look(stallAfter, page, false, "")
		b.look(blindLimit-1, page, false, "")
		b.want(0, 0, 1, 0)
		b.look(0, page, true, "")
		b.want(1, 0, 1, 1)
	})
	stalling(t, "blind until it gives up", func(b *stallBench) {
		b.look(stallAfter, page, false, "")
		b.look(blindLimit, page, false, "")
		b.look(0, page, true, "")
		b.want(0, 0, 1, 0)
	})
}
