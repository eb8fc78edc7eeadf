package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/engine"
	"github.com/webai-cli/webai/internal/option"
)

func (a *app) sessionsCommand() *cobra.Command {
	return parent("sessions", "List, show, export, resume, check, delete and import sessions",
		a.listCommand(), a.showCommand(), a.exportCommand(), a.reattachCommand(), a.resumeCommand(), a.extendCommand(), a.eventsCommand(),
		a.verifyCommand(), a.deleteCommand(), a.pruneCommand(), a.importCommand())
}

func (a *app) listCommand() *cobra.Command {
	var filter contract.Filter
	command := &cobra.Command{
		Use: "list", Short: "List sessions, newest first", Args: cobra.NoArgs,
		Run: a.doSessions(func(ctx context.Context, client sessions, _ []string) error {
			if filter.Vendor, filter.Brief = a.vendor, !a.json; filter.Limit == 0 {
				filter.Limit = -1
			}
			results, err := client.Sessions(ctx, filter)
			if err != nil {
				return err
			}
			if a.json {
				a.printJSON(fields{"ok": true, "sessions": results})
			} else {
				a.listSessions(results)
			}
			return nil
		}),
	}
	flags := command.Flags()
	flags.StringVar(&filter.Status, "status", "", "only these `states`, with commas; also open, or error for failed and unconfirmed")
	flags.StringVar(&filter.Label, "label", "", "only sessions with this `label`")
	flags.StringVar(&filter.Search, "search", "", "only sessions with all these `words` in the prompt, the answer or the label, or with this id")
	flags.StringVar(&filter.Before, "before", "", "only sessions older than the one with this whole `id`")
	flags.IntVar(&filter.Limit, "limit", 100, "at most so many; 0 for all")
	return command
}

func (a *app) listSessions(results []contract.Result) {
	if len(results) == 0 {
		a.notef("no sessions")
		return
	}
	rows := [][]string{{"SESSION", "STATE", "VENDOR", "AGE", "LABEL", "PROMPT"}}
	for _, result := range results {
		title := []rune(result.Title)
		rows = append(rows, []string{result.SessionID, string(result.State), result.Vendor, ago(result.CreatedAt), result.Label, string(title[:min(len(title), 48)])})
	}
	a.table(rows)
}

func (a *app) showCommand() *cobra.Command {
	return &cobra.Command{
		Use: "show ID", Short: "Show a session as it stands; needs no browser", Args: cobra.ExactArgs(1),
		Run: a.doSessions(func(ctx context.Context, client sessions, args []string) error {
			result := client.Show(ctx, args[0])
			a.reportAs(result, func() { a.showSession(result) })
			if wasRead(result) {
				a.exit = exitOK
			}
			return nil
		}),
	}
}

func (a *app) showSession(result contract.Result) {
	if result.SessionID == "" {
		return
	}
	rows := [][]string{{"session", result.SessionID}, {"state", string(result.State)}, {"vendor", result.Vendor}, {"created", result.CreatedAt.Local().Format(time.DateTime)}}
	for _, row := range [][]string{{"label", result.Label}, {"url", result.URL}, {"model", result.Model}, {"successor", result.Successor}} {
		if row[1] != "" {
			rows = append(rows, row)
		}
	}
	for _, artifact := range result.Artifacts {
		rows = append(rows, []string{string(artifact.Kind), artifact.Path})
	}
	a.table(rows)
	for _, part := range [][]string{{"Prompt", result.Prompt}, {"Answer", result.Answer()}, {"Unfinished text", result.PartialText}} {
		if part[1] != "" {
			a.printf("\n## %s\n\n%s", part[0], part[1])
		}
	}
}

func (a *app) reattachCommand() *cobra.Command {
	var values option.Values
	var force bool
	command := &cobra.Command{
		Use: "reattach ID", Short: "Give an open session a usable tab", Args: cobra.ExactArgs(1),
		Run: a.do(func(ctx context.Context, client *engine.Engine, args []string) error {
			result := client.Reattach(ctx, args[0], force, values.Options)
			a.reportAs(result, func() {
				if result.OK {
					a.printf("%s %s %s", result.SessionID, result.State, result.Strategy)
				}
			})
			return nil
		}),
	}
	addOptions(command.Flags(), option.CLIReattach, &values)
	command.Flags().BoolVar(&force, "force", false, "reopen the conversation even if its tab is alive")
	return command
}

func (a *app) resumeCommand() *cobra.Command {
	var values option.Values
	command := &cobra.Command{
		Use: "resume ID", Short: "Fetch a late answer or missing files, without sending again", Args: cobra.ExactArgs(1),
		Run: a.doSessions(func(ctx context.Context, client sessions, args []string) error {
			a.report(withProgress(values.Options, func(options contract.Options) contract.Result { return client.Resume(ctx, args[0], options) }))
			return nil
		}),
	}
	addOptions(command.Flags(), option.CLIPoll, &values)
	return command
}

func (a *app) extendCommand() *cobra.Command {
	var by time.Duration
	command := &cobra.Command{
		Use: "extend ID --by DURATION", Short: "Add to a session's budget, at most three times", Args: cobra.ExactArgs(1),
		Run: a.doSessions(func(ctx context.Context, client sessions, args []string) error {
			result := client.Extend(ctx, args[0], by)
			a.reportAs(result, func() {
				if result.OK && !result.Deadline.IsZero() {
					a.print(fmt.Sprintf("%s may run until %s", result.SessionID, result.Deadline.Local().Format(time.DateTime)))
				}
			})
			return nil
		}),
	}
	command.Flags().Var(duration(&by), "by", "how much to add")
	return command
}

func (a *app) eventsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "events ID", Short: "Print a session's events, a JSON line each", Args: cobra.ExactArgs(1),
		Run: a.doSessions(func(ctx context.Context, client sessions, args []string) error {
			a.lines = true
			events, err := client.Events(ctx, args[0])
			for _, event := range events {
				a.printJSON(event)
			}
			return err
		}),
	}
}
