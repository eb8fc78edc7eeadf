package mcp

import (
	"cmp"
	"context"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/session"
)

// defaultListed is small, since a list is spent from an agent's context.
const defaultListed = 20

func (s *server) addTools(protocol *mcp.Server) {
	sends := &mcp.ToolAnnotations{DestructiveHint: new(false)}
	repeatable := &mcp.ToolAnnotations{DestructiveHint: new(false), IdempotentHint: true}
	add(s, protocol, s.asker(session.State.Final), &mcp.Tool{
		Name: "ask", Title: "Ask a chat site", Annotations: sends,
		Description: "Send a prompt to a chat site in the user's browser, and return the answer. If it is not ready within wait, the result names the poll call to make. Do not ask again.",
	})
	add(s, protocol, s.asker(wasSent), &mcp.Tool{
		Name: "send", Title: "Send a prompt", Annotations: sends,
		Description: "Send a prompt, and return its session id once the site has taken it. The answer is saved in the background; get it with poll.",
	})
	add(s, protocol, s.poll, &mcp.Tool{
		Name: "poll", Title: "Get an answer", Annotations: repeatable,
		Description: "Wait for a session's answer and return it. Safe to repeat, also after a restart.",
	})
	add(s, protocol, s.resume, &mcp.Tool{
		Name: "resume", Title: "Fetch a late answer", Annotations: repeatable,
		Description: "Fetch the late answer or the missing files of a session that has ended, as a new session. Sends nothing.",
	})
	add(s, protocol, s.stop, &mcp.Tool{
		Name: "stop", Title: "Stop an answer", Annotations: &mcp.ToolAnnotations{IdempotentHint: true},
		Description: "Press the site's Stop and cancel the session for good. One that has ended is returned as it is.",
	})
	add(s, protocol, s.batch, &mcp.Tool{
		Name: "batch", Title: "Send many prompts", Annotations: repeatable,
		Description: "Hand over many prompts, each for a conversation of its own, and return their session ids in order. Get each answer with poll. Repeating the call sends only what never went out.",
	})
	add(s, protocol, s.list, &mcp.Tool{
		Name: "list_sessions", Title: "List sessions", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)},
		Description: "List sessions, newest first, without their answers.",
	})
}

type handler[Arguments any] func(context.Context, *mcp.CallToolRequest, Arguments) *mcp.CallToolResult

func add[Arguments any](s *server, protocol *mcp.Server, handle handler[Arguments], tool *mcp.Tool) {
	tool.InputSchema = schemaOf[Arguments](s.local != nil)
	mcp.AddTool(protocol, tool, func(ctx context.Context, call *mcp.CallToolRequest, arguments Arguments) (*mcp.CallToolResult, any, error) {
		return handle(ctx, call, arguments), nil, nil
	})
}

func (s *server) asker(goal func(session.State) bool) handler[askArguments] {
	return func(ctx context.Context, call *mcp.CallToolRequest, a askArguments) *mcp.CallToolResult {
		if a.DryRun {
			return s.dryRun(call, a.request())
		}
		w := waiting{call: call, until: deadline(a.Wait), goal: goal, options: a.options()}
		w.options.Out = a.Out
		return s.reply(call, s.wait(ctx, s.jobs.Submit(ctx, a.request(), w.options), w), a.Out)
	}
}

func (s *server) poll(ctx context.Context, call *mcp.CallToolRequest, a pollArguments) *mcp.CallToolResult {
	w := waiting{call: call, until: deadline(a.Wait), goal: session.State.Final, options: a.options()}
	return s.reply(call, s.wait(ctx, s.jobs.HandOff(ctx, a.SessionID, w.options), w), a.Out)
}

func (s *server) resume(ctx context.Context, call *mcp.CallToolRequest, a pollArguments) *mcp.CallToolResult {
	w := waiting{call: call, until: deadline(a.Wait), goal: session.State.Final, options: a.options()}
	return s.reply(call, s.wait(ctx, s.jobs.Resume(ctx, a.SessionID, w.options), w), a.Out)
}

func (s *server) stop(ctx context.Context, call *mcp.CallToolRequest, a sessionArguments) *mcp.CallToolResult {
	result := s.client.Stop(ctx, a.SessionID)
	if result.Error != nil && !result.State.Final() {
		// Not being able to tell is no error of a wait, but here it means that nothing was stopped.
		return toolResult(result, describe(result), true)
	}
	return s.reply(call, result, "")
}

func (s *server) list(ctx context.Context, call *mcp.CallToolRequest, a listArguments) *mcp.CallToolResult {
	found, err := s.client.Sessions(ctx, contract.Filter{
		Status: a.Status, Vendor: a.Vendor, Label: a.Label, Search: a.Search, Before: a.Before, Limit: cmp.Or(int(a.Limit), defaultListed), Brief: true,
	})
	if err != nil {
		return s.reply(call, contract.Failure(err), "")
	}
	list := listOf(found)
	return toolResult(list, cmp.Or(strings.Join(list.lines(), "\n"), "No session matches."), false)
}
