package contract

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/webai-cli/webai/internal/bundle"
	"github.com/webai-cli/webai/internal/names"
	"github.com/webai-cli/webai/internal/textfile"
	"github.com/webai-cli/webai/ledger"
)

const (
	// inlineLimit is in bytes of prompt and bundle. It is half the paste that some sites turn into an attachment of their own.
	inlineLimit = 30_000
	bundleName  = "context.md"
	namedSkips  = 8
	// largestWindow is in tokens, and is the most that any of the sites reads at once.
	largestWindow = 1_000_000
	namedLargest  = 5
)

// Packing says what a request's Context came to. Its lists are never nil.
type Packing struct {
	// Transport is "inline" or "attachment", or "none" without a Context.
	Transport string         `json:"transport"`
	Files     []PackedFile   `json:"files"`
	Folders   []PackedFolder `json:"folders"` // totals of Files, the largest first
	Skipped   []SkippedFile  `json:"skipped"`
	// Text is the bundle, exactly as it is sent.
	Text string `json:"-"`
	// Bytes and Tokens, an estimate, are of the prompt and the bundle together.
	Bytes  int64 `json:"bytes"`
	Tokens int   `json:"tokens"`
	// Warnings say what was left out, as a result does.
	Warnings []string `json:"warnings"`
}

// PackedFile is a file in the bundle, with its path and size.
type PackedFile = bundle.File

// PackedFolder totals the files of the bundle under one folder.
type PackedFolder = bundle.Folder

// SkippedFile is a file or folder that was left out, with the reason.
type SkippedFile = bundle.Skip

// Pack resolves on this machine all that a request says about it: Context goes
// into Prompt or Uploads, and Files become absolute paths. A Client does this
// by itself; it is for a dry run, and for passing a request to another machine.
func (q Request) Pack() (Request, Packing, error) {
	q.Prompt = textfile.Normalize(q.Prompt)
	packing := Packing{Transport: "none", Files: []PackedFile{}, Folders: []PackedFolder{}, Skipped: []SkippedFile{}, Warnings: []string{}}
	err := q.check()
	if err == nil {
		q.Files, err = expand(q.Dir, q.Files)
	}
	if err == nil && len(q.Context)+len(q.ContextTexts) > 0 {
		err = q.addContext(&packing)
	}
	packing.Bytes += int64(len(q.Prompt))
	packing.Tokens += bundle.EstimateTokens(q.Prompt)
	if err == nil && q.MaxTokens > 0 && packing.Tokens > q.MaxTokens {
		err = ledger.Fail(ledger.TooLarge, "the request has about %d tokens, and --max-tokens is %d; the most room goes to %s", packing.Tokens, q.MaxTokens, packing.largest()).
			Hint("Leave some out with --context-exclude; --dry-run lists it all.")
	}
	if packing.Tokens > largestWindow {
		detail := fmt.Sprintf("about %d tokens, of which no site reads more than %d; the most room goes to %s", packing.Tokens, largestWindow, packing.largest())
		packing.Warnings = append(packing.Warnings, ledger.Warning(ledger.ContextTooLarge, detail))
	}
	q.Context, q.ContextTexts, q.ContextExclude = nil, nil, nil
	q.Dir, q.Encoding, q.LineNumbers, q.MaxTokens = "", "", false, 0
	return q, packing, err
}

// largest names the folders and files with the most tokens.
func (p Packing) largest() string {
	parts := slices.Clone(p.Files)
	for _, folder := range p.Folders {
		if folder.Files > 1 && folder.Files < len(p.Files) {
			parts = append(parts, PackedFile{Path: folder.Path, Tokens: folder.Tokens})
		}
	}
	slices.SortStableFunc(parts, func(a, b PackedFile) int { return b.Tokens - a.Tokens })
	var named []string
	for _, part := range parts[:min(len(parts), namedLargest)] {
		named = append(named, fmt.Sprintf("%s (%d)", part.Path, part.Tokens))
	}
	return cmp.Or(strings.Join(named, ", "), "the prompt")
}

func expand(dir string, patterns []string) (files []string, err error) {
	for _, pattern := range patterns {
		paths, err := bundle.Glob(dir, pattern)
		if err != nil {
			return nil, ledger.Fail(ledger.Invalid, "--file: %w", err)
		}
		for _, path := range paths {
			if !slices.Contains(files, path) {
				files = append(files, path)
			}
		}
	}
	return files, nil
}

func (q *Request) addContext(packing *Packing) error {
	texts := map[string]string{}
	for _, upload := range q.ContextTexts {
		text, err := textfile.Decode(upload.Data)
		if err != nil {
			return ledger.Fail(ledger.Invalid, "the context's %s: %w", upload.Name, err)
		}
		texts[upload.Name] += text
	}
	b, err := bundle.Build(bundle.Options{
		Include: q.Context, Texts: texts, Exclude: q.ContextExclude, Dir: q.Dir,
		Encoding: textfile.Encoding(q.Encoding), LineNumbers: q.LineNumbers,
	})
	if errors.Is(err, bundle.ErrTooLarge) {
		return ledger.Fail(ledger.TooLarge, "--context: %w", err).Hint("See what a narrower one holds with --dry-run.")
	} else if err != nil {
		return ledger.Fail(ledger.Invalid, "--context: %w", err)
	}
	packing.Files, packing.Skipped, packing.Text = b.Files, b.Skipped, b.Text
	packing.Folders = bundle.Folders(b.Files)
	if b.Unasked != nil {
		packing.Warnings = append(packing.Warnings, ledger.Warning(ledger.GitUnasked, b.Unasked.Error()))
	}
	for _, detail := range packing.omissions() {
		packing.Warnings = append(packing.Warnings, ledger.Warning(ledger.ContextSkipped, detail))
	}
	q.Prompt = strings.TrimRight(q.Prompt, "\n")
	if len(q.Prompt)+len(b.Text) <= inlineLimit {
		packing.Transport = "inline"
		q.Prompt += names.ContextMark + "the files follow, each under its path.\n\n" + strings.TrimSuffix(b.Text, "\n")
		return nil
	}
	packing.Transport, packing.Bytes, packing.Tokens = "attachment", b.Bytes, b.Tokens
	q.Prompt += names.ContextMark + "the files are in the attached " + bundleName + ", each under its path."
	q.Uploads = append(slices.Clip(q.Uploads), Upload{Name: bundleName, Data: []byte(b.Text)})
	return q.check()
}

// omissions has a line for each reason, so that a thousand ignored files cannot crowd out one secret.
func (p Packing) omissions() (details []string) {
	byReason := map[string][]string{}
	for _, skip := range p.Skipped {
		byReason[skip.Reason] = append(byReason[skip.Reason], skip.Path)
	}
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		paths := byReason[reason]
		named := strings.Join(paths[:min(len(paths), namedSkips)], ", ")
		if len(paths) > namedSkips {
			named += fmt.Sprintf(" and %d more", len(paths)-namedSkips)
		}
		details = append(details, fmt.Sprintf("%s (%s)", named, reason))
	}
	return details
}
