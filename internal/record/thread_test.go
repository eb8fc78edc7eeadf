package record

import (
	"fmt"
	"strings"
	"testing"
)

func gptSaid(id, role, text string, at int) string {
	return fmt.Sprintf(`{"id":%q,"author":{"role":%q},"create_time":%d,"content":{"content_type":"text","parts":[%q]},"status":"finished_successfully","end_turn":true,"recipient":"all"}`, id, role, at, text)
}

// In each record the first answer was written twice, and the conversation went on from the first try.
var threads = map[string][]string{
	"chatgpt": {`{"current_node":"a2","mapping":{
		"p1":{"children":["x","a1"],"message":` + gptSaid("p1", "user", "First", 1) + `},
		"x":{"parent":"p1","message":` + gptSaid("x", "assistant", "Left.", 2) + `},
		"a1":{"parent":"p1","children":["p2"],"message":` + gptSaid("a1", "assistant", "One.", 2) + `},
		"p2":{"parent":"a1","children":["a2"],"message":` + gptSaid("p2", "user", "Second", 3) + `},
		"a2":{"parent":"p2","message":` + gptSaid("a2", "assistant", "Two.", 4) + `}}}`},
	"claude": {`{"current_leaf_message_uuid":"a2","chat_messages":[
		{"uuid":"p1","sender":"human","content":[{"type":"text","text":"First"}]},
		{"uuid":"a1","parent_message_uuid":"p1","sender":"assistant","stop_reason":"end_turn","text":"One."},
		{"uuid":"x","parent_message_uuid":"p1","sender":"assistant","stop_reason":"end_turn","text":"Left."},
		{"uuid":"compaction","parent_message_uuid":"a1","sender":"assistant"},
		{"uuid":"p2","parent_message_uuid":"compaction","sender":"human","text":"Second"},
		{"uuid":"a2","parent_message_uuid":"p2","sender":"assistant","stop_reason":"end_turn","text":"Two."}]}`},
	"grok": {`{"responseNodes":[{"responseId":"p1","sender":"human"},{"responseId":"a1","parentResponseId":"p1","sender":"assistant"},
		{"responseId":"x","parentResponseId":"p1","sender":"assistant"},{"responseId":"p2","parentResponseId":"a1","sender":"human"},
		{"responseId":"a2","parentResponseId":"p2","sender":"assistant"},{"responseId":"side","parentResponseId":"a1","threadParentId":"a1","sender":"human"}]}`,
		`{"responses":[{"responseId":"p1","message":"First"},{"responseId":"a1","message":"One."},{"responseId":"x","message":"Left."},
		{"responseId":"p2","inputChunks":[{"text":{"text":"Second"}}]},{"responseId":"a2","message":"Two."}]}`},
}

func asBodies(texts ...string) (bodies [][]byte) {
	for _, text := range texts {
		bodies = append(bodies, []byte(text))
	}
	return bodies
}

func TestThreadFollowsTheShownBranch(t *testing.T) {
	for format, texts := range threads {
		thread, err := ReadThread(format, asBodies(texts...))
		var said []string
		for _, prompt := range thread.Prompts {
			said = append(said, prompt.Text, thread.Answer(prompt).Text)
		}
		if got := strings.Join(said, " "); err != nil || got != "First One. Second Two." {
			t.Errorf("%s: got %q, %v", format, got, err)
		}
	}
}

func TestPagedThreadSaysThatItLacksItsStart(t *testing.T) {
	newer := `{"page_info":{"has_previous_page":true,"start_cursor":"p2"},"messages":[` + gptSaid("p2", "user", "Second", 3) + `]}`
	older := `{"messages":[` + gptSaid("p1", "user", "First", 1) + `]}`
	if thread, err := ReadThread("chatgpt", asBodies(newer)); err != nil || thread.Older != "p2" {
		t.Errorf("one page: got %+v, %v", thread, err)
	}
	if thread, err := ReadThread("chatgpt", asBodies(newer, older)); err != nil || thread.Older != "" || len(thread.Prompts) != 2 || thread.Prompts[0].Text != "First" {
		t.Errorf("both pages: got %+v, %v", thread, err)
	}
}

func FuzzReadThread(f *testing.F) {
	for format, texts := range threads {
		f.Add(format, texts[0], texts[len(texts)-1])
	}
	f.Fuzz(func(t *testing.T, format, first, second string) {
		for _, bodies := range [][][]byte{asBodies(first), asBodies(first, second)} {
			thread, err := ReadThread(format, bodies)
			if err != nil && len(thread.Prompts) > 0 {
				t.Errorf("prompts came beside the error %v", err)
			}
			for _, prompt := range thread.Prompts {
				thread.Answer(prompt)
			}
		}
	})
}
