package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/engine"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

func (a *app) importCommand() *cobra.Command {
	return &cobra.Command{
		Use: "import [PATH]", Short: "Copy agbrowse's sessions and their files; safe to run again", Args: cobra.MaximumNArgs(1),
		Long: `Copies the sessions of agbrowse's web-ai-sessions.json, and changes nothing there.
PATH is that file or its folder; by default $BROWSER_AGENT_HOME, or ~/.browser-agent.`,
		Run: a.do(func(ctx context.Context, client *engine.Engine, args []string) error {
			entries, err := client.Import(ctx, append(args, "")[0])
			if err != nil && len(entries) == 0 {
				return err
			}
			counts, troubled := map[string]int{"imported": 0, "present": 0, "skipped": 0}, 0
			for _, entry := range entries {
				counts[entry.Outcome]++
				troubled += min(len(entry.Problems), 1)
			}
			if troubled > 0 {
				err = cmp.Or[error](err, ledger.Fail(ledger.ArtifactDamaged, "%d of %d sessions had problems; the rest is imported", troubled, len(entries)).
					Hint("Mend a skipped session and import again. Fetch a missing answer or file with webai sessions resume."))
			}
			a.reportValue(fields{"sessions": entries, "counts": counts}, err, func() {
				a.listImported(entries)
				a.printf("%d imported, %d already present, %d skipped", counts["imported"], counts["present"], counts["skipped"])
			})
			return nil
		}),
	}
}

func (a *app) listImported(entries []contract.Imported) {
	for _, entry := range entries {
		if entry.Outcome == "imported" && !strings.EqualFold(entry.Source, entry.SessionID) {
			a.printf("%s is now %s", ledger.Line(entry.Source), entry.SessionID)
		}
		if entry.Outcome == "imported" && entry.State == session.Unconfirmed {
			a.printf("%s is unfinished; try webai sessions resume %[1]s", entry.SessionID)
		}
		for _, problem := range entry.Problems {
			a.notef("%s: %s", ledger.Line(entry.Source), problem)
		}
	}
}
