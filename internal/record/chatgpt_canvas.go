package record

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

const (
	canvasTool    = "canmore."
	canvasCreate  = canvasTool + "create_textdoc"
	canvasUpdate  = canvasTool + "update_textdoc"
	canvasComment = canvasTool + "comment_textdoc"
)

// canvas is a document beside the conversation.
type canvas struct {
	id, name string
	content  []byte // nil while it is not known
	version  int
	doubted  bool   // an edit could be read in two ways
	editedBy string // the last message of the turn that changed it
}

// canvasCall is the argument of any function of the canvas tool.
type canvasCall struct {
	Name     string       `json:"name"`
	Type     string       `json:"type"`
	Content  *string      `json:"content"`
	Updates  []canvasEdit `json:"updates"`
	Comments []struct {
		Pattern string `json:"pattern"`
		Comment string `json:"comment"`
	} `json:"comments"`
}

// canvasResult is what the tool says of a call.
type canvasResult struct {
	ID      string `json:"textdoc_id"`
	Type    string `json:"textdoc_type"`
	Title   string `json:"title"`
	Version int    `json:"version"`
	Failed  bool   `json:"is_failure"`
}

func (m *gptMessage) usesCanvas() bool { return strings.HasPrefix(m.tool(), canvasTool) }

// canvasResultOf reads the tool's reply, which is the first of the messages that follow a call.
func canvasResultOf(following []*gptMessage) (result canvasResult) {
	if len(following) == 0 || following[0].Author.Role != "tool" {
		return result
	}
	reply := following[0]
	// Early records have the id in the reply's text alone. Either may be missing.
	_ = json.Unmarshal([]byte(reply.text()), &result)
	_ = json.Unmarshal(reply.Metadata.Canvas, &result)
	result.Failed = result.Failed || strings.HasPrefix(reply.text(), "Failed")
	return result
}

// readCanvases adds the documents that the turn wrote or changed. An update holds only
// what changed, so the earlier turns are replayed. It reports whether all could be.
func (a *Answer) readCanvases(earlier, turn []*gptMessage) (whole bool) {
	var canvases []*canvas // the one that was used last is last
	var comments []File
	messages := slices.Concat(earlier, turn)
	for at, m := range messages {
		if m.Author.Role != "assistant" || !m.usesCanvas() {
			continue
		}
		result := canvasResultOf(messages[at+1:])
		if result.Failed {
			continue
		}
		var call canvasCall
		if json.Unmarshal([]byte(m.payload()), &call) != nil {
			call = canvasCall{}
		}
		c := &canvas{id: result.ID, name: canvasName(cmp.Or(call.Name, result.Title), cmp.Or(call.Type, result.Type))}
		if found := findCanvas(canvases, result.ID); found >= 0 && m.Recipient != canvasCreate {
			c = canvases[found]
			canvases = slices.Delete(canvases, found, found+1)
		}
		canvases = append(canvases, c)
		inTurn := at >= len(earlier)
		switch {
		case m.Recipient != canvasComment:
			c.apply(m.Recipient, call, result)
			if inTurn {
				c.editedBy = m.ID
			}
		case inTurn && len(call.Comments) > 0:
			comments = append(comments, File{Name: c.name + " comments.md", MessageID: m.ID, Content: held(call.commentList())})
		case inTurn:
			a.tell(canvasComment)
		}
	}
	whole = true
	for _, c := range canvases {
		if c.editedBy == "" {
			continue
		}
		a.Files = append(a.Files, File{Name: c.name, MessageID: c.editedBy, Content: c.content})
		if c.content == nil {
			whole = false
			a.tell("canvas " + c.name + ", whose edits cannot be replayed")
		} else if c.doubted {
			a.tell("canvas " + c.name + ", where an edit may have replaced less than it has in the saved file")
		}
	}
	a.Files = append(a.Files, comments...)
	return whole
}

func canvasName(title, kind string) string {
	return named(cmp.Or(title, "canvas"), "", strings.TrimPrefix(cmp.Or(kind, "document"), "code/"))
}

// findCanvas takes the one that was used last where ids cannot tell.
func findCanvas(canvases []*canvas, id string) int {
	last := len(canvases) - 1
	found := slices.IndexFunc(canvases, func(c *canvas) bool { return c.id == id })
	if id == "" || (found < 0 && last >= 0 && canvases[last].id == "") {
		return last
	}
	return found
}

func (c *canvas) apply(function string, call canvasCall, result canvasResult) {
	// The user's own edits make versions too, and are not in the record.
	if c.version > 0 && result.Version > c.version+1 {
		c.content = nil
	}
	c.version = result.Version
	switch {
	case function == canvasCreate && call.Content != nil:
		c.content = held(*call.Content)
	case function == canvasUpdate && len(call.Updates) > 0:
		for _, edit := range call.Updates {
			c.edit(edit)
		}
	default:
		c.content = nil
	}
}

func (call canvasCall) commentList() string {
	var entries []string
	for _, comment := range call.Comments {
		entries = append(entries, "> "+strings.ReplaceAll(comment.Pattern, "\n", "\n> ")+"\n\n"+comment.Comment+"\n")
	}
	return strings.Join(entries, "\n")
}
