package mcp

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/option"
	"github.com/webai-cli/webai/ledger"
)

// maxBatch keeps the call short, and its result small enough for an agent to read.
const maxBatch = 100

// batchRequests keys each prompt by its content and not its place, so that a batch may be repeated with prompts added or removed.
func batchRequests(a option.Values) ([]contract.Request, error) {
	if len(a.Prompts) == 0 || len(a.Prompts) > maxBatch {
		return nil, ledger.Fail(ledger.Invalid, "a batch has 1 to %d prompts, and this one has %d", maxBatch, len(a.Prompts)).Hint("Hand over more in several calls.")
	}
	requests, seen := make([]contract.Request, len(a.Prompts)), map[string]int{}
	for at, prompt := range a.Prompts {
		seen[prompt]++
		q := a.Request
		q.Prompt = prompt
		identity := fmt.Appendf(nil, "%q %d", []string{q.IdempotencyKey, prompt, q.Vendor, q.Model, q.Effort, q.Tool, q.URL}, seen[prompt])
		requests[at] = q
		requests[at].IdempotencyKey = fmt.Sprintf("mcp-batch/%x", sha256.Sum256(identity))
	}
	return requests, nil
}

func (s *server) batch(ctx context.Context, call *mcp.CallToolRequest, a option.Values) *mcp.CallToolResult {
	requests, err := batchRequests(a)
	if err != nil {
		return s.reply(call, contract.Failure(err), "")
	}
	for at, request := range requests {
		if _, _, err := s.client.Vet(ctx, request, a.Options); err != nil {
			cause := ledger.ErrorOf(err, ledger.Invalid)
			return s.reply(call, contract.Failure(ledger.Fail(cause.Code, "prompt %d: %w; nothing was sent", at+1, err).Hint("%s", cause.RetryHint)), "")
		}
	}
	var taken []contract.Result
	for at, request := range requests {
		result := s.jobs.Submit(ctx, request, a.Options)
		if result.SessionID == "" {
			list := listOf(taken)
			list.OK, list.Error = false, result.Error
			refusal := fmt.Sprintf("Prompt %d and those after it were not taken. Repeating this call is safe.", at+1)
			return toolResult(list, strings.Join(append(list.lines(), refusal, describe(result)), "\n"), true)
		}
		taken = append(taken, result)
	}
	list := listOf(taken)
	first := max(0, slices.IndexFunc(taken, func(result contract.Result) bool { return !result.State.Final() }))
	list.Next = &nextCall{Tool: "poll", Arguments: map[string]any{"sessionId": taken[first].SessionID}}
	return toolResult(list, strings.Join(append(list.lines(), "Get each answer with poll.", list.Next.String()), "\n"), false)
}
