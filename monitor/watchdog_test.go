package monitor

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/webai-cli/webai/internal/proc"
	"github.com/webai-cli/webai/internal/testworld/fake"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

const beat = 10 * time.Second

// oneSession is a store of one session.
type oneSession struct{ *fake.Session }

func (s oneSession) Get(context.Context, string) (*session.Record, error) { return s.Record(), nil }

func (s oneSession) Update(_ context.Context, _ string, change func(*session.Record) error) (*session.Record, error) {
	err := s.Transact(change)
	return s.Record(), err
}

// verdict is what a sweep did.
type verdict struct {
	killed, voided bool
	noted          ledger.Code
}

// staleClaim is that of a watcher that has just missed its fifth heartbeat.
func staleClaim(r *session.Record) {
	r.Claim.Take(session.Holder{Process: proc.ID{PID: 7}}, time.Now().Add(-5*beat-1), beat)
}

func sweep(t *testing.T, s *fake.Session, process proc.State) (v verdict) {
	t.Helper()
	before := s.Record()
	w := Watchdog{Sessions: oneSession{s}, Check: func(proc.ID) proc.State { return process }, Kill: func(id proc.ID) error {
		v.killed = id == before.Claim.Holder.Process
		return nil
	}}
	must(t, w.Sweep(t.Context(), []*session.Record{before}))
	r := s.Record()
	if v.voided = r.Claim.Token != before.Claim.Token; len(r.Ledger) > len(before.Ledger) {
		v.noted = r.Ledger[len(before.Ledger)].Code
	}
	if r.State != before.State {
		t.Errorf("the watchdog made the session %s", r.State)
	}
	return v
}

func TestWatchdogTable(t *testing.T) {
	for _, c := range []struct {
		name    string
		change  func(*session.Record)
		process proc.State
		want    verdict
	}{
		{"stale and alive", nil, proc.Alive, verdict{true, true, ledger.WatcherReplaced}},
		{"stale and gone", nil, proc.Gone, verdict{false, true, ledger.WatcherReplaced}},
		{"stale and cannot tell", nil, proc.Unknown, verdict{false, false, ledger.WatcherUnverified}},
		{"ended", func(r *session.Record) { r.State = session.Complete }, proc.Alive, verdict{}},
		{"fresh and alive", func(r *session.Record) { r.Claim.Heartbeat = time.Now().Add(-5 * beat) }, proc.Alive, verdict{}},
		{"fresh and gone", func(r *session.Record) { r.Claim.Heartbeat = time.Now().Add(-5 * beat) }, proc.Gone, verdict{}},
		{"unclaimed", func(r *session.Record) { r.Claim.Void() }, proc.Alive, verdict{}},
		{"excluded", func(r *session.Record) { r.Options.Unsupervised = true }, proc.Alive, verdict{}},
		{"a service", func(r *session.Record) { r.Claim.Holder.Service = true }, proc.Alive, verdict{false, true, ledger.WatcherReplaced}},
		{"on another node", func(r *session.Record) { r.Claim.Holder.Node = "other" }, proc.Alive, verdict{false, false, ledger.WatcherUnverified}},
	} {
		virtual(t, c.name, func(t *testing.T) {
			s := fake.NewSession(session.Sent, staleClaim)
			s.Edit(c.change)
			if got := sweep(t, s, c.process); got != c.want {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
		})
	}
}

func TestWatchdogWaitsOneMoreInterval(t *testing.T) {
	for wakes, killed := range map[time.Duration]bool{beat: false, 2 * beat: true} {
		virtual(t, "beats after "+wakes.String(), func(t *testing.T) {
			s := fake.NewSession(session.Sent, staleClaim)
			defer time.AfterFunc(wakes, func() { s.Edit(func(r *session.Record) { r.Claim.Heartbeat = time.Now() }) }).Stop()
			if got := sweep(t, s, proc.Alive); got.killed != killed || got.voided != killed {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestHandOversBackOffAndEscalate(t *testing.T) {
	virtual(t, "each watcher freezes", func(t *testing.T) {
		s := fake.NewSession(session.Sent, nil)
		var got []verdict
		for _, pause := range []time.Duration{0, 0, backOffBeats * beat, time.Hour} {
			time.Sleep(pause)
			s.Edit(staleClaim)
			got = append(got, sweep(t, s, proc.Alive))
		}
		handOver := verdict{true, true, ledger.WatcherReplaced}
		if want := []verdict{handOver, {}, handOver, {noted: ledger.Escalated}}; !slices.Equal(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
		if sweep(t, s, proc.Alive); s.Count(string(ledger.Escalated)) != 1 {
			t.Error("a person was told twice")
		}
	})
}

// failingReads fails its first reads, each with its own message.
type failingReads struct {
	oneSession
	failures []string
}

func (s *failingReads) Get(ctx context.Context, id string) (*session.Record, error) {
	if len(s.failures) == 0 {
		return s.oneSession.Get(ctx, id)
	}
	message := s.failures[0]
	s.failures = s.failures[1:]
	return nil, errors.New(message)
}

func wantFailures(t *testing.T, err error, messages ...string) {
	t.Helper()
	for _, message := range messages {
		if err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want %q in it", err, message)
		}
	}
}

func TestWatchdogGoesOnPastAnError(t *testing.T) {
	virtual(t, "two of three cannot be read", func(t *testing.T) {
		s := fake.NewSession(session.Sent, staleClaim)
		w := Watchdog{Sessions: &failingReads{oneSession{s}, []string{"damaged", "locked"}}, Check: func(proc.ID) proc.State { return proc.Gone }}
		err := w.Sweep(t.Context(), []*session.Record{s.Record(), s.Record(), s.Record()})
		if s.Record().Claim.Held() {
			t.Error("the third was not judged")
		}
		wantFailures(t, err, "damaged", "locked")
	})
}
