package markdown

import (
	"strings"

	"golang.org/x/net/html"
)

// space is HTML's white space. A no-break space is text.
const space = " \t\r\n\f"

func element(name string) *html.Node { return &html.Node{Type: html.ElementNode, Data: name} }

func textNode(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }

// The simple tree holds finished Markdown in these two elements, whose white space nothing collapses.
const (
	inlineLiteral = "code"
	blockLiteral  = "pre"
)

func literal(name, markdown string) *html.Node {
	n := element(name)
	n.AppendChild(textNode(markdown))
	return n
}

func is(n *html.Node, name string) bool {
	return n != nil && n.Type == html.ElementNode && n.Data == name
}

func lookup(n *html.Node, name string) (string, bool) {
	for _, a := range n.Attr {
		if strings.EqualFold(a.Key, name) {
			return a.Val, true
		}
	}
	return "", false
}

func attr(n *html.Node, name string) string {
	value, _ := lookup(n, name)
	return value
}

// find returns the first of n and its descendants that matches, or nil.
func find(n *html.Node, match func(*html.Node) bool) *html.Node {
	if match(n) {
		return n
	}
	for each := range n.Descendants() {
		if match(each) {
			return each
		}
	}
	return nil
}

// outermost appends the matches under n that no other match and no dropped element contains.
func (m *matchers) outermost(found []*html.Node, n *html.Node, match func(*html.Node) bool) []*html.Node {
	for child := range n.ChildNodes() {
		switch {
		case child.Type != html.ElementNode || m.dropped(child):
		case match(child):
			found = append(found, child)
		default:
			found = m.outermost(found, child, match)
		}
	}
	return found
}

// text returns what n shows, with its white space as it is.
func (m *matchers) text(n *html.Node) string {
	var b strings.Builder
	var write func(*html.Node)
	write = func(n *html.Node) {
		for child := range n.ChildNodes() {
			switch {
			case child.Type == html.TextNode:
				b.WriteString(child.Data)
			case m.dropped(child):
			case child.Data == "br":
				b.WriteByte('\n')
			default:
				write(child)
				if child.Data == "div" && child.NextSibling != nil && b.Len() > 0 && !strings.HasSuffix(b.String(), "\n") {
					b.WriteByte('\n')
				}
			}
		}
	}
	write(n)
	return b.String()
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
