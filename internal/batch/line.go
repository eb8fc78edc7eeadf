package batch

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/option"
	"github.com/webai-cli/webai/internal/textfile"
	"github.com/webai-cli/webai/ledger"
)

// entry is what a line or a row says by itself, and that laid over the batch's defaults.
type entry struct {
	line        int
	own, merged option.Values
}

func plainEntry(b contract.Batch, line int, prompt string) entry {
	return entry{
		line:   line,
		own:    option.Values{Request: contract.Request{Prompt: prompt}},
		merged: option.Values{Request: b.Request, Options: b.Options, Presets: b.Presets},
	}
}

// readLines returns the batch's prompts and, if they are made from a table, that table.
func readLines(b contract.Batch) (lines []Item, source *table, err error) {
	text := textfile.Normalize(b.Text)
	template, err := templateOf(b, text)
	if err != nil {
		return nil, nil, err
	}
	var entries []entry
	if template != "" {
		source, entries, err = tableEntries(b, text, template)
	} else {
		entries, err = lineEntries(b, text)
	}
	if err != nil {
		return nil, nil, err
	}
	if len(entries) == 0 {
		return nil, nil, ledger.Fail(ledger.PromptMissing, "the batch has no prompts").Hint("Give a prompt a line, a JSON object a line, or a table with rows.")
	}
	seen := map[string]int{}
	for _, e := range entries {
		line := resolve(b, e.own.Request, e.merged)
		line.Options.OutputImage = absolute(b.Dir, e.own.Options.OutputImage)
		identity := lineIdentity(e.own.Request)
		seen[identity]++
		key, folder := lineNames(b.Options.Out, e.own.Request, seen[identity])
		line.Place = e.line
		line.Request.IdempotencyKey = key
		line.Options.Out = filepath.Join(b.Options.Out, folder)
		lines = append(lines, line)
	}
	return lines, source, nil
}

// lineEntries reads a prompt a line. One JSON line makes all of them JSON, so that a damaged one is never sent as a prompt.
func lineEntries(b contract.Batch, text string) (entries []entry, err error) {
	if whole := strings.TrimSpace(text); strings.HasPrefix(whole, "[") && json.Valid([]byte(whole)) {
		return nil, ledger.Fail(ledger.Invalid, "the batch is a JSON array").Hint("Give one object a line, as jq -c '.[]' prints them.")
	}
	rows := strings.Split(text, "\n")
	for at, row := range rows {
		rows[at] = trim(row)
	}
	firstJSON := 1 + slices.IndexFunc(rows, func(row string) bool { return strings.HasPrefix(row, "{") })
	for at, row := range rows {
		if row == "" {
			continue
		}
		e := plainEntry(b, at+1, row)
		if firstJSON > 0 {
			if e.own, e.merged, err = parseLine(b, row, e.merged, firstJSON); err != nil {
				return nil, Blame("line")(at+1, err)
			}
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// parseLine reads a JSON line. firstJSON is the number of the line that made the batch JSON.
func parseLine(b contract.Batch, row string, defaults option.Values, firstJSON int) (own, merged option.Values, err error) {
	const form = `Make every line one object, as in {"prompt": "Name a moon", "model": "fast"}.`
	if !strings.HasPrefix(row, "{") {
		return own, merged, ledger.Fail(ledger.Invalid, "it is not a JSON object, though line %d begins as one", firstJSON).Hint(form)
	}
	own, ownErr := option.Line.Decode(row, option.Values{Presets: b.Presets})
	merged, err = option.Line.Decode(row, defaults)
	if err := cmp.Or(ownErr, err); err != nil {
		return own, merged, ledger.Fail(ledger.Invalid, "%w", err).Hint("%s Use %s.", form, strings.Join(option.Line.Names(), ", "))
	}
	if strings.EqualFold(strings.TrimSpace(own.Request.Session), "last") {
		return own, merged, ledger.Fail(ledger.Invalid, `which session is "last" changes while a batch runs`).Hint("Name it by its id or its label.")
	}
	if schema := strings.TrimSpace(own.Options.Schema); schema != "" && schema[0] != '{' {
		if err := (*option.Schema)(&merged.Options.Schema).Load(absolute(b.Dir, schema)); err != nil {
			return own, merged, ledger.Fail(ledger.Invalid, `"schema": %w`, err)
		}
	}
	own.Request.Prompt, err = readPrompt(b.Dir, own, textfile.Encoding(merged.Request.Encoding))
	return own, merged, err
}

func readPrompt(dir string, own option.Values, encoding textfile.Encoding) (string, error) {
	switch {
	case own.PromptFile == "" && strings.TrimSpace(own.Request.Prompt) == "":
		return "", ledger.Fail(ledger.PromptMissing, "it has no prompt").Hint(`Give it "prompt" or "promptFile".`)
	case own.PromptFile == "":
		return own.Request.Prompt, nil
	case own.Request.Prompt != "":
		return "", ledger.Fail(ledger.Invalid, `it has both "prompt" and "promptFile"`)
	}
	file, err := os.Open(absolute(dir, own.PromptFile))
	if err != nil {
		return "", err
	}
	defer file.Close()
	prompt, err := encoding.Read(file, contract.MaxPrompt)
	if err != nil {
		return "", ledger.Fail(ledger.Invalid, "%s: %w", own.PromptFile, err)
	}
	return prompt, nil
}

// resolve settles what depends on whether a value is the line's own: its paths start at the batch's folder, not at the defaults'.
func resolve(b contract.Batch, own contract.Request, merged option.Values) Item {
	q := merged.Request
	q.Prompt = own.Prompt
	if own.Session != "" || own.URL != "" {
		q.Session, q.URL = own.Session, own.URL
	}
	base := q.Dir
	if own.Files != nil {
		base = b.Dir
	}
	q.Files = nil
	for _, file := range merged.Request.Files {
		q.Files = append(q.Files, absolute(base, file))
	}
	if own.Context != nil {
		q.Dir = b.Dir
	}
	if len(q.Context) == 0 {
		q.ContextExclude = own.ContextExclude
	} else {
		// Earlier answers must not become the context of later prompts.
		q.ContextExclude = append(slices.Clip(q.ContextExclude), b.Options.Out)
	}
	return Item{Request: q, Options: merged.Options}
}

// absolute makes a path absolute from the folder, and leaves an empty one empty.
func absolute(dir, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	path, _ = filepath.Abs(filepath.Join(dir, path))
	return path
}
