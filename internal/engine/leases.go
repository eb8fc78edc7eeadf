package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/webai-cli/webai/lease"
	"github.com/webai-cli/webai/ledger"
)

// Cleanup sweeps this browser's leases once. It is safe at any time, and never
// starts a browser. With its report it fails if the browser could not be asked, or a close failed.
func (e *Engine) Cleanup(ctx context.Context, dryRun bool) (lease.Report, error) {
	own := e.Browsers.Own()
	leases, err := e.store.Leases(ctx, own.Pool.Key)
	if err != nil || !e.Browsers.WorthSweeping(ctx, leases) {
		report := lease.NewReport()
		report.Kept = append(report.Kept, leases...)
		return report, err
	}
	report, err := own.Pool.Cleanup(ctx, dryRun)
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
func (e *Engine) RemoveLease(ctx context.Context, name string) ([]lease.Lease, error) {
	isName := func(id string) bool { return id != "" && strings.EqualFold(id, name) }
	var removed []lease.Lease
	err := e.store.EditLeases(ctx, "", func(leases []lease.Lease) []lease.Lease {
		return slices.DeleteFunc(leases, func(l lease.Lease) bool {
			named := isName(l.ID) || isName(l.TargetID) || isName(l.SessionID)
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
