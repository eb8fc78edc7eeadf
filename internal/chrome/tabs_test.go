package chrome

import (
	"testing"
	"time"

	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

func TestUsedSinceEnd(t *testing.T) {
	for _, c := range []struct {
		name, openingAtEnd, opening string
		input                       time.Duration
		busy, want                  bool
	}{
		{"as it was left", "a", "a", 0, false, false},
		{"input before the end", "a", "a", 2 * time.Hour, false, false},
		{"input after it", "a", "a", time.Minute, false, true},
		{"being written anew", "a", "a", 0, true, true},
		{"written anew", "a", "b", 0, false, true},
		{"a page that was frozen at the end", "", "b", 0, true, false},
	} {
		r := &session.Record{State: session.Complete, EndedAt: time.Now().Add(-time.Hour), Anchor: session.Anchor{Opening: c.openingAtEnd}}
		look := provider.Look{SinceInput: c.input, Busy: c.busy, Turn: &provider.Turn{Opening: c.opening}}
		if got := usedSinceEnd(look, r); got != c.want {
			t.Errorf("%s: %t", c.name, got)
		}
	}
}
