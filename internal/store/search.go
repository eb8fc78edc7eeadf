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

// recentSessions are searched first. A common word fills a page from them, which spares listing all that have it.
const recentSessions = 1000

// idStart is the start of an id, long enough not to be meant as a word.
var idStart = regexp.MustCompile(`^[0-7][0-9a-z]{5,25}$`)

// search is what a session must have: all the words, or an id that begins with the only one.
type search struct {
	words []string
	id    string
}

func parseSearch(text string) search {
	q := search{words: strings.Fields(strings.ToLower(text))}
	if len(q.words) == 1 && idStart.MatchString(q.words[0]) {
		q.id = strings.ToUpper(q.words[0])
	}
	return q
}

// Search yields, newest first, the filter's sessions that have every word of a text somewhere in their
// label, prompt and answer or unfinished text, in any case, and those whose id begins with the text.
// The text must have a word. It ignores filter.Limit, and ends after an error.
func (s *Store) Search(ctx context.Context, filter Filter, text string) iter.Seq2[*session.Record, error] {
	q := parseSearch(text)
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
		recent, oldest, err := s.recentCandidates(ctx, filter, q)
		if yieldAll(recent, err) && oldest != "" {
			filter.Before = oldest
			yieldAll(s.allCandidates(ctx, filter, q))
		}
	}
}

// recentCandidates goes from the filter's newest sessions to the index. oldest is the last one that it tried, if there may be more.
func (s *Store) recentCandidates(ctx context.Context, filter Filter, q search) (ids []string, oldest string, err error) {
	where, args := filter.where()
	last, err := s.ids(ctx, fmt.Sprintf(`SELECT id FROM sessions WHERE %s ORDER BY id DESC LIMIT 1 OFFSET %d`, where, recentSessions-1), args)
	if err != nil {
		return nil, "", err
	}
	if len(last) > 0 {
		oldest = last[0]
	}
	query := `WITH recent AS MATERIALIZED (SELECT id, n, stale FROM sessions JOIN search_rows USING (id) WHERE ` + where + ` AND id >= ` + placeholder(&args, oldest) + `)
		SELECT id FROM recent WHERE stale > 0 OR ` + q.hasID(&args) + `
		OR n IN (` + s.matching(q, &args) + ` AND rowid BETWEEN (SELECT MIN(n) FROM recent) AND (SELECT MAX(n) FROM recent)) ORDER BY id DESC`
	ids, err = s.ids(ctx, query, args)
	return ids, oldest, err
}

// allCandidates goes from the index to the sessions.
func (s *Store) allCandidates(ctx context.Context, filter Filter, q search) ([]string, error) {
	where, args := filter.where()
	return s.ids(ctx, `WITH found (hit) AS MATERIALIZED (
			SELECT id FROM search_rows WHERE n IN (`+s.matching(q, &args)+`)
			UNION SELECT id FROM search_rows WHERE stale > 0
			UNION SELECT id FROM search_rows WHERE `+q.hasID(&args)+`)
		SELECT id FROM found CROSS JOIN sessions WHERE id = hit AND `+where+` ORDER BY id DESC`, args)
}

// matching is a query for the rows of the index that have the search's grams.
func (s *Store) matching(q search, args *[]any) string {
	grams := requiredGrams(q.words)
	if s.postgres {
		return `SELECT rowid FROM search_index WHERE grams @@ ` + placeholder(args, strings.Join(grams, " & ")+" | "+anyGram) + `::text::tsquery`
	}
	return `SELECT rowid FROM search_index WHERE search_index MATCH ` + placeholder(args, "("+strings.Join(grams, " AND ")+") OR "+anyGram)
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
