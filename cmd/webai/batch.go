package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/webai-cli/webai/contract"
	batches "github.com/webai-cli/webai/internal/batch"
	"github.com/webai-cli/webai/internal/option"
)

const maxBatch = 64 << 20

func (a *app) batchCommand() *cobra.Command {
	var values option.Values
	command := &cobra.Command{
		Use: "batch FILE --out DIR", Short: "Ask a prompt a line, and print a result a line; safe to run again", Args: cobra.ExactArgs(1),
		Long: `Asks each line of FILE, or of stdin for -. A line is a prompt, or a JSON object
whose fields are the flags of query in camelCase; the flags given here are the defaults.
Run again with the same --out, it sends only what never went out.`,
		Example: `  webai batch prompts.txt --out answers
  echo '{"prompt": "Summarize this", "file": "report.pdf", "vendor": "claude"}' | webai batch - --out answers`,
		Run: a.doSessions(func(ctx context.Context, client sessions, args []string) error {
			config, err := a.config()
			if err != nil {
				return err
			}
			text, err := readText(ctx, args[0], values.Request.Encoding, maxBatch)
			if err != nil {
				return err
			}
			values.Request.Vendor = a.vendor
			batch := contract.Batch{Text: text, Dir: filepath.Dir(args[0]), Tabs: config.Tabs, Request: values.Request, Options: values.Options}
			return a.runBatch(ctx, client, batch)
		}),
	}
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
		if exitCode(result.Result) != exitInterrupted && result.Error != nil {
			a.notef("line %d: %s [%s]", result.Line, result.Error.Message, result.Error.Code)
		}
	}
	stop := statusLine(func() string { return describeBatch(*latest.Load(), time.Since(began)) })
	results, err := batches.Run(ctx, batch, client)
	stop()
	if err != nil {
		return err
	}
	plain := make([]contract.Result, len(results))
	for at, result := range results {
		plain[at] = result.Result
	}
	a.exit = exitCodeOfAll(plain)
	if a.json {
		a.printJSON(fields{"ok": a.exit == exitOK, "results": results})
	}
	if done := latest.Load(); a.exit != exitOK {
		a.notef("%d of %d lines are answered. Run the same command again to go on; it sends only what never went out.", done.Total-done.Failed, done.Total)
	}
	return nil
}

func describeBatch(progress contract.BatchProgress, elapsed time.Duration) string {
	line := fmt.Sprintf("%d of %d done · %s", progress.Done, progress.Total, elapsed.Round(time.Second))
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
