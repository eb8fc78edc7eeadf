package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/option"
	"github.com/webai-cli/webai/ledger"
)

// asking holds the flags that query and send share.
type asking struct {
	prompt promptFlags
	option.Values
}

func (q *asking) addFlags(command *cobra.Command, form option.Form) {
	q.prompt.add(command.Flags())
	addOptions(command.Flags(), form, &q.Values)
}

func (a *app) queryCommand() *cobra.Command {
	var q asking
	command := &cobra.Command{
		Use: "query [PROMPT]", Short: "Send a prompt, wait for the answer and print it",
		Example: `  webai query "Explain CRDTs in five lines"
  webai query --context . --context-exclude '*_test.go' "Review this repository"
  webai query --file data.csv --require-file-artifacts --out out "Clean this up as a new CSV"
  webai query -c --extract code "Now as a shell script" > run.sh
  webai query --vendor chatgpt:pro,claude < question.md`,
		Run: a.doSessions(func(ctx context.Context, client sessions, args []string) error {
			return a.ask(ctx, &q, args, client.Query, client.QueryAll, a.printAnswer)
		}),
	}
	command.PreRunE = a.applyPreset
	q.addFlags(command, option.CLIQuery)
	return command
}

func (a *app) sendCommand() *cobra.Command {
	var q asking
	command := &cobra.Command{
		Use: "send [PROMPT]", Short: "Send a prompt, and print the id of its session",
		Example: `  id=$(webai send "Plan a week in Lisbon") && webai poll --session "$id"`,
		Run: a.doSessions(func(ctx context.Context, client sessions, args []string) error {
			return a.ask(ctx, &q, args, client.Send, client.SendAll, func(result contract.Result, _ string) {
				if result.OK || result.Recoverable {
					a.print(result.SessionID)
				}
			})
		}),
	}
	command.PreRunE = a.applyPreset
	q.addFlags(command, option.CLISend)
	return command
}

type (
	askOne  func(context.Context, contract.Request, contract.Options) contract.Result
	askMany func(context.Context, []string, contract.Request, contract.Options) ([]contract.Result, error)
)

func (a *app) ask(ctx context.Context, q *asking, args []string, one askOne, many askMany, plain func(result contract.Result, heading string)) error {
	if err := a.readRequest(ctx, q, args); err != nil {
		return err
	}
	if q.Continue && q.Request.Session != "" {
		return ledger.Fail(ledger.Invalid, "--continue and --session both name a session").Hint("Give one of them.")
	}
	if q.Continue {
		q.Request.Session = "last"
	}
	if q.DryRun {
		return a.dryRun(q.Request)
	}
	vendors := option.SplitVendors(a.vendor)
	if vendors == nil {
		q.Request.Vendor = a.vendor
		result := withProgress(q.Options, func(options contract.Options) contract.Result { return one(ctx, q.Request, options) })
		result.Warnings = append(result.Warnings, a.stdinWarnings()...)
		a.reportAs(result, func() { plain(result, "") })
		return nil
	}
	each := func(at int, result contract.Result) { plain(result, option.VendorName(vendors[at])) }
	return a.reportAll(q.Options, each, func(options contract.Options) ([]contract.Result, error) {
		results, err := many(ctx, vendors, q.Request, options)
		ignored := a.stdinWarnings()
		for at := range results {
			results[at].Warnings = append(results[at].Warnings, ignored...)
		}
		if !a.json {
			a.warn(ignored)
		}
		return results, err
	})
}

func (a *app) adoptCommand() *cobra.Command {
	var values option.Values
	command := &cobra.Command{
		Use: "adopt URL", Short: "Finalize the latest answer of a conversation that you started", Args: cobra.ExactArgs(1),
		Run: a.doSessions(func(ctx context.Context, client sessions, args []string) error {
			values.Request.URL = args[0]
			values.Request.Vendor = a.vendor
			a.report(withProgress(values.Options, func(options contract.Options) contract.Result { return client.Adopt(ctx, values.Request, options) }))
			return nil
		}),
	}
	addOptions(command.Flags(), option.CLIAdopt, &values)
	return command
}
