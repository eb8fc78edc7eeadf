package webai_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/ledger"
)

var updateDocs = flag.Bool("update", false, "write the tables of codes into docs/results.md")

func readDoc(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestDocsListEveryCode(t *testing.T) {
	t.Parallel()
	const heading = "\n## %s\n\n| Code | Meaning | Remedy |\n|---|---|---|\n"
	tables := map[bool]string{true: fmt.Sprintf(heading, "Errors"), false: fmt.Sprintf(heading, "Observations")}
	command := regexp.MustCompile(`webai (?:sessions|doctor|poll|login|lease|profile|models|adopt|status|serve|stop)(?: (?:resume|list|show|cleanup|ID|URL|VENDOR|--[a-z-]+))*|--[a-z-]+`)
	for _, d := range ledger.Definitions() {
		row := fmt.Sprintf("| `%s` | %s | %s |\n", d.Code, d.Meaning, d.Remedy)
		tables[d.Stage != ""] += command.ReplaceAllString(row, "`$0`")
	}
	have := readDoc(t, "docs/results.md")
	prose, _, _ := strings.Cut(have, "-->\n")
	want := prose + "-->\n" + tables[true] + tables[false]
	if *updateDocs {
		if err := os.WriteFile("docs/results.md", []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(want, have); diff != "" {
		t.Errorf("docs/results.md is out of date; run go test -run TestDocs -update . (-want +have):\n%s", diff)
	}
}

func TestDocsNameEverySettingAndField(t *testing.T) {
	t.Parallel()
	check := func(page, tag string, value any) {
		for field := range reflect.TypeOf(value).Fields() {
			name, _, _ := strings.Cut(field.Tag.Get(tag), ",")
			if !regexp.MustCompile("[`\"\\[\n]"+name+`\b`).MatchString(readDoc(t, page)) && name != "-" {
				t.Errorf("%s does not name %s", page, name)
			}
		}
	}
	check("docs/settings.md", "toml", webai.Config{})
	check("docs/settings.md", "toml", webai.TabLimits{})
	check("docs/unattended.md", "toml", webai.NotifyConfig{})
	check("docs/results.md", "json", webai.Result{})
}

func TestDocsNameOnlyFilesAndTestsThatExist(t *testing.T) {
	t.Parallel()
	var tests strings.Builder
	for _, pattern := range []string{"*_test.go", "*/*_test.go", "*/*/*_test.go", "*/*/*/*_test.go"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			tests.WriteString(readDoc(t, path))
		}
	}
	pages, _ := filepath.Glob("docs/*.md")
	for _, page := range append(pages, "README.md") {
		text := readDoc(t, page)
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)[#)]`).FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, link[1])
			}
		}
		for _, name := range regexp.MustCompile("`((?:Test|Benchmark|Fuzz)\\w+)`").FindAllStringSubmatch(text, -1) {
			if !strings.Contains(tests.String(), "func "+name[1]+"(") {
				t.Errorf("%s names %s, which does not exist", page, name[1])
			}
		}
	}
}
