-- +goose Up
PRAGMA user_version = 2;

-- n is the session's row in search_index. stale counts the changes of its texts since they were indexed.
CREATE TABLE search_rows (
  n     INTEGER PRIMARY KEY,
  id    TEXT NOT NULL UNIQUE,
  stale INTEGER NOT NULL DEFAULT 1
);
INSERT INTO search_rows (id) SELECT id FROM sessions ORDER BY id;
CREATE INDEX search_rows_stale ON search_rows (id) WHERE stale > 0;

CREATE VIRTUAL TABLE search_index USING fts5 (grams, content = '', contentless_delete = 1, detail = none, tokenize = ascii);

-- Triggers also see the writes of an older webai that was running during the migration.
-- +goose StatementBegin
CREATE TRIGGER session_added AFTER INSERT ON sessions BEGIN
  INSERT INTO search_rows (id) VALUES (new.id);
END;
CREATE TRIGGER session_deleted AFTER DELETE ON sessions BEGIN
  DELETE FROM search_index WHERE rowid = (SELECT n FROM search_rows WHERE id = old.id);
  DELETE FROM search_rows WHERE id = old.id;
END;
CREATE TRIGGER text_added AFTER INSERT ON texts BEGIN
  UPDATE search_rows SET stale = stale + 1 WHERE id = new.session_id;
END;
CREATE TRIGGER text_changed AFTER UPDATE ON texts BEGIN
  UPDATE search_rows SET stale = stale + 1 WHERE id = new.session_id;
END;
-- +goose StatementEnd

CREATE INDEX sessions_by_parent ON sessions ((CASE WHEN json_valid(record) THEN record ->> 'parent' END));
