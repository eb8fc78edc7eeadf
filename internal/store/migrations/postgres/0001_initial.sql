-- +goose Up
-- record is the JSON of session.Record; the other columns repeat what is searched by.
CREATE TABLE sessions (
  id       TEXT COLLATE "C" PRIMARY KEY,
  vendor   TEXT NOT NULL,
  state    TEXT NOT NULL,
  label    TEXT NOT NULL,
  idem_key TEXT UNIQUE,
  record   TEXT NOT NULL
);
CREATE INDEX sessions_by_state ON sessions (state, id);
CREATE INDEX sessions_by_vendor ON sessions (vendor, id);
CREATE INDEX sessions_by_label ON sessions (label, id);

CREATE TABLE texts (
  session_id TEXT NOT NULL,
  name       TEXT NOT NULL,
  body       BYTEA NOT NULL,
  PRIMARY KEY (session_id, name)
);

CREATE TABLE events (
  session_id TEXT NOT NULL,
  seq        BIGINT NOT NULL,
  event      TEXT NOT NULL,
  PRIMARY KEY (session_id, seq)
);

-- due is in Unix milliseconds.
CREATE TABLE notices (
  session_id TEXT NOT NULL,
  seq        BIGINT NOT NULL,
  channel    TEXT NOT NULL,
  attempts   INTEGER NOT NULL,
  due        BIGINT NOT NULL,
  PRIMARY KEY (session_id, seq, channel)
);

CREATE TABLE leases (
  id    TEXT COLLATE "C" PRIMARY KEY,
  lease TEXT NOT NULL
);

CREATE TABLE holds (
  name TEXT PRIMARY KEY,
  hold TEXT NOT NULL
);
