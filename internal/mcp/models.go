package mcp

import (
	"cmp"
	"context"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type modelsArguments struct {
	Vendor string `json:"vendor,omitempty" jsonschema:"The site. Default: the user's setting."`
}

func (s *server) models(ctx context.Context, call *mcp.CallToolRequest, a modelsArguments) *mcp.CallToolResult {
	models, err := s.client.Doctor().Models(ctx, a.Vendor)
	if err != nil {
		return s.refuse(call, err)
	}
	var lines []string
	for _, model := range models {
		line := model.Name() + ": " + strings.Join(model.Labels, ", ")
		if model.Checked {
			line += " (selected)"
		}
		if model.Locked {
			line += " (locked)"
		}
		lines = append(lines, line)
	}
	list := map[string]any{"ok": true, "vendor": cmp.Or(a.Vendor, s.client.Config().Vendor), "models": models}
	return toolResult(list, cmp.Or(strings.Join(lines, "\n"), "The site offers no choice of model."), false)
}
