package monitor

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/go-multierror"

	"github.com/webai-cli/webai/internal/failures"
	"github.com/webai-cli/webai/internal/notify"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

const (
	maxAttempts = 12
	firstRetry  = time.Second
	maxRetry    = time.Hour
	// outboxPause follows a store that cannot be read. The notice's own time has passed, and a caller that waited for it would spin.
	outboxPause = 10 * time.Second
)

// Outbox keeps the notices that were stored with their events.
type Outbox interface {
	TakeNotice(ctx context.Context, channel string, now, until time.Time) (session.Notice, bool, error)
	SettleNotice(ctx context.Context, notice session.Notice, again time.Time) error
	NextNotice(ctx context.Context, channel string) (time.Time, bool, error)
}

// Courier delivers notices at least once. One that fails never fails its session.
type Courier struct {
	Outbox   Outbox
	Sessions Sessions
	Holds    session.Holds
	Channels []string
	Send     func(ctx context.Context, channel string, message notify.Message) error
}

// Deliver sends what is due, and returns when to call it again, or the zero time if no notice is left.
// It goes on past an error, and returns them all.
func (c *Courier) Deliver(ctx context.Context) (time.Time, error) {
	dues := make([]time.Time, len(c.Channels))
	var channels multierror.Group
	for at, channel := range c.Channels {
		channels.Go(func() (err error) {
			dues[at], err = c.drain(ctx, channel)
			return err
		})
	}
	errs := channels.Wait()
	var next time.Time
	for _, due := range dues {
		if next.IsZero() || (!due.IsZero() && due.Before(next)) {
			next = due
		}
	}
	return next, failures.All(errs)
}

func (c *Courier) drain(ctx context.Context, channel string) (time.Time, error) {
	var errs *multierror.Error
	for {
		notice, next, err := c.take(ctx, channel)
		if err != nil {
			return time.Now().Add(outboxPause), multierror.Append(errs, err)
		}
		if notice == nil {
			return next, errs.ErrorOrNil()
		}
		// A notice that fails stays taken for a while, so the next round gets another.
		errs = multierror.Append(errs, c.deliver(ctx, *notice))
	}
}

// take returns a notice that is due, or else when one will be.
func (c *Courier) take(ctx context.Context, channel string) (*session.Notice, time.Time, error) {
	for ctx.Err() == nil {
		due, found, err := c.Outbox.NextNotice(ctx, channel)
		if !found {
			return nil, time.Time{}, err
		}
		// A receiver's Retry-After holds for the whole channel.
		hold, err := c.Holds.Hold(ctx, "notify/"+channel)
		if hold.Until.After(due) {
			due = hold.Until
		}
		now := time.Now()
		if err != nil || due.After(now) {
			return nil, due, err
		}
		notice, found, err := c.Outbox.TakeNotice(ctx, channel, now, now.Add(2*notify.Timeout))
		if found || err != nil {
			return &notice, due, err
		}
	}
	return nil, time.Time{}, ctx.Err()
}

func (c *Courier) deliver(ctx context.Context, notice session.Notice) error {
	r, err := c.Sessions.Get(ctx, notice.SessionID)
	if err != nil {
		return err
	}
	err = c.Send(ctx, notice.Channel, notify.Message{
		ID: fmt.Sprintf("%s-%d", r.ID, notice.Seq), At: notice.At, SessionID: r.ID, Vendor: r.Vendor,
		Event: notice.Event.Event, Detail: notice.Detail, URL: r.URL, Label: r.Options.Label,
	})
	if err == nil {
		return c.Outbox.SettleNotice(ctx, notice, time.Time{})
	}
	failure, ok := errors.AsType[*notify.Error](err)
	if !ok {
		failure = &notify.Error{Err: err}
	}
	now := time.Now()
	if failure.RetryAfter > 0 {
		if err := c.Holds.EditHold(ctx, "notify/"+notice.Channel, func(hold *session.Hold) { hold.Until = now.Add(failure.RetryAfter) }); err != nil {
			return err
		}
	}
	if !failure.Permanent && notice.Attempts < maxAttempts {
		return c.Outbox.SettleNotice(ctx, notice, now.Add(min(firstRetry<<(2*(notice.Attempts-1)), maxRetry)))
	}
	_, err = c.Sessions.Update(ctx, r.ID, func(r *session.Record) error {
		r.Observe(now, ledger.NotifyFailed, notice.Channel+": "+failure.Error())
		return nil
	})
	return multierror.Append(err, c.Outbox.SettleNotice(ctx, notice, time.Time{})).ErrorOrNil()
}
