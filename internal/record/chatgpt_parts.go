package record

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// tool names the tool that a message calls or answers for, if any.
func (m *gptMessage) tool() string {
	if m.Author.Role == "tool" {
		return m.Author.Name
	}
	if m.Recipient == "all" {
		return ""
	}
	return m.Recipient
}

// payload is the argument of a call.
func (m *gptMessage) payload() string {
	var text string
	_ = json.Unmarshal(m.Content.Text, &text) // A message of parts has none.
	return cmp.Or(text, m.text())
}

// charts lists the figures that code has drawn for the user.
func (m *gptMessage) charts() []Image {
	var result struct {
		Messages []struct {
			Pointer string `json:"image_url"`
		} `json:"messages"`
	}
	_ = json.Unmarshal(m.Metadata.Execution, &result) // Most messages have none.
	var images []Image
	for _, output := range result.Messages {
		if _, id, _ := strings.Cut(output.Pointer, "://"); id != "" && m.Channel != "analysis" {
			images = append(images, Image{ID: id})
		}
	}
	return images
}

// readBeside accounts for all that the messages hold beside their text, their images and their canvases.
func (a *Answer) readBeside(messages []*gptMessage) {
	// Tools that draw have names that change, so they are known by what they gave.
	kept := map[string]bool{canvasCreate: true, canvasUpdate: true, canvasComment: true}
	for at, m := range messages {
		if m.Author.Role != "tool" || (len(m.generatedImages()) == 0 && m.widget() == nil) {
			continue
		}
		kept[m.tool()] = true
		if at > 0 {
			kept[messages[at-1].tool()] = true
		}
	}
	for _, m := range messages {
		a.readTables(m)
		switch tool := m.tool(); {
		case m.Author.Role == "system":
		case m.showsApp() && a.Research == nil:
			a.tell("widget of " + cmp.Or(tool, "an app"))
		case tool != "":
			if !kept[tool] {
				a.tell(tool)
			}
		case m.Metadata.Hidden:
		case m.Author.Role != "assistant" && m.Author.Role != "tool" && m.Author.Role != "user":
			a.tell("message by " + m.Author.Role)
		case m.Author.Role == "assistant" && m.isText() && !m.isSpeech():
			a.tell(m.workChannel())
		default:
			a.tell(m.strangeParts()...)
			a.readAttachments(m)
		}
	}
}

// strangeParts names what a message to the user holds that is neither text nor an image.
func (m *gptMessage) strangeParts() []string {
	if !m.isText() {
		if m.Content.Type == "" && m.text() == "" {
			return nil
		}
		return []string{m.Content.Type}
	}
	var names []string
	for _, part := range m.Content.Parts {
		if part.strange {
			names = append(names, part.Type)
		}
	}
	return names
}

// showsApp reports whether the page draws an app's own frame for the message.
func (m *gptMessage) showsApp() bool {
	var sdk struct {
		Page  string `json:"html_asset_pointer"`
		State any    `json:"widget_state"`
	}
	_ = json.Unmarshal(m.Metadata.SDK, &sdk) // Most messages have none.
	return sdk.Page != "" || sdk.State != nil
}

// readTables offers the tables that code has shown to the user. Its charts are among the images.
func (a *Answer) readTables(m *gptMessage) {
	var shown []struct {
		Type   string `json:"type"`
		Title  string `json:"title"`
		FileID string `json:"file_id"`
	}
	if len(m.Metadata.Visuals) > 0 && json.Unmarshal(m.Metadata.Visuals, &shown) != nil {
		a.tell("ada_visualizations")
		return
	}
	for _, visual := range shown {
		switch {
		case visual.Type == "table" && visual.FileID != "":
			a.offerStored(File{Name: named(cmp.Or(visual.Title, "table"), "", "csv"), ID: visual.FileID, MessageID: m.ID})
		case visual.Type != "chart" || len(a.Images) == 0:
			a.tell(visual.Type)
		}
	}
}

func (a *Answer) readAttachments(m *gptMessage) {
	var attached []struct{ ID, Name string }
	if len(m.Metadata.Attachments) > 0 && json.Unmarshal(m.Metadata.Attachments, &attached) != nil {
		a.tell("attachments")
		return
	}
	for _, file := range attached {
		a.offerStored(File{Name: cmp.Or(file.Name, "attachment"), ID: file.ID, MessageID: m.ID})
	}
}

// offerStored adds a file of the site's file store, unless the answer has it already.
func (a *Answer) offerStored(file File) {
	isFile := slices.ContainsFunc(a.Files, func(other File) bool { return other.ID == file.ID })
	isImage := slices.ContainsFunc(a.Images, func(other Image) bool { return other.ID == file.ID })
	if file.ID == "" || (!isFile && !isImage) {
		a.Files = append(a.Files, file)
	}
}

// workChannel names a text of the model's that is not for the answer. A preamble need not have a channel.
func (m *gptMessage) workChannel() string {
	if m.Channel == "analysis" {
		return m.Channel
	}
	return "commentary"
}
