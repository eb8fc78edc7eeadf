// Package recovery leads from a session to a usable tab, or says why there is none.
//
// Its invariant: a tab is opened only when the old one is known to be gone or
// the caller has asked for another, and never on an unknown probe. Nothing here
// sends a prompt.
package recovery

import (
	"context"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/lease"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

// Verdict is what could be told of a session's tab without touching it. On an
// unknown probe it is neither valid nor in need of recovery.
type Verdict struct {
	Liveness      cdp.Liveness
	Cause         error // why it is unknown
	Valid         bool
	NeedsRecovery bool
	Moved         bool // the user has taken the tab somewhere else
	TargetID      string
	URL           string

	lease  lease.Lease
	leased bool
}

// Verify probes a session's tab. Its error is the store's.
func Verify(ctx context.Context, pool *lease.Pool, profile *provider.Profile, r *session.Record) (Verdict, error) {
	held, leased, err := pool.Of(ctx, r.ID)
	if err != nil {
		return Verdict{}, err
	}
	// A tab without a lease is not ours, so a list that can be read shows no tab of this session.
	probe := cdp.ProbeTabAlive(ctx, pool.Browser, held.TargetID)
	v := Verdict{Liveness: probe.Liveness, Cause: probe.Cause, TargetID: held.TargetID, URL: probe.URL, lease: held, leased: leased}
	switch probe.Liveness {
	case cdp.Alive:
		v.Moved = Moved(profile, probe.URL, r.URL)
		v.Valid = !v.Moved
	case cdp.Gone:
		v.NeedsRecovery = true
	case cdp.Unknown:
	}
	return v, nil
}

// Moved reports whether a tab's URL is plainly not the conversation's, which is empty until it has one.
func Moved(profile *provider.Profile, url, conversation string) bool {
	switch place, _ := profile.Locate(url); place {
	case provider.Elsewhere:
		return true
	case provider.Conversation, provider.OnSite:
		return conversation != "" && !profile.Shows(url, conversation)
	case provider.Nowhere, provider.Passing, provider.SignIn:
	}
	return false
}
