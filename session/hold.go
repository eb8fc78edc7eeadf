package session

import (
	"context"
	"time"
)

// Hold keeps all processes off something for a time: a rationed record, or a site that refuses prompts.
type Hold struct {
	Until  time.Time `json:"until,omitzero"`
	Reason string    `json:"reason,omitempty"`
	Count  int       `json:"count,omitempty"` // of the refusals in a row
	Last   time.Time `json:"last,omitzero"`   // of those
}

// On reports whether the hold lasts.
func (h Hold) On(now time.Time) bool { return now.Before(h.Until) }

// Holds keeps holds for all processes.
type Holds interface {
	Hold(ctx context.Context, name string) (Hold, error)
	EditHold(ctx context.Context, name string, edit func(*Hold)) error
}
