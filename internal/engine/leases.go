package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/lease"
	"github.com/webai-cli/webai/ledger"
)

// Leases lists the leases of all browsers, and needs none of them. The list is never nil.
func (c *Engine) Leases(ctx context.Context) ([]contract.Lease, error) {
	leases, err := c.store.Leases(ctx, "")
	return slices.DeleteFunc(append([]contract.Lease{}, leases...), func(l contract.Lease) bool { return l.State == lease.Waiting }), err
}

// Liveness probes the tabs of the leases with one reading of the list, and
// returns alive, gone or unknown for each. That of another browser's is unknown.
func (c *Engine) Liveness(ctx context.Context, leases []contract.Lease) []string {
	census := cdp.TakeCensus(ctx, c.browser)
	verdicts := make([]string, len(leases))
	for at, l := range leases {
		liveness := cdp.Unknown
		if l.Browser == c.here.Key() && l.TargetID != "" {
			liveness = census.Probe(l.TargetID).Liveness
		}
		verdicts[at] = liveness.String()
	}
	return verdicts
}

// Cleanup sweeps this browser's leases once. It is safe at any time, and never
// starts a browser. With its report it fails if the browser could not be asked, or a close failed.
func (c *Engine) Cleanup(ctx context.Context, dryRun bool) (contract.CleanupReport, error) {
	pool := c.own().pool
	if _, alive := c.lastLaunch(); c.isManaged(c.here) && !alive {
		if leases, err := c.store.Leases(ctx, pool.Key); err != nil || len(leases) == 0 {
			return lease.NewReport(), err // It is not meant to be running, and nothing is in doubt.
		}
	}
	report, err := pool.Cleanup(ctx, dryRun)
	switch {
	case err != nil:
		return report, err
	case report.Unasked != nil:
		return report, ledger.Fail(ledger.LivenessUnknown, "cannot tell which tabs are open, so all %d leases were kept: %w", len(report.Kept), report.Unasked).
			Hint("Check the browser: webai doctor")
	case len(report.Failed) > 0:
		return report, ledger.Fail(ledger.CloseFailed, "%d tabs could not be closed", len(report.Failed))
	}
	return report, nil
}

// RemoveLease forgets the leases that a target id, a lease id or a session id names, and leaves their tabs alone.
func (c *Engine) RemoveLease(ctx context.Context, name string) ([]contract.Lease, error) {
	var removed []contract.Lease
	err := c.store.EditLeases(ctx, "", func(leases []contract.Lease) []contract.Lease {
		return slices.DeleteFunc(leases, func(l contract.Lease) bool {
			named := name != "" && slices.ContainsFunc([]string{l.ID, l.TargetID, l.SessionID}, func(id string) bool { return strings.EqualFold(id, name) })
			if named {
				removed = append(removed, l)
			}
			return named
		})
	})
	if err == nil && removed == nil {
		return nil, ledger.Fail(ledger.Invalid, "no lease has the id %q", name).Hint("Give a whole target id from webai lease list.")
	}
	return removed, err
}
