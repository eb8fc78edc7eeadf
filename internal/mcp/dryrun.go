package mcp

import (
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/config"
)

type dryRunReply struct {
	OK     bool `json:"ok"`
	DryRun bool `json:"dryRun"`
	contract.Packing
	Attachments []string `json:"attachments,omitempty"`
}

func (s *server) dryRun(call *mcp.CallToolRequest, request contract.Request) *mcp.CallToolResult {
	request, packing, err := config.WithExcludes(s.client.Config(), request).Pack()
	if err != nil {
		return s.refuse(call, err)
	}
	lines := []string{fmt.Sprintf("Nothing was sent. The prompt and its context come to %d bytes, or about %d tokens.", packing.Bytes, packing.Tokens)}
	for _, file := range packing.Files {
		lines = append(lines, fmt.Sprintf("Context: %s (%d bytes)", file.Path, file.Bytes))
	}
	attached := request.Files
	for _, file := range request.Uploads {
		attached = append(attached, file.Name)
	}
	for _, path := range attached {
		lines = append(lines, "Attached: "+path)
	}
	for _, warning := range packing.Warnings {
		lines = append(lines, "Warning: "+warning)
	}
	return toolResult(dryRunReply{OK: true, DryRun: true, Packing: packing, Attachments: attached}, strings.Join(lines, "\n"), false)
}
