package batch

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/webai-cli/webai/internal/bundle"
	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/ledger"
)

// freezer copies the files of a batch, since a line may wait for hours and must upload what was there at the start.
type freezer struct {
	folder string
	copies map[string]string // by the original's path
}

// freezeFiles returns the lines with copies in place of their files, and a function that removes the copies.
func freezeFiles(lines []Item) (frozen []Item, remove func(), err error) {
	if !slices.ContainsFunc(lines, func(line Item) bool { return len(line.Request.Files) > 0 }) {
		return lines, func() {}, nil
	}
	folder, err := os.MkdirTemp("", "webai-batch-")
	if err != nil {
		return nil, nil, ledger.Fail(ledger.StoreWriteFailed, "keeping a copy of the batch's files: %w", err)
	}
	remove = func() { _ = os.RemoveAll(folder) }
	f := freezer{folder: folder, copies: map[string]string{}}
	for _, line := range lines {
		if line.Request.Files, err = f.copyAll(line.Request.Dir, line.Request.Files); err != nil {
			remove()
			return nil, nil, err
		}
		frozen = append(frozen, line)
	}
	return frozen, remove, nil
}

func (f freezer) copyAll(dir string, patterns []string) (copies []string, err error) {
	for _, pattern := range patterns {
		paths, err := bundle.Glob(dir, pattern)
		if err != nil {
			return nil, ledger.Fail(ledger.Invalid, "--file: %w", err)
		}
		for _, path := range paths {
			if err := f.copyOnce(path); err != nil {
				return nil, ledger.Fail(ledger.StoreWriteFailed, "keeping a copy of %s: %w", path, err)
			}
			copies = append(copies, f.copies[path])
		}
	}
	return copies, nil
}

// copyOnce gives each file a folder of its own, so that it keeps its name.
func (f freezer) copyOnce(path string) (err error) {
	if f.copies[path] == "" {
		f.copies[path], err = safefile.CopyNew(path, filepath.Join(f.folder, strconv.Itoa(len(f.copies))), filepath.Base(path))
	}
	return err
}
