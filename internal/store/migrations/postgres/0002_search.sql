-- +goose Up
-- No session may be added between the copy below and the trigger.
LOCK TABLE sessions, texts IN SHARE ROW EXCLUSIVE MODE;

-- n is the session's row in search_index. stale counts the changes of its texts since they were indexed.
CREATE TABLE search_rows (
  n     BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  id    TEXT COLLATE "C" NOT NULL UNIQUE REFERENCES sessions ON DELETE CASCADE,
  stale BIGINT NOT NULL DEFAULT 1
);
INSERT INTO search_rows (id) SELECT id FROM sessions ORDER BY id;
CREATE INDEX search_rows_stale ON search_rows (id) WHERE stale > 0;

CREATE TABLE search_index (
  rowid BIGINT PRIMARY KEY REFERENCES search_rows ON DELETE CASCADE,
  grams TSVECTOR NOT NULL
);
CREATE INDEX search_index_grams ON search_index USING gin (grams);

-- Triggers also see the writes of an older webai that was running during the migration.
-- +goose StatementBegin
CREATE FUNCTION session_added() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO search_rows (id) VALUES (new.id);
  RETURN NULL;
END $$;
CREATE FUNCTION text_changed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  UPDATE search_rows SET stale = stale + 1 WHERE id = new.session_id;
  RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER session_added AFTER INSERT ON sessions FOR EACH ROW EXECUTE FUNCTION session_added();
CREATE TRIGGER text_changed AFTER INSERT OR UPDATE ON texts FOR EACH ROW EXECUTE FUNCTION text_changed();

CREATE INDEX sessions_by_parent ON sessions ((substring(record FROM '"parent":"([^"]+)"')));
