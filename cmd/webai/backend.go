package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/session"
)

// sessions is what the commands about sessions need of a client.
type sessions interface {
	Send(ctx context.Context, request webai.Request, options webai.Options) webai.Result
	Query(ctx context.Context, request webai.Request, options webai.Options) webai.Result
	SendAll(ctx context.Context, vendors []string, request webai.Request, options webai.Options) ([]webai.Result, error)
	QueryAll(ctx context.Context, vendors []string, request webai.Request, options webai.Options) ([]webai.Result, error)
	Adopt(ctx context.Context, request webai.Request, options webai.Options) webai.Result
	Infer(ctx context.Context, vendor string) (string, error)
	Poll(ctx context.Context, id string, options webai.Options) webai.Result
	Watch(ctx context.Context, id string, options webai.Options, each func(session.Event)) webai.Result
	Resume(ctx context.Context, id string, options webai.Options) webai.Result
	Stop(ctx context.Context, id string) webai.Result
	Extend(ctx context.Context, id string, by time.Duration) webai.Result
	Show(ctx context.Context, id string) webai.Result
	Sessions(ctx context.Context, filter webai.Filter) ([]webai.Result, error)
	Events(ctx context.Context, id string) ([]session.Event, error)
}

// doSessions is do for a command that needs no more than sessions, and so can use a service.
func (a *app) doSessions(act func(ctx context.Context, client sessions, args []string) error) func(*cobra.Command, []string) {
	return a.do(func(ctx context.Context, client *webai.Client, args []string) error {
		chosen, err := backend(client)
		if err != nil {
			return err
		}
		return act(ctx, chosen, args)
	})
}
