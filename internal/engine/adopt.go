package engine

import (
	"cmp"
	"context"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/names"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

// Adopt finalizes the latest answer of a conversation that the user started, in
// a tab of its own. It sends nothing. Of the request it takes URL, Vendor, Label, AllTurns and the timeouts.
func (e *Engine) Adopt(ctx context.Context, request contract.Request, options contract.Options) contract.Result {
	profile, err := e.Sites.OfConversation(request.URL, request.Vendor)
	if err = cmp.Or(err, names.Check(request.Label), options.Check()); err != nil {
		return e.Failure(err)
	}
	if request.AllTurns {
		return e.adoptThread(ctx, profile, request, options)
	}
	r := e.newAdoption(profile, request, options)
	e.takeClaim(r)
	if _, err = e.store.DB(ctx); err == nil {
		err = e.Browsers.Reach(ctx)
	}
	if err == nil {
		_, err = e.store.Create(ctx, r, nil)
	}
	if err != nil {
		return e.Failure(err)
	}
	return e.drive(ctx, r, creator, session.State.Final, options)
}

func (e *Engine) newAdoption(profile *provider.Profile, request contract.Request, options contract.Options) *session.Record {
	r := e.newSession(profile, session.Sent, options)
	r.URL, r.Title, r.Options.Label = request.URL, request.URL, request.Label
	r.Anchor = session.Anchor{Latest: true}
	r.Clock.Budget = cmp.Or(request.Timeout, r.Clock.Budget)
	r.Clock.Idle = cmp.Or(request.IdleTimeout, r.Clock.Idle)
	r.Clock.Start(clock.Now())
	return r
}
