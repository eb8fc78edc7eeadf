package monitor

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/webai-cli/webai/internal/notify"
	"github.com/webai-cli/webai/internal/testworld/fake"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// outbox holds the notices of one channel. A notice's Seq is its index, and a settled one has the zero time.
type outbox struct {
	due      [2]time.Time
	attempts [2]int
}

func (o *outbox) TakeNotice(_ context.Context, channel string, now, until time.Time) (session.Notice, bool, error) {
	for at, due := range o.due {
		if !due.IsZero() && !due.After(now) {
			o.due[at] = until
			o.attempts[at]++
			return session.Notice{Event: session.Event{Seq: int64(at)}, Channel: channel, Attempts: o.attempts[at]}, true, nil
		}
	}
	return session.Notice{}, false, nil
}

func (o *outbox) SettleNotice(_ context.Context, notice session.Notice, again time.Time) error {
	o.due[notice.Seq] = again
	return nil
}

func (o *outbox) NextNotice(context.Context, string) (time.Time, bool, error) {
	dues := slices.DeleteFunc(slices.Clone(o.due[:]), time.Time.IsZero)
	if len(dues) == 0 {
		return time.Time{}, false, nil
	}
	return slices.MinFunc(dues, time.Time.Compare), true, nil
}

func TestCourier(t *testing.T) {
	down := errors.New("HTTP 503")
	for _, c := range []struct {
		name     string
		failures []error // of the first notice
		want     [2][]int
		givenUp  bool
	}{
		{"delivered", nil, [2][]int{{0}, {0}}, false},
		{"retried with back-off", []error{down, down}, [2][]int{{0, 1, 5}, {0}}, false},
		{"Retry-After holds the whole channel", []error{&notify.Error{RetryAfter: 90 * time.Second, Err: down}}, [2][]int{{0, 90}, {90}}, false},
		{"refused for good", []error{&notify.Error{Permanent: true, Err: down}}, [2][]int{{0}, {0}}, true},
		{"down for good", slices.Repeat([]error{down}, 99), [2][]int{{0, 1, 5, 21, 85, 341, 1365, 4965, 8565, 12165, 15765, 19365}, {0}}, true},
	} {
		virtual(t, c.name, func(t *testing.T) {
			began, s := time.Now(), fake.NewSession(session.Complete, nil)
			seconds := map[string][]int{} // of each attempt, by the message's id
			courier := Courier{Outbox: &outbox{due: [2]time.Time{began, began}}, Sessions: oneSession{s}, Holds: new(fake.Holds), Channels: []string{"webhook"}}
			courier.Send = func(_ context.Context, _ string, m notify.Message) error {
				seconds[m.ID] = append(seconds[m.ID], int(time.Since(began).Seconds()))
				if attempt := len(seconds[m.ID]); m.ID == "S1-0" && attempt <= len(c.failures) {
					return c.failures[attempt-1]
				}
				return nil
			}
			for next := began; !next.IsZero(); {
				time.Sleep(time.Until(next))
				var err error
				next, err = courier.Deliver(t.Context())
				must(t, err)
			}
			if !slices.Equal(seconds["S1-0"], c.want[0]) || !slices.Equal(seconds["S1-1"], c.want[1]) {
				t.Errorf("sent at %v, want %v", seconds, c.want)
			}
			if r := s.Record(); r.State != session.Complete || r.Ledger.Has(ledger.NotifyFailed) != c.givenUp {
				t.Errorf("the session is %s, with %q", r.State, r.Ledger.Warnings())
			}
		})
	}
}

// unreadableHolds fails with the name of the hold.
type unreadableHolds struct{ session.Holds }

func (unreadableHolds) Hold(_ context.Context, name string) (session.Hold, error) {
	return session.Hold{}, errors.New(name + " is unreadable")
}

func TestCourierPausesWhenAHoldCannotBeRead(t *testing.T) {
	virtual(t, "two channels", func(t *testing.T) {
		box := &outbox{due: [2]time.Time{time.Now().Add(-time.Hour)}}
		courier := Courier{Outbox: box, Holds: unreadableHolds{}, Channels: []string{"webhook", "desktop"}}
		next, err := courier.Deliver(t.Context())
		if time.Until(next) < time.Second || box.attempts[0] > 0 {
			t.Errorf("the next call is due in %s, after %d attempts", time.Until(next), box.attempts[0])
		}
		wantFailures(t, err, "notify/webhook is unreadable", "notify/desktop is unreadable")
	})
}

func TestCourierGoesOnPastAnError(t *testing.T) {
	virtual(t, "the first notice's session cannot be read", func(t *testing.T) {
		box := &outbox{due: [2]time.Time{time.Now(), time.Now()}}
		sessions := &failingReads{oneSession: oneSession{fake.NewSession(session.Complete, nil)}, failures: []string{"damaged"}}
		var sent []string
		courier := Courier{Outbox: box, Sessions: sessions, Holds: new(fake.Holds), Channels: []string{"webhook"}}
		courier.Send = func(_ context.Context, _ string, m notify.Message) error {
			sent = append(sent, m.ID)
			return nil
		}
		next, err := courier.Deliver(t.Context())
		if !slices.Equal(sent, []string{"S1-1"}) || !next.After(time.Now()) {
			t.Errorf("sent %q, and the next call is due at %s", sent, next)
		}
		wantFailures(t, err, "damaged")
	})
}
