package session

import (
	"errors"
	"time"

	"github.com/webai-cli/webai/internal/proc"
)

// missedBeats is how many heartbeats may be missed before one is stale.
const missedBeats = 5

// ErrFenced says that the claim under which a write was made is no longer the newest.
var ErrFenced = errors.New("another process has taken over the session")

// Holder is the process that holds a claim.
type Holder struct {
	Process proc.ID `json:"process"`
	Node    string  `json:"node,omitempty"`
	// Service marks a process that does other work as well, which the watchdog never signals.
	Service bool `json:"service,omitempty"`
}

// Claim is the right to drive a session. Its token rises with each change of hands.
type Claim struct {
	Token     int64         `json:"token"`
	Holder    Holder        `json:"holder,omitzero"`
	Heartbeat time.Time     `json:"heartbeat,omitzero"`
	Interval  time.Duration `json:"interval,omitempty"`
}

// Held reports whether some process holds the claim, alive or not.
func (c Claim) Held() bool { return c.Holder.Process.PID != 0 }

// Stale reports whether the holder has missed five heartbeats. After a laptop's
// sleep that is so for a moment, so act on it only if it lasts another interval.
func (c Claim) Stale(now time.Time) bool {
	return c.Held() && now.Sub(c.Heartbeat) > missedBeats*c.Interval
}

// Take gives the claim to a new holder, which fences out the old one.
func (c *Claim) Take(holder Holder, now time.Time, interval time.Duration) {
	*c = Claim{Token: c.Token + 1, Holder: holder, Heartbeat: now, Interval: interval}
}

// Void fences out the holder, and leaves the session to whoever comes next.
func (c *Claim) Void() { *c = Claim{Token: c.Token + 1} }

// Fence refuses a write under an old token, or to a session that has ended.
func (r *Record) Fence(token int64) error {
	switch {
	case r.State.Final():
		return ErrState
	case r.Claim.Token != token:
		return ErrFenced
	}
	return nil
}
