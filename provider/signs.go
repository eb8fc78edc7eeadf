package provider

import (
	"context"

	"github.com/webai-cli/webai/session"
)

// Signs are what has happened in the page since a submit.
type Signs struct{}

func (p *Page) watchSigns(ctx context.Context, anchor session.Anchor) error {
	return p.call(ctx, "watchSigns", args{"anchor": anchor}, nil)
}

func (p *Page) followRequests(context.Context, Signs) {}
