package batch

import (
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/webai-cli/webai/ledger"
)

// titleRows is how many rows may stand above a table's header.
const titleRows = 20

// noSeparator reads a table of one column, whose cells may hold commas.
const noSeparator = '\x1f'

var (
	separators = []rune{',', ';', '\t', '|'}
	// separatorLine is the first line by which some programs tell Excel the separator.
	separatorLine = regexp.MustCompile(`(?i)^"?sep=([,;\t|])"?\n`)
)

// table is a spreadsheet's header and the rows under it, which are as wide as it and never empty.
type table struct {
	separator rune
	header    []string
	rows      []tableRow
}

type tableRow struct {
	line  int
	cells []string
}

func trim(text string) string {
	// Files that were joined have their BOMs inside.
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B' })
}

// columnKey is the same for names that differ only in case or spacing.
func columnKey(name string) string {
	return cases.Fold().String(norm.NFC.String(strings.Join(strings.Fields(name), " ")))
}

func columnOf(header []string, name string) int {
	return slices.IndexFunc(header, func(cell string) bool { return columnKey(cell) == columnKey(name) })
}

func filled(cells []string) (count int) {
	for _, cell := range cells {
		if cell != "" {
			count++
		}
	}
	return count
}

// split returns the rows that are not empty, up to the first that cannot be read.
func split(text string, separator rune) ([]tableRow, error) {
	rows, err := splitWith(text, separator, false)
	if !errors.Is(err, csv.ErrBareQuote) {
		return rows, err
	}
	// A quote inside a cell, as in 5" disk, is harmless unless leniency lets one that is never closed swallow rows.
	lenient, lenientErr := splitWith(text, separator, true)
	hasBreak := func(cell string) bool { return strings.Contains(cell, "\n") }
	if lenientErr != nil || slices.ContainsFunc(lenient, func(row tableRow) bool { return slices.ContainsFunc(row.cells, hasBreak) }) {
		return rows, err
	}
	return lenient, nil
}

func splitWith(text string, separator rune, lenient bool) (rows []tableRow, err error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.LazyQuotes = lenient
	reader.TrimLeadingSpace = separator != '\t'
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return rows, err
		}
		for at, cell := range cells {
			cells[at] = trim(cell)
		}
		if filled(cells) > 0 {
			line, _ := reader.FieldPos(0)
			rows = append(rows, tableRow{line: line, cells: cells})
		}
	}
}

// reading is a text split by one separator, with the row that is most like the header.
type reading struct {
	separator rune
	rows      []tableRow
	err       error
	header    int // an index of rows
	found     int // how many of the wanted columns it has
}

func (r reading) rank() []int {
	cells := r.rows[r.header].cells
	return []int{r.found, filled(cells), len(cells)}
}

// bestReading takes the header to be the row with the most of the wanted columns, and then the widest. It reports false for an empty text.
func bestReading(text string, wanted []string) (best reading, ok bool) {
	candidates := slices.Concat([]rune{noSeparator}, separators)
	if named := separatorLine.FindStringSubmatch(text); named != nil {
		candidates = []rune(named[1])
		text = "\n" + text[len(named[0]):]
	}
	for _, separator := range candidates {
		r := reading{separator: separator}
		r.rows, r.err = split(text, separator)
		for at, row := range r.rows[:min(len(r.rows), titleRows)] {
			r.header, r.found = at, 0
			for _, name := range wanted {
				if columnOf(row.cells, name) >= 0 {
					r.found++
				}
			}
			if !ok || slices.Compare(r.rank(), best.rank()) > 0 {
				best, ok = r, true
			}
		}
	}
	return best, ok
}

// readTable reads CSV or TSV as spreadsheets save it. It must have each wanted column once.
func readTable(text string, wanted []string) (*table, error) {
	best, ok := bestReading(text, wanted)
	if !ok {
		return nil, ledger.Fail(ledger.PromptMissing, "the table has no row that can be read").Hint("Save it as CSV or TSV, with a header.")
	}
	t := &table{separator: best.separator, header: best.rows[best.header].cells}
	for _, name := range wanted {
		at := columnOf(t.header, name)
		if at < 0 {
			return nil, ledger.Fail(ledger.Invalid, "the table has no column %q; nothing was sent", name).With("column", name).
				Hint("Its columns are %q. Correct the template or the header.", t.header)
		}
		if columnOf(t.header[at+1:], name) >= 0 {
			return nil, ledger.Fail(ledger.Invalid, "the table has two columns named %q; nothing was sent", name).Hint("Rename one of them.")
		}
	}
	if best.err != nil {
		return nil, ledger.Fail(ledger.Invalid, "the table cannot be read: %w; nothing was sent", best.err).Hint("Close the quote, or double a quote that is part of a cell.")
	}
	for _, row := range best.rows[best.header+1:] {
		if width := len(t.header); len(row.cells) > width && filled(row.cells[width:]) > 0 {
			failure := ledger.Fail(ledger.Invalid, "it has %d cells, and the header has %d", len(row.cells), width).Hint("Put a cell that holds %q in quotes.", t.separator)
			return nil, Blame("line")(row.line, failure)
		}
		cells := make([]string, len(t.header))
		copy(cells, row.cells)
		// Tables that were joined repeat their header.
		if !slices.Equal(cells, t.header) {
			t.rows = append(t.rows, tableRow{line: row.line, cells: cells})
		}
	}
	return t, nil
}

// severalColumns returns the header of a text that is a table and not a list of prompts with commas in them, or nil.
func severalColumns(text string) []string {
	isSentence := func(cell string) bool { return strings.HasSuffix(cell, "?") || len(strings.Fields(cell)) > 4 }
	for _, separator := range separators {
		rows, _ := split(text, separator)
		at := slices.IndexFunc(rows, func(row tableRow) bool { return filled(row.cells) > 1 })
		if at < 0 || at >= titleRows {
			continue
		}
		header := rows[at].cells
		asWide := 0
		for _, row := range rows[at:] {
			if len(row.cells) == len(header) {
				asWide++
			}
		}
		// People put a space after a comma, and spreadsheets do not.
		typed := strings.Contains(text, header[0]+string(separator)+" ")
		isProse := (typed || at > 0) && slices.ContainsFunc(header, isSentence)
		if 2*asWide > len(rows[at:]) && (!typed || asWide > 1) && !isProse {
			return header
		}
	}
	return nil
}
