package main

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/config"
	"github.com/webai-cli/webai/internal/engine"
	"github.com/webai-cli/webai/ledger"
)

const demoPrompt = "List the three largest moons, as a table and as a CSV file."

func (a *app) demoCommand() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use: "demo", Short: "Run the whole job against a built-in stand-in site, with no account", Args: cobra.NoArgs,
		Run: func(command *cobra.Command, _ []string) {
			if err := a.demo(command.Context(), out); err != nil {
				a.fail(errors.Join(command.Context().Err(), err))
			}
		},
	}
	command.Flags().StringVar(&out, "out", "", "copy the answer and its files to this `folder`")
	return command
}

// demo runs in a home of its own, which it leaves for the user to look at, and with none of the user's settings.
func (a *app) demo(ctx context.Context, out string) error {
	site, err := fixtures.StartSite()
	if err != nil {
		return err
	}
	defer site.Close()
	site.Auto(func(reply *fixtures.Reply) {
		reply.Stream("| Moon | Planet | Diameter |\n| --- | --- | --- |\n| Ganymede | Jupiter | 5,268 km |\n| Titan | Sat", 20*time.Millisecond)
		reply.Stream("urn | 5,150 km |\n| Callisto | Jupiter | 4,821 km |\n\n", 20*time.Millisecond)
		reply.Finish(reply.File("moons.csv", []byte("moon,planet,km\nGanymede,Jupiter,5268\nTitan,Saturn,5150\nCallisto,Jupiter,4821\n")))
	})
	a.notef("Starting a headless Chrome and a stand-in ChatGPT on this machine; nothing leaves it.")
	browser, err := fixtures.StartBrowser(ctx, site)
	if err != nil {
		return ledger.Fail(ledger.Unreachable, "%w", err).Hint("With Chrome installed, run webai demo again.")
	}
	defer browser.Close()

	home, err := os.MkdirTemp("", "webai-demo-")
	if err != nil {
		return err
	}
	config, err := config.Load(home)
	if err != nil {
		return err
	}
	config.CDP, config.Database, config.Account, config.Timeout, config.Warnings = contract.Endpoint(browser.Addr()), "", "", contract.Duration(time.Minute), nil
	client, err := engine.Open(config)
	if err != nil {
		return err
	}
	defer client.Close()

	a.notef("Sending: %s", demoPrompt)
	result := client.Send(ctx, contract.Request{Prompt: demoPrompt}, contract.Options{RequireFiles: true})
	if result.OK {
		a.notef("Polling session %s\n", result.SessionID)
		result = client.Poll(ctx, result.SessionID, contract.Options{Out: out})
	}
	a.report(result)
	if result.OK && !a.json {
		a.notef("saved %s\n\nFor the real thing: webai login, then webai query \"your prompt\"", result.Artifacts[0].Path)
	}
	return nil
}
