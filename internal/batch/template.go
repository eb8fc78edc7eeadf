package batch

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/textfile"
	"github.com/webai-cli/webai/ledger"
)

// promptColumn holds the prompts of a table that is given no template.
const promptColumn = "prompt"

var placeholder = regexp.MustCompile(`\{\{([^{}]+)\}\}`)

// templateOf returns the template by which the batch is a table, or "" if it is a prompt or a JSON object a line.
func templateOf(b contract.Batch, text string) (string, error) {
	if b.Template != "" {
		return textfile.Normalize(b.Template), nil
	}
	ending := strings.ToLower(filepath.Ext(b.Name))
	if (ending != ".csv" && ending != ".tsv" && b.Table == "") || strings.HasPrefix(trim(text), "{") {
		return "", nil
	}
	if best, ok := bestReading(text, []string{promptColumn}); ok && best.found > 0 {
		return "{{" + promptColumn + "}}", nil
	}
	if header := severalColumns(text); header != nil {
		return "", ledger.Fail(ledger.Invalid, "the batch is a table with the columns %q, and nothing says what to ask; nothing was sent", header).
			Hint("Add a template, as in --template 'Describe {{%s}}', or name a column prompt. If each line is a prompt, rename the file to .txt.", header[len(header)-1])
	}
	return "", nil
}

// tableEntries fills the template from each row. What a cell holds is never read as a placeholder.
func tableEntries(b contract.Batch, text, template string) (*table, []entry, error) {
	var wanted []string
	for _, match := range placeholder.FindAllStringSubmatch(template, -1) {
		wanted = append(wanted, match[1])
	}
	if wanted == nil {
		return nil, nil, ledger.Fail(ledger.Invalid, "the template names no column, so every row would ask the same").Hint("Name one in double braces, as in {{company}}.")
	}
	t, err := readTable(text, wanted)
	if err != nil {
		return nil, nil, err
	}
	columns := map[string]int{}
	for _, name := range wanted {
		columns["{{"+name+"}}"] = columnOf(t.header, name)
	}
	entries := make([]entry, len(t.rows))
	for at, row := range t.rows {
		var used []string
		prompt := placeholder.ReplaceAllStringFunc(template, func(mark string) string {
			used = append(used, row.cells[columns[mark]])
			return row.cells[columns[mark]]
		})
		if filled(used) == 0 {
			return nil, nil, Blame("line")(row.line, ledger.Fail(ledger.Invalid, "it has nothing under %q", wanted).Hint("Fill that in, or delete the row."))
		}
		entries[at] = plainEntry(b, row.line, prompt)
	}
	return t, entries, nil
}
