CREATE TABLE storage_metadata (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

INSERT INTO storage_metadata (key, value) VALUES ('storage_epoch', 'alcove-1');

CREATE TABLE data_store_upgrades (
    number         INTEGER PRIMARY KEY,
    name           TEXT NOT NULL,
    fingerprint    TEXT NOT NULL, -- SHA-256 of the step's file
    applied_at     TEXT NOT NULL,
    engine_version TEXT NOT NULL
);

-- A ledger: an event outlives its subject, so there are no foreign keys.
CREATE TABLE application_events (
    sequence     INTEGER PRIMARY KEY AUTOINCREMENT,
    event_id     BLOB NOT NULL UNIQUE,
    event_type   TEXT NOT NULL,
    occurred_at  TEXT NOT NULL,
    subject_type TEXT NOT NULL,
    subject_id   BLOB NOT NULL,
    payload      TEXT NOT NULL,
    -- Who may hear of it.
    library_id   BLOB,
    rating_age   INTEGER,
    profile_id   BLOB
);
