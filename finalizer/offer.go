package finalizer

import (
	"bytes"
	"context"
	"errors"
	"strings"

	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

// copyEnding marks an image that was drawn anew from the page.
const copyEnding = ".copy.png"

// viewer is a Fetcher that can also give what the page shows and has no address for.
type viewer interface {
	ReadDocument(ctx context.Context, anchor session.Anchor, card int) (text string, unread []string, err error)
	CopyImage(ctx context.Context, address string) ([]byte, error)
}

var _ viewer = (*provider.Page)(nil)

// saveOffer settles an offer by the way that fits it, and says where the file may not be the site's own.
func (s *Saver) saveOffer(ctx context.Context, r *session.Record, offer session.Offer, label string) (outcome, error) {
	if offer.Document {
		return s.saveDocument(ctx, r, offer, label)
	}
	if offer.Kind == session.Image && strings.HasPrefix(offer.URL, "blob:") {
		if o, saved := s.saveBlob(ctx, r, offer, label); saved {
			return o, nil
		}
	}
	o, err := s.settle(ctx, r, offer, label)
	if o.artifact != nil && offer.Guessed {
		o.caveats = append(o.caveats, ledger.Entry{Code: ledger.FileGuessed, Detail: label + ": fetched as " + offer.Path})
	}
	return o, err
}

func (s *Saver) viewer(ctx context.Context) (viewer, error) {
	page, err := s.Page(ctx)
	if err != nil {
		return nil, err
	}
	if view, ok := page.(viewer); ok {
		return view, nil
	}
	return nil, provider.ErrNoWay
}

// saveBlob tries a blob once, since one that is revoked stays so, and then copies what the page shows.
// Where both fail, settle finds out why.
func (s *Saver) saveBlob(ctx context.Context, r *session.Record, offer session.Offer, label string) (o outcome, saved bool) {
	artifact := s.reuse(r, offer)
	if artifact == nil {
		artifact = s.fetchOrCopy(ctx, r, offer, label)
	}
	if artifact != nil && strings.HasSuffix(artifact.Label, copyEnding) {
		o.caveats = []ledger.Entry{{Code: ledger.FileCopied, Detail: artifact.Label}}
	}
	o.artifact = artifact
	return o, artifact != nil
}

func (s *Saver) fetchOrCopy(ctx context.Context, r *session.Record, offer session.Offer, label string) *session.Artifact {
	view, err := s.viewer(ctx)
	if err != nil {
		return nil
	}
	artifact, err := s.fetch(ctx, r, offer, label)
	if err == nil || errors.Is(err, errTooLarge) {
		return artifact
	}
	image, err := view.CopyImage(ctx, offer.URL)
	if limit := r.Options.MaxFileSize; err != nil || (limit > 0 && int64(len(image)) > limit) {
		return nil
	}
	artifact, _ = s.write(r, offer, label+copyEnding, "image/png", bytes.NewReader(image))
	return artifact
}

// saveDocument reads a document from its panel. Its error is one that leaves the session open.
func (s *Saver) saveDocument(ctx context.Context, r *session.Record, offer session.Offer, label string) (outcome, error) {
	var text string
	var unread []string
	view, err := s.viewer(ctx)
	if err == nil {
		text, unread, err = view.ReadDocument(ctx, r.Anchor, offer.Card)
	}
	switch failure, typed := errors.AsType[*ledger.Error](err); {
	case ctx.Err() != nil:
		return outcome{}, context.Cause(ctx)
	case typed && failure.Code != ledger.LivenessUnknown, errors.Is(err, session.ErrFenced), errors.Is(err, session.ErrState):
		return outcome{}, err
	case err != nil:
		return outcome{missing: ledger.PartUnread, cause: "document " + label + ": " + err.Error()}, nil
	}
	artifact, err := s.write(r, offer, label, "", strings.NewReader(text+"\n"))
	if err != nil {
		return outcome{}, ledger.Fail(ledger.StoreWriteFailed, "%s was not saved: %w", label, err)
	}
	o := outcome{artifact: artifact}
	for _, part := range unread {
		o.caveats = append(o.caveats, ledger.Entry{Code: ledger.PartUnread, Detail: "document " + label + ": " + part})
	}
	return o, nil
}
