// Package clock tells the time as sessions store it, and waits.
package clock

import (
	"context"
	"time"

	"github.com/webai-cli/webai/internal/proc"
	"github.com/webai-cli/webai/session"
)

// Now is the present by a session's clocks.
func Now() session.Instant {
	boot, awake := proc.Awake()
	return session.Instant{Wall: Wall(), Boot: boot, Awake: awake}
}

// Wall is without Go's monotonic reading, so that it compares the same before and after it is stored.
func Wall() time.Time { return time.Now().UTC().Round(0) }

// Sleep returns after the pause, or with the cause of the context's end.
func Sleep(ctx context.Context, pause time.Duration) error {
	return Await(ctx, nil, pause)
}

// Await is Sleep that also returns when the signal is closed.
func Await(ctx context.Context, signal <-chan struct{}, pause time.Duration) error {
	select {
	case <-signal:
	case <-time.After(pause):
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	return nil
}
