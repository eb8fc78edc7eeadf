package dashboard

import (
	"bytes"
	"errors"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// The Markdown parser takes quadratic time or memory on some texts, and has no way to be stopped.
// So a meter goes first wherever it may search, and charges the most that the search can cost.
const (
	// maxWork is in bytes searched, and comes to a fraction of a second.
	maxWork = 100_000_000
	// cellWork is for each cell that a table may have. A short row is filled up to the longest.
	cellWork = 200
	maxDepth = 40
	// The HTML may be maxGrowth times as long as its Markdown, and spareHTML more.
	maxGrowth = 16
	spareHTML = 64 << 10
)

var errTooCostly = errors.New("the text costs too much to render")

// meter parses nothing. It panics with errTooCostly once the budget is spent.
type meter struct{ work int }

func (m *meter) charge(work int) {
	m.work += work
	if m.work > maxWork {
		panic(errTooCostly)
	}
}

func (m *meter) options() []parser.Option {
	return []parser.Option{
		parser.WithInlineParsers(util.Prioritized(markMeter{m}, 0)),
		parser.WithBlockParsers(util.Prioritized(depthMeter{m}, 0)),
		parser.WithParagraphTransformers(util.Prioritized(lineMeter{m}, 0)),
	}
}

// markMeter charges each mark within a block for a search of that block.
type markMeter struct{ *meter }

func (markMeter) Trigger() []byte { return []byte("[]*_~`<(\\$") }

func (m markMeter) Parse(block ast.Node, _ text.Reader, _ parser.Context) ast.Node {
	if lines := block.Lines(); lines.Len() > 0 {
		m.charge(lines.At(lines.Len()-1).Stop - lines.At(0).Start)
	}
	return nil
}

// lineMeter charges a paragraph for being read as link definitions and as a table.
type lineMeter struct{ *meter }

func (m lineMeter) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	lines := paragraph.Lines()
	columns := 0
	for at := range lines.Len() {
		line := lines.At(at)
		columns = max(columns, bytes.Count(line.Value(reader.Source()), []byte("|")))
	}
	m.charge(lines.Len() * (lines.Len() + columns*cellWork))
}

// depthMeter bounds the nesting of lists and quotes, and charges a line for the search for its formula's end.
type depthMeter struct{ *meter }

func (depthMeter) Trigger() []byte { return []byte(`>-+*0123456789\$`) }

func (m depthMeter) Open(parent ast.Node, reader text.Reader, state parser.Context) (ast.Node, parser.State) {
	for depth := 0; parent != nil; depth++ {
		if depth > maxDepth {
			m.charge(maxWork + 1)
		}
		parent = parent.Parent()
	}
	line, _ := reader.PeekLine()
	if _, display := delimiters(line[min(len(line), max(0, state.BlockOffset())):]); display {
		m.charge(maxFormula)
	}
	return nil, parser.NoChildren
}

func (depthMeter) Continue(ast.Node, text.Reader, parser.Context) parser.State { return parser.Close }

func (depthMeter) Close(ast.Node, text.Reader, parser.Context) {}

func (depthMeter) CanInterruptParagraph() bool { return true }

func (depthMeter) CanAcceptIndentedLine() bool { return false }

// boundedBuffer refuses more than its limit, which a long link that is referred to often would pass.
type boundedBuffer struct {
	written bytes.Buffer
	limit   int
}

func (b *boundedBuffer) Write(data []byte) (int, error) {
	if b.written.Len()+len(data) > b.limit {
		return 0, errTooCostly
	}
	return b.written.Write(data)
}
