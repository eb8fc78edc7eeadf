package record

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// reading is what a user gets of an answer. A file is its name, and its content or where it is to be fetched.
type reading struct {
	Text          string
	Files, Unread []string
	Images        []Image
	PageText      bool
}

func readingOf(a Answer) reading {
	r := reading{Text: a.Text, Unread: a.Unread, Images: a.Images, PageText: a.PageText}
	for _, file := range a.Files {
		if file.Content != nil {
			r.Files = append(r.Files, file.Name+": "+string(file.Content))
		} else {
			r.Files = append(r.Files, file.Name+" @"+file.Path+file.ID+file.URL)
		}
	}
	return r
}

func parse(t *testing.T, format string, bodies ...[]byte) Answer {
	t.Helper()
	a, err := Parse(format, bodies, Query{PromptID: "p"}, working...)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// expectReading holds a finished answer, and its stored form too, to what is wanted.
func expectReading(t *testing.T, format string, want reading, bodies ...[]byte) {
	t.Helper()
	a := parse(t, format, bodies...)
	stored, err := ParseSaved(format, a.Raw, working...)
	if a.Status != Finished || stored.Status != Finished || a.Prompt != "P" || err != nil {
		t.Fatalf("it is %s for the prompt %q, and stored %s: %v", a.Status, a.Prompt, stored.Status, err)
	}
	for form, got := range map[string]Answer{"record": a, "stored form": stored} {
		if diff := cmp.Diff(want, readingOf(got), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", form, diff)
		}
	}
}

// chain makes a record of messages in a row. Those without an id get one.
func chain(messages ...object) []byte {
	parent := ""
	var linked []object
	for at, m := range messages {
		own := object{}
		for key, value := range m {
			own[key] = value
		}
		if own["id"] == "" {
			own["id"] = fmt.Sprint("m", at)
		}
		own["parent"], parent = parent, own["id"].(string)
		linked = append(linked, own)
	}
	return tree(linked...)
}

func call(recipient string, argument any) object {
	return message("", "", "", "recipient", recipient, "end_turn", false, "content", object{"content_type": "code", "text": string(encode(argument))})
}

func result(name string, metadata object) object {
	return message("", "", "Done.", "author", object{"role": "tool", "name": name}, "end_turn", nil, "metadata", metadata)
}

func final(text string, metadata object) object { return message("", "", text, "metadata", metadata) }

func mark(fields ...string) string { return markOpen + strings.Join(fields, markField) + markClose }

func TestChatGPTParts(t *testing.T) {
	type turn = []object
	done, long := final("A", nil), strings.Repeat("é", longestNote)
	note := func(text string) object { return message("", "", text, "end_turn", false) }
	cited := func(reference object) object {
		reference["matched_text"] = mark("cite", "s")
		return final("A "+mark("cite", "s"), object{"content_references": []object{reference}})
	}
	for name, c := range map[string]struct {
		turn turn
		want reading
	}{
		"a listed tool":       {turn{call("web.run", 1), result("web.run", nil), done}, reading{Text: "A"}},
		"an unlisted tool":    {turn{call("deck.make", 1), result("deck.make", nil), done}, reading{Text: "A", Unread: []string{"deck.make"}}},
		"an app's widget":     {turn{result("web.run", object{"chatgpt_sdk": object{"html_asset_pointer": "x"}}), done}, reading{Text: "A", Unread: []string{"widget of web.run"}}},
		"a tool that draws":   {turn{call("t2.x", 1), picture("", "", "tool", "t2.x", "f"), done}, reading{Text: "A", Images: []Image{{ID: "f", Size: 7}}}},
		"only an unread part": {turn{message("", "", "", "content", object{"content_type": "deck"})}, reading{PageText: true, Unread: []string{"deck"}}},
		"another channel":     {turn{message("", "", "N", "channel", "analysis"), done}, reading{Text: "A", Unread: []string{"analysis"}}},
		"a progress note":     {turn{note(long), call("python", 1), done}, reading{Text: "A"}},
		"more than a note":    {turn{note(long + "."), call("python", 1), done}, reading{Text: long + ".\n\nA"}},
		"a note with a file":  {turn{note("[f](sandbox:/f)"), done}, reading{Text: "[f](sandbox:/f)\n\nA", Files: []string{"f @/f"}}},
		"a chart and a table": {
			turn{result("python", object{
				"aggregate_result":   object{"messages": []object{{"image_url": "file-service://c"}}},
				"ada_visualizations": []object{{"type": "chart"}, {"type": "table", "title": "Sums", "file_id": "t"}},
			}), done},
			reading{Text: "A", Images: []Image{{ID: "c"}}, Files: []string{"Sums.csv @t"}},
		},
		"a citation without its link": {turn{cited(object{"safe_urls": []string{"https://www.s.test/1"}})}, reading{Text: "A ([s.test](https://www.s.test/1))"}},
		"a hidden citation":           {turn{cited(object{"type": "hidden"})}, reading{Text: "A "}},
		"a citation without a source": {turn{cited(object{"type": "webpage"})}, reading{Text: "A ", Unread: []string{"cite"}}},
		"an old citation": {
			turn{final("Ä【1†s】.", object{"citations": []object{{"start_ix": 1, "end_ix": 6, "metadata": object{"title": "S", "url": "https://s.test"}}}})},
			reading{Text: "Ä([S](https://s.test))."},
		},
		"a formula":     {turn{final(mark("genui", `{"math_block_widget_always_prefetch_v2":{"content":"y=x"}}`), nil)}, reading{Text: "$$\ny=x\n$$"}},
		"another genui": {turn{final("A"+mark("genui", `{"clock":{}}`), nil)}, reading{Text: "A", Unread: []string{"clock"}}},
	} {
		t.Run(name, func(t *testing.T) {
			expectReading(t, "chatgpt", c.want, chain(append(turn{user("p", "", "P")}, c.turn...)...))
		})
	}
}

func TestCanvas(t *testing.T) {
	version := func(id string, number int) object {
		return object{"canvas": object{"textdoc_id": id, "version": number}}
	}
	update := func(pattern, replacement string, metadata object) []object {
		return []object{call(canvasUpdate, object{"updates": []canvasEdit{{Pattern: pattern, Replacement: replacement}}}), result(canvasUpdate, metadata)}
	}
	earlier := []object{
		user("o", "", "O"),
		call(canvasCreate, object{"name": "Essay", "type": "document", "content": "one two\nthree"}), result(canvasCreate, version("e", 1)),
		call(canvasCreate, object{"name": "run", "type": "code/python", "content": "two"}), result(canvasCreate, version("r", 1)),
		final("Made.", nil), user("p", "", "P"),
	}
	lost := reading{Files: []string{"Essay.md @"}, Unread: []string{"canvas Essay.md, whose edits cannot be replayed"}}
	for name, c := range map[string]struct {
		turn []object
		want reading
	}{
		"untouched":              {nil, reading{}},
		"by its id":              {update("two", "2", version("e", 2)), reading{Files: []string{"Essay.md: one 2\nthree"}}},
		"the last, without one":  {update("two", "2", nil), reading{Files: []string{"run.py: 2"}}},
		"a call that failed":     {update("two", "2", object{"canvas": object{"is_failure": true}}), reading{}},
		"a pattern that misses":  {update("four", "4", version("e", 2)), lost},
		"after the user's edit":  {update("two", "2", version("e", 3)), lost},
		"rewritten after that":   {update(".*", `a\n`, version("e", 3)), reading{Files: []string{`Essay.md: a\n`}}},
		"a dot that may go far":  {update("two.*", "2", version("e", 2)), reading{Files: []string{"Essay.md: one 2"}, Unread: []string{"canvas Essay.md, where an edit may have replaced less than it has in the saved file"}}},
		"another of the name":    {append(update("two", "2", nil), call(canvasCreate, object{"name": "run", "type": "code/python", "content": "new"})), reading{Files: []string{"run.py: 2", "run.py: new"}}},
		"comments":               {[]object{call(canvasComment, object{"comments": []object{{"pattern": "two", "comment": "Why?"}}})}, reading{Files: []string{"run.py comments.md: > two\n\nWhy?\n"}}},
		"a function that is new": {[]object{call("canmore.sort", 1), result("canmore.sort", version("e", 2))}, reading{Files: lost.Files, Unread: append(slices.Clone(lost.Unread), "canmore.sort")}},
	} {
		t.Run(name, func(t *testing.T) {
			c.want.Text = "A"
			expectReading(t, "chatgpt", c.want, chain(slices.Concat(earlier, c.turn, []object{final("A", nil)})...))
		})
	}
}

func TestCanvasEditsAreThoseOfPython(t *testing.T) {
	for edit, want := range map[canvasEdit]string{
		{`a`, `$0`, false}:                    "é $0b ab\n",
		{`a`, `x`, true}:                      "é xb xb\n",
		{`(?<=b )a(?=b)`, `\\\n`, false}:      "é ab \\\nb\n",
		{`(?P<n>a)[(]?(b)`, `\2\g<n>`, false}: "é ba ab\n",
		{`^\w`, `\g<0>\d`, false}:             `é\d ab ab` + "\n",
		{`b\Z`, `x`, false}:                   "",
		{`a`, `\1`, false}:                    "",
		{`(`, `x`, false}:                     "",
	} {
		c := canvas{content: []byte("é ab ab\n")}
		c.edit(edit)
		if string(c.content) != want {
			t.Errorf("%+v: got %q, want %q", edit, c.content, want)
		}
	}
}

func TestWritingBlocks(t *testing.T) {
	for text, want := range map[string]string{
		"A\n:::writing{variant=\"email\" id=\"1\" subject=\"Say \\\"hi\\\"\"}\nB\n:::\nC": "A\n\nSubject: Say \"hi\"\n\nB\n\nC",
		":::writing{variant=standard title=“T”}\n\nB\n:::":                                "**T**\n\nB",
		":::writing{title=\"T\"}\n# T\n:::note\nN\n:::\n```\n:::\n```\n:::\n\n:::":        "# T\n:::note\nN\n:::\n```\n:::\n```\n\n:::",
		"```\n:::writing{id=1}\n:::\n```":                                                 "```\n:::writing{id=1}\n:::\n```",
	} {
		if got := openWritingBlocks(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestPagedRecordAsksForWhatItLacks(t *testing.T) {
	page := func(cursor string, messages ...object) []byte {
		for at, m := range messages {
			if m["id"] == "" {
				m["id"] = fmt.Sprint(cursor, at)
			}
		}
		return encode(object{"messages": messages, "page_info": object{"has_previous_page": cursor != "", "start_cursor": cursor}})
	}
	newest := page("c2", user("q", "", "Q"), final("B", nil))
	middle := page("c1", user("p", "", "P"), call(canvasUpdate, object{"updates": []canvasEdit{{Pattern: "1", Replacement: "2"}}}), final("A", nil))
	oldest := page("", user("o", "", "O"), call(canvasCreate, object{"name": "N", "content": "1"}))
	if a := parse(t, "chatgpt", newest); a.Status != NotFound || a.Older != "c2" {
		t.Errorf("without the prompt: %+v", a)
	}
	if a := parse(t, "chatgpt", newest, middle); a.Status != Finished || a.Older != "c1" {
		t.Errorf("without the canvas's start: %+v", a)
	}
	if a, _ := Parse("chatgpt", [][]byte{newest}, Query{Prompt: "P"}); a.Older != "" {
		t.Error("a prompt that is known by its text alone was looked for on older pages")
	}
	expectReading(t, "chatgpt", reading{Text: "A", Files: []string{"N.md: 2"}}, newest, middle, oldest)
}

func TestClaudeParts(t *testing.T) {
	type blocks = []object
	const file = claudeOutputs + "a b.csv"
	write := object{"type": "tool_use", "id": "w", "name": "Write", "input": object{"file_path": file, "content": "x x"}}
	cited := func(text string, end any) object {
		return object{"type": "text", "text": text, "citations": []object{{"title": "T", "url": "https://t.test", "end_index": end}}}
	}
	const link = "([T](https://t.test))"
	for name, c := range map[string]struct {
		blocks blocks
		want   reading
	}{
		"an unknown block":     {blocks{said("A"), {"type": "deck", "text": 7}}, reading{Text: "A", Unread: []string{"deck"}}},
		"only an unknown tool": {blocks{tool("recipe", nil), {"type": "tool_result", "name": "recipe"}}, reading{PageText: true, Unread: []string{"recipe"}}},
		"widgets of one name": {
			blocks{tool("visualize:show_widget", object{"title": "w", "widget_code": "<p>"}), tool("visualize:show_widget", object{"title": "w", "widget_code": "<b>"})},
			reading{Files: []string{"w.html: <p>", "w.html: <b>"}},
		},
		"a widget of a new shape": {blocks{said("A"), tool("visualize:show_widget", object{"code": "<p>"})}, reading{Text: "A", Unread: []string{"visualize:show_widget"}}},
		"a drafted mail": {
			blocks{tool("message_compose_v1", object{"variants": []object{{"label": "Kind", "subject": "S", "body": "B"}, {"body": "C"}}})},
			reading{Files: []string{"draft.md: ## Kind\n\nSubject: S\n\nB\n\n## Variant 2\n\nC\n"}},
		},
		"written and edited": {blocks{write, tool("Edit", object{"file_path": file, "old_string": "x", "new_string": "y", "replace_all": true})}, reading{Files: []string{"a b.csv: y y"}}},
		"written in vain":    {blocks{said("A"), write, {"type": "tool_result", "tool_use_id": "w", "is_error": true}}, reading{Text: "A"}},
		"sent, of one name":  {blocks{tool("SendUserFile", object{"files": []any{"/a/f", object{"sandbox_path": "/b/f"}}})}, reading{Files: []string{"f @/a/f", "f @/b/f"}}},
		"linked":             {blocks{said("[f](computer:///mnt/a%20b)")}, reading{Text: "[f](computer:///mnt/a%20b)", Files: []string{"a b @/mnt/a b"}}},
		"a citation":         {blocks{cited("Één two. Three.", 6)}, reading{Text: "Één two. " + link + " Three."}},
		"one without place":  {blocks{cited("One.\n\n", nil), said("Two.")}, reading{Text: "One. " + link + "\n\nTwo."}},
		"one in code":        {blocks{cited("```\na b\n```", 5)}, reading{Text: "```\na b\n```\n\n" + link}},
		"one without a URL":  {blocks{{"type": "text", "text": "A", "citations": []object{{"title": "T"}}}}, reading{Text: "A", Unread: []string{"citation"}}},
	} {
		t.Run(name, func(t *testing.T) {
			expectReading(t, "claude", c.want, claudeBody("a", claudeTurn("a", "p", "assistant", "end_turn", c.blocks...)))
		})
	}
	t.Run("an image, then a compaction", func(t *testing.T) {
		reply := claudeTurn("a", "p", "assistant", "end_turn")
		reply["files"] = []object{{"file_kind": "image", "file_uuid": "i"}}
		reply["files_v2"] = reply["files"]
		body := claudeBody("c", reply, claudeTurn("c", "a", "assistant", ""))
		expectReading(t, "claude", reading{Images: []Image{{ID: "i"}}}, body)
		if a, err := ParseSaved("claude", body); err != nil || a.MessageID != "a" {
			t.Errorf("saved: %+v, %v", a, err)
		}
	})
	t.Run("a paused turn that went on", func(t *testing.T) {
		body := claudeBody("b", claudeTurn("a", "p", "assistant", "pause_turn", said("A")), claudeTurn("b", "a", "assistant", "end_turn", said("B")))
		expectReading(t, "claude", reading{Text: "A\n\nB"}, body)
	})
	t.Run("an edit of an earlier artifact", func(t *testing.T) {
		body := encode(object{"current_leaf_message_uuid": "b", "chat_messages": []object{
			claudeTurn("o", "root", "human", "", said("O")),
			claudeTurn("a", "o", "assistant", "end_turn", tool("artifacts", object{"id": "x", "content": "1"})),
			claudeTurn("p", "a", "human", "", said("P")),
			claudeTurn("b", "p", "assistant", "end_turn", tool("artifacts", object{"id": "x", "command": "update", "old_str": "1", "new_str": "2"})),
		}})
		expectReading(t, "claude", reading{Files: []string{"x.txt: 2"}}, body)
	})
}

func grokBodies(reply object) [][]byte {
	return [][]byte{[]byte(`{` + grokNodes + `}`), grokLoaded(reply)}
}

func TestGrokParts(t *testing.T) {
	withCard := func(text string, card object) object {
		card["id"] = "1"
		return object{"message": text, "cardAttachmentsJson": []string{string(encode(card))}}
	}
	chunk := func(text, channel string) object { return object{"text": object{"text": text, "channel": channel}} }
	citing := object{"cardType": "citation_card", "url": "https://s.test/1"}
	for name, c := range map[string]struct {
		reply object
		want  reading
	}{
		"a citation":        {withCard("A."+grokCard+" B", citing), reading{Text: "A. ([s.test](https://s.test/1)) B"}},
		"one without a tag": {withCard("A.", citing), reading{Text: "A.\n\n([s.test](https://s.test/1))"}},
		"a file":            {withCard("", object{"cardType": "rendered_file_card", "fileName": "f.pdf", "url": "u/1"}), reading{Files: []string{"f.pdf @" + grokAssets + "u/1"}}},
		"a found image":     {withCard(grokCard, object{"cardType": "image_card", "image": object{"original": "https://i.test/1"}}), reading{Text: "![image](https://i.test/1)"}},
		"a withheld image":  {withCard("A"+grokCard, object{"cardType": "drawn", "image_chunk": object{"progress": 100, "moderated": true}}), reading{Text: "A", Unread: []string{"drawn"}}},
		"an unknown card":   {withCard("A"+grokCard, object{"cardType": "chart"}), reading{Text: "A", Unread: []string{"chart"}}},
		"other tags": {
			object{"message": "<xai:tool_usage_card>\n<x/></xai:tool_usage_card>A<grok:richcontent id=\"1\"></grok:richcontent><xaiArtifact title=\"a.py\">\n1</xaiArtifact>"},
			reading{Text: "A", Files: []string{"a.py: 1"}, Unread: []string{"grok:richcontent"}},
		},
		"chunks": {
			object{"outputChunks": []object{chunk("T", "CHANNEL_THINKING"), chunk("A", grokAnswerChannel), chunk("N", "CHANNEL_NEW"), chunk("B", grokAnswerChannel)}},
			reading{Text: "AB", Unread: []string{"CHANNEL_NEW"}},
		},
	} {
		t.Run(name, func(t *testing.T) { expectReading(t, "grok", c.want, grokBodies(c.reply)...) })
	}
	t.Run("a side thread", func(t *testing.T) {
		nodes := `{` + strings.TrimSuffix(grokNodes, "]") + `,{"responseId":"s","sender":"assistant","parentResponseId":"p","threadParentId":"p"}]}`
		expectReading(t, "grok", reading{Text: "A"}, []byte(nodes), grokLoaded(object{"message": "A"}))
	})
}

func TestEndings(t *testing.T) {
	claude := func(reason, text string) Answer {
		return parse(t, "claude", claudeBody("a", claudeTurn("a", "p", "assistant", reason, said(text))))
	}
	chatGPT := func(reason string, endsTurn bool) Answer {
		m := ended("a", "p", "A", reason)
		m["end_turn"] = endsTurn
		return parse(t, "chatgpt", tree(user("p", "", "P"), m))
	}
	grok := func(text, severity, kind string) Answer {
		failure := object{"message": "Oops", "severity": "STREAM_ERROR_SEVERITY_" + severity, kind: object{}}
		return parse(t, "grok", grokBodies(object{"message": text, "streamErrors": []object{failure}})...)
	}
	for name, c := range map[string]struct {
		got    Answer
		status Status
		kind   RefusalKind
		told   string
	}{
		"Claude's filter":      {claude("cyber_refusal", "A"), Refused, Declined, "cyber_refusal"},
		"Claude, too long":     {claude("conversation_length_limit", ""), Refused, Declined, "too long"},
		"Claude's error":       {claude("error", "A"), Refused, Broken, "error"},
		"Claude's tools":       {claude("tool_use_limit", "A"), Refused, Broken, "tool_use_limit"},
		"Claude's new reason":  {claude("bored", "A"), Refused, Broken, "bored"},
		"Claude, empty":        {claude("end_turn", ""), Refused, Broken, "empty"},
		"ChatGPT's filter":     {chatGPT("content_filter", false), Refused, Declined, "filter"},
		"ChatGPT's new reason": {chatGPT("bored", false), Refused, Broken, "bored"},
		"the same, at the end": {chatGPT("bored", true), Finished, Broken, "bored"},
		"Grok, fatal":          {grok("A", "FATAL", "other"), Refused, Broken, "Oops"},
		"Grok, not fatal":      {grok("A", "NORMAL", "other"), Finished, Broken, "Oops"},
		"the same, but empty":  {grok("", "NORMAL", "other"), Refused, Broken, "Oops"},
		"Grok's limit":         {grok("A", "NORMAL", "usageLimitReached"), Refused, Limited, "Oops"},
		"Grok, too long":       {grok("", "NORMAL", "beyondContextLength"), Refused, Declined, "Oops"},
		"Grok's quota":         {parse(t, "grok", grokBodies(object{})...), Refused, Limited, "quota"},
	} {
		if a := c.got; a.Status != c.status || a.Refusal.Kind != c.kind || !strings.Contains(a.Refusal.Reason+a.Doubt, c.told) {
			t.Errorf("%s: %s, %+v, doubt %q", name, a.Status, a.Refusal, a.Doubt)
		}
	}
}

func TestExports(t *testing.T) {
	conversation := func(updated, text string) object {
		return object{"updated_at": updated, "chat_messages": []object{{"uuid": "p", "sender": "human", "text": "P"}, {"uuid": "a", "sender": "assistant", "text": text}}}
	}
	export := encode([]object{conversation("2026-01-02", "old"), conversation("2026-03-01", "new"), conversation("2026-02-01", "old")})
	if a, err := ParseSaved("claude", export); err != nil || a.Status != Finished || a.Text != "new" {
		t.Errorf("an export: %+v, %v", a, err)
	}
	if a := parse(t, "claude", encode(conversation("", "A"))); a.Status != Unfinished {
		t.Errorf("a site's reply with no stop reason is %s", a.Status)
	}
}

func TestTheStoredFormIsTheTurnWithoutCredentials(t *testing.T) {
	secrets := object{
		"resume_Token": "SECRET 1", "link": "https://f.test/?id=7&sig=SECRET&x=1", "stop_tokens": []int{7},
		"state": `{"socket": "wss://f.test/?verify=SECRET", "Authorization": "Bearer SECRET"}`,
	}
	const text = "token=word, and a \"secret\""
	body := chain(user("o", "", "OTHER"), final("OTHER", nil), user("p", "", "P"), final(text, secrets), user("q", "", "OTHER"))
	expectReading(t, "chatgpt", reading{Text: text}, body)
	raw := string(parse(t, "chatgpt", body).Raw)
	if strings.Contains(raw, "SECRET") || strings.Contains(raw, "OTHER") || !strings.Contains(raw, "https://f.test/?id=7") || !strings.Contains(raw, "x=1") {
		t.Errorf("it is %s", raw)
	}
}

func TestTheStoredFormKeepsToItsSize(t *testing.T) {
	page := object{"type": "thinking", "thinking": strings.Repeat("x", MaxRaw)}
	raw := parse(t, "claude", claudeBody("a", claudeTurn("a", "p", "assistant", "end_turn", page, said("A")))).Raw
	a, err := ParseSaved("claude", raw, working...)
	if len(raw) > MaxRaw || err != nil || a.Text != "A" || len(a.Unread) != 1 || !bytes.Contains(raw, []byte("xxx")) {
		t.Errorf("%d bytes read as %q with %q: %v", len(raw), a.Text, a.Unread, err)
	}
}
