package markdown

import (
	"cmp"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"golang.org/x/net/html"
)

// maxSpan keeps one attribute from making a row of any length.
const maxSpan = 64

// table takes its first row for the header, as Markdown has no table without one.
// The stock plugin gives up on a table with a list in a cell, ignores text-align,
// and lets a "|" in code split its cell.
func table(ctx converter.Context, n *html.Node) string {
	var parts []block // a caption, or whatever else is in no row
	var g grid
	for child := range n.ChildNodes() {
		if is(child, "tr") {
			g.addRow(ctx, child)
		} else {
			parts = blocks(ctx, parts, child)
		}
	}
	if len(g.rules) > 0 {
		parts = append(parts, block{g.markdown(), n})
	}
	return join(parts)
}

type grid struct {
	rows    [][]string
	rules   []string // each column's part of the line under the header
	spanned []int    // for each column, the first row that no cell above reaches
}

func (g *grid) addRow(ctx converter.Context, tr *html.Node) {
	var row []string
	for cell := range tr.ChildNodes() {
		if cell.Type != html.ElementNode {
			continue
		}
		for len(row) < len(g.spanned) && g.spanned[len(row)] > len(g.rows) {
			row = append(row, "")
		}
		text := strings.ReplaceAll(flatten(ctx, cell, "<br>"), "|", `\|`)
		for range min(max(intAttr(cell, "colspan", 1), 1), maxSpan) {
			if len(row) == len(g.rules) {
				g.rules, g.spanned = append(g.rules, rule(cell)), append(g.spanned, 0)
			}
			g.spanned[len(row)] = len(g.rows) + min(intAttr(cell, "rowspan", 1), maxSpan)
			row, text = append(row, text), ""
		}
	}
	if len(row) > 0 {
		g.rows = append(g.rows, row)
	}
}

func (g *grid) markdown() string {
	// A reader ignores the cells that the header has no column for.
	header := make([]string, len(g.rules))
	copy(header, g.rows[0])
	var lines []string
	for _, row := range append([][]string{header, g.rules}, g.rows[1:]...) {
		lines = append(lines, "| "+strings.Join(row, " | ")+" |")
	}
	return strings.Join(lines, "\n")
}

func rule(cell *html.Node) string {
	_, style, _ := strings.Cut(attr(cell, "style"), "text-align:")
	style, _, _ = strings.Cut(style, ";")
	switch cmp.Or(strings.TrimSpace(style), attr(cell, "align")) {
	case "left":
		return ":---"
	case "center":
		return ":---:"
	case "right", "end":
		return "---:"
	}
	return "---"
}
