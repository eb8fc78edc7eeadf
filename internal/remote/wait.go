package remote

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/api"
	"github.com/webai-cli/webai/internal/sofar"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

const (
	// A request returns at once when the session ends, and otherwise after a wait that grows between these, for progress.
	firstWait = 100 * time.Millisecond
	lastWait  = 2 * time.Second
	// grace is how much longer than the budget a caller waits.
	grace = 300 * time.Second
	// freshDoubt is above the service's longest pause between attempts.
	freshDoubt = 40 * time.Second
)

// Poll waits for a session's answer, and downloads its files.
func (c *Client) Poll(ctx context.Context, id string, options contract.Options) contract.Result {
	return c.handOver(ctx, sessionPath(id, "poll"), api.OptionsOf(withoutExtraction(options)), options)
}

// Resume fetches a late answer or missing files.
func (c *Client) Resume(ctx context.Context, id string, options contract.Options) contract.Result {
	return c.handOver(ctx, sessionPath(id, "resume"), api.OptionsOf(withoutExtraction(options)), options)
}

func (c *Client) handOver(ctx context.Context, path string, request any, options contract.Options) contract.Result {
	if err := options.Check(); err != nil {
		return contract.Failure(err)
	}
	result := c.result(ctx, http.MethodPost, path, request)
	result = c.await(ctx, result, options, session.State.Final)
	return c.receive(ctx, result, options).WithExtraction(options)
}

func (c *Client) await(ctx context.Context, result contract.Result, options contract.Options, goal func(session.State) bool) contract.Result {
	began := time.Now()
	pace := sofar.Kept(began)
	if options.Stream {
		pace = sofar.Live()
	}
	for wait := firstWait; result.State != "" && !goal(result.State); wait = min(wait*3/2, lastWait) {
		if options.OnProgress != nil {
			options.OnProgress(contract.Progress{SessionID: result.SessionID, State: result.State, Characters: result.Characters, Text: result.PartialText})
		}
		left := wait
		if options.Once || options.Wait > 0 {
			left = options.Wait - time.Since(began)
		} else if !result.Deadline.IsZero() && result.State != session.Saving {
			left = max(time.Until(result.Deadline)+grace, grace-time.Since(began))
		}
		if left <= 0 {
			return result.Failed(c.withPollHint(whyWaitEnded(result)))
		}
		// The text so far comes whole each time, so it is asked for at a pace.
		brief := pace.Left(time.Now()) > 0
		var latest contract.Result
		err := c.persist(ctx, options, func() error {
			latest = c.result(ctx, http.MethodGet, fmt.Sprintf("%s?wait=%dms&brief=%t", sessionPath(result.SessionID), min(wait, left).Milliseconds(), brief), nil)
			if latest.SessionID == "" {
				return latest.Err()
			}
			return nil
		})
		switch {
		case ctx.Err() != nil:
			return result.Failed(c.withPollHint(ledger.Fail(ledger.Interrupted, "interrupted; the service goes on with the session")))
		case ledger.Is(err, ledger.ServerUnreachable):
			return result.Failed(c.withPollHint(ledger.Fail(ledger.LivenessUnknown, "cannot tell how the session stands: %w", err)))
		case err != nil:
			return result.Failed(err)
		}
		if !brief {
			pace.Spend(time.Now(), len(latest.Prompt)+len(latest.PartialText))
		} else if !latest.State.Final() && latest.AnswerText == nil {
			latest.PartialText = result.PartialText
		}
		result = latest
		result.Prompt = ""
	}
	return result
}

// whyWaitEnded names the end of a wait by what the service last recorded.
func whyWaitEnded(result contract.Result) error {
	doubt := slices.IndexFunc(result.Observations, func(entry ledger.Entry) bool {
		return entry.Code == ledger.LivenessUnverified && time.Since(entry.Last) < freshDoubt
	})
	if doubt >= 0 && result.State != session.Queued {
		return ledger.Fail(ledger.LivenessUnknown, "the service cannot tell whether the tab is still open: %s", result.Observations[doubt].Detail)
	}
	return contract.WaitEnded(result.State)
}

// withPollHint tells how to go on with the session.
func (c *Client) withPollHint(err error) error {
	return ledger.ErrorOf(err, ledger.Internal).Hint("Do not send it again. Pick it up: webai poll --server %s --session ID", c.base)
}

// receive downloads a result's artifacts.
func (c *Client) receive(ctx context.Context, result contract.Result, options contract.Options) contract.Result {
	return c.local.Files.Receive(ctx, result, options, func(artifact session.Artifact, into io.Writer) error {
		if options.OnProgress != nil {
			options.OnProgress(contract.Progress{SessionID: result.SessionID, State: result.State, Characters: result.Characters, File: artifact.Label, Total: artifact.SizeBytes})
		}
		return c.exchange(ctx, http.MethodGet, sessionPath(result.SessionID, "artifacts", artifact.Label), nil, nil, func(content io.Reader) error {
			_, err := io.Copy(into, io.LimitReader(content, artifact.SizeBytes+1))
			return err
		})
	})
}
