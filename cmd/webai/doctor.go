package main

import (
	"context"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/engine"
)

func (a *app) doctorCommand() *cobra.Command {
	var options contract.DoctorOptions
	command := &cobra.Command{
		Use: "doctor", Short: "Check the set-up or one session, and say what to do", Args: cobra.NoArgs,
		Long: "Check the set-up or one session, and say what to do. It changes nothing.\nWith --vendor it also says which selectors match that site's empty chat.\nWith --url or --session it checks the profile on a conversation.",
		Run: a.do(func(ctx context.Context, client *engine.Engine, _ []string) error {
			options.Vendor = a.vendor
			found, err := client.Doctor().Diagnose(ctx, options)
			if err != nil {
				return err
			}
			a.reportValue(found, nil, func() { a.printChecks(found.Checks) })
			a.exit = exitCodeOfChecks(found.Checks)
			return nil
		}),
	}
	command.Flags().StringVar(&options.Session, "session", "", "check the session with this `id`")
	command.Flags().StringVar(&options.URL, "url", "", "check the site's profile on the conversation at this `address`")
	command.Flags().BoolVar(&options.SavePage, "save-page", false, "save the page's HTML and a screenshot in the home folder")
	command.Flags().BoolVar(&options.SkipSites, "no-sites", false, "open no tab, and so check no sign-in")
	return command
}

// exitCodeOfChecks tells a check that failed from one that could not be made.
func exitCodeOfChecks(checks []contract.Check) int {
	code := exitOK
	for _, check := range checks {
		switch check.Status {
		case "fail":
			return exitFailure
		case "unknown":
			code = exitNotYet
		}
	}
	return code
}

func (a *app) printChecks(checks []contract.Check) {
	var rows [][]string
	for _, check := range checks {
		rows = append(rows, []string{check.Status, check.Name, check.Message})
		if check.Advice != "" {
			rows = append(rows, []string{"", "", "→ " + check.Advice})
		}
		for _, path := range check.Saved {
			rows = append(rows, []string{"", "", "saved " + path})
		}
	}
	a.table(rows)
	for _, check := range checks {
		if len(check.Selectors) > 0 {
			a.print("\n" + check.Name)
			a.table(selectorRows(check.Selectors))
		}
	}
}

func selectorRows(matches []contract.SelectorMatch) [][]string {
	rows := [][]string{{"LAYOUT", "FIELD", "MATCHES", "SELECTOR"}}
	for _, match := range matches {
		rows = append(rows, []string{match.Layout, match.Field, strings.Replace(strconv.Itoa(match.Count), "-1", "invalid", 1), match.Selector})
	}
	return rows
}

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Show the browser, each site's sign-in and the open sessions", Args: cobra.NoArgs,
		Run: a.do(func(ctx context.Context, client *engine.Engine, _ []string) error {
			open, err := client.Sessions(ctx, contract.Filter{Status: "open", Vendor: a.vendor, Limit: -1, Brief: true})
			if err != nil {
				return err
			}
			found, err := client.Doctor().Diagnose(ctx, contract.DoctorOptions{Vendor: a.vendor})
			if err != nil {
				return err
			}
			var checks []contract.Check
			for _, check := range found.Checks {
				if check.Selectors = nil; check.Name == "browser" || strings.HasPrefix(check.Name, "site:") {
					checks = append(checks, check)
				}
			}
			code := exitCodeOfChecks(checks[:1])
			a.reportValue(fields{"ok": code == exitOK, "browser": client.Browsers.Status(ctx), "checks": checks, "sessions": open}, nil, func() {
				a.printChecks(checks)
				a.print("\n")
				a.listSessions(open)
			})
			a.exit = code
			return nil
		}),
	}
}
