package agbrowse

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/oklog/ulid/v2"
)

// turn is a follow-up that agbrowse sent within a session. The session's first prompt is not among them.
type turn struct {
	Prompt      string            `json:"prompt"`
	Answer      string            `json:"answer"`
	Status      string            `json:"status"`
	Warnings    []json.RawMessage `json:"warnings"`
	SentAt      Time              `json:"sentAt"`
	CompletedAt Time              `json:"completedAt"`
}

// exchange is what becomes one session here.
type exchange struct {
	Session
	prompt string
	// place is the number of its turn, from 1. The answer to the session's first prompt has 0.
	place int
	// problem says why its turn cannot be read. Its answer is then the turn's JSON.
	problem error
}

// splitExchanges lays a session out as a thread. The last exchange stands for
// the session itself, and has its files. agbrowse overwrites the session's
// answer with each follow-up's text, so whose it is must be told from the turns.
func splitExchanges(old Session) (earlier []exchange, last exchange) {
	earlier = readTurns(old)
	last = exchange{Session: old}
	if len(earlier) == 0 {
		return nil, last
	}
	latestText := ""
	for _, each := range earlier {
		if each.problem == nil {
			latestText = cmp.Or(each.text(), latestText)
		}
	}
	final := earlier[len(earlier)-1]
	switch answer := old.text(); {
	case final.problem != nil:
		return earlier, last
	case answer != "" && latestText == "" && old.Status == "partial":
		// No follow-up got any text, and agbrowse sends them only after a whole first answer.
		first := exchange{Session: withoutOutcome(old)}
		first.Status = "complete"
		first.Answer = old.Answer
		earlier = append([]exchange{first}, earlier...)
	case answer != "" && answer != latestText:
		// A later poll has fetched it.
		return earlier, last
	}
	if final.text() == "" {
		// This prompt may never have gone out, so the answer that a resume fetches must not be put under it.
		last.Status = "partial"
		last.Answer = nil
		return earlier, last
	}
	final.Artifacts = old.Artifacts
	final.Warnings = append(final.Warnings, old.Warnings...)
	return earlier[:len(earlier)-1], final
}

func readTurns(old Session) []exchange {
	if len(old.Turns) == 0 {
		return nil
	}
	var records []json.RawMessage
	if err := json.Unmarshal(old.Turns, &records); err != nil {
		return []exchange{unreadTurn(old, 1, old.Turns, errors.New("turns is not a list"))}
	}
	exchanges := make([]exchange, 0, len(records))
	for at, record := range records {
		place := at + 1
		read, err := parseTurn(record)
		if err != nil {
			exchanges = append(exchanges, unreadTurn(old, place, record, fmt.Errorf("turn %d cannot be read: %w", place, err)))
			continue
		}
		each := exchange{Session: withoutOutcome(old), prompt: read.Prompt, place: place}
		each.Status = strings.ToLower(strings.TrimSpace(read.Status))
		each.Answer = read.Answer
		each.Warnings = read.Warnings
		each.CreatedAt = cmp.Or(read.SentAt, old.CreatedAt)
		each.CompletedAt = read.CompletedAt
		exchanges = append(exchanges, each)
	}
	return exchanges
}

func parseTurn(record json.RawMessage) (turn, error) {
	var read turn
	err := json.Unmarshal(record, &read)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return read, fmt.Errorf("%s cannot be a JSON %s", cmp.Or(mistyped.Field, "a turn"), mistyped.Value)
	}
	if err == nil && strings.TrimSpace(read.Prompt) == "" {
		return read, errors.New("it has no prompt")
	}
	return read, err
}

func unreadTurn(old Session, place int, record json.RawMessage, problem error) exchange {
	unread := exchange{Session: withoutOutcome(old), place: place, problem: problem}
	unread.Status = "unreadable"
	unread.Answer = string(record)
	return unread
}

// withoutOutcome keeps what all exchanges of a session share.
func withoutOutcome(old Session) Session {
	return Session{ID: old.ID, Vendor: old.Vendor, ConversationURL: old.ConversationURL, CreatedAt: old.CreatedAt}
}

func (s Session) text() string {
	text, _ := s.Answer.(string)
	return strings.TrimSpace(text)
}

// earlierID is the same on every import. It sorts by place and just before the
// session's own id, since ids order a thread and a label stands for its newest.
func earlierID(sessionID string, place int) string {
	var id ulid.ULID
	_ = id.SetTime(max(ulid.MustParse(sessionID).Time(), 1) - 1) // An earlier time is never too large.
	sum := sha256.Sum256([]byte(sessionID))
	// Two bytes stay zero, to sort before a session without a time too. Then come five of the hash and three of the place.
	binary.BigEndian.PutUint32(id[12:], uint32(place))
	copy(id[8:13], sum[:])
	return id.String()
}
