// Package api holds the bodies that the service and its client share, besides the forms of package option.
package api

import (
	"encoding/json"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/option"
)

// Batch asks for many sessions, each in the form [option.HTTPPrompt].
type Batch struct {
	Requests []json.RawMessage `json:"requests"`
}

// Extension adds to a session's budget.
type Extension struct {
	By contract.Duration `json:"by"`
}

// Results is the reply to a batch, or to a prompt for several sites.
type Results struct {
	OK      bool              `json:"ok"`
	Results []contract.Result `json:"results"`
}

// Sessions is the reply to a listing.
type Sessions struct {
	OK       bool              `json:"ok"`
	Sessions []contract.Result `json:"sessions"`
}

// OptionsOf is the body of a poll or a resume.
func OptionsOf(options contract.Options) map[string]any {
	return option.HTTPPoll.Encode(option.Values{Options: options})
}
