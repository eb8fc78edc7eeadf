package markdown

import (
	"slices"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"golang.org/x/net/html"
)

// list is tight unless an item needs a blank line. Some sites wrap every item
// in a paragraph, so the markup does not tell which the model wrote.
// The stock rule pads numbers with zeros ("09.") and indents the blank lines of code.
func list(ctx converter.Context, n *html.Node) string {
	var items []string
	number := intAttr(n, "start", 1)
	for _, li := range listItems(n) {
		marker := "- "
		if n.Data == "ol" {
			number = intAttr(li, "value", number)
			marker = strconv.Itoa(number) + ". "
			number++
		}
		if text := item(blocks(ctx, nil, li)); text != "" {
			items = append(items, indent(text, marker, strings.Repeat(" ", len(marker))))
		} else {
			items = append(items, strings.TrimSpace(marker))
		}
	}
	if slices.ContainsFunc(items, func(item string) bool { return strings.Contains(item, "\n\n") }) {
		return strings.Join(items, "\n\n")
	}
	return strings.Join(items, "\n")
}

// listItems returns n's items. What stands between them joins the item before it.
func listItems(n *html.Node) []*html.Node {
	var items []*html.Node
	for _, child := range slices.Collect(n.ChildNodes()) {
		switch {
		case is(child, "li"):
			items = append(items, child)
		case child.Type == html.TextNode && strings.Trim(child.Data, space) == "" && len(items) == 0:
		case is(child, "div") && find(child, func(n *html.Node) bool { return is(n, "li") && n.Parent == child }) != nil:
			items = append(items, listItems(child)...)
		default:
			if len(items) == 0 {
				items = append(items, element("li"))
			}
			n.RemoveChild(child)
			items[len(items)-1].AppendChild(child)
		}
	}
	return items
}

func item(blocks []block) string {
	var b strings.Builder
	for i, each := range blocks {
		switch {
		case i == 0:
		case i == 1 && each.from == nil && (blocks[0].text == "[ ]" || blocks[0].text == "[x]"):
			b.WriteString(" ")
		case is(each.from, "ul"), is(each.from, "ol") && strings.HasPrefix(each.text, "1. "):
			b.WriteString("\n") // only these lists can interrupt a paragraph
		default:
			b.WriteString("\n\n")
		}
		b.WriteString(each.markdown())
	}
	return b.String()
}

func intAttr(n *html.Node, name string, otherwise int) int {
	if value, err := strconv.Atoi(attr(n, name)); err == nil && value >= 0 {
		return value
	}
	return otherwise
}
