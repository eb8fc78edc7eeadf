package provider

import (
	"slices"

	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// Nameless reports whether the site's conversations have no URL of their own.
func (p *Profile) Nameless() bool { return p.Conversation == "" }

// ShowsSession reports whether a look, made with the session's anchor, is of its conversation.
func (p *Profile) ShowsSession(look Look, r *session.Record) bool {
	if !r.Nameless {
		return p.Shows(look.URL, r.URL)
	}
	// The page may put an address that the profile does not know in place of the first. A third is another conversation's.
	addresses := len(slices.Compact(slices.Clone(look.Since)))
	return addresses > 0 && addresses <= 2 && p.Departure(look) == nil
}

// Departure says how the tab has left the nameless conversation of the anchor
// that the look was made with. It is nil if it has not, or if the look cannot tell.
func (p *Profile) Departure(look Look) *ledger.Error {
	place, _ := p.Locate(look.URL)
	switch {
	case look.URL == "":
		return nil
	case look.Since == nil:
		return p.Lost("its tab was reloaded or taken to another page").With("actualUrl", look.URL)
	case place == Conversation && !p.MarksTemporary(look.URL):
		return p.Lost("its tab now shows another conversation").With("actualUrl", look.URL)
	}
	return nil
}

// Lost says that a nameless conversation has gone for good, and why.
func (p *Profile) Lost(why string) *ledger.Error {
	return ledger.Fail(ledger.ConversationLost, "the conversation with %s has no URL to reopen it by, and %s", p.Title, why)
}
