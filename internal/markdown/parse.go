package markdown

import (
	"fmt"
	"strings"

	"golang.org/x/net/html"
)

// maxDepth bounds recursion, and the number of times that a line is indented.
const maxDepth = 512

// parse rebuilds the tree exactly as it was serialized. The HTML parser would
// not: it ends a paragraph at the first div that a script put inside it, which
// moves a widget's labels out from under the selector that drops them.
func parse(source string) (*html.Node, error) {
	root := &html.Node{Type: html.DocumentNode}
	open := []*html.Node{root}
	tokens := html.NewTokenizer(strings.NewReader(source))
	for {
		kind := tokens.Next()
		token, parent := tokens.Token(), open[len(open)-1]
		switch kind {
		case html.ErrorToken: // reading a string, this can only be its end
			return root, nil
		case html.TextToken:
			parent.AppendChild(textNode(token.Data))
		case html.StartTagToken, html.SelfClosingTagToken:
			n := &html.Node{Type: html.ElementNode, Data: token.Data, DataAtom: token.DataAtom, Attr: token.Attr}
			parent.AppendChild(n)
			if kind == html.StartTagToken && !isVoid(n.Data) {
				open = append(open, n)
			}
			if len(open) > maxDepth {
				return nil, fmt.Errorf("the answer's elements are nested more than %d deep", maxDepth)
			}
		case html.EndTagToken:
			for i := len(open) - 1; i > 0; i-- {
				if open[i].Data == token.Data {
					open = open[:i]
					break
				}
			}
		case html.CommentToken, html.DoctypeToken:
		}
	}
}

func isVoid(name string) bool {
	switch name {
	case "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr":
		return true
	}
	return false
}

// reflowed reports whether a formatter has indented the HTML, as in some saved
// pages. Its line ends are then the formatter's; in a live page they are the model's.
func reflowed(page *html.Node) bool {
	body := page.FirstChild
	for body != nil && body.Type != html.ElementNode {
		body = body.NextSibling
	}
	if body == nil || body.FirstChild == nil {
		return false
	}
	first := body.FirstChild
	return first.Type == html.TextNode && strings.HasPrefix(first.Data, "\n ")
}
