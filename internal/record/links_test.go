package record

import (
	"strings"
	"testing"
)

// expand keeps the tables short: @ is the sandbox's folder, and ´ a backtick.
var expand = strings.NewReplacer("@", "sandbox:/mnt/data/", "´", "`").Replace

func TestFileLinks(t *testing.T) {
	for text, want := range map[string]string{
		"[a](@a.csv), ![b](@d/b.png)":         "a.csv|d/b.png",
		"[a](@%EB%A7%A4%20x.csv)":             "매 x.csv",
		"[a](@100% a+b#1.csv)":                "100% a+b#1.csv",
		"([a](@a (1).csv)) (b)":               "a (1).csv",
		"[a](@a(1.csv) and [b](@b)":           "a(1.csv|b",
		`[a](@a\).csv "Title")`:               "a).csv",
		"[a]( <@a ).csv> )":                   "a ).csv",
		"<@a>\n\n[b]: @b 'Title'":             "a|b",
		"[a](@a\n) @b [c](https://c.test/c)":  "",
		"´[a](@a)´ [´b´](@b)":                 "b",
		"´ [a](@a)\n[b](@b) ´":                "a|b",
		"´´´\n[a](@a)\n´´´\n[b](@b)":          "b",
		"´´´´\n´´´\n[a](@a)\n´´´´\n[b](@b)":   "b",
		"1. ~~~\n   [a](@a)\n   ~~~\n[b](@b)": "b",
		"> ´´´\n> [a](@a)\n\n[b](@b)":         "b",
		"x\n\n    [a](@a)":                    "",
		"- x\n\n    [a](@a)":                  "a",
	} {
		text = expand(text)
		var got []string
		for _, l := range fileLinks(text) {
			got = append(got, strings.TrimPrefix(sandboxPath(text[l.start:l.end]), "/mnt/data/"))
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestRelink(t *testing.T) {
	to := map[string]string{expand("@a%20b"): "files/a (2)"}
	for text, want := range map[string]string{
		`[x](@a%20b "T") [y](<@a b>)`: `[x](files/a%20%282%29 "T") [y](<files/a%20%282%29>)`,
		"<@a%20b>":                    "[a (2)](files/a%20%282%29)",
		"´[x](@a%20b)´ [y](@a%20bc)":  "´[x](@a%20b)´ [y](@a%20bc)",
	} {
		if got := Relink(expand(text), to); got != expand(want) {
			t.Errorf("%q: got %q, want %q", text, got, expand(want))
		}
	}
}

func FuzzRelink(f *testing.F) {
	f.Add(expand("[a](@a (1).csv \"T\") <@b>\n> ´´´\n[c]: <@c> ´[d](@d)´ \\"))
	f.Fuzz(func(t *testing.T, text string) {
		if got := Relink(text, nil); got != text {
			t.Fatalf("with nothing to swap: got %q", got)
		}
		to := map[string]string{}
		for _, l := range fileLinks(text) {
			to[text[l.start:l.end]] = "saved"
		}
		if got := Relink(text, to); len(to) > 0 != (got != text) {
			t.Fatalf("with %d links: got %q", len(to), got)
		}
	})
}
