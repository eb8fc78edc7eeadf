package engine

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"sync"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/finalizer"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/recovery"
	"github.com/webai-cli/webai/session"
)

const (
	// grace is how much longer than the budget a caller waits, for the last look and the files.
	grace = 300 * time.Second
	// followPause is how soon a caller that follows another process sees its result, or its death.
	followPause = 200 * time.Millisecond
)

var errWaitOver = errors.New("the call's wait has run out")

// call is one caller's way with one session: it holds the claim and works, or follows whoever does.
type call struct {
	c       *Engine
	options contract.Options
	goal    func(session.State) bool
	// paced keeps the polite gap between sends, as a service always does, and worker lets it send a job of the service's queue.
	paced, worker bool
	// passive is a look in passing: it never starts the managed Chrome, and has no use for unfinished text.
	passive bool

	sender  bool   // it made the session
	arm     func() // starts the call's wait
	partial string

	mu       sync.Mutex
	probed   bool
	liveness cdp.Liveness
	cause    error // of an unknown liveness
	strategy recovery.Strategy
}

// join drives a session that exists already, after adding the call's options to those kept with it.
func (k *call) join(ctx context.Context, r *session.Record) contract.Result {
	k.options.NoRecord = k.options.NoRecord || k.c.config.NoRecord
	if !r.State.Final() && !reflect.DeepEqual(keep(k.options, r.Options), r.Options) {
		var err error
		r, err = k.c.update(ctx, r.ID, func(r *session.Record) error {
			if !r.State.Final() {
				r.Options = keep(k.options, r.Options)
			}
			return nil
		})
		if err != nil {
			return k.c.failure(err)
		}
	}
	return k.run(ctx, r, false)
}

// run drives the session to the goal, and says how that went. claimed says that this call holds its claim already.
func (k *call) run(caller context.Context, r *session.Record, claimed bool) contract.Result {
	ctx, stop := k.limit(caller, r.ID)
	defer stop()
	k.sender = claimed
	r, err := k.drive(ctx, r, claimed)
	if err != nil && ctx.Err() != nil && !ledger.ErrorOf(err, ledger.Internal).Code.IsStore() {
		err = context.Cause(ctx)
	}
	if err != nil {
		// The ledger has grown meanwhile, and a completion on disk wins over a timeout.
		if latest, readErr := k.c.store.Get(ctx, r.ID); readErr == nil {
			r = latest
		}
	}
	result := k.c.full(ctx, r)
	if k.probed {
		result.Liveness = k.liveness.String()
	}
	if err != nil && !k.goal(r.State) {
		result.PartialText = k.partial
		result = result.Failed(k.explain(err, r))
	} else if err := k.c.deliver(ctx, r, k.options); err != nil && (result.OK || !ledger.Is(err, result.Error.Code)) {
		result = result.Failed(err)
	}
	return result
}

// explain names the end of a wait by what was known when it came.
func (k *call) explain(err error, r *session.Record) error {
	switch {
	case errors.Is(err, context.Canceled) && r.State == session.Queued:
		return ledger.Fail(ledger.Interrupted, "interrupted before the prompt was sent").Hint("Send it after all: webai poll --session ID")
	case !errors.Is(err, errWaitOver) && !errors.Is(err, finalizer.ErrNotYet) && !errors.Is(err, context.DeadlineExceeded):
		return err
	case k.probed && k.liveness == cdp.Unknown:
		return k.unverified(r)
	case r.State == session.Submitting:
		return ledger.Fail(ledger.CommitUnverified, "the prompt may have gone out, but it has not been seen in the conversation")
	case r.State == session.Queued:
		return ledger.Fail(ledger.PollTimeout, "the prompt is still waiting for its turn")
	case r.State == session.Saving:
		return ledger.Fail(ledger.PollTimeout, "the answer is whole, but its files are not saved yet")
	}
	return ledger.Fail(ledger.PollTimeout, "the answer is not finished yet")
}

func (k *call) unverified(r *session.Record) *ledger.Error {
	failure := ledger.Fail(ledger.LivenessUnknown, "cannot tell whether the tab is still open: %w", k.whyUnknown())
	if r.Browser.Endpoint != k.c.here.Endpoint && r.Browser.Node == k.c.here.Node && r.TargetID != "" {
		failure = failure.Hint("%s\nIts tab is in the Chrome at %s; if that is gone for good: webai lease remove %s", failure.RetryHint, r.Browser.Endpoint, r.TargetID)
	}
	return failure.With("browser", r.Browser.Endpoint)
}

func (k *call) whyUnknown() error {
	k.mu.Lock()
	defer k.mu.Unlock()
	return cmp.Or(k.cause, errors.New("there was no reply from Chrome"))
}

// limit returns a context that ends with the call's wait, which k.arm starts.
func (k *call) limit(ctx context.Context, id string) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	k.arm = sync.OnceFunc(func() {
		go func() {
			for wait := cmp.Or(k.options.Wait, grace); wait > 0; wait = k.c.waitLeft(ctx, id) {
				if await(ctx, nil, wait) != nil || k.options.Wait > 0 {
					break
				}
			}
			cancel(errWaitOver)
		}()
	})
	return ctx, func() { cancel(nil) }
}

// waitLeft is what is left of the default wait, which grows with an extension and has no end while files are saved.
func (c *Engine) waitLeft(ctx context.Context, id string) time.Duration {
	r, err := c.store.Get(ctx, id)
	if err != nil {
		return 0
	}
	if r.State == session.Saving {
		return grace
	}
	return r.Clock.BudgetLeft(now()) + grace
}

// drive returns the session as last seen.
func (k *call) drive(ctx context.Context, r *session.Record, claimed bool) (*session.Record, error) {
	var staleSince time.Time
	for changed := k.c.nextChange(); !k.goal(r.State); {
		k.report(r)
		if !r.Claim.Stale(wall()) {
			staleSince = time.Time{}
		} else if staleSince.IsZero() {
			staleSince = time.Now()
		}
		var err error
		// One look sends nothing, and a job is sent by the queue, in its turn.
		switch leftQueued := r.State == session.Queued && (k.options.Once || (r.Options.Job && !k.worker)); {
		case claimed:
			r, err = k.work(ctx, r)
		case !leftQueued && (!k.c.watched(r) || abandoned(r.Claim, staleSince)):
			var taken *session.Record
			if taken, err = k.c.take(ctx, r); err == nil {
				r, err = k.work(ctx, taken)
			}
		case k.options.Once:
			return r, finalizer.ErrNotYet
		default:
			k.arm()
			err = await(ctx, changed, followPause)
		}
		if claimed = false; k.goal(r.State) {
			break
		} else if err != nil && !lostClaim(err) {
			return r, err
		}
		changed = k.c.nextChange()
		latest, err := k.c.store.Get(ctx, r.ID)
		if err != nil {
			return r, err
		}
		r = latest
	}
	return r, nil
}

func (k *call) report(r *session.Record) {
	if k.options.OnProgress != nil {
		k.options.OnProgress(contract.Progress{SessionID: r.ID, State: r.State, Characters: r.Clock.Size})
	}
}

func (k *call) patience() time.Duration {
	return cmp.Or(k.options.UnverifiedAfter, time.Duration(k.c.config.UnverifiedAfter))
}

// know keeps the latest verdict on the session's tab.
func (k *call) know(liveness cdp.Liveness, cause error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.probed, k.liveness = true, liveness; cause != nil && !errors.Is(cause, context.Canceled) {
		k.cause = cause
	}
}
