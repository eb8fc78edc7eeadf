package monitor

import (
	"slices"
	"testing"
	"time"

	"github.com/webai-cli/webai/internal/testworld/fake"
	"github.com/webai-cli/webai/ledger"
)

func TestBreaker(t *testing.T) {
	limit, challenge, other := ledger.Fail(ledger.RateLimited, "limit"), ledger.Fail(ledger.Interstitial, "challenge"), ledger.Fail(ledger.SiteError, "error")
	for _, c := range []struct {
		name  string
		gap   time.Duration
		sends []*ledger.Error
		held  time.Duration
	}{
		{"two refusals", 0, []*ledger.Error{limit, limit}, 0},
		{"three", 0, []*ledger.Error{challenge, limit, limit}, firstHold},
		{"three, and another failure between", 0, []*ledger.Error{limit, limit, other, limit}, firstHold},
		{"three, and a success between", 0, []*ledger.Error{limit, limit, nil, limit}, 0},
		{"three other failures", 0, []*ledger.Error{other, other, other}, 0},
		{"three far apart", memory + 1, []*ledger.Error{limit, limit, limit}, 0},
		{"a fourth that was under way", 0, []*ledger.Error{limit, limit, limit, limit}, firstHold},
		{"a fourth after the hold", firstHold, []*ledger.Error{limit, limit, limit, limit}, 2 * firstHold},
		{"many", maxHold, slices.Repeat([]*ledger.Error{limit}, 80), maxHold},
	} {
		virtual(t, c.name, func(t *testing.T) {
			b := Breaker{Holds: new(fake.Holds), Vendor: "chatgpt"}
			for _, failure := range c.sends {
				time.Sleep(c.gap)
				must(t, b.Note(t.Context(), failure))
			}
			if until := time.Now().Add(c.held).Format(time.RFC3339); c.held > 0 {
				time.Sleep(c.held - 1)
				if err := b.Allow(t.Context()); !ledger.Is(err, ledger.RateLimited) || ledger.ErrorOf(err, "").Evidence["until"] != until {
					t.Errorf("got %v, want a hold until %s", err, until)
				}
				must(t, Breaker{Holds: b.Holds, Vendor: "grok"}.Allow(t.Context()))
				time.Sleep(time.Nanosecond)
			}
			must(t, b.Allow(t.Context()))
		})
	}
}
