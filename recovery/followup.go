package recovery

import (
	"context"
	"errors"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/lease"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

// Starter leads a queued session to the tab that its prompt is typed in.
type Starter struct {
	Pool    *lease.Pool
	Browser *cdp.Browser
	Profile *provider.Profile
	// Get reads a session from the store.
	Get func(ctx context.Context, id string) (*session.Record, error)
}

// Acquire leases a tab, or fails with lease.ErrFull. For a follow-up in a nameless conversation only that one's tab will do.
func (s Starter) Acquire(ctx context.Context, r *session.Record) (lease.Lease, error) {
	if !r.Nameless {
		return s.Pool.Acquire(ctx, r.ID, r.Vendor, r.Parent)
	}
	if r.Parent == "" {
		return s.Pool.AcquireSole(ctx, r.ID, r.Vendor)
	}
	parent, err := s.Get(ctx, r.Parent)
	if err != nil {
		return lease.Lease{}, err
	}
	if cdp.ProbeTabAlive(ctx, s.Browser, parent.TargetID).Liveness == cdp.Gone {
		return lease.Lease{}, s.Profile.Lost("its tab was closed")
	}
	held, err := s.Pool.Borrow(ctx, r.ID, r.Vendor, parent.TargetID)
	if errors.Is(err, lease.ErrNoTab) {
		return held, s.Profile.Lost("its tab is no longer kept")
	}
	return held, err
}

// Prepare attaches to the leased tab, and leaves it one click from sending. It also returns the page beside an error.
func (s Starter) Prepare(ctx context.Context, held lease.Lease, draft provider.Draft) (*provider.Page, provider.Prepared, error) {
	page, err := provider.Attach(ctx, s.Browser, held.TargetID, s.Profile)
	if errors.Is(err, cdp.ErrCrashed) && held.Borrowed() {
		err = s.Profile.Lost("its tab has crashed")
	}
	if err != nil {
		return nil, provider.Prepared{}, err
	}
	var prepared provider.Prepared
	switch {
	case held.Borrowed():
		var last *session.Record
		if last, err = s.Get(ctx, held.From); err == nil {
			prepared, err = page.PrepareAfter(ctx, last, draft)
		}
	case held.Sole && !s.Profile.Nameless():
		// On a site with URLs, only a temporary chat begins in a tab that it cannot leave.
		prepared, err = page.PrepareTemporary(ctx, draft)
	case s.isCurrent(ctx, held, draft.URL):
		prepared, err = page.PrepareInPlace(ctx, draft)
	default:
		prepared, err = page.Prepare(ctx, draft)
	}
	return page, prepared, err
}

// isCurrent reports whether a pooled tab shows the conversation as a new load would.
// A tool may have stayed switched on, and a second tab may have added turns that this one lacks.
func (s Starter) isCurrent(ctx context.Context, held lease.Lease, conversation string) bool {
	if !s.Profile.Shows(held.Showed, conversation) {
		return false
	}
	last, err := s.Get(ctx, held.From)
	if err != nil || last.Chosen.Tool != "" {
		return false
	}
	tabs, err := s.Browser.Tabs(ctx)
	for _, tab := range tabs {
		if tab.ID != held.TargetID && s.Profile.Shows(tab.URL, conversation) {
			return false
		}
	}
	return err == nil
}
