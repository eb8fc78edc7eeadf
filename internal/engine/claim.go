package engine

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/webai-cli/webai/internal/proc"
	"github.com/webai-cli/webai/session"
)

// checkEvery is how soon the holder of a claim notices a stop or an extension by another process.
const checkEvery = 2 * time.Second

var errClaimed = errors.New("another caller holds the session")

// sessionsOf is the store as the monitor writes to it.
type sessionsOf struct{ c *Engine }

func (s sessionsOf) Get(ctx context.Context, id string) (*session.Record, error) {
	return s.c.store.Get(ctx, id)
}

func (s sessionsOf) Update(ctx context.Context, id string, change func(*session.Record) error) (*session.Record, error) {
	return s.c.update(ctx, id, change)
}

// watched reports whether a process that may be alive holds the session's claim.
func (c *Engine) watched(r *session.Record) bool {
	return r.Claim.Held() && (r.Claim.Holder.Node != c.here.Node || proc.Check(r.Claim.Holder.Process) != proc.Gone)
}

// abandoned reports whether a heartbeat has been stale for one more interval, by the caller's own watch.
func abandoned(claim session.Claim, staleSince time.Time) bool {
	return !staleSince.IsZero() && time.Since(staleSince) > claim.Interval
}

// handle is a claim of this process. Losing it cancels its context.
type handle struct {
	c      *Engine
	id     string
	token  int64
	cancel context.CancelCauseFunc
	kept   chan struct{}

	io     sync.Mutex // orders reads and writes of the store, so that an older record never replaces a newer
	mu     sync.Mutex
	record *session.Record
}

// take takes the claim, if that is still the one in the record that the caller judged.
func (c *Engine) take(ctx context.Context, seen *session.Record) (*session.Record, error) {
	return c.update(ctx, seen.ID, func(r *session.Record) error {
		if r.State.Final() || r.Claim.Token != seen.Claim.Token {
			return errClaimed
		}
		r.Claim.Take(c.holder, wall(), time.Duration(c.config.Heartbeat))
		return nil
	})
}

// hold keeps up the heartbeat of a claim that was just taken, until release.
func (c *Engine) hold(ctx context.Context, r *session.Record) (*handle, context.Context) {
	ctx, cancel := context.WithCancelCause(ctx)
	h := &handle{c: c, id: r.ID, token: r.Claim.Token, cancel: cancel, kept: make(chan struct{}), record: r}
	go h.keep(ctx, r.Claim.Interval)
	return h, ctx
}

func (h *handle) keep(ctx context.Context, interval time.Duration) {
	defer close(h.kept)
	tick := min(interval, checkEvery)
	for await(ctx, nil, tick) == nil {
		var err error
		if wall().Sub(h.Record().Claim.Heartbeat) > interval-tick/2 {
			err = h.Update(ctx, func(*session.Record) error { return nil })
		} else {
			err = h.refresh(ctx)
		}
		// Any other error is left for the work's next write to meet and report.
		if lostClaim(err) {
			h.cancel(err)
		}
	}
}

func lostClaim(err error) bool {
	return errors.Is(err, session.ErrFenced) || errors.Is(err, session.ErrState) || errors.Is(err, errClaimed)
}

func (h *handle) refresh(ctx context.Context) error {
	h.io.Lock()
	defer h.io.Unlock()
	r, err := h.c.store.Get(ctx, h.id)
	if err == nil {
		if err = r.Fence(h.token); err == nil {
			h.set(r)
		}
	}
	return err
}

func (h *handle) set(r *session.Record) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.record = r
}

func (h *handle) Record() *session.Record {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.record
}

// Update counts as a heartbeat.
func (h *handle) Update(ctx context.Context, change func(*session.Record) error) error {
	h.io.Lock()
	defer h.io.Unlock()
	r, err := h.c.update(ctx, h.id, func(r *session.Record) error {
		if err := r.Fence(h.token); err != nil {
			return err
		}
		r.Claim.Heartbeat = wall()
		return change(r)
	})
	if err == nil {
		h.set(r)
	}
	return err
}

func (h *handle) Text(ctx context.Context, name session.Text) (string, error) {
	return h.c.store.Text(ctx, h.id, name)
}

func (h *handle) Now() session.Instant { return now() }

// release gives up the claim. If that cannot be stored, the claim lapses with its process or its heartbeat.
func (h *handle) release(ctx context.Context) {
	h.cancel(nil)
	<-h.kept
	if !h.Record().State.Final() {
		_ = h.Update(ctx, func(r *session.Record) error { r.Claim.Void(); return nil })
	}
}
