package provider

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/webai-cli/webai/session"
)

func TestRecognizes(t *testing.T) {
	const url, prompt, withCode = "https://claude.ai/chat/67630000-0000-4000-8000-00000000000a", "Is 7 > 5?", "Fix\n```\nx\n```"
	profile, long := builtInProfile(t, "claude"), strings.Repeat("many words ", 1000)
	named, older := session.Anchor{PromptID: "id"}, session.Anchor{Shown: "letters"}
	for _, c := range []struct {
		name, shown, prompt string
		anchor              session.Anchor
		since               []string
		want                bool
	}{
		{"its text", prompt, prompt, session.Anchor{}, nil, true},
		{"another sign", "Is 7 < 5?", prompt, session.Anchor{}, nil, false},
		{"its id and its text", prompt, prompt, named, nil, true},
		{"its id and another sign", "Is 7 < 5?", prompt, named, nil, false},
		{"its id and no text", "", prompt, named, nil, true},
		{"no id and no text", "", prompt, session.Anchor{}, []string{url}, false},
		{"cut by the page", long[:5000], long, session.Anchor{}, nil, true},
		{"no code yet, in the page of the submit", "Fix", withCode, session.Anchor{}, []string{url}, true},
		{"no code, in another page", "Fix", withCode, session.Anchor{}, nil, false},
		{"an older anchor", prompt, prompt, older, nil, true},
		{"an older anchor and another sign", "Is 7 < 5?", prompt, older, nil, false},
		{"an older anchor and another end", long + "b", long + "a", older, nil, false},
		{"an older anchor on a page that adds words", "You: " + prompt, prompt, older, nil, true},
	} {
		look := Look{Since: c.since, Turn: &Turn{PromptID: "id", Skeleton: c.shown}}
		if got := profile.Recognizes(look, c.anchor, url, c.prompt); got != c.want {
			t.Errorf("%s: %t", c.name, got)
		}
	}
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
