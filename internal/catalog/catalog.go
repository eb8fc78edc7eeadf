// Package catalog is the stored sessions as one process sees them: it changes
// them, tells whoever follows them, and presents them as results. It needs no browser.
package catalog

import (
	"context"
	"sync"
	"time"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/artifact"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/proc"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/monitor"
	"github.com/webai-cli/webai/session"
)

const (
	// FollowPause is how soon a caller that follows another process sees its result, or its death.
	FollowPause = 200 * time.Millisecond
	// eventPause is how soon the events of another process are passed on.
	eventPause = 500 * time.Millisecond
)

// Catalog is safe for concurrent use.
type Catalog struct {
	store    *store.Store
	files    *artifact.Files
	node     string
	warnings []string // of the settings, for every result
	courier  courier

	mu      sync.Mutex
	changed chan struct{} // closed at this process's next write
}

// New returns the catalog of a store, as the named node sees it.
func New(config contract.Config, store *store.Store, files *artifact.Files, node string) *Catalog {
	c := &Catalog{store: store, files: files, node: node, warnings: config.Warnings, changed: make(chan struct{})}
	store.Channels = config.Notify.Channels()
	c.courier.notices = &monitor.Courier{Outbox: store, Sessions: c, Holds: store, Channels: store.Channels, Send: config.Notify.Send}
	return c
}

// Get reads the session with the whole id.
func (c *Catalog) Get(ctx context.Context, id string) (*session.Record, error) {
	return c.store.Get(ctx, id)
}

// Update is the one way by which a stored session changes.
func (c *Catalog) Update(ctx context.Context, id string, change func(*session.Record) error) (*session.Record, error) {
	var notable, wasQueued bool
	r, err := c.store.Update(ctx, id, func(r *session.Record) error {
		wasQueued = r.State == session.Queued
		err := change(r)
		notable = r.Notable()
		return err
	})
	if err != nil {
		return r, err
	}
	if wasQueued && r.State != session.Queued && len(r.Options.Attachments) > 0 {
		c.files.DropAttachments(id)
	}
	c.Announce()
	if notable {
		c.courier.wake()
	}
	return r, nil
}

// Observe adds to a session's ledger.
func (c *Catalog) Observe(ctx context.Context, id string, code ledger.Code, detail string) (*session.Record, error) {
	return c.Update(ctx, id, func(r *session.Record) error {
		r.Observe(clock.Wall(), code, detail)
		return nil
	})
}

// Announce wakes whoever in this process follows the store.
func (c *Catalog) Announce() {
	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.changed)
	c.changed = make(chan struct{})
}

// NextChange is to be taken before the read whose result it may outdate.
func (c *Catalog) NextChange() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.changed
}

// IsWatched reports whether a process that may be alive holds the session's claim.
func (c *Catalog) IsWatched(r *session.Record) bool {
	holder := r.Claim.Holder
	return r.Claim.Held() && (holder.Node != c.node || proc.Check(holder.Process) != proc.Gone)
}

// Await returns a session once it has ended, or as it stands when ctx ends. It only reads the store.
// With brief it leaves out the prompt, and the text of an open session.
func (c *Catalog) Await(ctx context.Context, id string, brief bool) contract.Result {
	for {
		changed := c.NextChange()
		r, err := c.store.Find(ctx, id)
		if err != nil {
			return c.Failure(err)
		}
		id = r.ID // Another session may become the last, or take the label.
		switch {
		case !r.State.Final() && ctx.Err() == nil:
		case !brief:
			return c.withPrompt(ctx, r)
		case r.State.Final() || r.Answer != nil:
			return c.Full(ctx, r)
		default:
			return c.Brief(r)
		}
		_ = clock.Await(ctx, changed, FollowPause) // One more read follows the end of ctx.
	}
}

// Events returns a session's events so far.
func (c *Catalog) Events(ctx context.Context, id string) ([]session.Event, error) {
	r, err := c.store.Find(ctx, id)
	if err != nil {
		return nil, err
	}
	return c.store.Events(ctx, r.ID, 0)
}

// Follow passes on a session's events after the given number, until it has ended
// or ctx has. It only reads the store, and drives nothing.
func (c *Catalog) Follow(ctx context.Context, id string, after int64, each func(session.Event)) error {
	for {
		changed := c.NextChange()
		interrupted := context.Cause(ctx)
		r, err := c.store.Find(ctx, id)
		if err != nil {
			return err
		}
		id = r.ID // Another session may become the last, or take the label.
		events, err := c.store.Events(ctx, r.ID, after)
		for _, event := range events {
			each(event)
			after = event.Seq
		}
		if err != nil || r.State.Final() {
			return err
		}
		if interrupted != nil {
			return interrupted
		}
		_ = clock.Await(ctx, changed, eventPause) // One more pass follows an interruption.
	}
}
