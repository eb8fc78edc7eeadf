package store

import (
	"context"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/webai-cli/webai/session"
)

// recentSessions are searched first, then ten times as many, and then the rest. So a page is
// filled before many more sessions have been listed than it takes, however common a word is.
const recentSessions = 1000

// idStart is the start of an id, long enough not to be meant as a word.
var idStart = regexp.MustCompile(`^[0-7][0-9a-z]{5,25}$`)

// search is what a session must have: all the words, or an id that begins with the only one.
type search struct {
	words  []string
	id     string
	recent int // how many sessions are searched first
}

func parseSearch(text string) search {
	q := search{words: strings.Fields(strings.ToLower(text)), recent: recentSessions}
	if len(q.words) == 1 && idStart.MatchString(q.words[0]) {
		q.id = strings.ToUpper(q.words[0])
	}
	return q
}

// Search yields, newest first, the filter's sessions that have every word of a text somewhere in their
// label, prompt and answer or unfinished text, in any case, and those whose id begins with the text.
// The text must have a word. It ignores filter.Limit, and ends after an error.
func (s *Store) Search(ctx context.Context, filter Filter, text string) iter.Seq2[*session.Record, error] {
	return s.search(ctx, filter, parseSearch(text))
}

func (s *Store) search(ctx context.Context, filter Filter, q search) iter.Seq2[*session.Record, error] {
	return func(yield func(*session.Record, error) bool) {
		for id, err := range s.candidates(ctx, filter, q) {
			var r *session.Record
			if err == nil {
				r, err = s.ifMatches(ctx, id, q)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if r != nil && !yield(r, nil) {
				return
			}
		}
	}
}

// ifMatches returns the session if it has the words, and not merely their grams.
func (s *Store) ifMatches(ctx context.Context, id string, q search) (found *session.Record, err error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	err = s.read(ctx, func(ctx context.Context, db querier) error {
		r, err := byID(ctx, db, id)
		if r == nil {
			return err
		}
		text, err := searchable(ctx, db, r)
		lacks := slices.ContainsFunc(q.words, func(word string) bool { return !strings.Contains(text, word) })
		if !lacks || (q.id != "" && strings.HasPrefix(id, q.id)) {
			found = r
		}
		return err
	})
	return found, err
}

// candidates yields the ids of the sessions that may match, newest first.
func (s *Store) candidates(ctx context.Context, filter Filter, q search) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		yieldAll := func(ids []string, err error) bool {
			if err != nil {
				yield("", err)
				return false
			}
			return !slices.ContainsFunc(ids, func(id string) bool { return !yield(id, nil) })
		}
		if !yieldAll(nil, s.catchUp(ctx)) {
			return
		}
		for _, stage := range []struct {
			size int
			list func(context.Context, Filter, search, string) ([]string, error)
		}{{q.recent, s.fromSessions}, {10 * q.recent, s.fromIndex}, {0, s.fromIndex}} {
			oldest, err := s.nthNewest(ctx, filter, stage.size)
			if !yieldAll(nil, err) || !yieldAll(stage.list(ctx, filter, q, oldest)) || oldest == "" {
				return
			}
			filter.Before = oldest
		}
	}
}

// nthNewest returns the id of the filter's nth session, counting from 1, or "" if there is none.
func (s *Store) nthNewest(ctx context.Context, filter Filter, n int) (string, error) {
	if n == 0 {
		return "", nil
	}
	where, args := filter.where()
	ids, err := s.ids(ctx, fmt.Sprintf(`SELECT id FROM sessions WHERE %s ORDER BY id DESC LIMIT 1 OFFSET %d`, where, n-1), args)
	if len(ids) == 0 {
		return "", err
	}
	return ids[0], err
}

// fromSessions lists the candidates down to the id oldest by going through the filter's sessions, which suits a common word or a narrow filter.
func (s *Store) fromSessions(ctx context.Context, filter Filter, q search, oldest string) ([]string, error) {
	where, args := filter.where()
	// The + keeps the index to one pass, and the IN spares listing the matches that lie between a narrow filter's sessions.
	const within = `AND rowid BETWEEN (SELECT MIN(n) FROM recent) AND (SELECT MAX(n) FROM recent) AND +rowid IN (SELECT n FROM recent)`
	query := `WITH recent AS MATERIALIZED (SELECT id, n, stale FROM sessions JOIN search_rows USING (id) WHERE ` + where + ` AND id >= ` + placeholder(&args, oldest) + `)
		SELECT id FROM recent WHERE stale > 0 OR ` + q.hasID(&args) + `
		OR n IN (` + s.matching(q, &args, within) + `) ORDER BY id DESC`
	return s.ids(ctx, query, args)
}

// fromIndex lists the same by going through the index's matches, which suits a rare word.
func (s *Store) fromIndex(ctx context.Context, filter Filter, q search, oldest string) ([]string, error) {
	where, args := filter.where()
	from, within := placeholder(&args, oldest), ""
	if oldest != "" {
		// The + 0 keeps the planner on the index of ids.
		within = `AND rowid >= (SELECT MIN(n + 0) FROM search_rows WHERE id >= ` + from + `)`
	}
	query := `WITH found (hit) AS MATERIALIZED (
			SELECT id FROM search_rows WHERE n IN (` + s.matching(q, &args, within) + `)
			UNION SELECT id FROM search_rows WHERE stale > 0
			UNION SELECT id FROM search_rows WHERE ` + q.hasID(&args) + `)
		SELECT id FROM found CROSS JOIN sessions WHERE id = hit AND hit >= ` + from + ` AND ` + where + ` ORDER BY id DESC`
	return s.ids(ctx, query, args)
}

// matching is a query for the rows of the index that have the search's grams, and meet a further condition.
func (s *Store) matching(q search, args *[]any, within string) string {
	grams := requiredGrams(q.words)
	if s.postgres {
		return `SELECT rowid FROM search_index WHERE grams @@ ` + placeholder(args, strings.Join(grams, " & ")+" | "+anyGram) + `::text::tsquery ` + within
	}
	// FTS5 steps through every row before a range, so it starts from the newest. Without a LIMIT the order is dropped.
	expression := placeholder(args, "("+strings.Join(grams, " AND ")+") OR "+anyGram)
	return `SELECT rowid FROM search_index WHERE search_index MATCH ` + expression + ` ` + within + ` ORDER BY rowid DESC LIMIT -1`
}

func (q search) hasID(args *[]any) string {
	if q.id == "" {
		return "id = ''"
	}
	return "id BETWEEN " + placeholder(args, q.id) + " AND " + placeholder(args, q.id+"~")
}

// FollowUps returns the sessions whose parent is the given one.
func (s *Store) FollowUps(ctx context.Context, id string) (records []*session.Record, err error) {
	// Each is the expression of the index sessions_by_parent.
	parent := `(CASE WHEN json_valid(record) THEN record ->> 'parent' END)`
	if s.postgres {
		parent = `substring(record FROM '"parent":"([^"]+)"')`
	}
	err = s.read(ctx, func(ctx context.Context, db querier) error {
		records, err = documents[*session.Record](ctx, db, `SELECT record FROM sessions WHERE `+parent+` = $1`, id)
		return err
	})
	return records, err
}

func (s *Store) ids(ctx context.Context, query string, args []any) (ids []string, err error) {
	err = s.read(ctx, func(ctx context.Context, db querier) error {
		ids, err = column[string](ctx, db, query, args...)
		return err
	})
	return ids, err
}

// placeholder adds an argument to those of a query, and returns what stands for it.
func placeholder(args *[]any, value any) string {
	*args = append(*args, value)
	return fmt.Sprintf("$%d", len(*args))
}

// column reads a column of plain values.
func column[T any](ctx context.Context, db querier, query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var value T
		if err := rows.Scan(&value); err != nil {
			return nil, err
		}
		all = append(all, value)
	}
	return all, rows.Err()
}
