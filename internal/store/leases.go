package store

import (
	"context"
	"database/sql"
	"slices"

	"github.com/webai-cli/webai/lease"
	"github.com/webai-cli/webai/session"
)

// leasesOf reads all rows, which the limits on tabs keep few.
func leasesOf(ctx context.Context, db querier, browser string) ([]lease.Lease, error) {
	leases, err := documents[lease.Lease](ctx, db, `SELECT lease FROM leases ORDER BY id`)
	return slices.DeleteFunc(leases, func(l lease.Lease) bool { return browser != "" && l.Browser != browser }), err
}

// Leases returns a browser's leases, oldest first; those of all browsers for the empty name.
func (s *Store) Leases(ctx context.Context, browser string) (leases []lease.Lease, err error) {
	err = s.read(ctx, func(ctx context.Context, db querier) error {
		leases, err = leasesOf(ctx, db, browser)
		return err
	})
	return leases, err
}

// EditLeases replaces a browser's leases by what edit returns, in one transaction.
func (s *Store) EditLeases(ctx context.Context, browser string, edit func([]lease.Lease) []lease.Lease) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error { return s.editLeases(ctx, tx, browser, edit) })
}

func (s *Store) editLeases(ctx context.Context, tx *sql.Tx, browser string, edit func([]lease.Lease) []lease.Lease) error {
	if err := s.lock(ctx, tx, "leases"); err != nil {
		return err
	}
	leases, err := leasesOf(ctx, tx, browser)
	if err != nil {
		return err
	}
	stored := map[string]string{}
	for _, l := range leases {
		stored[l.ID] = document(l)
	}
	for _, l := range edit(leases) {
		if stored[l.ID] != document(l) {
			if err := putLease(ctx, tx, l); err != nil {
				return err
			}
		}
		delete(stored, l.ID)
	}
	for id := range stored {
		if _, err := tx.ExecContext(ctx, `DELETE FROM leases WHERE id = $1`, id); err != nil {
			return err
		}
	}
	return nil
}

func putLease(ctx context.Context, tx *sql.Tx, l lease.Lease) error {
	if l.State == lease.Active {
		r, err := byID(ctx, tx, l.SessionID)
		if err != nil {
			return err
		}
		if r != nil && r.State.Final() {
			l.State = lease.Released
		}
	}
	_, err := tx.ExecContext(ctx, `INSERT INTO leases (id, lease) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET lease = excluded.lease`, l.ID, document(l))
	return err
}

// release frees the leases of a session that has just ended. Only the tab of a complete one is pooled.
func (s *Store) release(ctx context.Context, tx *sql.Tx, r *session.Record) error {
	return s.editLeases(ctx, tx, "", func(leases []lease.Lease) []lease.Lease {
		for i := range leases {
			if l := &leases[i]; l.SessionID == r.ID && l.State == lease.Active {
				l.State, l.Since = lease.Released, r.EndedAt
				if r.State == session.Complete && l.TargetID == r.TargetID {
					l.State = lease.Pooled
				}
			}
		}
		// A tab that was opened for a reservation is found by its mark.
		return slices.DeleteFunc(leases, func(l lease.Lease) bool {
			return l.SessionID == r.ID && (l.State == lease.Waiting || l.State == lease.Reserved)
		})
	})
}
