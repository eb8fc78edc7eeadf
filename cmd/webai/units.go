package main

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/engine"
	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/internal/units"
	"github.com/webai-cli/webai/ledger"
)

func (a *app) unitsCommand() *cobra.Command {
	var dir string
	command := &cobra.Command{
		Use: "units systemd|launchd|cron", Short: "Print the timers that run reconcile and lease cleanup", Args: cobra.ExactArgs(1), ValidArgs: units.Kinds(),
		Long: `Prints user units that run reconcile every 2 minutes, with this binary, this home
folder and the --cdp in force. A timer does not see your shell's environment, so
keep other settings in config.toml.`,
		Example: `  webai units systemd --dir ~/.config/systemd/user && systemctl --user enable --now webai-reconcile.timer
  webai units launchd --dir ~/Library/LaunchAgents && launchctl load ~/Library/LaunchAgents/io.github.webai-cli.reconcile.plist
  (crontab -l; webai units cron) | crontab -`,
		Run: a.do(func(_ context.Context, client *engine.Engine, args []string) error {
			binary, err := ownPath()
			if err != nil {
				return err
			}
			files, err := units.Generate(args[0], binary, unitFlags(client.Config()))
			if err != nil {
				return ledger.Fail(ledger.Invalid, "%w", err)
			}
			if a.database != "" || os.Getenv("WEBAI_DATABASE") != "" {
				a.notef("The database's URL may hold a password, so it is left out. Set database in config.toml.")
			}
			return a.emitUnits(files, dir)
		}),
	}
	command.Flags().StringVar(&dir, "dir", "", "write the files to this `folder`, in place of those of the same names")
	return command
}

func (a *app) emitUnits(files []units.File, dir string) error {
	var texts []string
	for _, file := range files {
		switch path := filepath.Join(dir, file.Name); {
		case dir != "":
			if _, err := safefile.Write(path, func(w io.Writer) error { _, err := io.WriteString(w, file.Text); return err }); err != nil {
				return ledger.Fail(ledger.StoreWriteFailed, "%w", err).Hint("Check --dir.")
			}
			texts = append(texts, "wrote "+path)
		case len(files) > 1:
			texts = append(texts, "# "+file.Name+"\n"+file.Text)
		default:
			texts = append(texts, file.Text)
		}
	}
	a.reportValue(fields{"files": files}, nil, func() { a.print(strings.Join(texts, "\n")) })
	return nil
}

// ownPath prefers the name by which webai was called, for a package manager's link outlasts the version that it leads to.
func ownPath() (string, error) {
	actual, err := os.Executable()
	called, _ := exec.LookPath(os.Args[0])
	calledInfo, _ := os.Stat(called)
	if actualInfo, _ := os.Stat(actual); os.SameFile(calledInfo, actualInfo) {
		return filepath.Abs(called)
	}
	return actual, err
}

func unitFlags(config contract.Config) []string {
	flags, endpoint := []string{"--home", config.Home}, strings.TrimSpace(string(config.CDP))
	// A profile folder may be relative, and a timer runs elsewhere.
	info, err := os.Stat(endpoint)
	if isPort := strings.Trim(endpoint, "0123456789") == ""; !isPort && !strings.Contains(endpoint, "://") && (strings.ContainsAny(endpoint, `/\`) || err == nil && info.IsDir()) {
		endpoint, _ = filepath.Abs(endpoint)
	}
	for _, flag := range [][]string{{"--cdp", endpoint}, {"--account", config.Account}, {"--node", config.Node}} {
		if flag[1] != "" {
			flags = append(flags, flag...)
		}
	}
	return flags
}
