package webai

import "context"

// Reconcile is one pass over store and browser. It runs the watchdog, looks
// once at each open session that nobody is watching, cleans up tabs and delivers
// notifications. It never sends a prompt, and never starts a browser.
func (c *Client) Reconcile(ctx context.Context) (Reconciliation, error) {
	return c.engine.Reconcile(ctx)
}

// Cleanup sweeps this browser's leases once. It is safe at any time, and never
// starts a browser. With its report it fails if the browser could not be asked, or a close failed.
func (c *Client) Cleanup(ctx context.Context, dryRun bool) (CleanupReport, error) {
	return c.engine.Cleanup(ctx, dryRun)
}

// Leases lists the leases of all browsers, and needs none of them. The list is never nil.
func (c *Client) Leases(ctx context.Context) ([]Lease, error) {
	return c.engine.Leases(ctx)
}

// RemoveLease forgets the leases that a target id, a lease id or a session id names, and leaves their tabs alone.
func (c *Client) RemoveLease(ctx context.Context, name string) ([]Lease, error) {
	return c.engine.RemoveLease(ctx, name)
}
