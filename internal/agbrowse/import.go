package agbrowse

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/oklog/ulid/v2"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/artifact"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/config"
	"github.com/webai-cli/webai/internal/names"
	"github.com/webai-cli/webai/internal/sites"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

const importLabel = "agbrowse"

// Importer holds the home that sessions are imported into.
type Importer struct {
	Config contract.Config
	Store  *store.Store
	Files  *artifact.Files
	Sites  sites.Sites
}

// Import copies agbrowse's sessions and their files, from its web-ai-sessions.json
// or, for the empty path, from where agbrowse keeps that. It changes nothing
// there and can be repeated. A session's problems are in its entry, and lose no other.
func (i Importer) Import(ctx context.Context, path string) ([]contract.Imported, error) {
	entries := []contract.Imported{}
	source, err := Read(path)
	if err != nil {
		return entries, ledger.Fail(ledger.Invalid, "%w", err).Hint("Name agbrowse's web-ai-sessions.json, or its folder.")
	}
	seen := map[string]bool{}
	for at, raw := range source.Sessions {
		old, err := Parse(raw)
		id := importedID(old)
		entry := contract.Imported{Source: cmp.Or(old.ID, fmt.Sprintf("#%d", at+1)), Outcome: "skipped", Problems: []string{}}
		switch {
		case err != nil:
			entry.Problems = append(entry.Problems, err.Error())
		case old.Vendor != "" && !vendorName.MatchString(old.Vendor):
			entry.Problems = append(entry.Problems, fmt.Sprintf("%q is not the name of a site", old.Vendor))
		case seen[id]:
			entry.Problems = append(entry.Problems, "an earlier session in the file has the same id")
		default:
			seen[id] = true
			if err := cmp.Or(ctx.Err(), i.importOne(ctx, source, old, id, &entry)); err != nil {
				return entries, err
			}
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

var vendorName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}$`)

// importedID keeps a ULID. Any other id gets one of its time, the same on every import, for ids name folders and order lists.
func importedID(old Session) string {
	id, err := ulid.ParseStrict(old.ID)
	if err != nil {
		id = ulid.ULID{}
		_ = id.SetTime(uint64(max(old.CreatedAt.UnixMilli(), 0))) // No year of four digits is too large.
		sum := sha256.Sum256([]byte(old.ID))
		copy(id[6:], sum[:])
	}
	return id.String()
}

// importOne fails only for the store or the disk, which the next session would meet as well.
// The session's own id is stored last, so that a repeat completes an import that was interrupted.
func (i Importer) importOne(ctx context.Context, source *Store, old Session, id string, entry *contract.Imported) error {
	existing, err := i.Store.Get(ctx, id)
	if ledger.Is(err, ledger.SessionNotFound) {
		earlier, last := splitExchanges(old)
		r := i.importedSession(last.Session, id)
		for _, each := range earlier {
			r.Parent, err = i.importEarlier(ctx, source, each, earlierID(id, each.place), r.Parent, entry)
			if err != nil {
				return err
			}
			if each.problem != nil {
				r.Observe(clock.Wall(), ledger.PartUnread, fmt.Sprintf("agbrowse's %v; see session %s", each.problem, r.Parent))
			}
		}
		answer := settleImport(r, last, entry)
		existing, err = i.create(ctx, source, last.Session, r, answer, entry)
		if existing == nil && err == nil {
			entry.Outcome, entry.SessionID, entry.State = "imported", r.ID, r.State
			return nil
		}
	}
	if err == nil {
		entry.Outcome, entry.SessionID, entry.State = "present", existing.ID, existing.State
	}
	return err
}

// importEarlier stores an exchange that the conversation went on from, and returns its id.
func (i Importer) importEarlier(ctx context.Context, source *Store, old exchange, id, parent string, entry *contract.Imported) (string, error) {
	r := i.importedSession(old.Session, id)
	r.Parent = parent
	answer := settleImport(r, old, entry)
	if r.Failure != nil && r.URL != "" {
		// With a URL it could be resumed, which would put the conversation's latest answer under this prompt.
		r.Failure = r.Failure.Hint("Fetch the whole conversation: webai adopt %s --all-turns", r.URL)
		r.URL = ""
	}
	_, err := i.Store.Get(ctx, id)
	if ledger.Is(err, ledger.SessionNotFound) {
		_, err = i.create(ctx, source, old.Session, r, answer, entry)
	}
	return id, err
}

// create stores a session with its files. If another import was first, it returns that one's.
func (i Importer) create(ctx context.Context, source *Store, old Session, r *session.Record, answer string, entry *contract.Imported) (*session.Record, error) {
	if err := i.importFiles(ctx, source, old, r, answer, entry); err != nil {
		return nil, ledger.Fail(ledger.StoreWriteFailed, "copying the files of %s: %w", old.ID, err)
	}
	return i.Store.Create(ctx, r, nil)
}

// importedSession has no event of a state, since those notify.
func (i Importer) importedSession(old Session, id string) *session.Record {
	r := &session.Record{
		ID: id, Vendor: old.Vendor, Options: session.Options{Label: importLabel, NoRecord: i.Config.NoRecord, MaxFileSize: int64(i.Config.MaxArtifactSize)},
		CreatedAt: cmp.Or(old.CreatedAt.Time, ulid.MustParse(id).Timestamp().UTC()), Anchor: session.Anchor{Latest: true},
		Clock: session.Clock{Budget: config.DefaultBudget, Idle: time.Duration(i.Config.IdleTimeout)},
	}
	r.EndedAt = cmp.Or(old.CompletedAt.Time, old.UpdatedAt.Time, r.CreatedAt)
	r.Clock.Start(session.Instant{Wall: r.CreatedAt})
	// The URL starts out as the site's home page, from which nothing can be resumed.
	address := strings.TrimSpace(old.ConversationURL)
	if profile, err := i.Sites.OfConversation(address, old.Vendor); err == nil {
		r.Vendor, r.URL = profile.Name, address
	} else if _, unknown := i.Sites.Load(old.Vendor); unknown != nil {
		if parsed, err := url.Parse(address); err == nil && parsed.Scheme == "https" {
			r.URL = address
		}
	}
	r.Vendor = cmp.Or(r.Vendor, "chatgpt") // agbrowse's default
	r.Emit(clock.Wall(), "imported", fmt.Sprintf("agbrowse's session %s, which was %s", old.ID, old.Status))
	for _, note := range old.Warnings {
		text := string(note)
		_ = json.Unmarshal(note, &text)
		r.Emit(clock.Wall(), "imported", "agbrowse's warning: "+text)
	}
	return r
}

// settleImport gives the session its state and its text, and returns its answer if that is whole.
func settleImport(r *session.Record, old exchange, entry *contract.Imported) string {
	text, isText := old.Answer.(string)
	// agbrowse stores the prompts of follow-ups only.
	r.Title = names.Title(cmp.Or(old.prompt, old.text(), r.URL))
	if old.prompt != "" {
		r.SetText(session.PromptText, old.prompt)
	}
	if old.Complete() && (old.text() != "" || isText && hasImage(old.Session)) {
		r.State, r.Answer = session.Complete, &session.Answer{Source: "page"}
		r.SetText(session.AnswerText, text)
		return text
	}
	cause := errors.New("agbrowse left it unfinished, as " + cmp.Or(ledger.Line(old.Status), "no status"))
	if old.Complete() {
		cause = errors.New("agbrowse calls it complete, but holds no text of its answer")
		if old.place > 0 {
			cause = fmt.Errorf("turn %d: %w", old.place, cause)
		}
		entry.Problems = append(entry.Problems, cause.Error())
	}
	if old.problem != nil {
		cause = fmt.Errorf("%w; its JSON is kept as the text of session %s", old.problem, r.ID)
		entry.Problems = append(entry.Problems, cause.Error())
	}
	r.State, r.Failure = session.Unconfirmed, ledger.Fail(ledger.Silence, "%w", cause)
	if r.URL == "" {
		r.Failure = r.Failure.Hint("It has no conversation URL. Look for it in your history, and finalize it with webai adopt URL.")
	}
	r.SetText(session.PartialText, text)
	return ""
}
