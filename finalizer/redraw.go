package finalizer

import (
	"context"

	"github.com/webai-cli/webai/session"
)

// followRedraw moves the anchor to its prompt as the page now draws it, and reports whether it did.
func (w *Watcher) followRedraw(ctx context.Context) (bool, error) {
	prompt, err := w.Session.Text(ctx, session.PromptText)
	if err != nil || !w.look.Redraws(prompt) {
		return false, err
	}
	return true, w.Session.Update(ctx, func(r *session.Record) error {
		r.Anchor.Shown = w.look.InPlace.Shown
		return nil
	})
}
