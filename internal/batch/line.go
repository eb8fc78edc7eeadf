package batch

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/option"
	"github.com/webai-cli/webai/internal/textfile"
	"github.com/webai-cli/webai/ledger"
)

// readLines reads the batch. One JSON line makes all of them JSON, so that a damaged one is never sent as a prompt.
func readLines(b contract.Batch) ([]Item, error) {
	text := textfile.Normalize(b.Text)
	if whole := strings.TrimSpace(text); strings.HasPrefix(whole, "[") && json.Valid([]byte(whole)) {
		return nil, ledger.Fail(ledger.Invalid, "the batch is a JSON array").Hint("Give one object a line, as jq -c '.[]' prints them.")
	}
	rows := strings.Split(text, "\n")
	for at, row := range rows {
		// Files that were joined have their BOMs inside.
		rows[at] = strings.TrimFunc(row, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B' })
	}
	firstJSON := 1 + slices.IndexFunc(rows, func(row string) bool { return strings.HasPrefix(row, "{") })
	var lines []Item
	seen := map[string]int{}
	for at, row := range rows {
		if row == "" {
			continue
		}
		own, merged, err := parseLine(b, row, firstJSON)
		if err != nil {
			return nil, Blame("line")(at+1, err)
		}
		line := resolve(b, own.Request, merged)
		line.Options.OutputImage = absolute(b.Dir, own.Options.OutputImage)
		identity := lineIdentity(own.Request)
		seen[identity]++
		key, folder := lineNames(b.Options.Out, own.Request, seen[identity])
		line.Place = at + 1
		line.Request.IdempotencyKey = key
		line.Options.Out = filepath.Join(b.Options.Out, folder)
		lines = append(lines, line)
	}
	if len(lines) == 0 {
		return nil, ledger.Fail(ledger.PromptMissing, "the batch has no prompts").Hint("Give a prompt a line, or a JSON object a line.")
	}
	return lines, nil
}

// parseLine returns what a row says by itself, and that laid over the batch's defaults. firstJSON is a line's number, or 0.
func parseLine(b contract.Batch, row string, firstJSON int) (own, merged option.Values, err error) {
	const form = `Make every line one object, as in {"prompt": "Name a moon", "model": "fast"}.`
	merged = option.Values{Request: b.Request, Options: b.Options}
	if firstJSON == 0 {
		own.Request.Prompt = row
		return own, merged, nil
	}
	if !strings.HasPrefix(row, "{") {
		return own, merged, ledger.Fail(ledger.Invalid, "it is not a JSON object, though line %d begins as one", firstJSON).Hint(form)
	}
	own, ownErr := option.Line.Decode(row, option.Values{})
	merged, err = option.Line.Decode(row, merged)
	if err := cmp.Or(ownErr, err); err != nil {
		return own, merged, ledger.Fail(ledger.Invalid, "%w", err).Hint("%s Use %s.", form, strings.Join(option.Line.Names(), ", "))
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
