// Package fake holds a store and a browser in memory, for tests that run on
// virtual time or inject a verdict.
package fake

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/webai-cli/webai/session"
)

// Session is one stored session, and the [session.Handle] of the claim that it had at first.
type Session struct {
	// Slept is how long the machine has been asleep.
	Slept time.Duration

	mu     sync.Mutex
	record *session.Record
	token  int64
	booted time.Time
	texts  map[session.Text]string
	events []session.Event
}

// NewSession stores a session whose clocks start now, with a budget of an hour and half an hour of silence.
func NewSession(state session.State, adjust func(*session.Record)) *Session {
	s := &Session{booted: time.Now(), texts: map[session.Text]string{}}
	s.record = &session.Record{ID: "S1", Vendor: "chatgpt", State: state, Clock: session.Clock{Budget: time.Hour, Idle: 30 * time.Minute}}
	s.record.Clock.Start(s.Now())
	s.Edit(adjust)
	s.token = s.record.Claim.Token
	return s
}

// Record returns the session as it is stored.
func (s *Session) Record() *session.Record {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.record
}

// Update is fenced.
func (s *Session) Update(_ context.Context, change func(*session.Record) error) error {
	return s.Transact(func(r *session.Record) error {
		if err := r.Fence(s.token); err != nil {
			return err
		}
		return change(r)
	})
}

// Edit is a change by another process, which needs no claim.
func (s *Session) Edit(change func(*session.Record)) {
	if change != nil {
		_ = s.Transact(func(r *session.Record) error { change(r); return nil })
	}
}

// Transact changes a copy made through JSON, as the store does, and keeps it unless change fails.
func (s *Session) Transact(change func(*session.Record) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := new(session.Record)
	stored, err := json.Marshal(s.record)
	if err == nil {
		err = json.Unmarshal(stored, r)
	}
	if err == nil {
		err = change(r)
	}
	if err == nil {
		events, texts := r.Drain()
		s.record, s.events = r, append(s.events, events...)
		maps.Copy(s.texts, texts)
	}
	return err
}

// Text reads a stored text.
func (s *Session) Text(_ context.Context, name session.Text) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.texts[name], nil
}

// Now is the present.
func (s *Session) Now() session.Instant {
	return session.Instant{Wall: time.Now(), Boot: "boot", Awake: time.Since(s.booted) - s.Slept}
}

// Count is the number of stored events of that name.
func (s *Session) Count(event string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(s.events), func(e session.Event) bool { return e.Event != event }))
}

// Holds is a [session.Holds].
type Holds struct {
	mu    sync.Mutex
	holds map[string]session.Hold
}

// Hold reads a hold.
func (h *Holds) Hold(_ context.Context, name string) (session.Hold, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.holds[name], nil
}

// EditHold changes a hold.
func (h *Holds) EditHold(_ context.Context, name string, edit func(*session.Hold)) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.holds == nil {
		h.holds = map[string]session.Hold{}
	}
	hold := h.holds[name]
	edit(&hold)
	h.holds[name] = hold
	return nil
}
