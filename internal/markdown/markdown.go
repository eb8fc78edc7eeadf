// Package markdown turns the HTML of one answer back into Markdown.
//
// Every character that the answer shows comes out as shown, and none of the
// page's controls do. Since programs read the result, prose is escaped only
// where it would otherwise open a block, mark whole words, end a link's text
// or split a cell. A page that visibly holds only part of the answer is an
// error, and a part that Markdown cannot say is returned as unread.
package markdown

import (
	"fmt"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/collapse"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"golang.org/x/net/html"
)

// Reading is an answer's Markdown, and what that lacks.
type Reading struct {
	Text   string
	Unread []Unread
}

// Read converts the outer HTML of an answer's body, in which every element
// that can have an end tag has one. The body itself is never dropped.
func Read(source string, rules Rules) (Reading, error) {
	m, err := rules.compile()
	if err != nil {
		return Reading{}, fmt.Errorf("markdown rules: %w", err)
	}
	page, err := parse(source)
	if err != nil {
		return Reading{}, err
	}
	return read(page, simplifier{matchers: m})
}

// FromHTML is Read for a caller who wants the text alone.
func FromHTML(source string, rules Rules) (string, error) {
	reading, err := Read(source, rules)
	return reading.Text, err
}

// ReadBeside reads the things that an answer draws outside its bodies. Whatever
// is more than a control or an icon is unread, also if it has a text.
func ReadBeside(things []string, rules Rules) (Reading, error) {
	m, err := rules.compile()
	if err != nil {
		return Reading{}, fmt.Errorf("markdown rules: %w", err)
	}
	var all Reading
	var texts []string
	for _, thing := range things {
		page, err := parse("<div>" + thing + "</div>")
		if err != nil {
			return Reading{}, err
		}
		// A thing that cannot be read whole is told all the same.
		reading, err := read(page, simplifier{matchers: m, beside: true})
		if hasWords(reading.Text) || err != nil {
			all.Unread = append(all.Unread, m.named(page.FirstChild))
			texts = append(texts, reading.Text)
		}
		all.Unread = append(all.Unread, reading.Unread...)
	}
	all.Text = strings.Join(texts, "\n\n")
	return all, nil
}

func read(page *html.Node, s simplifier) (Reading, error) {
	s.reflowed = reflowed(page)
	answer := element("div")
	s.children(answer, page)
	if s.err != nil {
		return Reading{}, s.err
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
		return Reading{}, fmt.Errorf("write the answer as Markdown: %w", err)
	}
	return Reading{Text: string(text), Unread: s.unread}, nil
}
