package provider

import (
	"strings"
	"testing"
)

func TestIDInPathQueryOrFragment(t *testing.T) {
	for _, c := range []struct{ pattern, address, want string }{
		{`^/c/([^/]+)$`, "/c/a1?x=1#y", "a1"},
		{`^/([^/]+)$`, "/?x=1#y", ""},
		{`^/c/(\w+)$|^/p\?chat=(\w+)$`, "/p?tab=1&chat=a1&rid=2", "a1"},
		{`^/c/(\w+)$|^/p\?chat=(\w+)$`, "/p?tab=1", ""},
		{`[?&]chat=([^&]*)`, "/?chat=a1", "a1"},
		{`[?&]chat=([^&]*)`, "/?chat=", ""},
		{`^/#/chat/(\w+)$`, "/?new=true#/chat/a1?x=1", "a1"},
		{`^/app/#/chat/(\w+)$`, "/app/#/chat/a1", "a1"},
		{`^/#/chat/(\w+)$`, "/#/settings", ""},
		{``, "/c/a1", ""},
	} {
		profile, err := overridden(t, "grok", "conversation = '"+c.pattern+"'")
		if err != nil {
			t.Fatalf("%s: %v", c.pattern, err)
		}
		if place, id := profile.Locate("https://grok.com" + c.address); id != c.want || (place == Conversation) != (id != "") {
			t.Errorf("%s finds %q in %s, want %q", c.pattern, id, c.address, c.want)
		}
	}
}

func TestPatternThatCanNeverMatch(t *testing.T) {
	for dead, sound := range map[string]string{
		`conversation = 'https://grok.com/c/(\w+)'`: `conversation = '/c/(\w+)'`,
		`conversation = '^c/(\w+)'`:                 `conversation = '(?i)^/C/(\w+)\b'`,
		`conversation = '^/c/(\w+)/$'`:              `conversation = '^/c/(\w+)/?$'`,
		`conversation = '^#/chat/(\w+)'`:            `conversation = '#/chat/(\w+)'`,
		`passing = '^/a$/b'`:                        `passing = '^/a$|/b'`,
		`api.submit.path = '/chat\?stream'`:         `api.submit.path = '/chat/$'`,
		`aliases.x.models = ['a^b']`:                `aliases.x.models = ['^a b']`,
	} {
		for _, text := range []string{dead, sound} {
			profile, err := overridden(t, "grok", text)
			if err == nil {
				err = profile.CheckPatterns()
			}
			if (err != nil) != (text == dead) || (err != nil && !strings.Contains(err.Error(), "can never match")) {
				t.Errorf("%s: %v", text, err)
			}
		}
	}
	for _, name := range Names("") {
		profile := builtInProfile(t, name)
		if err := profile.CheckPatterns(); err != nil {
			t.Error(err)
		}
	}
}
