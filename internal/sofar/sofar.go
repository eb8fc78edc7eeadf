// Package sofar paces the reads of an unfinished answer, and says what is new in one.
//
// A read costs as much as the text is long, and the pause after it grows in step.
// So the cost for each second of waiting is bounded, however long the answer gets.
package sofar

import (
	"time"
	"unicode/utf8"
)

// Pace spaces the reads of one answer.
type Pace struct {
	least time.Duration
	rate  int // bytes a second
	next  time.Time
}

// Live is the pace for somebody who is watching. Its first read is due at once.
func Live() Pace {
	return Pace{least: 500 * time.Millisecond, rate: 50_000}
}

// Kept is the pace of the store. An answer that ends within its first pause is never read.
func Kept(now time.Time) Pace {
	const least = 5 * time.Second
	return Pace{least: least, rate: 10_000, next: now.Add(least)}
}

// Served is the pace of the store under a service, whose dashboard shows the text as it is written.
func Served(now time.Time) Pace {
	return Pace{least: time.Second, rate: 10_000, next: now.Add(time.Second)}
}

// Left is the time until the next read is due, and not positive once it is.
func (p *Pace) Left(now time.Time) time.Duration {
	return p.next.Sub(now)
}

// Spend notes a read of so many bytes.
func (p *Pace) Spend(now time.Time, size int) {
	p.next = now.Add(p.least + time.Duration(size)*time.Second/time.Duration(p.rate))
}

// Common returns how many bytes two texts share at their start, in whole characters.
// A page may rewrite what it has shown, so a later text need not begin with an earlier one.
func Common(before, after string) int {
	at := 0
	for at < len(before) && at < len(after) && before[at] == after[at] {
		at++
	}
	for at > 0 && at < len(after) && !utf8.RuneStart(after[at]) {
		at--
	}
	return at
}
