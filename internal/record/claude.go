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
	ID          string            `json:"uuid"`
	Parent      string            `json:"parent_message_uuid"`
	Sender      string            `json:"sender"`
	Model       string            `json:"model"`
	Created     any               `json:"created_at"`
	Text        string            `json:"text"`
	Content     []claudeBlock     `json:"content"`
	StopReason  string            `json:"stop_reason"`
	Truncated   bool              `json:"truncated"`
	Files       []claudeFile      `json:"files"`
	NewerFiles  []claudeFile      `json:"files_v2"`
	Attachments []json.RawMessage `json:"attachments"`

	raw json.RawMessage
}

func (m *claudeMessage) UnmarshalJSON(data []byte) error {
	type fields claudeMessage
	m.raw = slices.Clone(data)
	return json.Unmarshal(data, (*fields)(m))
}

type claudeFile struct {
	Kind string `json:"file_kind"`
	ID   string `json:"file_uuid"`
	UUID string `json:"uuid"`
	Name string `json:"file_name"`
}

type claudeBlock struct {
	Type      string          `json:"type"`
	Text      string          `json:"text"`
	Citations json.RawMessage `json:"citations"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Input     json.RawMessage `json:"input"`
	CallID    string          `json:"tool_use_id"`
	Failed    bool            `json:"is_error"`

	misfit bool // a field has another type than here
}

// UnmarshalJSON takes a block of any shape, so that a new kind costs that block and not the record.
func (b *claudeBlock) UnmarshalJSON(data []byte) error {
	type fields claudeBlock
	b.misfit = json.Unmarshal(data, (*fields)(b)) != nil
	return nil
}

func decodeClaude(body []byte) (*claudeRecord, error) {
	r := &claudeRecord{byID: map[string]*claudeMessage{}}
	if err := json.Unmarshal(body, r); err != nil {
		return nil, err
	}
	if r.Messages == nil {
		return nil, errors.New("it has no chat_messages")
	}
	// An account's export is one path through the conversation, and names no parents.
	linked := slices.ContainsFunc(r.Messages, func(m claudeMessage) bool { return m.Parent != "" })
	for i := range r.Messages {
		m := &r.Messages[i]
		r.byID[m.ID] = m
		if !linked && i > 0 {
			m.Parent = r.Messages[i-1].ID
		}
	}
	return r, nil
}

func parseClaude(body []byte, q Query) (Answer, error) {
	r, err := decodeClaude(body)
	if err != nil {
		return Answer{}, err
	}
	prompts := map[string]string{}
	for id, m := range r.byID {
		if m.Sender == "human" {
			prompts[id] = m.text()
		}
	}
	prompt := q.prompt(prompts, func(id string) string { return r.parentOf(r.replyStart(id)) })
	if prompt == "" {
		return Answer{}, nil
	}
	m := r.replyTo(prompt)
	if q.byAnswer() {
		m = r.byID[r.replyStart(q.AnswerID)]
	}
	if m == nil {
		return Answer{Status: Unfinished, Prompt: prompts[prompt]}, nil
	}
	a := r.read(r.continued(m), q.saved && r.Leaf == "")
	a.Prompt = prompts[prompt]
	return a, nil
}

func (r *claudeRecord) parentOf(id string) string {
	if m := r.byID[id]; m != nil {
		return m.Parent
	}
	return ""
}

// replyStart returns the first of the assistant's messages in a row that leads to id, or "" if id is not the assistant's.
func (r *claudeRecord) replyStart(id string) (start string) {
	for _, each := range lineage(id, r.parentOf) {
		if m := r.byID[each]; m == nil || m.Sender != "assistant" {
			break
		}
		start = each
	}
	return start
}

// replyTo returns the reply that the page shows, or else the newest.
func (r *claudeRecord) replyTo(parent string) *claudeMessage {
	for _, id := range lineage(r.Leaf, r.parentOf) {
		if m := r.byID[id]; m != nil && m.Parent == parent && m.Sender == "assistant" {
			return m
		}
	}
	for i, m := range slices.Backward(r.Messages) {
		if m.Parent == parent && m.Sender == "assistant" {
			return &r.Messages[i]
		}
	}
	return nil
}

// continued returns a reply and the messages that go on with it. An empty one is a compaction.
func (r *claudeRecord) continued(first *claudeMessage) []*claudeMessage {
	reply, seen := []*claudeMessage{first}, map[string]bool{first.ID: true}
	for m := r.replyTo(first.ID); m != nil && !seen[m.ID]; m = r.replyTo(m.ID) {
		seen[m.ID] = true
		if !blank(m.text()) || slices.ContainsFunc(m.Content, func(b claudeBlock) bool { return b.Type != "text" }) {
			reply = append(reply, m)
		}
	}
	return reply
}

func (r *claudeRecord) read(reply []*claudeMessage, exported bool) Answer {
	first, last := reply[0], reply[len(reply)-1]
	// An edit holds only what changed, so artifacts are replayed from the start.
	shelf := newShelf()
	var earlier []*claudeMessage
	for _, id := range slices.Backward(lineage(first.Parent, r.parentOf)) {
		if m := r.byID[id]; m != nil {
			earlier = append(earlier, m)
			if m.Sender == "assistant" {
				shelf.read(m)
			}
		}
	}
	a := Answer{MessageID: first.ID, Model: cmp.Or(last.Model, r.Model)}
	shelf.begin()
	var texts []string
	for _, m := range reply {
		if text := shelf.read(m); text != "" {
			texts = append(texts, text)
		}
		a.PageText = a.PageText || m.Truncated
	}
	a.Files, a.Unread = shelf.offers(first.ID), shelf.unread
	for _, m := range reply {
		a.readStored(m)
	}
	if !a.PageText {
		a.Text = strings.Join(texts, "\n\n")
	}
	if exported && last.StopReason == "" {
		last.StopReason = "end_turn" // An export gives no reasons.
	}
	a.readStopReason(last.StopReason)
	if !shelf.editedEarlier {
		earlier = earlier[len(earlier)-1:]
	}
	a.Raw = r.raw(slices.Concat(earlier, reply))
	return a
}

// readStored adds the images and files that a message has in the site's file store.
func (a *Answer) readStored(m *claudeMessage) {
	for _, file := range slices.Concat(m.Files, m.NewerFiles) {
		image := Image{ID: cmp.Or(file.ID, file.UUID)}
		isOffered := slices.ContainsFunc(a.Files, func(other File) bool { return other.Path != "" && other.Name == file.Name })
		switch {
		case isOffered || slices.Contains(a.Images, image):
		case file.Kind == "image" && image.ID != "":
			a.Images = append(a.Images, image)
		default:
			a.offerStored(File{Name: cmp.Or(file.Name, "file"), ID: image.ID, MessageID: m.ID})
		}
	}
	if len(m.Attachments) > 0 {
		a.tell("attachments")
	}
}

func (a *Answer) readStopReason(reason string) {
	switch reason {
	case "end_turn", "stop_sequence":
		a.Status = Finished
	case "", "tool_use", "pause_turn": // It goes on after the tool or the pause.
		a.Status = Unfinished
	case "max_tokens":
		a.Status = CutOff
	case "user_canceled":
		a.Status = Interrupted
	case "refusal", "cyber_refusal", "prompt_injection_risk":
		a.refuse(Declined, "refused the prompt, or the conversation is too long for the model ("+reason+")")
	case "conversation_length_limit", "model_context_window_exceeded":
		a.refuse(Declined, "says that the conversation is too long ("+reason+")")
	case "tool_use_limit":
		a.refuse(Broken, "used as many tools as one turn may, and goes on only if asked to ("+reason+")")
	case "error":
		a.refuse(Broken, "ended the answer with an error")
	default:
		a.refuse(Broken, unknownEnd+reason)
	}
}

// raw is a record of these messages alone.
func (r *claudeRecord) raw(messages []*claudeMessage) []byte {
	var kept []json.RawMessage
	for _, m := range messages {
		kept = append(kept, m.raw)
	}
	part := map[string]any{"model": r.Model, "chat_messages": kept}
	if r.Leaf != "" {
		part["current_leaf_message_uuid"] = messages[len(messages)-1].ID
	}
	return rawJSON(part)
}

func (m *claudeMessage) text() string {
	return m.join(func(block claudeBlock) string { return block.Text })
}

// join joins the text blocks. Citations split a sentence into neighbouring
// blocks, whereas thinking or a tool between two ends a paragraph.
func (m *claudeMessage) join(textOf func(claudeBlock) string) string {
	if len(m.Content) == 0 {
		return m.Text
	}
	var b strings.Builder
	apart := false
	for _, block := range m.Content {
		if block.Type != "text" {
			apart = b.Len() > 0
		} else if text := textOf(block); text != "" {
			if apart && !strings.HasSuffix(b.String(), "\n\n") && !strings.HasPrefix(text, "\n\n") {
				b.WriteString("\n\n")
			}
			b.WriteString(text)
			apart = false
		}
	}
	return b.String()
}
