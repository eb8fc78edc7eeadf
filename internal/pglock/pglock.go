// Package pglock lets one process at a time do something to a PostgreSQL database.
package pglock

import (
	"context"
	"database/sql"
)

// Hold calls do under the lock of that name. The lock is a transaction's and not a
// session's, which a pooler would leave on a connection that it then gives to others.
func Hold(ctx context.Context, db *sql.DB, name string, do func() error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	// The transaction is idle while do works on other connections, and a migration may be long.
	if _, err := tx.ExecContext(ctx, `SET LOCAL idle_in_transaction_session_timeout = '2min'`); err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock(hashtextextended($1, 0))`, name); err != nil {
		return err
	}
	return do()
}
