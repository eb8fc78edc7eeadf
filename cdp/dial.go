package cdp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	// consentTime is how long a person gets to press Allow, and how long one who did not is left in peace.
	consentTime = 2 * time.Minute
	// heldTime is longer than a Chrome that asks nobody takes to accept a connection.
	heldTime = 500 * time.Millisecond
)

// ErrAwaitingConsent means that the caller's time ran out while Chrome was asking its user to
// allow debugging. The question stays open, and the next call waits for the same answer.
var ErrAwaitingConsent = errors.New("it is waiting for you to press Allow in its window")

var errNoConsent = errors.New("debugging was not allowed; run the command again, and press Allow in Chrome's window")

// dialer makes a browser's one connection. A dial belongs to no caller, because Chrome may show a dialog for each.
type dialer struct {
	endpoint Endpoint

	mu        sync.Mutex
	current   *dialAttempt
	onConsent func()
}

type dialAttempt struct {
	cancel context.CancelFunc
	asking chan struct{} // closed once Chrome is known to be asking its user
	done   chan struct{} // closed once the fields below are set

	address string
	conn    *conn
	err     error
	ended   time.Time
}

func isClosed(signal chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// OnConsent sets what is called when Chrome holds a connection until its user allows it.
func (b *Browser) OnConsent(tell func()) {
	b.dialer.mu.Lock()
	defer b.dialer.mu.Unlock()
	b.dialer.onConsent = tell
}

// Connected reports whether a connection is open, so that a call would not make one.
func (b *Browser) Connected() bool {
	b.dialer.mu.Lock()
	defer b.dialer.mu.Unlock()
	a := b.dialer.current
	return a != nil && isClosed(a.done) && a.conn != nil && a.conn.life.Err() == nil
}

// MayAskConsent reports whether a new connection may put a dialog before Chrome's user. It makes none.
func (b *Browser) MayAskConsent(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	address, err := b.endpoint.socket(ctx)
	return err == nil && offersSocketOnly(ctx, address)
}

// offersSocketOnly recognises a Chrome whose debugging was switched on in its settings: its other routes answer 404.
func offersSocketOnly(ctx context.Context, socket string) bool {
	u, err := url.Parse(socket)
	if err != nil {
		return false
	}
	u.Scheme = strings.Replace(u.Scheme, "ws", "http", 1)
	u.Path = "/json/version"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return false
	}
	response, err := direct.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusNotFound
}

// connect returns the open connection, or waits for the dial that is under way.
func (d *dialer) connect(ctx context.Context) (*conn, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	a := d.attempt()
	select {
	case <-a.done:
		return a.conn, a.err
	case <-ctx.Done():
	}
	if isClosed(a.asking) {
		return nil, fmt.Errorf("%w: %w", ErrAwaitingConsent, ctx.Err())
	}
	return nil, ctx.Err()
}

func (d *dialer) attempt() *dialAttempt {
	d.mu.Lock()
	defer d.mu.Unlock()
	last := d.current
	if last != nil && (!isClosed(last.done) || (last.conn != nil && last.conn.life.Err() == nil)) {
		return last
	}
	var refusal refusal
	if last != nil && errors.Is(last.err, errNoConsent) && time.Since(last.ended) < consentTime {
		refusal.address, refusal.at = last.address, last.ended
	}
	ctx, cancel := context.WithTimeout(context.Background(), consentTime)
	d.current = &dialAttempt{cancel: cancel, asking: make(chan struct{}), done: make(chan struct{})}
	go d.current.run(ctx, d.endpoint, refusal, d.onConsent)
	return d.current
}

// refusal is a user's recent "no", which holds for that run of Chrome.
type refusal struct {
	address string
	at      time.Time
}

func (a *dialAttempt) run(ctx context.Context, endpoint Endpoint, refused refusal, tell func()) {
	defer close(a.done)
	defer a.cancel()
	patience := time.AfterFunc(askTimeout, func() {
		if !isClosed(a.asking) {
			a.cancel()
		}
	})
	defer patience.Stop()
	a.address, a.err = endpoint.socket(ctx)
	if a.err == nil && a.address == refused.address {
		a.err, a.ended = errNoConsent, refused.at
		return
	}
	if a.err == nil {
		held := time.AfterFunc(heldTime, func() { a.noteHeld(ctx, tell) })
		a.conn, a.err = dial(ctx, a.address)
		held.Stop()
	}
	a.ended = time.Now()
	switch {
	case a.err == nil:
	case isClosed(a.asking) && ctx.Err() != nil, a.wasForbidden(ctx):
		a.err = errNoConsent
	case errors.Is(a.err, syscall.ECONNREFUSED) && endpoint.url != nil && inWSL():
		a.err = fmt.Errorf("%w; %s", a.err, wslAdvice)
	case ctx.Err() != nil:
		a.err = fmt.Errorf("it did not accept a connection: %w", context.DeadlineExceeded)
	}
}

func (a *dialAttempt) noteHeld(ctx context.Context, tell func()) {
	if !offersSocketOnly(ctx, a.address) {
		return
	}
	close(a.asking)
	if tell != nil {
		tell()
	}
}

// wasForbidden reports whether the user pressed Cancel. The websocket's error has the status only as text.
func (a *dialAttempt) wasForbidden(ctx context.Context) bool {
	return strings.Contains(a.err.Error(), "403 Forbidden") && offersSocketOnly(ctx, a.address)
}

// close drops the connection, or gives up the dial.
func (d *dialer) close() {
	d.mu.Lock()
	a := d.current
	d.current = nil
	d.mu.Unlock()
	if a == nil {
		return
	}
	a.cancel()
	<-a.done
	if a.conn != nil {
		a.conn.end(errLost)
	}
}
