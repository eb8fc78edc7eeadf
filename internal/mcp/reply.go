package mcp

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/option"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// linksSince is the first version of the protocol with resource links; an older host refuses a result that has one.
const linksSince = "2025-06-18"

// sessionReply is the result that the CLI and the routes give, with what an agent needs to go on.
type sessionReply struct {
	contract.Result
	Resources []string  `json:"resources,omitempty"` // the URIs of the artifacts, in their order
	Page      *page     `json:"page,omitempty"`
	Next      *nextCall `json:"next,omitempty"`
}

type nextCall struct {
	Tool      string         `json:"tool"`
	Arguments map[string]any `json:"arguments"`
}

func (n *nextCall) String() string {
	arguments, _ := json.Marshal(n.Arguments) // They are plain values.
	return fmt.Sprintf("Next: call %s with %s", n.Tool, arguments)
}

// carried returns the arguments of a call that its next one needs too.
func carried(v option.Values) map[string]any {
	arguments := map[string]any{}
	for name, value := range map[string]string{"out": v.Options.Out, "extract": v.Options.Extract, "schema": v.Options.Schema} {
		if value != "" {
			arguments[name] = value
		}
	}
	if v.Structured {
		arguments["structured"] = true
	}
	return arguments
}

// next is the call that may still bring the answer or the rest of it, or nil.
func (s *server) next(result contract.Result, shown *page, v option.Values) *nextCall {
	next := &nextCall{Tool: "poll", Arguments: carried(v)}
	next.Arguments["sessionId"] = result.SessionID
	switch {
	case shown != nil && shown.End < shown.Total:
		next.Arguments["offset"] = shown.End
	case result.State == session.Unconfirmed && result.URL != "":
		next.Tool = "resume"
	case result.SessionID == "" || result.State.Final():
		return nil
	case result.Status == contract.StatusTargetMismatch && s.local != nil:
		next.Arguments["navigate"] = true
	}
	return next
}

// present gives a result in so many bytes: as structured content, as the text of its answer, and as the text of how it stands.
func (s *server) present(result contract.Result, v option.Values, share int) (reply sessionReply, answer, standing string) {
	result = result.WithExtraction(v.Options)
	reply.Result, reply.Page = fit(result, v.Offset, share)
	reply.Next = s.next(result, reply.Page, v)
	answer = reply.Output()
	lines := []string{describe(reply.Result)}
	if shown := reply.Page; shown != nil {
		lines = append(lines, shown.String())
		if !v.Structured {
			answer, shown.Text = shown.Text, ""
			shown.Note = "The text is in a text block. If you see none, call poll with this offset and structured: true."
		}
	}
	for _, artifact := range result.Artifacts {
		uri := artifactURI(result.SessionID, artifact.Label)
		reply.Resources = append(reply.Resources, uri)
		if s.local != nil {
			uri = artifact.Path
		}
		lines = append(lines, fmt.Sprintf("Saved %s: %s", artifact.Kind, uri))
	}
	if reply.Next != nil {
		lines = append(lines, "Do not send the prompt again. "+reply.Next.String())
	}
	return reply, answer, strings.Join(lines, "\n")
}

// respond gives the answer in a block of its own, then how the session stands, then its files.
func (s *server) respond(call *mcp.CallToolRequest, result contract.Result, v option.Values) *mcp.CallToolResult {
	reply, answer, standing := s.present(result, v, pageSize)
	tool := toolResult(reply, standing, hasFailed(reply.Result))
	if answer != "" {
		tool.Content = append([]mcp.Content{&mcp.TextContent{Text: answer}}, tool.Content...)
	}
	if host := call.Session.InitializeParams(); host != nil && host.ProtocolVersion < linksSince {
		return tool
	}
	for at, artifact := range result.Artifacts {
		tool.Content = append(tool.Content, &mcp.ResourceLink{URI: reply.Resources[at], Name: artifact.Label, MIMEType: artifact.MimeType, Size: &artifact.SizeBytes})
	}
	return tool
}

// refuse is the reply to a call that has no session.
func (s *server) refuse(call *mcp.CallToolRequest, err error) *mcp.CallToolResult {
	return s.respond(call, contract.Failure(err), option.Values{})
}

func hasFailed(result contract.Result) bool { return !result.OK && !result.Recoverable }

func toolResult(structured any, text string, failed bool) *mcp.CallToolResult {
	return &mcp.CallToolResult{StructuredContent: structured, Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: failed}
}

// describe is a result for a host that shows its model only text.
func describe(result contract.Result) string {
	var lines []string
	if result.SessionID != "" {
		lines = append(lines, fmt.Sprintf("Session %s is %s.", result.SessionID, result.State))
		if !result.State.Final() && result.Error == nil {
			lines[0] += fmt.Sprintf(" It is not ready yet: %v.", contract.WaitEnded(result.State))
		}
	}
	if failure := result.Error; failure != nil {
		lines = append(lines, fmt.Sprintf("%s: %s", failure.Code, failure.Message), failure.RetryHint)
	}
	for _, warning := range result.Warnings {
		lines = append(lines, "Warning: "+warning)
	}
	if result.PartialText != "" {
		lines = append(lines, "Unfinished text, which is not the answer:", result.PartialText)
	}
	return strings.Join(lines, "\n")
}

type sessionList struct {
	OK       bool          `json:"ok"`
	Sessions []summary     `json:"sessions"`
	Error    *ledger.Error `json:"error,omitempty"`
	Next     *nextCall     `json:"next,omitempty"`
}

// summary is enough of a result to choose a session by.
type summary struct {
	SessionID string        `json:"sessionId"`
	State     session.State `json:"state"`
	Vendor    string        `json:"vendor"`
	Title     string        `json:"title"`
	Label     string        `json:"label,omitempty"`
	CreatedAt time.Time     `json:"createdAt"`
	ErrorCode ledger.Code   `json:"errorCode,omitempty"`
	Warnings  []string      `json:"warnings,omitempty"`
}

func listOf(results []contract.Result) sessionList {
	list := sessionList{OK: true, Sessions: make([]summary, len(results))}
	for at, r := range results {
		list.Sessions[at] = summary{SessionID: r.SessionID, State: r.State, Vendor: r.Vendor, Title: r.Title, Label: r.Label, CreatedAt: r.CreatedAt, Warnings: r.Warnings}
		if r.Error != nil {
			list.Sessions[at].ErrorCode = r.Error.Code
		}
	}
	return list
}

func (l sessionList) lines() (lines []string) {
	for _, s := range l.Sessions {
		lines = append(lines, fmt.Sprintf("%s %s %s %q", s.SessionID, s.State, s.Vendor, s.Title))
	}
	return lines
}
