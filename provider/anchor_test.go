package provider

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func TestResembles(t *testing.T) {
	long := strings.Repeat("many words ", 1000)
	for _, tc := range []struct {
		name, shown, prompt string
		want                bool
	}{
		{"the same letters", "Whatis22", "What is 2 + 2?", true},
		{"another number", "Whatis23", "What is 2 + 2?", false},
		{"a start of it", "Whatis", "What is love?", false},
		{"cut by the page", long[:5000], long, true},
		{"cut, and another text", "x" + strings.Repeat("other text ", 400), long, false},
		{"a link's target is gone", "Readthisandsumitup", "Read [this](https://a.test) and sum it up", true},
		{"other words around the link", "Skipthisandsumitup", "Read [this](https://a.test) and sum it up", false},
		{"list numbers are gone", "eggsflour", "1. eggs\n2. flour", true},
		{"a code block has a label", "FixPlaintextx1", "Fix\n```\nx = 1\n```", true},
		{"a label with no code block", "FixPlaintextx1", "Fix\nx = 1", false},
		{"nothing is shown", "", "Fix\nthis", false},
		{"nothing is shown of a short one", "", "a\nb", false},
		{"it has no letters", "", "???", true},
	} {
		if got := resembles(tc.shown, tc.prompt); got != tc.want {
			t.Errorf("%s: %t", tc.name, got)
		}
	}
}

func FuzzResembles(f *testing.F) {
	f.Add("1. [a](b)\n```go\nİ", "x")
	f.Add("", "\xff")
	f.Fuzz(func(t *testing.T, prompt, more string) {
		if !resembles(prompt, prompt) {
			t.Error("a prompt does not resemble itself")
		}
		longer := prompt + " " + more
		if added := len(letters(longer)) - len(letters(prompt)); added > 0 && len(longer) < shownEnough && !strings.Contains(prompt, "```") && resembles(longer, prompt) {
			t.Error("a prompt resembles one with more words")
		}
	})
}

func builtInProfile(t testing.TB, name string) *Profile {
	t.Helper()
	profile, err := Load(t.TempDir(), name)
	if err != nil {
		t.Fatal(err)
	}
	return profile
}

func TestLocate(t *testing.T) {
	const id = "67630000-0000-4000-8000-00000000000a"
	for _, tc := range []struct {
		vendor, url string
		place       Place
		id          string
	}{
		{"chatgpt", "https://chatgpt.com/c/" + id + "/?model=x#y", Conversation, id},
		{"chatgpt", "https://chatgpt.com/g/g-p-1/c/" + id, Conversation, id},
		{"chatgpt", "https://chatgpt.com/c/WEB:" + id, Passing, ""},
		{"chatgpt", "https://chatgpt.com/c/local-chatgpt%3A" + id, Passing, ""},
		{"chatgpt", "https://chatgpt.com", Passing, ""},
		{"chatgpt", "https://chatgpt.com/share/" + id, OnSite, ""},
		{"chatgpt", "https://chatgpt.com/auth/login", SignIn, ""},
		{"chatgpt", "https://chatgpt.com/authors", OnSite, ""},
		{"chatgpt", "https://auth.openai.com.example.test/", Elsewhere, ""},
		{"chatgpt", "https://chatgpt.com@example.test/c/" + id, Elsewhere, ""},
		{"chatgpt", "http://chatgpt.com/c/" + id, Elsewhere, ""},
		{"chatgpt", "about:blank", Nowhere, ""},
		{"chatgpt", "chrome-error://chromewebdata/", Nowhere, ""},
		{"gemini", "https://gemini.google.com/u/1/app/0a1b", Conversation, "0a1b"},
		{"gemini", "https://gemini.google.com/u/1/app", Passing, ""},
		{"grok", "https://grok.com/c/" + id + "?rid=1", Conversation, id},
		{"claude", "https://claude.ai/chat/" + id, Conversation, id},
		{"claude", "https://claude.ai/login?returnTo=/new", SignIn, ""},
	} {
		if place, id := builtInProfile(t, tc.vendor).Locate(tc.url); place != tc.place || id != tc.id {
			t.Errorf("%s is place %d with the id %q, want %d and %q", tc.url, place, id, tc.place, tc.id)
		}
	}
}

func FuzzLocate(f *testing.F) {
	profile := builtInProfile(f, "gemini")
	f.Add("https://gemini.google.com/app/0a")
	f.Add("https://gemini.google.com%2f@x/app/%30a")
	f.Fuzz(func(t *testing.T, url string) {
		place, id := profile.Locate(url)
		if (place == Conversation) != (id != "") || (id != "" && !profile.Shows(url, "https://gemini.google.com/app/"+id)) {
			t.Errorf("place %d with the id %q", place, id)
		}
	})
}

const plucked = `{"a": [{"id": "x", "parts": ["p", 1, "q"]}, {"id": "y"}, null], "n": 3}`

func TestPluck(t *testing.T) {
	for path, want := range map[string][]string{
		"a.0.id": {"x"}, "a.*.id": {"x", "y"}, "a.*.parts.*": {"p", "q"}, "a.9.id": nil, "a.-1.id": nil, "a": nil, "n": nil, "a.0.id.more": nil, "": nil,
	} {
		if got := pluckText(plucked, path); !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", path, got, want)
		}
	}
}

func FuzzPluck(f *testing.F) {
	f.Add(plucked, "a.*.parts.*")
	f.Add(`{"":{"":"x"}`, "..")
	f.Fuzz(func(t *testing.T, text, path string) {
		var value any
		_ = json.Unmarshal([]byte(text), &value)
		for _, found := range pluckText(text, path) {
			if !slices.Contains(leaves(value), found) {
				t.Errorf("%q is not in the document", found)
			}
		}
	})
}
