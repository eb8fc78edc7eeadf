package monitor

import (
	"context"
	"time"

	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

const (
	// tripAfter is how many refusals in a row hold new sends.
	tripAfter = 3
	firstHold = 5 * time.Minute
	maxHold   = time.Hour
	// memory is how long a refusal counts towards the next.
	memory = 2 * time.Hour
)

// Breaker holds new sends to a site that keeps answering with usage limits or challenges.
type Breaker struct {
	Holds   session.Holds
	Vendor  string
	Account string
}

func (b Breaker) name() string { return "send/" + b.Vendor + "/" + b.Account }

// Allow fails, with the time as HeldUntil, while sends are held.
func (b Breaker) Allow(ctx context.Context) error {
	hold, err := b.Holds.Hold(ctx, b.name())
	if err != nil || !hold.On(time.Now()) {
		return err
	}
	until := hold.Until.Format(time.RFC3339)
	failure := ledger.Fail(ledger.Code(hold.Reason), "sends to %s are held until %s, after %d refusals in a row. Nothing was sent", b.Vendor, until, hold.Count).
		With("until", until).Hint("Send it again then, or lift the hold: webai login --vendor %s", b.Vendor)
	failure.HeldUntil = hold.Until
	return failure
}

// Note takes the outcome of a send. nil closes the breaker; failures of other kinds leave it as it is.
func (b Breaker) Note(ctx context.Context, failure *ledger.Error) error {
	if failure != nil && failure.Code != ledger.RateLimited && failure.Code != ledger.Interstitial {
		return nil
	}
	return b.Holds.EditHold(ctx, b.name(), func(hold *session.Hold) {
		now := time.Now()
		if failure == nil || now.Sub(hold.Last) > memory {
			*hold = session.Hold{}
		}
		// Sends that were under way when it tripped do not lengthen the hold.
		if failure == nil || hold.On(now) {
			return
		}
		hold.Count, hold.Last, hold.Reason = hold.Count+1, now, string(failure.Code)
		if hold.Count >= tripAfter {
			hold.Until = now.Add(min(firstHold<<min(hold.Count-tripAfter, 8), maxHold))
		}
	})
}
