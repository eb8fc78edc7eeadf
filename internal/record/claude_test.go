package record

import "testing"

func claudeTurn(id, parent, sender, stop string, blocks ...object) object {
	return object{"uuid": id, "parent_message_uuid": parent, "sender": sender, "stop_reason": stop, "content": blocks}
}

func said(text string) object { return object{"type": "text", "text": text} }

func tool(name string, input object) object {
	return object{"type": "tool_use", "name": name, "input": input}
}

func claudeBody(leaf string, messages ...object) []byte {
	prompt := claudeTurn("p", "root", "human", "", said("P"))
	return encode(object{"current_leaf_message_uuid": leaf, "chat_messages": append([]object{prompt}, messages...)})
}

func TestClaudeStatus(t *testing.T) {
	for stop, want := range map[string]Status{
		"end_turn": Finished, "stop_sequence": Finished, "max_tokens": CutOff,
		"user_canceled": Interrupted, "refusal": Refused, "tool_use": Unfinished, "": Unfinished,
	} {
		reply := claudeTurn("a", "p", "assistant", stop, object{"type": "thinking", "text": "T"}, said("A"), said("B"), tool("search", nil), said("C"))
		expect(t, "claude", Query{Prompt: "P"}, answer(want, "a", "AB\n\nC"), claudeBody("a", reply))
	}
}

func TestClaudeBranches(t *testing.T) {
	a, b := claudeTurn("a", "p", "assistant", "end_turn", said("A")), claudeTurn("b", "p", "assistant", "end_turn", said("B"))
	expect(t, "claude", Query{Prompt: "P"}, Answer{Status: Unfinished}, claudeBody("p"))
	expect(t, "claude", Query{Prompt: "P"}, answer(Finished, "a", "A"), claudeBody("a", a, b))
	expect(t, "claude", Query{Prompt: "P"}, answer(Finished, "b", "B"), claudeBody("b", a, b))
	expect(t, "claude", Query{AnswerID: "a"}, answer(Finished, "a", "A"), claudeBody("b", a, b))
	expect(t, "claude", Query{Prompt: "P"}, Answer{}, claudeBody("q", a, claudeTurn("q", "a", "human", "", said("P"))))
}

func TestClaudeFiles(t *testing.T) {
	const tags = " A\n\n<antThinking>T</antThinking>\n\n" +
		"<antArtifact identifier=\"x\" type=\"text/markdown\" title=\"Q &amp; A\">\n```\none\n</antArtifact>\n\nB `<antThinking>x</antThinking>`"
	update := func(old string) object {
		return tool("artifacts", object{"command": "update", "id": "x", "old_str": old, "new_str": "two"})
	}
	create := tool("create_file", object{"path": claudeOutputs + "f", "file_text": "F"})
	history := []object{claudeTurn("a", "p", "assistant", "end_turn", said(tags)), claudeTurn("q", "a", "human", "", said("Q"))}

	expect(t, "claude", Query{Prompt: "P"}, Answer{
		Status: Finished, MessageID: "a", Text: "A\n\nB `<antThinking>x</antThinking>`",
		Files: []File{{Name: "Q & A.md", MessageID: "a", Content: []byte("```\none\n")}},
	}, claudeBody("q", history...))

	for name, c := range map[string]struct {
		blocks []object
		want   File
	}{
		"an edit":             {[]object{update("one")}, File{Name: "Q & A.md", Content: []byte("```\ntwo\n")}},
		"an edit that misses": {[]object{update("three")}, File{Name: "Q & A.md"}},
		"a file":              {[]object{create}, File{Name: "f", Path: claudeOutputs + "f", Content: []byte("F")}},
		"a file, a command":   {[]object{create, tool("bash_tool", object{})}, File{Name: "f", Path: claudeOutputs + "f"}},
	} {
		t.Run(name, func(t *testing.T) {
			c.want.MessageID = "b"
			body := claudeBody("b", history[0], history[1], claudeTurn("b", "q", "assistant", "end_turn", c.blocks...))
			expect(t, "claude", Query{Prompt: "Q"}, Answer{Status: Finished, MessageID: "b", Files: []File{c.want}}, body)
		})
	}
}
