package engine

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/webai-cli/webai/internal/catalog"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// checkEvery is how soon the holder of a claim notices a stop or an extension by another process.
const checkEvery = 2 * time.Second

var errClaimed = errors.New("another caller holds the session")

func lostClaim(err error) bool {
	return errors.Is(err, session.ErrFenced) || errors.Is(err, session.ErrState) || errors.Is(err, errClaimed)
}

// claim is this process's right to drive a session, and its [session.Handle]. Losing it cancels its context.
type claim struct {
	catalog *catalog.Catalog
	store   *store.Store
	id      string
	token   int64
	cancel  context.CancelCauseFunc
	stopped chan struct{} // closed once the heartbeat has ended

	io     sync.Mutex // orders reads and writes of the store, so that an older session never replaces a newer
	latest atomic.Pointer[session.Record]
}

func (e *Engine) takeClaim(r *session.Record) {
	r.Claim.Take(e.holder, clock.Wall(), time.Duration(e.config.Heartbeat))
}

// take takes the claim, if that is still the one that the caller has seen. Beside an error it returns what was seen.
func (e *Engine) take(ctx context.Context, seen *session.Record) (*session.Record, error) {
	taken, err := e.Update(ctx, seen.ID, func(r *session.Record) error {
		if r.State.Final() || r.Claim.Token != seen.Claim.Token {
			return errClaimed
		}
		e.takeClaim(r)
		return nil
	})
	if err != nil {
		return seen, err
	}
	return taken, nil
}

// keepClaim keeps up the heartbeat of a claim that was just taken, until release.
func (e *Engine) keepClaim(ctx context.Context, r *session.Record) (*claim, context.Context) {
	ctx, cancel := context.WithCancelCause(ctx)
	c := &claim{catalog: e.Catalog, store: e.store, id: r.ID, token: r.Claim.Token, cancel: cancel, stopped: make(chan struct{})}
	c.latest.Store(r)
	go c.beat(ctx, r.Claim.Interval)
	return c, ctx
}

func (c *claim) beat(ctx context.Context, interval time.Duration) {
	defer close(c.stopped)
	tick := min(interval, checkEvery)
	for clock.Sleep(ctx, tick) == nil {
		var err error
		if clock.Wall().Sub(c.Record().Claim.Heartbeat) > interval-tick/2 {
			err = c.Update(ctx, func(*session.Record) error { return nil })
		} else {
			err = c.refresh(ctx)
		}
		// Any other error is left for the work's next write to meet and report.
		if lostClaim(err) {
			c.cancel(err)
		}
	}
}

func (c *claim) refresh(ctx context.Context) error {
	c.io.Lock()
	defer c.io.Unlock()
	r, err := c.store.Get(ctx, c.id)
	if err != nil {
		return err
	}
	if err := r.Fence(c.token); err != nil {
		return err
	}
	c.latest.Store(r)
	return nil
}

func (c *claim) Record() *session.Record { return c.latest.Load() }

// Update counts as a heartbeat.
func (c *claim) Update(ctx context.Context, change func(*session.Record) error) error {
	c.io.Lock()
	defer c.io.Unlock()
	r, err := c.catalog.Update(ctx, c.id, func(r *session.Record) error {
		if err := r.Fence(c.token); err != nil {
			return err
		}
		r.Claim.Heartbeat = clock.Wall()
		return change(r)
	})
	if err == nil {
		c.latest.Store(r)
	}
	return err
}

func (c *claim) Text(ctx context.Context, name session.Text) (string, error) {
	return c.store.Text(ctx, c.id, name)
}

func (c *claim) Now() session.Instant { return clock.Now() }

func (c *claim) observe(ctx context.Context, code ledger.Code, detail string) error {
	return c.Update(ctx, func(r *session.Record) error {
		r.Observe(clock.Wall(), code, detail)
		return nil
	})
}

func (c *claim) end(ctx context.Context, state session.State, failure *ledger.Error) error {
	return c.Update(ctx, func(r *session.Record) error { return r.End(state, clock.Now(), failure) })
}

// release gives up the claim. If that cannot be stored, the claim lapses with its process or its heartbeat.
func (c *claim) release(ctx context.Context) {
	c.cancel(nil)
	<-c.stopped
	if c.Record().State.Final() {
		return
	}
	_ = c.Update(ctx, func(r *session.Record) error {
		r.Claim.Void()
		return nil
	})
}
