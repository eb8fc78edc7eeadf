package store

import (
	"context"
	"database/sql"

	"github.com/webai-cli/webai/session"
)

func holdOf(ctx context.Context, db querier, name string) (session.Hold, error) {
	holds, err := documents[session.Hold](ctx, db, `SELECT hold FROM holds WHERE name = $1`, name)
	if len(holds) == 0 {
		return session.Hold{}, err
	}
	return holds[0], err
}

// Hold reads a hold. One that was never set is the zero value.
func (s *Store) Hold(ctx context.Context, name string) (hold session.Hold, err error) {
	err = s.read(ctx, func(ctx context.Context, db querier) error {
		hold, err = holdOf(ctx, db, name)
		return err
	})
	return hold, err
}

// EditHold changes a hold in one transaction.
func (s *Store) EditHold(ctx context.Context, name string, edit func(*session.Hold)) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if err := s.lock(ctx, tx, "hold "+name); err != nil {
			return err
		}
		hold, err := holdOf(ctx, tx, name)
		if err != nil {
			return err
		}
		before := document(hold)
		if edit(&hold); document(hold) == before {
			return nil
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO holds (name, hold) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET hold = excluded.hold`, name, document(hold))
		return err
	})
}
