package artifact

import (
	"context"
	"crypto/rand"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/session"
)

// Copy copies the images to a file and everything to a folder, each if it is named.
func (f *Files) Copy(ctx context.Context, files []session.Artifact, image, folder string) error {
	if err := f.CopyImages(ctx, files, image); err != nil || folder == "" {
		return err
	}
	return f.copyOut(ctx, files, folder)
}

// CopyImages writes the images to the file that the user named, and further ones beside it.
func (f *Files) CopyImages(ctx context.Context, artifacts []session.Artifact, target string) error {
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
		source, err := f.Intact(ctx, artifact)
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
func (f *Files) copyOut(ctx context.Context, files []session.Artifact, folder string) error {
	var moved []string
	first := min(len(files), 1)
	for at, file := range slices.Concat(files[first:], files[:first]) {
		source, err := f.Intact(ctx, file)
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
