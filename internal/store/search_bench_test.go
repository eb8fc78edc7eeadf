package store

import (
	"context"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/webai-cli/webai/session"
)

const (
	searchPage    = 100
	wordsInPrompt = 10
	wordsInAnswer = 20
)

func BenchmarkSearch(b *testing.B) {
	benchmarkSearch(b, filepath.Join(b.TempDir(), "webai.db"))
}

// benchmarkSearch lists a page of results from a store that grows to ten times its size.
func benchmarkSearch(b *testing.B, place string) {
	r := rig{TB: b, s: openAt(b, place)}
	c := newCorpus()
	for _, count := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			r.TB = b
			c.fill(r, count)
			for _, search := range []struct {
				name, text string
				states     []session.State
			}{
				{"common", c.words[0], nil},
				{"letter", "e", nil},
				{"middling", c.words[100], nil},
				{"rare", c.words[5000], nil},
				{"absent", "zebra", nil},
				{"several", c.words[0] + " " + c.words[30] + " " + c.words[300], nil},
				{"id", c.sessions[7].id, nil},
				{"common among failed", c.words[0], []session.State{session.Failed}},
			} {
				b.Run(search.name, func(b *testing.B) {
					r.TB = b
					filter := Filter{States: search.states, Limit: searchPage}
					want := c.scan(filter, search.text)
					for b.Loop() {
						r.finds(filter, search.text, strings.Join(want, " "))
					}
					b.ReportMetric(float64(len(want)), "found")
				})
			}
		})
	}
}

// corpus has sessions whose words are drawn by Zipf's law from 20,000 made-up ones.
type corpus struct {
	words    []string // the commonest first
	zipf     *rand.Zipf
	sessions []madeUp
}

type madeUp struct {
	id, prompt, answer string
	state              session.State
}

func newCorpus() *corpus {
	random := rand.New(rand.NewPCG(1, 2))
	words := make([]string, 20_000)
	for at := range words {
		for range 2 + random.IntN(3) {
			words[at] += string([]byte{"tnshrdlcmwfgpb"[random.IntN(14)], "eaoiu"[random.IntN(5)]})
		}
	}
	return &corpus{words: words, zipf: rand.NewZipf(random, 1.1, 1, uint64(len(words)-1))}
}

func (c *corpus) text(length int) string {
	words := make([]string, length)
	for at := range words {
		words[at] = c.words[c.zipf.Uint64()]
	}
	return strings.Join(words, " ")
}

// fill adds sessions as format 1 did, and has them indexed as the first search after an upgrade does.
func (c *corpus) fill(r rig, count int) {
	for len(c.sessions) < count {
		r.must(r.s.write(ctx, c.addSome))
	}
	r.must(r.s.catchUp(ctx))
}

func (c *corpus) addSome(ctx context.Context, tx *sql.Tx) error {
	var sessions, texts []string
	for range 1000 {
		n := len(c.sessions)
		s := madeUp{id: fmt.Sprintf("%026d", n), prompt: c.text(wordsInPrompt), answer: c.text(wordsInAnswer), state: session.Complete}
		if n%2000 == 0 {
			s.state = session.Failed
		}
		c.sessions = append(c.sessions, s)
		record := &session.Record{ID: s.id, Vendor: "chatgpt", State: s.state, Title: s.prompt, Answer: &session.Answer{}}
		sessions = append(sessions, fmt.Sprintf("('%s', 'chatgpt', '%s', '', '%s')", s.id, s.state, document(record)))
		texts = append(texts, fmt.Sprintf("('%s', 'prompt', '%s'), ('%[1]s', 'answer', '%[3]s')", s.id, s.prompt, s.answer))
	}
	_, err := tx.ExecContext(ctx, `INSERT INTO texts (session_id, name, body) VALUES `+strings.Join(texts, ", ")+
		`; INSERT INTO sessions (id, vendor, state, label, record) VALUES `+strings.Join(sessions, ", "))
	return err
}

// scan is the search without an index, which says what the right page is.
func (c *corpus) scan(filter Filter, text string) (ids []string) {
	words := strings.Fields(text)
	for _, s := range slices.Backward(c.sessions) {
		lacks := slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(s.prompt+" "+s.answer, word) })
		if (lacks && s.id != text) || (filter.States != nil && !slices.Contains(filter.States, s.state)) {
			continue
		}
		ids = append(ids, s.id)
		if len(ids) == filter.Limit {
			break
		}
	}
	return ids
}
