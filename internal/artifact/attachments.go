package artifact

import (
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/webai-cli/webai/finalizer"
	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

func (f *Files) attachmentFolder(id string) string {
	return filepath.Join(f.Home, finalizer.Folder(id), "attachments")
}

// KeepAttachments copies the files that a queued session is to upload into its folder, and points it at the copies.
// The originals may then change, or go, while it waits for its turn.
func (f *Files) KeepAttachments(r *session.Record) error {
	for at := range r.Options.Attachments {
		attachment := &r.Options.Attachments[at]
		if attachment.Path == "" {
			continue
		}
		kept := filepath.Join(f.attachmentFolder(r.ID), strconv.Itoa(at))
		info, err := safefile.Write(kept, func(w io.Writer) error { return copyFile(w, attachment.Path) })
		if err != nil {
			return ledger.Fail(ledger.StoreWriteFailed, "keeping a copy of %s: %w", attachment.Path, err)
		}
		if info.SHA256 != attachment.SHA256 {
			return ledger.Fail(ledger.Invalid, "%s is still being written, so nothing was sent", attachment.Path).Hint("Wait until it is whole, then send again.")
		}
		attachment.Path = kept
	}
	return nil
}

// DropAttachments removes those copies. What it cannot remove goes when the session is deleted.
func (f *Files) DropAttachments(id string) {
	folder := f.attachmentFolder(id)
	_ = os.RemoveAll(folder)
	_ = os.Remove(filepath.Dir(folder)) // It goes only if nothing else is in it.
}
