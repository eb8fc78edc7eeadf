package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/webai-cli/webai/session"
)

func (s *Store) append(ctx context.Context, tx *sql.Tx, id string, events []session.Event) error {
	if len(events) == 0 {
		return nil
	}
	var seq int64
	if err := tx.QueryRowContext(ctx, `SELECT COALESCE(MAX(seq), 0) FROM events WHERE session_id = $1`, id).Scan(&seq); err != nil {
		return err
	}
	for _, event := range events {
		seq++
		event.Seq = seq
		if _, err := tx.ExecContext(ctx, `INSERT INTO events (session_id, seq, event) VALUES ($1, $2, $3)`, id, seq, document(event)); err != nil {
			return err
		}
		for _, channel := range s.Channels {
			if !event.Notable() {
				break
			}
			if _, err := tx.ExecContext(ctx, `INSERT INTO notices (session_id, seq, channel, attempts, due) VALUES ($1, $2, $3, 0, 0)`, id, seq, channel); err != nil {
				return err
			}
		}
	}
	return nil
}

// Events returns a session's events after the given number, in order.
func (s *Store) Events(ctx context.Context, id string, after int64) (events []session.Event, err error) {
	err = s.read(ctx, func(ctx context.Context, db querier) error {
		events, err = documents[session.Event](ctx, db, `SELECT event FROM events WHERE session_id = $1 AND seq > $2 ORDER BY seq`, id, after)
		return err
	})
	return events, err
}

// TakeNotice returns the oldest notice of a channel that is due, and keeps it from other processes until the given time.
func (s *Store) TakeNotice(ctx context.Context, channel string, now, until time.Time) (notice session.Notice, found bool, err error) {
	err = s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if err := s.lock(ctx, tx, "notices"); err != nil {
			return err
		}
		events, err := documents[session.Event](ctx, tx, `SELECT event FROM notices JOIN events USING (session_id, seq)
			WHERE channel = $1 AND due <= $2 ORDER BY session_id, seq LIMIT 1`, channel, now.UnixMilli())
		if found = len(events) > 0; !found {
			return err
		}
		notice = session.Notice{Event: events[0], Channel: channel}
		return tx.QueryRowContext(ctx, `UPDATE notices SET attempts = attempts + 1, due = $1 WHERE session_id = $2 AND seq = $3 AND channel = $4 RETURNING attempts`,
			until.UnixMilli(), notice.SessionID, notice.Seq, channel).Scan(&notice.Attempts)
	})
	return notice, found && err == nil, err
}

// SettleNotice sets when a notice is tried again. The zero time removes it.
func (s *Store) SettleNotice(ctx context.Context, notice session.Notice, again time.Time) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) (err error) {
		const which = ` WHERE session_id = $1 AND seq = $2 AND channel = $3`
		if again.IsZero() {
			_, err = tx.ExecContext(ctx, `DELETE FROM notices`+which, notice.SessionID, notice.Seq, notice.Channel)
		} else {
			_, err = tx.ExecContext(ctx, `UPDATE notices SET due = $4`+which, notice.SessionID, notice.Seq, notice.Channel, again.UnixMilli())
		}
		return err
	})
}

// NextNotice returns when the next notice of a channel is due, if there is one.
func (s *Store) NextNotice(ctx context.Context, channel string) (due time.Time, found bool, err error) {
	err = s.read(ctx, func(ctx context.Context, db querier) error {
		times, err := documents[int64](ctx, db, `SELECT due FROM notices WHERE channel = $1 ORDER BY due LIMIT 1`, channel)
		if found = len(times) > 0; found {
			due = time.UnixMilli(times[0])
		}
		return err
	})
	return due, found, err
}
