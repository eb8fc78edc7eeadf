package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/option"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// onSession is a command about one session, named by --session or the argument. If infer is set, it may be left out.
func (a *app) onSession(use, short string, infer bool, act func(ctx context.Context, client sessions, id string)) *cobra.Command {
	var id string
	command := &cobra.Command{Use: use + " --session ID", Short: short, Args: cobra.MaximumNArgs(1)}
	command.Flags().StringVar(&id, "session", "", "the session's `id`, or a unique start of it")
	command.Run = a.doSessions(func(ctx context.Context, client sessions, args []string) (err error) {
		// An empty --session is a script's lost variable, and no request to guess.
		switch named := command.Flags().Changed("session"); {
		case named && len(args) > 0:
			return ledger.Fail(ledger.Invalid, "the session is named twice")
		case len(args) > 0:
			id = args[0]
		case !named && infer:
			id, err = client.Infer(ctx, a.vendor)
		case !named:
			return ledger.Fail(ledger.Invalid, "%s needs --session", use).Hint("webai status lists the open sessions.")
		}
		if err == nil {
			act(ctx, client, id)
		}
		return err
	})
	return command
}

func (a *app) pollCommand() *cobra.Command {
	var values option.Values
	command := a.onSession("poll", "Wait for a session's answer, save it and print it", true, func(ctx context.Context, client sessions, id string) {
		a.report(withProgress(values.Options, func(options contract.Options) contract.Result { return client.Poll(ctx, id, options) }))
	})
	addOptions(command.Flags(), option.CLIPoll, &values)
	return command
}

func (a *app) watchCommand() *cobra.Command {
	var values option.Values
	command := a.onSession("watch", "Poll, with a JSON line for each event; the last line is the result", true, func(ctx context.Context, client sessions, id string) {
		a.report(client.Watch(ctx, id, values.Options, func(event session.Event) { a.printJSON(event) }))
	})
	command.PreRun = func(*cobra.Command, []string) { a.json, a.lines = true, true }
	addOptions(command.Flags(), option.CLIPoll, &values)
	return command
}

func (a *app) stopCommand() *cobra.Command {
	return a.onSession("stop", "Press the site's Stop, and cancel the session", false, func(ctx context.Context, client sessions, id string) {
		result := client.Stop(ctx, id)
		a.reportAs(result, func() { a.printState(result) })
		if hasEnded(result) {
			a.exit = exitOK // It is stopped, however that came about.
		}
	})
}

// hasEnded reports whether a result is that of an ended session, read without trouble.
func hasEnded(result contract.Result) bool { return wasRead(result) && result.State.Final() }

func wasRead(result contract.Result) bool {
	return result.SessionID != "" && (result.Error == nil || !result.Error.Code.IsStore())
}

func (a *app) printState(result contract.Result) {
	if result.SessionID != "" {
		a.printf("%s %s", result.SessionID, result.State)
	}
}
