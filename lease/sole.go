package lease

import (
	"context"
	"errors"
	"slices"
)

// ErrNoTab says that the tab that was asked for is no longer leased.
var ErrNoTab = errors.New("the tab is no longer kept")

// AcquireSole is Acquire for a new conversation that will exist only in its tab.
func (p *Pool) AcquireSole(ctx context.Context, sessionID, vendor string) (Lease, error) {
	held, err := p.Acquire(ctx, sessionID, vendor, "")
	if err != nil {
		return held, err
	}
	held, marked, err := p.swap(ctx, held, func(l *Lease) { l.Sole, l.From = true, "" })
	if err == nil && !marked {
		err = errReservationLost
	}
	return held, err
}

// Borrow gives a session one certain Sole tab, within the limits. It fails with
// ErrFull for as long as another session holds that tab, and does not probe it.
func (p *Pool) Borrow(ctx context.Context, sessionID, vendor, targetID string) (Lease, error) {
	reservation, _, err := p.reserve(ctx, sessionID, vendor, true)
	if err != nil {
		return Lease{}, err
	}
	var taken Lease
	var refusal error
	err = p.Store.EditLeases(ctx, p.Key, func(leases []Lease) []Lease {
		leases = slices.DeleteFunc(leases, reservation.same)
		switch at := slices.IndexFunc(leases, func(l Lease) bool { return l.Sole && l.TargetID == targetID }); {
		case at < 0 || leases[at].State == Closing:
			refusal = ErrNoTab
		case !leases[at].idle():
			refusal = ErrFull
		default:
			p.giveTo(sessionID)(&leases[at])
			taken, refusal = leases[at], nil
		}
		return leases
	})
	if err != nil {
		return Lease{}, err
	}
	return taken, refusal
}

// Borrowed reports whether the tab holds the only copy of an earlier session's conversation.
func (l Lease) Borrowed() bool { return l.Sole && l.From != "" }

// GiveBack returns a borrowed tab, to which nothing was sent, to the session that had it before.
func (p *Pool) GiveBack(ctx context.Context, l Lease) error {
	_, _, err := p.swap(ctx, l, func(l *Lease) {
		l.SessionID, l.From = l.From, ""
		p.become(Released)(l)
	})
	return err
}
