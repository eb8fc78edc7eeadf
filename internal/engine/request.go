package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/oklog/ulid/v2"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/config"
	"github.com/webai-cli/webai/internal/names"
	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

// blank returns a new session with what the settings and the options give it.
func (c *Engine) blank(profile *provider.Profile, state session.State, options contract.Options) *session.Record {
	r := &session.Record{
		ID: ulid.Make().String(), Vendor: profile.Name, State: state, CreatedAt: wall(), Browser: c.here,
		Options: keep(options, session.Options{NoRecord: c.config.NoRecord, Archive: c.config.Archive, MaxFileSize: int64(c.config.MaxArtifactSize)}),
		Clock:   session.Clock{Budget: cmp.Or(time.Duration(c.config.Timeout), config.DefaultBudget), Idle: time.Duration(c.config.IdleTimeout)},
	}
	r.Emit(r.CreatedAt, string(state), "")
	if profile.Outdated != "" {
		r.Observe(r.CreatedAt, ledger.ProfileOutdated, profile.Outdated)
	}
	return r
}

// draft checks a request and makes its session, without storing it or touching the browser.
func (c *Engine) draft(ctx context.Context, q contract.Request, options contract.Options) (*session.Record, error) {
	q, packing, err := q.Pack()
	if err := cmp.Or(err, options.Check()); err != nil {
		return nil, err
	}
	profile, parent, err := c.destination(ctx, &q)
	if err != nil {
		return nil, err
	}
	r := c.blank(profile, session.Queued, options)
	r.Key, r.Options.Label, r.Options.StartURL = q.IdempotencyKey, q.Label, q.URL
	r.Options.Want = session.Choice{Model: strings.TrimSpace(q.Model), Effort: strings.TrimSpace(q.Effort), Tool: strings.TrimSpace(q.Tool)}
	budget, err := profile.Plan(r.Options.Want)
	if err != nil {
		return nil, err
	}
	r.Clock.Budget, r.Clock.Idle = cmp.Or(q.Timeout, time.Duration(c.config.Timeout), budget, config.DefaultBudget), cmp.Or(q.IdleTimeout, r.Clock.Idle)
	if parent != nil {
		r.Parent, r.Browser.Account = parent.ID, parent.Browser.Account
	}
	for _, warning := range packing.Warnings {
		code, detail, _ := strings.Cut(warning, ":")
		r.Observe(r.CreatedAt, ledger.Code(code), detail)
	}
	r.Title = names.Title(q.Prompt)
	r.SetText(session.PromptText, q.Prompt)
	hashes, err := attach(r, q)
	want := r.Options.Want
	r.Digest = names.Digest(append(hashes, q.Prompt, r.Vendor, r.Parent, q.URL, want.Model, want.Effort, want.Tool)...)
	return r, err
}

// destination finds the site of a request, and sets its URL if it follows up a session.
func (c *Engine) destination(ctx context.Context, q *contract.Request) (profile *provider.Profile, parent *session.Record, err error) {
	if q.Session != "" {
		if parent, err = c.store.Find(ctx, q.Session); err != nil {
			return nil, nil, err
		}
		if q.URL, q.Vendor = parent.URL, cmp.Or(q.Vendor, parent.Vendor); q.URL == "" {
			return nil, nil, ledger.Fail(ledger.Invalid, "session %s is %s, and has no conversation to follow up in", parent.ID, parent.State)
		}
	}
	if q.URL == "" {
		profile, err = c.Profile(q.Vendor)
	} else {
		profile, err = c.siteOf(q.URL, q.Vendor, provider.Passing, provider.OnSite, provider.Conversation)
	}
	return profile, parent, err
}

// siteOf returns the profile, of the named vendor or of any, to which the URL is one of the places.
func (c *Engine) siteOf(url, vendor string, places ...provider.Place) (*provider.Profile, error) {
	vendors := c.Vendors()
	if vendor != "" {
		vendors = []string{vendor}
	}
	var broken error
	for _, name := range vendors {
		profile, err := c.Profile(name)
		if broken = cmp.Or(broken, err); err != nil {
			continue
		}
		if where, _ := profile.Locate(url); slices.Contains(places, where) {
			return profile, nil
		}
	}
	if broken != nil {
		return nil, broken
	}
	what := map[bool]string{true: "conversation", false: "page"}[len(places) == 1]
	return nil, ledger.Fail(ledger.Invalid, "%s is not a %s of %s", url, what, strings.Join(vendors, ", ")).Hint("Copy the whole address from the browser, with https://.")
}

// attach adds a packed request's files to the session, and returns the hashes of their contents.
func attach(r *session.Record, q contract.Request) (hashes []string, err error) {
	for _, path := range q.Files {
		info, err := safefile.Hash(path)
		if err != nil {
			return nil, ledger.Fail(ledger.Invalid, "--file: %w", err)
		}
		r.Options.Attachments = append(r.Options.Attachments, session.Attachment{Name: filepath.Base(path), Path: path})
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

// keep lays the options that stay with a session over those that it has.
func keep(o contract.Options, kept session.Options) session.Options {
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
