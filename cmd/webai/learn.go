package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"reflect"
	"strings"

	"github.com/spf13/cobra"

	"github.com/webai-cli/webai/internal/engine"
	"github.com/webai-cli/webai/internal/learn"
	"github.com/webai-cli/webai/ledger"
)

func (a *app) learnCommand() *cobra.Command {
	var yes bool
	command := &cobra.Command{
		Use: "learn [URL]", Short: "Write the profile of a new site, or mend that of a site that has changed", Args: cobra.MaximumNArgs(1),
		Long: "Write the profile of a new site, or mend that of a site that has changed.\n" +
			"It sends up to three short prompts, presses nothing but Send, and writes only what the last prompt has proved.",
		Example: "  webai profile learn --vendor claude\n  webai profile learn http://127.0.0.1:8080/ --vendor local",
		Run: a.do(func(ctx context.Context, client *engine.Engine, args []string) error {
			learner := client.Learner(func(step string) { a.notef("%s", step) })
			plan, err := learner.Plan(a.vendor, strings.Join(args, ""))
			if err == nil && !yes {
				err = a.askToLearn(ctx, plan)
			}
			if err != nil {
				return err
			}
			report, err := learner.Learn(ctx, plan)
			if ctx.Err() != nil && err != nil {
				err = ctx.Err()
			}
			a.reportValue(report, err, func() { a.printLearned(report, err == nil) })
			return nil
		}),
	}
	command.Flags().BoolVarP(&yes, "yes", "y", false, "send the prompts without asking")
	return command
}

func (a *app) askToLearn(ctx context.Context, plan learn.Plan) error {
	if !isTerminal(os.Stdin) {
		return ledger.Fail(ledger.Invalid, "profile learn sends up to three prompts to %s, and has no terminal to ask on", plan.Home).Hint("Agree to that with --yes.")
	}
	a.notef("This sends up to three short prompts to %s, in two new chats of your account. Go on? [y/N]", plan.Home)
	reply := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // The end of the input is a no.
		reply <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case word := <-reply:
		if word == "y" || word == "yes" {
			return nil
		}
	}
	return ledger.Fail(ledger.Invalid, "nothing was sent or written").Hint("Answer y, or give --yes.")
}

// printLearned shows the changes as a difference.
func (a *app) printLearned(report learn.Report, proved bool) {
	spell := func(value any) string {
		if list, ok := value.([]string); ok {
			return "[" + strings.Join(list, ", ") + "]"
		}
		return fmt.Sprint(value)
	}
	for _, change := range report.Changes {
		if !reflect.ValueOf(change.Old).IsZero() {
			a.printf("- %s = %s", change.Field, spell(change.Old))
		}
		if !reflect.ValueOf(change.New).IsZero() {
			a.printf("+ %s = %s", change.Field, spell(change.New))
		}
	}
	if !proved {
		return
	}
	if report.Path == "" {
		a.printf("the profile of %s matches the site, and was left as it is", report.Vendor)
	} else {
		a.printf("wrote %s", report.Path)
	}
	if report.Backup != "" {
		a.printf("the file that it replaces is kept as %s", report.Backup)
	}
	for _, note := range report.Unlearned {
		a.notef("note: %s", note)
	}
}
