package provider

import (
	"time"

	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// Plan refuses, without a browser, a choice that the profile has no way to
// make. It returns the default budget that the profile gives it, or 0.
func (p *Profile) Plan(want session.Choice) (time.Duration, error) {
	if want.Effort != "" || want.Tool != "" {
		return 0, ledger.Fail(ledger.ModelMismatch, "an effort or a tool is not supported on %s", p.Title)
	}
	return 0, nil
}
