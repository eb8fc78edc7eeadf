package record

import (
	"cmp"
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

// stamp takes any JSON value, so that a time in a new form costs the time and not the record.
func stamp(value any) time.Time {
	text, _ := value.(string)
	at, _ := time.Parse(time.RFC3339Nano, text)
	return at
}

// chatGPTSteps takes the pages of a paged record newest first, as they are read.
func chatGPTSteps(bodies [][]byte) (path []step, older string, err error) {
	r, err := decodeChatGPT(bodies[0], bodies[1:]...)
	if err != nil {
		return nil, "", err
	}
	leaf := r.CurrentNode
	if r.Mapping[leaf] == nil && len(r.Messages) > 0 && r.Messages[len(r.Messages)-1] != nil {
		leaf = r.Messages[len(r.Messages)-1].ID
	}
	for _, id := range slices.Backward(lineage(leaf, r.parentOf)) {
		node := r.Mapping[id]
		if node == nil || node.Message == nil {
			continue
		}
		each := step{Prompt{ID: id, Text: node.Message.text()}, node.Message.isPrompt()}
		if node.Message.CreateTime > 0 {
			each.At = time.UnixMilli(int64(node.Message.CreateTime * 1000))
		}
		path = append(path, each)
	}
	if r.Page.HasOlder {
		older = r.Page.Cursor
	}
	if len(path) == 0 || (r.Page.HasOlder && older == "") {
		return nil, "", errors.New("it does not lead from the conversation's end to its start")
	}
	return path, older, nil
}

func claudeSteps(body []byte) ([]step, error) {
	r, err := decodeClaude(body)
	if err != nil {
		return nil, err
	}
	parents, steps, newest := map[string]string{}, map[string]step{}, ""
	for _, m := range r.Messages {
		parents[m.ID] = m.Parent
		newest = m.ID
		// What follows an answer and is no prompt is a note of the site's, such as a compaction.
		if isPrompt := m.Sender == "human"; isPrompt || steps[m.Parent].isPrompt {
			steps[m.ID] = step{Prompt{ID: m.ID, Text: cmp.Or(m.text(), m.Text), At: stamp(m.Created)}, isPrompt}
		}
	}
	return pathTo(cmp.Or(r.Leaf, newest), parents, steps), nil
}

// grokSteps ends at the newest message, since the record names no current one.
func grokSteps(treeBody, responsesBody []byte) ([]step, error) {
	tree, responses, err := decodeGrok(treeBody, responsesBody)
	if err != nil {
		return nil, err
	}
	parents, steps, newest := map[string]string{}, map[string]step{}, ""
	for _, node := range tree.Nodes {
		if node.Thread != "" {
			continue
		}
		each := step{Prompt{ID: node.ID}, strings.EqualFold(node.Sender, "human")}
		if response := responses[node.ID]; response != nil {
			each.Text = response.promptText()
			each.At = stamp(response.Created)
		} else if each.isPrompt {
			return nil, fmt.Errorf("it lacks the message %s", node.ID)
		}
		parents[node.ID] = node.Parent
		steps[node.ID] = each
		newest = node.ID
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
