package finalizer

import (
	"context"

	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

// AcceptRecorded stores an answer that was read from the record by its prompt's id, with no page to witness it.
func AcceptRecorded(ctx context.Context, handle session.Handle, profile *provider.Profile, answer record.Answer) error {
	if answer.Status != record.Finished || answer.PageText {
		return ledger.Fail(ledger.Internal, "an answer that the record has as %s cannot be taken from it alone", answer.Status)
	}
	w := &Watcher{Session: handle, Profile: profile}
	w.site.answer = &answer
	_, err := w.accept(ctx, nil, doneByRecord)
	return err
}
