package contract

import (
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
)

// Packing says what a request's Context came to. Its lists are never nil.
type Packing struct {
	// Transport is "inline" or "attachment", or "none" without a Context.
	Transport string        `json:"transport"`
	Files     []PackedFile  `json:"files"`
	Skipped   []SkippedFile `json:"skipped"`
	// Bytes and Tokens, an estimate, are of the prompt and the bundle together.
	Bytes  int64 `json:"bytes"`
	Tokens int   `json:"tokens"`
	// Warnings say what was left out, as a result does.
	Warnings []string `json:"warnings"`
}

// PackedFile is a file in the bundle, with its path and size.
type PackedFile = bundle.File

// SkippedFile is a file or folder that was left out, with the reason.
type SkippedFile = bundle.Skip

// Pack resolves on this machine all that a request says about it: Context goes
// into Prompt or Uploads, and Files become absolute paths. A Client does this
// by itself; it is for a dry run, and for passing a request to another machine.
func (q Request) Pack() (Request, Packing, error) {
	q.Prompt = textfile.Normalize(q.Prompt)
	packing := Packing{Transport: "none", Files: []PackedFile{}, Skipped: []SkippedFile{}, Warnings: []string{}}
	err := q.check()
	if err == nil {
		q.Files, err = expand(q.Dir, q.Files)
	}
	if err == nil && len(q.Context) > 0 {
		err = q.addContext(&packing)
	}
	packing.Bytes += int64(len(q.Prompt))
	packing.Tokens += bundle.EstimateTokens(q.Prompt)
	q.Context, q.ContextExclude, q.Dir, q.Encoding = nil, nil, "", ""
	return q, packing, err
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
	b, err := bundle.Build(bundle.Options{Include: q.Context, Exclude: q.ContextExclude, Dir: q.Dir, Encoding: textfile.Encoding(q.Encoding)})
	if errors.Is(err, bundle.ErrTooLarge) {
		return ledger.Fail(ledger.TooLarge, "--context: %w", err).Hint("See what a narrower one holds with --dry-run.")
	} else if err != nil {
		return ledger.Fail(ledger.Invalid, "--context: %w", err)
	}
	packing.Files, packing.Skipped = b.Files, b.Skipped
	for _, detail := range packing.omissions() {
		packing.Warnings = append(packing.Warnings, ledger.Warning(ledger.ContextSkipped, detail))
	}
	if q.Prompt = strings.TrimRight(q.Prompt, "\n"); len(q.Prompt)+len(b.Text) <= inlineLimit {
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
