package catalog

import (
	"context"
	"sync"
	"time"

	"github.com/webai-cli/webai/internal/notify"
	"github.com/webai-cli/webai/monitor"
)

const (
	// lastRetries is how long a closing process waits for a notification's next attempt. Later ones are left to reconcile.
	lastRetries = 6 * time.Second
	// idlePause is the wait when nothing is due, and errorPause the least one after the store has failed.
	idlePause  = time.Minute
	errorPause = 5 * time.Second
)

// courier runs deliveries in the background, from this process's first notable event on.
type courier struct {
	notices *monitor.Courier

	mu      sync.Mutex
	woken   chan struct{}
	closing chan struct{}
	done    chan struct{}
}

// DeliverNotices sends the notifications that are due.
func (c *Catalog) DeliverNotices(ctx context.Context) error {
	_, err := c.courier.notices.Deliver(ctx)
	return err
}

// FlushNotices tries for a few seconds to deliver this process's notifications, and ends their delivery.
func (c *Catalog) FlushNotices() { c.courier.finish() }

func (c *courier) wake() {
	if len(c.notices.Channels) == 0 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.woken == nil {
		c.woken = make(chan struct{}, 1)
		c.closing = make(chan struct{})
		c.done = make(chan struct{})
		go c.run(c.closing)
	}
	select {
	case c.woken <- struct{}{}:
	default:
	}
}

func (c *courier) run(closing <-chan struct{}) {
	defer close(c.done)
	var last time.Time // set once the process is closing
	for {
		ctx, cancel := context.WithTimeout(context.Background(), 2*notify.Timeout)
		due, err := c.notices.Deliver(ctx) // What is not delivered stays in the store.
		cancel()
		if !last.IsZero() && (err != nil || due.IsZero() || due.After(last) || time.Now().After(last)) {
			return
		}
		pause := idlePause
		if !due.IsZero() {
			pause = time.Until(due)
		}
		if err != nil {
			pause = max(pause, errorPause)
		}
		select {
		case <-c.woken:
		case <-time.After(pause):
		case <-closing:
			closing = nil
			last = time.Now().Add(lastRetries)
		}
	}
}

func (c *courier) finish() {
	c.mu.Lock()
	closing, done := c.closing, c.done
	c.closing = nil
	c.mu.Unlock()
	if closing != nil {
		close(closing)
		<-done
	}
}
