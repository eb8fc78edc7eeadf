package finalizer

import (
	"time"

	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

// newChatTime is how long a tab must sit on an empty new chat before that counts as the user's doing.
const newChatTime = 8 * time.Second

// Verdict says whether a tab shows the session's conversation.
type Verdict int

// Unknown is the zero value, so that a read that failed or was empty verifies nothing.
const (
	Unknown Verdict = iota
	Verified
	Mismatch
)

// identity judges the present look. The reason is for Unknown.
func (w *Watcher) identity(r *session.Record) (verdict Verdict, reason string) {
	switch {
	case !r.Nameless:
		return identify(w.Profile, w.look, r.URL, w.held())
	case w.look.Wall == provider.WallLogin || w.look.Wall == provider.WallChallenge:
		return Unknown, "the tab shows a " + string(w.look.Wall) + " page"
	case !w.Profile.ShowsSession(w.look, r):
		return Unknown, "the tab's address has changed, and the profile has no conversation pattern that knows it"
	}
	return Verified, ""
}

// lostConversation says why a nameless conversation can never be seen again, if the present look shows that.
func (w *Watcher) lostConversation(r *session.Record) *ledger.Error {
	if !r.Nameless {
		return nil
	}
	if r.State == session.Sent && w.look.Composer && w.look.Turns == 0 && w.look.Since != nil && w.held() >= newChatTime {
		return w.Profile.Lost("its tab now shows an empty chat")
	}
	return w.Profile.Departure(w.look)
}

// identify judges a look that has been the same for the given time. The reason is for Unknown.
func identify(profile *provider.Profile, look provider.Look, conversation string, held time.Duration) (verdict Verdict, reason string) {
	place, _ := profile.Locate(look.URL)
	switch {
	case place == provider.Nowhere:
		return Unknown, "the tab shows no page"
	case look.Wall == provider.WallLogin || look.Wall == provider.WallChallenge:
		return Unknown, "the tab shows a " + string(look.Wall) + " page"
	case profile.Shows(look.URL, conversation):
		return Verified, ""
	case !look.Loaded:
		return Unknown, "the page is still loading"
	case place == provider.Elsewhere:
		return Mismatch, ""
	case conversation == "":
		return Unknown, "the conversation has no lasting URL yet"
	case place == provider.Passing && (!look.Composer || look.Turns > 0 || held < newChatTime):
		return Unknown, "the tab has a passing URL"
	}
	return Mismatch, ""
}
