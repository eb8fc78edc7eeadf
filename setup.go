package webai

import "context"

// Login opens a site in a tab for the user to sign in, and lifts any hold on sends to it. The tab is the user's.
func (c *Client) Login(ctx context.Context, vendor string) (BrowserStatus, error) {
	return c.engine.Browsers.Login(ctx, vendor)
}

// Browser asks after the browser, and never starts it.
func (c *Client) Browser(ctx context.Context) BrowserStatus {
	return c.engine.Browsers.Status(ctx)
}

// StartBrowser starts the managed Chrome, which outlives the caller.
func (c *Client) StartBrowser(ctx context.Context) (BrowserStatus, error) {
	return c.engine.Browsers.Start(ctx)
}

// StopBrowser quits the managed Chrome. Open sessions are reopened by their next poll.
func (c *Client) StopBrowser(ctx context.Context) (BrowserStatus, error) {
	return c.engine.Browsers.Stop(ctx)
}

// Doctor checks the set-up or one session, and says what to do. It changes
// nothing, and never starts a browser. Its error is for bad options.
func (c *Client) Doctor(ctx context.Context, options DoctorOptions) (Diagnosis, error) {
	return c.engine.Doctor().Diagnose(ctx, options)
}

// Models lists what a site's model menu offers the signed-in account.
func (c *Client) Models(ctx context.Context, vendor string) ([]Model, error) {
	return c.engine.Doctor().Models(ctx, vendor)
}

// ReadPage reads the last answer of a saved page, or of a saved record, with a site's
// profile. For a page it uses a headless Chrome of its own, which runs no script of the page and reaches no network.
func (c *Client) ReadPage(ctx context.Context, vendor, path string) (PageReading, error) {
	return c.engine.Doctor().ReadPage(ctx, vendor, path, "")
}
