package record

import (
	"bytes"
	"cmp"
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
	Page        struct {
		HasOlder bool   `json:"has_previous_page"`
		Cursor   string `json:"start_cursor"`
	} `json:"page_info"`
}

type gptNode struct {
	Parent   string      `json:"parent"`
	Children []string    `json:"children"`
	Message  *gptMessage `json:"message"`
}

// parseChatGPT reads a whole record, or pages of one, the newest page first.
func parseChatGPT(bodies [][]byte, q Query, working []string) (Answer, error) {
	r, err := decodeChatGPT(bodies[0], bodies[1:]...)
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
	turn := gptTurn{uploads: uploads, working: working}
	if r.Page.HasOlder {
		turn.older = r.Page.Cursor
	}
	switch {
	case prompt == "" && q.PromptID == "" && q.AnswerID == "":
		return Answer{}, nil // An older page could only add an older prompt of the same text.
	case prompt == "":
		return Answer{Older: turn.older}, nil
	}
	turn.prompt = r.Mapping[prompt].Message
	for _, id := range slices.Backward(lineage(prompt, r.parentOf)) {
		if node := r.Mapping[id]; node != nil && node.Message != nil && node.Message.usesCanvas() {
			turn.earlier = append(turn.earlier, node.Message)
		}
	}
	branches, err := r.branches(prompt)
	if err != nil {
		return Answer{}, err
	}
	for i := range branches {
		branches[i].answer = turn.read(branches[i].messages)
	}
	var a Answer
	if q.byAnswer() {
		a = chooseNamed(branches, q.AnswerID)
	} else {
		a = choose(branches)
	}
	a.Prompt = prompts[prompt]
	return a, nil
}

// decodeChatGPT returns a record whose Mapping has no nil node, whichever form it came in.
func decodeChatGPT(body []byte, olderPages ...[]byte) (*gptRecord, error) {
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
		if err := r.joinPages(olderPages); err != nil {
			return nil, err
		}
		r.chainMessages()
	}
	for id, node := range r.Mapping {
		if node == nil {
			delete(r.Mapping, id)
		} else if node.Message != nil && node.Message.ID == "" {
			node.Message.ID = id
		}
	}
	r.linkChildren()
	return r, nil
}

// linkChildren completes a tree whose nodes name only their parents, as in an export.
func (r *gptRecord) linkChildren() {
	var ids []string
	for id, node := range r.Mapping {
		if len(node.Children) > 0 {
			return
		}
		ids = append(ids, id)
	}
	created := func(id string) float64 { return cmp.Or(r.Mapping[id].Message, &gptMessage{}).CreateTime }
	slices.SortFunc(ids, func(a, b string) int { return cmp.Or(cmp.Compare(created(a), created(b)), cmp.Compare(a, b)) })
	for _, id := range ids {
		if parent := r.Mapping[r.Mapping[id].Parent]; parent != nil {
			parent.Children = append(parent.Children, id)
		}
	}
}

// joinPages puts the messages of all pages in order, oldest first.
func (r *gptRecord) joinPages(olderPages [][]byte) error {
	missing := func(m *gptMessage) bool { return m == nil || m.ID == "" }
	messages := slices.DeleteFunc(r.Messages, missing)
	// Read backwards, a prompt would be followed by the answer to the one before.
	n := len(messages)
	backwards := n > 1 && messages[0].ID == r.CurrentNode && messages[0].CreateTime >= messages[n-1].CreateTime
	if backwards {
		slices.Reverse(messages)
	}
	for _, body := range olderPages {
		var page gptRecord
		if err := json.Unmarshal(body, &page); err != nil {
			return err
		}
		older := slices.DeleteFunc(page.Messages, missing)
		if backwards {
			slices.Reverse(older)
		}
		messages, r.Page = append(older, messages...), page.Page
	}
	r.Messages = messages
	return nil
}

// chainMessages makes a tree of the paged form, which is one path through the conversation.
func (r *gptRecord) chainMessages() {
	r.Mapping = map[string]*gptNode{}
	var last, prompt string
	for _, m := range r.Messages {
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
