package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/cobra"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/engine"
	"github.com/webai-cli/webai/ledger"
)

func (a *app) modelsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "models", Short: "List the models that a site offers your account", Args: cobra.NoArgs,
		Run: a.do(func(ctx context.Context, client *engine.Engine, _ []string) error {
			models, err := client.Doctor().Models(ctx, a.vendor)
			if err != nil {
				return err
			}
			a.reportValue(fields{"vendor": cmp.Or(a.vendor, client.Config().Vendor), "models": models}, nil, func() {
				rows := [][]string{{"MODEL", "LABEL", ""}}
				for _, model := range models {
					note := map[bool]string{true: "selected"}[model.Checked] + map[bool]string{true: "locked"}[model.Locked]
					rows = append(rows, []string{model.Name(), strings.Join(model.Labels, " · "), note})
				}
				a.table(rows)
			})
			return nil
		}),
	}
}

func (a *app) profileCommand() *cobra.Command {
	show := &cobra.Command{
		Use: "show [VENDOR]", Short: "Print a site's profile, with your overrides", Args: cobra.MaximumNArgs(1),
		Run: a.do(func(_ context.Context, client *engine.Engine, args []string) error {
			profile, err := client.Sites.Load(cmp.Or(strings.Join(args, ""), a.vendor))
			if err != nil {
				return err
			}
			text, err := toml.Marshal(profile)
			warnings := outdated(profile.Outdated)
			a.reportValue(fields{"profile": profile, "vendors": client.Sites.Names(), "warnings": warnings}, err, func() {
				a.printf("# %s, one of: %s\n%s", profile.Name, strings.Join(client.Sites.Names(), ", "), text)
				a.warn(warnings)
			})
			return nil
		}),
	}
	var page, encoding string
	check := &cobra.Command{
		Use: "check", Short: "Check a site's profile, and read the last answer of a saved page with it", Args: cobra.NoArgs,
		Example: "  webai profile check --vendor claude --page saved.html",
		Run: a.do(func(ctx context.Context, client *engine.Engine, _ []string) error {
			profile, err := client.Sites.Load(a.vendor)
			if err != nil {
				return err
			}
			if err := profile.CheckPatterns(); err != nil {
				return err
			}
			warnings := outdated(profile.Outdated)
			if page == "" {
				a.reportValue(fields{"vendor": profile.Name, "warnings": warnings}, nil, func() {
					a.printf("the profile of %s is valid", profile.Name)
					a.warn(warnings)
				})
				return nil
			}
			reading, err := client.Doctor().ReadPage(ctx, a.vendor, page, encoding)
			warnings = append(warnings, reading.Warnings...)
			a.reportValue(struct {
				contract.PageReading
				Warnings []string `json:"warnings"`
			}{reading, warnings}, err, func() { a.printReading(reading); a.warn(warnings) })
			return nil
		}),
	}
	check.Flags().StringVar(&page, "page", "", "a saved page's HTML `file`, or a saved record's .json")
	check.Flags().StringVar(&encoding, "encoding", "", "read a page that has no BOM in the encoding of this `name`, as in windows-1252 (default utf-8)")
	return parent("profile", "Learn, show and check the profiles that describe the sites", a.learnCommand(), show, check)
}

func outdated(detail string) []string {
	if detail == "" {
		return []string{}
	}
	return []string{ledger.Entry{Code: ledger.ProfileOutdated, Detail: detail}.String()}
}

func (a *app) printReading(reading contract.PageReading) {
	if reading.Layout == "" {
		if len(reading.Selectors) > 0 {
			a.table(selectorRows(reading.Selectors))
		}
		return
	}
	a.printf("layout: %s\nturns: %d\nfinished: %t\nfiles: %d\nimages: %d\n\n%s", reading.Layout, reading.Turns, reading.Finished, len(reading.Files), len(reading.Images), reading.AnswerText)
	if reading.Report != "" {
		a.printf("\nreport:\n\n%s", reading.Report)
	}
}
