package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/batch"
	"github.com/webai-cli/webai/internal/option"
	"github.com/webai-cli/webai/ledger"
)

// maxBatch keeps the call short, and its result small enough for an agent to read.
const maxBatch = 100

func (s *server) batch(ctx context.Context, call *mcp.CallToolRequest, a option.Values) *mcp.CallToolResult {
	if len(a.Prompts) == 0 || len(a.Prompts) > maxBatch {
		err := ledger.Fail(ledger.Invalid, "a batch has 1 to %d prompts, and this one has %d", maxBatch, len(a.Prompts)).Hint("Hand over more in several calls.")
		return s.refuse(call, err)
	}
	items := batch.OfPrompts(a.Prompts, a.Request, a.Options)
	vet := func(item batch.Item) (bool, error) {
		_, repeat, err := s.client.Vet(ctx, item.Request, item.Options)
		return repeat, err
	}
	if _, err := batch.Check(ctx, items, vet, batch.Blame("prompt")); err != nil {
		return s.refuse(call, err)
	}
	var taken []contract.Result
	for _, item := range items {
		result := batch.Submit(ctx, item, s.jobs.Submit)
		if result.SessionID == "" {
			list := listOf(taken)
			list.OK = false
			list.Error = result.Error
			refusal := fmt.Sprintf("Prompt %d and those after it were not taken. Repeating this call is safe.", item.Place)
			return toolResult(list, strings.Join(append(list.lines(), refusal, describe(result)), "\n"), true)
		}
		taken = append(taken, result)
	}
	list := listOf(taken)
	first := max(0, slices.IndexFunc(taken, func(result contract.Result) bool { return !result.State.Final() }))
	list.Next = &nextCall{Tool: "poll", Arguments: map[string]any{"sessionId": taken[first].SessionID}}
	return toolResult(list, strings.Join(append(list.lines(), "Get each answer with poll.", list.Next.String()), "\n"), false)
}
