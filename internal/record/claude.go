package record

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

type claudeRecord struct {
	Model    string          `json:"model"`
	Leaf     string          `json:"current_leaf_message_uuid"`
	Messages []claudeMessage `json:"chat_messages"`

	byID map[string]*claudeMessage
}

type claudeMessage struct {
	ID         string        `json:"uuid"`
	Parent     string        `json:"parent_message_uuid"`
	Sender     string        `json:"sender"`
	Model      string        `json:"model"`
	Text       string        `json:"text"`
	Content    []claudeBlock `json:"content"`
	StopReason string        `json:"stop_reason"`
	Truncated  bool          `json:"truncated"`
}

type claudeBlock struct {
	Type  string          `json:"type"`
	Text  string          `json:"text"`
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`
}

func parseClaude(body []byte, q Query) (Answer, error) {
	r := claudeRecord{byID: map[string]*claudeMessage{}}
	if err := json.Unmarshal(body, &r); err != nil {
		return Answer{}, err
	}
	if r.Messages == nil {
		return Answer{}, errors.New("it has no chat_messages")
	}
	prompts := map[string]string{}
	for i := range r.Messages {
		m := &r.Messages[i]
		r.byID[m.ID] = m
		if m.Sender == "human" {
			prompts[m.ID] = m.text()
		}
	}
	prompt := q.prompt(prompts, r.parentOf)
	if prompt == "" {
		return Answer{}, nil
	}
	m := r.replyTo(prompt)
	if q.byAnswer() {
		if m = r.byID[q.AnswerID]; m.Sender != "assistant" {
			return Answer{}, nil
		}
	}
	if m == nil {
		return Answer{Status: Unfinished}, nil
	}
	return r.read(m), nil
}

func (r *claudeRecord) parentOf(id string) string {
	if m := r.byID[id]; m != nil {
		return m.Parent
	}
	return ""
}

// replyTo returns the reply that the page shows, or else the newest.
func (r *claudeRecord) replyTo(prompt string) *claudeMessage {
	for _, id := range lineage(r.Leaf, r.parentOf) {
		if m := r.byID[id]; m != nil && m.Parent == prompt && m.Sender == "assistant" {
			return m
		}
	}
	for i, m := range slices.Backward(r.Messages) {
		if m.Parent == prompt && m.Sender == "assistant" {
			return &r.Messages[i]
		}
	}
	return nil
}

func (r *claudeRecord) read(m *claudeMessage) Answer {
	// An edit holds only what changed, so artifacts are replayed from the start.
	shelf := newShelf()
	for _, id := range slices.Backward(lineage(m.Parent, r.parentOf)) {
		if earlier := r.byID[id]; earlier != nil && earlier.Sender == "assistant" {
			shelf.read(earlier)
		}
	}
	a := Answer{Status: m.status(), MessageID: m.ID, Model: cmp.Or(m.Model, r.Model), PageText: m.Truncated}
	a.Text, a.Files = shelf.read(m)
	if a.PageText {
		a.Text = ""
	} else if a.Status == Finished && blank(a.Text) && len(a.Files) == 0 {
		a.Status = Refused
	}
	return a
}

func (m *claudeMessage) status() Status {
	switch m.StopReason {
	case "end_turn", "stop_sequence":
		return Finished
	case "max_tokens":
		return CutOff
	case "user_canceled":
		return Interrupted
	case "refusal":
		return Refused
	}
	return Unfinished
}

// text joins the text blocks. Citations split a sentence into neighbouring
// blocks, whereas thinking or a tool between two ends a paragraph.
func (m *claudeMessage) text() string {
	if len(m.Content) == 0 {
		return m.Text
	}
	var b strings.Builder
	apart := false
	for _, block := range m.Content {
		if block.Type != "text" {
			apart = b.Len() > 0
		} else if block.Text != "" {
			if apart && !strings.HasSuffix(b.String(), "\n\n") && !strings.HasPrefix(block.Text, "\n\n") {
				b.WriteString("\n\n")
			}
			b.WriteString(block.Text)
			apart = false
		}
	}
	return b.String()
}
