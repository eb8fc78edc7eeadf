package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/webai-cli/webai/contract"
	batches "github.com/webai-cli/webai/internal/batch"
	"github.com/webai-cli/webai/internal/config"
	"github.com/webai-cli/webai/internal/option"
	"github.com/webai-cli/webai/ledger"
)

const (
	maxBatch = 64 << 20
	barWidth = 20
)

func (a *app) batchCommand() *cobra.Command {
	var values option.Values
	command := &cobra.Command{
		Use: "batch FILE", Short: "Ask a prompt a line, and print a result a line; safe to run again", Args: cobra.ExactArgs(1),
		Long: `Asks each line of FILE, or of stdin for -. A line is a prompt, or a JSON object
whose fields are the flags of query in camelCase; the flags given here are the defaults.
With --template, or a column named prompt, FILE is a CSV or TSV table with a prompt a row.
Run again with the same --out, it sends only what never went out.`,
		Example: `  webai batch prompts.txt --out answers
  webai batch firms.csv --template 'What does {{company}} sell?' --table results.csv
  echo '{"prompt": "Summarize this", "file": "report.pdf", "vendor": "claude"}' | webai batch - --out answers`,
		Run: a.doSessions(func(ctx context.Context, client sessions, args []string) error {
			settings, err := a.config()
			if err != nil {
				return err
			}
			text, err := a.readInput(ctx, args[0], values.Request.Encoding, maxBatch)
			if err != nil {
				return cmp.Or(refuseWorkbook(args[0]), err)
			}
			if err := a.readPipes(ctx, &values.Request); err != nil {
				return err
			}
			values.Request.Vendor = a.vendor
			if values.Options.Out == "" && values.Table != "" {
				values.Options.Out = strings.TrimSuffix(values.Table, filepath.Ext(values.Table)) + "-answers"
			}
			if values.Options.Out == "" && values.DryRun {
				values.Options.Out = "answers"
			}
			batch := contract.Batch{
				Text: text, Name: args[0], Dir: filepath.Dir(args[0]), Tabs: settings.Tabs, Presets: settings.Presets,
				Template: values.Template, Table: values.Table, RetryFailed: values.RetryFailed,
				Request: config.WithExcludes(settings, values.Request), Options: values.Options,
			}
			if values.DryRun {
				return a.planBatch(ctx, client, batch)
			}
			return a.runBatch(ctx, client, batch)
		}),
	}
	command.PreRunE = a.applyPreset
	addOptions(command.Flags(), option.CLIBatch, &values)
	_ = command.Flags().MarkHidden("output-image")
	return command
}

func (a *app) runBatch(ctx context.Context, client sessions, batch contract.Batch) error {
	var latest atomic.Pointer[contract.BatchProgress]
	latest.Store(&contract.BatchProgress{})
	began, live := time.Now(), isTerminal(os.Stderr)
	var told time.Time
	batch.OnProgress = func(progress contract.BatchProgress) {
		latest.Store(&progress)
		// A log has no status line, and would not show why nothing moves.
		if !live && progress.Until.After(told) {
			told = progress.Until
			a.notef("%s", describeBatch(progress, time.Since(began)))
		}
	}
	a.lines = !a.json
	batch.OnResult = func(result contract.BatchResult) {
		if a.json || (exitCode(result.Result) == exitInterrupted && result.SessionID == "") {
			return
		}
		if live {
			fmt.Fprint(os.Stderr, eraseLine)
		}
		a.printJSON(result)
	}
	stop := statusLine(func() string { return describeBatch(*latest.Load(), time.Since(began)) })
	results, err := batches.Run(ctx, batch, client)
	stop()
	if results == nil {
		return err
	}
	plain := make([]contract.Result, len(results))
	for at, result := range results {
		plain[at] = result.Result
	}
	a.exit = exitCodeOfAll(plain)
	report := fields{"results": results}
	if err != nil {
		failure := contract.Failure(err).Error
		report["error"] = failure
		a.exit = cmp.Or(a.exit, exitFailure)
		a.notef("webai: %s\n%s", failure.Message, failure.RetryHint)
	}
	report["ok"] = a.exit == exitOK
	if a.json {
		a.printJSON(report)
	}
	a.summarize(results)
	return nil
}

// summarize names on stderr each line that failed or lost something, since the results have scrolled by.
func (a *app) summarize(results []contract.BatchResult) {
	answered := 0
	for _, result := range results {
		if result.OK {
			answered++
		} else if exitCode(result.Result) != exitInterrupted {
			a.notef("line %d: %s [%s]", result.Line, result.Error.Message, result.Error.Code)
		}
		for _, warning := range result.Warnings {
			if strings.HasPrefix(warning, "file-artifact-") || strings.HasPrefix(warning, string(ledger.PartUnread)) {
				a.notef("line %d is missing a part: %s", result.Line, warning)
			}
		}
	}
	if answered == len(results) {
		a.notef("%s answered.", english.PluralWord(answered, "The one line is", fmt.Sprintf("All %d lines are", answered)))
		return
	}
	a.notef("%d of %d lines are answered. Run the same command again to go on; it sends only what never went out, unless you add --retry-failed.", answered, len(results))
}

// planBatch prints what each line would ask.
func (a *app) planBatch(ctx context.Context, client sessions, batch contract.Batch) error {
	lines, err := batches.Plan(ctx, batch, client)
	if err != nil {
		return err
	}
	planned := make([]fields, len(lines))
	for at, line := range lines {
		planned[at] = fields{"line": line.Place, "prompt": line.Request.Prompt}
	}
	a.reportValue(fields{"dryRun": true, "lines": planned}, nil, func() {
		var text strings.Builder
		for _, line := range lines {
			fmt.Fprintf(&text, "line %d: %s\n", line.Place, strings.ReplaceAll(line.Request.Prompt, "\n", "\n  "))
		}
		a.printf("%s%s. Nothing was sent.", text.String(), english.Plural(len(lines), "prompt", ""))
	})
	return nil
}

// refuseWorkbook says why a file is no text, if it begins as the ZIP or the compound file of a workbook does.
func refuseWorkbook(path string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxBatch {
		return nil
	}
	data, _ := os.ReadFile(path)
	if !bytes.HasPrefix(data, []byte("PK\x03\x04")) && !bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")) {
		return nil
	}
	return ledger.Fail(ledger.Invalid, "%s is a workbook or another packed file, and not text", path).Hint("Save its sheet as CSV (UTF-8), and name that file.")
}

func describeBatch(progress contract.BatchProgress, elapsed time.Duration) string {
	full := barWidth * progress.Done / max(progress.Total, 1)
	bar := strings.Repeat("#", full) + strings.Repeat("-", barWidth-full)
	line := fmt.Sprintf("[%s] %d of %d done · %s", bar, progress.Done, progress.Total, elapsed.Round(time.Second))
	if progress.Failed > 0 {
		line += fmt.Sprintf(" · %d failed", progress.Failed)
	}
	if progress.Limited > 0 {
		line += " · waiting out a usage limit"
	}
	if progress.Limited > 0 && !progress.Until.IsZero() {
		line += " until " + progress.Until.Local().Format(time.TimeOnly)
	}
	return line
}
