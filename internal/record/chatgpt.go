package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// maxBranches bounds the work on one turn. Real ones have a few.
const maxBranches = 256

type gptRecord struct {
	Mapping     map[string]*gptNode `json:"mapping"`
	Messages    []*gptMessage       `json:"messages"`
	CurrentNode string              `json:"current_node"`
}

type gptNode struct {
	Parent   string      `json:"parent"`
	Children []string    `json:"children"`
	Message  *gptMessage `json:"message"`
}

func parseChatGPT(body []byte, q Query) (Answer, error) {
	r, err := decodeChatGPT(body)
	if err != nil {
		return Answer{}, err
	}
	prompts, uploads := map[string]string{}, map[string]bool{}
	for id, node := range r.Mapping {
		if node.Message.isPrompt() {
			prompts[id] = node.Message.text()
			for _, image := range node.Message.images() {
				uploads[image.ID] = true
			}
		}
	}
	prompt := q.prompt(prompts, r.promptOf)
	if prompt == "" {
		return Answer{}, nil
	}
	branches, err := r.branches(prompt)
	if err != nil {
		return Answer{}, err
	}
	for i := range branches {
		branches[i].answer = readBranch(branches[i].messages, uploads)
	}
	if q.byAnswer() {
		return chooseNamed(branches, q.AnswerID), nil
	}
	return choose(branches), nil
}

// decodeChatGPT returns a record whose Mapping has no nil node, whichever form it came in.
func decodeChatGPT(body []byte) (*gptRecord, error) {
	records := make([]gptRecord, 1)
	var into any = &records[0]
	if bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) { // an export is a list
		into = &records
	}
	if err := json.Unmarshal(body, into); err != nil {
		return nil, err
	}
	if len(records) != 1 || records[0].Mapping == nil && records[0].Messages == nil {
		return nil, errors.New("it is not one conversation with a mapping or messages")
	}
	r := &records[0]
	if r.Mapping == nil {
		r.chainMessages()
	}
	for id, node := range r.Mapping {
		if node == nil {
			delete(r.Mapping, id)
		} else if node.Message != nil && node.Message.ID == "" {
			node.Message.ID = id
		}
	}
	return r, nil
}

// chainMessages makes a tree of the paged form, which is one path through the conversation.
func (r *gptRecord) chainMessages() {
	messages := slices.DeleteFunc(r.Messages, func(m *gptMessage) bool { return m == nil || m.ID == "" })
	// Read backwards, a prompt would be followed by the answer to the one before.
	if n := len(messages); n > 1 && messages[0].ID == r.CurrentNode && messages[0].CreateTime >= messages[n-1].CreateTime {
		slices.Reverse(messages)
	}
	r.Mapping = map[string]*gptNode{}
	var last, prompt string
	for _, m := range messages {
		if r.Mapping[m.ID] != nil {
			continue
		}
		if m.isPrompt() {
			prompt = m.ID
		} else if prompt != "" && m.Metadata.ParentID == prompt && r.Mapping[last].Message.isFinal() {
			last = prompt // a second candidate
		}
		r.Mapping[m.ID] = &gptNode{Parent: last, Message: m}
		if parent := r.Mapping[last]; parent != nil {
			parent.Children = append(parent.Children, m.ID)
		}
		last = m.ID
	}
}

func (r *gptRecord) parentOf(id string) string {
	if node := r.Mapping[id]; node != nil {
		return node.Parent
	}
	return ""
}

func (r *gptRecord) promptOf(answerID string) string {
	for _, id := range lineage(answerID, r.parentOf) {
		if node := r.Mapping[id]; node != nil && node.Message.isPrompt() {
			return id
		}
	}
	return ""
}

// branches lists the paths from a prompt down to a leaf or the next prompt, oldest first.
func (r *gptRecord) branches(prompt string) ([]branch, error) {
	current := map[string]bool{}
	for _, id := range lineage(r.CurrentNode, r.parentOf) {
		current[id] = true
	}
	var found []branch
	seen := map[string]bool{prompt: true}
	var descend func(id string, messages []*gptMessage)
	descend = func(id string, messages []*gptMessage) {
		leaf, followed := true, false
		for _, childID := range r.Mapping[id].Children {
			child := r.Mapping[childID]
			switch {
			case child == nil || seen[childID] || len(found) > maxBranches:
			case child.Message.isPrompt():
				followed = true
			case child.Message == nil:
				leaf, seen[childID] = false, true
				descend(childID, messages)
			default:
				leaf, seen[childID] = false, true
				descend(childID, append(messages, child.Message))
			}
		}
		if leaf && len(messages) > 0 {
			found = append(found, branch{messages: slices.Clone(messages), current: current[id], followed: followed})
		}
	}
	descend(prompt, nil)
	if len(found) > maxBranches {
		return nil, fmt.Errorf("the turn has more than %d branches", maxBranches)
	}
	return found, nil
}
