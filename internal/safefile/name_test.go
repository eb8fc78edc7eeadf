package safefile

import (
	"path/filepath"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

func TestCleanName(t *testing.T) {
	for name, want := range map[string]string{
		"売上 2026.csv":                       "売上 2026.csv",
		"cafe\u0301.txt":                    "caf\u00E9.txt",
		"../../notes.txt":                   "notes.txt",
		`C:\Users\a\b.txt`:                  "b.txt",
		"folder/":                           "folder",
		"..":                                "file",
		"":                                  "file",
		".profile":                          "profile",
		"-rf. ":                             "rf",
		`a:b*c?"<>|.txt`:                    "a_b_c_____.txt",
		"a\u202Etxt\n.exe":                  "atxt.exe",
		"caf\xE9.txt":                       "caf_.txt",
		"con.txt":                           "_con.txt",
		"cone.txt":                          "cone.txt",
		"COM1":                              "_COM1",
		"COM10":                             "COM10",
		strings.Repeat("語", 99) + ".tar.gz": strings.Repeat("語", 64) + ".tar.gz",
	} {
		if got := CleanName(name); got != want {
			t.Errorf("CleanName(%q) = %q; want %q", name, got, want)
		}
	}
}

func FuzzCleanName(f *testing.F) {
	for _, seed := range []string{"../a.txt", "nul" + strings.Repeat(" ", 300) + "x", "e\x00\u0301", strings.Repeat("é.", 150)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		got := CleanName(name)
		if !filepath.IsLocal(got) || len(got) > maxName || !utf8.ValidString(got) || !norm.NFC.IsNormalString(got) ||
			strings.ContainsAny(got, `/\<>:"|?*`) || strings.ContainsFunc(got, unicode.IsControl) || isDevice(got) ||
			strings.ContainsAny(got[:1], ".- ") || strings.ContainsAny(got[len(got)-1:], ". ") || CleanName(got) != got {
			t.Fatalf("CleanName(%q) = %q", name, got)
		}
	})
}

func TestNamesKeepsFilesApart(t *testing.T) {
	var names Names
	for _, c := range [][2]string{
		{"data.csv", "data.csv"}, {"data.tsv", "data.tsv"}, {"DATA.csv", "DATA-2.csv"},
		{"data-2.csv", "data-2-2.csv"}, {"data.csv", "data-3.csv"},
		{"caf\u00E9", "caf\u00E9"}, {"cafe\u0301", "cafe\u0301-2"},
	} {
		if got := names.Take(c[0]); got != c[1] {
			t.Errorf("Take(%q) = %q; want %q", c[0], got, c[1])
		}
	}
}

func TestNumbered(t *testing.T) {
	for path, want := range map[string]string{
		"cat.png": "cat-2.png", "v1.0/cat": "v1.0/cat-2", "src.tar.gz": "src-2.tar.gz", ".env": ".env-2",
	} {
		if first, second := Numbered(path, 1), Numbered(path, 2); first != path || second != want {
			t.Errorf("%q is numbered %q, %q; want it unchanged, then %q", path, first, second, want)
		}
	}
}
