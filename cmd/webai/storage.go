package main

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/webai-cli/webai/internal/blob"
	"github.com/webai-cli/webai/internal/engine"
	"github.com/webai-cli/webai/ledger"
)

// withStorage gives a command on saved files the flag --artifacts, and its action.
func (a *app) withStorage(command *cobra.Command, act action) *cobra.Command {
	address := command.Flags().String("artifacts", "", "in a fleet, the `URL` of the shared storage, as given to serve")
	command.Run = a.do(func(ctx context.Context, client *engine.Engine, args []string) error {
		if *address != "" {
			shared, err := blob.Open(ctx, *address)
			if err != nil {
				return err
			}
			client.Files.Shared = shared
		}
		return act(ctx, client, args)
	})
	return command
}

func (a *app) verifyCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "verify [ID]", Short: "Check saved files against their hashes", Args: cobra.MaximumNArgs(1),
	}
	return a.withStorage(command, func(ctx context.Context, client *engine.Engine, args []string) error {
		checked, damaged, err := client.Verify(ctx, strings.Join(args, ""))
		if err != nil {
			return err
		}
		if len(damaged) > 0 {
			err = ledger.Fail(ledger.ArtifactDamaged, "%d of %d files are missing or have changed", len(damaged), checked)
		}
		a.reportValue(fields{"checked": checked, "damaged": damaged}, err, func() {
			for _, damage := range damaged {
				a.printf("%s: %s", damage.SessionID, damage.Problem)
			}
			a.printf("%d of %d files are intact", checked-len(damaged), checked)
		})
		return nil
	})
}

func (a *app) deleteCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "delete ID", Short: "Delete an ended session and its files", Args: cobra.ExactArgs(1),
	}
	return a.withStorage(command, func(ctx context.Context, client *engine.Engine, args []string) error {
		id, err := client.Delete(ctx, args[0])
		if err == nil {
			a.reportValue(fields{"deleted": []string{id}}, nil, func() { a.printf("deleted %s", id) })
		}
		return err
	})
}

func (a *app) pruneCommand() *cobra.Command {
	age, dryRun := time.Duration(-1), false
	command := &cobra.Command{
		Use: "prune --older-than AGE", Short: "Delete the sessions that ended longer ago than an age", Args: cobra.NoArgs,
		Example: "  webai sessions prune --older-than 30d --dry-run",
	}
	command.Flags().Var(anyDuration(func(d time.Duration) { age = d }), "older-than", "the age, as in 30d or 12h")
	command.Flags().BoolVar(&dryRun, "dry-run", false, "only list them")
	return a.withStorage(command, func(ctx context.Context, client *engine.Engine, _ []string) error {
		if age < 0 {
			return ledger.Fail(ledger.Invalid, "prune needs an age").Hint("Give one, as in --older-than 30d.")
		}
		ids, err := client.Prune(ctx, age, dryRun)
		a.reportValue(fields{"deleted": ids, "dryRun": dryRun}, err, func() {
			for _, id := range ids {
				a.printf("%s %s", map[bool]string{true: "would delete", false: "deleted"}[dryRun], id)
			}
		})
		return nil
	})
}
