package record

import (
	"encoding/json"
	"maps"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

type object = map[string]any

// working is the list of a profile, for the records of these tests.
var working = []string{"thoughts", "thinking", "antThinking", "python", "file_search", "search", "bash_*", "web.*", "xai:tool_usage_card", "CHANNEL_THINKING"}

// message is a final answer under parent, with the changes given as key, value, key, value.
func message(id, parent, text string, changes ...any) object {
	m := object{
		"id": id, "parent": parent, "author": object{"role": "assistant"}, "recipient": "all",
		"status": "finished_successfully", "end_turn": true, "create_time": 100,
		"content": object{"content_type": "text", "parts": []any{text}},
	}
	for i := 0; i < len(changes); i += 2 {
		m[changes[i].(string)] = changes[i+1]
	}
	return m
}

func user(id, parent, text string) object {
	return message(id, parent, text, "author", object{"role": "user"}, "end_turn", nil)
}

func ended(id, parent, text, reason string) object {
	return message(id, parent, text, "end_turn", false, "metadata", object{"finish_details": object{"type": reason}})
}

func writing(id, parent, text string) object {
	return message(id, parent, text, "status", "in_progress", "end_turn", nil)
}

func thoughts(id, parent string) object {
	return message(id, parent, "", "end_turn", false, "content", object{"content_type": "thoughts"})
}

func picture(id, parent, role, tool, file string) object {
	part := object{"content_type": "image_asset_pointer", "asset_pointer": "sediment://" + file, "size_bytes": 7}
	return message(id, parent, "", "end_turn", nil, "author", object{"role": role, "name": tool},
		"content", object{"content_type": "multimodal_text", "parts": []any{part}})
}

func encode(value any) []byte {
	body, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return body
}

// tree makes a record whose current node is its last message.
func tree(messages ...object) []byte {
	mapping := object{}
	for _, m := range messages {
		children := []any{}
		for _, child := range messages {
			if child["parent"] == m["id"] {
				children = append(children, child["id"])
			}
		}
		mapping[m["id"].(string)] = object{"parent": m["parent"], "children": children, "message": m}
	}
	return encode(object{"mapping": mapping, "current_node": messages[len(messages)-1]["id"]})
}

func expect(t *testing.T, format string, q Query, want Answer, bodies ...[]byte) {
	t.Helper()
	got, err := Parse(format, bodies, q, working...)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(Answer{}, "Raw", "Refusal", "Prompt")); diff != "" {
		t.Errorf("%+v (-want +got):\n%s", q, diff)
	}
}

func answer(status Status, id, text string) Answer {
	return Answer{Status: status, MessageID: id, Text: text}
}

func TestChatGPTTurn(t *testing.T) {
	type turn = []object
	first, cut := message("a", "p", "A"), ended("a", "p", "A", "max_tokens")
	drawn, images := picture("i", "p", "tool", "draw", "f"), []Image{{ID: "f", Size: 7}}
	late := func(m object) object { m = maps.Clone(m); m["create_time"] = 200; return m }
	for name, c := range map[string]struct {
		turn turn
		want Answer
	}{
		"no reply":           {nil, Answer{Status: Unfinished}},
		"final":              {turn{first}, answer(Finished, "a", "A")},
		"not the assistant":  {turn{message("a", "p", "A", "author", object{"role": "tool"})}, Answer{Status: Unfinished}},
		"not to all":         {turn{message("a", "p", "A", "recipient", "python")}, answer(Unfinished, "a", "")},
		"not finished":       {turn{message("a", "p", "A", "status", "in_progress")}, answer(Unfinished, "a", "A")},
		"not the turn's end": {turn{message("a", "p", "A", "end_turn", false)}, answer(Unfinished, "a", "A")},
		"an error's text":    {turn{message("a", "p", "A", "metadata", object{"is_error": true})}, answer(Unfinished, "a", "A")},
		"empty":              {turn{message("a", "p", "")}, answer(Unfinished, "a", "")},
		"work after the end": {turn{first, thoughts("t", "a")}, answer(Unfinished, "a", "A")},
		"preamble":           {turn{message("n", "p", "N", "end_turn", false), thoughts("t", "n"), message("a", "t", " A\n")}, answer(Finished, "a", " A\n")},
		"the next turn":      {turn{first, user("q", "a", "Q"), message("b", "q", "B")}, answer(Finished, "a", "A")},
		"only the next turn": {turn{user("q", "p", "Q"), message("b", "q", "B")}, Answer{Status: Unfinished}},
		"interrupted":        {turn{ended("a", "p", "A", "interrupted")}, answer(Interrupted, "a", "A")},
		"cut":                {turn{cut}, answer(CutOff, "a", "A")},
		"cut, continuing":    {turn{cut, writing("b", "a", "B")}, answer(Unfinished, "b", "AB")},
		"cut twice":          {turn{cut, ended("b", "a", "B", "max_tokens")}, answer(CutOff, "b", "AB")},
		"cut, continued":     {turn{cut, message("b", "a", "B")}, answer(Finished, "b", "AB")},
		"components":         {turn{message("a", "p", "<box>", "metadata", object{"model_dil_v2": object{}, "model_slug": "m"})}, Answer{Status: Finished, MessageID: "a", Model: "m", PageText: true}},

		"image":                {turn{drawn}, Answer{Status: Finished, MessageID: "i", Images: images}},
		"image twice, the end": {turn{drawn, picture("j", "i", "tool", "draw", "f"), message("a", "j", "")}, Answer{Status: Finished, MessageID: "a", Images: images}},
		"image, then writing":  {turn{drawn, writing("a", "i", "")}, Answer{Status: Unfinished, MessageID: "a", Images: images}},
		"a page that was read": {turn{picture("i", "p", "tool", "file_search", "f")}, Answer{Status: Unfinished}},
		"an upload":            {turn{drawn, message("a", "i", "A"), picture("q", "a", "user", "", "f")}, answer(Finished, "a", "A")},

		"two candidates":         {turn{first, message("b", "p", "B")}, Answer{Status: Finished, MessageID: "a", Text: "A", Rivals: []string{"B"}}},
		"the second is writing":  {turn{first, writing("b", "p", "B")}, answer(Unfinished, "b", "B")},
		"the first is writing":   {turn{writing("a", "p", "A"), message("b", "p", "B")}, answer(Unfinished, "a", "A")},
		"a stuck try, long ago":  {turn{writing("a", "p", "A"), late(message("b", "p", "B"))}, answer(Finished, "b", "B")},
		"regenerated":            {turn{first, late(message("b", "p", "B"))}, answer(Finished, "b", "B")},
		"a try that failed":      {turn{thoughts("t", "p"), message("b", "p", "B")}, answer(Finished, "b", "B")},
		"a try that was stopped": {turn{ended("a", "p", "A", "interrupted"), message("b", "p", "B")}, answer(Finished, "b", "B")},

		"a link across a cut": {
			turn{ended("a", "p", "[x](sandbox:/mnt/data/x) [y](sandbox:/mnt/da", "max_tokens"), message("b", "a", "ta/y%201) [x](sandbox:/mnt/data/%78)")},
			Answer{Status: Finished, MessageID: "b", Text: "[x](sandbox:/mnt/data/x) [y](sandbox:/mnt/data/y%201) [x](sandbox:/mnt/data/%78)", Files: []File{
				{Name: "x", Path: "/mnt/data/x", MessageID: "a", Link: "sandbox:/mnt/data/x"},
				{Name: "y 1", Path: "/mnt/data/y 1", MessageID: "b", Link: "sandbox:/mnt/data/y%201"},
			}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, "chatgpt", Query{PromptID: "p"}, c.want, tree(append(turn{user("p", "pruned", "P")}, c.turn...)...))
		})
	}
}

func TestChatGPTQuery(t *testing.T) {
	messages := []object{
		user("p", "", "same"), message("a", "p", "A"), user("q", "a", " other\n"), message("b", "q", "B"),
		user("r", "b", "same"), message("c", "r", "C"),
	}
	newestFirst := []object{messages[5], messages[4], messages[3], messages[2], messages[1], messages[0]}
	for q, want := range map[Query]Answer{
		{PromptID: "p", AnswerID: "b"}:      answer(Finished, "a", "A"),
		{AnswerID: "b", Prompt: "same"}:     answer(Finished, "b", "B"),
		{Prompt: "other"}:                   answer(Finished, "b", "B"),
		{Prompt: "same"}:                    {},
		{PromptID: "gone", Prompt: "other"}: {},
		{PromptID: "a"}:                     {},
		{AnswerID: "p"}:                     {},
		{}:                                  {},
	} {
		expect(t, "chatgpt", q, want, tree(messages...))
		expect(t, "chatgpt", q, want, encode(object{"messages": messages, "current_node": "c"}))
		expect(t, "chatgpt", q, want, encode(object{"messages": newestFirst, "current_node": "c"}))
	}
}

func TestChatGPTCycles(t *testing.T) {
	body := tree(user("p", "a", "P"), message("a", "p", "A"), message("x", "y", "X"), message("y", "x", "Y"))
	expect(t, "chatgpt", Query{PromptID: "p"}, answer(Finished, "a", "A"), body)
	expect(t, "chatgpt", Query{AnswerID: "x"}, Answer{}, body)
}

func TestMarks(t *testing.T) {
	references := []gptReference{{Matched: "\ue200cite\ue202s1\ue201", Alt: "([s](https://s.test))"}, {Matched: " ", Alt: "Sources"}}
	for text, want := range map[string]string{
		"a b \ue200cite\ue202s1\ue201.":                        "a b ([s](https://s.test)).",
		"a b \ue200cite\ue202s2\ue201.":                        "a b .",
		"In \ue200entity\ue202[\"city\",\"Oslo\",\"x\"]\ue201": "In Oslo",
		"\ue200url\ue202Docs\ue202https://d.test\ue201":        "[Docs](https://d.test)",
		"\ue200 stays \ue200x\ue201 \ue201":                    "\ue200 stays  \ue201",
	} {
		if got := new(Answer).resolveMarks(text, references); got != want {
			t.Errorf("%+q: got %+q, want %+q", text, got, want)
		}
	}
}
