//go:build unix

package safefile

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestWriteLeavesStreamsInPlace(t *testing.T) {
	dir := t.TempDir()
	if err := syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "plain"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	redirected, err := os.Create(filepath.Join(dir, "redirected"))
	if err != nil {
		t.Fatal(err)
	}
	defer redirected.Close()
	stdin := os.Stdin
	os.Stdin = redirected
	defer func() { os.Stdin = stdin }()

	for target, refused := range map[string]bool{"pipe": true, "redirected": true, "plain": false} {
		link := filepath.Join(dir, "link-to-"+target)
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
		_, err := Write(link, func(io.Writer) error { return nil })
		_, notLink := os.Readlink(link)
		if (err != nil) != refused || (notLink == nil) != refused {
			t.Errorf("%s: Write gave %v, and Readlink %v", target, err, notLink)
		}
	}
}
