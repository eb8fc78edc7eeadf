package markdown

import (
	"cmp"
	"errors"
	"strings"

	"golang.org/x/net/html"
)

// ErrPartial means that the page holds only some lines of a code block, as an
// editor does that draws only what is in view.
var ErrPartial = errors.New("the page holds only part of a code block")

// code is ours since the stock rule takes a block's label and buttons for code.
// A block that shows a drawing in place of its code gives its source, if the page has it.
func (s *simplifier) code(to, block *html.Node) {
	code := s.declaredSource(block)
	drawn := s.pictureIn(block) != nil && !hasOwnText(block) && len(s.outermost(nil, block, s.holdsCode)) == 0
	switch {
	case code != "":
	case drawn:
		if code = s.hiddenSource(block); code == "" {
			s.tell("diagram", block)
			return
		}
	default:
		code = s.source(block)
	}
	if code == "" && find(block, isHidden) != nil {
		return
	}
	to.AppendChild(literal(blockLiteral, Fenced(code, s.language(block))))
}

// Fenced writes code, without its last line end, as a block.
func Fenced(code, language string) string {
	fence := strings.Repeat("`", max(3, longestBackticks(code)+1))
	if code != "" {
		code += "\n"
	}
	if !isLanguage(language) {
		language = ""
	}
	return fence + language + "\n" + code + fence
}

func isHidden(n *html.Node) bool {
	_, hidden := lookup(n, "hidden")
	return hidden
}

func (s *simplifier) holdsCode(n *html.Node) bool {
	return s.codeText.Match(n) || s.codeLine.Match(n) || is(n, "pre") && s.pictureIn(n) == nil
}

// declaredSource is the code that an attribute holds, on the block or around it.
func (s *simplifier) declaredSource(block *html.Node) string {
	for n := block; n != nil; n = n.Parent {
		if code := cmp.Or(attr(n, s.rules.CodeSourceAttribute), attr(n, "data-mermaid-source"), attr(n, "data-mermaid-syntax")); code != "" {
			return strings.TrimSuffix(code, "\n")
		}
	}
	return ""
}

// hiddenSource is the code that a block keeps out of view behind its drawing.
func (s *simplifier) hiddenSource(block *html.Node) string {
	if hidden := find(block, func(n *html.Node) bool { return n != block && s.holdsCode(n) }); hidden != nil {
		return s.source(hidden)
	}
	return ""
}

// source returns a block's code, without the line end that its fence implies.
func (s *simplifier) source(block *html.Node) string {
	if find(block, func(n *html.Node) bool { return classWithPrefix(n, "cm-gap") == "cm-gap" }) != nil {
		s.err = ErrPartial
	}
	parts := s.outermost(nil, block, s.codeLine.Match)
	if len(parts) == 0 && !hasOwnText(block) {
		parts = s.outermost(nil, block, s.codeText.Match)
		if len(parts) == 0 {
			parts = s.outermost(nil, block, func(n *html.Node) bool { return n.Data == "pre" })
		}
	}
	if len(parts) == 0 {
		parts = append(parts, block)
	}
	lines := make([]string, len(parts))
	for i, part := range parts {
		lines[i] = strings.TrimSuffix(s.text(part), "\n")
	}
	return strings.Join(lines, "\n")
}

func hasOwnText(n *html.Node) bool {
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode && strings.Trim(child.Data, space) != "" {
			return true
		}
	}
	return false
}

// language prefers what the model wrote to the label, which the site rewords.
func (s *simplifier) language(block *html.Node) string {
	declared := func(n *html.Node) string {
		for _, name := range []string{
			attr(n, s.rules.CodeLanguageAttribute),
			strings.TrimPrefix(classWithPrefix(n, "language-"), "language-"),
			attr(n, "data-language"),
		} {
			if isLanguage(name) {
				return name
			}
		}
		return ""
	}
	if n := find(block, func(n *html.Node) bool { return declared(n) != "" }); n != nil {
		return declared(n)
	}
	if n := find(block, s.codeLabel.Match); n != nil {
		if label := oneLine(s.text(n)); isLanguage(label) {
			return strings.ToLower(label)
		}
	}
	if classWithPrefix(block, "mermaid") != "" {
		return "mermaid"
	}
	return ""
}

// isLanguage tells a name such as "C++" from a caption such as "Code snippet".
func isLanguage(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' || r == '`' })
}

func classWithPrefix(n *html.Node, prefix string) string {
	for class := range strings.FieldsSeq(attr(n, "class")) {
		if strings.HasPrefix(class, prefix) {
			return class
		}
	}
	return ""
}

// codeSpan is ours since the stock rule collapses the spaces in the code.
func codeSpan(code string, reflowed bool) string {
	if reflowed && strings.Contains(code, "\n") {
		code = oneLine(code)
	}
	code = strings.ReplaceAll(code, "\n", " ")
	// A Markdown reader takes one space off each end, if both have one.
	padded := strings.HasPrefix(code, " ") && strings.HasSuffix(code, " ") && strings.Trim(code, " ") != ""
	if padded || strings.HasPrefix(code, "`") || strings.HasSuffix(code, "`") {
		code = " " + code + " "
	}
	fence := strings.Repeat("`", longestBackticks(code)+1)
	return fence + code + fence
}

func longestBackticks(text string) int {
	longest, run := 0, 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}
