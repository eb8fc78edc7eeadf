package main

import (
	"context"
	"sync"

	"github.com/spf13/cobra"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/gather"
	"github.com/webai-cli/webai/internal/option"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// onSessions is a command about sessions, named by --session or by arguments. If infer is set, they may be left out.
func (a *app) onSessions(use, short string, infer bool, act func(ctx context.Context, client sessions, ids []string) error) *cobra.Command {
	var named []string
	command := &cobra.Command{Use: use, Short: short}
	command.Flags().StringArrayVar(&named, "session", nil, "in place of the argument: the session's `id`, a unique start of it, last, or a label")
	command.Run = a.doSessions(func(ctx context.Context, client sessions, args []string) error {
		// An empty --session is a script's lost variable, and no request to guess.
		switch {
		case len(named) > 0 && len(args) > 0:
			return ledger.Fail(ledger.Invalid, "the session is named twice")
		case len(named)+len(args) > 0:
			return act(ctx, client, append(named, args...))
		case !infer:
			return ledger.Fail(ledger.Invalid, "%s needs --session", command.Name()).Hint("webai status lists the open sessions.")
		}
		id, err := client.Infer(ctx, a.vendor)
		if err != nil {
			return err
		}
		return act(ctx, client, []string{id})
	})
	return command
}

// onSession is onSessions for a command that takes one.
func (a *app) onSession(use, short string, infer bool, act func(ctx context.Context, client sessions, id string)) *cobra.Command {
	return a.onSessions(use, short, infer, func(ctx context.Context, client sessions, ids []string) error {
		if len(ids) > 1 {
			return ledger.Fail(ledger.Invalid, "%d sessions are named, and only poll takes several", len(ids))
		}
		act(ctx, client, ids[0])
		return nil
	})
}

func (a *app) pollCommand() *cobra.Command {
	var values option.Values
	command := a.onSessions("poll [ID...]", "Wait for a session's answer, save it and print it", true, func(ctx context.Context, client sessions, ids []string) error {
		if len(ids) > 1 {
			return a.pollAll(ctx, client, ids, values.Options)
		}
		a.report(withProgress(values.Options, func(options contract.Options) contract.Result { return client.Poll(ctx, ids[0], options) }))
		return nil
	})
	addOptions(command.Flags(), option.CLIPoll, &values)
	return command
}

func (a *app) pollAll(ctx context.Context, client sessions, ids []string, options contract.Options) error {
	each := func(at int, result contract.Result) { a.printAnswer(result, ids[at]) }
	return a.reportAll(options, each, func(options contract.Options) ([]contract.Result, error) {
		if err := options.Check(); err != nil {
			return nil, err
		}
		return gather.Results(len(ids), options.OnResult, func(at int) contract.Result {
			return client.Poll(ctx, ids[at], options.Apart(ids[at]))
		}), nil
	})
}

func (a *app) watchCommand() *cobra.Command {
	var values option.Values
	command := a.onSession("watch [ID]", "Poll, with a JSON line for each event and for new text; the last line is the result", true, func(ctx context.Context, client sessions, id string) {
		a.report(a.watch(ctx, client, id, values.Options))
	})
	command.PreRun = func(*cobra.Command, []string) { a.json, a.lines = true, true }
	addOptions(command.Flags(), option.CLIPoll, &values)
	_ = command.Flags().MarkHidden("stream") // It always does.
	return command
}

// watch prints the session's events, and between them the text as it comes.
func (a *app) watch(ctx context.Context, client sessions, id string, options contract.Options) contract.Result {
	var printing sync.Mutex
	var seq int64
	var text string
	options.Stream = true
	options.OnProgress = func(progress contract.Progress) {
		printing.Lock()
		defer printing.Unlock()
		if progress.Text != "" && progress.Text != text {
			a.printJSON(textLineOf(text, progress, seq))
			text = progress.Text
		}
	}
	return client.Watch(ctx, id, options, func(event session.Event) {
		printing.Lock()
		defer printing.Unlock()
		a.printJSON(event)
		seq = event.Seq
	})
}

func (a *app) stopCommand() *cobra.Command {
	return a.onSession("stop ID", "Press the site's Stop, and cancel the session", false, func(ctx context.Context, client sessions, id string) {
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
