package store

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// one returns nil if the query finds no session.
func one(ctx context.Context, db querier, query string, args ...any) (*session.Record, error) {
	records, err := documents[*session.Record](ctx, db, query, args...)
	if len(records) == 0 {
		return nil, err
	}
	return records[0], err
}

func byID(ctx context.Context, db querier, id string) (*session.Record, error) {
	return one(ctx, db, `SELECT record FROM sessions WHERE id = $1`, id)
}

func get(ctx context.Context, db querier, id string) (*session.Record, error) {
	r, err := byID(ctx, db, id)
	if r == nil && err == nil {
		return nil, notFound(id)
	}
	return r, err
}

func notFound(id string) error {
	return ledger.Fail(ledger.SessionNotFound, "there is no session %q", id)
}

// Get returns the session with exactly that id.
func (s *Store) Get(ctx context.Context, id string) (r *session.Record, err error) {
	err = s.read(ctx, func(ctx context.Context, db querier) error {
		r, err = get(ctx, db, id)
		return err
	})
	return r, err
}

// Last names the newest session.
const Last = "last"

// Find returns the session that a name stands for: the one whose id begins with
// it, in either case; else the newest, for Last; else the newest with that label.
func (s *Store) Find(ctx context.Context, name string) (r *session.Record, err error) {
	from := strings.ToUpper(strings.TrimSpace(name))
	if from == "" || !utf8.ValidString(name) || strings.ContainsRune(from, 0) {
		return nil, notFound(name)
	}
	err = s.read(ctx, func(ctx context.Context, db querier) error {
		records, err := documents[*session.Record](ctx, db, `SELECT record FROM sessions WHERE id >= $1 AND id < $2 ORDER BY id LIMIT 2`, from, from+"~")
		switch {
		case err != nil:
		case len(records) == 1, len(records) > 1 && records[0].ID == from:
			r = records[0]
		case strings.EqualFold(from, Last):
			r, err = one(ctx, db, `SELECT record FROM sessions ORDER BY id DESC LIMIT 1`)
		default:
			r, err = one(ctx, db, `SELECT record FROM sessions WHERE label = $1 ORDER BY id DESC LIMIT 1`, name)
		}
		switch {
		case r != nil || err != nil:
			return err
		case len(records) > 1:
			return ledger.Fail(ledger.Ambiguous, "%q begins the ids of several sessions, such as %s and %s", name, records[0].ID, records[1].ID)
		}
		return notFound(name)
	})
	return r, err
}

// ByKey returns the session that holds an idempotency key, or nil.
func (s *Store) ByKey(ctx context.Context, key string) (r *session.Record, err error) {
	err = s.read(ctx, func(ctx context.Context, db querier) error {
		r, err = one(ctx, db, `SELECT record FROM sessions WHERE idem_key = $1`, key)
		return err
	})
	return r, err
}

// Filter selects sessions. Its zero value selects all.
type Filter struct {
	States []session.State
	Vendor string
	Label  string
	Before string // only ids below this one
	Limit  int
}

func (f Filter) where() (string, []any) {
	conditions, args := []string{"1 = 1"}, []any{}
	param := func(value string) string {
		args = append(args, value)
		return fmt.Sprintf("$%d", len(args))
	}
	if len(f.States) > 0 {
		var params []string
		for _, state := range f.States {
			params = append(params, param(string(state)))
		}
		conditions = append(conditions, "state IN ("+strings.Join(params, ", ")+")")
	}
	vendor := "vendor = "
	if len(f.States) > 0 || f.Label != "" {
		vendor = "vendor || '' = " // Keeps the planner on the narrower index.
	}
	for _, test := range [][2]string{{vendor, f.Vendor}, {"label = ", f.Label}, {"id < ", f.Before}} {
		if test[1] != "" {
			conditions = append(conditions, test[0]+param(test[1]))
		}
	}
	return strings.Join(conditions, " AND "), args
}

// List returns sessions, newest first.
func (s *Store) List(ctx context.Context, filter Filter) (records []*session.Record, err error) {
	where, args := filter.where()
	query := `SELECT record FROM sessions WHERE ` + where + ` ORDER BY id DESC`
	if filter.Limit > 0 {
		query += fmt.Sprintf(" LIMIT %d", filter.Limit)
	}
	err = s.read(ctx, func(ctx context.Context, db querier) error {
		records, err = documents[*session.Record](ctx, db, query, args...)
		return err
	})
	return records, err
}

// Count counts sessions.
func (s *Store) Count(ctx context.Context, filter Filter) (count int, err error) {
	where, args := filter.where()
	err = s.read(ctx, func(ctx context.Context, db querier) error {
		counts, err := documents[int](ctx, db, `SELECT COUNT(*) FROM sessions WHERE `+where, args...)
		if err == nil {
			count = counts[0]
		}
		return err
	})
	return count, err
}

// Text reads one of a session's texts. One that was never stored is empty.
func (s *Store) Text(ctx context.Context, id string, name session.Text) (text string, err error) {
	err = s.read(ctx, func(ctx context.Context, db querier) error {
		rows, err := db.QueryContext(ctx, `SELECT body FROM texts WHERE session_id = $1 AND name = $2`, id, string(name))
		if err != nil {
			return err
		}
		defer rows.Close()
		if rows.Next() {
			return rows.Scan(&text)
		}
		return rows.Err()
	})
	return text, err
}
