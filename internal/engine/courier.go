package engine

import (
	"context"
	"sync"
	"time"

	"github.com/webai-cli/webai/internal/notify"
	"github.com/webai-cli/webai/monitor"
)

// lastRetries is how long a closing client waits for a notification's next attempt. Later ones are left to reconcile.
const lastRetries = 6 * time.Second

// courier runs deliveries in the background, from this process's first notable event on.
type courier struct {
	mu      sync.Mutex
	wake    chan struct{}
	closing chan struct{}
	done    chan struct{}
}

func (c *Engine) notices() *monitor.Courier {
	return &monitor.Courier{Outbox: c.store, Sessions: sessionsOf{c}, Holds: c.store, Channels: c.store.Channels, Send: c.config.Notify.Send}
}

func (c *Engine) wakeCourier() {
	if len(c.store.Channels) == 0 {
		return
	}
	k := &c.courier
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.wake == nil {
		k.wake, k.closing, k.done = make(chan struct{}, 1), make(chan struct{}), make(chan struct{})
		go k.run(c.notices(), k.closing)
	}
	select {
	case k.wake <- struct{}{}:
	default:
	}
}

func (k *courier) run(notices *monitor.Courier, closing <-chan struct{}) {
	defer close(k.done)
	var last time.Time // set once the client is closing
	for {
		ctx, cancel := context.WithTimeout(context.Background(), 2*notify.Timeout)
		due, _ := notices.Deliver(ctx) // What is not delivered stays in the store.
		cancel()
		if !last.IsZero() && (due.IsZero() || due.After(last) || time.Now().After(last)) {
			return
		}
		pause := time.Minute
		if !due.IsZero() {
			pause = time.Until(due)
		}
		select {
		case <-k.wake:
		case <-time.After(pause):
		case <-closing:
			closing, last = nil, time.Now().Add(lastRetries)
		}
	}
}

func (k *courier) finish() {
	k.mu.Lock()
	closing, done := k.closing, k.done
	k.closing = nil
	k.mu.Unlock()
	if closing != nil {
		close(closing)
		<-done
	}
}
