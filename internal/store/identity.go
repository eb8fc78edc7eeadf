package store

import (
	"errors"
	"io/fs"
	"os"
	"sync"

	"github.com/webai-cli/webai/ledger"
)

// identity tells whether a path still names the file that was opened. SQLite goes on writing to one that was deleted, and reports no error.
// It only ever stats the file, since closing a second descriptor would drop SQLite's locks.
type identity struct {
	path string

	mu     sync.Mutex
	opened fs.FileInfo // at its largest so far
	shrunk bool
}

func (i *identity) note() error {
	i.mu.Lock()
	defer i.mu.Unlock()
	var err error
	i.opened, err = os.Stat(i.path)
	return err
}

// check passes on a nil identity, which is that of PostgreSQL.
func (i *identity) check() error {
	if i == nil {
		return nil
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	now, err := os.Stat(i.path)
	fate := "replaced"
	switch {
	case errors.Is(err, fs.ErrNotExist):
		fate = "deleted"
	case err != nil:
		return ledger.Fail(ledger.StoreUnreadable, "cannot read the store: %w", err)
	case !os.SameFile(i.opened, now):
	case i.shrunk || now.Size() < i.opened.Size():
		i.shrunk = true // webai never shrinks it, so something was copied over it.
	default:
		i.opened = now
		return nil
	}
	return ledger.Fail(ledger.StoreUnreadable, "the store %s was %s while webai had it open", i.path, fate).
		Hint("Start webai again. Stop it before you restore, move or delete its home folder.")
}
