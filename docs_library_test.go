package webai_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestDocsShowTheCompiledExample(t *testing.T) {
	t.Parallel()
	asProgram := strings.NewReplacer("package webai_test", "package main", "func Example()", "func main()")
	want := asProgram.Replace(readDoc(t, "example_program_test.go"))
	_, rest, _ := strings.Cut(readDoc(t, "docs/library.md"), "```go\n")
	have, _, _ := strings.Cut(rest, "```")
	if diff := cmp.Diff(want, have); diff != "" {
		t.Errorf("docs/library.md differs from example_program_test.go (-want +have):\n%s", diff)
	}
}
