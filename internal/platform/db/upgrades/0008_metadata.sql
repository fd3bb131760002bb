CREATE TABLE metadata_claims (
    entity_id       BLOB NOT NULL,
    field_key       TEXT NOT NULL,
    source_id       TEXT NOT NULL, -- 'person', 'tags', 'sidecar', 'name', or a provider
    origin_id       BLOB NOT NULL, -- the file or directory that made the claim, else empty
    value           TEXT NOT NULL, -- empty only in a lock that keeps the field blank
    value_qid       TEXT,
    source_language TEXT,
    ordinal         INTEGER NOT NULL, -- its place among values stated together
    confidence      REAL NOT NULL,
    is_user_lock    INTEGER NOT NULL,
    created_at      TEXT NOT NULL,
    confirmed_at    TEXT, -- when it was last repeated
    PRIMARY KEY (entity_id, field_key, source_id, origin_id, value)
) WITHOUT ROWID;

CREATE TABLE canonical_values (
    entity_id   BLOB NOT NULL,
    field_key   TEXT NOT NULL,
    value       TEXT NOT NULL,
    source_id   TEXT NOT NULL,
    confidence  REAL NOT NULL,
    resolved_at TEXT NOT NULL,
    PRIMARY KEY (entity_id, field_key)
) WITHOUT ROWID;

CREATE TABLE canonical_value_arrays (
    entity_id BLOB NOT NULL,
    key       TEXT NOT NULL,
    ordinal   INTEGER NOT NULL,
    value     TEXT NOT NULL,
    value_qid TEXT,
    source_id TEXT NOT NULL,
    PRIMARY KEY (entity_id, key, ordinal)
) WITHOUT ROWID;

CREATE INDEX canonical_genres ON canonical_value_arrays (value COLLATE NOCASE) WHERE key = 'genre';

CREATE TABLE bridge_ids (
    entity_id   BLOB NOT NULL,
    id_type     TEXT NOT NULL,
    id_value    TEXT NOT NULL,
    provider_id TEXT NOT NULL, -- the source that first gave this value
    created_at  TEXT NOT NULL,
    PRIMARY KEY (entity_id, id_type)
) WITHOUT ROWID;

CREATE TRIGGER metadata_goes_with_work AFTER DELETE ON works BEGIN
    DELETE FROM metadata_claims WHERE entity_id = old.id;
    DELETE FROM canonical_values WHERE entity_id = old.id;
    DELETE FROM canonical_value_arrays WHERE entity_id = old.id;
    DELETE FROM bridge_ids WHERE entity_id = old.id;
END;
