package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/webai-cli/webai/internal/pglock"
	"github.com/webai-cli/webai/ledger"
)

// A node that freezes inside a transaction must not keep its locks from the others.
const (
	idleSetting = "idle_in_transaction_session_timeout"
	idleLimit   = "15s"
)

// Postgres returns the store in the database at a postgres:// URL.
func Postgres(url string) (*Store, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		return nil, ledger.Fail(ledger.Invalid, "the database URL is not valid: %w", err)
	}
	// A pooler may run each transaction on another connection, which has none of the named statements.
	if config.DefaultQueryExecMode == pgx.QueryExecModeCacheStatement {
		config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	s := &Store{name: config.Host + "/" + config.Database, postgres: true}
	s.connect = func(ctx context.Context) (*sql.DB, error) {
		db, limited, err := openLimited(ctx, config)
		if err != nil {
			return nil, err
		}
		s.pooled = !limited
		if err := pglock.Hold(ctx, db, "webai store", func() error { return migrate(ctx, db, true) }); err != nil {
			return nil, errors.Join(err, db.Close())
		}
		return db, nil
	}
	return s, nil
}

// openLimited reports whether every connection has the idle limit. PgBouncer refuses the setting, or drops it.
func openLimited(ctx context.Context, config *pgx.ConnConfig) (db *sql.DB, limited bool, err error) {
	withLimit := config.Copy()
	withLimit.RuntimeParams[idleSetting] = idleLimit
	db = openPool(withLimit)
	var limit string
	err = db.QueryRowContext(ctx, `SHOW `+idleSetting).Scan(&limit)
	if err == nil {
		return db, limit == idleLimit, nil
	}
	_ = db.Close()
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && strings.Contains(refusal.Message, idleSetting) {
		return openPool(config), false, nil
	}
	return nil, false, err
}

func openPool(config *pgx.ConnConfig) *sql.DB {
	db := stdlib.OpenDB(*config)
	db.SetMaxOpenConns(16)
	db.SetMaxIdleConns(8)
	return db
}
