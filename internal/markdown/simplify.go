package markdown

import (
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
)

// simplifier copies a page's tree to one that has only what Markdown can say.
// The page's own tree is not changed, so selectors see it as the browser did.
type simplifier struct {
	*matchers
	reflowed  bool
	beside    bool // what is read stands outside the answer's bodies
	unread    []Unread
	marks     []string // the inline elements that are open
	lastImage string
	err       error
}

func (s *simplifier) children(to, from *html.Node) {
	for n := range from.ChildNodes() {
		s.node(to, n)
	}
}

func (s *simplifier) node(to, n *html.Node) {
	switch {
	case n.Type == html.TextNode:
		s.prose(to, n.Data)
	case isCheckbox(n):
		to.AppendChild(checkbox(n))
	case s.citation.Match(n) && !s.ignored(n):
		s.cite(to, n)
	case n.Parent.Type != html.DocumentNode && s.dropped(n):
		s.audit(n)
	case s.file.Match(n):
		s.fileReference(to, n)
	case s.codeBlock.Match(n):
		s.code(to, n)
	case s.mathBlock.Match(n), s.math.Match(n):
		s.formula(to, n)
	case s.inlineCode.Match(n):
		if code := s.text(n); code != "" {
			to.AppendChild(literal(inlineLiteral, codeSpan(code, s.reflowed)))
		}
	case s.bold.Match(n):
		s.bolden(to, n)
	case s.italic.Match(n):
		s.mark(to, n, "em")
	case n.Data != "img" && s.isPicture(n):
		s.tell("picture", n)
	default:
		s.tag(to, n)
	}
}

// bolden copies a bold element, which a site may make italic as well.
func (s *simplifier) bolden(to, n *html.Node) {
	if !s.italic.Match(n) {
		s.mark(to, n, "strong")
		return
	}
	strong := element("strong")
	s.mark(strong, n, "em")
	to.AppendChild(strong)
}

func (s *simplifier) tag(to, n *html.Node) {
	name := n.Data
	switch name {
	case "del", "s", "strike":
		s.mark(to, n, "del")
	case "a", "sup", "sub":
		s.mark(to, n, name)
	case "img":
		s.image(to, n)
	case "br":
		to.AppendChild(element(name))
	case "thead", "tbody", "tfoot":
		s.children(to, n)
	default:
		if !isBlock(n) {
			s.children(to, n)
			return
		}
		block := element(name)
		block.Attr = n.Attr
		s.children(block, n)
		to.AppendChild(block)
	}
}

func isBlock(n *html.Node) bool {
	if n.Type != html.ElementNode {
		return false
	}
	switch n.Data {
	case "tr", "td", "th", "caption", "summary":
		return true
	}
	return dom.NameIsBlockNode(n.Data)
}

func (s *simplifier) prose(to *html.Node, text string) {
	// Renderers write a line end after br, and a space after a checkbox.
	if is(to.LastChild, "br") {
		text = strings.TrimPrefix(text, "\n")
	} else if is(to.LastChild, "input") {
		text = strings.TrimLeft(text, space)
	}
	if strings.Trim(text, space) != "" {
		s.lastImage = ""
	}
	if text != "" {
		to.AppendChild(textNode(escapeMarks(text)))
	}
}

// mark copies an inline element. Markdown can neither nest one in its like,
// nor set two side by side, nor put one around a block.
func (s *simplifier) mark(to, n *html.Node, name string) {
	if slices.Contains(s.marks, name) {
		s.children(to, n)
		return
	}
	inner := element(name)
	inner.Attr = n.Attr
	s.marks = append(s.marks, name)
	s.children(inner, n)
	s.marks = s.marks[:len(s.marks)-1]

	switch {
	case find(inner, isBlock) != nil:
		moveChildren(to, inner)
		if href := target(inner); name == "a" && href != "" {
			to.AppendChild(literal(blockLiteral, href))
		}
	case name != "a" && is(to.LastChild, name):
		moveChildren(to.LastChild, inner)
	default:
		to.AppendChild(inner)
	}
}

func moveChildren(to, from *html.Node) {
	for from.FirstChild != nil {
		child := from.FirstChild
		from.RemoveChild(child)
		to.AppendChild(child)
	}
}
