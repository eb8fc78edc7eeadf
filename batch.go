package webai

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

	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

const (
	// firstLimitPause doubles with each refusal, until the circuit breaker names a time.
	firstLimitPause = 2 * time.Second
	// maxLimitPause lets a batch notice a hold that was lifted early.
	maxLimitPause = time.Minute
)

// Asker is what a batch needs of a [Client], or of a client of a service.
type Asker interface {
	Query(ctx context.Context, request Request, options Options) Result
	Poll(ctx context.Context, id string, options Options) Result
	Resume(ctx context.Context, id string, options Options) Result
}

// Batch is many prompts, each sent at most once however often the batch is run into the same folder.
type Batch struct {
	// Text has a prompt a line, or a JSON object a line; docs/daily.md lists the fields.
	Text string
	// Dir is the base of the paths in Text.
	Dir string
	// Request and Options are the defaults of every line. Options.Out is required, and gets a folder for each answer.
	Request Request
	Options Options
	// Tabs bounds the lines that run at once. Zero means a Client's own limits, or else one.
	Tabs TabLimits
	// OnResult is told each line's result as it comes, and OnProgress how the batch stands. Their calls never overlap.
	OnResult   func(BatchResult)
	OnProgress func(BatchProgress)
}

// BatchResult is the result of one line.
type BatchResult struct {
	Line int    `json:"line"`
	Out  string `json:"out,omitempty"` // the folder with its answer
	Result
}

// BatchProgress counts the lines of a batch.
type BatchProgress struct {
	Total, Done, Failed int
	Limited             int       // waiting out a usage limit
	Until               time.Time // when that ends, if it is known
}

// batchRun is a Batch under way.
type batchRun struct {
	Batch
	asker Asker
	query func(context.Context, Request, Options) Result
	check func(context.Context, Request, Options) error
	tabs  *semaphore.Weighted
	began time.Time

	mu       sync.Mutex
	progress BatchProgress
}

// Run asks every line, and returns their results in the order of the lines. The
// error is for a batch that was refused before anything was sent.
func (b Batch) Run(ctx context.Context, asker Asker) ([]BatchResult, error) {
	run := &batchRun{Batch: b, asker: asker, query: asker.Query, check: checkAlone, began: time.Now()}
	// A service's queue keeps the gap between sends by itself.
	if c, local := asker.(*Client); local {
		run.Tabs = cmp.Or(b.Tabs, c.config.Tabs)
		run.query = func(ctx context.Context, q Request, options Options) Result {
			return c.ask(ctx, q, &call{c: c, options: options, goal: session.State.Final, paced: true})
		}
		run.check = func(ctx context.Context, q Request, options Options) error {
			_, err := c.draft(ctx, q, options)
			return err
		}
	}
	lines, err := run.prepare(ctx)
	if err != nil {
		return nil, err
	}
	return run.all(ctx, lines), nil
}

func checkAlone(_ context.Context, q Request, options Options) error {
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
func (r *batchRun) all(ctx context.Context, lines []batchLine) []BatchResult {
	r.tabs = semaphore.NewWeighted(int64(max(r.Tabs.Active, 1)))
	r.note(func(p *BatchProgress) { p.Total = len(lines) })
	type lane struct{ vendor, session string }
	lanes := map[lane][]int{}
	for at, line := range lines {
		key := lane{strings.ToLower(line.request.Vendor), strings.ToUpper(line.request.Session)}
		lanes[key] = append(lanes[key], at)
	}
	results := make([]BatchResult, len(lines))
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

func (r *batchRun) finish(line batchLine, result Result) BatchResult {
	done := BatchResult{Line: line.number, Result: result}
	if result.State.Final() && len(result.Artifacts) > 0 {
		done.Out = line.options.Out
	}
	r.note(func(p *BatchProgress) {
		if p.Done++; !result.OK {
			p.Failed++
		}
		if r.OnResult != nil {
			r.OnResult(done)
		}
	})
	return done
}

func (r *batchRun) note(change func(*BatchProgress)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if change(&r.progress); r.OnProgress != nil {
		r.OnProgress(r.progress)
	}
}

// answer asks a line until its prompt has gone out, or may have, or fails for another reason than a usage limit.
func (r *batchRun) answer(ctx context.Context, line batchLine) Result {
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
func (r *batchRun) earlier(result Result) bool {
	return !result.EndedAt.IsZero() && result.EndedAt.Before(r.began)
}

func (r *batchRun) ask(ctx context.Context, line batchLine, attempt int) Result {
	if err := r.tabs.Acquire(ctx, 1); err != nil {
		return Failure(err)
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
		result.Warnings = append(result.Warnings, warning(ledger.IdempotencyConflict, "an earlier run sent this line with other flags or files, and this is its answer"))
	}
	return result
}

func (r *batchRun) waitOut(ctx context.Context, limit *ledger.Error, pause time.Duration) {
	named, _ := limit.Evidence["until"].(string)
	until, err := time.Parse(time.RFC3339, named)
	if err == nil {
		pause = min(max(time.Until(until), time.Second), maxLimitPause)
	}
	r.note(func(p *BatchProgress) { p.Limited, p.Until = p.Limited+1, until })
	_ = await(ctx, nil, pause) // The next attempt reports an interruption.
	r.note(func(p *BatchProgress) { p.Limited-- })
}
