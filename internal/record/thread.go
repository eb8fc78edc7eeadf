package record

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Prompt is a message of the user's.
type Prompt struct {
	ID, Text string
	At       time.Time // zero if the record does not say
	// AnswerID names the answer from which the conversation went on, if that has an id of its own.
	AnswerID string
}

// Thread is a conversation as its page shows it, without the branches that were left behind.
type Thread struct {
	Prompts []Prompt // oldest first
	// Older is the cursor of the page before, if the record has one. The thread lacks its start then.
	Older string

	format  string
	bodies  [][]byte
	working []string
}

// step is a message on the way from a conversation's start to its end.
type step struct {
	Prompt
	isPrompt bool
}

// ReadThread reads a whole record. Its arguments are those of Parse.
func ReadThread(format string, bodies [][]byte, working ...string) (Thread, error) {
	thread := Thread{format: format, bodies: bodies, working: working}
	var steps []step
	var err error
	switch {
	case format == "chatgpt" && len(bodies) > 0:
		steps, thread.Older, err = chatGPTSteps(bodies)
	case format == "claude" && len(bodies) == 1:
		steps, err = claudeSteps(bodies[0])
	case format == "grok" && len(bodies) == 2:
		steps, err = grokSteps(bodies[0], bodies[1])
	case format == "gemini":
		steps, err = geminiSteps(bodies)
	default:
		err = fmt.Errorf("%d replies do not match its routes", len(bodies))
	}
	if err != nil {
		return Thread{}, fmt.Errorf("read the %s record: %w", format, err)
	}
	for _, each := range steps {
		if each.isPrompt {
			thread.Prompts = append(thread.Prompts, each.Prompt)
		} else if len(thread.Prompts) > 0 {
			thread.Prompts[len(thread.Prompts)-1].AnswerID = each.ID
		}
	}
	return thread, nil
}

// Answer reads the answer to one of the thread's prompts. One that cannot be read is NotFound.
func (t Thread) Answer(prompt Prompt) Answer {
	query := Query{AnswerID: prompt.AnswerID}
	if prompt.AnswerID == "" {
		query = Query{PromptID: prompt.ID}
	}
	answer, _ := Parse(t.format, t.bodies, query, t.working...)
	return answer
}

// pathTo returns the steps from the root of a tree to a message.
func pathTo(leaf string, parents map[string]string, steps map[string]step) (path []step) {
	for _, id := range slices.Backward(lineage(leaf, func(id string) string { return parents[id] })) {
		if each, found := steps[id]; found {
			path = append(path, each)
		}
	}
	return path
}

func stamp(text string) time.Time {
	at, _ := time.Parse(time.RFC3339Nano, text)
	return at
}

// chatGPTSteps takes the pages of a paged record newest first, as they are read.
func chatGPTSteps(bodies [][]byte) (path []step, older string, err error) {
	seen := map[string]bool{}
	for _, body := range bodies {
		var page struct {
			Mapping  map[string]*gptNode `json:"mapping"`
			Messages []*gptMessage       `json:"messages"`
			Current  string              `json:"current_node"`
			Info     struct {
				HasOlder bool   `json:"has_previous_page"`
				Cursor   string `json:"start_cursor"`
			} `json:"page_info"`
		}
		if err := json.Unmarshal(body, &page); err != nil {
			return nil, "", err
		}
		messages := slices.DeleteFunc(page.Messages, func(m *gptMessage) bool { return m == nil })
		if n := len(messages); n > 1 && messages[n-1].CreateTime > 0 && messages[0].CreateTime > messages[n-1].CreateTime {
			slices.Reverse(messages)
		}
		parentOf := func(id string) string { return cmp.Or(page.Mapping[id], &gptNode{}).Parent }
		for _, id := range slices.Backward(lineage(page.Current, parentOf)) {
			if node := page.Mapping[id]; node != nil && node.Message != nil {
				node.Message.ID = id
				messages = append(messages, node.Message)
			}
		}
		if len(messages) == 0 || (page.Info.HasOlder && page.Info.Cursor == "") {
			return nil, "", errors.New("it does not lead from the conversation's end to its start")
		}
		var steps []step
		for _, m := range messages {
			each := step{Prompt{ID: m.ID, Text: m.text()}, m.isPrompt()}
			if m.CreateTime > 0 {
				each.At = time.UnixMilli(int64(m.CreateTime * 1000))
			}
			if !seen[m.ID] {
				seen[m.ID], steps = true, append(steps, each)
			}
		}
		path, older = append(steps, path...), ""
		if page.Info.HasOlder {
			older = page.Info.Cursor
		}
	}
	return path, older, nil
}

func claudeSteps(body []byte) ([]step, error) {
	var r struct {
		Leaf     string `json:"current_leaf_message_uuid"`
		Messages []struct {
			ID      string `json:"uuid"`
			Parent  string `json:"parent_message_uuid"`
			Sender  string `json:"sender"`
			Text    string `json:"text"`
			Created string `json:"created_at"`
			Content []struct{ Type, Text string }
		} `json:"chat_messages"`
	}
	if err := json.Unmarshal(body, &r); err != nil {
		return nil, err
	}
	if r.Messages == nil {
		return nil, errors.New("it has no chat_messages")
	}
	parents, steps, newest := map[string]string{}, map[string]step{}, ""
	for _, m := range r.Messages {
		parents[m.ID], newest = m.Parent, m.ID
		var text strings.Builder
		for _, block := range m.Content {
			if block.Type == "text" {
				text.WriteString(block.Text)
			}
		}
		// What follows an answer and is no prompt is a note of the site's, such as a compaction.
		if isPrompt := m.Sender == "human"; isPrompt || steps[m.Parent].isPrompt {
			steps[m.ID] = step{Prompt{ID: m.ID, Text: cmp.Or(text.String(), m.Text), At: stamp(m.Created)}, isPrompt}
		}
	}
	return pathTo(cmp.Or(r.Leaf, newest), parents, steps), nil
}

// grokSteps ends at the newest message, since the record names no current one.
func grokSteps(treeBody, responsesBody []byte) ([]step, error) {
	type node struct {
		ID      string `json:"responseId"`
		Parent  string `json:"parentResponseId"`
		Thread  string `json:"threadParentId"`
		Sender  string `json:"sender"`
		Message string `json:"message"`
		Created string `json:"createTime"`
		Chunks  []struct {
			Text struct{ Text string }
		} `json:"inputChunks"`
	}
	var r struct {
		Nodes     []node `json:"responseNodes"`
		Responses []node `json:"responses"`
	}
	if err := errors.Join(json.Unmarshal(treeBody, &r), json.Unmarshal(responsesBody, &r)); err != nil {
		return nil, err
	}
	if r.Nodes == nil {
		return nil, errors.New("it has no responseNodes")
	}
	loaded := map[string]node{}
	for _, response := range r.Responses {
		loaded[response.ID] = response
	}
	parents, steps, newest := map[string]string{}, map[string]step{}, ""
	for _, each := range r.Nodes {
		response, isLoaded := loaded[each.ID]
		isPrompt := strings.EqualFold(each.Sender, "human")
		if each.Thread != "" {
			continue
		} else if isPrompt && !isLoaded {
			return nil, fmt.Errorf("it lacks the message %s", each.ID)
		}
		var chunks strings.Builder
		for _, chunk := range response.Chunks {
			chunks.WriteString(chunk.Text.Text)
		}
		parents[each.ID], newest = each.Parent, each.ID
		steps[each.ID] = step{Prompt{ID: each.ID, Text: cmp.Or(response.Message, chunks.String()), At: stamp(response.Created)}, isPrompt}
	}
	return pathTo(newest, parents, steps), nil
}

func geminiSteps(bodies [][]byte) (path []step, err error) {
	turns, err := geminiTurns(bodies)
	for _, turn := range slices.Backward(turns) {
		path = append(path, step{geminiPrompt(turn), true})
	}
	return path, err
}
