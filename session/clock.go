package session

import (
	"fmt"
	"time"

	"github.com/webai-cli/webai/ledger"
)

const (
	maxExtensions = 3
	// outageGap is longer than any pause between two tries at a job. A failure after more than that begins a new outage.
	outageGap = 3 * time.Minute
)

// Instant is a moment by two clocks: the wall's, and one that stands still while the machine sleeps.
type Instant struct {
	Wall  time.Time     `json:"wall"`
	Boot  string        `json:"boot,omitempty"` // Awake compares only within one boot of one machine
	Awake time.Duration `json:"awake,omitempty"`
}

// AwakeSince is the time since an earlier instant, less any that the machine is known to have slept.
func (i Instant) AwakeSince(earlier Instant) time.Duration {
	if i.Boot != "" && i.Boot == earlier.Boot {
		return i.Awake - earlier.Awake
	}
	return i.Wall.Sub(earlier.Wall)
}

// Clock holds a session's two clocks: its budget, and its silence.
type Clock struct {
	Budget  time.Duration `json:"budget"`
	Idle    time.Duration `json:"idle"`
	Started Instant       `json:"started,omitzero"`

	// Progress rises whenever the fingerprint of what the site shows changes.
	Progress    int     `json:"progress,omitempty"`
	Fingerprint string  `json:"fingerprint,omitempty"`
	Size        int     `json:"size,omitempty"` // characters shown so far
	Changed     Instant `json:"changed,omitzero"`

	Extensions int `json:"extensions,omitempty"`
	ExtendedAt int `json:"extendedAt,omitempty"` // Progress at the last extension

	// The first and the last failure of the outage that has kept the session from being sent.
	OutageBegan Instant `json:"outageBegan,omitzero"`
	OutageSeen  Instant `json:"outageSeen,omitzero"`
}

// Start starts both clocks.
func (c *Clock) Start(now Instant) { c.Started, c.Changed = now, now }

// See takes what a look saw. A change is progress, and resets silence.
func (c *Clock) See(now Instant, fingerprint string, size int) {
	if fingerprint != c.Fingerprint {
		c.Progress++
		c.Fingerprint, c.Size, c.Changed = fingerprint, size, now
	}
}

// Excuse takes a time in which the watcher itself did not run off the silence.
func (c *Clock) Excuse(gap time.Duration) {
	c.Changed.Wall, c.Changed.Awake = c.Changed.Wall.Add(gap), c.Changed.Awake+gap
}

// NoteOutage takes a failure to reach Chrome or the site, and returns how long that has gone on.
func (c *Clock) NoteOutage(now Instant) time.Duration {
	if c.OutageSeen.Wall.IsZero() || now.AwakeSince(c.OutageSeen) > outageGap {
		c.OutageBegan = now
	}
	c.OutageSeen = now
	return now.AwakeSince(c.OutageBegan)
}

// EndOutage takes a sign that the outage, if there was one, is over.
func (c *Clock) EndOutage() { c.OutageBegan, c.OutageSeen = Instant{}, Instant{} }

// Silence is how long the site has shown nothing new.
func (c Clock) Silence(now Instant) time.Duration { return now.AwakeSince(c.Changed) }

// BudgetLeft is what is left of the budget, which runs from the submit. It may be negative.
func (c Clock) BudgetLeft(now Instant) time.Duration {
	if c.Started.Wall.IsZero() {
		return c.Budget
	}
	return c.Budget - now.Wall.Sub(c.Started.Wall)
}

// Left is the time until the first of the two clocks runs out.
func (c Clock) Left(now Instant) time.Duration {
	return min(c.BudgetLeft(now), c.Idle-c.Silence(now))
}

// Expired is the one place that names the clock that ends a session: the one
// that ran out first. It is nil while both are running.
func (c Clock) Expired(now Instant) *ledger.Error {
	switch left := c.Left(now); {
	case left > 0:
		return nil
	case left == c.BudgetLeft(now):
		return ledger.Fail(ledger.Budget, "the budget of %s ran out before the answer was finished", c.Budget).With("progress", c.Progress)
	default:
		return ledger.Fail(ledger.Silence, "the site showed nothing new for %s", c.Idle).With("progress", c.Progress)
	}
}

// Extend adds to the budget, unless the session has done nothing with the last extension.
func (r *Record) Extend(now Instant, by time.Duration) error {
	c := &r.Clock
	switch {
	case r.State.Final():
		return ledger.Fail(ledger.ExtensionRefused, "the session has ended as %s", r.State)
	case c.Extensions >= maxExtensions:
		return ledger.Fail(ledger.ExtensionRefused, "the session was extended %d times already", c.Extensions)
	case c.Extensions > 0 && c.Progress == c.ExtendedAt:
		return ledger.Fail(ledger.ExtensionRefused, "no progress was seen since the last extension").With("progress", c.Progress)
	}
	c.Budget += by
	c.Extensions, c.ExtendedAt = c.Extensions+1, c.Progress
	r.Emit(now.Wall, EventExtended, fmt.Sprintf("by %s to %s, at progress %d", by, c.Budget, c.Progress))
	return nil
}
