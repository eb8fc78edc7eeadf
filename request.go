package webai

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/oklog/ulid/v2"

	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

// MaxPrompt is the size in bytes of the largest prompt.
const MaxPrompt = 1 << 20

const (
	maxName   = 256 // bytes of a key or a label
	titleSize = 100 // characters of a prompt that name its session
)

// Request is a prompt, and where and how it is to be sent.
type Request struct {
	Prompt string
	Vendor string // by default that of Session or URL, or else the setting
	// Model, Effort and Tool are selected and verified, or nothing is sent.
	Model, Effort, Tool string
	// Files are paths or globs on this machine, and Uploads are files in memory.
	Files   []string
	Uploads []Upload
	// Context holds folders, files and globs on this machine that are sent as one
	// text, less what matches ContextExclude; see [Request.Pack].
	Context, ContextExclude []string
	// Dir is the base of relative paths in Files and Context. Empty means the working folder.
	Dir string

	Session string // follow up in this session's conversation
	URL     string // or start in this project or conversation

	IdempotencyKey string
	Label          string
	Timeout        time.Duration // the session's budget
	IdleTimeout    time.Duration // the silence that ends it
}

// Upload is a file to attach.
type Upload struct {
	Name string
	Data []byte
}

func digest(parts ...string) string {
	sum := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(sum, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

func (q Request) check() error {
	switch {
	case strings.TrimSpace(q.Prompt) == "":
		return ledger.Fail(ledger.PromptMissing, "the prompt is empty")
	case len(q.Prompt) > MaxPrompt:
		return ledger.Fail(ledger.TooLarge, "the prompt has %d bytes, and the limit is %d", len(q.Prompt), MaxPrompt)
	case !utf8.ValidString(q.Prompt) || strings.ContainsRune(q.Prompt, 0):
		return ledger.Fail(ledger.Invalid, "the prompt is not UTF-8 text").Hint("Save it as UTF-8, or attach it with --file.")
	case q.Session != "" && q.URL != "":
		return ledger.Fail(ledger.Invalid, "--session and --url both say where to start").Hint("Give one of them.")
	case len(q.ContextExclude) > 0 && len(q.Context) == 0:
		return ledger.Fail(ledger.Invalid, "--context-exclude has no --context to exclude from").Hint("Add --context, or leave it out.")
	case q.Timeout < 0 || q.IdleTimeout < 0:
		return ledger.Fail(ledger.Invalid, "a timeout cannot be negative")
	}
	return checkNames(q.IdempotencyKey, q.Label)
}

func checkNames(names ...string) error {
	for _, name := range names {
		if len(name) > maxName || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
			return ledger.Fail(ledger.Invalid, "a key or label is one line of text, of at most %d bytes", maxName)
		}
	}
	return nil
}

// blank returns a new session with what the settings and the options give it.
func (c *Client) blank(profile *provider.Profile, state session.State, options Options) *session.Record {
	r := &session.Record{
		ID: ulid.Make().String(), Vendor: profile.Name, State: state, CreatedAt: wall(), Browser: c.here,
		Options: options.keep(session.Options{NoRecord: c.config.NoRecord, Archive: c.config.Archive, MaxFileSize: int64(c.config.MaxArtifactSize)}),
		Clock:   session.Clock{Budget: cmp.Or(time.Duration(c.config.Timeout), defaultBudget), Idle: time.Duration(c.config.IdleTimeout)},
	}
	r.Emit(r.CreatedAt, string(state), "")
	if profile.Outdated != "" {
		r.Observe(r.CreatedAt, ledger.ProfileOutdated, profile.Outdated)
	}
	return r
}

// draft checks a request and makes its session, without storing it or touching the browser.
func (c *Client) draft(ctx context.Context, q Request, options Options) (*session.Record, error) {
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
	r.Clock.Budget, r.Clock.Idle = cmp.Or(q.Timeout, time.Duration(c.config.Timeout), budget, defaultBudget), cmp.Or(q.IdleTimeout, r.Clock.Idle)
	r.Nameless = profile.Nameless()
	if parent != nil {
		r.Parent, r.Browser.Account, r.Nameless = parent.ID, parent.Browser.Account, parent.Nameless
	}
	for _, detail := range packing.omissions() {
		r.Observe(r.CreatedAt, ledger.ContextSkipped, detail)
	}
	r.Title = titleOf(q.Prompt)
	r.SetText(session.PromptText, q.Prompt)
	hashes, err := attach(r, q)
	want := r.Options.Want
	r.Digest = digest(append(hashes, q.Prompt, r.Vendor, r.Parent, q.URL, want.Model, want.Effort, want.Tool)...)
	return r, err
}

func titleOf(prompt string) string {
	prompt, _, _ = strings.Cut(prompt, contextMark)
	title := []rune(ledger.Line(prompt[:min(len(prompt), 8*titleSize)]))
	if len(title) > titleSize {
		return string(title[:titleSize]) + "…"
	}
	return string(title)
}

// destination finds the site of a request, and sets its URL if it follows up a session.
func (c *Client) destination(ctx context.Context, q *Request) (profile *provider.Profile, parent *session.Record, err error) {
	if q.Session != "" {
		if parent, err = c.store.Find(ctx, q.Session); err != nil {
			return nil, nil, err
		}
		if parent.Nameless && q.Vendor != "" && !strings.EqualFold(q.Vendor, parent.Vendor) {
			return nil, nil, ledger.Fail(ledger.Invalid, "session %s is a conversation of %s, not of %s", parent.ID, parent.Vendor, q.Vendor)
		}
		if q.URL, q.Vendor = parent.URL, cmp.Or(q.Vendor, parent.Vendor); q.URL == "" && (!parent.Nameless || !parent.WasSent()) {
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
func (c *Client) siteOf(url, vendor string, places ...provider.Place) (*provider.Profile, error) {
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
func attach(r *session.Record, q Request) (hashes []string, err error) {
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
