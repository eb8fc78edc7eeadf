package likeness

import (
	"strings"
	"testing"
)

func TestOf(t *testing.T) {
	long := strings.Repeat("many words ", 2000)
	const code = "Do not run [this](https://example.com):\n\n```go\nreturn a\n```\nWhy?"
	for _, c := range []struct {
		name, shown, prompt string
		want                Degree
	}{
		{"the same", " What is\n2 + 2? ", "What is 2+2?", Whole},
		{"another number", "What is 2 + 3?", "What is 2 + 2?", Other},
		{"another sign", "Is 7 < 5?", "Is 7 > 5?", Other},
		{"a sign less", "Is 7 5?", "Is 7 * 5?", Other},
		{"a minus less", "Add 5", "Add -5", Other},
		{"another case", "polish it", "Polish it", Other},
		{"only signs", "???", "???", Whole},
		{"other signs", "!!!", "???", Other},
		{"another emoji", "Draw 🐈", "Draw 🐕", Other},
		{"words joined", "Add 12", "Add 1 2", Other},
		{"a word parted", "Add 1 2", "Add 12", Other},
		{"lines as elements", "Add 1\x1f2", "Add 1\n2", Whole},
		{"words added", "Name a fruit and a nut", "Name a fruit", Other},
		{"a short start", "What is", "What is love?", Other},
		{"another end of a long one", long + "clause 1", long + "clause 2", Other},
		{"a long start", long[:5000], long, Start},
		{"a start and an ellipsis", long[:500] + "… Show more", long, Cut},
		{"too short a start and an ellipsis", long[:50] + "…", long, Other},
		{"another start and an ellipsis", "x" + long[:500] + "…", long, Other},
		{"nothing yet", "", "Fix this", Incomplete},
		{"emphasis", "Be very brief, and\x1fcalm", "# Be **very** brief, and `calm`", Whole},
		{"emphasis around another word", "Be less brief", "Be **very** brief", Other},
		{"signs in a code span", "Is ab right", "Is `a*b` right", Other},
		{"a list and a quote", "eggs\x1fflour\x1fsalt", "1. eggs\n2. flour\n\n> - [ ] salt", Whole},
		{"a table", "a\x1fb\x1f1\x1f2", "| a | b |\n|---|:-:|\n| 1 | 2 |", Whole},
		{"another link's target", "Read [this](https://a.test/)", "Read [this](https://a.test/b)", Other},
		{"an autolink", "Read https://a.test now", "Read <https://a.test> now", Whole},
		{"escapes, entities and quotes", "a * b & “c”", `a \* b &amp; "c"`, Whole},
		{"maths by its source", "Solve x^2 and y", `Solve $x^2$ and \(y\)`, Whole},
		{"a price", "Is 5 or 6 more", "Is $5 or $6 more", Incomplete},
		{"emphasis in another dialect", "Be very brief", "Be **very **brief", Incomplete},
		{"tags dropped", "Sum up\x1fthe text", "Sum up\n\n<doc>\nthe text\n</doc>", Whole},
		{"code as typed", code, code, Whole},
		{"code drawn", "Do not run this: return a Why?", code, Whole},
		{"code with a label", "Do not run this: Golang return a Why?", code, Whole},
		{"code not drawn yet", "Do not run this: Why?", code, Incomplete},
		{"other code", "Do not run this: return -a Why?", code, Other},
		{"a word less beside code", "Do run this: return a Why?", code, Other},
		{"a word more after code", "Do not run this: return a Why? not", code, Other},
		{"a label with no code", "Fix Plaintext x = 1", "Fix\nx = 1", Other},
	} {
		if got := Of(c.shown, c.prompt); got != c.want {
			t.Errorf("%s: %d, want %d", c.name, got, c.want)
		}
	}
}

func FuzzOf(f *testing.F) {
	f.Add("1. [a](b)\n```go\nİ")
	f.Add("<div>\n$a$ \\* \xff")
	f.Fuzz(func(t *testing.T, prompt string) {
		if Of(prompt, prompt) != Whole {
			t.Error("a prompt is not itself")
		}
		if !strings.ContainsAny(prompt, "☃&") && Of(prompt+"☃", prompt) != Other {
			t.Error("a prompt is one with a sign more")
		}
	})
}
