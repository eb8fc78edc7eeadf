package webai

import (
	"context"
	"time"

	"github.com/webai-cli/webai/session"
)

// Send submits a prompt, and returns once the site has accepted it and named the conversation.
func (c *Client) Send(ctx context.Context, request Request, options Options) Result {
	return c.engine.Send(ctx, request, options)
}

// Query is Send and then Poll.
func (c *Client) Query(ctx context.Context, request Request, options Options) Result {
	return c.engine.Query(ctx, request, options)
}

// SendAll is Send to several sites side by side; see QueryAll.
func (c *Client) SendAll(ctx context.Context, vendors []string, request Request, options Options) ([]Result, error) {
	return c.engine.SendAll(ctx, vendors, request, options)
}

// QueryAll is Query to several sites side by side. One site's failure leaves the
// others' answers; the error is for a request that was refused before any was
// asked. Each site gets its own idempotency key, folder under Out and image name.
func (c *Client) QueryAll(ctx context.Context, vendors []string, request Request, options Options) ([]Result, error) {
	return c.engine.QueryAll(ctx, vendors, request, options)
}

// Check refuses a request as Send would, and neither stores nor sends it.
func (c *Client) Check(ctx context.Context, request Request, options Options) error {
	return c.engine.Check(ctx, request, options)
}

// Poll waits for a session's answer and finalizes it. For an ended session it
// returns the stored result, and needs no browser. Here and in
// every call, the id may be cut to a unique prefix, or be "last" or a label.
func (c *Client) Poll(ctx context.Context, id string, options Options) Result {
	return c.engine.Poll(ctx, id, options)
}

// Watch is Poll that also passes on each of the session's events, from its first.
func (c *Client) Watch(ctx context.Context, id string, options Options, each func(session.Event)) Result {
	return c.engine.Watch(ctx, id, options, each)
}

// Infer returns the id of the one open session, of the vendor or else of any site, and records that it was not named.
func (c *Client) Infer(ctx context.Context, vendor string) (string, error) {
	return c.engine.Infer(ctx, vendor)
}

// Stop cancels a session and presses the site's Stop. It needs no claim. While
// it cannot be told whether the tab is open, nothing is ended. A session that
// has ended already, or whose answer is whole, is returned as it is.
func (c *Client) Stop(ctx context.Context, id string) Result {
	return c.engine.Stop(ctx, id)
}

// Extend adds to an open session's budget: at most three times, and only after progress since the last.
func (c *Client) Extend(ctx context.Context, id string, by time.Duration) Result {
	return c.engine.Extend(ctx, id, by)
}

// Adopt finalizes the latest answer of a conversation that the user started, in
// a tab of its own. It sends nothing. Of the request it takes URL, Vendor, Label and the timeouts.
func (c *Client) Adopt(ctx context.Context, request Request, options Options) Result {
	return c.engine.Adopt(ctx, request, options)
}

// Resume fetches, in a successor and without sending anything, the late answer
// or the missing files of an ended session. For any other it is Poll.
func (c *Client) Resume(ctx context.Context, id string, options Options) Result {
	return c.engine.Resume(ctx, id, options)
}

// Reattach gives an open session a usable tab, and waits for no answer. With
// force it reopens the conversation even if the tab is alive, but never while
// that cannot be told.
func (c *Client) Reattach(ctx context.Context, id string, force bool, options Options) Result {
	return c.engine.Reattach(ctx, id, force, options)
}
