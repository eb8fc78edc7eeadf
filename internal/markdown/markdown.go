// Package markdown turns the HTML of one answer back into Markdown.
//
// Every character that the answer shows comes out as shown, and none of the
// page's controls do. Since programs read the result, prose is escaped only
// where it would otherwise open a block, mark whole words, end a link's text
// or split a cell. A page that visibly holds only part of the answer is an
// error.
package markdown

import (
	"fmt"

	"github.com/JohannesKaufmann/html-to-markdown/v2/collapse"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
)

// FromHTML converts the outer HTML of an answer's body, in which every element
// that can have an end tag has one. The body itself is never dropped.
func FromHTML(html string, rules Rules) (string, error) {
	m, err := rules.compile()
	if err != nil {
		return "", fmt.Errorf("markdown rules: %w", err)
	}
	page, err := parse(html)
	if err != nil {
		return "", err
	}
	s := simplifier{matchers: m, reflowed: reflowed(page)}
	answer := element("div")
	s.children(answer, page)
	if s.err != nil {
		return "", s.err
	}
	if s.reflowed {
		collapse.Collapse(answer, nil)
	}

	// The stock CommonMark plugin cannot be used in part: whoever renders, it first
	// merges italics into the bold beside them and puts spaces around bold code.
	// The base plugin that it needs writes "<" as "&lt;" and joins the model's lines.
	conv := converter.NewConverter(
		converter.WithEscapeMode(converter.EscapeModeDisabled),
		converter.WithPlugins(strikethrough.NewStrikethroughPlugin()),
	)
	conv.Register.Renderer(render, converter.PriorityLate)
	text, err := conv.ConvertNode(answer)
	if err != nil {
		return "", fmt.Errorf("write the answer as Markdown: %w", err)
	}
	return string(text), nil
}
