package engine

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
func (c *Engine) Receive(ctx context.Context, result contract.Result, options contract.Options, fetch func(session.Artifact, io.Writer) error) contract.Result {
	files, names := slices.Clone(result.Artifacts), safefile.Names{}
	result.Artifacts = slices.Clone(files)
	var failure error
	for at := range files {
		file := &files[at]
		file.Path = path.Join(finalizer.Folder(safefile.CleanName(result.SessionID)), names.Take(safefile.CleanName(file.Label)))
		if fetch != nil && failure == nil {
			failure = c.download(ctx, *file, fetch)
		}
		if result.Artifacts[at].Path = ""; failure == nil {
			if _, err := os.Stat(c.local(*file)); err == nil {
				result.Artifacts[at].Path = c.local(*file)
			}
		}
	}
	if failure == nil {
		failure = c.copyImages(ctx, files, options.OutputImage)
	}
	if failure == nil && options.Out != "" {
		failure = c.copyOut(ctx, files, options.Out)
	}
	if failure != nil {
		result = result.Failed(ledger.ErrorOf(fmt.Errorf("the answer is saved on the server, but copying it failed: %w", failure), ledger.StoreWriteFailed))
	}
	return result
}

func (c *Engine) download(ctx context.Context, artifact session.Artifact, fetch func(session.Artifact, io.Writer) error) error {
	if _, err := c.intact(ctx, artifact); err == nil {
		return nil
	}
	_, err := safefile.Write(c.local(artifact), func(w io.Writer) error {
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
