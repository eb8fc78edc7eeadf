package record

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// geminiReply frames a call's result as the site does.
func geminiReply(result string) []byte {
	frame, _ := json.Marshal([]any{[]any{"wrb.fr", "hNvQHb", result, nil, nil, nil, "generic"}})
	return fmt.Appendf(nil, ")]}'\n\n%d\n%s\n25\n[[\"e\",4,null,null,141]]\n", len(frame)+2, frame)
}

// geminiWith is a record whose newer turn has the candidates.
func geminiWith(candidates string) []byte {
	return geminiReply(`[[[["c_1","r_new"],null,[["Second"]],[[` + candidates + `]],[1780000060,0]],
		[["c_1","r_old"],null,[["First"]],[[["rc_0",["Older."],{"9":[2]}]]],[1780000000,0]]]]`)
}

// finishedCandidate has more fields by their numbers, which are their positions and one.
func finishedCandidate(text, fields string) string {
	quoted, _ := json.Marshal(text)
	return `["rc_1",[` + string(quoted) + `],{"9":[2]` + fields + `}]`
}

const (
	chip      = "http://googleusercontent.com/immersive_entry_chip/0"
	citeTable = `"44":[[[" [cite: 1, 2]"],[[null,null,null,[["icon","https://a.example/x","A"]]],[null,null,null,[["icon","https://b.example/","B [1]"]]]]],[["[cite: 3]"],[[null,[[null,1,"notes.pdf"]]]]]]`
)

func TestGeminiParts(t *testing.T) {
	for name, c := range map[string]struct {
		text, fields, want string
		unread             []string
		files              []File
	}{
		"exact":               {text: "* One\n*   __Two__\n", want: "* One\n*   __Two__\n"},
		"a mark within code":  {text: "`" + chip + "`\n```\n<FollowUp label=\"a\"/> [cite_start]\n```", want: "`" + chip + "`\n```\n<FollowUp label=\"a\"/> [cite_start]\n```"},
		"follow-ups":          {text: "Done.\n\n<FollowUp label=\"More > less?\" query=\"Go on\"/>", want: "Done."},
		"code that it ran":    {text: "```python?code_reference&code_event_index=0\nprint(1)\n```\n```text?code_stdout&code_event_index=0\n1\n```\nIt is 1.", want: "It is 1."},
		"a widget":            {text: "```json?chameleon\n{}\n```\nSee.", want: "See.", unread: []string{"widget"}},
		"a video":             {text: "Here.\nhttp://googleusercontent.com/generated_video_content/0", want: "Here.", unread: []string{"generated_video_content"}},
		"a canvas that lacks": {text: "Here.\n" + chip, want: "Here.", unread: []string{"immersive_entry_chip"}},
		"a card's own text":   {text: "http://googleusercontent.com/card_content/0", fields: `,"23":["Sunny."]`, want: "Sunny."},
		"bookkeeping":         {text: "Hi.", fields: `,"13":[null,null,[0],{"90":[[1,true]]}]`, want: "Hi."},
		"unknown content":     {text: "Hi.", fields: `,"13":[null,null,[0],{"90":[[1,"a quiz"]]}]`, want: "Hi.", unread: []string{"rich content 89"}},
		"canvases": {
			text: "Here.\n" + chip + "\n" + chip + "\nEnjoy.", want: "Here.\nEnjoy.",
			fields: `,"31":[["d1",null,"Mills",null,"# Mills [cite: 1, 2]",[{` + citeTable + `}]],["d2",null,"run.py",null,"` + "```python\\nprint(1)\\n```" + `"]]`,
			files:  []File{{Name: "Mills.md", Content: []byte(`# Mills [A](https://a.example/x) [B \[1\]](https://b.example/)`)}, {Name: "run.py", Content: []byte("print(1)\n")}},
		},
		"marks": {
			text: "[cite_start]Tides turn [cite: 1, 2]. So it says [cite: 3]. Not listed [cite: 9].", fields: `,"13":[{` + citeTable + `}]`,
			want: `Tides turn [A](https://a.example/x) [B \[1\]](https://b.example/). So it says. Not listed [cite: 9].`,
		},
		"claims": {
			text:   "Tides turn. Mills grind.",
			fields: `,"3":[null,[[["Tides turn."],null,[["https://a.example/","A"],["javascript:1","J"]]],[["Not said."],null,[["https://b.example/","B"]]]]]`,
			want:   "Tides turn. [A](https://a.example/) Mills grind.\n\n## Sources\n\n1. [B](https://b.example/)",
		},
		"an image from the web": {
			text:   "<Carousel>\n<Image alt=\"x\" src=\"image_agent_tag_7\"/>\n</Carousel>\nA mill.",
			fields: `,"13":[null,[[[["https://a.example/m.jpg"],null,1,1,"Mill"],{"8":["http://googleusercontent.com/image_agent_tag_7"]}]]]`,
			want:   "![Mill](https://a.example/m.jpg)\nA mill.",
		},
	} {
		got, err := Parse("gemini", [][]byte{geminiWith(finishedCandidate(c.text, c.fields))}, Query{PromptID: "new"})
		if err != nil || got.Status != Finished || got.Text != c.want || !slices.Equal(got.Unread, c.unread) || !cmp.Equal(got.Files, c.files) {
			t.Errorf("%s: got %s %q, unread %q, files %q, error %v", name, got.Status, got.Text, got.Unread, got.Files, err)
		}
		if saved, err := ParseSaved("gemini", got.Raw); err != nil || saved.Text != got.Text {
			t.Errorf("%s: its stored form gives %q, %v", name, saved.Text, err)
		}
	}
}

func TestGeminiStatus(t *testing.T) {
	const otherShape = Status(-1)
	for candidates, want := range map[string]Status{
		`["rc_1",["Half"],{"9":[2]}]`:                                            Finished,
		`["rc_1",["Half"],{"9":[1],"13":[{"7":[1]}]}]`:                           Unfinished,
		`["rc_1",["Half"],{"9":[1],"13":[{"58":[1]}]}]`:                          Unfinished,
		`["rc_1",["Half"],{"9":[1]}]`:                                            Interrupted,
		`["rc_1",["Half"],{"9":[2]}],["rc_2",["Ha"],{"9":[1],"13":[{"7":[1]}]}]`: Unfinished,
		``:                                 Unfinished,
		`["rc_1",["Half"]]`:                otherShape,
		`["rc_1",["Half"],{"9":[3]}]`:      otherShape,
		`["rc_1",null,["Half"],{"9":[2]}]`: otherShape,
	} {
		got, err := Parse("gemini", [][]byte{geminiWith(candidates)}, Query{PromptID: "new"})
		if err != nil {
			got.Status = otherShape
		}
		if got.Status != want {
			t.Errorf("%s: got %s (%v), want %s", candidates, got.Status, err, want)
		}
	}
}

func TestGeminiGoesByTheTurnsID(t *testing.T) {
	bodies := [][]byte{geminiWith(finishedCandidate("Newer.", ""))}
	for query, want := range map[Query]string{{PromptID: "old"}: "Older.", {PromptID: "new"}: "Newer.", {Prompt: "First"}: "Older.", {PromptID: "gone", Prompt: "First"}: ""} {
		if got, err := Parse("gemini", bodies, query); err != nil || got.Text != want {
			t.Errorf("%+v: got %q, %v", query, got.Text, err)
		}
	}
	for _, body := range []string{"", "<html>", `[["wrb.fr","hNvQHb",null,null,null,[7]]]`, string(geminiReply(`{"turns":[]}`)), string(geminiReply(`[[["r_1"]]]`))} {
		if _, err := Parse("gemini", [][]byte{[]byte(body)}, Query{PromptID: "new"}); err == nil {
			t.Errorf("%q passed for a record", body)
		}
	}
}

func TestGeminiTellsEveryUnknownPart(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		kind, field := "new_"+strings.Repeat("x", 1+random.IntN(9)), 100+random.IntN(900)
		lines := []string{"One.", "```\ncode\n```", "- Two"}
		lines = slices.Insert(lines, random.IntN(len(lines)+1), fmt.Sprintf("http://googleusercontent.com/%s/%d", kind, random.IntN(20)))
		candidate := finishedCandidate(strings.Join(lines, "\n"), fmt.Sprintf(`,"13":[{"%d":[[null,"something"]]}]`, field+1))
		got, err := Parse("gemini", [][]byte{geminiWith(candidate)}, Query{PromptID: "new"})
		if want := []string{kind, fmt.Sprint("rich content ", field)}; err != nil || !slices.Equal(got.Unread, want) {
			t.Fatalf("%s: told %q, want %q (%v)", candidate, got.Unread, want, err)
		}
	}
}

func FuzzGeminiCandidate(f *testing.F) {
	f.Add("Tides [cite: 1, 2]\n"+chip, `,"13":[{`+citeTable+`}],"31":[["d",null,"T",null,"~~~\nx\n~~~"]]`)
	f.Add("> ```a?code_stdout\nb\n<Image src=\"image_agent_tag_1\"/>", `,"3":[null,[[["b"],null,[["https://a.example/","A"]]]]]`)
	f.Fuzz(func(t *testing.T, text, fields string) {
		body := geminiWith(finishedCandidate(text, fields))
		got, err := Parse("gemini", [][]byte{body}, Query{PromptID: "new"})
		if err == nil && got.Status == Finished && got.empty() {
			t.Errorf("an empty answer is finished")
		}
		GeminiSubmitted([]byte("f.req=" + fields))
		GeminiNamed(geminiReply(fields))
		_, _ = GeminiList(geminiReply(fields))
		_, _ = ReadThread("gemini", [][]byte{body, []byte(text)})
	})
}
