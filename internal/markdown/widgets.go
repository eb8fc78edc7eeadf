package markdown

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

func isCheckbox(n *html.Node) bool {
	return attr(n, "role") == "checkbox" || n.Data == "input" && attr(n, "type") == "checkbox"
}

func checkbox(n *html.Node) *html.Node {
	box := element("input")
	box.Attr = []html.Attribute{{Key: "value", Val: "[ ] "}}
	if _, checked := lookup(n, "checked"); checked || attr(n, "aria-checked") == "true" {
		box.Attr[0].Val = "[x] "
	}
	return box
}

func (s *simplifier) formula(to, n *html.Node) {
	tex := strings.Trim(s.tex(n), space)
	display := find(n, s.mathBlock.Match) != nil
	if s.reflowed {
		tex = oneLine(tex)
	}
	switch {
	case tex == "": // with no source, what the formula shows is the best there is
		told := len(s.unread)
		s.children(to, n)
		s.unread = s.unread[:told] // its roots and braces are drawings
	case !display:
		to.AppendChild(literal(inlineLiteral, "$"+tex+"$"))
	case strings.Contains(tex, "\n"):
		to.AppendChild(literal(blockLiteral, "$$\n"+tex+"\n$$"))
	default:
		to.AppendChild(literal(blockLiteral, "$$"+tex+"$$"))
	}
}

func (s *simplifier) tex(n *html.Node) string {
	name := s.rules.MathSourceAttribute
	source := find(n, func(n *html.Node) bool { return attr(n, name) != "" || is(n, "annotation") })
	if source == nil {
		return ""
	}
	return cmp.Or(attr(source, name), s.text(source))
}

// furtherSources is how a badge counts the sources that it does not name.
var furtherSources = regexp.MustCompile(`\s*\+\s*\d+$`)

// cite writes each of a badge's links under its first label. A badge with no link leaves the label.
func (s *simplifier) cite(to, n *html.Node) {
	var sources []string
	for _, link := range append([]*html.Node{n}, slices.Collect(n.Descendants())...) {
		if !is(link, "a") || target(link) == "" {
			continue
		}
		if source := inlineLink(cmp.Or(s.sourceName(link), target(link)), target(link), ""); !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
	}
	cited := cmp.Or(strings.Join(sources, ", "), escapeMarks(s.sourceName(n)))
	if cited == "" {
		return
	}
	if last := to.LastChild; last != nil && (last.Type != html.TextNode || strings.TrimRight(last.Data, space) == last.Data) {
		to.AppendChild(textNode(" "))
	}
	to.AppendChild(literal(inlineLiteral, "("+cited+")"))
}

func (s *simplifier) sourceName(badge *html.Node) string {
	for _, label := range s.labels(nil, badge) {
		if name := furtherSources.ReplaceAllString(label, ""); name != "" {
			return name
		}
	}
	return ""
}

func (s *simplifier) fileReference(to, n *html.Node) {
	if oneLine(s.text(n)) == "" {
		s.prose(to, attr(n, s.rules.FileNameAttribute))
		return
	}
	s.mark(to, n, "a")
}

// image leaves out icons of links, addresses that mean nothing outside the page, and
// the copies of an image that sites stack for a blur or a fade. The stock rule keeps them all.
func (s *simplifier) image(to, n *html.Node) {
	src := strings.Trim(attr(n, "src"), space)
	icon := isIcon(n)
	switch {
	case src == "", src == s.lastImage:
		return
	case icon && (s.beside || slices.Contains(s.marks, "a") && len(s.labels(nil, n.Parent)) > 0):
		return
	case strings.HasPrefix(src, "blob:"), strings.HasPrefix(src, "data:"):
		if !icon {
			s.tell("img", n)
		}
		return
	}
	s.lastImage = src
	to.AppendChild(literal(inlineLiteral, "!"+inlineLink(oneLine(attr(n, "alt")), src, attr(n, "title"))))
}
