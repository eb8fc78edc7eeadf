// Package safefile writes files that are whole or absent, even after a crash,
// and makes names from a site safe to use on every platform.
package safefile

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

const headSize = 512

// Info describes a file's content.
type Info struct {
	Size   int64
	SHA256 string // lower-case hex
	Head   []byte // the first 512 bytes, to tell the type by
}

// Write replaces path with what fill writes, durably, making private parent
// folders as needed. An error from fill is returned as it is. No error leaves a
// partial or temporary file.
func Write(path string, fill func(io.Writer) error) (Info, error) {
	if isStream(path) {
		return Info{}, fmt.Errorf("%s is a device or a pipe, where a file is needed", path)
	}
	dir := filepath.Dir(path)
	if err := makeDirs(dir); err != nil {
		return Info{}, err
	}
	temp, info, err := writeTemp(dir, fill)
	if err != nil {
		return Info{}, err
	}
	if err := os.Rename(temp, path); err != nil {
		_ = os.Remove(temp)
		return Info{}, err
	}
	if err := syncDir(dir); err != nil {
		return Info{}, err
	}
	return info, nil
}

// isStream tells a path such as /dev/null or /dev/stdout, which a rename by root would replace for the whole machine.
func isStream(path string) bool {
	target, err := os.Stat(path)
	if err != nil || target.IsDir() {
		return false
	}
	if !target.Mode().IsRegular() {
		return true
	}
	// /dev/stdout leads to a regular file when the output is redirected.
	if entry, err := os.Lstat(path); err != nil || entry.Mode().IsRegular() {
		return false
	}
	return slices.ContainsFunc([]*os.File{os.Stdin, os.Stdout, os.Stderr}, func(stream *os.File) bool {
		open, err := stream.Stat()
		return err == nil && os.SameFile(open, target)
	})
}

// Hash describes the regular file at path.
func Hash(path string) (Info, error) {
	// Opening a FIFO would block for ever.
	if stat, err := os.Stat(path); err == nil && !stat.Mode().IsRegular() {
		return Info{}, fmt.Errorf("%s is not a regular file", path)
	}
	d := newDigest()
	if err := contentOf(path)(d); err != nil {
		return Info{}, err
	}
	return d.info(), nil
}

// writeTemp leaves the target's name out, so that a crash's leftover is never
// taken for the file.
func writeTemp(dir string, fill func(io.Writer) error) (string, Info, error) {
	f, err := os.CreateTemp(dir, ".~*.part")
	if err != nil {
		return "", Info{}, err
	}
	info, err := fillOrRemove(f, fill)
	return f.Name(), info, err
}

func fillOrRemove(f *os.File, fill func(io.Writer) error) (Info, error) {
	whole := false
	defer func() {
		if !whole {
			_ = f.Close()
			_ = os.Remove(f.Name())
		}
	}()
	d := newDigest()
	w := &stickyWriter{w: io.MultiWriter(f, d)}
	if err := fill(w); err != nil {
		return Info{}, err
	}
	if err := errors.Join(w.err, f.Sync(), f.Close()); err != nil {
		return Info{}, err
	}
	whole = true
	return d.info(), nil
}

// makeDirs syncs the parent of each new folder, or a crash could lose the
// folder along with the synced file in it.
func makeDirs(dir string) error {
	_, err := os.Stat(dir)
	parent := filepath.Dir(dir)
	if !errors.Is(err, fs.ErrNotExist) || parent == dir {
		return err
	}
	if err := makeDirs(parent); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return syncDir(parent)
}

// stickyWriter remembers a failed write, in case fill does not check.
type stickyWriter struct {
	w   io.Writer
	err error
}

func (s *stickyWriter) Write(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.w.Write(p)
	}
	return n, s.err
}

type digest struct {
	sum  hash.Hash
	size int64
	head []byte
}

func newDigest() *digest { return &digest{sum: sha256.New()} }

func (d *digest) Write(p []byte) (int, error) {
	d.size += int64(len(p))
	d.head = append(d.head, p[:min(len(p), headSize-len(d.head))]...)
	return d.sum.Write(p)
}

func (d *digest) info() Info {
	return Info{Size: d.size, SHA256: hex.EncodeToString(d.sum.Sum(nil)), Head: d.head}
}
