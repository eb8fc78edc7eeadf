package batch

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/names"
	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/internal/textfile"
	"github.com/webai-cli/webai/ledger"
)

// slugSize is how many characters of a prompt name its folder.
const slugSize = 40

// batchLine is one prompt of a batch, ready to be asked.
type batchLine struct {
	number  int
	request contract.Request // its IdempotencyKey is that of the first attempt
	options contract.Options
}

// lineFields is a JSON line. Its names are those of the flags.
type lineFields struct {
	Prompt           string   `json:"prompt"`
	PromptFile       string   `json:"promptFile"`
	Vendor           string   `json:"vendor"`
	Model            string   `json:"model"`
	Effort           string   `json:"effort"`
	Tool             string   `json:"tool"`
	File             pathList `json:"file"`
	Context          pathList `json:"context"`
	ContextFromFiles pathList `json:"contextFromFiles"`
	ContextExclude   pathList `json:"contextExclude"`
	Session          string   `json:"session"`
	URL              string   `json:"url"`

	Label                string            `json:"label"`
	Timeout              contract.Duration `json:"timeout"`
	IdleTimeout          contract.Duration `json:"idleTimeout"`
	Wait                 contract.Duration `json:"wait"`
	StallAfter           contract.Duration `json:"stallAfter"`
	UnverifiedAfter      contract.Duration `json:"unverifiedAfter"`
	MaxArtifactSize      contract.Size     `json:"maxArtifactSize"`
	OutputImage          string            `json:"outputImage"`
	RequireFileArtifacts *bool             `json:"requireFileArtifacts"`
	NoRecord             *bool             `json:"noRecord"`
	Archive              *bool             `json:"archive"`
	NoWatchdog           *bool             `json:"noWatchdog"`
	Navigate             *bool             `json:"navigate"`
}

// pathList is a list of strings, or one by itself.
type pathList []string

func (p *pathList) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	return json.Unmarshal(text, (*[]string)(p))
}

// lines reads the batch. One JSON line makes all of them JSON, so that a damaged one is never sent as a prompt.
func (b *batchRun) lines() ([]batchLine, error) {
	text := textfile.Normalize(b.Text)
	if whole := strings.TrimSpace(text); strings.HasPrefix(whole, "[") && json.Valid([]byte(whole)) {
		return nil, ledger.Fail(ledger.Invalid, "the batch is a JSON array").Hint("Give one object a line, as jq -c '.[]' prints them.")
	}
	rows := strings.Split(text, "\n")
	for at, row := range rows {
		// Files that were joined have their BOMs inside.
		rows[at] = strings.TrimFunc(row, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B' })
	}
	firstJSON := slices.IndexFunc(rows, func(row string) bool { return strings.HasPrefix(row, "{") })
	var lines []batchLine
	seen := map[string]int{}
	for at, row := range rows {
		if row == "" {
			continue
		}
		fields, err := lineFields{Prompt: row}, error(nil)
		if firstJSON >= 0 {
			fields, err = parseLine(row, firstJSON+1)
		}
		if err == nil {
			err = fields.readPrompt(b.Dir)
		}
		if err != nil {
			return nil, atLine(at+1, err)
		}
		line, identity := b.settle(fields), fields.identity()
		seen[identity]++
		name := names.Digest(identity, strconv.Itoa(seen[identity]))
		line.number, line.request.IdempotencyKey = at+1, "batch/"+names.Digest(b.Options.Out, name)[:32]
		line.options.Out = filepath.Join(b.Options.Out, slug(fields.Prompt)+name[:8])
		lines = append(lines, line)
	}
	if len(lines) == 0 {
		return nil, ledger.Fail(ledger.PromptMissing, "the batch has no prompts").Hint("Give a prompt a line, or a JSON object a line.")
	}
	return lines, nil
}

func atLine(number int, err error) error {
	cause := ledger.ErrorOf(err, ledger.Invalid)
	return ledger.Fail(cause.Code, "line %d: %w; nothing was sent", number, err).With("line", number).Hint("%s", cause.RetryHint)
}

func parseLine(row string, firstJSON int) (fields lineFields, err error) {
	const form = `Make every line one object, as in {"prompt": "Name a moon", "model": "fast"}.`
	if !strings.HasPrefix(row, "{") {
		return fields, ledger.Fail(ledger.Invalid, "it is not a JSON object, though line %d begins as one", firstJSON).Hint(form)
	}
	decoder := json.NewDecoder(strings.NewReader(row))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&fields)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fields, ledger.Fail(ledger.Invalid, "%q cannot be a JSON %s", mistyped.Field, mistyped.Value)
	} else if err != nil && strings.Contains(err.Error(), "unknown field") {
		var names []string
		for field := range reflect.TypeFor[lineFields]().Fields() {
			names = append(names, field.Tag.Get("json"))
		}
		return fields, ledger.Fail(ledger.Invalid, "%s", strings.TrimPrefix(err.Error(), "json: ")).Hint("Use %s.", strings.Join(names, ", "))
	} else if err != nil {
		return fields, ledger.Fail(ledger.Invalid, "it cannot be read as JSON: %w", err).Hint(form)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return fields, ledger.Fail(ledger.Invalid, "there is more after its JSON object").Hint(form)
	}
	fields.Context = append(fields.Context, fields.ContextFromFiles...)
	return fields, nil
}

func (f *lineFields) readPrompt(dir string) error {
	switch {
	case f.PromptFile == "" && strings.TrimSpace(f.Prompt) == "":
		return ledger.Fail(ledger.PromptMissing, "it has no prompt").Hint(`Give it "prompt" or "promptFile".`)
	case f.PromptFile == "":
		return nil
	case f.Prompt != "":
		return ledger.Fail(ledger.Invalid, `it has both "prompt" and "promptFile"`)
	}
	file, err := os.Open(under(dir, f.PromptFile))
	if err != nil {
		return err
	}
	defer file.Close()
	if f.Prompt, err = textfile.Read(file, contract.MaxPrompt); err != nil {
		return ledger.Fail(ledger.Invalid, "%s: %w", f.PromptFile, err)
	}
	return nil
}

// identity is of what the line itself asks, so that neither a new timeout nor another spelling of its JSON sends it again.
func (f lineFields) identity() string {
	return names.Digest(strings.TrimSpace(f.Prompt), strings.ToLower(f.Vendor), f.Model, f.Effort, f.Tool, f.Session, f.URL,
		names.Digest(f.File...), names.Digest(f.Context...), names.Digest(f.ContextExclude...))
}

// settle lays a line over the batch's defaults.
func (b *batchRun) settle(f lineFields) batchLine {
	q, o := b.Request, b.Options
	q.Prompt, q.Vendor, q.Label = f.Prompt, cmp.Or(f.Vendor, q.Vendor), cmp.Or(f.Label, q.Label)
	q.Model, q.Effort, q.Tool = cmp.Or(f.Model, q.Model), cmp.Or(f.Effort, q.Effort), cmp.Or(f.Tool, q.Tool)
	if f.Session != "" || f.URL != "" {
		q.Session, q.URL = f.Session, f.URL
	}
	files, base := q.Files, q.Dir
	if f.File != nil {
		files, base = f.File, b.Dir
	}
	q.Files = nil
	for _, file := range files {
		q.Files = append(q.Files, under(base, file))
	}
	if f.Context != nil {
		q.Context, q.Dir = f.Context, b.Dir
	}
	if f.ContextExclude != nil || len(q.Context) == 0 {
		q.ContextExclude = f.ContextExclude
	}
	if len(q.Context) > 0 {
		// Earlier answers must not become the context of later prompts.
		q.ContextExclude = append(slices.Clip(q.ContextExclude), b.Options.Out)
	}
	for setting, value := range map[*time.Duration]contract.Duration{
		&q.Timeout: f.Timeout, &q.IdleTimeout: f.IdleTimeout, &o.Wait: f.Wait, &o.StallAfter: f.StallAfter, &o.UnverifiedAfter: f.UnverifiedAfter,
	} {
		*setting = cmp.Or(time.Duration(value), *setting)
	}
	for setting, value := range map[*bool]*bool{
		&o.RequireFiles: f.RequireFileArtifacts, &o.NoRecord: f.NoRecord, &o.Archive: f.Archive, &o.Unsupervised: f.NoWatchdog, &o.Navigate: f.Navigate,
	} {
		*setting = *cmp.Or(value, setting)
	}
	o.MaxArtifactSize, o.OutputImage = cmp.Or(int64(f.MaxArtifactSize), o.MaxArtifactSize), under(b.Dir, f.OutputImage)
	return batchLine{request: q, options: o}
}

// under makes a path absolute from the folder, and leaves an empty one empty.
func under(dir, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	path, _ = filepath.Abs(filepath.Join(dir, path))
	return path
}

// slug is the first words of a prompt, each followed by a dash.
func slug(prompt string) string {
	var words []rune
	for word := range strings.FieldsFuncSeq(strings.ToLower(prompt), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if words = append(words, []rune(word+"-")...); len(words) >= slugSize {
			break
		}
	}
	return strings.TrimSuffix(safefile.CleanName(cmp.Or(string(words[:min(len(words), slugSize)]), "prompt")), "-") + "-"
}
