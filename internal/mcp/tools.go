package mcp

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/option"
	"github.com/webai-cli/webai/session"
)

// defaultListed is small, since a list is spent from an agent's context.
const defaultListed = 20

func (s *server) addTools(protocol *mcp.Server) {
	sends := &mcp.ToolAnnotations{DestructiveHint: new(false)}
	repeatable := &mcp.ToolAnnotations{DestructiveHint: new(false), IdempotentHint: true}
	s.addForm(protocol, option.MCPAsk, s.asker(session.State.Final), &mcp.Tool{
		Name: "ask", Title: "Ask a chat site", Annotations: sends,
		Description: "Send a prompt to a chat site in the user's browser, and return the answer. If it is not ready within wait, the result names the poll call to make. Do not ask again.",
	})
	s.addForm(protocol, option.MCPAsk, s.asker(session.State.PastSubmit), &mcp.Tool{
		Name: "send", Title: "Send a prompt", Annotations: sends,
		Description: "Send a prompt, and return its session id once the site has taken it. The answer is saved in the background; get it with poll.",
	})
	s.addForm(protocol, option.MCPPoll, s.poller(s.jobs.HandOff), &mcp.Tool{
		Name: "poll", Title: "Get an answer", Annotations: repeatable,
		Description: "Wait for the answer of one session or of several, and return it. A long answer comes in pages: follow next. Safe to repeat, also after a restart.",
	})
	s.addForm(protocol, option.MCPPoll, s.poller(s.jobs.Resume), &mcp.Tool{
		Name: "resume", Title: "Fetch a late answer", Annotations: repeatable,
		Description: "Fetch the late answer or the missing files of a session that has ended, as a new session. Sends nothing.",
	})
	add(protocol, s.stop, &mcp.Tool{
		Name: "stop", Title: "Stop an answer", Annotations: &mcp.ToolAnnotations{IdempotentHint: true},
		Description: "Press the site's Stop and cancel the session for good. One that has ended is returned as it is.",
	})
	s.addForm(protocol, option.MCPBatch, s.batch, &mcp.Tool{
		Name: "batch", Title: "Send many prompts", Annotations: repeatable,
		Description: "Hand over many prompts, each for a conversation of its own, and return their session ids in order. Get each answer with poll. Repeating the call sends only what never went out.",
	})
	add(protocol, s.models, &mcp.Tool{
		Name: "models", Title: "List models", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
		Description: "List the models that a site offers the user's account, by the names that the argument model takes. It opens a tab, and sends nothing.",
	})
	add(protocol, s.list, &mcp.Tool{
		Name: "list_sessions", Title: "List sessions", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)},
		Description: "List sessions, newest first, without their answers.",
	})
}

// newWaiting takes the wait out of the options: it bounds the tool call, and not the work on the session.
func newWaiting(call *mcp.CallToolRequest, goal func(session.State) bool, options contract.Options) waiting {
	until := time.Now()
	if !options.Once {
		until = until.Add(cmp.Or(options.Wait, defaultWait))
	}
	options.Wait = 0
	options.Once = false
	// The reply extracts, and names the same in its next call.
	options.Extract, options.Schema = "", ""
	return waiting{call: call, until: until, goal: goal, options: options}
}

func (s *server) asker(goal func(session.State) bool) handler[option.Values] {
	return func(ctx context.Context, call *mcp.CallToolRequest, v option.Values) *mcp.CallToolResult {
		if v.DryRun {
			return s.dryRun(call, v.Request)
		}
		if err := v.Options.Check(); err != nil {
			return s.refuse(call, err)
		}
		w := newWaiting(call, goal, v.Options)
		submitted := s.jobs.Submit(ctx, v.Request, w.options)
		return s.respond(call, s.wait(ctx, submitted, w), v)
	}
}

func (s *server) stop(ctx context.Context, call *mcp.CallToolRequest, a sessionArguments) *mcp.CallToolResult {
	result := s.client.Stop(ctx, a.SessionID)
	if result.Error != nil && !result.State.Final() {
		// Not being able to tell is no error of a wait, but here it means that nothing was stopped.
		result, _ = fit(result, 0, pageSize)
		return toolResult(result, describe(result), true)
	}
	return s.respond(call, result, option.Values{})
}

func (s *server) list(ctx context.Context, call *mcp.CallToolRequest, a listArguments) *mcp.CallToolResult {
	found, err := s.client.Sessions(ctx, contract.Filter{
		Status: a.Status, Vendor: a.Vendor, Label: a.Label, Search: a.Search, Before: a.Before, Limit: cmp.Or(int(a.Limit), defaultListed), Brief: true,
	})
	if err != nil {
		return s.refuse(call, err)
	}
	list := listOf(found)
	return toolResult(list, cmp.Or(strings.Join(list.lines(), "\n"), "No session matches."), false)
}
