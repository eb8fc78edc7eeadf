package dashboard

import (
	"html"
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"
)

// Render turns an answer into HTML that is safe to put in a page. HTML in the
// answer shows as text, only web and mail addresses are links, and an image is
// a link to it, since loading one would tell its host what was read and when.
func Render(markdown string) string {
	converter := goldmark.New(
		// The parts of GFM, with alignment as an attribute, since the page's policy allows no inline style.
		goldmark.WithExtensions(extension.Linkify, extension.Strikethrough, extension.TaskList,
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(inert{}, 0))),
	)
	var out strings.Builder
	if err := converter.Convert([]byte(markdown), &out); err != nil {
		return "<pre>" + html.EscapeString(markdown) + "</pre>"
	}
	return out.String()
}

// inert renders the nodes that could run or load something. A failed write shows when the converter flushes.
type inert struct{}

// RegisterFuncs implements renderer.NodeRenderer.
func (inert) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	for kind, render := range map[ast.NodeKind]func(node ast.Node, source []byte) (before, after string){
		ast.KindHTMLBlock: htmlBlock, ast.KindRawHTML: rawHTML, ast.KindLink: link, ast.KindAutoLink: autoLink, ast.KindImage: image,
	} {
		registry.Register(kind, func(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
			text, after := render(node, source)
			if !entering {
				text = after
			}
			_, err := w.WriteString(text)
			return ast.WalkContinue, err
		})
	}
}

func htmlBlock(node ast.Node, source []byte) (before, after string) {
	block := node.(*ast.HTMLBlock)
	text := string(block.Lines().Value(source))
	if block.HasClosure() {
		text += string(block.ClosureLine.Value(source))
	}
	return "<pre><code>" + html.EscapeString(text), "</code></pre>\n"
}

func rawHTML(node ast.Node, source []byte) (before, after string) {
	return html.EscapeString(string(node.(*ast.RawHTML).Segments.Value(source))), ""
}

func link(node ast.Node, _ []byte) (before, after string) {
	return anchor(string(util.URLEscape(node.(*ast.Link).Destination, true)))
}

func autoLink(node ast.Node, source []byte) (before, after string) {
	auto := node.(*ast.AutoLink)
	address := string(util.URLEscape(auto.URL(source), false))
	if auto.AutoLinkType == ast.AutoLinkEmail && !strings.HasPrefix(strings.ToLower(address), "mailto:") {
		address = "mailto:" + address
	}
	before, after = anchor(address)
	return before + html.EscapeString(string(auto.Label(source))), after
}

func image(node ast.Node, _ []byte) (before, after string) {
	if node.Parent().Kind() != ast.KindLink {
		before, after = anchor(string(util.URLEscape(node.(*ast.Image).Destination, true)))
	}
	if !node.HasChildren() {
		return before + "[image", "]" + after
	}
	return before + "[image: ", "]" + after
}

// anchor returns the tags of a link, or none for an address that is not of the web or mail.
func anchor(address string) (before, after string) {
	parsed, err := url.Parse(address)
	if err != nil || !slices.Contains([]string{"http", "https", "mailto"}, parsed.Scheme) {
		return "", ""
	}
	return `<a href="` + html.EscapeString(address) + `" target="_blank" rel="noopener noreferrer">`, "</a>"
}
