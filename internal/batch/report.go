package batch

import (
	"encoding/csv"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/names"
	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/ledger"
)

var (
	indexHeader   = []string{"line", "prompt", "status", "session", "folder"}
	resultColumns = []string{"answer", "status", "warnings", "error", "session", "folder"}
	// formula is the start of a cell that a spreadsheet would run.
	formula = regexp.MustCompile(`^(?:\s*[=+\-@＝＋－＠]|[\t\r])`)
	number  = regexp.MustCompile(`^[+-]?\d[\d.,]*$`)
)

// checkTable refuses a results table that cannot be written, before any answer is waited for.
func checkTable(b contract.Batch) error {
	if b.Table == "" {
		return nil
	}
	if ending := strings.ToLower(filepath.Ext(b.Table)); slices.Contains([]string{".xlsx", ".xls", ".ods", ".numbers"}, ending) {
		return ledger.Fail(ledger.Invalid, "--table writes no workbook").Hint("Name a .csv or .tsv file; a spreadsheet opens either.")
	}
	if target, err := os.Stat(b.Table); err == nil {
		if source, err := os.Stat(b.Name); target.IsDir() || (err == nil && os.SameFile(source, target)) {
			return ledger.Fail(ledger.Invalid, "--table %s is a folder, or the batch itself", b.Table).Hint("Name another file.")
		}
	}
	return contract.Options{Out: filepath.Dir(b.Table)}.Check()
}

// writeReports writes the index of the folders, and the table of results if one is wanted.
func (r *batchRun) writeReports(lines []Item, results []contract.BatchResult) error {
	index := [][]string{indexHeader}
	for at, result := range results {
		folder := ""
		if result.Out != "" {
			folder = filepath.Base(result.Out)
		}
		index = append(index, []string{strconv.Itoa(result.Line), names.Title(lines[at].Request.Prompt), string(result.Status), result.SessionID, folder})
	}
	err := writeCSV(indexPath(r.Options.Out), ',', index)
	if r.Table != "" {
		err = errors.Join(err, r.writeTable(lines, results))
	}
	if err != nil {
		return ledger.Fail(ledger.StoreWriteFailed, "the answers are saved, but their table or index is not: %w", err).
			Hint("Close the file or mend the cause, and run the batch again; it sends only what never went out.")
	}
	return nil
}

// indexPath steps aside for a file of the user's own.
func indexPath(out string) string {
	path := filepath.Join(out, "index.csv")
	if text, err := os.ReadFile(path); err == nil && !strings.HasPrefix(trim(string(text)), strings.Join(indexHeader, ",")) {
		return filepath.Join(out, "webai-index.csv")
	}
	return path
}

func (r *batchRun) writeTable(lines []Item, results []contract.BatchResult) error {
	source := r.source
	if source == nil {
		source = &table{header: []string{promptColumn}}
		for _, line := range lines {
			source.rows = append(source.rows, tableRow{cells: []string{line.Request.Prompt}})
		}
	}
	header := slices.Clone(source.header)
	for _, name := range resultColumns {
		for columnOf(header, name) >= 0 {
			name = "webai " + name
		}
		header = append(header, name)
	}
	rows := [][]string{header}
	for at, result := range results {
		failure := ""
		if result.Error != nil {
			failure = string(result.Error.Code) + ": " + result.Error.Message
		}
		added := []string{result.Output(), string(result.Status), strings.Join(result.Warnings, "\n"), failure, result.SessionID, result.Out}
		rows = append(rows, slices.Concat(source.rows[at].cells, added))
	}
	separator := ','
	if strings.EqualFold(filepath.Ext(r.Table), ".tsv") {
		separator = '\t'
	} else if source.separator == ';' {
		separator = ';' // The spreadsheet that saved it so expects it so.
	}
	return writeCSV(r.Table, separator, rows)
}

// writeCSV begins with the BOM by which Excel knows UTF-8, and puts an apostrophe before what would be a formula.
func writeCSV(path string, separator rune, rows [][]string) error {
	for _, row := range rows {
		for at, cell := range row {
			if formula.MatchString(cell) && !number.MatchString(cell) {
				row[at] = "'" + cell
			}
		}
	}
	_, err := safefile.Write(path, func(w io.Writer) error {
		if _, err := io.WriteString(w, "\uFEFF"); err != nil {
			return err
		}
		writer := csv.NewWriter(w)
		writer.Comma = separator
		return writer.WriteAll(rows)
	})
	return err
}
