// Package monitor watches over sessions: the health of their tabs, stalls,
// frozen watchers, sites that keep refusing, and the notices about all these.
//
// Its invariant: it tells, and never ends a session, presses a key or sends a
// prompt. What it cannot observe causes no transition.
package monitor

import (
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/session"
)

// TabEvent returns the event that a probe means for a session's tab, or "" if there is no transition.
func TabEvent(r *session.Record, liveness cdp.Liveness) string {
	switch liveness {
	case cdp.Gone:
		if !r.TabGone && r.TargetID != "" {
			return session.EventTabClosed
		}
	case cdp.Alive:
		if r.TabGone {
			return session.EventTabRecovered
		}
	case cdp.Unknown:
	}
	return ""
}

// NoteTab applies a probe to a session, so that each transition is told once.
func NoteTab(r *session.Record, liveness cdp.Liveness, at time.Time) {
	if event := TabEvent(r, liveness); event != "" {
		r.TabGone = event == session.EventTabClosed
		r.Emit(at, event, "tab "+r.TargetID+" is "+liveness.String())
	}
}
