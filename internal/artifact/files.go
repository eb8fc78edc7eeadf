// Package artifact finds, checks, copies and removes the files that sessions have saved.
package artifact

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/webai-cli/webai/finalizer"
	"github.com/webai-cli/webai/internal/blob"
	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// Files are the artifacts under one home folder.
type Files struct {
	Home string
	// Shared, in a fleet, gets a copy of each artifact before its session's commit, so that any node can serve it.
	Shared blob.Storage
}

// Path is where an artifact lies on this machine.
func (f *Files) Path(artifact session.Artifact) string {
	return filepath.Join(f.Home, filepath.FromSlash(artifact.Path))
}

// Open opens an artifact.
func (f *Files) Open(ctx context.Context, artifact session.Artifact) (*os.File, error) {
	local, err := f.onDisk(ctx, artifact)
	if err != nil {
		return nil, err
	}
	return os.Open(local)
}

// Remove deletes the files of a session.
func (f *Files) Remove(ctx context.Context, id string) error {
	folder := finalizer.Folder(id)
	if err := os.RemoveAll(filepath.Join(f.Home, folder)); err != nil || f.Shared == nil {
		return err
	}
	return f.Shared.Delete(ctx, folder+"/")
}

// onDisk returns the path of an artifact, after fetching it from the fleet's storage if another node saved it.
func (f *Files) onDisk(ctx context.Context, artifact session.Artifact) (string, error) {
	local := f.Path(artifact)
	_, err := os.Stat(local)
	if errors.Is(err, fs.ErrNotExist) && f.Shared != nil {
		_, err = safefile.Write(local, func(w io.Writer) error { return f.Shared.Get(ctx, artifact.Path, w) })
	}
	if err != nil {
		return "", ledger.Fail(ledger.ArtifactDamaged, "%s cannot be read: %w", artifact.Label, err)
	}
	return local, nil
}

// Intact is onDisk for a file that must also still have its hash.
func (f *Files) Intact(ctx context.Context, artifact session.Artifact) (string, error) {
	local, err := f.onDisk(ctx, artifact)
	if err != nil {
		return "", err
	}
	if info, err := safefile.Hash(local); err != nil {
		return "", ledger.Fail(ledger.ArtifactDamaged, "%s cannot be read: %w", artifact.Label, err)
	} else if info.SHA256 != artifact.SHA256 {
		return "", ledger.Fail(ledger.ArtifactDamaged, "%s has changed since it was saved", local)
	}
	return local, nil
}

// Mirror copies a session's files to the fleet's storage, before the commit says that they count.
func (f *Files) Mirror(ctx context.Context, files []session.Artifact) error {
	if f.Shared == nil {
		return nil
	}
	for _, artifact := range files {
		file, err := os.Open(f.Path(artifact))
		if err != nil {
			return err
		}
		if err := errors.Join(f.Shared.Put(ctx, artifact.Path, file), file.Close()); err != nil {
			return fmt.Errorf("storing %s: %w", path.Base(artifact.Path), err)
		}
	}
	return nil
}
