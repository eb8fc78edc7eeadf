package lease

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/oklog/ulid/v2"

	"github.com/webai-cli/webai/cdp"
)

// patience is how long a place in the line is kept for a sender that has stopped asking.
const patience = 10 * time.Second

var (
	// ErrFull says that it is not yet the session's turn. Asking again keeps its place in the line.
	ErrFull = errors.New("all tabs are in use")

	errReservationLost = errors.New("the tab's reservation ran out before it had opened")
)

// Acquire gives a session a tab within the limits: a pooled one of its vendor,
// by preference the one last used by the session named prefer, or else a new one.
func (p *Pool) Acquire(ctx context.Context, sessionID, vendor, prefer string) (Lease, error) {
	reservation, leases, err := p.reserve(ctx, sessionID, vendor, true)
	if err != nil {
		return Lease{}, err
	}
	pooled := slices.DeleteFunc(leases, func(l Lease) bool { return l.State != Pooled || l.Vendor != vendor || l.Sole })
	slices.SortStableFunc(pooled, func(a, b Lease) int {
		switch prefer {
		case a.SessionID:
			return -1
		case b.SessionID:
			return 1
		}
		return b.Since.Compare(a.Since)
	})
	if len(pooled) > 0 {
		census := cdp.TakeCensus(ctx, p.Browser)
		for _, candidate := range pooled {
			if taken, ok, err := p.checkOut(ctx, candidate, census.Probe(candidate.TargetID), reservation); ok || err != nil {
				return taken, err
			}
		}
	}
	return p.open(ctx, reservation)
}

// Reopen gives a new tab to a session that is under way, and so takes no heed
// of the limits. Without a session it opens a Scratch tab, for the caller to close.
func (p *Pool) Reopen(ctx context.Context, sessionID, vendor string) (Lease, error) {
	reservation, _, err := p.reserve(ctx, sessionID, vendor, false)
	if err != nil {
		return Lease{}, err
	}
	return p.open(ctx, reservation)
}

// reserve also returns the leases as it left them.
func (p *Pool) reserve(ctx context.Context, sessionID, vendor string, limited bool) (Lease, []Lease, error) {
	var mine Lease
	var all []Lease
	err := p.Store.EditLeases(ctx, p.Key, func(leases []Lease) []Lease {
		now := p.Now()
		leases = slices.DeleteFunc(leases, func(l Lease) bool { return l.State == Waiting && now.Sub(l.Since) > patience })
		at := slices.IndexFunc(leases, func(l Lease) bool { return l.State == Waiting && l.SessionID == sessionID })
		if at < 0 {
			at = len(leases)
			leases = append(leases, Lease{ID: ulid.Make().String(), Browser: p.Key, SessionID: sessionID, Vendor: vendor, State: Waiting})
		}
		if !limited || p.Limits.admit(leases, at) {
			p.become(Reserved)(&leases[at])
		} else if now.Sub(leases[at].Since) > patience/3 {
			leases[at].Since = now
		}
		mine, all = leases[at], slices.Clone(leases)
		return leases
	})
	if err == nil && mine.State == Waiting {
		err = ErrFull
	}
	return mine, all, err
}

// admit reports whether there is room for the waiting lease at the index, after those that waited longer.
func (limits Limits) admit(leases []Lease, at int) bool {
	total, byVendor := 0, map[string]int{}
	fits := func(l Lease) bool { return total < limits.Active && byVendor[l.Vendor] < limits.ActivePerVendor }
	for _, l := range leases {
		if l.busy() && l.SessionID != leases[at].SessionID {
			total++
			byVendor[l.Vendor]++
		}
	}
	for _, l := range leases[:at] {
		if l.State == Waiting && fits(l) {
			total++
			byVendor[l.Vendor]++
		}
	}
	return fits(leases[at])
}

// checkOut trades the reservation for a pooled tab, if that is alive and still ours.
func (p *Pool) checkOut(ctx context.Context, pooled Lease, probe cdp.Probe, reservation Lease) (Lease, bool, error) {
	switch probe.Liveness {
	case cdp.Unknown:
		return Lease{}, false, nil // skipped, and not marked dead
	case cdp.Gone:
		return Lease{}, false, p.Drop(ctx, pooled)
	case cdp.Alive:
	}
	switch p.Inspect(ctx, pooled, probe.URL) {
	case OwnerUnknown:
		return Lease{}, false, nil
	case Theirs:
		return Lease{}, false, p.Drop(ctx, pooled)
	case Ours:
	}
	var taken Lease
	err := p.Store.EditLeases(ctx, p.Key, func(leases []Lease) []Lease {
		at, reserved := slices.IndexFunc(leases, pooled.same), slices.IndexFunc(leases, reservation.same)
		if at < 0 || reserved < 0 {
			return leases
		}
		p.giveTo(reservation.SessionID)(&leases[at])
		leases[at].Showed = probe.URL
		taken = leases[at]
		return slices.Delete(leases, reserved, reserved+1)
	})
	return taken, taken.ID != "" && err == nil, err
}

func (p *Pool) giveTo(sessionID string) func(*Lease) {
	return func(l *Lease) {
		l.From, l.SessionID, l.Parked = l.SessionID, sessionID, false
		p.become(Active)(l)
	}
}

// Inherit passes the idle tab of an ended session to its successor, if it still has one.
func (p *Pool) Inherit(ctx context.Context, from, to string) (Lease, bool, error) {
	l, found, err := p.Of(ctx, from)
	if !found || !l.idle() {
		return Lease{}, false, err
	}
	return p.swap(ctx, l, p.giveTo(to))
}

func (p *Pool) open(ctx context.Context, reservation Lease) (Lease, error) {
	target, err := p.Browser.Open(ctx, p.markPrefix()+reservation.ID)
	// What follows must be stored even if the caller has given up by now.
	ctx = context.WithoutCancel(ctx)
	if err != nil {
		// Should the tab have opened after all, a sweep finds it by its mark.
		return Lease{}, errors.Join(err, p.Drop(ctx, reservation))
	}
	bound, ok, err := p.swap(ctx, reservation, func(l *Lease) {
		l.TargetID = target
		if p.become(Active)(l); l.SessionID == "" {
			l.State = Scratch
		}
	})
	if err == nil && !ok {
		err = errors.Join(errReservationLost, p.Browser.CloseTab(ctx, target))
	}
	return bound, err
}
