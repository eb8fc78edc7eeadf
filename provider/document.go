package provider

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/internal/markdown"
	"github.com/webai-cli/webai/session"
)

// documentTime bounds opening a document, waiting for it to rest, and scrolling through it.
const documentTime = 90 * time.Second

//go:embed pageworld/editors.js
var editorsScript string

// Document is how a layout shows a document that stands beside the answer's text, such as a canvas.
type Document struct {
	Card  string `toml:"card,omitempty" json:"card" check:"css"`
	Title string `toml:"title,omitempty" json:"title" check:"css"` // in the card
	// Text is the document, in the panel if there is one and else in the card.
	Text string `toml:"text,omitempty" json:"text" check:"css"`

	Panel    string `toml:"panel,omitempty" json:"panel" check:"css"`
	Selected string `toml:"selected,omitempty" json:"selected" check:"css"` // in the card whose document the panel shows

	// These are looked for in a panel that holds code.
	Tab      string `toml:"tab,omitempty" json:"tab" check:"css"` // shows the editor in place of a preview
	Editor   string `toml:"editor,omitempty" json:"editor" check:"css"`
	Line     string `toml:"line,omitempty" json:"line" check:"css"`
	Language string `toml:"language,omitempty" json:"language" check:"attribute"` // an attribute in the editor
}

// DocumentMark is a document as its card shows it. It has no HTML if it is in a panel.
type DocumentMark struct{ Title, HTML string }

// openedDocument is a text's HTML, or lines of code.
type openedDocument struct {
	HTML     string
	Lines    []string
	Language string
	Whole    bool
}

// ReadDocument opens a document of the anchor's answer, counted from 1. It returns it as Markdown, and names what that lacks.
func (p *Page) ReadDocument(ctx context.Context, anchor session.Anchor, card int) (text string, unread []string, err error) {
	ctx, cancel := context.WithTimeout(ctx, documentTime)
	defer cancel()
	layout, err := p.layoutAt(ctx, anchor)
	if err != nil {
		return "", nil, err
	}
	var opened openedDocument
	if err := p.call(ctx, "openDocument", args{"anchor": anchor, "card": card}, &opened); err != nil {
		return "", nil, err
	}
	if opened.HTML != "" {
		reading, err := markdown.Read(opened.HTML, layout.Markdown)
		for _, part := range reading.Unread {
			unread = append(unread, part.String())
		}
		return reading.Text, unread, err
	}
	if len(opened.Lines) == 0 {
		return "", nil, errors.New("its card opened nothing that could be read")
	}
	if code, found := p.editorText(ctx, opened.Lines); found {
		return markdown.Fenced(strings.TrimSuffix(code, "\n"), opened.Language), nil, nil
	}
	if err := p.call(ctx, "openDocument", args{"anchor": anchor, "card": card, "scroll": true}, &opened); err != nil {
		return "", nil, err
	}
	if !opened.Whole {
		unread = []string{fmt.Sprintf("the lines beyond the %d that its editor drew", len(opened.Lines))}
	}
	return markdown.Fenced(strings.TrimSuffix(strings.Join(opened.Lines, "\n"), "\n"), opened.Language), unread, nil
}

// editorText asks the page's code editors for their texts, and returns the only one that has the drawn lines.
// Unlike those, it has the tabs and the line ends as they were written.
func (p *Page) editorText(ctx context.Context, drawn []string) (text string, found bool) {
	reply, err := cdp.Call(ctx, p.tab, runtime.Evaluate, runtime.EvaluateParams{Expression: editorsScript, ReturnByValue: new(true)})
	var texts []string
	if err != nil || reply.Result == nil || json.Unmarshal(reply.Result.Value, &texts) != nil {
		return "", false
	}
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	shown := squeeze(strings.Join(drawn, ""))
	slices.Sort(texts)
	texts = slices.DeleteFunc(slices.Compact(texts), func(text string) bool { return !strings.Contains(squeeze(text), shown) })
	if len(texts) != 1 {
		return "", false
	}
	return texts[0], true
}
