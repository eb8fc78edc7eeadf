package markdown

import (
	"cmp"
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
		s.children(to, n)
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

// cite writes a badge's link under its first label. The rest is a count of further sources.
func (s *simplifier) cite(to, n *html.Node) {
	link := find(n, func(n *html.Node) bool { return is(n, "a") && target(n) != "" })
	if link == nil {
		return
	}
	label := target(link)
	if first := find(link, func(n *html.Node) bool { return n.Type == html.TextNode && oneLine(n.Data) != "" }); first != nil {
		label = oneLine(first.Data)
	}
	if last := to.LastChild; last != nil && (last.Type != html.TextNode || strings.TrimRight(last.Data, space) == last.Data) {
		to.AppendChild(textNode(" "))
	}
	to.AppendChild(literal(inlineLiteral, "("+inlineLink(label, target(link), "")+")"))
}

func (s *simplifier) fileReference(to, n *html.Node) {
	if oneLine(s.text(n)) == "" {
		s.prose(to, attr(n, s.rules.FileNameAttribute))
		return
	}
	s.mark(to, n, "a")
}

// image leaves out addresses that mean nothing outside the page, and the
// copies of an image that sites stack for a blur or a fade. The stock rule keeps both.
func (s *simplifier) image(to, n *html.Node) {
	src := strings.Trim(attr(n, "src"), space)
	if src == "" || src == s.lastImage || strings.HasPrefix(src, "blob:") || strings.HasPrefix(src, "data:") {
		return
	}
	s.lastImage = src
	to.AppendChild(literal(inlineLiteral, "!"+inlineLink(oneLine(attr(n, "alt")), src, attr(n, "title"))))
}
