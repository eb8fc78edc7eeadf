// Package notify makes one attempt to deliver one message over one channel.
// Every attempt has a deadline, and every failure is an *Error that says
// whether to try again and holds no secret. The caller stores and retries.
package notify

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/webai-cli/webai/internal/textfile"
)

// The channels.
const (
	Webhook  = "webhook"
	Telegram = "telegram"
	Desktop  = "desktop"
	Command  = "command"
)

// Timeout bounds one Send.
const Timeout = 15 * time.Second

// Message is one event of a session. ID stays the same across retries, so that
// a receiver can drop repeats.
type Message struct {
	ID        string    `json:"id"`
	At        time.Time `json:"at"`
	SessionID string    `json:"sessionId"`
	Vendor    string    `json:"vendor"`
	Event     string    `json:"event"`
	Detail    string    `json:"detail,omitempty"`
	URL       string    `json:"url,omitempty"`
	Label     string    `json:"label,omitempty"`
}

// Error is a failed delivery.
type Error struct {
	RetryAfter time.Duration // the wait that the receiver asked for, if any
	Permanent  bool          // the same attempt would fail again
	Err        error
}

func (e *Error) Error() string { return fmt.Sprint(e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// Send delivers m over one of c's Channels. Its error is an *Error.
func (c Config) Send(ctx context.Context, channel string, m Message) error {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	err := c.deliver(ctx, channel, m)
	if err == nil {
		return nil
	}
	failure := &Error{}
	errors.As(err, &failure)
	// Only the redacted text is kept, since the chain of causes holds the URL.
	cause := errors.New(textfile.Printable(c.redact(err.Error())))
	if ctx.Err() != nil && !failure.Permanent {
		cause = fmt.Errorf("gave up waiting: %w", ctx.Err())
	}
	failure.Err = fmt.Errorf("%s notification: %w", channel, cause)
	return failure
}

func (c Config) deliver(ctx context.Context, channel string, m Message) error {
	if err := c.checkChannel(channel); err != nil {
		return permanent(err)
	}
	switch channel {
	case Webhook:
		return c.sendWebhook(ctx, m)
	case Telegram:
		return c.sendTelegram(ctx, m)
	case Desktop:
		return sendDesktop(ctx, m)
	default:
		return c.sendCommand(ctx, m)
	}
}

func permanent(err error) *Error { return &Error{Permanent: true, Err: err} }

func (m Message) title() string {
	return clip(textfile.Printable(strings.Join(strings.Fields("webai: "+m.Vendor+" "+m.Event+" "+m.Label), " ")), 200)
}

// body fits in limit by cutting the detail first, so that the id and link survive.
func (m Message) body(limit int) string {
	tail := ""
	if m.SessionID != "" {
		tail = "Session " + m.SessionID
	}
	tail = clip(textfile.Printable(strings.TrimSpace(tail+"\n"+m.URL)), limit/2)
	return strings.TrimSpace(clip(textfile.Printable(m.Detail), limit-width(tail)-1) + "\n" + tail)
}

// width counts UTF-16 units, the strictest sense of a limit in "characters".
func width(text string) int { return len(utf16.Encode([]rune(text))) }

func clip(text string, limit int) string {
	if width(text) <= limit {
		return text
	}
	for i, r := range text {
		if limit -= utf16.RuneLen(r); limit < 1 {
			return text[:i] + "…"
		}
	}
	return text
}
