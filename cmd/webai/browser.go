package main

import (
	"context"
	"fmt"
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
	case status.SigningIn:
		a.print("the sign-in window is open; the next command that needs Chrome closes it")
	case !status.Running:
		a.print("the managed Chrome is not running")
	case status.PID != 0:
		mode := "with a window"
		if status.Headless {
			mode = "headless"
		}
		a.printf("%s, %s, process %d, debugging on %s, profile %s", status.Version, mode, status.PID, status.Address, status.Endpoint)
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
			steps := loginSteps(status, a.account)
			a.reportValue(fields{"browser": status, "instructions": steps}, nil, func() { a.print(steps) })
			return nil
		}),
	}
}

// loginSteps says what to do next. account is the flag's value, which each command needs again.
func loginSteps(status contract.BrowserStatus, account string) string {
	webai := "webai"
	if account != "" {
		webai += fmt.Sprintf(" --account %q", account)
	}
	switch {
	case !status.Running:
		return `Sign in to the site in the window that has opened. It is a plain Chrome, which webai does not control.
Then close the window, or leave that to the next command:

  ` + webai + ` query "Name a moon"`
	case !status.Headless && status.Managed:
		return "Chrome is in use by open sessions, so the site has opened in a tab of it. Sign in there, then check with: " + webai + " status\n" +
			"If the site refuses a browser that is being debugged: " + webai + " browser stop && " + webai + " login"
	case !status.Headless:
		return "Sign in to the site in the tab that has opened, then check with: " + webai + " status"
	}
	_, port, _ := net.SplitHostPort(status.Address)
	return `Chrome is running here without a window. To sign in from your own computer:

  1. Open an SSH tunnel:  ssh -N -L 9222:127.0.0.1:` + port + ` USER@THIS-HOST
  2. In your own Chrome, open chrome://inspect/#devices, choose Configure, and add localhost:9222
  3. Click "inspect" under the site's tab, and sign in on the picture of the page
  4. Close the tunnel, then check here with: ` + webai + ` status

If this machine has a display after all: ` + webai + " browser stop && " + webai + " login"
}
