package store

import (
	"context"
	"database/sql"
	"strings"

	"github.com/webai-cli/webai/session"
)

// A session is indexed when it ends. Until then, and whenever else its row is stale, a search reads its texts.

// indexBatch is how many sessions one transaction adds to the index, which keeps other writers' waits short.
const indexBatch = 250

// searchable returns all of a session that a search looks in, in lower case.
func searchable(ctx context.Context, db querier, r *session.Record) (string, error) {
	reply := session.AnswerText
	if r.Answer == nil {
		reply = session.PartialText
	}
	texts, err := column[string](ctx, db, `SELECT body FROM texts WHERE session_id = $1 AND name IN ($2, $3)`, r.ID, string(session.PromptText), string(reply))
	return strings.ToLower(strings.Join(append(texts, r.Options.Label), "\n")), err
}

// entry is a session's grams, as of a count of changes. With a count of 0 the index has them already.
type entry struct {
	id    string
	stale int64
	grams string
}

func entryOf(ctx context.Context, db querier, r *session.Record) (entry, error) {
	counts, err := column[int64](ctx, db, `SELECT stale FROM search_rows WHERE id = $1 AND stale > 0`, r.ID)
	if len(counts) == 0 {
		return entry{}, err
	}
	text, err := searchable(ctx, db, r)
	return entry{r.ID, counts[0], gramsOf(text)}, err
}

// put indexes an entry, unless its session has changed or gone since it was read.
func (s *Store) put(ctx context.Context, tx *sql.Tx, e entry) error {
	if e.stale == 0 {
		return nil
	}
	rows, err := column[int64](ctx, tx, `UPDATE search_rows SET stale = 0 WHERE id = $1 AND stale = $2 RETURNING n`, e.id, e.stale)
	if len(rows) == 0 {
		return err
	}
	statement := `INSERT OR REPLACE INTO search_index (rowid, grams) VALUES ($1, $2)`
	if s.postgres {
		statement = `INSERT INTO search_index (rowid, grams) VALUES ($1, array_to_tsvector(string_to_array($2, ' ')))
			ON CONFLICT (rowid) DO UPDATE SET grams = excluded.grams`
	}
	_, err = tx.ExecContext(ctx, statement, rows[0], e.grams)
	return err
}

func (s *Store) indexIfEnded(ctx context.Context, tx *sql.Tx, r *session.Record) error {
	if !r.State.Final() {
		return nil
	}
	e, err := entryOf(ctx, tx, r)
	if err != nil {
		return err
	}
	return s.put(ctx, tx, e)
}

// catchUp indexes the sessions that ended under an older webai. An interruption loses one batch at most.
func (s *Store) catchUp(ctx context.Context) error {
	for after := ""; ctx.Err() == nil; {
		var records []*session.Record
		var entries []entry
		open, args := Filter{States: session.OpenStates()}.where()
		query := `SELECT record FROM search_rows r CROSS JOIN sessions s
			WHERE s.id = r.id AND stale > 0 AND NOT (` + open + `) AND r.id > ` + placeholder(&args, after) + ` ORDER BY r.id LIMIT ` + placeholder(&args, indexBatch)
		err := s.read(ctx, func(ctx context.Context, db querier) (err error) {
			records, err = documents[*session.Record](ctx, db, query, args...)
			entries = make([]entry, len(records))
			for at := 0; at < len(records) && err == nil; at++ {
				entries[at], err = entryOf(ctx, db, records[at])
			}
			return err
		})
		if err != nil || len(records) == 0 {
			return err
		}
		if err := s.putAll(ctx, entries); err != nil {
			return err
		}
		after = records[len(records)-1].ID
	}
	return context.Cause(ctx)
}

func (s *Store) putAll(ctx context.Context, entries []entry) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		for _, e := range entries {
			if err := s.put(ctx, tx, e); err != nil {
				return err
			}
		}
		return nil
	})
}
