package store

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/webai-cli/webai/session"
)

// found returns the ids that a search yields, up to a limit if that is not 0.
func (r rig) found(filter Filter, text string) string {
	r.Helper()
	var ids []string
	for record, err := range r.s.Search(ctx, filter, text) {
		r.must(err)
		if ids = append(ids, record.ID); len(ids) == filter.Limit {
			break
		}
	}
	return strings.Join(ids, " ")
}

func (r rig) finds(filter Filter, text, want string) {
	r.Helper()
	if got := r.found(filter, text); got != want {
		r.Errorf("searching %.40q found %q, want %q", text, got, want)
	}
}

func (r rig) stale() int {
	db, err := r.s.DB(ctx)
	r.must(err)
	ids, err := column[string](ctx, db, `SELECT id FROM search_rows WHERE stale > 0`)
	r.must(err)
	return len(ids)
}

func answered(id, prompt, answer string) *session.Record {
	record := &session.Record{ID: id, Vendor: "chatgpt", State: session.Complete, Answer: &session.Answer{}}
	record.SetText(session.PromptText, prompt)
	record.SetText(session.AnswerText, answer)
	return record
}

func testSearch(r rig) {
	labelled := answered("B", "東京都の人口は?", "Привет, МИР. 100% of a_b in C++ \x00 \xff \"it's\"")
	labelled.Vendor, labelled.Options.Label = "claude", "My-Thesis"
	var varied strings.Builder
	for n := range maxGrams {
		varied.WriteString(string([]rune{0x5000 + rune(n/300), 0x6000 + rune(n%300), ' '}))
	}
	r.create(answered("01ABCDEFGH", "Name a moon of Saturn", "Titan; stat ation"), labelled, answered("C", varied.String(), "needle"), answered("D", "", ""))
	r.got(r.stale(), nil)(0)
	for text, want := range map[string]string{
		"saturn MOON": "01ABCDEFGH", "titan name": "01ABCDEFGH", "atur": "01ABCDEFGH", "a moon of": "01ABCDEFGH", "saturn mars": "",
		"ation": "01ABCDEFGH", "station": "", // It has every gram of that word.
		"01abcd": "01ABCDEFGH", "01abce": "", "01a": "",
		"京": "B", "人口": "B", "東京都": "B", "東都": "", "мир": "B", "ПРИВЕТ": "B", "thesis": "B", "y-t": "B",
		"100%": "B", "%": "B", "a_b": "B", "a%b": "", "c++": "B", `"it's"`: "B", "\x00": "B", "NOT OR*": "", "needle": "C",
	} {
		r.finds(Filter{}, text, want)
	}
	r.finds(Filter{}, "of", "B 01ABCDEFGH")
	r.finds(Filter{Vendor: "claude"}, "of", "B")
	r.finds(Filter{Before: "B"}, "of", "01ABCDEFGH")

	r.must(r.s.Delete(ctx, "D"))
	r.must(r.s.Delete(ctx, "C"))
	r.finds(Filter{}, "needle", "")
}

func testSearchOfUnfinishedText(r rig) {
	r.create(&session.Record{ID: "A", State: session.Sent})
	write := func(text string) {
		_, err := r.s.Update(ctx, "A", func(record *session.Record) error {
			record.SetText(session.PartialText, text)
			return nil
		})
		r.must(err)
	}
	write("first words")
	r.finds(Filter{}, "first", "A")
	r.move("A", session.Cancelled)
	r.finds(Filter{}, "first", "A")
	write("later words")
	r.got(r.stale(), nil)(0)
	r.finds(Filter{}, "later", "A")
	r.finds(Filter{}, "first", "")
}

// testSearchOfOlderWrites stores as format 1 did, out of order, and more sessions than a search tries first.
func testSearchOfOlderWrites(r rig) {
	const count = 60
	r.must(r.s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		for _, n := range rand.New(rand.NewPCG(1, 2)).Perm(count) {
			record := &session.Record{ID: fmt.Sprintf("%06d", n), State: session.Failed, Options: session.Options{Label: fmt.Sprintf("<%d>", n%25)}}
			if n == 1 {
				record.State = session.Sent
			}
			_, err := tx.ExecContext(ctx, `INSERT INTO sessions (id, vendor, state, label, record) VALUES ($1, '', $2, $3, $4)`,
				record.ID, string(record.State), record.Options.Label, document(record))
			r.must(err)
		}
		return nil
	}))
	for text, want := range map[string]string{"<9>": "000059 000034 000009", "<1>": "000051 000026 000001", "000002": "000002"} {
		for _, recent := range []int{1, 3, 5, 9, count, count + 1} {
			q := parseSearch(text)
			q.recent = recent
			var ids []string
			for record, err := range r.s.search(ctx, Filter{}, q) {
				r.must(err)
				ids = append(ids, record.ID)
			}
			r.got(strings.Join(ids, " "), nil)(want)
		}
	}
	r.got(r.stale(), nil)(1)
	r.finds(Filter{Limit: 2}, "<", "000059 000058")
}

func testFollowUps(r rig) {
	r.create(&session.Record{ID: "A", Title: `"parent":"A"`}, &session.Record{ID: "B", Parent: "A"}, &session.Record{ID: "C", Parent: "B"})
	records, err := r.s.FollowUps(ctx, "A")
	r.got(len(records) == 1 && records[0].ID == "B", err)(true)
}

func TestFormat1IsSearchable(t *testing.T) {
	r, _ := copyOfFormat1(t, bytes.Clone)
	records, err := r.s.List(ctx, Filter{})
	r.must(err)
	r.finds(Filter{}, "녕하", records[0].ID)
	r.finds(Filter{}, "LOST.c here", records[2].ID)
	r.finds(Filter{}, strings.ToLower(records[1].ID), records[1].ID)
	r.got(r.stale(), nil)(1)
	r.must(r.s.Check(ctx))
}

// FuzzGrams holds that the index never hides a text from a search for a part of it.
func FuzzGrams(f *testing.F) {
	f.Add("Name a ", "moon", "light")
	f.Add("東", "京都の a", "人口")
	f.Add("é", "a😀ébcdefghijklmnopqrstuvwxyz\xff", "İ")
	f.Fuzz(func(t *testing.T, before, part, after string) {
		part = strings.ToLower(part)
		indexed := strings.Fields(gramsOf(strings.ToLower(before) + part + strings.ToLower(after)))
		for _, gram := range requiredGrams(parseSearch(part).words) {
			if !slices.Contains(indexed, gram) && !slices.Contains(indexed, anyGram) {
				t.Errorf("%s is not indexed", gram)
			}
		}
	})
}
