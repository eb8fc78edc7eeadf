package artifact

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path"
	"slices"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/finalizer"
	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// Receive makes the result of a service on another machine a local one: it fetches
// its artifacts into the home folder, and copies them as Out and OutputImage ask.
// An artifact that is not here has no path, as when fetch is nil. It does not touch the store.
func (f *Files) Receive(ctx context.Context, result contract.Result, options contract.Options, fetch func(session.Artifact, io.Writer) error) contract.Result {
	var taken safefile.Names
	files := slices.Clone(result.Artifacts)
	result.Artifacts = slices.Clone(files)
	var failure error
	for at := range files {
		file := &files[at]
		file.Path = path.Join(finalizer.Folder(safefile.CleanName(result.SessionID)), taken.Take(safefile.CleanName(file.Label)))
		if fetch != nil && failure == nil {
			failure = f.download(ctx, *file, fetch)
		}
		result.Artifacts[at].Path = ""
		if _, err := os.Stat(f.Path(*file)); err == nil && failure == nil {
			result.Artifacts[at].Path = f.Path(*file)
		}
	}
	if failure == nil {
		failure = f.Copy(ctx, files, options.OutputImage, options.Out)
	}
	if failure != nil {
		result = result.Failed(ledger.ErrorOf(fmt.Errorf("the answer is saved on the server, but copying it failed: %w", failure), ledger.StoreWriteFailed))
	}
	return result
}

func (f *Files) download(ctx context.Context, artifact session.Artifact, fetch func(session.Artifact, io.Writer) error) error {
	if _, err := f.Intact(ctx, artifact); err == nil {
		return nil
	}
	_, err := safefile.Write(f.Path(artifact), func(w io.Writer) error {
		sum := sha256.New()
		if err := fetch(artifact, io.MultiWriter(w, sum)); err != nil {
			return err
		} else if hex.EncodeToString(sum.Sum(nil)) != artifact.SHA256 {
			return ledger.Fail(ledger.ArtifactDamaged, "%s did not arrive as it was saved", artifact.Label).Hint("Try again, or run webai sessions verify on the server.")
		}
		return nil
	})
	return err
}
