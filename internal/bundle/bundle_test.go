package bundle

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type files map[string]string

func tree(t *testing.T, content files) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range content {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// outcome is "files | skipped", or the error.
func outcome(o Options) string {
	b, err := Build(o)
	if err != nil {
		return err.Error()
	}
	var words []string
	for _, f := range b.Files {
		words = append(words, f.Path)
	}
	words = append(words, "|")
	for _, s := range b.Skipped {
		words = append(words, s.Path)
	}
	return strings.Join(words, " ")
}

func TestSelection(t *testing.T) {
	dir := tree(t, files{
		".git/info/exclude": "local.txt\n", ".git/config": "",
		".gitignore": "\uFEFF*.log\r\ndist/\r\n", ".env": "A=1",
		"main.go": "", "local.txt": "", "dist/a.js": "", "dist/b/c.js": "",
		"src/.gitignore": "!keep.log\n/gen.go\n", "src/gen.go": "", "src/keep.log": "", "src/run.log": "",
		"src/[id]/gen.go": "", "src/[id]/a_test.go": "",
	})
	for _, c := range []struct{ from, include, exclude, want string }{
		{"", ".", "", ".gitignore main.go src/.gitignore src/[id]/a_test.go src/[id]/gen.go src/keep.log | .env dist/ local.txt src/gen.go src/run.log"},
		{"src", "*.log", "", "keep.log | run.log"},
		{"src", "*.log run.log", "", "keep.log run.log |"},
		{"src", "run.log *.log", "", "keep.log run.log |"},
		{"src", "../*.go", "", "../main.go |"},
		{"", "*.go ./main.go", "", "main.go |"},
		{"", "**/*.go", "", "main.go src/[id]/a_test.go src/[id]/gen.go | dist/ src/gen.go"},
		{"", "**/*.go", "*_test.go", "main.go src/[id]/gen.go | dist/ src/[id]/a_test.go src/gen.go"},
		{"", "**/*.go", "src/", "main.go | dist/ src/"},
		{"", "**/*.go", "src/**", "main.go | dist/ src/"},
		{"", "**/*.go", "src/[id]", "main.go | dist/ src/[id]/ src/gen.go"},
		{"", "main.go src/keep.log", "src", "main.go | src/keep.log"},
		{"", "src/[id]/g*.go", "", "src/[id]/gen.go |"},
		{"", "{main.go,src/keep.log}", "", "main.go src/keep.log | dist/"},
		{"", "dist", "", "dist/a.js dist/b/c.js |"},
		{"", "dist/*", "", "dist/a.js dist/b/c.js |"},
		{"", "dist", "b/*.js", "dist/a.js | dist/b/c.js"},
		{"", "main.go .env*", "", "main.go | .env"},
		{"", "main.go .env", "", ".env main.go |"},
	} {
		o := Options{Dir: filepath.Join(dir, c.from), Include: strings.Fields(c.include), Exclude: strings.Fields(c.exclude)}
		if got := outcome(o); got != c.want {
			t.Errorf("%q without %q:\n got %s\nwant %s", c.include, c.exclude, got, c.want)
		}
	}
	for include, says := range map[string]string{
		"main.go **/*.rs": `no file matches "**/*.rs"`,
		"mian.go":         `no file matches "mian.go"`,
		"main.go/x":       "no file matches",
		"[a":              "not a valid glob",
		".git/config":     "never sent",
		"*.txt":           "local.txt (ignored by git)",
		"":                "no context",
	} {
		if got := outcome(Options{Dir: dir, Include: strings.Fields(include)}); !strings.Contains(got, says) {
			t.Errorf("%q: got %s; want %s", include, got, says)
		}
	}
}

func TestRulesStopAtTheRepository(t *testing.T) {
	for marker, want := range map[string]string{"app/.git/HEAD": "app/a.go app/a.log |", ".git/HEAD": "app/a.go | app/a.log"} {
		dir := tree(t, files{marker: "", ".gitignore": "*.log", "app/a.go": "", "app/a.log": ""})
		if got := outcome(Options{Dir: dir, Include: []string{"app"}}); got != want {
			t.Errorf("with %s: got %s; want %s", marker, got, want)
		}
	}
}

func TestAWorktreeSharesItsRepositorysExcludes(t *testing.T) {
	dir := tree(t, files{
		"main/.git/info/exclude": "*.log", "main/.git/worktrees/w/commondir": "../..\n",
		"w/.git": "gitdir: ../main/.git/worktrees/w\n", "w/a.go": "", "w/a.log": "",
	})
	if got := outcome(Options{Dir: dir, Include: []string{"w"}}); got != "w/a.go | w/a.log" {
		t.Error(got)
	}
}

func TestWhatIsLeftOut(t *testing.T) {
	header, body := "-----BEGIN PRIVATE"+" KEY-----", strings.Repeat("A", 64)
	for _, c := range []struct{ name, content, reason string }{
		{"parse.go", `const header = "` + header + `"`, ""},
		{"account.json", `{"key": "` + header + `\n` + body + `"}`, reasonSecret},
		{"id_ed25519.pub", "", ""},
		{"id_ed25519", "", reasonSecret},
		{"credentials.go", "", ""},
		{"credentials.json", "", reasonSecret},
		{".ENV.local", "", reasonSecret},
		{"app/config", "", ""},
		{".kube/config", "", reasonSecret},
		{"wide.txt", "\xFF\xFEa\x00", ""},
		{"huge.bin", strings.Repeat("\x00\x01\x02", 100_000), reasonBinary},
		{"legacy.txt", "caf\xE9", "cannot decode"},
	} {
		b, err := Build(Options{Dir: tree(t, files{"a": "", c.name: c.content}), Include: []string{"."}, MaxBytes: 1000})
		if err != nil {
			t.Fatal(err)
		}
		if kept := len(b.Skipped) == 0; kept != (c.reason == "") || !kept && !strings.HasPrefix(b.Skipped[0].Reason, c.reason) {
			t.Errorf("%s: skipped %v; want %q", c.name, b.Skipped, c.reason)
		}
	}
}

func TestTextAndLimit(t *testing.T) {
	const want = "## File: a.md\n\n`````md\n````\n`````\n\n## File: b\n\n```\nhé\n```\n"
	o := Options{Dir: tree(t, files{"b": "\xFF\xFEh\x00\xE9\x00", "a.md": "````\r\n"}), Include: []string{"."}, MaxBytes: int64(len(want))}
	b, err := Build(o)
	if err != nil || b.Text != want || b.Bytes != o.MaxBytes || b.Files[1] != (File{"b", 3, 2}) {
		t.Fatalf("got %+v, %v", b, err)
	}
	for _, o.MaxBytes = range []int64{o.MaxBytes - 1, 2} {
		if _, err := Build(o); !errors.Is(err, ErrTooLarge) || !strings.Contains(err.Error(), "a.md") {
			t.Errorf("with a limit of %d: %v", o.MaxBytes, err)
		}
	}
}

func TestGlob(t *testing.T) {
	dir := tree(t, files{"[a].txt": "", "a.txt": "", "b.txt": "", ".c.txt": "", "d.txt/e.txt": ""})
	for pattern, want := range map[string]string{
		"[a].txt": "[a].txt", "[b].txt": "b.txt", ".c*": ".c.txt",
		"*.txt": "[a].txt a.txt b.txt", "**/[b-e].txt": "b.txt d.txt/e.txt",
		filepath.Join(dir, "a.*"): "a.txt",
		"d.txt":                   "", "*.pdf": "", "": "",
	} {
		got, err := Glob(dir, pattern)
		for i := range got {
			got[i] = relative(dir, got[i])
		}
		if strings.Join(got, " ") != want || (err != nil) != (want == "") {
			t.Errorf("Glob(%q) = %v, %v; want %q", pattern, got, err, want)
		}
	}
}

func TestANamedEncodingReadsWhatIsOtherwiseLeftOut(t *testing.T) {
	o := Options{Dir: tree(t, files{"bare": "h\x00\xE9\x00", "marked": "\uFEFFok"}), Include: []string{"."}}
	b, err := Build(o)
	if err != nil || len(b.Skipped) != 1 || !strings.Contains(b.Skipped[0].Reason, "--encoding utf-16le") {
		t.Fatalf("not named: got %+v, %v", b, err)
	}
	o.Encoding = "utf-16le"
	b, err = Build(o)
	if err != nil || !strings.Contains(b.Text, "\nhé\n") || !strings.Contains(b.Text, "\nok\n") {
		t.Errorf("named: got %+v, %v", b, err)
	}
}
