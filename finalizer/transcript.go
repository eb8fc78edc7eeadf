package finalizer

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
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

// Manifest lists a session's files, by their names, for the folder that holds them.
func Manifest(r *session.Record, files []session.Artifact, missing []string) string {
	listed := slices.Clone(files)
	for at := range listed {
		listed[at].Path, listed[at].Offer = listed[at].Label, ""
	}
	text, _ := json.MarshalIndent(struct {
		SessionID string             `json:"sessionId"`
		Vendor    string             `json:"vendor"`
		URL       string             `json:"url"`
		Artifacts []session.Artifact `json:"artifacts"`
		Missing   []string           `json:"missing"`
	}{r.ID, r.Vendor, r.URL, listed, missing}, "", "  ") // Strings and numbers always have a JSON form.
	return string(text) + "\n"
}

// writeIndex writes the transcript, the manifest and the site's own forms side by side. It returns the transcript, the files and the manifest.
func (s *Saver) writeIndex(ctx context.Context, r *session.Record, answer string, files []session.Artifact, missing ledger.Ledger) ([]session.Artifact, error) {
	text := Transcript(answer, r.Answer.Offers, files, missing.Warnings())
	sum := sha256.Sum256([]byte(text))
	written := append([]session.Artifact{{
		Kind: session.Transcript, Label: transcriptName, Path: ClaimFolder(r) + "/" + transcriptName,
		MimeType: typeOf(transcriptName, nil), SizeBytes: int64(len(text)), SHA256: hex.EncodeToString(sum[:]),
	}}, files...)

	var index *session.Artifact
	var writes errgroup.Group
	writes.Go(func() error {
		_, err := s.write(r, session.Offer{}, transcriptName, "", strings.NewReader(text))
		return err
	})
	writes.Go(func() (err error) {
		index, err = s.write(r, session.Offer{}, manifestName, "", strings.NewReader(Manifest(r, written, missing.Warnings())))
		return err
	})
	writes.Go(func() error { return s.writeForm(ctx, r, session.TurnText, turnName) })
	writes.Go(func() error { return s.writeForm(ctx, r, session.RecordText, recordName) })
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
