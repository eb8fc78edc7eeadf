package likeness

import (
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// kind is what a page may do with a stretch of a prompt.
type kind uint8

const (
	markup kind = iota // show it, or leave it out
	plain              // show it
	code               // show it exactly
	late               // show it, though a page may not, or not yet
	fence              // show it, leave it out, or put a label in its place
)

type piece struct {
	kind  kind
	text  []character
	drawn []character // another way to show it
}

var (
	parser = goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList)).Parser()

	// markupUnit matches what is shown whole or not at all: a fence, a link's target, a tag, a list's number.
	markupUnit = regexp.MustCompile("(?:`{3,}|~{3,})[^\n`]*" + `|\]\([^)\n]*\)|<[^<>]*>|\d+[.)]|[\pL\pN]+|\S`)
	// inText matches the markup that the parser leaves in a text: an escape, an entity, the signs around maths,
	// and the signs that another dialect may take for markup.
	inText = regexp.MustCompile(`\\[[:punct:]]|&#?\w+;|\$\$|\$[^\s$](?:[^$\n]*[^\s$])?\$` + "|[*_~`$^=]+")
	// inHTML matches a tag, or an element whose content no page shows as text.
	inHTML = regexp.MustCompile(`(?is)<script\b.*?</script>|<style\b.*?</style>|<!--.*?-->|<[^<>]*>`)
)

// kindsOf gives each byte of the prompt its kind. What the parser does not name as text is markup.
func kindsOf(source []byte) []kind {
	kinds := make([]kind, len(source))
	mark := func(from, to int, as kind) {
		for at := from; at < to; at++ {
			kinds[at] = as
		}
	}
	_ = ast.Walk(parser.Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Image:
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			as := plain
			if node.Parent().Kind() == ast.KindCodeSpan {
				as = code
			}
			mark(node.Segment.Start, node.Segment.Stop, as)
		case *ast.FencedCodeBlock, *ast.CodeBlock, *ast.HTMLBlock:
			lines := node.Lines()
			if lines.Len() == 0 {
				break
			}
			from, to := lines.At(0).Start, lines.At(lines.Len()-1).Stop
			for at := range lines.Len() {
				mark(lines.At(at).Start, lines.At(at).Stop, late)
			}
			if node.Kind() == ast.KindHTMLBlock {
				for _, tag := range inHTML.FindAllIndex(source[from:to], -1) {
					mark(from+tag[0], from+tag[1], markup)
				}
			}
		}
		return ast.WalkContinue, nil
	})
	return kinds
}

func piecesOf(prompt string) []piece {
	var pieces []piece
	kinds := kindsOf([]byte(prompt))
	for from, to := 0, 0; from < len(prompt); from = to {
		// White space has no kind, so that the gap between two lines of a paragraph stays within one piece.
		for to < len(prompt) && (kinds[to] == kinds[from] || (kinds[from] == plain && strings.IndexByte(" \t\r\n", prompt[to]) >= 0)) {
			to++
		}
		stretch := prompt[from:to]
		switch kinds[from] {
		case plain:
			pieces = append(pieces, textPieces(stretch)...)
		case code, late:
			pieces = append(pieces, piece{kind: kinds[from], text: characters(stretch)})
		case markup, fence:
			pieces = append(pieces, markupPieces(stretch)...)
		}
	}
	return pieces
}

func markupPieces(stretch string) (pieces []piece) {
	for _, unit := range markupUnit.FindAllString(stretch, -1) {
		p := piece{kind: markup, text: characters(unit)}
		switch {
		case strings.HasPrefix(unit, "```"), strings.HasPrefix(unit, "~~~"):
			p.kind = fence
		case len(unit) > len("<>") && unit[0] == '<' && strings.ContainsAny(unit, ":@") && !strings.Contains(unit, " "):
			p.drawn = characters(strings.Trim(unit, "<>")) // an autolink
		}
		pieces = append(pieces, p)
	}
	return pieces
}

// touchesWord reports whether a span has no space on one of its sides, as markup has and an operator mostly has not.
func touchesWord(stretch string, from, to int) bool {
	return (from > 0 && stretch[from-1] > ' ') || (to < len(stretch) && stretch[to] > ' ')
}

func textPieces(stretch string) (pieces []piece) {
	from := 0
	for _, span := range inText.FindAllStringIndex(stretch, -1) {
		unit := stretch[span[0]:span[1]]
		p := piece{kind: plain, text: characters(unit)}
		switch {
		case unit == "$$", len(unit) == 2 && strings.Contains(`\( \) \[ \]`, unit):
			p.kind, p.drawn = markup, characters(unit[1:])
		case strings.Trim(unit, "*_~`$^=") == "":
			if unit != "=" && touchesWord(stretch, span[0], span[1]) {
				p.kind = late
			}
		case unit[0] == '&':
			p.drawn = characters(html.UnescapeString(unit))
		case unit[0] == '$':
			p.drawn = characters(strings.Trim(unit, "$"))
		default:
			p.drawn = characters(unit[1:])
		}
		pieces = append(pieces, piece{kind: plain, text: characters(stretch[from:span[0]])}, p)
		from = span[1]
	}
	return append(pieces, piece{kind: plain, text: characters(stretch[from:])})
}
