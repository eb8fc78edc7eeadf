package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/webai-cli/webai/contract"
)

// asking holds the flags that query and send share.
type asking struct {
	prompt  promptFlags
	request contract.Request
	options contract.Options
	dryRun  bool
}

func (q *asking) addFlags(command *cobra.Command) {
	flags := command.Flags()
	q.prompt.add(flags)
	requestFlags(flags, &q.request)
	answerFlags(flags, &q.options)
	flags.BoolVar(&q.dryRun, "dry-run", false, "only list what would be sent: files, bytes and estimated tokens")
	flags.StringVar(&q.request.Session, "session", "", "follow up in the conversation of this session `id`")
	flags.StringVar(&q.request.IdempotencyKey, "idempotency-key", "", "a repeat with this `key` returns the first call's session")
}

func (a *app) queryCommand() *cobra.Command {
	var q asking
	command := &cobra.Command{
		Use: "query [PROMPT]", Short: "Send a prompt, wait for the answer and print it",
		Example: `  webai query "Explain CRDTs in five lines"
  webai query --context . --context-exclude '*_test.go' "Review this repository"
  webai query --file data.csv --require-file-artifacts --out out "Clean this up as a new CSV"
  webai query --vendor chatgpt,gemini,claude --json < question.md`,
		Run: a.doSessions(func(ctx context.Context, client sessions, args []string) error {
			return a.ask(ctx, &q, args, client.Query, client.QueryAll, func(result contract.Result, several bool) {
				if several {
					a.printf("## %s\n\n%s\n\n", result.Vendor, strings.TrimSuffix(result.Answer(), "\n"))
				} else if result.Answer() != "" {
					a.print(result.Answer())
				}
			})
		}),
	}
	q.addFlags(command)
	waitFlag(command.Flags(), "wait", &q.options)
	return command
}

func (a *app) sendCommand() *cobra.Command {
	var q asking
	command := &cobra.Command{
		Use: "send [PROMPT]", Short: "Send a prompt, and print the id of its session",
		Example: `  id=$(webai send "Plan a week in Lisbon") && webai poll --session "$id"`,
		Run: a.doSessions(func(ctx context.Context, client sessions, args []string) error {
			return a.ask(ctx, &q, args, client.Send, client.SendAll, func(result contract.Result, _ bool) {
				if result.OK || result.Recoverable {
					a.print(result.SessionID)
				}
			})
		}),
	}
	q.addFlags(command)
	return command
}

type (
	askOne  func(context.Context, contract.Request, contract.Options) contract.Result
	askMany func(context.Context, []string, contract.Request, contract.Options) ([]contract.Result, error)
)

func (a *app) ask(ctx context.Context, q *asking, args []string, one askOne, many askMany, plain func(result contract.Result, several bool)) (err error) {
	if q.request.Prompt, err = q.prompt.read(ctx, args); err != nil {
		return err
	}
	if q.dryRun {
		return a.dryRun(q.request)
	}
	if !strings.Contains(a.vendor, ",") {
		q.request.Vendor = a.vendor
		result := withProgress(q.options, func(options contract.Options) contract.Result { return one(ctx, q.request, options) })
		a.reportAs(result, func() { plain(result, false) })
		return nil
	}
	results := withProgress(q.options, func(options contract.Options) (results []contract.Result) {
		results, err = many(ctx, strings.Split(a.vendor, ","), q.request, options)
		return results
	})
	if err == nil {
		a.reportAll(results, func(result contract.Result) { plain(result, true) })
	}
	return err
}

func (a *app) adoptCommand() *cobra.Command {
	var request contract.Request
	var options contract.Options
	command := &cobra.Command{
		Use: "adopt URL", Short: "Finalize the latest answer of a conversation that you started", Args: cobra.ExactArgs(1),
		Run: a.doSessions(func(ctx context.Context, client sessions, args []string) error {
			request.URL, request.Vendor = args[0], a.vendor
			a.report(withProgress(options, func(options contract.Options) contract.Result { return client.Adopt(ctx, request, options) }))
			return nil
		}),
	}
	clockFlags(command.Flags(), &request)
	answerFlags(command.Flags(), &options)
	waitFlag(command.Flags(), "wait", &options)
	return command
}
