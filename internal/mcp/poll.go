package mcp

import (
	"context"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/gather"
	"github.com/webai-cli/webai/internal/option"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// maxPolled leaves each session's share of a reply room for a short answer.
const maxPolled = 20

// poller serves a tool that hands sessions to the jobs, and waits for their end.
func (s *server) poller(handOver func(context.Context, string, contract.Options) contract.Result) handler[option.Values] {
	return func(ctx context.Context, call *mcp.CallToolRequest, v option.Values) *mcp.CallToolResult {
		if err := checkPoll(v); err != nil {
			return s.refuse(call, err)
		}
		poll := func(id string, options contract.Options) contract.Result {
			w := newWaiting(call, session.State.Final, options)
			w.quiet = id != v.SessionID && id != v.SessionIDs[0]
			return s.wait(ctx, handOver(ctx, id, w.options), w)
		}
		if len(v.SessionIDs) == 0 {
			return s.respond(call, poll(v.SessionID, v.Options), v)
		}
		results := gather.Results(len(v.SessionIDs), nil, func(at int) contract.Result {
			return poll(v.SessionIDs[at], v.Options.Apart(v.SessionIDs[at]))
		})
		return s.replyAll(results, v)
	}
}

func checkPoll(v option.Values) error {
	switch {
	case (v.SessionID == "") == (len(v.SessionIDs) == 0):
		return ledger.Fail(ledger.Invalid, "give either sessionId or sessionIds")
	case len(v.SessionIDs) > maxPolled:
		return ledger.Fail(ledger.Invalid, "a call takes up to %d sessions, and this one names %d", maxPolled, len(v.SessionIDs)).Hint("Ask for the rest in another call.")
	case len(v.SessionIDs) > 0 && v.Offset != 0:
		return ledger.Fail(ledger.Invalid, "an offset is of one answer").Hint("Name that session in sessionId.")
	}
	return v.Options.Check()
}

// replyAll gives each session an equal share of one reply. Its own next is the call for those that are still open.
func (s *server) replyAll(results []contract.Result, v option.Values) *mcp.CallToolResult {
	all := struct {
		OK      bool           `json:"ok"`
		Results []sessionReply `json:"results"`
		Next    *nextCall      `json:"next,omitempty"`
	}{OK: !slices.ContainsFunc(results, func(r contract.Result) bool { return !r.OK })}
	tool := &mcp.CallToolResult{IsError: !slices.ContainsFunc(results, func(r contract.Result) bool { return !hasFailed(r) })}
	var open []string
	for at, result := range results {
		one := v
		one.Options = v.Options.Apart(v.SessionIDs[at])
		result.Observations = nil
		// Half of the reply is left for how the sessions stand.
		reply, answer, standing := s.present(result, one, pageSize/2/len(results))
		all.Results = append(all.Results, reply)
		tool.Content = append(tool.Content, &mcp.TextContent{Text: standing})
		if answer != "" {
			tool.Content = append(tool.Content, &mcp.TextContent{Text: answer})
		}
		if result.SessionID != "" && !result.State.Final() {
			open = append(open, result.SessionID)
		}
	}
	if len(open) > 0 {
		all.Next = &nextCall{Tool: "poll", Arguments: carried(v)}
		all.Next.Arguments["sessionIds"] = open
		tool.Content = append(tool.Content, &mcp.TextContent{Text: "For all that are still open: " + all.Next.String()})
	}
	tool.StructuredContent = all
	return tool
}
