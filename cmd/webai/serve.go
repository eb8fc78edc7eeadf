package main

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/engine"
	"github.com/webai-cli/webai/internal/httpapi"
)

func (a *app) serviceCommands(root *cobra.Command) []*cobra.Command {
	a.serverFlag(root)
	return []*cobra.Command{a.serveCommand(), a.mcpCommand()}
}

func (a *app) serveCommand() *cobra.Command {
	var config httpapi.Config
	var level slog.Level
	command := &cobra.Command{
		Use: "serve", Short: "Run the queue, the HTTP API, the dashboard and MCP over HTTP", Args: cobra.NoArgs,
		Example: `  webai serve
  curl -H "Authorization: Bearer $(cat ~/.webai/token)" -d '{"prompt": "Name a moon"}' 127.0.0.1:7420/v1/sessions`,
		PreRun: func(*cobra.Command, []string) {
			a.adjust = append(a.adjust, func(config *contract.Config) { config.Vendor = cmp.Or(a.vendor, config.Vendor) })
		},
		Run: a.do(func(ctx context.Context, client *engine.Engine, _ []string) error {
			var log slog.Handler = slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level})
			if a.json {
				log = slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level})
			}
			config.Token, config.Log = os.Getenv("WEBAI_TOKEN"), slog.New(log)
			service, err := httpapi.Open(ctx, client, config)
			if err != nil {
				return err
			}
			if !a.json {
				a.notef("%s", service.Welcome(strings.TrimSpace(config.Token) != ""))
				a.print(service.URL()) // Alone on stdout, for a script to read.
			}
			a.reportValue(fields{}, service.Run(ctx), func() {})
			return nil
		}),
	}
	flags := command.Flags()
	flags.StringVar(&config.Listen, "listen", httpapi.DefaultListen, "the `address` to listen on")
	flags.BoolVar(&config.Expose, "expose", false, "allow an address that other machines can reach; needs --allow-host")
	flags.StringSliceVar(&config.AllowHosts, "allow-host", nil, "a `name` or address, besides localhost, by which clients reach the service; may repeat")
	flags.Var(parsed("size", (*contract.Size)(&config.MaxBody)), "max-body", "limit for a request, with its uploads (default 64MiB)")
	flags.IntVar(&config.MaxQueue, "max-queue", httpapi.DefaultMaxQueue, "limit for the prompts that wait to be sent")
	flags.StringSliceVar(&config.Vendors, "vendors", nil, "the `sites` that this node serves, with commas (default all)")
	flags.StringVar(&config.Artifacts, "artifacts", "", "in a fleet, the file:// or s3:// `URL` of the storage that all nodes share")
	flags.Var(parsed("level", &level), "log-level", "debug, info (default), warn or error")
	return command
}
