package record

import (
	"encoding/json"
	"slices"
	"strings"
)

type gptMessage struct {
	ID     string `json:"id"`
	Author struct {
		Role string `json:"role"`
		Name string `json:"name"`
	} `json:"author"`
	CreateTime float64 `json:"create_time"`
	Content    struct {
		Type  string          `json:"content_type"`
		Parts []gptPart       `json:"parts"`
		Text  json.RawMessage `json:"text"`
	} `json:"content"`
	Status    string `json:"status"`
	EndTurn   bool   `json:"end_turn"`
	Recipient string `json:"recipient"`
	Channel   string `json:"channel"`
	Metadata  struct {
		Finish struct {
			Type string `json:"type"`
		} `json:"finish_details"`
		Model       string          `json:"model_slug"`
		ParentID    string          `json:"parent_id"`
		Hidden      bool            `json:"is_visually_hidden_from_conversation"`
		Preamble    bool            `json:"is_thinking_preamble_message"`
		Failed      bool            `json:"is_error"`
		Components  any             `json:"model_dil_v2"`
		References  []gptReference  `json:"content_references"`
		SDK         json.RawMessage `json:"chatgpt_sdk"`
		Citations   json.RawMessage `json:"citations"`
		Canvas      json.RawMessage `json:"canvas"`
		Execution   json.RawMessage `json:"aggregate_result"`
		Visuals     json.RawMessage `json:"ada_visualizations"`
		Attachments json.RawMessage `json:"attachments"`
	} `json:"metadata"`

	raw json.RawMessage
}

func (m *gptMessage) UnmarshalJSON(data []byte) error {
	type fields gptMessage
	m.raw = slices.Clone(data)
	return json.Unmarshal(data, (*fields)(m))
}

// gptPart is a string of text, or an object that points at something.
type gptPart struct {
	Text    string `json:"text"` // also that of a transcription
	Type    string `json:"content_type"`
	Pointer string `json:"asset_pointer"`
	Size    int64  `json:"size_bytes"`

	strange bool // it is neither text nor an image
}

func (p *gptPart) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &p.Text)
	}
	type fields gptPart
	misfit := json.Unmarshal(data, (*fields)(p)) != nil
	if p.Type != "audio_transcription" {
		p.Text = ""
	}
	p.strange = misfit || (p.Text == "" && p.imageID() == "" && string(data) != "null")
	return nil
}

func (p *gptPart) imageID() string {
	_, id, _ := strings.Cut(p.Pointer, "://")
	if p.Type != "image_asset_pointer" {
		return ""
	}
	return id
}

// isPrompt leaves out the custom instructions, which also have the user's role.
func (m *gptMessage) isPrompt() bool {
	return m != nil && m.Author.Role == "user" && m.Content.Type != "user_editable_context"
}

// isSpeech reports whether the message is of the kind that an answer is made of.
func (m *gptMessage) isSpeech() bool {
	return m.Author.Role == "assistant" && m.Recipient == "all" && m.isText() &&
		m.Channel != "analysis" && m.Channel != "commentary" && !m.Metadata.Preamble && !m.Metadata.Hidden
}

// isWork reports whether the message shows that more of the turn is to come.
func (m *gptMessage) isWork() bool {
	if m.Status == "in_progress" {
		return true
	}
	return m.Author.Role == "assistant" && m.Content.Type != "model_editable_context" && m.Content.Type != "reasoning_recap" &&
		(!m.Metadata.Hidden || m.Recipient != "all")
}

func (m *gptMessage) isText() bool {
	return m.Content.Type == "text" || m.Content.Type == "multimodal_text"
}

func (m *gptMessage) endsTurn() bool {
	return m.Author.Role == "assistant" && m.Recipient == "all" && m.Status == "finished_successfully" && m.EndTurn && !m.Metadata.Failed
}

func (m *gptMessage) isFinal() bool { return m.isSpeech() && m.endsTurn() }

func (m *gptMessage) isCut() bool { return m.Metadata.Finish.Type == "max_tokens" }

func (m *gptMessage) hasComponents() bool {
	return m.Metadata.Components != nil && m.Metadata.Components != false
}

func (m *gptMessage) text() string {
	var b strings.Builder
	for _, part := range m.Content.Parts {
		b.WriteString(part.Text)
	}
	return b.String()
}

func (m *gptMessage) images() []Image {
	var images []Image
	for _, part := range m.Content.Parts {
		if id := part.imageID(); id != "" {
			images = append(images, Image{ID: id, Size: part.Size})
		}
	}
	return images
}

// generatedImages leaves out the pages and screens that a tool shows to the model.
func (m *gptMessage) generatedImages() []Image {
	tool, _, _ := strings.Cut(m.Author.Name, ".")
	switch tool {
	case "file_search", "myfiles_browser", "browser", "web", "computer", "container":
		return nil
	}
	if m.Author.Role != "tool" && !m.isSpeech() {
		return nil
	}
	return m.images()
}
