package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

const request = `type Request struct{ Prompt string; size int }; func (Request) Check() {}`

// module writes a module with a root package and one other.
func module(t *testing.T, root, otherDir, other string) string {
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"go.mod":               {Data: []byte("module example.test/m\ngo 1.26")},
		"m.go":                 {Data: []byte("package m; " + root + "; func Send(Request) {}")},
		otherDir + "/other.go": {Data: []byte("package other; " + other)},
	})
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestAMoveBreaksOnlyIfTheTypeChanges(t *testing.T) {
	const kept, alias = "const Kept = 1; ", `import "example.test/m/other"; type Request = other.Request`
	released := module(t, request, "other", kept)
	for name, c := range map[string]struct{ root, dir, other, want string }{
		"moved":           {alias, "other", kept + request, ""},
		"field lost":      {alias, "other", kept + strings.Replace(request, "Prompt", "Text", 1), "Request.Prompt: removed"},
		"method lost":     {alias, "other", kept + strings.Replace(request, "Check", "check", 1), "Check: removed"},
		"not comparable":  {alias, "other", kept + strings.Replace(request, "size int", "size []int", 1), "comparable"},
		"constant lost":   {request, "other", "", "Kept: removed"},
		"package is gone": {request, "internal/other", kept, "example.test/m/other: removed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			breaks, err := breaksBetween(released, module(t, c.root, c.dir, c.other))
			if got := strings.Join(breaks, "\n"); err != nil || !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
		})
	}
}
