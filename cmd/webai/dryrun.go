package main

import (
	"io"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/ledger"
)

// dryRun prints what a request would send. It needs neither the store nor a browser.
func (a *app) dryRun(request contract.Request) error {
	packed, packing, err := request.Pack()
	if err != nil {
		return err
	}
	packing.Warnings = append(packing.Warnings, a.stdinWarnings()...)
	attachments := append([]string{}, packed.Files...)
	for _, upload := range packed.Uploads {
		attachments = append(attachments, upload.Name)
	}
	report := struct {
		contract.Packing
		DryRun      bool     `json:"dryRun"`
		Prompt      string   `json:"prompt"`
		Attachments []string `json:"attachments"`
	}{packing, true, packed.Prompt, attachments}
	a.reportValue(report, nil, func() {
		rows := [][]string{{"BYTES", "TOKENS", "FILE"}}
		for _, file := range packing.Files {
			rows = append(rows, []string{strconv.FormatInt(file.Bytes, 10), strconv.Itoa(file.Tokens), file.Path})
		}
		if len(rows) > 1 {
			a.table(rows)
		}
		rows = [][]string{{"BYTES", "TOKENS", "FILES", "FOLDER"}}
		for _, folder := range packing.Folders {
			rows = append(rows, []string{strconv.FormatInt(folder.Bytes, 10), strconv.Itoa(folder.Tokens), strconv.Itoa(folder.Files), folder.Path})
		}
		if len(rows) > 1 {
			a.table(rows)
		}
		for _, warning := range packing.Warnings {
			if !strings.HasPrefix(warning, string(ledger.ContextSkipped)) {
				a.notef("warning: %s", warning)
			}
		}
		for _, skip := range packing.Skipped {
			a.printf("skipped %s (%s)", skip.Path, skip.Reason)
		}
		for _, name := range attachments {
			a.printf("attached %s", name)
		}
		what := map[string]string{"none": "The prompt", "inline": "The prompt, with the context inline", "attachment": "The prompt, with the context as an attachment"}
		size := humanize.Comma(packing.Bytes) + " " + english.PluralWord(int(packing.Bytes), "byte", "")
		tokens := humanize.Comma(int64(packing.Tokens)) + " " + english.PluralWord(packing.Tokens, "token", "")
		a.printf("%s: %s, about %s. Nothing was sent.", what[packing.Transport], size, tokens)
	})
	return nil
}

// saveBundle writes the text that a request's context comes to.
func saveBundle(request contract.Request, path string) error {
	_, packing, err := request.Pack()
	if err != nil {
		return err
	}
	if packing.Text == "" {
		return ledger.Fail(ledger.Invalid, "--save-bundle has no --context to save").Hint("Add --context, or leave it out.")
	}
	_, err = safefile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, packing.Text)
		return err
	})
	if err != nil {
		return ledger.Fail(ledger.Invalid, "--save-bundle: %w", err)
	}
	return nil
}
