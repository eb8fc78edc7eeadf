package safefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
)

func put(t *testing.T, path, content string) Info {
	t.Helper()
	info, err := Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return info
}

func folder(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, e := range entries {
		data, _ := os.ReadFile(filepath.Join(dir, e.Name()))
		files[e.Name()] = string(data)
	}
	return files
}

func TestWriteIsAllOrNothing(t *testing.T) {
	for failure, want := range map[error]string{nil: "new", io.ErrUnexpectedEOF: "old"} {
		dir := t.TempDir()
		path := filepath.Join(dir, "sales.csv")
		put(t, path, "old")
		_, err := Write(path, func(w io.Writer) error {
			_, _ = io.WriteString(w, "new")
			for name, content := range folder(t, dir) {
				if strings.Contains(name, "sales") && content != "old" {
					t.Errorf("%s shows unfinished content", name)
				}
			}
			return failure
		})
		if got := folder(t, dir); !errors.Is(err, failure) || len(got) != 1 || got["sales.csv"] != want {
			t.Errorf("fill returned %v: got %v, %v; want only %q", failure, got, err, want)
		}
	}
}

func TestWriteDescribesAPrivateFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a", "b", "file")
	if got := put(t, path, "abc").SHA256; got != "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad" {
		t.Errorf("SHA256 = %s", got)
	}
	wrote := put(t, path, strings.Repeat("x", 100_000))
	read, err := Hash(path)
	if err != nil || !reflect.DeepEqual(wrote, read) || read.Size != 100_000 || len(read.Head) != 512 {
		t.Errorf("wrote %+v; read %+v, %v", wrote, read, err)
	}
	for path, want := range map[string]fs.FileMode{path: 0o600, filepath.Dir(path): 0o700} {
		if stat, _ := os.Stat(path); runtime.GOOS != "windows" && stat.Mode().Perm() != want {
			t.Errorf("%s has mode %v; want %v", path, stat.Mode(), want)
		}
	}
}

func TestCopyNewReusesOnlyAnIdenticalFile(t *testing.T) {
	src := filepath.Join(t.TempDir(), "src")
	put(t, src, "mine")
	for existing, want := range map[string]map[string]string{
		"mine": {"a.txt": "mine"},
		"hers": {"a.txt": "hers", "a-2.txt": "mine"},
	} {
		dir := t.TempDir()
		put(t, filepath.Join(dir, "a.txt"), existing)
		for range 2 {
			path, err := CopyNew(src, dir, "a.txt")
			if got := folder(t, dir); err != nil || !reflect.DeepEqual(got, want) || got[filepath.Base(path)] != "mine" {
				t.Errorf("over %q: %s, %v, leaving %v; want %v", existing, path, err, got, want)
			}
		}
	}
	if _, err := CopyNew(src, t.TempDir(), "../a.txt"); err == nil {
		t.Error("a name outside the folder was accepted")
	}
}

func TestCopyNewInARace(t *testing.T) {
	from, dir := t.TempDir(), t.TempDir()
	var copies sync.WaitGroup
	for i := range 4 {
		content := strconv.Itoa(i)
		src := filepath.Join(from, content)
		put(t, src, content)
		for range 3 {
			copies.Go(func() {
				path, err := CopyNew(src, dir, "a.txt")
				if got, _ := os.ReadFile(path); err != nil || string(got) != content {
					t.Errorf("%s holds %q, %v; want %q", path, got, err, content)
				}
			})
		}
	}
	copies.Wait()
	if got := folder(t, dir); len(got) != 4 {
		t.Errorf("got %v; want one file for each content", got)
	}
}

func TestIsDiskFull(t *testing.T) {
	for errno, want := range map[syscall.Errno]bool{syscall.ENOSPC: true, syscall.EDQUOT: true, syscall.EACCES: false} {
		if got := IsDiskFull(&fs.PathError{Op: "write", Err: errno}); got != want {
			t.Errorf("IsDiskFull(%v) = %v", errno, got)
		}
	}
}
