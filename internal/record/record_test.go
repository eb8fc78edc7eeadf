package record

import "testing"

func bodiesFor(format string, first, second []byte) [][]byte {
	if format == "grok" {
		return [][]byte{first, second}
	}
	return [][]byte{first}
}

func TestWhatIsNoRecordIsAnError(t *testing.T) {
	for _, format := range append(Formats(), "unknown") {
		for _, body := range []string{"", "null", "[]", `{"detail":"Unavailable"}`, "<!doctype html>", `{"mapping":{`} {
			if _, err := Parse(format, bodiesFor(format, []byte(body), []byte(body)), Query{PromptID: "p"}); err == nil {
				t.Errorf("%s: %q gave no error", format, body)
			}
		}
		if _, err := Parse(format, nil, Query{}); err == nil {
			t.Errorf("%s: no bodies gave no error", format)
		}
	}
}

func FuzzParse(f *testing.F) {
	prompt, reply := user("p", "", "P"), message("a", "p", "[x](sandbox:/mnt/data/x) \ue200cite\ue201")
	f.Add(tree(prompt, reply, picture("i", "p", "tool", "draw", "f")), []byte{})
	f.Add(encode(object{"messages": []object{prompt, reply}}), []byte{})
	f.Add(claudeBody("a", claudeTurn("a", "p", "assistant", "end_turn", said(`<antArtifact title="x">y</antArtifact>`))), []byte{})
	f.Add([]byte(`{`+grokNodes+`}`), grokLoaded(object{"message": "A" + grokCard}))
	f.Fuzz(func(t *testing.T, first, second []byte) {
		for _, format := range Formats() {
			for _, q := range []Query{{PromptID: "p"}, {AnswerID: "a"}, {Prompt: "P"}, {}} {
				a, _ := Parse(format, bodiesFor(format, first, second), q)
				if q == (Query{}) && a.Status != NotFound {
					t.Fatalf("%s: an empty query found %+v", format, a)
				}
				if a.Status == Finished && blank(a.Text) && !a.PageText && len(a.Images)+len(a.Files) == 0 {
					t.Fatalf("%s: an empty answer is finished", format)
				}
			}
		}
	})
}
