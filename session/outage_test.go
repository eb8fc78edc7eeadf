package session

import (
	"testing"
	"time"
)

func TestAnOutageIsMeasuredFromItsOwnStart(t *testing.T) {
	var c Clock
	now := Instant{Wall: time.Unix(1e9, 0)}
	for _, step := range []struct{ after, want time.Duration }{
		{time.Hour, 0}, {time.Second, time.Second}, {outageGap, outageGap + time.Second}, {outageGap + time.Second, 0}, {time.Second, time.Second},
	} {
		now.Wall = now.Wall.Add(step.after)
		if got := c.NoteOutage(now); got != step.want {
			t.Errorf("%s later it has lasted %s, want %s", step.after, got, step.want)
		}
	}
	c.EndOutage()
	if got := c.NoteOutage(now); got != 0 {
		t.Errorf("after its end, the next has lasted %s", got)
	}
}
