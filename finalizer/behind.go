package finalizer

import (
	"context"
	"time"

	"github.com/webai-cli/webai/provider"
)

const (
	// cardTime is how long a page that is behind a finished record may stand still.
	cardTime = 2 * time.Second
	// endWords is how many of the record's last words the page is searched for.
	endWords = 40
	// unseenCards is the unread part of an answer that was taken while the page was behind.
	unseenCards = "any files that only the page shows, since it never showed the end of the answer"
)

// pageIsBehind reports whether the page has yet to show the end of an answer whose files only it knows of.
func (w *Watcher) pageIsBehind() bool {
	recorded, turn := w.site.answer, w.look.Turn
	switch {
	case !recorded.OmitsFiles || recorded.Research != nil:
		return false
	case turn == nil || turn.Marker != provider.Finished:
		return true
	}
	// A link may be a citation, which the page draws with other words.
	end := wordingOf(link.ReplaceAllString(recorded.Text, " "))
	end = end[max(0, len(end)-endWords):]
	account := w.Profile.Layouts[w.look.Layout].Account(turn, w.Session.Record().Continued)
	lacking, _ := wordingOf(account.Prose + account.Beside).compare(end)
	return lacking >= clearlyMore
}

// awaitPage gives a page that is behind a moment to catch up, and then the session's one reload.
// It reports false once neither is left.
func (w *Watcher) awaitPage(ctx context.Context, page Page) (how next, waits bool, err error) {
	if left := cardTime - w.held(); left > 0 {
		return next{wait: left}, true, nil
	}
	if w.silence(page, false, time.Now()).mayReload {
		return next{}, true, w.reload(ctx, page)
	}
	return next{}, false, nil
}
