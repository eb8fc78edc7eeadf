package markdown

import (
	"fmt"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// Rules says how a site marks up the parts of an answer. A field is a CSS
// selector list unless its name ends in Attribute. Each adds to a generic
// default, so the zero value reads what common Markdown renderers write.
type Rules struct {
	// Drop matches what is the page's and not the answer's.
	Drop []string `toml:"drop,omitempty" json:"drop,omitempty"`
	// Keep matches elements that stay although Drop or its default matches them.
	Keep string `toml:"keep,omitempty" json:"keep,omitempty"`

	// CodeBlock matches one whole code block, with its label and buttons.
	CodeBlock string `toml:"code_block,omitempty" json:"code_block,omitempty"`
	// CodeSourceAttribute holds a block's source, on the block or an ancestor.
	CodeSourceAttribute string `toml:"code_source_attribute,omitempty" json:"code_source_attribute,omitempty"`
	// CodeText matches the element of a block that holds only the code.
	CodeText string `toml:"code_text,omitempty" json:"code_text,omitempty"`
	// CodeLine matches one line, in a block that has no line ends of its own.
	CodeLine string `toml:"code_line,omitempty" json:"code_line,omitempty"`
	// CodeLanguageAttribute holds the language, on the block or inside it.
	CodeLanguageAttribute string `toml:"code_language_attribute,omitempty" json:"code_language_attribute,omitempty"`
	// CodeLanguageLabel matches the caption of a block that names its language.
	CodeLanguageLabel string `toml:"code_language_label,omitempty" json:"code_language_label,omitempty"`

	// InlineCode, Bold and Italic match what stands in for code, strong and em elements.
	InlineCode string `toml:"inline_code,omitempty" json:"inline_code,omitempty"`
	Bold       string `toml:"bold,omitempty" json:"bold,omitempty"`
	Italic     string `toml:"italic,omitempty" json:"italic,omitempty"`

	// Math matches a formula, and MathBlock one that is set on its own line.
	Math      string `toml:"math,omitempty" json:"math,omitempty"`
	MathBlock string `toml:"math_block,omitempty" json:"math_block,omitempty"`
	// MathSourceAttribute holds a formula's TeX, where no annotation does.
	MathSourceAttribute string `toml:"math_source_attribute,omitempty" json:"math_source_attribute,omitempty"`

	// Citation matches a badge for a source, which becomes its links, or else its label, in parentheses.
	Citation string `toml:"citation,omitempty" json:"citation,omitempty"`
	// File matches a reference to a file. It keeps its text, even as a button.
	File string `toml:"file,omitempty" json:"file,omitempty"`
	// FileNameAttribute holds the file's name, for a reference that has no text.
	FileNameAttribute string `toml:"file_name_attribute,omitempty" json:"file_name_attribute,omitempty"`
}

// Check reports the first field that does not hold a valid selector or attribute name.
func (r Rules) Check() error {
	_, err := r.compile()
	return err
}

const (
	// defaultDrop is no part of any answer.
	defaultDrop = `[role=toolbar], [role=tooltip], [hidden], .sr-only, [data-footnote-backref], script, style, template, noscript, head`
	// unsayable has no Markdown, and is told unless it is a control or an icon. A span
	// that acts as a button is left alone: sites make words of a sentence clickable that way.
	unsayable = `button, div[role=button], svg, canvas, iframe, video, audio, object, embed, input, select, textarea`
)

// matchers is Rules with the defaults added, ready to match.
type matchers struct {
	rules                                    Rules
	drop, unsayable, keep, italic            cascadia.SelectorGroup
	codeBlock, codeText, codeLine, codeLabel cascadia.SelectorGroup
	inlineCode, bold, math, mathBlock        cascadia.SelectorGroup
	citation, file                           cascadia.SelectorGroup
}

func (r Rules) compile() (*matchers, error) {
	m := &matchers{rules: r}
	for _, field := range []struct {
		name      string
		into      *cascadia.SelectorGroup
		selectors []string
	}{
		{"drop", &m.drop, append([]string{defaultDrop}, r.Drop...)},
		{"drop", &m.unsayable, []string{unsayable}},
		{"italic", &m.italic, []string{"em, i", r.Italic}},
		{"keep", &m.keep, []string{r.Keep}},
		{"code_block", &m.codeBlock, []string{"pre, .mermaid", r.CodeBlock}},
		{"code_text", &m.codeText, []string{"code, .cm-content", r.CodeText}},
		{"code_line", &m.codeLine, []string{".cm-line", r.CodeLine}},
		{"code_language_label", &m.codeLabel, []string{r.CodeLanguageLabel}},
		{"inline_code", &m.inlineCode, []string{"code, kbd, samp, tt", r.InlineCode}},
		{"bold", &m.bold, []string{"strong, b", r.Bold}},
		{"math", &m.math, []string{".katex, math", r.Math}},
		{"math_block", &m.mathBlock, []string{".katex-display, math[display=block]", r.MathBlock}},
		{"citation", &m.citation, []string{r.Citation}},
		{"file", &m.file, []string{r.File}},
	} {
		for _, selector := range field.selectors {
			if selector == "" {
				continue
			}
			group, err := cascadia.ParseGroup(selector)
			if err != nil {
				return nil, fmt.Errorf("%s: %q is not a CSS selector: %w", field.name, selector, err)
			}
			*field.into = append(*field.into, group...)
		}
	}
	for _, field := range [][2]string{
		{"code_source_attribute", r.CodeSourceAttribute},
		{"code_language_attribute", r.CodeLanguageAttribute},
		{"math_source_attribute", r.MathSourceAttribute},
		{"file_name_attribute", r.FileNameAttribute},
	} {
		if strings.ContainsAny(field[1], " \t\n[]=\"'<>/") {
			return nil, fmt.Errorf("%s: %q is not an attribute name", field[0], field[1])
		}
	}
	return m, nil
}

// dropped reports whether n is left out of the Markdown.
func (m *matchers) dropped(n *html.Node) bool {
	return (m.drop.Match(n) || m.unsayable.Match(n)) && !m.keep.Match(n) && !m.file.Match(n)
}

// ignored reports whether n is known to be no part of the answer.
func (m *matchers) ignored(n *html.Node) bool {
	return m.drop.Match(n) && !m.keep.Match(n) && !m.file.Match(n)
}
