package recovery

import (
	"context"
	"errors"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/provider"
)

// resolveNameless neither opens nor reloads a tab, whatever was asked for: the conversation exists only in its document.
func (r *Resolver) resolveNameless(ctx context.Context, v Verdict) (Resolution, error) {
	switch {
	case v.Liveness == cdp.Unknown:
		return Resolution{Strategy: Unverified, Cause: v.Cause}, nil
	case v.NeedsRecovery:
		return Resolution{}, r.Profile.Lost("its tab was closed")
	case v.Moved:
		return Resolution{}, r.Profile.Lost("its tab was taken to another page").With("actualUrl", v.URL)
	}
	page, err := provider.Attach(ctx, r.Browser, v.TargetID, r.Profile)
	switch {
	case errors.Is(err, cdp.ErrCrashed):
		return Resolution{}, r.Profile.Lost("its tab has crashed")
	case err != nil:
		return Resolution{Strategy: Unverified, Cause: err}, nil // A tab that hangs may yet answer.
	}
	return Resolution{Strategy: ExistingTab, Page: page}, nil
}
