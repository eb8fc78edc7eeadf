package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/engine"
	"github.com/webai-cli/webai/internal/httpapi"
	"github.com/webai-cli/webai/internal/remote"
)

// withServer lists the commands that can use a service, and those that touch neither a store nor a browser of the user's.
var withServer = []string{
	"query", "send", "poll", "watch", "stop", "adopt", "batch",
	"sessions", "sessions list", "sessions show", "sessions export", "sessions resume", "sessions extend", "sessions events",
	"version", "demo", "skill", "help", "completion", cobra.ShellCompRequestCmd,
}

// serverFlag adds --server, and has every other command refuse it rather than act on the local home.
func (a *app) serverFlag(root *cobra.Command) {
	flags := root.PersistentFlags()
	address := flags.String("server", "", "use the webai serve at this `URL`, with the token of WEBAI_TOKEN (WEBAI_SERVER)")
	a.adjust = append(a.adjust, func(config *contract.Config) {
		if flags.Changed("server") {
			config.Server = *address
		}
	})
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		name := nameOf(command)
		if slices.Contains(withServer, name) || strings.HasPrefix(name, "completion ") || (name == "serve" && !flags.Changed("server")) {
			return nil
		}
		// The command itself reports settings that cannot be read.
		if config, err := a.config(); err == nil && config.Server != "" {
			return fmt.Errorf(`%s cannot work through a service: run it on the service's machine, or add --server "" for this one`, name)
		}
		return nil
	}
}

// backend is the service that the settings name, or else the client itself.
func backend(client *engine.Engine) (sessions, error) {
	config := client.Config()
	if config.Server == "" {
		return client, nil
	}
	base, err := remote.Parse(config.Server)
	if err != nil {
		return nil, err
	}
	token, err := httpapi.ClientToken(os.Getenv("WEBAI_TOKEN"), config.Home, base.Hostname())
	return remote.New(client, base, token), err
}
