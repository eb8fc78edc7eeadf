package main

import (
	"cmp"
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/webai-cli/webai/internal/engine"
)

func (a *app) historyCommand() *cobra.Command {
	var limit int
	command := &cobra.Command{
		Use: "history", Short: "List a site's own conversations, newest first", Args: cobra.NoArgs,
		Example: "  webai history --vendor claude --limit 5",
		Run: a.do(func(ctx context.Context, client *engine.Engine, _ []string) error {
			conversations, err := client.History(ctx, a.vendor, limit)
			if err != nil {
				return err
			}
			a.reportValue(fields{"vendor": cmp.Or(a.vendor, client.Config().Vendor), "conversations": conversations}, nil, func() {
				rows := [][]string{{"UPDATED", "URL", "TITLE"}}
				for _, each := range conversations {
					rows = append(rows, []string{each.UpdatedAt.Local().Format(time.DateTime), each.URL, each.Title})
				}
				a.table(rows)
			})
			return nil
		}),
	}
	command.Flags().IntVar(&limit, "limit", 20, "list at most this `number` of conversations")
	return command
}
