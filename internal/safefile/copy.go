package safefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// CopyNew copies src into dir as name and returns the copy's path. It overwrites
// nothing: an identical file of that name is reused, and any other moves the
// copy on to name-2, name-3 and so on.
func CopyNew(src, dir, name string) (string, error) {
	if name != filepath.Base(name) || name == "." || !filepath.IsLocal(name) {
		return "", fmt.Errorf("cannot copy to %q: it is not a plain file name", name)
	}
	want, err := Hash(src)
	if err != nil {
		return "", err
	}
	dir = filepath.Clean(dir)
	if err := makeDirs(dir); err != nil {
		return "", err
	}
	temp := ""
	defer func() {
		if temp != "" {
			_ = os.Remove(temp)
		}
	}()
	for n := 1; ; n++ {
		path := filepath.Join(dir, Numbered(name, n))
		if _, err := os.Lstat(path); err != nil {
			if temp == "" {
				if temp, _, err = writeTemp(dir, contentOf(src)); err != nil {
					return "", err
				}
			}
			if err := publish(temp, path); err == nil {
				return path, syncDir(dir)
			} else if !errors.Is(err, fs.ErrExist) {
				return "", err
			}
		}
		if holds(path, want) {
			return path, nil
		}
	}
}

// publish gives temp's content the name path, or fails with fs.ErrExist.
func publish(temp, path string) error {
	err := os.Link(temp, path)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// FAT and some network shares have no hard links.
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = fillOrRemove(f, contentOf(temp))
	return err
}

func holds(path string, want Info) bool {
	stat, err := os.Lstat(path)
	if err != nil || !stat.Mode().IsRegular() || stat.Size() != want.Size {
		return false
	}
	got, err := Hash(path)
	return err == nil && got.SHA256 == want.SHA256
}

func contentOf(path string) func(io.Writer) error {
	return func(w io.Writer) error {
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		defer f.Close()
		_, err = io.Copy(w, f)
		return err
	}
}
