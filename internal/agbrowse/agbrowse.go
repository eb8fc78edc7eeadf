// Package agbrowse imports the session store of agbrowse's web-ai commands. It
// writes nothing there, and opens no file outside a session's own artifact folder.
package agbrowse

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/webai-cli/webai/internal/textfile"
)

const (
	storeName = "web-ai-sessions.json"
	maxStore  = 1 << 30
)

// Store is the file, with its sessions still unread so that one bad one loses no other.
type Store struct {
	Path     string            `json:"-"`
	Version  json.Number       `json:"version"`
	Sessions []json.RawMessage `json:"sessions"`
}

// Session is one of the store's records.
type Session struct {
	ID              string            `json:"sessionId"`
	Vendor          string            `json:"vendor"`
	Status          string            `json:"status"`
	CreatedAt       Time              `json:"createdAt"`
	UpdatedAt       Time              `json:"updatedAt"`
	CompletedAt     Time              `json:"completedAt"`
	ConversationURL string            `json:"conversationUrl"`
	Answer          any               `json:"answer"`
	Warnings        []json.RawMessage `json:"warnings"`
	Artifacts       []Artifact        `json:"artifacts"`
	// Turns stays unread here, so that a bad one loses neither the session nor another turn.
	Turns json.RawMessage `json:"turns"`
}

// Artifact is a file of a session. Older versions give no hash, and some kinds no size.
type Artifact struct {
	Kind      string `json:"kind"`
	Path      string `json:"path"`
	MimeType  string `json:"mimeType"`
	SizeBytes *int64 `json:"sizeBytes"`
	SHA256    string `json:"sha256"`
}

// Time is a time that may be null or empty.
type Time struct{ time.Time }

// UnmarshalJSON refuses a time without a zone rather than guess one.
func (t *Time) UnmarshalJSON(text []byte) error {
	value := strings.Replace(strings.Trim(string(text), `" `), " ", "T", 1)
	if value == "" || value == "null" {
		return nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700"} {
		if parsed, err := time.Parse(layout, value); err == nil && parsed.UTC().Year() > 0 && parsed.UTC().Year() <= 9999 {
			t.Time = parsed.UTC()
			return nil
		}
	}
	return fmt.Errorf("%s is not a time like 2026-07-01T12:34:56Z", text)
}

// Read reads the store at path, which may be its folder. The empty path means where agbrowse keeps it.
func Read(path string) (*Store, error) {
	if path = cmp.Or(path, os.Getenv("BROWSER_AGENT_HOME")); path == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, err
		}
		path = filepath.Join(home, ".browser-agent", storeName)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, storeName)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := textfile.Read(file, maxStore)
	store := &Store{Path: path}
	if err == nil {
		err = store.parse(text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return store, nil
}

func (s *Store) parse(text string) error {
	err := json.Unmarshal([]byte(text), s)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d is not JSON: %w", 1+strings.Count(text[:min(int(syntax.Offset), len(text))], "\n"), err)
	} else if err != nil || s.Sessions == nil {
		return errors.New(`it is not of the form {"version": 1, "sessions": […]}`)
	}
	if version, _ := s.Version.Float64(); s.Version != "" && version != 1 {
		return fmt.Errorf("it is of version %s, and only version 1 is known", s.Version)
	}
	return nil
}

// Parse reads one record. After an error it still has its ID, if that can be read.
func Parse(record json.RawMessage) (s Session, err error) {
	var named struct{ SessionID string }
	_ = json.Unmarshal(record, &named)
	err = json.Unmarshal(record, &s)
	s.ID = named.SessionID
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return s, fmt.Errorf("%s cannot be a JSON %s", cmp.Or(mistyped.Field, "a session"), mistyped.Value)
	} else if err == nil && strings.TrimSpace(s.ID) == "" {
		return s, errors.New("it has no sessionId")
	}
	s.Status, s.Vendor = strings.ToLower(strings.TrimSpace(s.Status)), strings.ToLower(strings.TrimSpace(s.Vendor))
	return s, err
}

// Complete reports whether agbrowse took the answer for whole.
func (s Session) Complete() bool { return s.Status == "complete" || s.Status == "completed" }

// Open opens a session's artifact. Neither the id, the path nor a link can lead out of its folder.
func (s *Store) Open(id string, artifact Artifact) (*os.File, error) {
	if !filepath.IsLocal(id) || id == "." || strings.ContainsAny(id, `/\`) {
		return nil, errors.New("the session's id is not the name of a folder")
	}
	root, err := os.OpenRoot(filepath.Join(filepath.Dir(s.Path), "sessions"))
	for _, folder := range []string{id, "artifacts"} {
		if err != nil {
			return nil, err
		}
		defer root.Close()
		root, err = root.OpenRoot(folder)
	}
	if err != nil {
		return nil, err
	}
	defer root.Close()
	// A path may be given from further up, also as it was on another machine.
	name := strings.ReplaceAll(artifact.Path, `\`, "/")
	if _, rest, found := strings.Cut(name, "sessions/"+id+"/artifacts/"); found {
		name = rest
	}
	if info, err := root.Stat(name); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	return root.Open(name)
}
