package dashboard

import (
	"bytes"
	"html"
	"regexp"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// maxFormula is how far a closing delimiter is looked for, in bytes.
const maxFormula = 8000

var kindFormula = ast.NewNodeKind("Formula")

// formula is TeX with its delimiters, which Markdown must leave alone. The page typesets it.
type formula struct {
	ast.BaseInline
	source  []byte
	display bool
}

func (*formula) Kind() ast.NodeKind { return kindFormula }

func (f *formula) Dump(source []byte, level int) { ast.DumpHelper(f, source, level, nil, nil) }

func maths(node ast.Node, _ []byte) (before, after string) {
	f := node.(*formula)
	class := "math inline"
	if f.display {
		class = "math display"
	}
	return `<span class="` + class + `">` + html.EscapeString(string(f.source)), "</span>"
}

var (
	// The rule for single dollars is Pandoc's, which leaves "$5 and $10" as it is.
	dollars = regexp.MustCompile("^\\$(?:[^\\s$\\\\`]|\\\\.)(?:(?:[^$\\\\`\\n]|\\\\.)*(?:[^\\s$\\\\`]|\\\\.))?\\$")
	// bracketed is what text escapes its brackets for, as in a citation.
	bracketed = regexp.MustCompile(`^\\\[(?:[\d, –-]*|[\pL\d .,:'-]*\pL{3}[\pL\d .,:'-]*)\\\]$`)
)

// delimiters returns the closing delimiter for the opening one that a text begins with, or nil.
func delimiters(text []byte) (closer []byte, display bool) {
	switch string(text[:min(2, len(text))]) {
	case `\(`:
		return []byte(`\)`), false
	case `\[`:
		return []byte(`\]`), true
	case `$$`:
		return []byte(`$$`), true
	}
	return nil, false
}

// formulaLength returns the length of the formula that a text begins with, or 0.
func formulaLength(text []byte) int {
	text = text[:min(len(text), maxFormula)]
	if closer, _ := delimiters(text); closer != nil {
		end := bytes.Index(text[2:], closer)
		if end < 0 || bracketed.Match(text[:end+4]) {
			return 0
		}
		return end + 4
	}
	length := len(dollars.Find(text))
	if length < len(text) && (unicode.IsDigit(rune(text[length])) || isLatin(text[length])) {
		return 0 // As in $5-$10 and $HOME/$USER.
	}
	return length
}

func isLatin(b byte) bool { return b < unicode.MaxASCII && unicode.IsLetter(rune(b)) }

// inlineMaths reads the formulas of a paragraph, a heading or a cell.
type inlineMaths struct{}

func (inlineMaths) Trigger() []byte { return []byte(`\$`) }

func (inlineMaths) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	ahead, _ := block.PeekLine()
	closer, display := delimiters(ahead)
	if closer != nil && !bytes.Contains(ahead[2:], closer) {
		ahead = peekLines(block)
	}
	length := formulaLength(ahead)
	if length == 0 {
		return nil
	}
	block.Advance(length)
	return &formula{source: ahead[:length], display: display}
}

// peekLines returns as much of a block's further lines as a formula can take.
func peekLines(block text.Reader) (ahead []byte) {
	number, position := block.Position()
	defer block.SetPosition(number, position)
	for line, _ := block.PeekLine(); line != nil && len(ahead) < maxFormula; line, _ = block.PeekLine() {
		ahead = append(ahead, line[:min(len(line), maxFormula)]...)
		block.AdvanceLine()
	}
	return ahead
}

// blockMaths keeps the lines of a displayed formula together, where one such as "=" or "- x" would make
// a heading or a list. It leaves them to inlineMaths.
type blockMaths struct{}

// formulaEnd is the key of the offset at which the open block's formula ends.
var formulaEnd = parser.NewContextKey()

func (blockMaths) Trigger() []byte { return []byte(`\$`) }

func (blockMaths) Open(_ ast.Node, reader text.Reader, state parser.Context) (ast.Node, parser.State) {
	_, line := reader.PeekLine()
	line = line.TrimLeftSpace(reader.Source())
	ahead := reader.Source()[line.Start:]
	if _, display := delimiters(ahead); !display {
		return nil, parser.NoChildren
	}
	length := formulaLength(ahead)
	if length <= line.Len() || closesFormula(reader.Source(), state) || bytes.Contains(ahead[:length], []byte("```")) {
		return nil, parser.NoChildren
	}
	state.Set(formulaEnd, line.Start+length)
	block := ast.NewTextBlock()
	block.Lines().Append(line)
	reader.AdvanceToEOL()
	return block, parser.NoChildren
}

// closesFormula reports whether the paragraph before has opened a formula with $$, which a further $$ closes.
func closesFormula(source []byte, state parser.Context) bool {
	paragraph, ok := state.LastOpenedBlock().Node.(*ast.Paragraph)
	if !ok || paragraph.Lines().Len() == 0 {
		return false
	}
	lines := paragraph.Lines()
	end := lines.At(lines.Len() - 1).Stop
	return bytes.Count(source[max(lines.At(0).Start, end-maxFormula):end], []byte("$$"))%2 == 1
}

func (blockMaths) Continue(node ast.Node, reader text.Reader, state parser.Context) parser.State {
	_, line := reader.PeekLine()
	if line.Start >= state.Get(formulaEnd).(int) {
		return parser.Close
	}
	node.Lines().Append(line)
	reader.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

func (blockMaths) Close(ast.Node, text.Reader, parser.Context) {}

func (blockMaths) CanInterruptParagraph() bool { return true }

func (blockMaths) CanAcceptIndentedLine() bool { return false }
