package session

import (
	"slices"
	"time"

	"github.com/webai-cli/webai/ledger"
)

// Events other than states and ledger codes.
const (
	EventProgress     = "progress"
	EventDownload     = "download"
	EventContinued    = "continued"
	EventExtended     = "extended"
	EventTabClosed    = "tab:closed"
	EventTabRecovered = "tab:recovered"
	EventTabReloaded  = "tab:reloaded"
)

// Event is something that happened to a session.
type Event struct {
	Seq       int64     `json:"seq"` // rises with each event of a session
	At        time.Time `json:"at"`
	SessionID string    `json:"sessionId"`
	Event     string    `json:"event"`
	Detail    string    `json:"detail"`
}

// Emit has an event stored in the same transaction as the record.
func (r *Record) Emit(at time.Time, event, detail string) {
	r.events = append(r.events, Event{At: at, SessionID: r.ID, Event: event, Detail: ledger.Line(detail)})
}

// Notable reports whether a person is to be notified of the event.
func (e Event) Notable() bool {
	switch e.Event {
	case string(Complete), string(Failed), string(Unconfirmed), string(Cancelled),
		string(ledger.StalledIdle), string(ledger.StalledBlocked), string(ledger.Escalated):
		return true
	}
	return false
}

// Notice is a notable event that has yet to be delivered over one channel.
type Notice struct {
	Event
	Channel  string
	Attempts int // made so far, the present one included
}

// Notable reports whether one of the events that wait to be stored is.
func (r *Record) Notable() bool { return slices.ContainsFunc(r.events, Event.Notable) }
