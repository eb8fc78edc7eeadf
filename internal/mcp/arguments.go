package mcp

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/webai-cli/webai/internal/option"
	"github.com/webai-cli/webai/ledger"
)

type sessionArguments struct {
	SessionID string `json:"sessionId" jsonschema:"A session's id, a unique prefix of it, last, or a label."`
}

type listArguments struct {
	Status string `json:"status,omitempty" jsonschema:"States, with commas: open, error, queued, sent, complete, failed, unconfirmed or cancelled."`
	Vendor string `json:"vendor,omitempty"`
	Label  string `json:"label,omitempty"`
	Search string `json:"search,omitempty" jsonschema:"Words, in any order, in the prompt, the answer or the label."`
	Before string `json:"before,omitempty" jsonschema:"Only sessions older than the one with this id."`
	Limit  uint16 `json:"limit,omitempty" jsonschema:"Default: 20."`
}

type handler[Arguments any] func(context.Context, *mcp.CallToolRequest, Arguments) *mcp.CallToolResult

// add offers a tool. The SDK refuses a call that does not fit its schema, which by default is that of Arguments.
func add[Arguments any](protocol *mcp.Server, handle handler[Arguments], tool *mcp.Tool) {
	mcp.AddTool(protocol, tool, func(ctx context.Context, call *mcp.CallToolRequest, arguments Arguments) (*mcp.CallToolResult, any, error) {
		return handle(ctx, call, arguments), nil, nil
	})
}

// addForm offers a tool whose arguments are options.
func (s *server) addForm(protocol *mcp.Server, form option.Form, handle handler[option.Values], tool *mcp.Tool) {
	tool.InputSchema = form.Schema(s.local != nil)
	add(protocol, func(ctx context.Context, call *mcp.CallToolRequest, arguments json.RawMessage) *mcp.CallToolResult {
		values, err := form.Decode(string(arguments), option.Values{Presets: s.client.Config().Presets})
		if err != nil {
			return s.refuse(call, ledger.Fail(ledger.Invalid, "%w", err))
		}
		return handle(ctx, call, values)
	}, tool)
}
