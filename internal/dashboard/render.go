package dashboard

import (
	"html"
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"
)

// Render turns an answer into HTML that is safe to put in a page. HTML in the
// answer shows as text, only web and mail addresses are links, and an image is
// a link to it, since loading one would tell its host what was read and when.
//
// A link to one of the given files has its name in data-file. A formula stands as it was written, in a
// span of the class math. A text that would take too long is returned as plain text, of the class plain.
func Render(markdown string, files ...string) (rendered string) {
	plain := func() string { return `<pre class="plain">` + html.EscapeString(markdown) + "</pre>" }
	defer func() {
		if recover() != nil {
			rendered = plain()
		}
	}()
	converter := goldmark.New(
		// The parts of GFM, with alignment as an attribute, since the page's policy allows no inline style.
		goldmark.WithExtensions(extension.Linkify, extension.Strikethrough, extension.TaskList,
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
		goldmark.WithParserOptions(new(meter).options()...),
		goldmark.WithParserOptions(parser.WithInlineParsers(util.Prioritized(inlineMaths{}, 1)), parser.WithBlockParsers(util.Prioritized(blockMaths{}, 1))),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(inert{files}, 0))),
	)
	out := boundedBuffer{limit: spareHTML + maxGrowth*len(markdown)}
	if err := converter.Convert([]byte(markdown), &out); err != nil {
		return plain()
	}
	return out.written.String()
}

// inert renders formulas, and the nodes that could run or load something.
type inert struct{ files []string }

// RegisterFuncs implements renderer.NodeRenderer.
func (r inert) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	for kind, render := range map[ast.NodeKind]func(node ast.Node, source []byte) (before, after string){
		ast.KindHTMLBlock: htmlBlock, ast.KindRawHTML: rawHTML, ast.KindLink: r.link, ast.KindAutoLink: autoLink, ast.KindImage: r.image, kindFormula: maths,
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

func (r inert) link(node ast.Node, _ []byte) (before, after string) {
	return r.anchor(node.(*ast.Link).Destination)
}

func autoLink(node ast.Node, source []byte) (before, after string) {
	auto := node.(*ast.AutoLink)
	address := string(util.URLEscape(auto.URL(source), false))
	if auto.AutoLinkType == ast.AutoLinkEmail && !strings.HasPrefix(strings.ToLower(address), "mailto:") {
		address = "mailto:" + address
	}
	before, after = webAnchor(address)
	return before + html.EscapeString(string(auto.Label(source))), after
}

func (r inert) image(node ast.Node, _ []byte) (before, after string) {
	if node.Parent().Kind() != ast.KindLink {
		before, after = r.anchor(node.(*ast.Image).Destination)
	}
	if !node.HasChildren() {
		return before + "[image", "]" + after
	}
	return before + "[image: ", "]" + after
}

// anchor returns the tags of a link to a saved file, which the page downloads, or else to the web.
func (r inert) anchor(destination []byte) (before, after string) {
	address := string(util.URLEscape(destination, true))
	name, err := url.PathUnescape(strings.TrimPrefix(address, "./"))
	if err == nil && slices.Contains(r.files, name) {
		return `<a href="#" data-file="` + html.EscapeString(name) + `">`, "</a>"
	}
	return webAnchor(address)
}

// webAnchor returns the tags of a link, or none for an address that is not of the web or mail.
func webAnchor(address string) (before, after string) {
	parsed, err := url.Parse(address)
	if err != nil || !slices.Contains([]string{"http", "https", "mailto"}, parsed.Scheme) {
		return "", ""
	}
	return `<a href="` + html.EscapeString(address) + `" target="_blank" rel="noopener noreferrer">`, "</a>"
}
