package mcp

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/session"
)

const (
	// defaultWait is below the minute after which many hosts give a tool call up.
	defaultWait = 50 * time.Second
	// progressPause keeps a host that waits as long as there is progress from giving up on a model that thinks in silence.
	progressPause = 10 * time.Second
)

// waiting is a tool call's wait for a session.
type waiting struct {
	call    *mcp.CallToolRequest
	until   time.Time
	goal    func(session.State) bool
	options contract.Options
	// quiet leaves the progress to another wait of the same call, since its number must rise with each note.
	quiet bool
}

// wait returns the session once it has reached the goal, or as it stands when the time is up.
func (s *server) wait(ctx context.Context, now contract.Result, w waiting) contract.Result {
	if now.SessionID == "" {
		return now
	}
	limited, stop := context.WithDeadline(ctx, w.until)
	defer stop()
	if s.local != nil {
		return s.waitHere(ctx, limited, now, w)
	}
	if !w.goal(now.State) {
		s.follow(limited, now.SessionID, w)
	}
	return s.outcome(ctx, s.client.Show(ctx, now.SessionID), w.options)
}

// waitHere is wait for a session that this process has to drive.
func (s *server) waitHere(ctx, limited context.Context, now contract.Result, w waiting) contract.Result {
	if now.State.Final() {
		return s.outcome(ctx, now, w.options)
	}
	r := s.local.join(now.SessionID, w.options)
	following, stop := context.WithCancel(limited)
	defer stop()
	go func() {
		select {
		case <-r.done:
			stop()
		case <-following.Done():
		}
	}()
	if !w.goal(now.State) {
		s.follow(following, now.SessionID, w)
	}
	now = s.client.Show(ctx, now.SessionID)
	if now.State.Final() {
		<-following.Done() // The run may still be copying to the same folder.
	} else if r.ended() {
		s.local.forget(r)
		return r.result
	}
	return s.outcome(ctx, now, w.options)
}

// outcome holds an ended session to this call's options, which may not be those that it was driven with.
func (s *server) outcome(ctx context.Context, now contract.Result, options contract.Options) contract.Result {
	if !now.State.Final() {
		return now
	}
	return s.client.Poll(ctx, now.SessionID, options)
}

// follow passes a session's events on as progress, until it has reached the goal or ctx has ended.
// It drops errors of the store, which the read that comes after it meets and reports.
func (s *server) follow(ctx context.Context, id string, w waiting) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var known int64
	if past, _ := s.client.Events(ctx, id); len(past) > 0 {
		known = past[len(past)-1].Seq
	}
	token := w.call.Params.GetProgressToken()
	told := 0.0
	tell := func(news string) {
		told++
		if token != nil && !w.quiet && ctx.Err() == nil {
			// The id is in each, for a host that gives the call up.
			_ = w.call.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: told, Message: "session " + id + ": " + news})
		}
	}
	var after int64
	for ctx.Err() == nil {
		round, cancel := context.WithTimeout(ctx, progressPause)
		err := s.client.Follow(round, id, after, func(event session.Event) {
			after = event.Seq
			if after >= known {
				tell(strings.TrimSuffix(event.Event+": "+event.Detail, ": "))
			}
			if event.Event == string(session.Sent) && w.goal(session.Sent) {
				stop()
			}
		})
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			return
		}
		tell("still waiting")
	}
}
