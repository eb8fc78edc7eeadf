package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/engine"
)

func (a *app) leaseCommand() *cobra.Command {
	list := &cobra.Command{
		Use: "list", Short: "List the tabs that webai holds", Args: cobra.NoArgs,
		Run: a.do(func(ctx context.Context, client *engine.Engine, _ []string) error {
			leases, err := client.Leases(ctx)
			if err == nil {
				a.reportValue(fields{"leases": leases}, nil, func() { a.listLeases(leases) })
			}
			return err
		}),
	}
	remove := &cobra.Command{
		Use: "remove TARGET-ID", Short: "Forget a lease whose browser is gone for good; closes nothing", Args: cobra.ExactArgs(1),
		Run: a.do(func(ctx context.Context, client *engine.Engine, args []string) error {
			removed, err := client.RemoveLease(ctx, args[0])
			if err == nil {
				a.reportValue(fields{"removed": removed}, nil, func() { a.printf("removed %d", len(removed)) })
			}
			return err
		}),
	}
	return parent("lease", "List and clean up tabs", list, a.cleanupCommand(), remove)
}

func (a *app) listLeases(leases []contract.Lease) {
	if len(leases) == 0 {
		a.notef("no leases")
		return
	}
	rows := [][]string{{"TARGET", "STATE", "VENDOR", "FOR", "SESSION", "BROWSER"}}
	for _, l := range leases {
		rows = append(rows, []string{l.TargetID, string(l.State), l.Vendor, ago(l.Since), l.SessionID, l.Browser})
	}
	a.table(rows)
}

func (a *app) cleanupCommand() *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use: "cleanup", Short: "Close idle tabs and forget closed ones; safe from cron, and silent when all is well", Args: cobra.NoArgs,
		Run: a.do(func(ctx context.Context, client *engine.Engine, _ []string) error {
			report, err := client.Cleanup(ctx, dryRun)
			a.reportValue(report, err, func() {
				a.warn(report.Warnings)
				if !dryRun {
					return
				}
				for _, l := range report.Closed {
					a.printf("would close %s", l.TargetID)
				}
				for _, l := range report.Removed {
					a.printf("would forget %s", l.TargetID)
				}
			})
			return nil
		}),
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "only say what would be done")
	command.Flags().Var(anyDuration(func(d time.Duration) {
		a.adjust = append(a.adjust, func(config *contract.Config) { config.Tabs.PoolTTL = contract.Duration(d) })
	}), "pool-ttl", "age at which an idle tab is closed (default 30m)")
	return command
}

func (a *app) reconcileCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "reconcile", Short: "One pass: finalize what has finished, run the watchdog, clean up", Args: cobra.NoArgs,
		Run: a.do(func(ctx context.Context, client *engine.Engine, _ []string) error {
			done, err := client.Reconcile(ctx)
			a.reportValue(done, err, func() {
				for _, result := range done.Sessions {
					if result.State.Final() {
						a.printState(result)
					} else if result.Error != nil && result.Status != contract.StatusTimeout {
						a.notef("%s: %s [%s]", result.SessionID, result.Error.Message, result.Error.Code)
					}
				}
				a.warn(done.Cleanup.Warnings)
			})
			return nil
		}),
	}
	command.Flags().Var(anyDuration(func(d time.Duration) {
		a.adjust = append(a.adjust, func(config *contract.Config) { config.StallAfter = contract.Duration(d) })
	}), "stall-after", "silence that is reported (WEBAI_STALL_IDLE_S; default 600s)")
	return command
}
