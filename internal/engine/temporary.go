package engine

import (
	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

// temporaryStart returns where a request starts, and whether that opens a temporary chat, as --temporary or its URL says.
func temporaryStart(profile *provider.Profile, q contract.Request, parent *session.Record) (url string, temporary bool, err error) {
	place, _ := profile.Locate(q.URL)
	switch {
	case profile.TemporaryURL() != "" && profile.MarksTemporary(q.URL) && place != provider.Conversation:
		return q.URL, true, nil
	case !q.Temporary:
		return q.URL, false, nil
	case profile.TemporaryURL() == "":
		return "", false, ledger.Fail(ledger.Invalid, "no temporary chat of %s is known, so nothing was sent", profile.Title).Hint("Leave out --temporary, or add [temporary] to its profile.")
	case parent != nil && parent.Nameless:
		return q.URL, false, nil // It carries on a chat that is temporary.
	case q.URL == "":
		return profile.TemporaryURL(), true, nil
	case profile.Temporary.Button != "" && q.URL == profile.HomeOf(q.URL):
		return q.URL, true, nil
	}
	return "", false, ledger.Fail(ledger.Invalid, "--temporary starts a chat of its own, and %s is not one", q.URL).Hint("Leave out --temporary, or --url and --session.")
}
