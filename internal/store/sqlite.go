package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/webai-cli/webai/ledger"
)

// SQLite returns the store in the file at an absolute path. The file is made on first use.
func SQLite(path string) *Store {
	s := &Store{name: path, file: &identity{path: path}}
	s.connect = func(ctx context.Context) (*sql.DB, error) {
		db, err := openSQLite(ctx, path)
		if err != nil {
			return nil, err
		}
		if err := s.file.note(); err != nil {
			return nil, errors.Join(err, db.Close())
		}
		return db, nil
	}
	return s
}

func openSQLite(ctx context.Context, path string) (*sql.DB, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err := exclusively(ctx, path, func() error { return create(ctx, path) }); err != nil {
			return nil, ledger.ErrorOf(fmt.Errorf("cannot create the store %s: %w", path, err), ledger.StoreWriteFailed)
		}
		info, err = os.Stat(path)
	}
	if err != nil {
		return nil, err
	}
	// SQLite would take an empty file for an empty store. Ours come into being whole.
	if info.Size() == 0 {
		return nil, fmt.Errorf("%w: the file is empty", errDamaged)
	}
	db, err := sql.Open("sqlite", dsn(path))
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(8)
	db.SetMaxIdleConns(8)
	var version int
	if err = db.QueryRowContext(ctx, `PRAGMA user_version`).Scan(&version); err == nil && version == 0 {
		err = errors.New("it is not a store of webai")
	}
	if err == nil {
		err = checkFormat(version)
	}
	if err == nil && version < Format {
		err = exclusively(ctx, path, func() error { return migrate(ctx, db, false) })
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// dsn makes every commit durable: the intent to submit must outlast a power cut.
func dsn(path string) string {
	u := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	return u.String() + "?mode=rw&_txlock=immediate&_pragma=busy_timeout(20000)&_pragma=synchronous(FULL)&_pragma=secure_delete(FAST)"
}

func exclusively(ctx context.Context, path string, do func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	lock := flock.New(path+".lock", flock.SetPermissions(0o600))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	return do()
}

// create builds the store under another name, so that no process ever sees half of one.
func create(ctx context.Context, path string) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	if _, err := os.Stat(path + "-wal"); err == nil {
		return ledger.Fail(ledger.StoreUnreadable, "%s is missing, but its log %[1]s-wal is there", path).Hint("Put the store back, or move its -wal and -shm files aside with it.")
	}
	draft := path + ".new"
	for _, suffix := range []string{"-journal", "-wal", "-shm"} {
		_ = os.Remove(draft + suffix)
	}
	if err := os.WriteFile(draft, nil, 0o600); err != nil {
		return err
	}
	db, err := sql.Open("sqlite", dsn(draft))
	if err != nil {
		return err
	}
	if err = migrate(ctx, db, false); err == nil {
		_, err = db.ExecContext(ctx, `PRAGMA journal_mode = WAL`)
	}
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// sqliteCode tells damage from a full disk, whichever operation met it.
func sqliteCode(err error, otherwise ledger.Code) ledger.Code {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return otherwise
	}
	switch code := failure.Code(); {
	case code&0xff == sqlite3.SQLITE_CORRUPT, code&0xff == sqlite3.SQLITE_NOTADB:
		return ledger.StoreUnreadable
	case code&0xff == sqlite3.SQLITE_FULL, code == sqlite3.SQLITE_IOERR_SHMSIZE, code == sqlite3.SQLITE_IOERR_WRITE:
		return ledger.StoreWriteFailed
	}
	return otherwise
}

// Check has the database look for damage. It reads all of it.
func (s *Store) Check(ctx context.Context) error {
	db, err := s.DB(ctx)
	if err != nil {
		return err
	}
	if s.postgres {
		return s.explain(db.PingContext(ctx), ledger.StoreUnreadable)
	}
	var verdict string
	if err = db.QueryRowContext(ctx, `PRAGMA quick_check(1)`).Scan(&verdict); err == nil && verdict != "ok" {
		err = fmt.Errorf("%w: %s", errDamaged, verdict)
	}
	return s.explain(err, ledger.StoreUnreadable)
}
