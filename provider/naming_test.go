package provider

import "testing"

const someID = "6f1c2d3e-0a4b-4c5d-8e9f-001122334455"

func TestPromised(t *testing.T) {
	profile, err := Load(t.TempDir(), "chatgpt")
	if err != nil {
		t.Fatal(err)
	}
	event, url := `{"conversation_id":"`+someID+`"}`, "https://chatgpt.com/c/"+someID
	for _, tc := range []struct{ name, reply, want string }{
		{"the first event", "data: " + event + "\n\n", url},
		{"after others", "event: delta_encoding\r\ndata: \"v1\"\r\n\r\ndata:" + event + "\r\n\r\n", url},
		{"JSON lines", "{}\n" + event, url},
		{"an event that is cut", "data: " + event[:len(event)-3], ""},
		{"an id in the answer's text", `data: {"v":` + event + "}\n", ""},
		{"a passing id", `data: {"conversation_id":"WEB:` + someID + `"}`, ""},
		{"a path for an id", `data: {"conversation_id":"../c/` + someID + `"}`, ""},
	} {
		if got := profile.promised([]byte(tc.reply), ""); got != tc.want {
			t.Errorf("%s: got %q, want %q", tc.name, got, tc.want)
		}
	}
}

func FuzzPromised(f *testing.F) {
	profile, err := Load(f.TempDir(), "chatgpt")
	if err != nil {
		f.Fatal(err)
	}
	f.Add([]byte(`data: {"conversation_id":"` + someID + `"}`))
	f.Fuzz(func(t *testing.T, reply []byte) {
		if url := profile.promised(reply, ""); url != "" && len(url) != len("https://chatgpt.com/c/"+someID) {
			t.Errorf("%q is no conversation of the site", url)
		}
	})
}
