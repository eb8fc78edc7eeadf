package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/finalizer"
	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// deliver does for an ended session what the options of this call ask: it copies, and holds it to their requirements.
func (c *Engine) deliver(ctx context.Context, r *session.Record, options contract.Options) error {
	if !r.State.Final() || r.Answer == nil {
		return nil
	}
	err := c.copyImages(ctx, r.Artifacts, options.OutputImage)
	if out := cmp.Or(options.Out, r.Options.Out); err == nil && out != "" {
		err = c.copyOut(ctx, r.Artifacts, out)
	}
	if err != nil {
		return ledger.ErrorOf(fmt.Errorf("the answer is saved, but copying it failed: %w", err), ledger.StoreWriteFailed)
	}
	if failure := finalizer.Unmet(r, keep(options, session.Options{})); failure != nil && r.State == session.Complete {
		return failure
	}
	return nil
}

// onDisk returns the path of an artifact, after fetching it from the fleet's storage if another node saved it.
func (c *Engine) onDisk(ctx context.Context, artifact session.Artifact) (string, error) {
	local := c.local(artifact)
	_, err := os.Stat(local)
	if errors.Is(err, fs.ErrNotExist) && c.hooks.Storage != nil {
		_, err = safefile.Write(local, func(w io.Writer) error { return c.hooks.Storage.Get(ctx, artifact.Path, w) })
	}
	if err != nil {
		return "", ledger.Fail(ledger.ArtifactDamaged, "%s cannot be read: %w", artifact.Label, err)
	}
	return local, nil
}

// intact is onDisk for a file that must also still have its hash.
func (c *Engine) intact(ctx context.Context, artifact session.Artifact) (string, error) {
	local, err := c.onDisk(ctx, artifact)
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

// copyImages writes the images to the file that the user named, and further ones beside it.
func (c *Engine) copyImages(ctx context.Context, artifacts []session.Artifact, target string) error {
	count := 0
	for _, artifact := range artifacts {
		if artifact.Kind != session.Image || target == "" {
			continue
		}
		count++
		numbered := safefile.Numbered(target, count)
		if info, err := safefile.Hash(numbered); err == nil && info.SHA256 == artifact.SHA256 {
			continue
		}
		source, err := c.intact(ctx, artifact)
		if err != nil {
			return err
		}
		if _, err := safefile.Write(numbered, func(w io.Writer) error { return copyFile(w, source) }); err != nil {
			return err
		}
	}
	return nil
}

func copyFile(w io.Writer, source string) error {
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}

// copyOut copies the transcript, which is the first of the files, last: its links must follow a file that had to take another name.
func (c *Engine) copyOut(ctx context.Context, files []session.Artifact, folder string) error {
	var moved []string
	first := min(len(files), 1)
	for at, file := range slices.Concat(files[first:], files[:first]) {
		source, err := c.intact(ctx, file)
		if err == nil && at == len(files)-1 && len(moved) > 0 {
			source, err = relinked(source, strings.NewReplacer(moved...))
			defer func() { _ = os.Remove(source) }()
		}
		if err != nil {
			return err
		}
		copied, err := safefile.CopyNew(source, folder, path.Base(file.Path))
		if err != nil {
			return err
		}
		if name := filepath.Base(copied); name != file.Label {
			// A transcript spells a destination in one of two ways.
			for _, old := range []string{url.PathEscape(file.Label), (&url.URL{Path: file.Label}).String()} {
				moved = append(moved, "]("+old+")", "]("+url.PathEscape(name)+")")
			}
		}
	}
	return nil
}

// relinked writes a transcript with other links to a temporary file, and returns its path.
func relinked(transcript string, links *strings.Replacer) (string, error) {
	text, err := os.ReadFile(transcript)
	if err != nil {
		return "", err
	}
	target := filepath.Join(os.TempDir(), "webai-"+rand.Text()+".md")
	return target, os.WriteFile(target, []byte(links.Replace(string(text))), 0o600)
}

// mirror copies a session's files to the fleet's storage, before the commit says that they count.
func (c *Engine) mirror(ctx context.Context, files []session.Artifact) error {
	if c.hooks.Storage == nil {
		return nil
	}
	for _, artifact := range files {
		file, err := os.Open(c.local(artifact))
		if err != nil {
			return err
		}
		if err := errors.Join(c.hooks.Storage.Put(ctx, artifact.Path, file), file.Close()); err != nil {
			return fmt.Errorf("storing %s: %w", path.Base(artifact.Path), err)
		}
	}
	return nil
}

// OpenArtifact opens one of a session's saved files by its label.
func (c *Engine) OpenArtifact(ctx context.Context, id, label string) (*os.File, session.Artifact, error) {
	r, err := c.store.Find(ctx, id)
	if err != nil {
		return nil, session.Artifact{}, err
	}
	at := slices.IndexFunc(r.Artifacts, func(artifact session.Artifact) bool { return artifact.Label == label })
	if at < 0 {
		return nil, session.Artifact{}, ledger.Fail(ledger.SessionNotFound, "session %s has no artifact %q", r.ID, label).Hint("Its result lists the labels.")
	}
	local, err := c.onDisk(ctx, r.Artifacts[at])
	if err != nil {
		return nil, session.Artifact{}, err
	}
	file, err := os.Open(local)
	return file, r.Artifacts[at], err
}
