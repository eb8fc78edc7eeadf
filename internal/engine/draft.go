package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/oklog/ulid/v2"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/config"
	"github.com/webai-cli/webai/internal/names"
	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

// newSession returns a session with what the settings and the options give it.
func (e *Engine) newSession(profile *provider.Profile, state session.State, options contract.Options) *session.Record {
	defaults := session.Options{NoRecord: e.config.NoRecord, Archive: e.config.Archive, MaxFileSize: int64(e.config.MaxArtifactSize)}
	r := &session.Record{
		ID: ulid.Make().String(), Vendor: profile.Name, State: state, CreatedAt: clock.Wall(), Browser: e.Browsers.Here,
		Options: withOptions(defaults, options),
		Clock:   session.Clock{Budget: cmp.Or(time.Duration(e.config.Timeout), config.DefaultBudget), Idle: time.Duration(e.config.IdleTimeout)},
	}
	r.Emit(r.CreatedAt, string(state), "")
	if profile.Outdated != "" {
		r.Observe(r.CreatedAt, ledger.ProfileOutdated, profile.Outdated)
	}
	return r
}

// withOptions lays the options that stay with a session over those that it has.
func withOptions(kept session.Options, o contract.Options) session.Options {
	kept.RequireFiles = kept.RequireFiles || o.RequireFiles
	kept.RequireImage = kept.RequireImage || o.RequireImage || o.OutputImage != ""
	kept.NoRecord = kept.NoRecord || o.NoRecord
	kept.Archive = kept.Archive || o.Archive
	kept.Unsupervised = kept.Unsupervised || o.Unsupervised
	kept.MaxFileSize = cmp.Or(o.MaxArtifactSize, kept.MaxFileSize)
	kept.StallAfter = cmp.Or(o.StallAfter, kept.StallAfter)
	if o.OutputImage != "" {
		kept.OutputImage, _ = filepath.Abs(o.OutputImage)
	}
	return kept
}

// draft checks a request and makes its session, without storing it or touching the browser.
func (e *Engine) draft(ctx context.Context, q contract.Request, options contract.Options) (*session.Record, error) {
	q, packing, err := config.WithExcludes(e.config, q).WithSiteModel().Pack()
	if err := cmp.Or(err, options.Check()); err != nil {
		return nil, err
	}
	parent, err := e.parentOf(ctx, q)
	if err != nil {
		return nil, err
	}
	if parent != nil {
		q.URL = parent.URL
		q.Vendor = cmp.Or(q.Vendor, parent.Vendor)
		q.Label = cmp.Or(q.Label, parent.Options.Label)
	}
	profile, err := e.siteOf(q)
	if err != nil {
		return nil, err
	}
	given := q.URL
	q = config.WithSiteDefaults(e.config, q, profile.Name)
	if q.URL != given {
		if _, err := e.Sites.OfPage(q.URL, profile.Name); err != nil {
			return nil, ledger.Fail(ledger.Invalid, "the setting url: %w", err).Hint("Set vendor in config.toml to the site of that address.")
		}
	}
	var temporary bool
	if q.URL, temporary, err = temporaryStart(profile, q, parent); err != nil {
		return nil, err
	}
	want := session.Choice{Model: strings.TrimSpace(q.Model), Effort: strings.TrimSpace(q.Effort), Tool: strings.TrimSpace(q.Tool)}
	budget, err := profile.Plan(want)
	if err != nil {
		return nil, err
	}
	r := e.newSession(profile, session.Queued, options)
	r.Key, r.Title, r.Nameless = q.IdempotencyKey, names.Title(q.Prompt), profile.Nameless() || temporary
	r.Options.Label, r.Options.StartURL, r.Options.Want = q.Label, q.URL, want
	r.Clock.Budget = cmp.Or(q.Timeout, time.Duration(e.config.Timeout), budget, config.DefaultBudget)
	r.Clock.Idle = cmp.Or(q.IdleTimeout, r.Clock.Idle)
	if parent != nil {
		r.Parent, r.Browser.Account, r.Nameless = parent.ID, parent.Browser.Account, parent.Nameless
	}
	for _, warning := range packing.Warnings {
		code, detail, _ := strings.Cut(warning, ":")
		r.Observe(r.CreatedAt, ledger.Code(code), detail)
	}
	r.SetText(session.PromptText, q.Prompt)
	hashes, err := attach(r, q)
	if temporary {
		hashes = append(hashes, "temporary")
	}
	r.Digest = names.Digest(append(hashes, q.Prompt, r.Vendor, r.Parent, q.URL, want.Model, want.Effort, want.Tool)...)
	return r, err
}

// parentOf returns the session that a request follows up, or nil.
func (e *Engine) parentOf(ctx context.Context, q contract.Request) (*session.Record, error) {
	if q.Session == "" {
		return nil, nil
	}
	parent, err := e.findParent(ctx, q)
	switch {
	case err != nil:
		return nil, err
	case parent.Nameless && q.Vendor != "" && !strings.EqualFold(q.Vendor, parent.Vendor):
		return nil, ledger.Fail(ledger.Invalid, "session %s is a conversation of %s, not of %s", parent.ID, parent.Vendor, q.Vendor)
	case parent.URL == "" && (!parent.Nameless || !parent.WasSent()):
		return nil, ledger.Fail(ledger.Invalid, "session %s is %s, and has no conversation to follow up in", parent.ID, parent.State)
	}
	return parent, nil
}

// findParent resolves the name of the session to follow up.
func (e *Engine) findParent(ctx context.Context, q contract.Request) (*session.Record, error) {
	named, err := e.store.Find(ctx, q.Session)
	if err != nil {
		return nil, err
	}
	// A label and "last" have moved on since the first call with this key, so a repeat takes what they meant then.
	if byID := strings.HasPrefix(named.ID, strings.ToUpper(strings.TrimSpace(q.Session))); !byID && q.IdempotencyKey != "" {
		first, err := e.store.ByKey(ctx, q.IdempotencyKey)
		if err != nil {
			return nil, err
		}
		if first != nil && first.Parent != "" {
			parent, err := e.store.Get(ctx, first.Parent)
			if err != nil || parent.Options.Label == q.Session || strings.EqualFold(q.Session, store.Last) {
				return parent, err
			}
		}
	}
	// A follow-up that never went out has left its conversation as it was.
	if named.State.Final() && !named.WasSent() && named.Parent != "" {
		return e.store.Get(ctx, named.Parent)
	}
	return named, nil
}

func (e *Engine) siteOf(q contract.Request) (*provider.Profile, error) {
	if q.URL == "" {
		return e.Sites.Load(q.Vendor)
	}
	return e.Sites.OfPage(q.URL, q.Vendor)
}

// attach adds a packed request's files to the session, and returns the hashes of their contents.
func attach(r *session.Record, q contract.Request) (hashes []string, err error) {
	for _, path := range q.Files {
		info, err := safefile.Hash(path)
		if err != nil {
			return nil, ledger.Fail(ledger.Invalid, "--file: %w", err)
		}
		r.Options.Attachments = append(r.Options.Attachments, session.Attachment{Name: filepath.Base(path), Path: path, SHA256: info.SHA256})
		hashes = append(hashes, info.SHA256)
	}
	for _, upload := range q.Uploads {
		r.SetText(attachmentText(len(r.Options.Attachments)), string(upload.Data))
		sum := sha256.Sum256(upload.Data)
		r.Options.Attachments = append(r.Options.Attachments, session.Attachment{Name: safefile.CleanName(upload.Name)})
		hashes = append(hashes, hex.EncodeToString(sum[:]))
	}
	return hashes, nil
}

func attachmentText(index int) session.Text {
	return session.Text(session.AttachmentPrefix + strconv.Itoa(index))
}
