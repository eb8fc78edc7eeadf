package queue

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/ledger"
)

const (
	pickUpEvery = time.Second
	// jobGrace is how many heartbeat intervals another node's job may go without a live claim on its session.
	jobGrace   = 5
	maxRunning = 10_000
	countedFor = time.Hour
)

// Run works jobs until ctx ends. It then drains: claims are released, and sessions stay open.
func (q *Queue) Run(ctx context.Context) error {
	q.life = ctx
	q.logFailure(ctx, "requeueing", q.requeue(ctx)) // Before any later job can pass them.
	if err := q.river.Start(context.WithoutCancel(ctx)); err != nil {
		return ledger.Fail(ledger.StoreWriteFailed, "cannot start the queue: %w", err)
	}
	q.tasks.Go(func() {
		q.reconcile(ctx)
		for pause(ctx, q.heartbeat()) {
			q.reconcile(ctx)
		}
	})
	var seen map[string]time.Time
	for ctx.Err() == nil {
		var err error
		seen, err = q.pickUp(ctx, seen)
		q.logFailure(ctx, "picking up sessions", errors.Join(err, q.requeue(ctx)))
		select {
		case <-q.wake:
		case <-time.After(pickUpEvery):
		case <-ctx.Done():
		}
	}
	defer q.tasks.Wait()
	stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*drainTime)
	defer cancel()
	return q.river.StopAndCancel(stopping)
}

func (q *Queue) heartbeat() time.Duration { return time.Duration(q.client.Config().Heartbeat) }

func (q *Queue) logFailure(ctx context.Context, doing string, err error) {
	if err != nil && ctx.Err() == nil {
		q.Log.Warn(doing+" failed", "error", err)
	}
}

func (q *Queue) reconcile(ctx context.Context) {
	done, err := q.client.Reconcile(ctx)
	q.logFailure(ctx, "reconciling", err)
	for _, result := range done.Sessions {
		if !result.EndedAt.IsZero() {
			q.ended(result)
		}
	}
	q.counted.Range(func(id, at any) bool {
		if time.Since(at.(time.Time)) > countedFor {
			q.counted.Delete(id)
		}
		return true
	})
}

// ended tells of a session once and on one node, however many were following it.
func (q *Queue) ended(result contract.Result) {
	_, told := q.counted.LoadOrStore(result.SessionID, time.Now())
	if !told && (result.Node == "" || result.Node == q.client.Node()) {
		q.Ended(result)
	}
}

// pickUp drives the sent sessions that nobody does. It returns since when it has seen those that it left.
func (q *Queue) pickUp(ctx context.Context, seen map[string]time.Time) (map[string]time.Time, error) {
	unclaimed, err := q.client.ListUnclaimed(ctx)
	left := map[string]time.Time{}
	for _, result := range unclaimed {
		id := result.SessionID
		// Another node's claim is free between its attempts and while it restarts, and its tab is worth keeping.
		if result.Node != q.client.Node() {
			left[id] = cmp.Or(seen[id], time.Now())
			if time.Since(left[id]) < q.heartbeat() || !slices.Contains(q.Vendors, result.Vendor) {
				continue
			}
		}
		if _, already := q.driving.LoadOrStore(id, true); !already {
			q.Log.Info("picking up a session", "session", id, "state", result.State, "node", result.Node)
			q.tasks.Go(func() { q.drive(ctx, id, func() {}) })
		}
	}
	return left, err
}

type runningJob struct {
	*rivertype.JobRow
	job
	owner string // the River id of the process that took it
}

func (q *Queue) running(ctx context.Context, queues ...string) ([]runningJob, error) {
	listed, err := q.river.JobList(ctx, river.NewJobListParams().States(rivertype.JobStateRunning).Queues(queues...).First(maxRunning))
	if err != nil {
		return nil, err
	}
	var jobs []runningJob
	for _, row := range listed.Jobs {
		j := runningJob{JobRow: row}
		if json.Unmarshal(row.EncodedArgs, &j.job) == nil && len(row.AttemptedBy) > 0 && row.AttemptedAt != nil {
			j.owner = row.AttemptedBy[len(row.AttemptedBy)-1]
			jobs = append(jobs, j)
		}
	}
	return jobs, nil
}

// requeue gives back the jobs of dead processes, each with its place in the line.
// River has no call for that, and its rescuer cannot tell a dead worker from a long answer.
func (q *Queue) requeue(ctx context.Context) error {
	jobs, err := q.running(ctx)
	for _, j := range jobs {
		if q.orphaned(ctx, j) {
			_, failure := q.db.ExecContext(ctx, `UPDATE river_job SET state = 'available' WHERE id = $1 AND state = 'running' AND attempt = $2`, j.ID, j.Attempt)
			err = errors.Join(err, failure)
		}
	}
	return err
}

func (q *Queue) orphaned(ctx context.Context, j runningJob) bool {
	switch {
	case j.owner == q.river.ID():
		return false
	case strings.HasPrefix(j.owner, q.idPrefix()):
		return true // A node runs one service at a time.
	case time.Since(*j.AttemptedAt) < jobGrace*q.heartbeat():
		return false
	}
	claimed, err := q.client.HasLiveClaim(ctx, j.SessionID)
	return !claimed && (err == nil || ledger.Is(err, ledger.SessionNotFound))
}
