package provider

import "testing"

func TestIsAt(t *testing.T) {
	const one, two = "67630000-0000-4000-8000-00000000000a", "67630000-0000-4000-8000-00000000000b"
	for _, c := range []struct {
		vendor, destination, address string
		want                         bool
	}{
		{"claude", "/project/" + one, "/project/" + one + "/?x=1", true},
		{"claude", "/project/" + one, "/project/" + two, false},
		{"claude", "/project/" + one, "/new", false},
		{"claude", "/project/" + one, "/projects", false},
		{"claude", "/project/" + one, "/chat/" + one, false},
		{"claude", "/chat/" + one, "/chat/" + one, true},
		{"claude", "/chat/" + one, "/chat/" + two, false},
		{"claude", "/", "/new", true},
		{"claude", "/new", "/chat/" + one, false},
		{"chatgpt", "/g/g-p-68ab/project", "/g/g-p-68ab-my-notes/project", true},
		{"chatgpt", "/g/g-p-68ab-my-notes/project", "/g/g-p-68ac-my-notes/project", false},
		{"chatgpt", "/g/g-Xy12", "/", false},
		{"chatgpt", "/?model=a", "/", true},
		{"chatgpt", "/?model=a", "/?model=b", false},
		{"gemini", "/u/0/gem/abc", "/gem/abc", true},
		{"gemini", "/u/1/app", "/app", false},
		{"gemini", "/u/1/", "/u/1/app", true},
		{"grok", "/#/space/a", "/#/space/a", true},
		{"grok", "/#/space/a", "/#/", false},
	} {
		profile := builtInProfile(t, c.vendor)
		origin := "https://" + profile.home.Host
		if got := profile.isAt(origin+c.address, origin+c.destination); got != c.want {
			t.Errorf("%s, for %s at %s: %t", c.vendor, c.destination, c.address, got)
		}
	}
}
