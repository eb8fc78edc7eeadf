//go:build unix

package bundle

import (
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
)

func TestLinksAndSpecialFiles(t *testing.T) {
	for target, reason := range map[string]string{
		"a.go": "", "../outside.go": reasonOutside, ".env": reasonSecret, "z/private": reasonIgnored,
		".git/config": reasonGit, ".": reasonFolder, "missing": reasonBroken, "link": reasonBroken, "fifo": reasonSpecial,
	} {
		dir := filepath.Join(tree(t, files{
			"outside.go": "", "app/a.go": "", "app/.env": "", "app/.git/config": "",
			"app/z/.gitignore": "private", "app/z/private": "",
		}), "app")
		if err := syscall.Mkfifo(filepath.Join(dir, "fifo"), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(target, filepath.Join(dir, "link")); err != nil {
			t.Fatal(err)
		}
		b, err := Build(Options{Dir: dir, Include: []string{"."}})
		if err != nil {
			t.Fatal(err)
		}
		kept := slices.Contains(b.Files, File{Path: "link"})
		if kept != (reason == "") || !kept && !slices.Contains(b.Skipped, Skip{"link", reason}) ||
			!slices.Contains(b.Skipped, Skip{"fifo", reasonSpecial}) {
			t.Errorf("a link to %s: files %v, skipped %v", target, b.Files, b.Skipped)
		}
	}
}
