package finalizer

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

const (
	transcriptName = "transcript.md"
	manifestName   = "manifest.json"
)

// manifest lists the files beside it. Their paths are their names.
type manifest struct {
	SessionID string             `json:"sessionId"`
	Vendor    string             `json:"vendor"`
	URL       string             `json:"url"`
	Artifacts []session.Artifact `json:"artifacts"`
	Missing   []string           `json:"missing"`
}

// writeIndex writes the transcript and the manifest side by side. It returns the transcript, the files and the manifest.
func (s *Saver) writeIndex(ctx context.Context, r *session.Record, files []session.Artifact, missing ledger.Ledger) ([]session.Artifact, error) {
	answer, err := s.Session.Text(ctx, session.AnswerText)
	if err != nil {
		return nil, err
	}
	text := Transcript(answer, r.Answer.Offers, files, missing.Warnings())
	sum := sha256.Sum256([]byte(text))
	written := append([]session.Artifact{{
		Kind: session.Transcript, Label: transcriptName, Path: ClaimFolder(r) + "/" + transcriptName,
		MimeType: typeOf(transcriptName, nil), SizeBytes: int64(len(text)), SHA256: hex.EncodeToString(sum[:]),
	}}, files...)

	listed := manifest{SessionID: r.ID, Vendor: r.Vendor, URL: r.URL, Missing: missing.Warnings()}
	for _, artifact := range written {
		artifact.Path, artifact.Offer = artifact.Label, ""
		listed.Artifacts = append(listed.Artifacts, artifact)
	}
	encoded, err := json.MarshalIndent(listed, "", "  ")
	if err != nil {
		return nil, err
	}
	var index *session.Artifact
	var writes errgroup.Group
	writes.Go(func() error {
		_, err := s.write(r, session.Offer{}, transcriptName, "", strings.NewReader(text))
		return err
	})
	writes.Go(func() (err error) {
		index, err = s.write(r, session.Offer{}, manifestName, "", bytes.NewReader(append(encoded, '\n')))
		return err
	})
	if err := writes.Wait(); err != nil {
		return nil, err
	}
	return append(written, *index), nil
}

// Transcript is the answer with its links led to the saved files, followed by those that it does not link to and those that are missing.
func Transcript(answer string, offers []session.Offer, files []session.Artifact, missing []string) string {
	links, saved := map[string]string{}, map[string]string{}
	for _, offer := range offers {
		saved[offer.Key()] = offer.Link
	}
	var rest []string
	escape := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "<", `\<`, "`", "\\`")
	for _, file := range files {
		link := fmt.Sprintf("[%s](%s)", escape.Replace(file.Label), url.PathEscape(file.Label))
		switch {
		case saved[file.Offer] != "":
			links[saved[file.Offer]] = file.Label
		case file.Kind == session.Image:
			rest = append(rest, "!"+link)
		default:
			rest = append(rest, "Saved: "+link)
		}
	}
	for _, warning := range missing {
		rest = append(rest, "Not saved: "+escape.Replace(warning))
	}
	if len(links) > 0 {
		answer = record.Relink(answer, links)
	}
	if answer != "" {
		rest = append([]string{answer}, rest...)
	}
	return strings.TrimSuffix(strings.Join(rest, "\n\n"), "\n") + "\n"
}
