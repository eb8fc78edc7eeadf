package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/engine"
	"github.com/webai-cli/webai/internal/mcp"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use: "mcp", Short: "Serve the Model Context Protocol on stdin and stdout", Args: cobra.NoArgs,
		Example: "  claude mcp add webai -- webai mcp",
		Run: func(command *cobra.Command, args []string) {
			a.json = false // A failure goes to stderr, since stdout is the protocol's.
			if a.vendor != "" {
				a.adjust = append(a.adjust, func(config *contract.Config) { config.Vendor = a.vendor })
			}
			a.do(serveMCP)(command, args)
		},
	}
}

func serveMCP(ctx context.Context, client *engine.Engine, _ []string) error {
	err := mcp.Stdio(ctx, client, version(), os.Stdin, os.Stdout)
	if ctx.Err() != nil {
		return nil // A signal is how many hosts end their servers.
	}
	return err
}
