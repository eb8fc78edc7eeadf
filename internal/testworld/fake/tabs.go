package fake

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/lease"
)

// Leases is a [lease.Store] for one goroutine at a time.
type Leases struct{ All []lease.Lease }

// Leases returns a browser's leases, oldest first.
func (s *Leases) Leases(_ context.Context, browser string) ([]lease.Lease, error) {
	return slices.DeleteFunc(slices.Clone(s.All), func(l lease.Lease) bool { return browser != "" && l.Browser != browser }), nil
}

// EditLeases replaces them.
func (s *Leases) EditLeases(ctx context.Context, browser string, edit func([]lease.Lease) []lease.Lease) error {
	own, err := s.Leases(ctx, browser)
	s.All = append(slices.DeleteFunc(s.All, func(l lease.Lease) bool { return browser == "" || l.Browser == browser }), edit(own)...)
	slices.SortStableFunc(s.All, func(a, b lease.Lease) int { return strings.Compare(a.ID, b.ID) })
	return err
}

// ErrRefused stands for any failure to reach Chrome.
var ErrRefused = errors.New("connection refused")

// Browser is a [lease.Browser] for one goroutine at a time.
type Browser struct {
	List              []cdp.TabInfo
	ListErr, CloseErr error
	Lists, Opened     int
	Closed            []string
}

// Inject makes a probe of the tab give the verdict. For Unknown the tab is there, but the list cannot be read.
func (b *Browser) Inject(tab cdp.TabInfo, verdict cdp.Liveness) {
	b.Remove(tab.ID)
	if b.ListErr = nil; verdict == cdp.Unknown {
		b.ListErr = ErrRefused
	}
	if verdict != cdp.Gone {
		b.List = append(b.List, tab)
	}
}

// Remove is the user closing a tab.
func (b *Browser) Remove(id string) {
	b.List = slices.DeleteFunc(b.List, func(tab cdp.TabInfo) bool { return tab.ID == id })
}

// Tabs reads the list.
func (b *Browser) Tabs(context.Context) ([]cdp.TabInfo, error) {
	if b.Lists++; b.ListErr != nil {
		return nil, b.ListErr
	}
	return slices.Clone(b.List), nil
}

// Open works even while the list cannot be read, so that a test sees a tab that should not have been opened.
func (b *Browser) Open(_ context.Context, url string) (string, error) {
	b.Opened++
	id := fmt.Sprintf("new-%d", b.Opened)
	b.List = append(b.List, cdp.TabInfo{ID: id, URL: url})
	return id, nil
}

// CloseTab closes a tab.
func (b *Browser) CloseTab(_ context.Context, id string) error {
	if b.CloseErr == nil {
		b.Closed = append(b.Closed, id)
		b.Remove(id)
	}
	return b.CloseErr
}
