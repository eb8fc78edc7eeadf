package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/engine"
	"github.com/webai-cli/webai/session"
)

// sessions is what the commands about sessions need of a client.
type sessions interface {
	Send(ctx context.Context, request contract.Request, options contract.Options) contract.Result
	Query(ctx context.Context, request contract.Request, options contract.Options) contract.Result
	SendAll(ctx context.Context, vendors []string, request contract.Request, options contract.Options) ([]contract.Result, error)
	QueryAll(ctx context.Context, vendors []string, request contract.Request, options contract.Options) ([]contract.Result, error)
	Adopt(ctx context.Context, request contract.Request, options contract.Options) contract.Result
	Infer(ctx context.Context, vendor string) (string, error)
	Poll(ctx context.Context, id string, options contract.Options) contract.Result
	Watch(ctx context.Context, id string, options contract.Options, each func(session.Event)) contract.Result
	Resume(ctx context.Context, id string, options contract.Options) contract.Result
	Stop(ctx context.Context, id string) contract.Result
	Extend(ctx context.Context, id string, by time.Duration) contract.Result
	Show(ctx context.Context, id string) contract.Result
	Thread(ctx context.Context, id string) (contract.Thread, error)
	Sessions(ctx context.Context, filter contract.Filter) ([]contract.Result, error)
	Events(ctx context.Context, id string) ([]session.Event, error)
}

// doSessions is do for a command that needs no more than sessions, and so can use a service.
func (a *app) doSessions(act func(ctx context.Context, client sessions, args []string) error) func(*cobra.Command, []string) {
	return a.do(func(ctx context.Context, client *engine.Engine, args []string) error {
		chosen, err := backend(client)
		if err != nil {
			return err
		}
		return act(ctx, chosen, args)
	})
}
