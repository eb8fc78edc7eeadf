// Package store keeps sessions, events, leases and holds in SQLite or PostgreSQL,
// shared by any number of processes.
//
// Its invariant: a store that cannot be read is an error, never an empty store,
// and is never overwritten.
package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/webai-cli/webai/ledger"
)

// timeout bounds each operation, the wait for another process's lock included.
const timeout = 30 * time.Second

// Store connects on its first use, so a command that is refused before that leaves no trace.
type Store struct {
	// Channels are those on which each notable event is to be delivered.
	Channels []string

	name     string // for messages
	postgres bool
	file     *identity // of SQLite
	pooled   bool      // PostgreSQL is behind a pooler, so each transaction sets its own limit
	connect  func(ctx context.Context) (*sql.DB, error)

	mu sync.Mutex
	db *sql.DB
	// writing queues this process's writers, which SQLite would have poll for its lock.
	writing sync.Mutex
}

// Postgres reports whether the database is PostgreSQL.
func (s *Store) Postgres() bool { return s.postgres }

// DB opens the database, checks its format and migrates it, if that has not been done yet.
// It fails once its file has been deleted or replaced.
func (s *Store) DB(ctx context.Context) (*sql.DB, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db != nil {
		return s.db, s.file.check()
	}
	ctx, cancel := bounded(ctx)
	defer cancel()
	db, err := s.connect(ctx)
	if err != nil {
		return nil, s.explain(err, ledger.StoreUnreadable)
	}
	s.db = db
	return db, nil
}

// Close closes the database.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db == nil {
		return nil
	}
	return s.db.Close()
}

// bounded does not pass on the caller's cancellation, which would leave it in doubt whether a write was made.
func bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), timeout)
}

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// refusal carries an error of the caller's own through a transaction unchanged.
type refusal struct{ error }

func (s *Store) read(ctx context.Context, do func(context.Context, querier) error) error {
	db, err := s.DB(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := bounded(ctx)
	defer cancel()
	return s.explain(do(ctx, db), ledger.StoreUnreadable)
}

func (s *Store) write(ctx context.Context, do func(context.Context, *sql.Tx) error) error {
	db, err := s.DB(ctx)
	if err != nil {
		return err
	}
	if !s.postgres {
		s.writing.Lock()
		defer s.writing.Unlock()
	}
	ctx, cancel := bounded(ctx)
	defer cancel()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return s.explain(err, ledger.StoreWriteFailed)
	}
	defer func() { _ = tx.Rollback() }()
	if s.pooled {
		_, err = tx.ExecContext(ctx, `SET LOCAL `+idleSetting+` = '`+idleLimit+`'`)
	}
	if err == nil {
		err = do(ctx, tx)
	}
	if err == nil {
		err = tx.Commit()
	}
	if err == nil {
		err = s.file.check()
	}
	return s.explain(err, ledger.StoreWriteFailed)
}

// lock keeps other transactions that take the same name waiting. In SQLite each has the whole database.
func (s *Store) lock(ctx context.Context, tx *sql.Tx, name string) error {
	if !s.postgres {
		return nil
	}
	_, err := tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock(hashtextextended($1, 0))`, "webai "+name)
	return err
}

var errDamaged = errors.New("it is damaged")

func (s *Store) explain(err error, code ledger.Code) error {
	if own, ok := errors.AsType[refusal](err); ok {
		return own.error
	}
	if _, typed := errors.AsType[*ledger.Error](err); typed || err == nil {
		return err
	}
	if code = sqliteCode(err, code); code == ledger.StoreUnreadable || errors.Is(err, errDamaged) {
		return ledger.Fail(ledger.StoreUnreadable, "cannot read the store %s: %w", s.name, err)
	}
	return ledger.Fail(code, "cannot write to the store %s: %w", s.name, err)
}

// documents reads a column of JSON.
func documents[T any](ctx context.Context, db querier, query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var text []byte
		var value T
		if err := rows.Scan(&text); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(text, &value); err != nil {
			return nil, errors.Join(errDamaged, err)
		}
		all = append(all, value)
	}
	return all, rows.Err()
}

// document is JSON as a query's argument. The stored types always have a JSON form.
func document(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}
