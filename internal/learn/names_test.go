package learn

import (
	"testing"

	"github.com/webai-cli/webai/provider"
)

func TestConversationPattern(t *testing.T) {
	const site, uuid = "https://chat.example.test", "0b5c1f0e-8f1d-4c57-9f55-3a1c2f7e9d10"
	for _, c := range []struct{ start, conversation, id, other string }{
		{"/", "/c/" + uuid, uuid, "/c/local-" + uuid},
		{"/chat/new", "/chat/Xk29fjQ1", "Xk29fjQ1", "/chat/settings/Xk29fjQ1"},
		{"/w/4711", "/w/4711/t/12", "12", "/w/4711/t/new"},
		{"/?lang=de", "/?lang=de&thread=a81f3c", "a81f3c", "/?lang=a81f3c"},
		{"/#/", "/#/chat/" + uuid, uuid, "/#/settings"},
		{"/", "/#chat=a81f3c", "a81f3c", "/#top"},
		{"/", "/chat", "", ""},
		{"/s/a81f3c", "/s/a81f3c", "", ""},
	} {
		pattern := conversationPattern(site+c.start, site+c.conversation, site+c.conversation)
		_, profile, err := file{vendor: "app"}.with(changes{
			{New: site + c.start, path: []string{"home"}},
			{New: pattern, path: []string{"conversation"}},
			{New: map[string]string{"composer": "a", "prompt": "a", "answer": "a", "body": "a", "finished": "a"}, path: []string{"layouts", "current"}},
		})
		if err != nil {
			t.Errorf("%s: %v", c.conversation, err)
			continue
		}
		_, id := profile.Locate(site + c.conversation)
		start, _ := profile.Locate(site + c.start)
		other, _ := profile.Locate(site + c.other)
		if id != c.id || start == provider.Conversation || other == provider.Conversation {
			t.Errorf("%s: the pattern %s finds %q, want %q, and none in %s or %s", c.conversation, pattern, id, c.id, c.start, c.other)
		}
	}
}

func TestPrefersWhatLasts(t *testing.T) {
	for want, attributes := range map[string]map[string]string{
		`[data-testid="turn"]`:        {"data-testid": "turn", "id": "turn", "class": "turn"},
		`#turn`:                       {"id": "turn", "class": "turn", "aria-label": "Turn"},
		`[role="article"]`:            {"id": "radix-:r1:", "role": "article", "class": "turn"},
		`.turn`:                       {"class": "flex px-4 css-1x9k2 svelte-8fk2 turn", "aria-label": "Turn", "data-v-7ba5bd90": ""},
		`[id^="response-"]`:           {"id": "response-0b5c1f0e", "class": "flex"},
		`[class*="Message_bubble__"]`: {"class": "Message_bubble__x7Kq2", "title": "Turn"},
		`[aria-label="Turn"]`:         {"class": "css-1x9k2", "aria-label": "Turn", "title": `"]`},
		`.field`:                      {"name": "c14", "class": "field"},
	} {
		n := &node{Tag: "div", features: featuresOf("div", attributes, false, false)}
		if got := (search{}).selectors(n)[0].String(); got != want {
			t.Errorf("%v: got %s, want %s", attributes, got, want)
		}
	}
}
