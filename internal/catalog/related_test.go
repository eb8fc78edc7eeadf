package catalog

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/oklog/ulid/v2"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/session"
)

func TestRelated(t *testing.T) {
	t.Parallel()
	s := store.SQLite(filepath.Join(t.TempDir(), "webai.db"))
	defer s.Close()
	c := New(contract.Config{}, s, nil, "")
	ids, at := map[string]string{}, time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, row := range []struct {
		name, vendor, prompt, parent, resumes string
		after                                 time.Duration
	}{
		{name: "a", vendor: "chatgpt", prompt: "Q"},
		{name: "b", vendor: "claude", prompt: "Q"},
		{name: "other-prompt", vendor: "grok", prompt: "Q, and more"},
		{name: "late", vendor: "gemini", prompt: "Q", after: 2 * askedTogether},
		{name: "a2", vendor: "chatgpt", parent: "a"},
		{name: "a3", vendor: "chatgpt", parent: "a2"},
		{name: "a2-again", vendor: "chatgpt", parent: "a", resumes: "a2"},
		{name: "a4", vendor: "chatgpt", parent: "a2-again"},
		{name: "b-again", vendor: "claude", prompt: "Q", resumes: "b"},
	} {
		at = at.Add(row.after + time.Millisecond)
		ids[row.name] = ulid.MustNewDefault(at).String()
		r := &session.Record{
			ID: ids[row.name], Vendor: row.vendor, State: session.Complete, CreatedAt: at, Title: "Q",
			Parent: ids[row.parent], Predecessor: ids[row.resumes], Options: session.Options{Label: row.name},
		}
		r.SetText(session.PromptText, row.prompt)
		var err error
		if row.resumes == "" {
			_, err = s.Create(t.Context(), r, nil)
		} else {
			_, err = s.Succeed(t.Context(), r)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	labels := func(results []contract.Result) string {
		var all []string
		for _, result := range results {
			all = append(all, result.Label)
		}
		return strings.Join(all, " ")
	}
	for name, want := range map[string]string{
		"a": "a a2-again a3 a4 | a b-again", "a2": "a a2 a3 a4 | a2", "a4": "a a2-again a3 a4 | a4",
		"b": "b | a b", "b-again": "b-again | a b-again", "other-prompt": "other-prompt | other-prompt", "late": "late | late",
	} {
		related, err := c.Related(t.Context(), ids[name])
		if got := labels(related.Thread) + " | " + labels(related.Beside); got != want || err != nil {
			t.Errorf("%s: got %q (%v), want %q", name, got, err, want)
		}
	}
}
