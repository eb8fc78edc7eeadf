package engine

import (
	"testing"
	"time"

	"github.com/webai-cli/webai/session"
)

func TestKeepsTurn(t *testing.T) {
	now := time.Now()
	for _, c := range []struct {
		state   session.State
		watched bool
		age     time.Duration // of its heartbeat and its click
		want    bool
	}{
		{session.Queued, true, 0, true},
		{session.Queued, false, 0, false},
		{session.Submitting, false, 0, true},
		{session.Submitting, false, flightTime, false},
		{session.Sent, true, 0, true},
		{session.Sent, true, time.Hour, false},
		{session.Sent, false, 0, false},
		{session.Saving, true, 0, false},
		{session.Complete, true, 0, false},
	} {
		r := &session.Record{State: c.state}
		r.Claim.Holder.Process.PID, r.Claim.Heartbeat, r.Claim.Interval = 1, now.Add(-c.age), time.Second
		r.Clock.Started.Wall = now.Add(-c.age)
		if got := keepsTurn(r, c.watched, now); got != c.want {
			t.Errorf("%+v: %t", c, got)
		}
	}
}
