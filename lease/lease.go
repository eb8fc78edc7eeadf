// Package lease says who owns which tab.
//
// Its invariants: no tab is held twice, and no living tab loses its lease while
// it is ours. A row is reserved before its tab is opened, marked closing before
// its tab is closed, and removed only by compare-and-swap. Nothing is closed or
// dropped on an unknown probe.
package lease

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/webai-cli/webai/cdp"
)

// State is what a lease's tab is used for.
type State string

// The states of a lease.
const (
	Waiting  State = "waiting"  // a place in the line for a tab
	Reserved State = "reserved" // its tab is being opened
	Active   State = "active"   // held by an open session
	Pooled   State = "pooled"   // its session is complete; the tab may be reused
	Released State = "released" // its session ended otherwise; the tab is closed by age
	Scratch  State = "scratch"  // opened for a moment by a check; closed by age if that crashed
	Closing  State = "closing"
)

// Lease ties a tab to a session, or to the pool. It has no process, and outlives them all.
type Lease struct {
	ID        string    `json:"id"`
	Browser   string    `json:"browser"`
	TargetID  string    `json:"targetId"`
	SessionID string    `json:"sessionId"` // the last one, if it is idle
	Vendor    string    `json:"vendor"`
	State     State     `json:"state"`
	Since     time.Time `json:"since"` // when it entered the state, or last asked for its turn
	// Showed is the URL that a pooled tab had when it was checked out, and has until its new session navigates it.
	Showed string `json:"showed,omitempty"`
	// From is the session that had the tab before this one, if any did.
	From string `json:"from,omitempty"`
	// Sole says that the tab holds the only copy of its conversation, so that only a follow-up may reuse it.
	Sole bool `json:"sole,omitempty"`
	// Parked says that its open session cannot get on, so that it does not count against the limits.
	Parked bool `json:"parked,omitempty"`
	// Unknown counts the sweeps in a row that could not tell whether the tab is open.
	Unknown      int       `json:"unknown,omitempty"`
	UnknownSince time.Time `json:"unknownSince,omitzero"`
}

func (l Lease) idle() bool { return l.State == Pooled || l.State == Released }

func (l Lease) busy() bool { return l.State == Reserved || (l.State == Active && !l.Parked) }

// same is the comparison of a compare-and-swap.
func (l Lease) same(other Lease) bool {
	return l.ID == other.ID && l.State == other.State && l.SessionID == other.SessionID &&
		l.TargetID == other.TargetID && l.Since.Equal(other.Since)
}

// Store keeps leases. When a session ends, the store sets its lease to Pooled
// or Released in the same transaction.
type Store interface {
	// Leases returns a browser's leases, oldest first; those of all browsers for the empty name.
	Leases(ctx context.Context, browser string) ([]Lease, error)
	// EditLeases replaces them by what edit returns, atomically for all processes.
	// An Active lease whose session has ended meanwhile is stored as Released.
	EditLeases(ctx context.Context, browser string, edit func([]Lease) []Lease) error
}

// Browser is what leases need of Chrome.
type Browser interface {
	cdp.Lister
	Open(ctx context.Context, url string) (string, error)
	CloseTab(ctx context.Context, id string) error
}

// Owner says whose an idle tab is by now.
type Owner int

// A tab that the user has navigated or typed in is Theirs.
const (
	OwnerUnknown Owner = iota
	Ours
	Theirs
)

// Limits bound the tabs of one browser.
type Limits struct {
	ActivePerVendor int
	Active          int
	PoolPerVendor   int
	Pool            int
	PoolTTL         time.Duration
}

// Pool holds the leases of one browser, and judges no other's.
type Pool struct {
	Store   Store
	Browser Browser
	Key     string // names the browser in the store
	Mark    string // tells this store's new tabs from those of another that shares the browser
	Limits  Limits
	// Inspect tells whose an idle lease's tab is, given the URL that it shows.
	Inspect func(ctx context.Context, l Lease, url string) Owner
	Now     func() time.Time
}

// Unused reports whether a tab still has the URL that it was opened with.
func (p *Pool) Unused(url string) bool { return strings.HasPrefix(url, p.markPrefix()) }

// markPrefix begins the first URL of each tab, by which a sweep finds a tab that was never recorded.
func (p *Pool) markPrefix() string { return "about:blank#webai-" + p.Mark + "-" }

// swap changes a lease only if it is still as it was read. A nil change removes it.
func (p *Pool) swap(ctx context.Context, old Lease, change func(*Lease)) (Lease, bool, error) {
	result, swapped := old, false
	err := p.Store.EditLeases(ctx, p.Key, func(leases []Lease) []Lease {
		at := slices.IndexFunc(leases, old.same)
		if swapped = at >= 0; !swapped {
			return leases
		}
		if change == nil {
			return slices.Delete(leases, at, at+1)
		}
		change(&leases[at])
		result = leases[at]
		return leases
	})
	return result, swapped && err == nil, err
}

func (p *Pool) become(state State) func(*Lease) {
	return func(l *Lease) { l.State, l.Since = state, p.Now() }
}

// Of returns the newest lease that names the session, if there is one with a tab.
func (p *Pool) Of(ctx context.Context, sessionID string) (Lease, bool, error) {
	leases, err := p.Store.Leases(ctx, p.Key)
	for _, l := range slices.Backward(leases) {
		if l.SessionID == sessionID && l.TargetID != "" && l.State != Closing {
			return l, true, nil
		}
	}
	return Lease{}, false, err
}

// Park sets whether an active lease is left out of the count against the limits.
func (p *Pool) Park(ctx context.Context, l Lease, parked bool) error {
	if l.Parked == parked {
		return nil
	}
	_, _, err := p.swap(ctx, l, func(l *Lease) { l.Parked = parked })
	return err
}

// Drop removes a lease and leaves its tab alone, for a tab that is gone or the user's.
func (p *Pool) Drop(ctx context.Context, l Lease) error {
	_, _, err := p.swap(ctx, l, nil)
	return err
}
