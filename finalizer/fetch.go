package finalizer

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

const (
	attempts   = 4
	firstRetry = 400 * time.Millisecond
	maxRetry   = 30 * time.Second
)

var errTooLarge = errors.New("it is over the limit")

// settle saves one offer or says why it is missing. Its error is one that leaves the session open.
func (s *Saver) settle(ctx context.Context, r *session.Record, offer session.Offer, label string) (outcome, error) {
	if artifact := s.reuse(r, offer); artifact != nil {
		return outcome{artifact: artifact}, nil
	}
	pause := firstRetry
	for attempt := 1; ; attempt++ {
		artifact, err := s.fetch(ctx, r, offer, label)
		switch failure, typed := errors.AsType[*ledger.Error](err); {
		case err == nil:
			return outcome{artifact: artifact}, nil
		case ctx.Err() != nil:
			return outcome{}, context.Cause(ctx)
		case safefile.IsDiskFull(err):
			return outcome{}, ledger.Fail(ledger.StoreWriteFailed, "the disk is full, so %s was not saved: %w", label, err)
		case typed && failure.Code != ledger.LivenessUnknown, errors.Is(err, session.ErrFenced), errors.Is(err, session.ErrState):
			return outcome{}, err
		}
		code, tries := classify(err)
		if attempt >= tries {
			return outcome{missing: code, cause: label + ": " + strings.TrimPrefix(err.Error(), cdp.ErrFetch.Error()+": ")}, nil
		}
		if limited, ok := errors.AsType[*provider.SiteError](err); ok {
			pause = min(max(pause, limited.RetryAfter), maxRetry)
		}
		if err := sleep(ctx, pause); err != nil {
			return outcome{}, err
		}
		pause = min(2*pause, maxRetry)
	}
}

// classify names a failure, and says how many attempts it is worth.
func classify(err error) (ledger.Code, int) {
	_, bySite := errors.AsType[*provider.SiteError](err)
	_, byDisk := errors.AsType[*fs.PathError](err)
	_, byRename := errors.AsType[*os.LinkError](err)
	switch {
	case ledger.Is(err, ledger.LivenessUnknown):
		return ledger.FileCDPUnavailable, 1
	case errors.Is(err, errTooLarge):
		return ledger.FileTooLarge, 1
	case errors.Is(err, provider.ErrNoWay):
		return ledger.FileCaptureFailed, 1
	case byDisk, byRename:
		return ledger.FileSaveFailed, 1
	case bySite, errors.Is(err, cdp.ErrFetch):
		return ledger.FileFetchFailed, attempts
	case errors.Is(err, context.DeadlineExceeded):
		return ledger.FileTimeout, 2
	}
	return ledger.FileCaptureFailed, attempts
}

// reuse copies a predecessor's file, if it still has its hash.
func (s *Saver) reuse(r *session.Record, offer session.Offer) *session.Artifact {
	for _, earlier := range s.Earlier {
		if earlier.Offer != offer.Key() {
			continue
		}
		file, err := os.Open(filepath.Join(s.Home, earlier.Path))
		if err != nil {
			return nil
		}
		defer file.Close()
		if artifact, err := s.write(r, offer, earlier.Label, earlier.MimeType, file); err == nil && artifact.SHA256 == earlier.SHA256 {
			return artifact
		} else if err == nil {
			_ = os.Remove(filepath.Join(s.Home, artifact.Path))
		}
	}
	return nil
}

func (s *Saver) fetch(ctx context.Context, r *session.Record, offer session.Offer, label string) (*session.Artifact, error) {
	if offer.Text != "" {
		text, err := s.Session.Text(ctx, offer.Text)
		if err != nil {
			return nil, err
		}
		return s.write(r, offer, label, "", strings.NewReader(text))
	}
	page, err := s.Page(ctx)
	if err != nil {
		return nil, err
	}
	if offer.Card > 0 {
		text, err := page.ReadCard(ctx, r.Anchor, offer.Card)
		if err != nil {
			return nil, err
		}
		return s.write(r, offer, label, "", strings.NewReader(text+"\n"))
	}
	response, err := page.Download(ctx, r.KnownAs(), offer)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.Status != http.StatusOK {
		return nil, fmt.Errorf("%w: HTTP %d", cdp.ErrFetch, response.Status)
	}
	meter := &meter{body: response.Body, size: response.Size, limit: r.Options.MaxFileSize, label: label, report: s.Progress}
	body := bufio.NewReader(meter)
	head, err := body.Peek(sniffSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	label, kind, err := identifyFile(offer.Kind, label, response.Header, head)
	if err != nil {
		return nil, err
	}
	return s.write(r, offer, label, kind, body)
}

// write is the one way by which an artifact reaches the disk.
func (s *Saver) write(r *session.Record, offer session.Offer, label, kind string, content io.Reader) (*session.Artifact, error) {
	path := ClaimFolder(r) + "/" + label
	info, err := safefile.Write(filepath.Join(s.Home, path), func(w io.Writer) error {
		_, err := io.Copy(w, content)
		return err
	})
	if err != nil {
		return nil, err
	}
	artifact := &session.Artifact{Kind: offer.Kind, Label: label, Path: path, MimeType: cmp.Or(kind, typeOf(label, info.Head)), SizeBytes: info.Size, SHA256: info.SHA256}
	if offer != (session.Offer{Kind: offer.Kind}) {
		artifact.Offer = offer.Key()
	}
	return artifact, nil
}

// meter holds a download to its limit and to its stated size, and reports its progress.
type meter struct {
	body              io.Reader
	read, size, limit int64
	label             string
	report            func(name string, bytes, total int64)
}

func (m *meter) Read(into []byte) (n int, err error) {
	if m.limit <= 0 || m.size <= m.limit {
		n, err = m.body.Read(into)
	}
	m.read += int64(n)
	if m.report != nil {
		m.report(m.label, m.read, m.size)
	}
	switch {
	case m.limit > 0 && max(m.read, m.size) > m.limit:
		return 0, fmt.Errorf("%w of %d bytes", errTooLarge, m.limit)
	case errors.Is(err, io.EOF) && m.size >= 0 && m.read != m.size:
		return 0, fmt.Errorf("%w: it has %d bytes instead of %d", cdp.ErrFetch, m.read, m.size)
	}
	return n, err
}
