package markdown

import (
	"bytes"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"golang.org/x/net/html"
)

// render writes an element of the simple tree that no stock rule has taken. A block
// has no line ends around it: its container knows what belongs between its blocks.
func render(ctx converter.Context, w converter.Writer, n *html.Node) converter.RenderStatus {
	_, _ = w.WriteString(markdownOf(ctx, n)) // w is a buffer
	return converter.RenderSuccess
}

func markdownOf(ctx converter.Context, n *html.Node) string {
	switch n.Data {
	case inlineLiteral, blockLiteral:
		return n.FirstChild.Data
	case "input": // the stock rule drops a task's checkbox
		return attr(n, "value")
	case "br": // the stock rule adds two spaces
		return "\n"
	case "hr": // this and the next two are right in the CommonMark plugin, which FromHTML cannot use
		return "---"
	case "strong":
		return surround(inner(ctx, n), "**", "**")
	case "em":
		return surround(inner(ctx, n), "*", "*")
	case "sup", "sub": // Markdown has no marks for these, and x2 is not x²
		return surround(inner(ctx, n), "<"+n.Data+">", "</"+n.Data+">")
	case "a":
		return link(inner(ctx, n), n)
	case "h1", "h2", "h3", "h4", "h5", "h6": // the stock rule alters a final "#", as in "C#"
		return surround(flatten(ctx, n, " "), strings.Repeat("#", int(n.Data[1]-'0'))+" ", "")
	case "blockquote": // the stock rule puts a space on the blank lines of quoted code
		if quote := join(blocks(ctx, nil, n)); quote != "" {
			return indent(quote, "> ", "> ")
		}
		return ""
	case "ul", "ol":
		return list(ctx, n)
	case "table":
		return table(ctx, n)
	}
	return join(blocks(ctx, nil, n))
}

func inner(ctx converter.Context, n *html.Node) string {
	var b bytes.Buffer
	ctx.RenderChildNodes(ctx, &b, n)
	return b.String()
}

// block is a block's Markdown, and the element that it came from: nil for a paragraph.
type block struct {
	text string
	from *html.Node
}

// blocks appends the blocks in n. Each run of inline nodes is a paragraph.
func blocks(ctx converter.Context, found []block, n *html.Node) []block {
	var run bytes.Buffer
	endRun := func() {
		if text := strings.Trim(run.String(), space); text != "" {
			found = append(found, block{text: text})
		}
		run.Reset()
	}
	for child := range n.ChildNodes() {
		if !isBlock(child) {
			ctx.RenderNodes(ctx, &run, child)
			continue
		}
		endRun()
		switch child.Data {
		case blockLiteral, "hr", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "ul", "ol", "table":
			if text := markdownOf(ctx, child); text != "" {
				found = append(found, block{text, child})
			}
		default:
			found = blocks(ctx, found, child)
		}
	}
	endRun()
	return found
}

func (b block) markdown() string {
	if b.from == nil {
		return escapeParagraph(b.text)
	}
	return b.text
}

func join(blocks []block) string {
	texts := make([]string, len(blocks))
	for i, b := range blocks {
		texts[i] = b.markdown()
	}
	return strings.Join(texts, "\n\n")
}

// flatten puts n's content on one line, for a heading or a cell.
func flatten(ctx converter.Context, n *html.Node, lineEnd string) string {
	var texts []string
	for _, b := range blocks(ctx, nil, n) {
		texts = append(texts, b.text)
	}
	return strings.ReplaceAll(strings.Join(texts, "\n"), "\n", lineEnd)
}

// indent puts first before the first line and rest before the others. An
// empty line gets no trailing space, so that code keeps its blank lines blank.
func indent(text, first, rest string) string {
	var b strings.Builder
	prefix := first
	for line := range strings.Lines(text) {
		if line == "\n" {
			prefix = strings.TrimRight(prefix, " ")
		}
		b.WriteString(prefix)
		b.WriteString(line)
		prefix = rest
	}
	return b.String()
}
