package catalog

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/artifact"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/internal/thread"
	"github.com/webai-cli/webai/session"
)

// catalogOfTurns stores sessions whose prompt is their id in lower case, and whose answer is their id.
func catalogOfTurns(t testing.TB, records ...*session.Record) *Catalog {
	home := t.TempDir()
	stored := store.SQLite(filepath.Join(home, "webai.db"))
	t.Cleanup(func() { _ = stored.Close() })
	for _, r := range records {
		r.SetText(session.PromptText, strings.ToLower(r.ID))
		r.Clock.Started.Wall = r.Clock.Started.Wall.AddDate(2000, 0, 0)
		if r.State == "" {
			r.State, r.Answer = session.Complete, &session.Answer{}
			r.SetText(session.AnswerText, r.ID)
		}
		if _, err := stored.Create(t.Context(), r, nil); err != nil {
			t.Fatal(err)
		}
	}
	return New(contract.Config{}, stored, &artifact.Files{Home: home}, "")
}

func TestAThreadHasEachExchangeOfItsConversationOnce(t *testing.T) {
	t.Parallel()
	c := catalogOfTurns(t,
		&session.Record{ID: "A"},
		&session.Record{ID: "B", Parent: "A", State: session.Unconfirmed, Successor: "D"},
		&session.Record{ID: "C"},
		&session.Record{ID: "D", Parent: "A", Predecessor: "B"},
		&session.Record{ID: "E", Parent: "D"},
		&session.Record{ID: "F", Parent: "A", State: session.Failed, Refused: true},
		&session.Record{ID: "G", Parent: "A"},
		&session.Record{ID: "H", Parent: "GONE", State: session.Sent},
	)
	for id, want := range map[string]string{"A": "A", "B": "AD", "C": "C", "D": "AD", "E": "ADE", "G": "ADEG"} {
		found, err := c.Thread(t.Context(), id)
		got := ""
		for _, turn := range found.Turns {
			got += turn.Answer()
		}
		if err != nil || got != want || len(found.Turns) != len(want) || found.Missing != "" {
			t.Errorf("the thread of %s has %d turns with the answers %q (%v), want %q", id, len(found.Turns), got, err, want)
		}
	}
	found, err := c.Thread(t.Context(), "last")
	document := thread.Markdown(found, nil)
	if err != nil || !strings.Contains(document, "GONE has been deleted") || !strings.Contains(document, "is sent, and has no answer") {
		t.Errorf("got %v and:\n%s", err, document)
	}
}

func TestAThreadFollowsASiblingThatWasResumed(t *testing.T) {
	t.Parallel()
	c := catalogOfTurns(t,
		&session.Record{ID: "A"},
		&session.Record{ID: "B", Parent: "A", State: session.Unconfirmed, Successor: "C"},
		&session.Record{ID: "C", Predecessor: "B"},
		&session.Record{ID: "D", Parent: "C"},
		&session.Record{ID: "E", Parent: "A"},
		&session.Record{ID: "F", Parent: "D"},
	)
	found, err := c.Thread(t.Context(), "E")
	var answers []string
	for _, turn := range found.Turns {
		answers = append(answers, turn.Answer())
	}
	if got := strings.Join(answers, " "); err != nil || got != "A C D E" {
		t.Errorf("got the answers %q and %v", got, err)
	}
}

// BenchmarkExport makes the document of a thread whose answers have 2 KB each.
func BenchmarkExport(b *testing.B) {
	for _, turns := range []int{50, 500} {
		b.Run(fmt.Sprint(turns), func(b *testing.B) {
			var records []*session.Record
			var answers []string
			parent := ""
			for turn := range turns {
				r := &session.Record{ID: fmt.Sprintf("%04d", turn), Parent: parent, State: session.Complete, Answer: &session.Answer{}}
				answers = append(answers, strings.Repeat("This is turn "+r.ID+". ", 100))
				r.SetText(session.AnswerText, answers[turn])
				records = append(records, r)
				parent = r.ID
			}
			c := catalogOfTurns(b, records...)
			var document string
			for b.Loop() {
				found, err := c.Thread(b.Context(), "last")
				if err != nil {
					b.Fatal(err)
				}
				document = thread.Markdown(found, nil)
			}
			for turn, answer := range answers {
				var found bool
				if _, document, found = strings.Cut(document, answer); !found {
					b.Fatalf("the answer of turn %d is not in its place", turn)
				}
			}
		})
	}
}
