package engine

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/finalizer"
	"github.com/webai-cli/webai/internal/catalog"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/monitor"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/recovery"
	"github.com/webai-cli/webai/session"
)

// grace is how much longer than the budget a caller waits, for the last look and the files.
const grace = 300 * time.Second

var errWaitOver = errors.New("the call's wait has run out")

// role is what a driver is to its session.
type role int

const (
	// waiter waits for a session that exists already.
	waiter role = iota
	// creator has just stored the session, with its claim. Its default wait begins once the prompt is out.
	creator
	// worker is the service's queue, which alone may send a job.
	worker
	// passerBy takes one look. It never starts the managed Chrome, and has no use for unfinished text.
	passerBy
)

// driver takes one session to a goal: it holds the claim and works, or follows whoever does.
type driver struct {
	engine  *Engine
	options contract.Options
	goal    func(session.State) bool
	role    role

	startTimer func()           // starts the call's wait
	finding    recovery.Finding // of the tab, when the claim was last held
	endWait    func()           // ends it at once
	partial    string           // as read when the wait ended
	soFar      textSoFar
	fullSince  time.Time // from when the prompt has found no free tab

	// These are set while the claim is held.
	claim   *claim
	profile *provider.Profile
	tab     *recovery.Finder
	watcher *finalizer.Watcher
	stall   *monitor.Stall
	warmed  bool
	// lastDrift is the check of a finished page. It runs while the transcript is written, and ends before the commit.
	lastDrift sync.WaitGroup
}

// drive takes a session to the goal, and says how that went.
func (e *Engine) drive(ctx context.Context, r *session.Record, as role, goal func(session.State) bool, options contract.Options) contract.Result {
	d := &driver{engine: e, options: options, goal: goal, role: as, soFar: newTextSoFar(options.Stream, e.serving)}
	ctx, cancel := d.withTimer(ctx, r.ID)
	defer cancel()
	if options.Wait > 0 {
		d.startTimer()
	}
	r, err := d.run(ctx, r)
	if err != nil {
		if ctx.Err() != nil && !ledger.ErrorOf(err, ledger.Internal).Code.IsStore() {
			err = context.Cause(ctx)
		}
		// The ledger has grown meanwhile, and a completion on disk wins over a timeout.
		if latest, readErr := e.store.Get(ctx, r.ID); readErr == nil {
			r = latest
		}
	}
	result := e.Full(ctx, r).WithExtraction(options)
	if d.finding.Probed {
		result.Liveness = d.finding.Liveness.String()
	}
	if err != nil && !goal(r.State) {
		if r.Answer == nil {
			result.PartialText = cmp.Or(d.partial, result.PartialText)
		}
		return result.Failed(d.explain(err, r))
	}
	if err := e.deliver(ctx, r, options); err != nil && (result.OK || !ledger.Is(err, result.Error.Code)) {
		return result.Failed(err)
	}
	return result
}

// run works under the claim whenever that can be had, and otherwise follows the store. It returns the session as last seen.
func (d *driver) run(ctx context.Context, r *session.Record) (*session.Record, error) {
	var staleSince time.Time
	claimed := d.role == creator
	changed := d.engine.NextChange()
	for !d.goal(r.State) {
		d.report(r)
		if !r.Claim.Stale(clock.Wall()) {
			staleSince = time.Time{}
		} else if staleSince.IsZero() {
			staleSince = time.Now()
		}
		var err error
		switch {
		case claimed:
			r, err = d.work(ctx, r)
			claimed = false
		case d.mayTake(r, staleSince):
			if r, err = d.engine.take(ctx, r); err == nil {
				r, err = d.work(ctx, r)
			}
		case d.options.Once:
			return r, finalizer.ErrNotYet
		default:
			d.startTimer()
			d.followText(ctx, r)
			err = clock.Await(ctx, changed, catalog.FollowPause)
		}
		if d.goal(r.State) {
			break
		}
		if err != nil && !lostClaim(err) {
			return r, err
		}
		changed = d.engine.NextChange()
		latest, err := d.engine.store.Get(ctx, r.ID)
		if err != nil {
			return r, err
		}
		r = latest
	}
	return r, nil
}

// mayTake reports whether the claim is free, or has been stale for one more interval by this driver's own watch.
func (d *driver) mayTake(r *session.Record, staleSince time.Time) bool {
	// One look sends nothing, and a job is sent by the queue, in its turn.
	if r.State == session.Queued && (d.options.Once || (r.Options.Job && d.role != worker)) {
		return false
	}
	return !d.engine.IsWatched(r) || (!staleSince.IsZero() && time.Since(staleSince) > r.Claim.Interval)
}

// work takes a session whose claim was just taken from state to state, and returns it as that left it.
func (d *driver) work(ctx context.Context, r *session.Record) (*session.Record, error) {
	ctx, err := d.hold(ctx, r)
	defer d.release(ctx)
	for err == nil && !d.goal(r.State) && !r.State.Final() {
		d.report(r)
		if d.role != creator || r.State.PastSubmit() {
			d.startTimer()
		}
		switch r.State {
		case session.Queued:
			err = d.submit(ctx)
		case session.Submitting, session.Sent:
			err = d.watch(ctx)
		case session.Saving:
			err = d.save(ctx)
		case session.Complete, session.Failed, session.Unconfirmed, session.Cancelled:
		}
		if err == nil && r.State == session.Submitting {
			err = d.afterSubmit(ctx)
		}
		r = d.claim.Record()
	}
	if err == nil && r.State.Final() && r.Browser.Key() == d.engine.Browsers.Here.Key() {
		_ = d.engine.Browsers.Own().Pool.Expire(ctx) // What fails here is left to the next sweep, which reports it.
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	d.beforeLeaving(context.WithoutCancel(ctx), err)
	return r, err
}

// hold keeps up a claim that was just taken, until release. Losing the claim ends the context.
func (d *driver) hold(ctx context.Context, r *session.Record) (_ context.Context, err error) {
	e := d.engine
	d.claim, ctx = e.keepClaim(ctx, r)
	d.profile, err = e.Sites.Load(r.Vendor)
	timeout := cmp.Or(d.options.UnverifiedAfter, time.Duration(e.config.UnverifiedAfter))
	d.tab = &recovery.Finder{
		Session: d.claim, Profile: d.profile, Browsers: e.Browsers, Options: recovery.Options{Navigate: d.options.Navigate},
		Timeout: timeout, Once: d.options.Once, Passive: d.role == passerBy, Probed: e.hooks.Probed,
		Retrying: func(ctx context.Context) error {
			_, err := d.supervise(ctx, finalizer.Sight{})
			return err
		},
	}
	d.watcher = &finalizer.Watcher{Session: d.claim, Profile: d.profile, Holds: e.store, Patience: timeout, Once: d.options.Once, Supervise: d.supervise}
	d.stall = &monitor.Stall{Session: d.claim, Reload: func(ctx context.Context) error { return d.tab.Current().Reload(ctx) }}
	d.stall.MayReload = func(ctx context.Context) bool { return d.watcher.MayReload(ctx, d.tab.Current()) }
	return ctx, err
}

func (d *driver) release(ctx context.Context) {
	d.lastDrift.Wait()
	d.finding = d.tab.Finding()
	d.tab.Detach()
	d.claim.release(ctx)
}

// beforeLeaving makes the last use of the page when the work ends early.
func (d *driver) beforeLeaving(ctx context.Context, err error) {
	page := d.tab.Current()
	switch {
	case page == nil:
	case errors.Is(err, session.ErrState):
		d.engine.stopIfWanted(ctx, page, d.claim.id)
	case d.role != passerBy && (errors.Is(err, errWaitOver) || errors.Is(err, finalizer.ErrNotYet)):
		d.partial = finalizer.Partial(ctx, page, d.profile, d.claim.Record())
	}
}

// submit takes a queued session to Submitting and makes the one click, or ends it as never sent.
func (d *driver) submit(ctx context.Context) error {
	if err := d.engine.takeTurn(ctx, d.claim.Record(), d.profile, d.noFreeTab); err != nil {
		return d.engine.failUnsent(ctx, d.claim, err)
	}
	typed, err := d.engine.prepare(ctx, d.claim, d.profile, d.noFreeTab)
	if err == nil && (d.options.Paced || d.engine.serving) {
		err = d.engine.keepGap(ctx, d.profile.Name)
	}
	preempted := errors.Is(err, provider.ErrPreempted)
	if preempted {
		ctx = context.WithoutCancel(ctx) // It is out, so that must be stored.
	}
	if err == nil || preempted {
		// Nothing can fence a click, so only the winner of this change makes it.
		err = d.claim.Update(ctx, func(r *session.Record) error {
			r.Browser, r.TargetID, r.Strategy = d.engine.Browsers.Here, typed.page.TargetID(), string(recovery.ExistingTab)
			r.URL, r.Anchor, r.Chosen = typed.URL, typed.Anchor, typed.Chosen
			return r.Move(session.Submitting, clock.Now())
		})
	}
	if err != nil {
		d.noteUnsentDrift(ctx, typed.page, err)
		d.engine.giveUpTab(ctx, d.claim.Record(), d.profile, typed.page, typed.lease)
		return d.engine.failUnsent(ctx, d.claim, err)
	}
	d.tab.Use(typed.page)
	d.watcher.Own = true
	// An interruption must not fall between the stored intent and the click.
	ctx = context.WithoutCancel(ctx)
	if preempted {
		return d.claim.observe(ctx, ledger.SentFromPage, "")
	}
	clicked, err := typed.page.Submit(ctx)
	if err != nil {
		// The click may have happened all the same, so the watcher looks for the prompt.
		return d.claim.observe(ctx, ledger.ClickUnverified, err.Error())
	}
	if clicked {
		return nil
	}
	if typed.page.Preempted(ctx) {
		return d.claim.observe(ctx, ledger.SentFromPage, "")
	}
	failure := typed.page.Explain(ctx, d.claim.Record().Options.StartURL, ledger.Fail(ledger.PromptNotEntered, "the page changed just before the click, so nothing was sent"))
	d.tab.Detach()
	d.engine.giveUpTab(ctx, d.claim.Record(), d.profile, nil, typed.lease)
	return d.claim.Update(ctx, func(r *session.Record) error {
		r.Refused = true
		return r.End(session.Failed, clock.Now(), failure)
	})
}

// afterSubmit tells the circuit breaker how the site took the prompt, once that is known.
func (d *driver) afterSubmit(ctx context.Context) error {
	r := d.claim.Record()
	if r.State == session.Submitting {
		return nil
	}
	if page := d.tab.Current(); page != nil {
		page.SubmitSettled()
	}
	if r.Refused {
		d.tab.Detach()
		held, _, _ := d.engine.Browsers.Own().Pool.Of(ctx, r.ID) // A lease that cannot be read is left to a sweep.
		d.engine.giveUpTab(ctx, r, d.profile, nil, held)
	}
	return d.engine.Browsers.Breaker(r.Vendor).Note(ctx, r.Failure)
}

// watch runs the watcher on one page. If that page is lost it returns nil, and the next pass finds the tab again.
func (d *driver) watch(ctx context.Context) error {
	page, err := d.tab.Page(ctx)
	switch {
	case errors.Is(err, recovery.ErrNoURL):
		return d.afterTabWent(ctx)
	case ledger.Is(err, ledger.ConversationLost):
		return d.claim.end(ctx, session.Unconfirmed, ledger.ErrorOf(err, ledger.ConversationLost))
	case err != nil:
		return d.lookElsewhere(ctx, err)
	}
	err = d.runWatcher(ctx, page)
	switch {
	case err != nil && ctx.Err() != nil:
		return context.Cause(ctx)
	case ledger.Is(err, ledger.TargetMismatch) && d.tab.LeaveMoved():
		return nil
	case errors.Is(err, finalizer.ErrPageLost):
		return d.tab.Lost(ctx, err)
	}
	return d.lookElsewhere(ctx, d.engine.Sites.WithPage(ctx, page, err))
}

// supervise takes each look that does not end the wait, and returns the time by which it wants the next.
func (d *driver) supervise(ctx context.Context, sight finalizer.Sight) (time.Duration, error) {
	textDue, err := d.keepText(ctx, sight)
	if err != nil {
		return 0, err
	}
	r := d.claim.Record()
	d.report(r)
	if sight.Seen || sight.Blocked != "" {
		d.tab.Seen()
	}
	if sight.Seen && !d.options.Once && !d.warmed {
		d.warmed = true
		go d.tab.Current().Warm(ctx)
	}
	if !d.engine.config.StallWatch {
		return textDue, nil
	}
	d.stall.After = cmp.Or(r.Options.StallAfter, time.Duration(d.engine.config.StallAfter))
	if d.role == passerBy {
		d.stall.After -= d.stall.After / 60 // A timer's look that comes a second early must not put it off to the next.
	}
	stallDue, err := d.stall.Observe(ctx, sight.Look, sight.Seen, sight.Blocked)
	return min(stallDue, textDue), err
}

// save settles the files of a stored answer, and commits.
func (d *driver) save(ctx context.Context) error {
	r := d.claim.Record()
	files := d.engine.Files
	saver := &finalizer.Saver{Session: d.claim, Home: files.Home, Page: d.fetcher}
	saver.Saved = func(ctx context.Context, saved []session.Artifact) error {
		d.lastDrift.Wait()
		err := errors.Join(files.CopyImages(ctx, saved, d.claim.Record().Options.OutputImage), files.Mirror(ctx, saved))
		if err == nil || ctx.Err() != nil {
			return err
		}
		// The files are safe in the home folder, so the session ends, and a later call repeats the copy alone.
		return d.claim.observe(ctx, ledger.CopyFailed, err.Error())
	}
	if report := d.options.OnProgress; report != nil {
		saver.Progress = func(name string, bytes, total int64) {
			report(contract.Progress{SessionID: r.ID, State: r.State, Characters: r.Clock.Size, File: name, Bytes: bytes, Total: total})
		}
	}
	if r.Predecessor != "" {
		if earlier, err := d.engine.store.Get(ctx, r.Predecessor); err == nil {
			saver.Earlier = earlier.Artifacts
		}
	}
	return saver.Run(ctx)
}

func (d *driver) fetcher(ctx context.Context) (finalizer.Fetcher, error) {
	d.lastDrift.Wait() // Fetching may open a card, or replace the page.
	page, err := d.tab.Page(ctx)
	if d.options.Once && ledger.Is(err, ledger.LivenessUnknown) {
		// Leave the files for the next call: a single look cannot tell that they are lost.
		return nil, ledger.Fail(ledger.PollTimeout, "the files cannot be fetched now: %w", err)
	}
	return page, err
}

func (d *driver) report(r *session.Record) {
	if d.options.OnProgress != nil {
		d.options.OnProgress(contract.Progress{SessionID: r.ID, State: r.State, Characters: r.Clock.Size, Text: d.soFar.text})
	}
}

// noFreeTab is told each time that the prompt has found no tab. One look waits only as long as making room takes.
func (d *driver) noFreeTab() {
	if d.fullSince.IsZero() {
		d.fullSince = time.Now()
	}
	if time.Since(d.fullSince) < roomPause {
		return
	}
	if d.options.OnProgress != nil {
		d.options.OnProgress(contract.Progress{SessionID: d.claim.id, State: session.Queued, NoFreeTab: true})
	}
	if d.options.Once {
		d.endWait()
	}
}

// explain names the end of a wait by what was known when it came.
func (d *driver) explain(err error, r *session.Record) error {
	ranOut := errors.Is(err, errWaitOver) || errors.Is(err, finalizer.ErrNotYet) || errors.Is(err, context.DeadlineExceeded)
	switch {
	case errors.Is(err, context.Canceled) && r.State == session.Queued:
		return ledger.Fail(ledger.Interrupted, "interrupted before the prompt was sent").Hint("Send it after all: webai poll --session ID")
	case !ranOut:
		return err
	case d.finding.Probed && d.finding.Liveness == cdp.Unknown:
		return d.engine.Browsers.CannotTell(r, d.finding.Cause)
	}
	return contract.WaitEnded(r.State)
}

// withTimer returns a context that ends with the call's wait, which startTimer starts.
func (d *driver) withTimer(ctx context.Context, id string) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	d.endWait = func() { cancel(errWaitOver) }
	d.startTimer = sync.OnceFunc(func() {
		go func() {
			d.engine.sleepOutWait(ctx, id, d.options.Wait)
			d.endWait()
		}()
	})
	return ctx, func() { cancel(nil) }
}

// sleepOutWait sleeps for the wait. The default one grows with an extension, and has no end while files are saved.
func (e *Engine) sleepOutWait(ctx context.Context, id string, wait time.Duration) {
	if wait > 0 {
		_ = clock.Sleep(ctx, wait)
		return
	}
	left := grace
	for left > 0 && clock.Sleep(ctx, left) == nil {
		r, err := e.store.Get(ctx, id)
		if err != nil {
			return
		}
		left = grace
		if r.State != session.Saving {
			left += r.Clock.BudgetLeft(clock.Now())
		}
	}
}
