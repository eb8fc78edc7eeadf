package store

import (
	"path/filepath"
	"testing"

	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

func TestANameIsAnIDThenLastThenALabel(t *testing.T) {
	t.Parallel()
	s := SQLite(filepath.Join(t.TempDir(), "webai.db"))
	defer s.Close()
	if _, err := s.Find(t.Context(), Last); !ledger.Is(err, ledger.SessionNotFound) {
		t.Errorf("an empty store gave %v", err)
	}
	for id, label := range map[string]string{"01A": "work", "01B": "work", "01C": "last", "01D": "01a", "01E": "01", "02F": ""} {
		r := &session.Record{ID: id, State: session.Sent, Options: session.Options{Label: label}}
		if _, err := s.Create(t.Context(), r, nil); err != nil {
			t.Fatal(err)
		}
	}
	for name, want := range map[string]string{"work": "01B", "last": "02F", "01a": "01A", "01": "01E", "02": "02F"} {
		if r, err := s.Find(t.Context(), name); err != nil || r.ID != want {
			t.Errorf("%s gave %+v and %v, want %s", name, r, err, want)
		}
	}
	for name, want := range map[string]ledger.Code{"0": ledger.Ambiguous, "Work": ledger.SessionNotFound, "": ledger.SessionNotFound} {
		if _, err := s.Find(t.Context(), name); !ledger.Is(err, want) {
			t.Errorf("%q gave %v, want %s", name, err, want)
		}
	}
}
