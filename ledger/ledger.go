// Package ledger names everything that can go wrong, and keeps a session's
// observations: what could not be checked or saved, how often and when.
//
// Its invariant: an observation is never dropped, so it comes out in the
// warnings of every result, the failed ones too.
package ledger

import (
	"slices"
	"strings"
	"time"
)

const (
	// maxDetails bounds the distinct details of a code that repeats with every look.
	maxDetails = 3
	maxDetail  = 400
)

// Entry is one observation and its repeats.
type Entry struct {
	Code   Code      `json:"code"`
	Detail string    `json:"detail,omitempty"`
	Count  int       `json:"count"`
	First  time.Time `json:"first"`
	Last   time.Time `json:"last"`
}

// String is the entry as a warning: its code, alone or followed by a colon and the detail.
func (e Entry) String() string {
	if e.Detail == "" {
		return string(e.Code)
	}
	return string(e.Code) + ":" + e.Detail
}

// Ledger lists observations in the order in which they were first made.
type Ledger []Entry

// Record adds an observation, and reports whether it is a new one.
func (l *Ledger) Record(at time.Time, code Code, detail string) bool {
	detail = Line(detail)
	same, last := 0, -1
	for i, entry := range *l {
		if entry.Code == code {
			same, last = same+1, i
			if entry.Detail == detail {
				break
			}
		}
	}
	repeats := strings.HasSuffix(string(code), "-unverified")
	if last >= 0 && ((*l)[last].Detail == detail || (repeats && same >= maxDetails)) {
		(*l)[last].Count++
		(*l)[last].Last = at
		return false
	}
	*l = append(*l, Entry{Code: code, Detail: detail, Count: 1, First: at, Last: at})
	return true
}

// Has reports whether the code was ever observed.
func (l Ledger) Has(code Code) bool {
	return slices.ContainsFunc(l, func(entry Entry) bool { return entry.Code == code })
}

// Warnings is never nil.
func (l Ledger) Warnings() []string {
	warnings := make([]string, len(l))
	for i, entry := range l {
		warnings[i] = entry.String()
	}
	return warnings
}

// Line makes one short line of a text that may come from a site.
func Line(text string) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > maxDetail {
		return string(runes[:maxDetail]) + "…"
	}
	return string(runes)
}

// Warning is an observation as a result's warnings spell it.
func Warning(code Code, detail string) string {
	return Entry{Code: code, Detail: Line(detail)}.String()
}
