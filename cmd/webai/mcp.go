package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/internal/server/mcpserver"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use: "mcp", Short: "Serve the Model Context Protocol on stdin and stdout", Args: cobra.NoArgs,
		Example: "  claude mcp add webai -- webai mcp",
		Run: func(command *cobra.Command, args []string) {
			a.json = false // A failure goes to stderr, since stdout is the protocol's.
			if a.vendor != "" {
				a.adjust = append(a.adjust, func(config *webai.Config) { config.Vendor = a.vendor })
			}
			a.do(serveMCP)(command, args)
		},
	}
}

func serveMCP(ctx context.Context, client *webai.Client, _ []string) error {
	err := mcpserver.Stdio(ctx, client, version(), os.Stdin, os.Stdout)
	if ctx.Err() != nil {
		return nil // A signal is how many hosts end their servers.
	}
	return err
}
