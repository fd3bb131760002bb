-- Where each top-level title stands with the providers.
CREATE TABLE identity_jobs (
    work_id       BLOB PRIMARY KEY REFERENCES works (id) ON DELETE CASCADE,
    folder_id     BLOB REFERENCES library_folders ON DELETE SET NULL,
    outcome       TEXT CHECK (outcome IN ('matched', 'needs_review', 'no_match', 'kept_as_is')), -- NULL until there is one
    provider_id   TEXT,
    provider_key  TEXT,
    page_url      TEXT,
    -- What a person has settled, which no lookup reopens. An empty QID or Series means "none of those".
    is_chosen     INTEGER NOT NULL DEFAULT 0,
    chosen_qid    TEXT,
    chosen_series TEXT,
    evidence      INTEGER, -- a digest of what the title said of itself when it was matched
    wikidata_revision_id INTEGER,
    generation    INTEGER NOT NULL DEFAULT 0, -- raised by a person's decision, which a lookup under way must not undo
    attempts      INTEGER NOT NULL DEFAULT 0, -- that have failed in a row
    last_error    TEXT,
    last_tried_at TEXT,
    next_retry_at TEXT -- NULL is never
) WITHOUT ROWID;

CREATE INDEX identity_jobs_due ON identity_jobs (next_retry_at) WHERE next_retry_at IS NOT NULL;
CREATE INDEX identity_jobs_folder ON identity_jobs (folder_id, outcome);
CREATE INDEX identity_jobs_unmatched ON identity_jobs (work_id) WHERE outcome = 'no_match';

-- The questions that wait for a person. An answer is kept in identity_jobs.
CREATE TABLE review_queue (
    id            BLOB PRIMARY KEY,
    entity_id     BLOB NOT NULL UNIQUE REFERENCES works (id) ON DELETE CASCADE,
    review_reason TEXT NOT NULL CHECK (review_reason IN ('uncertain_match', 'uncertain_identity', 'series_tie')),
    candidates    TEXT NOT NULL, -- JSON, best first
    created_at    TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE folder_first_checks (
    source_id  BLOB PRIMARY KEY REFERENCES library_folders ON DELETE CASCADE,
    state      TEXT NOT NULL CHECK (state IN ('checking', 'passed', 'paused', 'kept_going')),
    tried      INTEGER NOT NULL DEFAULT 0,
    unmatched  INTEGER NOT NULL DEFAULT 0,
    started_at TEXT NOT NULL,
    ended_at   TEXT
) WITHOUT ROWID;

CREATE TABLE series_manifest_hydrations (
    collection_id    BLOB PRIMARY KEY REFERENCES collections (id) ON DELETE CASCADE,
    series_key       TEXT NOT NULL, -- it holds only while this is the shelf's match_key
    manifest_source  TEXT NOT NULL,
    page_url         TEXT,
    warnings_json    TEXT NOT NULL,
    last_hydrated_at TEXT NOT NULL
) WITHOUT ROWID;

-- All that a Series holds, owned or not.
CREATE TABLE series_manifest_items (
    collection_id           BLOB NOT NULL REFERENCES series_manifest_hydrations ON DELETE CASCADE,
    sort_order              INTEGER NOT NULL,
    id_type                 TEXT NOT NULL, -- as in bridge_ids
    id_value                TEXT NOT NULL,
    item_label              TEXT NOT NULL,
    parsed_ordinal          REAL,
    publication_date        TEXT,
    membership_scope        TEXT NOT NULL CHECK (membership_scope IN
        ('MainSequence', 'Supplementary', 'CollectedContent', 'BroaderContext', 'Unpositioned')),
    parent_collection_label TEXT,
    PRIMARY KEY (collection_id, sort_order)
) WITHOUT ROWID;
