// Package batch asks many prompts, each at most once however often the batch is run.
package batch

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"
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
	asker contract.Asker
	query func(context.Context, contract.Request, contract.Options) contract.Result
	check func(context.Context, contract.Request, contract.Options) error
	tabs  *semaphore.Weighted
	began time.Time

	mu       sync.Mutex
	progress contract.BatchProgress
}

// Run asks every line, and returns their results in the order of the lines. The
// error is for a batch that was refused before anything was sent.
func Run(ctx context.Context, b contract.Batch, asker contract.Asker) ([]contract.BatchResult, error) {
	run := &batchRun{Batch: b, asker: asker, query: asker.Query, check: checkAlone, began: time.Now()}
	run.Options.Paced = true
	if local, ok := asker.(interface{ Config() contract.Config }); ok {
		run.Tabs = cmp.Or(b.Tabs, local.Config().Tabs)
	}
	if checker, ok := asker.(interface {
		Check(context.Context, contract.Request, contract.Options) error
	}); ok {
		run.check = checker.Check
	}
	lines, err := run.prepare(ctx)
	if err != nil {
		return nil, err
	}
	return run.all(ctx, lines), nil
}

func checkAlone(_ context.Context, q contract.Request, options contract.Options) error {
	_, _, err := q.Pack()
	return cmp.Or(err, options.Check())
}

func (r *batchRun) prepare(ctx context.Context) ([]batchLine, error) {
	switch {
	case r.Options.Out == "":
		return nil, ledger.Fail(ledger.Invalid, "a batch needs a folder for its answers").Hint("Name one with --out.")
	case r.Options.OutputImage != "":
		return nil, ledger.Fail(ledger.Invalid, "--output-image names one file for all lines").Hint(`Give each line its own "outputImage"; every image goes to --out anyway.`)
	}
	if err := r.Options.Check(); err != nil {
		return nil, err
	}
	// Keys come from the folder's name, so every way to spell it must give the same.
	r.Options.Out = realPath(under("", r.Options.Out))
	lines, err := r.lines()
	if err != nil {
		return nil, err
	}
	for _, line := range lines {
		if err := cmp.Or(ctx.Err(), r.check(ctx, line.request, line.options)); err != nil {
			return nil, atLine(line.number, err)
		}
	}
	if err := os.MkdirAll(r.Options.Out, 0o700); err != nil {
		return nil, ledger.Fail(ledger.Invalid, "--out: %w", err)
	}
	return lines, nil
}

// realPath resolves the links in as much of a path as exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	} else if path == filepath.Dir(path) {
		return path
	}
	return filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
}

// all gives each site a queue of its own, so that one site's limit holds up no other.
func (r *batchRun) all(ctx context.Context, lines []batchLine) []contract.BatchResult {
	r.tabs = semaphore.NewWeighted(int64(max(r.Tabs.Active, 1)))
	r.note(func(p *contract.BatchProgress) { p.Total = len(lines) })
	type lane struct{ vendor, session string }
	lanes := map[lane][]int{}
	for at, line := range lines {
		key := lane{strings.ToLower(line.request.Vendor), strings.ToUpper(line.request.Session)}
		lanes[key] = append(lanes[key], at)
	}
	results := make([]contract.BatchResult, len(lines))
	var workers sync.WaitGroup
	for key, members := range lanes {
		queue, width := make(chan int, len(members)), max(r.Tabs.ActivePerVendor, 1)
		for _, at := range members {
			queue <- at
		}
		if close(queue); key.session != "" {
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

func (r *batchRun) finish(line batchLine, result contract.Result) contract.BatchResult {
	done := contract.BatchResult{Line: line.number, Result: result}
	if result.State.Final() && len(result.Artifacts) > 0 {
		done.Out = line.options.Out
	}
	r.note(func(p *contract.BatchProgress) {
		if p.Done++; !result.OK {
			p.Failed++
		}
		if r.OnResult != nil {
			r.OnResult(done)
		}
	})
	return done
}

func (r *batchRun) note(change func(*contract.BatchProgress)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if change(&r.progress); r.OnProgress != nil {
		r.OnProgress(r.progress)
	}
}

// answer asks a line until its prompt has gone out, or may have, or fails for another reason than a usage limit.
func (r *batchRun) answer(ctx context.Context, line batchLine) contract.Result {
	attempt, refused, pause := 1, "", firstLimitPause
	for askedAgain := false; ; {
		result := r.ask(ctx, line, attempt)
		if !result.Unsent || result.Error == nil || ctx.Err() != nil {
			return result
		}
		switch {
		case result.SessionID != "" && result.SessionID == refused:
			// Only a key that has proved to be taken is passed over. A free one before it would be sent by the next run.
			attempt, askedAgain = attempt+1, false
		case r.earlier(result) && !askedAgain:
			askedAgain = true // Once for a key, since a service's clock may be behind.
		case result.Error.Code == ledger.NeverSent:
		case result.Error.Code == ledger.RateLimited:
			r.waitOut(ctx, result.Error, pause)
			pause = min(2*pause, maxLimitPause)
		default:
			return result
		}
		refused = result.SessionID
	}
}

// earlier reports whether the session had ended before this run.
func (r *batchRun) earlier(result contract.Result) bool {
	return !result.EndedAt.IsZero() && result.EndedAt.Before(r.began)
}

func (r *batchRun) ask(ctx context.Context, line batchLine, attempt int) contract.Result {
	if err := r.tabs.Acquire(ctx, 1); err != nil {
		return contract.Failure(err)
	}
	defer r.tabs.Release(1)
	line.request.IdempotencyKey += "/" + strconv.Itoa(attempt)
	result, changed := r.query(ctx, line.request, line.options), false
	if result.Error != nil && result.Error.Code == ledger.IdempotencyConflict {
		if id, named := result.Error.Evidence["sessionId"].(string); named {
			result, changed = r.asker.Poll(ctx, id, line.options), true
		}
	}
	if result.State == session.Unconfirmed && result.URL != "" && r.earlier(result) {
		result = r.asker.Resume(ctx, result.SessionID, line.options)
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
	r.note(func(p *contract.BatchProgress) { p.Limited, p.Until = p.Limited+1, until })
	select {
	case <-time.After(pause):
	case <-ctx.Done(): // The next attempt reports the interruption.
	}
	r.note(func(p *contract.BatchProgress) { p.Limited-- })
}
