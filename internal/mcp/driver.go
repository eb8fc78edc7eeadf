package mcp

import (
	"context"
	"sync"
	"time"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/engine"
)

// keepOutcome is how long a run that gave up on an open session keeps its reason for the next poll.
const keepOutcome = time.Minute

// driver stands in for the queue on stdio: it drives each session in the background.
type driver struct {
	client *engine.Engine
	ctx    context.Context
	cancel context.CancelFunc
	active sync.WaitGroup

	mu   sync.Mutex
	runs map[string]*run // by session id
}

// run is one call of the client.
type run struct {
	done   chan struct{}
	result contract.Result // once done
}

func newDriver(ctx context.Context, client *engine.Engine) *driver {
	d := &driver{client: client, runs: map[string]*run{}}
	d.ctx, d.cancel = context.WithCancel(ctx)
	return d
}

// close waits until every claim is released, so that the next process can take over at once.
func (d *driver) close() {
	d.mu.Lock()
	d.cancel()
	d.mu.Unlock()
	d.active.Wait()
}

// Submit implements Jobs.
func (d *driver) Submit(ctx context.Context, request contract.Request, options contract.Options) contract.Result {
	r := &run{done: make(chan struct{})}
	stored := make(chan string, 1)
	var once sync.Once
	options.OnProgress = func(progress contract.Progress) {
		once.Do(func() {
			d.mu.Lock()
			defer d.mu.Unlock()
			d.runs[progress.SessionID] = r
			stored <- progress.SessionID
		})
	}
	d.mu.Lock()
	d.start(r, func() contract.Result { return d.client.Query(d.ctx, request, options) })
	d.mu.Unlock()
	select {
	case id := <-stored:
		return d.client.Show(ctx, id)
	case <-r.done:
		return r.result
	case <-ctx.Done():
		return contract.Failure(context.Cause(ctx))
	}
}

// Resume implements Jobs. The wait that follows it starts the run.
func (d *driver) Resume(ctx context.Context, id string, options contract.Options) contract.Result {
	return d.client.Succeed(ctx, id, options)
}

// HandOff implements Jobs. The wait that follows it starts the run.
func (d *driver) HandOff(ctx context.Context, id string, _ contract.Options) contract.Result {
	return d.client.Show(ctx, id)
}

// join returns the session's run, and starts one if this process has none.
func (d *driver) join(id string, options contract.Options) *run {
	d.mu.Lock()
	defer d.mu.Unlock()
	r := d.runs[id]
	if r == nil || options.Navigate && r.ended() {
		r = &run{done: make(chan struct{})}
		d.runs[id] = r
		d.start(r, func() contract.Result { return d.client.Poll(d.ctx, id, options) })
	}
	return r
}

// start needs the lock.
func (d *driver) start(r *run, call func() contract.Result) {
	if err := d.ctx.Err(); err != nil {
		r.result = contract.Failure(err)
		close(r.done)
		return
	}
	d.active.Go(func() {
		r.result = call()
		close(r.done)
		time.AfterFunc(keepOutcome, func() { d.forget(r) })
	})
}

// forget drops an ended run, so that the next poll tries anew.
func (d *driver) forget(r *run) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for id, known := range d.runs {
		if known == r {
			delete(d.runs, id)
		}
	}
}

func (r *run) ended() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}
