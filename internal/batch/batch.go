// Package batch asks many prompts, each at most once however often the batch is run.
package batch

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

const (
	// firstLimitPause doubles with each refusal, until the circuit breaker names a time.
	firstLimitPause = 2 * time.Second
	// maxLimitPause lets a batch notice a hold that was lifted early.
	maxLimitPause = time.Minute
)

// batchRun is a Batch under way.
type batchRun struct {
	contract.Batch
	asker  contract.Asker
	source *table // nil unless the prompts are made from one
	tabs   *semaphore.Weighted
	began  time.Time

	mu       sync.Mutex
	progress contract.BatchProgress
}

// Run asks every line, and returns their results in the order of the lines. The
// error is for a batch that was refused before anything was sent or, beside results, for a table that was not written.
func Run(ctx context.Context, b contract.Batch, asker contract.Asker) ([]contract.BatchResult, error) {
	run := newRun(b, asker)
	lines, err := run.prepare(ctx)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(run.Options.Out, 0o700); err != nil {
		return nil, ledger.Fail(ledger.Invalid, "--out: %w", err)
	}
	frozen, thaw, err := freezeFiles(lines)
	if err != nil {
		return nil, err
	}
	defer thaw()
	results := run.askAll(ctx, frozen)
	return results, run.writeReports(lines, results)
}

// Plan checks a batch as Run does, and returns its lines without asking any or writing anything.
func Plan(ctx context.Context, b contract.Batch, asker contract.Asker) ([]Item, error) {
	return newRun(b, asker).prepare(ctx)
}

func newRun(b contract.Batch, asker contract.Asker) *batchRun {
	run := &batchRun{Batch: b, asker: asker, began: time.Now()}
	run.Options.Paced = true
	if local, ok := asker.(interface{ Config() contract.Config }); ok {
		run.Tabs = cmp.Or(b.Tabs, local.Config().Tabs)
		if b.Presets == nil {
			run.Presets = local.Config().Presets
		}
	}
	return run
}

// checker is an Asker that knows its sites and sessions.
type checker interface {
	Check(context.Context, contract.Request, contract.Options) error
}

func (r *batchRun) check(ctx context.Context, line Item) error {
	if local, ok := r.asker.(checker); ok {
		return local.Check(ctx, line.Request, line.Options)
	}
	_, _, err := line.Request.Pack()
	return cmp.Or(err, line.Options.Check())
}

func (r *batchRun) prepare(ctx context.Context) ([]Item, error) {
	switch {
	case r.Options.Out == "":
		return nil, ledger.Fail(ledger.Invalid, "a batch needs a folder for its answers").Hint("Name one with --out.")
	case r.Options.OutputImage != "":
		return nil, ledger.Fail(ledger.Invalid, "--output-image names one file for all lines").Hint(`Give each line its own "outputImage"; every image goes to --out anyway.`)
	}
	if err := cmp.Or(r.Options.Check(), checkTable(r.Batch)); err != nil {
		return nil, err
	}
	// Keys come from the folder's name, so every way to spell it must give the same.
	r.Options.Out = realPath(absolute("", r.Options.Out))
	lines, source, err := readLines(r.Batch)
	if err != nil {
		return nil, err
	}
	r.source = source
	var last Item
	_, err = Check(ctx, lines, func(line Item) (bool, error) {
		defer func() { last = line }()
		// The rows of a table share a site and a context, which are costly to check.
		if line.Request.MaxTokens == 0 && differOnlyInPrompt(last, line) {
			_, _, err := contract.Request{Prompt: line.Request.Prompt}.Pack()
			return false, err
		}
		return false, r.check(ctx, line)
	}, Blame("line"))
	return lines, err
}

func differOnlyInPrompt(a, b Item) bool {
	a.Request.Prompt, a.Request.IdempotencyKey, a.Options.Out = b.Request.Prompt, b.Request.IdempotencyKey, b.Options.Out
	return a.Place > 0 && reflect.DeepEqual(a.Request, b.Request) && reflect.DeepEqual(a.Options, b.Options)
}

// realPath resolves the links in as much of a path as exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if path == filepath.Dir(path) {
		return path
	}
	return filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
}

// askAll gives each site a queue of its own, so that one site's limit holds up no other.
func (r *batchRun) askAll(ctx context.Context, lines []Item) []contract.BatchResult {
	r.tabs = semaphore.NewWeighted(int64(max(r.Tabs.Active, 1)))
	r.updateProgress(func(p *contract.BatchProgress) { p.Total = len(lines) })
	type lane struct{ vendor, session string }
	lanes := map[lane][]int{}
	for at, line := range lines {
		key := lane{strings.ToLower(line.Request.Vendor), strings.ToUpper(line.Request.Session)}
		lanes[key] = append(lanes[key], at)
	}
	results := make([]contract.BatchResult, len(lines))
	var workers sync.WaitGroup
	for key, members := range lanes {
		queue := make(chan int, len(members))
		for _, at := range members {
			queue <- at
		}
		close(queue)
		width := max(r.Tabs.ActivePerVendor, 1)
		if key.session != "" {
			width = 1 // A conversation takes one prompt at a time.
		}
		for range min(width, len(members)) {
			workers.Go(func() {
				for at := range queue {
					results[at] = r.finish(lines[at], r.answer(ctx, lines[at]))
				}
			})
		}
	}
	workers.Wait()
	return results
}

func (r *batchRun) finish(line Item, result contract.Result) contract.BatchResult {
	done := contract.BatchResult{Line: line.Place, Result: result}
	if result.State.Final() && len(result.Artifacts) > 0 {
		done.Out = line.Options.Out
	}
	r.updateProgress(func(p *contract.BatchProgress) {
		p.Done++
		if !result.OK {
			p.Failed++
		}
		if r.OnResult != nil {
			r.OnResult(done)
		}
	})
	return done
}

func (r *batchRun) updateProgress(change func(*contract.BatchProgress)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.progress)
	if r.OnProgress != nil {
		r.OnProgress(r.progress)
	}
}

// answer asks a line until its prompt has gone out, or may have, or fails for another reason than a usage limit.
func (r *batchRun) answer(ctx context.Context, line Item) contract.Result {
	tries := attempts{number: r.firstAttempt(line)}
	pause := firstLimitPause
	var askedAgain, retried bool
	for {
		result := r.ask(ctx, line, tries.number)
		if r.wantsRetry(result) && !retried && ctx.Err() == nil {
			retried = true
			tries.number++
			if err := r.noteRetry(line, tries.number); err != nil {
				return result.Failed(ledger.ErrorOf(err, ledger.StoreWriteFailed))
			}
			continue
		}
		if !result.Unsent || result.Error == nil || ctx.Err() != nil {
			return result
		}
		if tries.advance(result.SessionID) {
			askedAgain = false
			continue
		}
		switch {
		case endedBefore(result, r.began) && !askedAgain:
			askedAgain = true // Once for a key, since a service's clock may be behind.
		case result.Error.Code == ledger.NeverSent:
		case result.Error.Code == ledger.RateLimited:
			r.waitOut(ctx, result.Error, pause)
			pause = min(2*pause, maxLimitPause)
		default:
			return result
		}
	}
}

func (r *batchRun) ask(ctx context.Context, line Item, attempt int) contract.Result {
	if err := r.tabs.Acquire(ctx, 1); err != nil {
		return contract.Failure(err)
	}
	defer r.tabs.Release(1)
	line.Request.IdempotencyKey = SubKey(line.Request.IdempotencyKey, attempt)
	result := r.asker.Query(ctx, line.Request, line.Options)
	changed := false
	if result.Error != nil && result.Error.Code == ledger.IdempotencyConflict {
		if id, named := result.Error.Evidence["sessionId"].(string); named {
			result = r.asker.Poll(ctx, id, line.Options)
			changed = true
		}
	}
	lacksFiles := r.RetryFailed && result.State == session.Failed && result.AnswerText != nil
	if (lacksFiles || result.State == session.Unconfirmed) && result.URL != "" && endedBefore(result, r.began) {
		result = r.asker.Resume(ctx, result.SessionID, line.Options)
	}
	if changed {
		result.Warnings = append(result.Warnings, ledger.Warning(ledger.IdempotencyConflict, "an earlier run sent this line with other flags or files, and this is its answer"))
	}
	return result
}

func (r *batchRun) waitOut(ctx context.Context, limit *ledger.Error, pause time.Duration) {
	until := limit.HeldUntil
	if !until.IsZero() {
		pause = min(max(time.Until(until), time.Second), maxLimitPause)
	}
	r.updateProgress(func(p *contract.BatchProgress) {
		p.Limited++
		p.Until = until
	})
	select {
	case <-time.After(pause):
	case <-ctx.Done(): // The next attempt reports the interruption.
	}
	r.updateProgress(func(p *contract.BatchProgress) { p.Limited-- })
}
