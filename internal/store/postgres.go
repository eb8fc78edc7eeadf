package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/webai-cli/webai/ledger"
)

// Postgres returns the store in the database at a postgres:// URL.
func Postgres(url string) (*Store, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		return nil, ledger.Fail(ledger.Invalid, "the database URL is not valid: %w", err)
	}
	// A node that freezes inside a transaction must not keep its locks from the others.
	config.RuntimeParams["idle_in_transaction_session_timeout"] = "15s"
	return &Store{name: config.Host + "/" + config.Database, postgres: true, connect: func(ctx context.Context) (*sql.DB, error) {
		db := stdlib.OpenDB(*config)
		db.SetMaxOpenConns(16)
		db.SetMaxIdleConns(8)
		if err := migrate(ctx, db, true); err != nil {
			return nil, errors.Join(err, db.Close())
		}
		return db, nil
	}}, nil
}
