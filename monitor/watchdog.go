package monitor

import (
	"context"
	"fmt"
	"time"

	"github.com/hashicorp/go-multierror"

	"github.com/webai-cli/webai/internal/failures"
	"github.com/webai-cli/webai/internal/proc"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

const (
	maxHandOvers = 2
	// backOffBeats is how many heartbeat intervals must pass from one hand-over to the next.
	backOffBeats = 10
)

// Sessions is what the monitor needs of the store.
type Sessions interface {
	Get(ctx context.Context, id string) (*session.Record, error)
	Update(ctx context.Context, id string, change func(*session.Record) error) (*session.Record, error)
}

// Watchdog takes sessions from watchers that have died or frozen. It leaves
// them unclaimed, for the service or for reconcile to look at.
type Watchdog struct {
	Sessions Sessions
	Node     string // this machine's name in a fleet
	Check    func(proc.ID) proc.State
	Kill     func(proc.ID) error
}

type remedy int

const (
	leave remedy = iota
	record
	void
	handOver
	escalate
)

// remedyFor is the watchdog's table.
func remedyFor(r *session.Record, now time.Time, process proc.State) remedy {
	if r.State.Final() || r.Options.Unsupervised || !r.Claim.Stale(now) {
		return leave
	}
	switch process {
	case proc.Unknown:
		return record
	case proc.Gone:
		return void
	case proc.Alive:
	}
	switch done := r.Supervision; {
	case done.HandOvers >= maxHandOvers:
		return escalate
	case now.Sub(done.HandedOverAt) < backOffBeats*r.Claim.Interval:
		return leave
	}
	return handOver
}

func (w *Watchdog) process(claim session.Claim) proc.State {
	if claim.Holder.Node != w.Node {
		return proc.Unknown
	}
	return w.Check(claim.Holder.Process)
}

// Sweep judges the sessions. If a heartbeat is stale it waits one more
// interval, since the machine may just have woken. It goes on past an error, and returns them all.
func (w *Watchdog) Sweep(ctx context.Context, records []*session.Record) error {
	var suspects []*session.Record
	var wait time.Duration
	for _, r := range records {
		if r.Claim.Held() && remedyFor(r, time.Now(), w.process(r.Claim)) != leave {
			suspects = append(suspects, r)
			wait = max(wait, r.Claim.Interval)
		}
	}
	select {
	case <-time.After(wait + wait/10):
	case <-ctx.Done():
		return ctx.Err()
	}
	var errs *multierror.Error
	for _, suspect := range suspects {
		errs = multierror.Append(errs, w.judge(ctx, suspect))
	}
	return failures.All(errs)
}

func sameBeat(a, b session.Claim) bool { return a.Token == b.Token && a.Heartbeat.Equal(b.Heartbeat) }

func (w *Watchdog) judge(ctx context.Context, suspect *session.Record) error {
	r, err := w.Sessions.Get(ctx, suspect.ID)
	if err != nil || !sameBeat(r.Claim, suspect.Claim) {
		return err
	}
	claim, now := r.Claim, time.Now()
	evidence := fmt.Sprintf("process %d last beat at %s", claim.Holder.Process.PID, claim.Heartbeat.Format(time.RFC3339))
	act := remedyFor(r, now, w.process(claim))
	// It is stopped before the claim is voided, for it may be frozen with the store's lock in hand.
	if act == handOver && !claim.Holder.Service {
		if err := w.Kill(claim.Holder.Process); err != nil {
			evidence += "; it could not be stopped: " + err.Error()
		}
	}
	_, err = w.Sessions.Update(ctx, r.ID, func(r *session.Record) error {
		if r.State.Final() || r.Claim.Token != claim.Token {
			return nil
		}
		switch act {
		case record:
			r.Observe(now, ledger.WatcherUnverified, evidence)
		case void:
			r.Claim.Void()
			r.Observe(now, ledger.WatcherReplaced, evidence+", and is gone")
		case handOver:
			r.Claim.Void()
			r.Supervision.HandOvers++
			r.Supervision.HandedOverAt = now
			r.Observe(now, ledger.WatcherReplaced, fmt.Sprintf("%s, and was frozen; hand-over %d", evidence, r.Supervision.HandOvers))
		case escalate:
			r.Observe(now, ledger.Escalated, evidence)
		case leave:
		}
		return nil
	})
	return err
}
