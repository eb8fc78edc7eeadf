package queue

import (
	"context"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

const (
	// turnTime is how long a job waits for earlier ones to be sent. One slow upload must not hold up a whole site.
	turnTime  = 15 * time.Second
	lookEvery = 50 * time.Millisecond
	// drainTime is how long a send in flight gets to store its anchor.
	drainTime = 20 * time.Second
	// firstPause spaces the attempts at a session. It doubles up to lastPause once the prompt is out.
	firstPause = 2 * time.Second
	lastPause  = 30 * time.Second
	// outagePause is the longest between two tries at a job during an outage.
	outagePause = 8 * time.Second
	// overdueEvery spaces the looks at whether a job has used up its budget.
	overdueEvery = time.Second
	// maxReopens keeps a conversation that always leads elsewhere from filling the browser with tabs.
	maxReopens = 3
)

type job struct {
	SessionID string `json:"sessionId"`
}

func (job) Kind() string { return "drive" }

type worker struct {
	river.WorkerDefaults[job]
	*Queue
}

// Timeout is none, which also keeps River's rescuer from a long job: the session has its own clocks.
func (*worker) Timeout(*river.Job[job]) time.Duration { return -1 }

// Work keeps its slot until the session has ended or is stuck, so a node takes no more jobs than it has tabs.
// It ends the job only when the session is no longer queued.
func (w *worker) Work(ctx context.Context, j *river.Job[job]) error {
	id := j.Args.SessionID
	result := w.client.Show(ctx, id)
	if result.Unsent && result.State != session.Queued {
		w.ended(result) // It was stopped while it waited.
	}
	for wait := firstPause; result.State == session.Queued && w.life.Err() == nil; wait = min(2*wait, outagePause) {
		waitWhile(ctx, turnTime, func() bool { return w.hasEarlierUnsent(ctx, j.JobRow) })
		var stuck bool
		if result, stuck = w.driveUntilStuck(id); stuck {
			return nil
		}
		if result.State != session.Queued || result.Error == nil {
			continue
		}
		// Alone, a node waits out a hold or an outage here, which keeps the order. In a fleet another node may fare better.
		held := !result.Error.HeldUntil.IsZero()
		outage := result.Error.Code == ledger.Unreachable || result.Error.Code == ledger.SiteError
		if !outage {
			wait = firstPause
		}
		if pause(ctx, wait) && (w.fleet || (!held && !outage)) {
			return river.JobSnooze(firstPause)
		}
	}
	switch {
	case result.State == session.Queued:
		// A snooze into the past gives the job back with its place in the line.
		return &rivertype.JobSnoozeError{Duration: time.Until(j.ScheduledAt)}
	case result.State == "" && !ledger.Is(result.Err(), ledger.SessionNotFound):
		return river.JobSnooze(firstPause)
	}
	return nil
}

// driveUntilStuck is drive, unless the user takes the session's tab or it is still open past its budget.
// The session is then driven on, but without its job's slot.
func (q *Queue) driveUntilStuck(id string) (result contract.Result, stuck bool) {
	done := make(chan contract.Result, 1)
	moved := make(chan struct{})
	q.tasks.Go(func() { done <- q.drive(q.life, id, sync.OnceFunc(func() { close(moved) })) })
	for !stuck {
		select {
		case result = <-done:
			return result, false
		case <-moved:
			stuck = true
		case <-time.After(overdueEvery):
			stuck = q.client.IsOverdue(q.life, id)
		}
	}
	q.Log.Info("session is stuck, so the next job gets its place", "session", id)
	return result, true
}

// hasEarlierUnsent restores the order of jobs that River started together: it reports whether an earlier one has yet to be sent.
func (q *Queue) hasEarlierUnsent(ctx context.Context, j *rivertype.JobRow) bool {
	running, _ := q.running(ctx, j.Queue) // The order is not worth holding a job for.
	for _, other := range running {
		if other.ID < j.ID && other.owner == q.river.ID() && q.client.Show(ctx, other.SessionID).State == session.Queued {
			return true
		}
	}
	return false
}

// drive returns once the session has ended, ctx has, or the prompt could not be sent for now.
// It calls moved whenever it finds the tab in the user's hands.
func (q *Queue) drive(ctx context.Context, id string, moved func()) contract.Result {
	q.driving.Store(id, true)
	defer q.driving.Delete(id)
	reopens := 0
	for wait := firstPause; ; wait = min(2*wait, lastPause) {
		result := q.attempt(ctx, id, contract.Options{Navigate: reopens < maxReopens})
		if !result.EndedAt.IsZero() {
			q.ended(result)
			return result
		}
		if result.Error != nil && ctx.Err() == nil {
			q.Log.Warn("session is still open", "session", id, "state", result.State, "code", result.Error.Code)
		}
		if result.Status == contract.StatusTargetMismatch {
			reopens++
			moved()
		}
		if result.State == "" || result.State == session.Queued || !pause(ctx, wait) {
			return result
		}
	}
}

// attempt is one Drive, which the end of ctx does not cut off between the click and the stored anchor.
func (q *Queue) attempt(ctx context.Context, id string, options contract.Options) contract.Result {
	work, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	stop := context.AfterFunc(ctx, func() {
		waitWhile(work, drainTime, func() bool { return q.client.Show(work, id).State == session.Submitting })
		cancel()
	})
	defer stop()
	return q.client.Drive(work, id, options)
}

// pause reports whether ctx outlasted it.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

func waitWhile(ctx context.Context, limit time.Duration, condition func() bool) {
	end := time.Now().Add(limit)
	for ctx.Err() == nil && time.Now().Before(end) && condition() {
		pause(ctx, lookEvery)
	}
}
