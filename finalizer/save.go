package finalizer

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

const (
	downloadsAtOnce = 3
	// claimPrefix begins the name of the folder that the holder of one claim writes to.
	claimPrefix = "files-"
)

// Fetcher is what saving needs of a site in a tab.
type Fetcher interface {
	Download(ctx context.Context, conversation string, offer session.Offer) (*cdp.Response, error)
	ReadCard(ctx context.Context, anchor session.Anchor, card int) (string, error)
	Archive(ctx context.Context, conversation string) error
}

// Saver saves the files of a session whose answer is stored, and commits it.
type Saver struct {
	Session session.Handle
	Home    string
	// Page returns a usable tab, finding it anew if the last one was lost. It is
	// called only if something is to be fetched, and by several goroutines.
	Page func(ctx context.Context) (Fetcher, error)
	// Earlier are files saved for a predecessor, which need not be fetched again.
	Earlier []session.Artifact
	// Progress is told the bytes so far of each download; total is -1 if it is not known.
	Progress func(name string, bytes, total int64)
	// Saved is given all that was written, the manifest last, before the commit.
	Saved func(ctx context.Context, files []session.Artifact) error
}

// Folder is where a session's files lie, relative to the home folder.
func Folder(id string) string { return "sessions/" + id }

// ClaimFolder is where the holder of the session's present claim writes, relative to the home folder.
func ClaimFolder(r *session.Record) string {
	return Folder(r.ID) + "/" + claimPrefix + strconv.FormatInt(r.Claim.Token, 10)
}

// outcome is an offer settled: saved, or visibly missing.
type outcome struct {
	artifact *session.Artifact
	missing  ledger.Code
	cause    string
	caveats  []ledger.Entry // about a file that is saved
}

// Run settles every offer, writes the transcript and the manifest, and ends the
// session. After an error the session is still open, and Run can be repeated.
func (s *Saver) Run(ctx context.Context) error {
	r := s.Session.Record()
	s.removeOlder(r)
	outcomes, err := s.saveOffers(ctx, r)
	if err != nil {
		return err
	}
	var artifacts []session.Artifact
	var notes ledger.Ledger
	var caveats []ledger.Entry
	for _, o := range outcomes {
		caveats = append(caveats, o.caveats...)
		if o.artifact != nil {
			artifacts = append(artifacts, *o.artifact)
		} else {
			notes.Record(s.Session.Now().Wall, o.missing, o.cause)
		}
	}
	answer, err := s.Session.Text(ctx, session.AnswerText)
	if err != nil {
		return err
	}
	written, err := s.writeIndex(ctx, r, answer, artifacts, slices.Concat(notes, unreadIn(r.Ledger), unreadIn(caveats)))
	if err == nil && s.Saved != nil {
		err = s.Saved(ctx, written)
	}
	if err != nil {
		return ledger.ErrorOf(fmt.Errorf("saving the answer: %w", err), ledger.StoreWriteFailed)
	}
	if r.Options.Archive {
		if err := s.archive(ctx, r, len(notes)); err != nil {
			notes.Record(s.Session.Now().Wall, ledger.ArchiveFailed, err.Error())
		}
	}
	return s.Session.Update(ctx, func(r *session.Record) error {
		now := s.Session.Now()
		for _, note := range slices.Concat(notes, caveats) {
			r.Observe(now.Wall, note.Code, note.Detail)
		}
		r.Artifacts = written[:len(written)-1]
		if failure := Unmet(r, r.Options); failure != nil {
			return r.End(session.Failed, now, failure)
		}
		if strings.TrimSpace(answer) == "" && len(artifacts) == 0 {
			return r.End(session.Failed, now, ledger.Fail(ledger.FileArtifact, "the answer has no text, and none of its files could be saved"))
		}
		// The files hold them now, and only a session that failed is taken up again.
		r.SetText(session.TurnText, "")
		r.SetText(session.RecordText, "")
		return r.Move(session.Complete, now)
	})
}

func unreadIn(entries ledger.Ledger) ledger.Ledger {
	return slices.DeleteFunc(slices.Clone(entries), func(entry ledger.Entry) bool { return entry.Code != ledger.PartUnread })
}

func (s *Saver) archive(ctx context.Context, r *session.Record, missing int) error {
	if missing > 0 {
		return fmt.Errorf("it was left in place, since %d of its files are not saved", missing)
	}
	page, err := s.Page(ctx)
	if err != nil {
		return err
	}
	return page.Archive(ctx, r.URL)
}

// removeOlder clears what the holders of earlier claims left. It never counted, and they can no longer commit.
func (s *Saver) removeOlder(r *session.Record) {
	folder := filepath.Join(s.Home, Folder(r.ID))
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if token, err := strconv.ParseInt(strings.TrimPrefix(entry.Name(), claimPrefix), 10, 64); err == nil && token < r.Claim.Token {
			_ = os.RemoveAll(filepath.Join(folder, entry.Name()))
		}
	}
}

// saveOffers gives out the names beforehand, so that they are the same on every attempt.
func (s *Saver) saveOffers(ctx context.Context, r *session.Record) ([]outcome, error) {
	var names safefile.Names
	names.Take(transcriptName)
	names.Take(manifestName)
	names.Take(turnName)
	names.Take(recordName)
	offers := r.Answer.Offers
	labels, images := make([]string, len(offers)), 0
	for at, offer := range offers {
		if offer.Kind != session.Image {
			labels[at] = names.Take(safefile.CleanName(offer.Name))
		}
	}
	for at, offer := range offers {
		// An image gets its ending from its bytes, so its stem must be free whatever that is.
		for offer.Kind == session.Image && labels[at] == "" {
			images++
			stem := "image-" + strconv.Itoa(images)
			if !slices.ContainsFunc(labels, func(label string) bool { return strings.HasPrefix(strings.ToLower(label), stem+".") }) {
				labels[at] = stem
			}
		}
	}
	outcomes := make([]outcome, len(offers))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(downloadsAtOnce)
	for at, offer := range offers {
		group.Go(func() (err error) {
			outcomes[at], err = s.saveOffer(ctx, r, offer, labels[at])
			return err
		})
	}
	return outcomes, group.Wait()
}

// Missing counts the offers of an answer that are not saved.
func Missing(r *session.Record) (count int) {
	for _, offer := range r.Answer.Offers {
		if !saved(r, offer) {
			count++
		}
	}
	return count
}

func saved(r *session.Record, offer session.Offer) bool {
	return slices.ContainsFunc(r.Artifacts, func(a session.Artifact) bool { return a.Offer == offer.Key() })
}

// Unmet says which of the options' requirements the session's saved files do not meet, or is nil.
func Unmet(r *session.Record, options session.Options) *ledger.Error {
	offered, missing := map[session.Kind]int{}, map[session.Kind]int{}
	for _, offer := range r.Answer.Offers {
		offered[offer.Kind]++
		if !saved(r, offer) {
			missing[offer.Kind]++
		}
	}
	switch wantImage, lost := options.RequireImage, missing[session.File]+missing[session.Image]; {
	case wantImage && offered[session.Image] == 0:
		return ledger.Fail(ledger.ImageOutput, "an image was required, and the answer has none").Hint("Read the answer, and ask again.")
	case wantImage && missing[session.Image] > 0:
		return ledger.Fail(ledger.ImageOutput, "%d of the answer's %d images could not be saved", missing[session.Image], offered[session.Image])
	case options.RequireFiles && offered[session.File] == 0:
		return ledger.Fail(ledger.FileArtifact, "a file was required, and the answer offers none").Hint("Read the answer, and ask again.")
	case options.RequireFiles && lost > 0:
		return ledger.Fail(ledger.FileArtifact, "%d of the answer's %d files could not be saved", lost, offered[session.File]+offered[session.Image])
	}
	return nil
}
