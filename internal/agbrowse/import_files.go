package agbrowse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/finalizer"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

const transcriptName, manifestName = "transcript.md", "manifest.json"

func hasImage(old Session) bool {
	return slices.ContainsFunc(old.Artifacts, func(a Artifact) bool { return a.Kind == "image" })
}

// importFiles lays a session's folder out as the finalizer does. A file that is missing stays on offer, so that Resume fetches it.
func (i Importer) importFiles(ctx context.Context, source *Store, old Session, r *session.Record, answer string, entry *contract.Imported) error {
	if r.Answer == nil && len(old.Artifacts) == 0 {
		return nil
	}
	var names safefile.Names
	names.Take(transcriptName)
	names.Take(manifestName)
	var files []session.Artifact
	for _, artifact := range old.Artifacts {
		offer := session.Offer{Kind: session.File, Name: safefile.CleanName(path.Base(strings.ReplaceAll(artifact.Path, `\`, "/")))}
		switch artifact.Kind {
		case "image":
			offer.Kind = session.Image
		case "transcript":
			offer.Kind, offer.Name = session.Transcript, "agbrowse-"+offer.Name
		}
		offer.Name = names.Take(offer.Name)
		if r.Answer != nil && offer.Kind != session.Transcript && artifact.Kind != "diagnostics" {
			r.Answer.Offers = append(r.Answer.Offers, offer)
		}
		saved, problem, err := i.importFile(source, old.ID, artifact, r, offer)
		if err != nil {
			return err
		} else if problem == nil {
			files = append(files, saved)
			continue
		}
		detail := fmt.Sprintf("%s: %v", artifact.Path, problem)
		entry.Problems = append(entry.Problems, detail)
		r.Observe(clock.Wall(), ledger.FileSaveFailed, detail)
	}
	linked := slices.DeleteFunc(slices.Clone(files), func(file session.Artifact) bool { return file.Kind == session.Transcript })
	text := finalizer.Transcript(answer, nil, linked, r.Ledger.Warnings())
	transcript, err := i.saveImport(r, session.Transcript, transcriptName, "text/markdown", strings.NewReader(text))
	if err != nil {
		return err
	}
	r.Artifacts = append([]session.Artifact{transcript}, files...)
	manifest, err := i.saveImport(r, session.File, manifestName, "application/json", strings.NewReader(finalizer.Manifest(r, r.Artifacts, r.Ledger.Warnings())))
	if err != nil {
		return err
	}
	return i.Files.Mirror(ctx, append(slices.Clip(r.Artifacts), manifest))
}

// importFile tells a problem with agbrowse's file from a failure to write ours.
func (i Importer) importFile(source *Store, id string, old Artifact, r *session.Record, offer session.Offer) (saved session.Artifact, problem, err error) {
	file, problem := source.Open(id, old)
	if problem != nil {
		return saved, problem, nil
	}
	defer file.Close()
	if saved, err = i.saveImport(r, offer.Kind, offer.Name, old.MimeType, file); err != nil {
		return saved, nil, err
	}
	switch hash := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(old.SHA256)), "sha256:"); {
	case hash != "" && hash != saved.SHA256:
		problem = errors.New("it no longer has the hash that agbrowse recorded")
	case hash == "" && old.SizeBytes != nil && *old.SizeBytes != saved.SizeBytes:
		problem = fmt.Errorf("it has %d bytes, where agbrowse recorded %d", saved.SizeBytes, *old.SizeBytes)
	default:
		saved.Offer = offer.Key()
		return saved, nil, nil
	}
	return saved, problem, os.Remove(i.Files.Path(saved))
}

func (i Importer) saveImport(r *session.Record, kind session.Kind, name, mimeType string, content io.Reader) (session.Artifact, error) {
	artifact := session.Artifact{Kind: kind, Label: name, Path: finalizer.ClaimFolder(r) + "/" + name}
	info, err := safefile.Write(i.Files.Path(artifact), func(w io.Writer) error {
		_, err := io.Copy(w, content)
		return err
	})
	artifact.MimeType, _, _ = strings.Cut(cmp.Or(ledger.Line(mimeType), http.DetectContentType(info.Head)), ";")
	artifact.SizeBytes, artifact.SHA256 = info.Size, info.SHA256
	return artifact, err
}
