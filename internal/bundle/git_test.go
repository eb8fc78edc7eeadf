package bundle

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestGitSaysWhatItIgnores(t *testing.T) {
	dir := tree(t, files{
		"config/git/ignore": "*.local\n",
		"repo/.gitignore":   "*.log\nbuild/\n",
		"repo/a.go":         "a", "repo/notes.local": "private", "repo/LOUD.LOG": "log",
		"repo/kept.log": "tracked", "repo/build/kept.txt": "tracked", "repo/build/out.txt": "built",
	})
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(dir, "config"))
	t.Setenv("HOME", dir)
	repo := filepath.Join(dir, "repo")
	for _, args := range []string{"init -q", "config core.ignorecase true", "add -f kept.log build/kept.txt"} {
		if output, err := exec.Command("git", append([]string{"-C", repo}, strings.Fields(args)...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v: %s", args, err, output)
		}
	}
	options := Options{Include: []string{"."}, Dir: repo}
	if got, want := outcome(options), ".gitignore a.go build/kept.txt kept.log | LOUD.LOG build/out.txt notes.local"; got != want {
		t.Errorf("with git: got %q, want %q", got, want)
	}
	t.Setenv("PATH", "")
	if got, want := outcome(options), ".gitignore LOUD.LOG a.go notes.local | build/ kept.log"; got != want {
		t.Errorf("without git: got %q, want %q", got, want)
	}
}
