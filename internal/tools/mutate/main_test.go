package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestOnlyARedTestCounts(t *testing.T) {
	const source = "package m\nfunc open(n int) bool { return n > 0 }\n"
	root := t.TempDir()
	for name, content := range map[string]string{
		"go.mod":    "module m\n",
		"m.go":      source,
		"m_test.go": "package m\nimport \"testing\"\nfunc TestOpen(t *testing.T) { if open(0) { t.Fail() } }\nfunc TestRed(t *testing.T) { t.Fail() }\n",
	} {
		if err := os.WriteFile(filepath.Join(root, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	l := newLab(root, t.TempDir(), []mutation{{pkg: "."}})
	for _, c := range []struct{ old, new, test, complaint string }{
		{"n > 0", "true", "TestOpen", ""},
		{"n > 0", "n > 1", "TestOpen", "survived"},
		{"n > 9", "true", "TestOpen", "no longer applies"},
		{"n > 0", "n >", "TestOpen", "does not compile"},
		{"n > 0", "true", "TestRed", "does not pass without"},
		{"n > 0", "true", "TestMissing", "does not pass without"},
	} {
		red, err := l.try(mutation{file: "m.go", old: c.old, new: c.new, pkg: ".", test: c.test})
		if (err == nil && (c.complaint != "" || red != c.test)) || (err != nil && (c.complaint == "" || !strings.Contains(err.Error(), c.complaint))) {
			t.Errorf("%+v gave %q, %v", c, red, err)
		}
	}
	if after, err := os.ReadFile(filepath.Join(root, "m.go")); err != nil || string(after) != source {
		t.Errorf("the tree has changed: %q, %v", after, err)
	}
}

// Trying every mutation takes too long for CI, which checks here that none has gone stale.
func TestEveryMutationApplies(t *testing.T) {
	const root = "../../.."
	for _, m := range mutations {
		source, err := os.ReadFile(filepath.Join(root, m.file))
		if count := strings.Count(strings.ReplaceAll(string(source), "\r\n", "\n"), m.old); err != nil || count != 1 {
			t.Errorf("%s: %q occurs %d times in %s: %v", m.guard, m.old, count, m.file, err)
		}
		name, _, _ := strings.Cut(m.test, "/")
		tests, _ := filepath.Glob(filepath.Join(root, m.pkg, "*_test.go"))
		if !slices.ContainsFunc(tests, func(path string) bool {
			source, _ := os.ReadFile(path)
			return strings.Contains(string(source), "func "+name+"(")
		}) {
			t.Errorf("%s: %s has no %s", m.guard, m.pkg, name)
		}
	}
}
