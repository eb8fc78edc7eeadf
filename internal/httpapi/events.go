package httpapi

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/webai-cli/webai/session"
)

// keepAlive is well under the idle time at which proxies cut a stream.
const keepAlive = 15 * time.Second

// events streams a session's events until it has ended.
func (s *Server) events(w http.ResponseWriter, r *http.Request) error {
	follow, badFollow := boolParameter(r, "follow", true)
	seen, badID := wholeNumber("Last-Event-ID", r.Header.Get("Last-Event-ID"), 0)
	if err := cmp.Or(badFollow, badID); err != nil {
		return err
	}
	found := s.client.Show(r.Context(), r.PathValue("id"))
	if found.SessionID == "" {
		return found.Err()
	}
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no")
	control, after := http.NewResponseController(w), int64(seen)
	send := func(format string, args ...any) {
		_ = control.SetWriteDeadline(time.Now().Add(2 * keepAlive))
		fmt.Fprintf(w, format, args...)
		_ = control.Flush() // A failure ends the request's context.
	}
	ctx, done := s.untilDrain(r)
	defer done()
	for {
		send(": keep-alive\n\n")
		round, cancel := context.WithTimeout(ctx, keepAlive)
		if !follow {
			cancel() // Follow still makes one pass.
		}
		err := s.client.Follow(round, found.SessionID, after, func(event session.Event) {
			data, _ := json.Marshal(event)
			send("id: %d\ndata: %s\n\n", event.Seq, data)
			after = event.Seq
		})
		if cancel(); !errors.Is(err, context.DeadlineExceeded) {
			return nil
		}
	}
}
