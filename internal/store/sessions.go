package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/webai-cli/webai/session"
)

// Create stores a new session, and runs also, if given, in the same
// transaction. If its id or its idempotency key is taken, it stores nothing
// and returns the session that has it.
func (s *Store) Create(ctx context.Context, r *session.Record, also func(context.Context, *sql.Tx) error) (existing *session.Record, err error) {
	err = s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if r.Key != "" {
			if err := s.lock(ctx, tx, "key "+r.Key); err != nil {
				return err
			}
		}
		if existing, err = one(ctx, tx, `SELECT record FROM sessions WHERE id = $1 OR idem_key = $2`, r.ID, key(r)); existing != nil || err != nil {
			return err
		}
		if err := s.insert(ctx, tx, r); err != nil || also == nil {
			return err
		}
		return also(ctx, tx)
	})
	return existing, err
}

// Succeed stores the successor of a session, unless that has one already. It returns the one that counts.
func (s *Store) Succeed(ctx context.Context, r *session.Record) (successor *session.Record, err error) {
	err = s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		_, err := s.update(ctx, tx, r.Predecessor, func(old *session.Record) (err error) {
			if successor, err = byID(ctx, tx, old.Successor); successor != nil || err != nil {
				return err
			}
			successor, old.Successor = r, r.ID
			return s.insert(ctx, tx, r)
		})
		return err
	})
	return successor, err
}

func key(r *session.Record) sql.NullString { return sql.NullString{String: r.Key, Valid: r.Key != ""} }

func (s *Store) insert(ctx context.Context, tx *sql.Tx, r *session.Record) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO sessions (id, vendor, state, label, idem_key, record) VALUES ($1, $2, $3, $4, $5, $6)`,
		r.ID, r.Vendor, string(r.State), r.Options.Label, key(r), document(r))
	if err != nil {
		return err
	}
	return s.drain(ctx, tx, r)
}

// Update changes a session in one transaction with its events, texts and
// notices and, if it ends, with the release of its lease. If change fails,
// nothing is stored and its error is returned as it is.
func (s *Store) Update(ctx context.Context, id string, change func(*session.Record) error) (r *session.Record, err error) {
	err = s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		r, err = s.update(ctx, tx, id, func(r *session.Record) error {
			if err := change(r); err != nil {
				return refusal{err}
			}
			return nil
		})
		return err
	})
	return r, err
}

var errFinal = errors.New("a final state cannot change")

func (s *Store) update(ctx context.Context, tx *sql.Tx, id string, change func(*session.Record) error) (*session.Record, error) {
	if err := s.lock(ctx, tx, "session "+id); err != nil {
		return nil, err
	}
	r, err := get(ctx, tx, id)
	if err != nil {
		return nil, err
	}
	was, before := r.State, document(r)
	if err := change(r); err != nil {
		return nil, err
	}
	switch after := document(r); {
	case was.Final() && r.State != was:
		return nil, refusal{errFinal}
	case r.State != was:
		_, err = tx.ExecContext(ctx, `UPDATE sessions SET record = $1, state = $2, idem_key = $3 WHERE id = $4`, after, string(r.State), key(r), id)
		err = errors.Join(err, s.moved(ctx, tx, r, was))
	case after != before:
		_, err = tx.ExecContext(ctx, `UPDATE sessions SET record = $1 WHERE id = $2`, after, id)
	}
	if err != nil {
		return nil, err
	}
	return r, s.drain(ctx, tx, r)
}

// moved does what goes with a change of state.
func (s *Store) moved(ctx context.Context, tx *sql.Tx, r *session.Record, was session.State) error {
	if was == session.Queued && slices.ContainsFunc(r.Options.Attachments, func(a session.Attachment) bool { return a.Path == "" }) {
		if _, err := tx.ExecContext(ctx, `DELETE FROM texts WHERE session_id = $1 AND name LIKE $2`, r.ID, session.AttachmentPrefix+"%"); err != nil {
			return err
		}
	}
	if r.State == session.Saving {
		if _, err := tx.ExecContext(ctx, `DELETE FROM texts WHERE session_id = $1 AND name = $2`, r.ID, string(session.PartialText)); err != nil {
			return err
		}
	}
	if r.State.Final() {
		return s.release(ctx, tx, r)
	}
	return nil
}

func (s *Store) drain(ctx context.Context, tx *sql.Tx, r *session.Record) error {
	events, texts := r.Drain()
	for name, text := range texts {
		if name == session.PartialText && text == "" {
			continue // A page that can no longer be read must not erase what was read from it.
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO texts (session_id, name, body) VALUES ($1, $2, COALESCE($3, `+s.emptyBytes()+`))
			ON CONFLICT (session_id, name) DO UPDATE SET body = excluded.body`, r.ID, string(name), []byte(text))
		if err != nil {
			return err
		}
	}
	if err := s.indexIfEnded(ctx, tx, r); err != nil {
		return err
	}
	return s.append(ctx, tx, r.ID, events)
}

// emptyBytes is needed because a driver may pass no bytes as NULL.
func (s *Store) emptyBytes() string {
	if s.postgres {
		return `''::bytea`
	}
	return `x''`
}

// Delete removes a session with its events and texts.
func (s *Store) Delete(ctx context.Context, id string) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		for _, statement := range []string{
			`DELETE FROM notices WHERE session_id = $1`, `DELETE FROM events WHERE session_id = $1`,
			`DELETE FROM texts WHERE session_id = $1`, `DELETE FROM sessions WHERE id = $1`,
		} {
			if _, err := tx.ExecContext(ctx, statement, id); err != nil {
				return err
			}
		}
		return nil
	})
}
