-- Local AI: the model's server, the features that are switched on, what has been asked, and what it cost.
CREATE TABLE ai_server (
    id         INTEGER PRIMARY KEY CHECK (id = 1),
    url        TEXT NOT NULL,
    sealed_key TEXT,
    model      TEXT NOT NULL, -- empty until one is chosen
    timeout_ms INTEGER NOT NULL
);

CREATE TABLE ai_features (
    feature_key    TEXT PRIMARY KEY,
    statement_hash TEXT NOT NULL -- of what was approved; it runs only while that is still its statement
) WITHOUT ROWID;

CREATE TABLE ai_asked_titles (
    work_id     BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    feature_key TEXT NOT NULL,
    evidence    INTEGER NOT NULL, -- a digest of the question; 0 if there was nothing to ask
    failed      INTEGER NOT NULL,
    asked_at    TEXT NOT NULL,
    PRIMARY KEY (feature_key, work_id)
) WITHOUT ROWID;
CREATE INDEX ai_asked_titles_work ON ai_asked_titles (work_id);

CREATE TABLE ai_import_guesses (
    file_id  BLOB PRIMARY KEY REFERENCES import_files ON DELETE CASCADE,
    kind_key TEXT NOT NULL -- empty if the model could not tell
) WITHOUT ROWID;

CREATE TABLE ai_usage_records (
    id          BLOB PRIMARY KEY,
    started_at  TEXT NOT NULL,
    caller_kind TEXT NOT NULL CHECK (caller_kind IN ('person', 'ingestion', 'library_background', 'plugin')),
    caller_id   TEXT NOT NULL,
    ability     TEXT NOT NULL,
    engine      TEXT NOT NULL CHECK (engine IN ('text_model', 'tesseract', 'none')),
    wait_ms     INTEGER NOT NULL,
    duration_ms INTEGER NOT NULL,
    outcome     TEXT NOT NULL CHECK (outcome IN ('succeeded', 'failed', 'unavailable', 'refused_over_budget', 'cancelled', 'timed_out')),
    message     TEXT, -- in Alcove's own words, with nothing of the question or the answer
    -- Where the title or the document was, which decides who sees the record. It outlives both.
    library_id  BLOB,
    space_id    BLOB
) WITHOUT ROWID;
CREATE INDEX ix_ai_usage_records_caller ON ai_usage_records (caller_kind, caller_id, started_at);
CREATE INDEX ix_ai_usage_records_started ON ai_usage_records (started_at);

CREATE INDEX canonical_tags ON canonical_value_arrays (value COLLATE NOCASE) WHERE key IN ('vibe', 'themes');
