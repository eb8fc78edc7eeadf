package main

import (
	"context"
	"net"

	"github.com/spf13/cobra"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/chrome"
	"github.com/webai-cli/webai/internal/engine"
	"github.com/webai-cli/webai/ledger"
)

func (a *app) browserCommand() *cobra.Command {
	command := func(use, short string, call func(*chrome.Browsers, context.Context) (contract.BrowserStatus, error)) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, Run: a.do(func(ctx context.Context, client *engine.Engine, _ []string) error {
			status, err := call(client.Browsers, ctx)
			a.reportValue(status, err, func() {
				if err == nil {
					a.printBrowser(status)
				}
			})
			return nil
		})}
	}
	start := command("start", "Start the managed Chrome; it outlives this command", (*chrome.Browsers).Start)
	headless := start.Flags().Bool("headless", false, "without a window, even where there is a display")
	start.PreRun = func(*cobra.Command, []string) {
		a.adjust = append(a.adjust, func(config *contract.Config) { config.Headless = config.Headless || *headless })
	}
	return parent("browser", "Start, stop and ask after the Chrome that webai manages", start,
		command("stop", "Quit the managed Chrome", (*chrome.Browsers).Stop),
		command("status", "Say whether the browser answers", func(browsers *chrome.Browsers, ctx context.Context) (contract.BrowserStatus, error) {
			status := browsers.Status(ctx)
			if !status.Running && (!status.Managed || status.PID != 0) {
				return status, ledger.Fail(ledger.Unreachable, "%s", status.Problem)
			}
			return status, nil
		}))
}

func (a *app) printBrowser(status contract.BrowserStatus) {
	switch {
	case !status.Running:
		a.print("the managed Chrome is not running")
	case status.PID != 0:
		a.printf("%s, %s, process %d, debugging on %s, profile %s", status.Version, map[bool]string{true: "headless", false: "with a window"}[status.Headless], status.PID, status.Address, status.Endpoint)
	default:
		a.printf("%s at %s", status.Version, status.Endpoint)
	}
}

func (a *app) loginCommand() *cobra.Command {
	return &cobra.Command{
		Use: "login", Short: "Open a site in Chrome, for you to sign in", Args: cobra.NoArgs,
		Run: a.do(func(ctx context.Context, client *engine.Engine, _ []string) error {
			status, err := client.Browsers.Login(ctx, a.vendor)
			if err != nil {
				return err
			}
			steps := loginSteps(status)
			a.reportValue(fields{"browser": status, "instructions": steps}, nil, func() { a.print(steps) })
			return nil
		}),
	}
}

func loginSteps(status contract.BrowserStatus) string {
	if !status.Headless {
		return "Sign in to the site in the tab that has opened, then check with: webai status"
	}
	_, port, _ := net.SplitHostPort(status.Address)
	return `Chrome is running here without a window. To sign in from your own computer:

  1. Open an SSH tunnel:  ssh -N -L 9222:127.0.0.1:` + port + ` USER@THIS-HOST
  2. In your own Chrome, open chrome://inspect/#devices, choose Configure, and add localhost:9222
  3. Click "inspect" under the site's tab, and sign in on the picture of the page
  4. Close the tunnel, then check here with: webai status

If this machine has a display after all: webai browser stop && webai login`
}
