package main

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/config"
	"github.com/webai-cli/webai/internal/engine"
	"github.com/webai-cli/webai/ledger"
)

// app is one run of the command.
type app struct {
	console
	home, cdp, vendor       string
	database, account, node string
	patience                time.Duration
	// adjust holds what a command's own flags change in the settings.
	adjust []func(*contract.Config)

	client *engine.Engine
	exit   int
}

func run(ctx context.Context, args []string) int {
	a := &app{console: newConsole()}
	root := a.root()
	root.SetArgs(args)
	if command, err := root.ExecuteContextC(ctx); err != nil {
		// Every command reports its own failures, so this one is of usage, and the flags may not have been read.
		a.json = a.json || slices.Contains(args, "--json") || slices.Contains(args, "--json=true")
		a.fail(ledger.Fail(ledger.Invalid, "%w", err).Hint("See %s --help.", command.CommandPath()))
	}
	if a.client != nil {
		_ = a.client.Close() // Every write is durable by now.
	}
	if a.broken != nil && a.exit == 0 {
		a.notef("webai: writing the output: %v", a.broken)
		return exitFailure
	}
	return a.exit
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "webai",
		Short: "Ask ChatGPT, Gemini, Grok or Claude in your own Chrome, and save the answer",
		Long: `webai sends a prompt to a chat site in your own signed-in Chrome, waits for the
answer, and saves it with every file and image in it.

  webai demo                  try it, with no account
  webai login                 sign in, once
  webai query "Name a moon"   ask`,
		SilenceErrors: true, SilenceUsage: true, Version: version(),
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.home, "home", "", "`folder` of the store, artifacts and profiles (WEBAI_HOME; default ~/.webai)")
	flags.StringVar(&a.cdp, "cdp", "", "the Chrome to use: a `port`, host:port, URL or profile folder (WEBAI_CDP; default the managed one)")
	flags.StringVar(&a.vendor, "vendor", "", "the `site`: chatgpt (default), gemini, grok or claude, or site:model; several with commas")
	flags.BoolVar(&a.json, "json", false, "print exactly one JSON object, on failure too")
	flags.StringVar(&a.database, "database", "", "a fleet's postgres:// `URL`, in place of the store in the home folder (WEBAI_DATABASE)")
	flags.StringVar(&a.account, "account", "", "the `name` of an account, which has a managed Chrome of its own (WEBAI_ACCOUNT)")
	flags.StringVar(&a.node, "node", "", "in a fleet, this node's `name` (WEBAI_NODE; default from the host and the home folder)")
	flags.Var(duration(&a.patience), "unverified-after", "give up after so long of not being able to tell (default 30s)")
	flags.Bool("inline-only", false, "accepted for scripts written for agbrowse; changes nothing")
	_ = flags.MarkHidden("inline-only")

	group := func(id, title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: id, Title: title})
		for _, command := range commands {
			command.GroupID = id
			root.AddCommand(command)
		}
	}
	group("ask", "Asking:", a.askCommands()...)
	group("keep", "Records and upkeep:", a.upkeepCommands()...)
	group("setup", "Setting up:", a.setupCommands()...)
	group("serve", "For agents and teams:", append(a.serviceCommands(root), a.skillCommand())...)
	shapeHelp(root)
	return root
}

func (a *app) askCommands() []*cobra.Command {
	return []*cobra.Command{a.queryCommand(), a.sendCommand(), a.pollCommand(), a.watchCommand(), a.stopCommand(), a.adoptCommand(), a.historyCommand(), a.batchCommand()}
}

func (a *app) upkeepCommands() []*cobra.Command {
	return []*cobra.Command{a.sessionsCommand(), a.leaseCommand(), a.reconcileCommand(), a.statusCommand(), a.doctorCommand()}
}

func (a *app) setupCommands() []*cobra.Command {
	return []*cobra.Command{a.demoCommand(), a.loginCommand(), a.browserCommand(), a.modelsCommand(), a.profileCommand(), a.unitsCommand(), a.versionCommand()}
}

// config returns the settings, in which a flag beats the environment and the file.
func (a *app) config() (contract.Config, error) {
	config, err := config.Load(a.home)
	config.CDP, config.OnlyWatches = cmp.Or(contract.Endpoint(a.cdp), config.CDP), true
	config.Database, config.Account, config.Node = cmp.Or(a.database, config.Database), cmp.Or(a.account, config.Account), cmp.Or(a.node, config.Node)
	config.UnverifiedAfter = cmp.Or(contract.Duration(a.patience), config.UnverifiedAfter)
	for _, adjust := range a.adjust {
		adjust(&config)
	}
	return config, err
}

// action is a command's work. It prints its own result, or returns the error that is to be printed in its place.
type action func(ctx context.Context, client *engine.Engine, args []string) error

// do opens the client for an action.
func (a *app) do(act action) func(*cobra.Command, []string) {
	return func(command *cobra.Command, args []string) {
		config, err := a.config()
		if err == nil {
			a.client, err = engine.Open(config)
		}
		if err == nil {
			a.client.Browsers.Tell = func(message string) { a.notef("webai: %s", message) }
			err = act(command.Context(), a.client, args)
		}
		if err != nil {
			a.fail(cmp.Or(command.Context().Err(), err))
		}
	}
}

// parent is a command that only has subcommands.
func parent(use, short string, children ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs}
	command.AddCommand(children...)
	command.RunE = func(*cobra.Command, []string) error {
		var names []string
		for _, child := range children {
			names = append(names, child.Name())
		}
		return ledger.Fail(ledger.Invalid, "%s needs one of %v", use, names)
	}
	return command
}

func ago(at time.Time) string {
	switch since := time.Since(at); {
	case since < time.Hour:
		return since.Round(time.Second).String()
	case since < 48*time.Hour:
		return since.Round(time.Minute).String()
	}
	return at.Local().Format(time.DateOnly)
}
