-- The schema after every step in upgrades/, by table. Generated; do not edit.
-- Rewrite it with: go test ./internal/platform/db -run SchemaSnapshot -update

CREATE TABLE account_credentials (
    account_id      BLOB NOT NULL REFERENCES accounts ON DELETE CASCADE,
    credential_kind TEXT NOT NULL CHECK (credential_kind = 'Password'),
    secret_hash     TEXT NOT NULL, -- a PHC string, which names its scheme and cost
    created_at      TEXT NOT NULL,
    updated_at      TEXT NOT NULL,
    PRIMARY KEY (account_id, credential_kind)
) WITHOUT ROWID;

CREATE TABLE account_external_logins (
    id            BLOB PRIMARY KEY,
    account_id    BLOB NOT NULL REFERENCES accounts ON DELETE CASCADE,
    provider_id   BLOB NOT NULL REFERENCES openid_providers ON DELETE CASCADE,
    subject       TEXT NOT NULL,
    display_name  TEXT NOT NULL,
    linked_at     TEXT NOT NULL,
    last_login_at TEXT,
    UNIQUE (provider_id, subject)
) WITHOUT ROWID;

CREATE TABLE account_invitations (
    account_id BLOB PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    token_hash TEXT NOT NULL UNIQUE,
    expires_at TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE account_passkeys (
    id            BLOB PRIMARY KEY,
    credential_id BLOB NOT NULL UNIQUE,
    account_id    BLOB NOT NULL REFERENCES accounts ON DELETE CASCADE,
    name          TEXT NOT NULL,
    data_json     TEXT NOT NULL,
    created_at    TEXT NOT NULL,
    last_used_at  TEXT
) WITHOUT ROWID;

CREATE TABLE account_two_step (
    account_id           BLOB PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    secret_protected     TEXT NOT NULL, -- sealed with the machine key
    enabled_at           TEXT,          -- NULL until a first code has been given
    last_used_step       INTEGER NOT NULL DEFAULT 0,
    failed_attempt_count INTEGER NOT NULL DEFAULT 0,
    last_attempt_at      TEXT
) WITHOUT ROWID;

CREATE TABLE accounts (
    id                 BLOB PRIMARY KEY,
    profile_id         BLOB NOT NULL UNIQUE REFERENCES profiles ON DELETE CASCADE,
    email              TEXT,
    normalized_email   TEXT UNIQUE,
    is_enabled         INTEGER NOT NULL DEFAULT 1,
    this_computer_only INTEGER NOT NULL DEFAULT 0, -- no password: entered through a printed link
    -- Set while the password is one that an administrator was given, and must be changed.
    temporary_password_expires_at TEXT,
    created_at         TEXT NOT NULL,
    updated_at         TEXT NOT NULL,
    CHECK (email IS NOT NULL OR this_computer_only)
) WITHOUT ROWID;

CREATE TRIGGER keys_go_with_account AFTER DELETE ON accounts BEGIN
    UPDATE api_keys SET revoked_at = strftime('%Y-%m-%dT%H:%M:%fZ') WHERE profile_id = old.profile_id AND revoked_at IS NULL;
END;

CREATE TABLE ai_asked_titles (
    work_id     BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    feature_key TEXT NOT NULL,
    evidence    INTEGER NOT NULL, -- a digest of the question; 0 if there was nothing to ask
    failed      INTEGER NOT NULL,
    asked_at    TEXT NOT NULL,
    PRIMARY KEY (feature_key, work_id)
) WITHOUT ROWID;
CREATE INDEX ai_asked_titles_work ON ai_asked_titles (work_id);

CREATE TABLE ai_features (
    feature_key    TEXT PRIMARY KEY,
    statement_hash TEXT NOT NULL -- of what was approved; it runs only while that is still its statement
) WITHOUT ROWID;

CREATE TABLE ai_import_guesses (
    file_id  BLOB PRIMARY KEY REFERENCES import_files ON DELETE CASCADE,
    kind_key TEXT NOT NULL -- empty if the model could not tell
) WITHOUT ROWID;

CREATE TABLE ai_server (
    id         INTEGER PRIMARY KEY CHECK (id = 1),
    url        TEXT NOT NULL,
    sealed_key TEXT,
    model      TEXT NOT NULL, -- empty until one is chosen
    timeout_ms INTEGER NOT NULL
);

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

CREATE TABLE alignment_jobs (
    id         BLOB PRIMARY KEY,
    asset_id   BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    edition_id BLOB NOT NULL REFERENCES editions ON DELETE CASCADE,
    status     TEXT NOT NULL CHECK (status IN ('pending', 'running', 'waiting', 'completed', 'refused', 'failed')),
    percent    INTEGER NOT NULL DEFAULT 0,
    -- How its map was made. NULL while it has no whole one; a map outlasts the start of its own redoing.
    method     TEXT CHECK (method IN ('speech', 'overlay', 'rough')),
    mismatch   TEXT,
    error      TEXT,
    has_overlays INTEGER NOT NULL DEFAULT 0,
    sources    TEXT NOT NULL, -- the sizes and sampled hashes of the files
    tool_count INTEGER NOT NULL DEFAULT 0, -- how many of ffmpeg and espeak-ng the last run had
    revision   INTEGER NOT NULL DEFAULT 0, -- goes up with each fresh start, which disowns a run that is under way
    created_at TEXT NOT NULL,
    requested_at TEXT NOT NULL,
    UNIQUE (asset_id, edition_id)
) WITHOUT ROWID;
CREATE INDEX alignment_jobs_by_edition ON alignment_jobs (edition_id);

CREATE TABLE alignment_sentences (
    job_id     BLOB NOT NULL REFERENCES alignment_jobs ON DELETE CASCADE,
    end_key    BLOB NOT NULL, -- the end of cfi, as bytes that sort in reading order
    cfi        TEXT NOT NULL,
    -- Its place in the spine, and the characters there, white space aside, before its start and its end.
    section    INTEGER NOT NULL,
    from_mark  INTEGER NOT NULL,
    to_mark    INTEGER NOT NULL,
    percent    REAL NOT NULL,
    start_ms   INTEGER, -- across all the files of the edition; NULL if it is not read
    end_ms     INTEGER,
    confidence REAL NOT NULL,
    PRIMARY KEY (job_id, end_key)
) WITHOUT ROWID;
CREATE INDEX alignment_sentences_by_time ON alignment_sentences (job_id, end_ms);

CREATE TABLE api_keys (
    id           BLOB PRIMARY KEY,
    profile_id   BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE, -- it acts as this profile
    key_hash     TEXT NOT NULL UNIQUE,
    label        TEXT NOT NULL,
    role         TEXT NOT NULL CHECK (role IN ('administrator', 'curator', 'consumer')),
    created_at   TEXT NOT NULL,
    last_used_at TEXT,
    revoked_at   TEXT
, application_id BLOB REFERENCES applications ON DELETE CASCADE) WITHOUT ROWID;

CREATE TABLE app_passwords (
    id              BLOB PRIMARY KEY,
    profile_id      BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE, -- it acts as this profile
    account_id      BLOB REFERENCES accounts ON DELETE CASCADE, -- whose sign-in made it; NULL for the console
    entered_by_pin  INTEGER NOT NULL,
    label           TEXT NOT NULL,
    user_name       TEXT NOT NULL, -- kept, so that renaming a profile signs no app out
    password_hash   TEXT NOT NULL UNIQUE,
    sealed_password TEXT NOT NULL, -- for the protocols that send a digest of their own
    home_only       INTEGER NOT NULL,
    created_at      TEXT NOT NULL,
    last_used_at    TEXT
, photo_backup INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
CREATE INDEX app_passwords_user ON app_passwords (user_name);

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

CREATE TRIGGER trg_application_events_no_vault BEFORE INSERT ON application_events
WHEN EXISTS (SELECT 1 FROM vault_libraries) AND (
    new.library_id IN (SELECT library_id FROM vault_libraries)
    OR EXISTS (SELECT 1 FROM works w CROSS JOIN vault_libraries v ON v.library_id = w.library_id WHERE w.id = new.subject_id)) BEGIN
    SELECT raise(IGNORE);
END;

CREATE TRIGGER trg_application_events_to_webhooks AFTER INSERT ON application_events
WHEN EXISTS (SELECT 1 FROM application_webhooks) BEGIN
    INSERT INTO application_webhook_deliveries (webhook_id, event_id, created_at, next_attempt_at)
    SELECT w.id, new.event_id, new.occurred_at, new.occurred_at FROM application_webhooks w
    WHERE w.is_enabled AND instr(w.event_types, '"' || new.event_type || '"')
        AND (new.profile_id IS NULL OR EXISTS (SELECT 1 FROM webhook_playback_consents c WHERE c.webhook_id = w.id AND c.profile_id = new.profile_id));
END;

CREATE TABLE application_webhook_attempts (
    id             BLOB PRIMARY KEY,
    webhook_id     BLOB NOT NULL REFERENCES application_webhooks ON DELETE CASCADE,
    event_id       BLOB NOT NULL,
    event_type     TEXT NOT NULL,
    attempt_number INTEGER NOT NULL,
    attempted_at   TEXT NOT NULL,
    delivered      INTEGER NOT NULL,
    result         TEXT NOT NULL,
    http_status    INTEGER,
    duration_ms    INTEGER NOT NULL,
    is_test        INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX ix_application_webhook_attempts_webhook_time ON application_webhook_attempts (webhook_id, attempted_at DESC);

CREATE TABLE application_webhook_deliveries (
    webhook_id      BLOB NOT NULL REFERENCES application_webhooks ON DELETE CASCADE,
    event_id        BLOB NOT NULL,
    attempt_count   INTEGER NOT NULL DEFAULT 0,
    created_at      TEXT NOT NULL,
    last_attempt_at TEXT,
    next_attempt_at TEXT, -- NULL once given up on
    PRIMARY KEY (webhook_id, event_id)
) WITHOUT ROWID;
CREATE INDEX application_webhook_deliveries_due ON application_webhook_deliveries (webhook_id, next_attempt_at);

CREATE TABLE application_webhooks (
    id            BLOB PRIMARY KEY,
    profile_id    BLOB REFERENCES profiles ON DELETE SET NULL, -- who answers for it: it hears no more than they may
    name          TEXT NOT NULL,
    host          TEXT NOT NULL,
    sealed_url    TEXT NOT NULL, -- the path of many a receiver is its password
    sealed_secret TEXT NOT NULL,
    event_types   TEXT NOT NULL, -- JSON
    allow_private INTEGER NOT NULL,
    is_enabled    INTEGER NOT NULL,
    created_at    TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE applications (
    id          BLOB PRIMARY KEY,
    name        TEXT NOT NULL,
    client_id   TEXT NOT NULL UNIQUE,
    permissions TEXT NOT NULL, -- JSON: the most that its devices and keys may do
    is_enabled  INTEGER NOT NULL,
    created_at  TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE approval_records (
    id                         BLOB PRIMARY KEY,
    item_kind                  TEXT NOT NULL,
    item_id                    TEXT NOT NULL,
    statement_hash             TEXT NOT NULL,
    statement_json             TEXT NOT NULL,
    approved_by_account_id     BLOB,
    approved_by_profile_id     BLOB,
    approved_by_application_id BLOB,
    approved_by_name           TEXT NOT NULL,
    approved_at                TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX ix_approval_records_item ON approval_records (item_kind, item_id, approved_at);

CREATE TABLE audiobook_bookmarks (
    id               BLOB PRIMARY KEY,
    profile_id       BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    work_id          BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    asset_id         BLOB REFERENCES media_assets ON DELETE SET NULL,
    position_seconds REAL NOT NULL,
    end_seconds      REAL CHECK (end_seconds > position_seconds),
    chapter_title    TEXT,
    note             TEXT NOT NULL,
    description      TEXT NOT NULL,
    is_global        INTEGER NOT NULL,
    created_at       TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX audiobook_bookmarks_asset ON audiobook_bookmarks (asset_id);
CREATE INDEX audiobook_bookmarks_work ON audiobook_bookmarks (work_id);

CREATE TABLE audiobook_chapter_title_overrides (
    asset_id      BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    chapter_index INTEGER NOT NULL,
    title         TEXT NOT NULL,
    updated_at    TEXT NOT NULL,
    PRIMARY KEY (asset_id, chapter_index)
) WITHOUT ROWID;

CREATE TABLE auth_sessions (
    id                    BLOB PRIMARY KEY,
    account_id            BLOB NOT NULL REFERENCES accounts ON DELETE CASCADE,
    active_profile_id     BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    token_hash            TEXT NOT NULL UNIQUE,
    authentication_method TEXT NOT NULL,
    issued_ingress        TEXT NOT NULL CHECK (issued_ingress IN ('this_computer', 'home_network', 'remote')),
    device_name           TEXT NOT NULL,
    profile_pending       INTEGER NOT NULL, -- nobody has yet been picked
    entered_by_pin        INTEGER NOT NULL DEFAULT 0,
    authenticated_at      TEXT,             -- the last proof of who it is; NULL once handed to another profile
    created_at            TEXT NOT NULL,
    first_used_at         TEXT,
    last_seen_at          TEXT NOT NULL,
    expires_at            TEXT NOT NULL,
    revoked_at            TEXT,
    revoked_reason        TEXT
) WITHOUT ROWID;
CREATE INDEX auth_sessions_account ON auth_sessions (account_id);

CREATE TRIGGER signing_in_seals_space AFTER INSERT ON auth_sessions BEGIN
    INSERT OR IGNORE INTO profile_sealed_spaces
    SELECT p.id FROM accounts a JOIN profiles p ON p.id = a.profile_id WHERE a.id = new.account_id AND p.role <> 'RestrictedProfile';
END;

CREATE TRIGGER switching_profile_locks AFTER UPDATE OF active_profile_id ON auth_sessions BEGIN
    DELETE FROM profile_admin_unlocks WHERE session_id = new.id;
    DELETE FROM nsfw_session_unlocks WHERE session_id = new.id;
END;

CREATE TABLE backup_copies (
    id             BLOB PRIMARY KEY,
    destination_id BLOB REFERENCES backup_destinations ON DELETE CASCADE, -- NULL is the data folder
    remote_name    TEXT NOT NULL,
    size_bytes     INTEGER NOT NULL,
    sha256         TEXT NOT NULL,
    encrypted      INTEGER NOT NULL,
    state          TEXT NOT NULL CHECK (state IN ('sending', 'verified', 'failed')),
    verified_at    TEXT,
    last_error     TEXT,
    created_at     TEXT NOT NULL -- when the backup was made
) WITHOUT ROWID;
CREATE UNIQUE INDEX backup_copies_by_destination ON backup_copies (destination_id, remote_name);

CREATE TABLE backup_destinations (
    id            BLOB PRIMARY KEY,
    name          TEXT NOT NULL,
    kind          TEXT NOT NULL CHECK (kind IN ('folder', 's3', 'webdav')),
    path          TEXT, -- absolute for a folder; within the bucket for S3
    url           TEXT,
    bucket        TEXT,
    region        TEXT,
    user_name     TEXT,
    sealed_secret TEXT,
    enabled       INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE backup_restores (
    id                BLOB PRIMARY KEY,
    profile_id        BLOB REFERENCES profiles ON DELETE CASCADE, -- set for the import of a person's export
    restored_at       TEXT NOT NULL,
    settled_at        TEXT, -- NULL until the restored store has been opened
    backup_file_name  TEXT NOT NULL,
    backup_created_at TEXT NOT NULL,
    -- No count takes in a row of the Vault's.
    applied_rows      INTEGER NOT NULL DEFAULT 0,
    waiting_rows      INTEGER NOT NULL DEFAULT 0, -- that began to wait
    attached_rows     INTEGER NOT NULL DEFAULT 0,
    yielded_rows      INTEGER NOT NULL DEFAULT 0,
    purged_rows       INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

CREATE TABLE backup_settings (
    id                    INTEGER PRIMARY KEY CHECK (id = 1),
    frequency             TEXT NOT NULL DEFAULT 'off' CHECK (frequency IN ('off', 'daily', 'weekly')),
    weekday               INTEGER NOT NULL DEFAULT 0 CHECK (weekday BETWEEN 0 AND 6), -- from Sunday
    time_of_day           TEXT NOT NULL DEFAULT '02:00',
    keep_count            INTEGER NOT NULL DEFAULT 10 CHECK (keep_count >= 1),
    sealed_passphrase     TEXT,
    passphrase_changed_at TEXT
);

CREATE TABLE book_index_assets (
    asset_id      BLOB PRIMARY KEY REFERENCES media_assets ON DELETE CASCADE,
    state         TEXT NOT NULL CHECK (state IN ('Done', 'Failed')),
    source_stamp  TEXT NOT NULL, -- of the file and the names
    attempt_count INTEGER NOT NULL,
    next_retry_at TEXT,
    chapters      TEXT NOT NULL -- JSON: the title, place and percent at which each starts
) WITHOUT ROWID;

CREATE TABLE book_name_tags (
    asset_id     BLOB NOT NULL REFERENCES book_index_assets ON DELETE CASCADE,
    place        TEXT NOT NULL,
    entity_id    BLOB NOT NULL REFERENCES fictional_entities ON DELETE CASCADE,
    matched_text TEXT NOT NULL,
    PRIMARY KEY (asset_id, place, entity_id)
) WITHOUT ROWID;
CREATE INDEX book_name_tags_entity ON book_name_tags (entity_id);

CREATE TABLE bookmark_pack_items (
    id               BLOB PRIMARY KEY,
    pack_id          BLOB NOT NULL REFERENCES bookmark_packs ON DELETE CASCADE,
    position_seconds REAL NOT NULL,
    end_seconds      REAL,
    chapter_title    TEXT,
    note             TEXT NOT NULL,
    description      TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX bookmark_pack_items_pack ON bookmark_pack_items (pack_id);

CREATE TABLE bookmark_packs (
    id                          BLOB PRIMARY KEY,
    profile_id                  BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    work_id                     BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    asset_id                    BLOB REFERENCES media_assets ON DELETE SET NULL,
    name                        TEXT NOT NULL,
    author                      TEXT,
    content_hash                TEXT NOT NULL,
    source_running_time_seconds REAL,
    source_edition              TEXT,
    is_aligned                  INTEGER NOT NULL,
    is_enabled                  INTEGER NOT NULL,
    imported_at                 TEXT NOT NULL,
    UNIQUE (work_id, profile_id, content_hash)
) WITHOUT ROWID;
CREATE INDEX bookmark_packs_asset ON bookmark_packs (asset_id);

CREATE TABLE bridge_ids (
    entity_id   BLOB NOT NULL,
    id_type     TEXT NOT NULL,
    id_value    TEXT NOT NULL,
    provider_id TEXT NOT NULL, -- the source that first gave this value
    created_at  TEXT NOT NULL,
    PRIMARY KEY (entity_id, id_type)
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
CREATE INDEX canonical_tags ON canonical_value_arrays (value COLLATE NOCASE) WHERE key IN ('vibe', 'themes');

CREATE TABLE canonical_values (
    entity_id   BLOB NOT NULL,
    field_key   TEXT NOT NULL,
    value       TEXT NOT NULL,
    source_id   TEXT NOT NULL,
    confidence  REAL NOT NULL,
    resolved_at TEXT NOT NULL,
    PRIMARY KEY (entity_id, field_key)
) WITHOUT ROWID;

CREATE TABLE character_performer_links (
    character_id    BLOB NOT NULL REFERENCES fictional_entities ON DELETE CASCADE,
    work_qid        TEXT NOT NULL,
    source_provider TEXT NOT NULL,
    performer_name  TEXT NOT NULL,
    performer_key   TEXT NOT NULL, -- as persons.match_key
    performer_qid   TEXT,
    era_qualifier   TEXT,
    PRIMARY KEY (work_qid, character_id, source_provider, performer_key)
) WITHOUT ROWID;
CREATE INDEX character_performer_links_character ON character_performer_links (character_id);

CREATE TABLE client_devices (
    id             BLOB PRIMARY KEY,
    application_id BLOB NOT NULL REFERENCES applications ON DELETE CASCADE,
    account_id     BLOB NOT NULL REFERENCES accounts ON DELETE CASCADE, -- whose sign-in approved it
    profile_id     BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE, -- it acts as this profile
    device_name    TEXT NOT NULL,
    device_class   TEXT NOT NULL CHECK (device_class IN ('web', 'mobile', 'television', 'automotive', 'other')),
    client_name    TEXT NOT NULL,
    client_version TEXT NOT NULL,
    scopes         TEXT NOT NULL, -- JSON: what the person agreed to
    entered_by_pin INTEGER NOT NULL,
    issued_ingress TEXT NOT NULL CHECK (issued_ingress IN ('this_computer', 'home_network', 'remote')),
    created_at     TEXT NOT NULL,
    last_seen_at   TEXT,
    expires_at     TEXT NOT NULL, -- with its newest refresh token
    revoked_at     TEXT,
    revoked_reason TEXT
, backup_profile_id BLOB REFERENCES profiles ON DELETE SET NULL) WITHOUT ROWID;

CREATE TABLE collection_items (
    collection_id BLOB NOT NULL REFERENCES collections (id) ON DELETE CASCADE,
    work_id       BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    sort_order    REAL NOT NULL,
    PRIMARY KEY (collection_id, sort_order, work_id)
) WITHOUT ROWID;
CREATE INDEX collection_items_work ON collection_items (work_id);

CREATE VIRTUAL TABLE collection_search_index USING fts5 (tokens, content = '', contentless_delete = 1, detail = none, tokenize = ascii);

CREATE TABLE collection_view_sources (
    id              BLOB PRIMARY KEY,
    collection_id   BLOB NOT NULL REFERENCES collections (id) ON DELETE CASCADE,
    gallery_id      BLOB REFERENCES view_galleries ON DELETE CASCADE,
    name            TEXT,
    smart_rule_json TEXT,
    UNIQUE (collection_id, gallery_id),
    CHECK ((gallery_id IS NULL) <> (smart_rule_json IS NULL) AND (name IS NULL) = (smart_rule_json IS NULL))
) WITHOUT ROWID;
CREATE INDEX collection_view_sources_gallery ON collection_view_sources (gallery_id);

CREATE TABLE collections (
    search_key      INTEGER PRIMARY KEY,
    id              BLOB NOT NULL UNIQUE,
    collection_type TEXT NOT NULL CHECK (collection_type IN ('Series', 'Universe', 'Custom', 'Playlist')),
    media_type      TEXT,
    match_key       TEXT, -- by which a Series is found again: its QID, a provider's key or its folded name
    universe_qid    TEXT UNIQUE REFERENCES narrative_roots ON DELETE CASCADE, -- the record that a Universe presents
    title           TEXT NOT NULL,
    sort_title      TEXT NOT NULL,
    created_at      TEXT NOT NULL,
    updated_at      TEXT NOT NULL
);
CREATE INDEX collections_by_title ON collections (collection_type, sort_title, id);
CREATE UNIQUE INDEX collections_identity ON collections (media_type, match_key) WHERE match_key IS NOT NULL;

CREATE TRIGGER search_goes_with_collection AFTER DELETE ON collections BEGIN
    DELETE FROM collection_search_index WHERE rowid = old.search_key;
END;

CREATE TABLE companion_sessions (
    profile_id              BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    companion_device_id     BLOB NOT NULL,
    followed_device_id      BLOB,
    manual_work_id          BLOB REFERENCES works (id) ON DELETE CASCADE,
    manual_chapter_index    INTEGER CHECK (manual_chapter_index >= 0),
    manual_position_seconds REAL CHECK (manual_position_seconds >= 0),
    manual_percent          REAL CHECK (manual_percent BETWEEN 0 AND 100),
    updated_at              TEXT NOT NULL,
    PRIMARY KEY (profile_id, companion_device_id),
    CHECK ((followed_device_id IS NULL) <> (manual_work_id IS NULL))
) WITHOUT ROWID;
CREATE INDEX companion_sessions_work ON companion_sessions (manual_work_id) WHERE manual_work_id IS NOT NULL;

CREATE TABLE custom_collections (
    collection_id BLOB PRIMARY KEY REFERENCES collections (id) ON DELETE CASCADE,
    description   TEXT NOT NULL,
    rule          TEXT -- JSON; NULL when its titles are picked by hand
) WITHOUT ROWID;

CREATE TABLE data_store_upgrades (
    number         INTEGER PRIMARY KEY,
    name           TEXT NOT NULL,
    fingerprint    TEXT NOT NULL, -- SHA-256 of the step's file
    applied_at     TEXT NOT NULL,
    engine_version TEXT NOT NULL
);

CREATE TABLE device_downloads (
    device_id    BLOB NOT NULL REFERENCES client_devices ON DELETE CASCADE,
    variant_id   BLOB NOT NULL REFERENCES offline_variants ON DELETE CASCADE,
    stored_bytes INTEGER NOT NULL CHECK (stored_bytes >= 0),
    stored_at    TEXT NOT NULL,
    updated_at   TEXT NOT NULL,
    PRIMARY KEY (device_id, variant_id)
) WITHOUT ROWID;
CREATE INDEX device_downloads_variant ON device_downloads (variant_id);

CREATE TABLE device_pairing_requests (
    id                    BLOB PRIMARY KEY,
    application_id        BLOB NOT NULL REFERENCES applications ON DELETE CASCADE,
    device_code_hash      TEXT NOT NULL UNIQUE,
    user_code_hash        TEXT NOT NULL UNIQUE,
    device_name           TEXT NOT NULL,
    device_class          TEXT NOT NULL,
    client_name           TEXT NOT NULL,
    client_version        TEXT NOT NULL,
    requested_scopes      TEXT NOT NULL, -- JSON
    ingress               TEXT NOT NULL,
    status                TEXT NOT NULL CHECK (status IN ('pending', 'approved', 'denied', 'consumed')),
    device_id             BLOB REFERENCES client_devices ON DELETE CASCADE, -- once approved
    poll_interval_seconds INTEGER NOT NULL,
    last_polled_at        TEXT,
    expires_at            TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE device_photo_downloads (
    device_id    BLOB NOT NULL REFERENCES client_devices ON DELETE CASCADE,
    profile_id   BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    item_id      BLOB NOT NULL REFERENCES local_items (id) ON DELETE CASCADE,
    stored_bytes INTEGER NOT NULL,
    stored_at    TEXT NOT NULL,
    updated_at   TEXT NOT NULL,
    PRIMARY KEY (device_id, profile_id, item_id)
) WITHOUT ROWID;
CREATE INDEX device_photo_downloads_item ON device_photo_downloads (item_id);

CREATE TABLE device_tokens (
    token_hash TEXT PRIMARY KEY,
    device_id  BLOB NOT NULL REFERENCES client_devices ON DELETE CASCADE,
    kind       TEXT NOT NULL CHECK (kind IN ('access', 'refresh', 'spent')), -- a spent refresh token is kept to be recognised
    expires_at TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX device_tokens_device ON device_tokens (device_id);

CREATE TABLE doc_field_definitions (
    id                    BLOB PRIMARY KEY,
    space_id              BLOB NOT NULL REFERENCES view_spaces ON DELETE CASCADE,
    name                  TEXT NOT NULL,
    match_key             TEXT NOT NULL,
    kind                  TEXT NOT NULL CHECK (kind IN ('text', 'number', 'date', 'money', 'bool', 'choice')),
    choices_json          TEXT NOT NULL CHECK (json_valid(choices_json)),
    created_by_profile_id BLOB REFERENCES profiles ON DELETE SET NULL,
    created_at            TEXT NOT NULL,
    UNIQUE (space_id, match_key)
) WITHOUT ROWID;

CREATE TABLE doc_field_values (
    item_id  BLOB NOT NULL REFERENCES local_items (id) ON DELETE CASCADE,
    field_id BLOB NOT NULL REFERENCES doc_field_definitions ON DELETE CASCADE,
    value    TEXT NOT NULL, -- in its kind's one written form, so money is exact; empty where a person cleared it
    currency TEXT NOT NULL,
    set_by   TEXT NOT NULL CHECK (set_by IN ('person', 'rule')),
    PRIMARY KEY (item_id, field_id)
) WITHOUT ROWID;
CREATE INDEX doc_field_values_field ON doc_field_values (field_id);

CREATE TABLE doc_item_details (
    item_id              BLOB PRIMARY KEY REFERENCES local_items (id) ON DELETE CASCADE,
    space_id             BLOB NOT NULL, -- the item's, so that the indexes can lead with it
    filing_state         TEXT NOT NULL DEFAULT 'inbox' CHECK (filing_state IN ('inbox', 'filed')),
    document_date        TEXT NOT NULL DEFAULT '', -- a day, in no time zone
    correspondent_id     BLOB REFERENCES doc_names ON DELETE SET NULL,
    doc_type_id          BLOB REFERENCES doc_names ON DELETE SET NULL,
    archive_number       TEXT NOT NULL DEFAULT '',
    notes                TEXT NOT NULL DEFAULT '',
    filing_set_by        TEXT,
    date_set_by          TEXT,
    correspondent_set_by TEXT,
    doc_type_set_by      TEXT,
    title_key            TEXT NOT NULL DEFAULT '',
    correspondent_key    TEXT NOT NULL DEFAULT '~' -- which sorts after any name's
) WITHOUT ROWID;
CREATE INDEX doc_item_details_archive_number ON doc_item_details (space_id, CAST(archive_number AS INTEGER)) WHERE archive_number <> '';
CREATE INDEX doc_item_details_by_added ON doc_item_details (space_id, item_id, filing_state, correspondent_id, doc_type_id, document_date);
CREATE INDEX doc_item_details_by_correspondent ON doc_item_details (space_id, correspondent_key, item_id, filing_state, correspondent_id, doc_type_id, document_date);
CREATE INDEX doc_item_details_by_document_date ON doc_item_details (space_id, document_date, item_id, filing_state, correspondent_id, doc_type_id);
CREATE INDEX doc_item_details_by_title ON doc_item_details (space_id, title_key, item_id, filing_state, correspondent_id, doc_type_id, document_date);
CREATE INDEX doc_item_details_correspondent ON doc_item_details (correspondent_id) WHERE correspondent_id IS NOT NULL;
CREATE INDEX doc_item_details_type ON doc_item_details (doc_type_id) WHERE doc_type_id IS NOT NULL;

CREATE TABLE doc_names (
    id                    BLOB PRIMARY KEY,
    space_id              BLOB NOT NULL REFERENCES view_spaces ON DELETE CASCADE,
    kind                  TEXT NOT NULL CHECK (kind IN ('tag', 'correspondent', 'document_type')),
    name                  TEXT NOT NULL,
    match_key             TEXT NOT NULL, -- the same in any letter case
    color                 TEXT,
    created_by_profile_id BLOB REFERENCES profiles ON DELETE SET NULL,
    created_at            TEXT NOT NULL,
    UNIQUE (space_id, kind, match_key)
) WITHOUT ROWID;

CREATE TABLE doc_preferences (
    profile_id     BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE,
    documents_sort TEXT NOT NULL CHECK (documents_sort IN ('added', 'document_date', 'title', 'correspondent'))
) WITHOUT ROWID;

CREATE TABLE doc_rule_actions (
    rule_id  BLOB NOT NULL REFERENCES doc_rules ON DELETE CASCADE,
    position INTEGER NOT NULL,
    kind     TEXT NOT NULL CHECK (kind IN ('add_tag', 'set_correspondent', 'set_document_type', 'set_field', 'set_date_from_text')),
    name_id  BLOB REFERENCES doc_names ON DELETE CASCADE,
    field_id BLOB REFERENCES doc_field_definitions ON DELETE CASCADE,
    value    TEXT NOT NULL,
    currency TEXT NOT NULL,
    PRIMARY KEY (rule_id, position)
) WITHOUT ROWID;
CREATE INDEX doc_rule_actions_field ON doc_rule_actions (field_id);
CREATE INDEX doc_rule_actions_name ON doc_rule_actions (name_id);

CREATE TABLE doc_rules (
    id                  BLOB PRIMARY KEY,
    owner_profile_id    BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    space_id            BLOB NOT NULL REFERENCES view_spaces ON DELETE CASCADE,
    name                TEXT NOT NULL,
    enabled             INTEGER NOT NULL,
    match_mode          TEXT NOT NULL CHECK (match_mode IN ('all', 'any')),
    conditions_json     TEXT NOT NULL CHECK (json_valid(conditions_json)),
    files_automatically INTEGER NOT NULL,
    sort_order          INTEGER NOT NULL,
    created_at          TEXT NOT NULL,
    updated_at          TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX doc_rules_space ON doc_rules (space_id, sort_order);

CREATE TABLE doc_saved_views (
    id               BLOB PRIMARY KEY,
    owner_profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    space_id         BLOB NOT NULL REFERENCES view_spaces ON DELETE CASCADE,
    name             TEXT NOT NULL,
    smart_rule_json  TEXT NOT NULL CHECK (json_valid(smart_rule_json)),
    created_at       TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX doc_saved_views_space ON doc_saved_views (space_id);

CREATE VIRTUAL TABLE document_search USING fts5 (words, content = '', contentless_delete = 1, tokenize = ascii);

CREATE VIRTUAL TABLE document_search_words USING fts5vocab (document_search, instance);

CREATE TABLE editions (
    id         BLOB PRIMARY KEY,
    work_id    BLOB NOT NULL REFERENCES works (id),
    match_key  TEXT, -- what its files share; NULL when it is one file's alone
    title      TEXT,
    is_extra   INTEGER NOT NULL,
    sort_order INTEGER NOT NULL, -- the lowest is the one that plays unless another is chosen
    created_at TEXT NOT NULL,
    UNIQUE (work_id, match_key)
) WITHOUT ROWID;

CREATE TRIGGER editions_keep_their_side BEFORE UPDATE OF work_id ON editions
WHEN new.work_id <> old.work_id
    AND EXISTS (SELECT 1 FROM works w CROSS JOIN vault_libraries v ON v.library_id = w.library_id WHERE w.id = old.work_id)
    <> EXISTS (SELECT 1 FROM works w CROSS JOIN vault_libraries v ON v.library_id = w.library_id WHERE w.id = new.work_id) BEGIN
    SELECT raise(ABORT, 'nothing moves into or out of the Vault');
END;

CREATE TABLE entity_assets (
    id            BLOB PRIMARY KEY,
    entity_id     BLOB NOT NULL,
    asset_type    TEXT NOT NULL CHECK (asset_type IN ('CoverArt', 'Background', 'Headshot')),
    source        TEXT NOT NULL CHECK (source IN ('upload', 'folder', 'embedded', 'provider', 'frame', 'generated')),
    origin_id     BLOB, -- the file or directory that offered it, as for claims
    -- The picture, or the file that holds it, and a digest of its size and time.
    folder_id     BLOB REFERENCES library_folders ON DELETE CASCADE,
    source_path   TEXT,
    source_stamp  INTEGER,
    -- An upload's or a provider's picture is kept in the data folder, under its SHA-256 as source_path.
    provider_id   TEXT,
    source_url    TEXT,
    credit        TEXT, -- its author and licence, where they must be shown
    credit_url    TEXT,
    is_user_override INTEGER NOT NULL DEFAULT 0,
    -- Of its small copy, measured when first asked for.
    width_px      INTEGER,
    height_px     INTEGER,
    primary_hex   TEXT,
    secondary_hex TEXT,
    accent_hex    TEXT
) WITHOUT ROWID;
CREATE INDEX entity_assets_entity ON entity_assets (entity_id);
CREATE INDEX entity_assets_kept ON entity_assets (source_path) WHERE source IN ('upload', 'provider');

CREATE TABLE entity_relationships (
    statement_key        TEXT PRIMARY KEY,
    subject_qid          TEXT NOT NULL REFERENCES fictional_entities (wikidata_qid) ON DELETE CASCADE,
    relationship_type    TEXT NOT NULL,
    object_qid           TEXT NOT NULL,
    context_work_qid     TEXT,
    spoiler_for_work_qid TEXT,
    start_time           TEXT,
    end_time             TEXT,
    narrative_time       TEXT,
    source_provider      TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX entity_relationships_subject ON entity_relationships (subject_qid);

CREATE TABLE ereader_documents (
    document    TEXT NOT NULL, -- an MD5 in hex
    asset_id    BLOB REFERENCES media_assets,
    work_id     BLOB REFERENCES works (id) ON DELETE CASCADE, -- in place of a file that is gone
    container   TEXT NOT NULL,
    file_name   TEXT,    -- for a digest of the name: the name in the library that it was made from
    modified_ns INTEGER, -- for a digest of the contents: the file's, when it was last found to fit
    UNIQUE (document, asset_id),
    CHECK ((asset_id IS NULL) <> (work_id IS NULL))
);
CREATE INDEX ereader_documents_asset ON ereader_documents (asset_id);
CREATE INDEX ereader_documents_work ON ereader_documents (work_id) WHERE work_id IS NOT NULL;

CREATE TABLE ereader_places (
    profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    document   TEXT NOT NULL,
    device_id  TEXT NOT NULL,
    device     TEXT NOT NULL,
    position   TEXT NOT NULL, -- an XPointer or a page number
    share      REAL NOT NULL CHECK (share BETWEEN 0 AND 1),
    saved_as   TEXT NOT NULL, -- what that became in user_states; empty if no title was matched
    updated_at TEXT NOT NULL,
    PRIMARY KEY (profile_id, document, device_id)
) WITHOUT ROWID;
CREATE INDEX ereader_places_recent ON ereader_places (profile_id, updated_at);

CREATE TABLE excluded_source_files (
    id               BLOB PRIMARY KEY,
    source_id        BLOB NOT NULL REFERENCES library_folders ON DELETE CASCADE,
    relative_path    TEXT NOT NULL,
    library_id       BLOB REFERENCES libraries ON DELETE SET NULL,
    file_size        INTEGER NOT NULL,
    modified_ns      INTEGER NOT NULL,
    content_hash     TEXT, -- SHA-256, filled in later if it was not known
    title            TEXT NOT NULL,
    reason           TEXT NOT NULL CHECK (reason IN ('as_is', 'protected', 'delete_failed', 'merged')),
    excluded_at      TEXT NOT NULL,
    excluded_by_name TEXT,
    UNIQUE (source_id, relative_path)
) WITHOUT ROWID;
CREATE INDEX excluded_source_files_library ON excluded_source_files (library_id);

CREATE TABLE fictional_entities (
    id                   BLOB PRIMARY KEY,
    wikidata_qid         TEXT NOT NULL UNIQUE,
    entity_sub_type      TEXT NOT NULL CHECK (entity_sub_type IN ('Character', 'Location', 'Organization', 'Event', 'Object')),
    label                TEXT NOT NULL,
    description          TEXT,
    narrative_time       TEXT, -- when an event happens, in the story's own words
    narrative_time_index REAL, -- and what orders it
    source_provider      TEXT NOT NULL,
    wikidata_revision_id INTEGER,
    refreshed_at         TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE fictional_entity_aliases (
    entity_id BLOB NOT NULL REFERENCES fictional_entities ON DELETE CASCADE,
    alias     TEXT NOT NULL,
    PRIMARY KEY (entity_id, alias)
) WITHOUT ROWID;

CREATE TABLE fictional_entity_user_overrides (
    entity_id   BLOB PRIMARY KEY REFERENCES fictional_entities ON DELETE CASCADE,
    label       TEXT,
    description TEXT
) WITHOUT ROWID;

CREATE TABLE fictional_entity_work_links (
    entity_id            BLOB NOT NULL REFERENCES fictional_entities ON DELETE CASCADE,
    work_qid             TEXT NOT NULL,
    source_provider      TEXT NOT NULL,
    appearance_role      TEXT,
    -- Where it is first met: so far through the title, or in an episode of the show.
    anchor_percent       REAL,
    anchor_season        INTEGER,
    anchor_episode       INTEGER,
    spoiler_for_work_qid TEXT,
    is_supplemental      INTEGER NOT NULL, -- not in the title itself, but related to someone who is
    PRIMARY KEY (work_qid, entity_id, source_provider)
) WITHOUT ROWID;
CREATE INDEX fictional_entity_work_links_entity ON fictional_entity_work_links (entity_id);

CREATE TABLE file_write_runs (
    id                   INTEGER PRIMARY KEY CHECK (id = 1),
    run_interval_minutes INTEGER NOT NULL DEFAULT 60, -- 0 is only when asked
    last_run_started_at  TEXT,
    last_run_finished_at TEXT,
    last_run_written     INTEGER NOT NULL DEFAULT 0,
    last_run_failed      INTEGER NOT NULL DEFAULT 0,
    last_run_kept        INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE file_written_sidecars (
    asset_id BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    sha256   TEXT NOT NULL,
    PRIMARY KEY (asset_id, sha256)
) WITHOUT ROWID;
CREATE INDEX file_written_sidecars_contents ON file_written_sidecars (sha256);

CREATE TABLE file_written_values (
    asset_id  BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    field_key TEXT NOT NULL,
    written   TEXT NOT NULL,
    original  TEXT NOT NULL,
    PRIMARY KEY (asset_id, field_key, written)
) WITHOUT ROWID;

CREATE TABLE folder_first_checks (
    source_id  BLOB PRIMARY KEY REFERENCES library_folders ON DELETE CASCADE,
    state      TEXT NOT NULL CHECK (state IN ('checking', 'passed', 'paused', 'kept_going')),
    tried      INTEGER NOT NULL DEFAULT 0,
    unmatched  INTEGER NOT NULL DEFAULT 0,
    started_at TEXT NOT NULL,
    ended_at   TEXT
) WITHOUT ROWID;

CREATE TABLE folder_kind_changes (
    operation_id          BLOB PRIMARY KEY,
    source_id             BLOB NOT NULL REFERENCES library_folders ON DELETE CASCADE,
    from_kind_key         TEXT NOT NULL, -- empty for a mixed folder
    to_kind_key           TEXT NOT NULL,
    to_library_id         BLOB NOT NULL REFERENCES libraries ON DELETE CASCADE,
    started_by_profile_id BLOB REFERENCES profiles ON DELETE SET NULL,
    repairs_operation_id  BLOB,
    created_at            TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX folder_kind_changes_source ON folder_kind_changes (source_id);

CREATE TABLE folder_merges (
    operation_id BLOB PRIMARY KEY REFERENCES media_operations ON DELETE CASCADE,
    target_id    BLOB NOT NULL, -- it may have been removed since
    mode         TEXT NOT NULL CHECK (mode IN ('copy', 'move'))
) WITHOUT ROWID;

CREATE TABLE folder_organise_log (
    id              INTEGER PRIMARY KEY,
    operation_id    BLOB NOT NULL,
    lead_id         INTEGER, -- the line of the file that this sidecar travels with
    asset_id        BLOB,
    action          TEXT CHECK (action IN ('rename', 'copy', 'discard', 'make_folder', 'remove_folder')),
    -- Paths are within a library folder, or else within the Import folder, which is then the root.
    source_id       BLOB,
    old_root        TEXT,
    old_path        TEXT NOT NULL,
    target_id       BLOB,
    new_root        TEXT,
    new_path        TEXT NOT NULL,
    outcome         TEXT NOT NULL,
    intended        TEXT, -- the outcome that success will have
    detail          TEXT,
    -- Of what was at the old path, so that it can be put back as it was.
    modified_ns     INTEGER,
    file_mode       INTEGER,
    is_merging      INTEGER NOT NULL,
    keeps_original  INTEGER NOT NULL, -- a merge left it at the old path, where nothing else may change it
    at              TEXT NOT NULL
);
CREATE INDEX folder_organise_log_operation ON folder_organise_log (operation_id, id);
CREATE INDEX folder_organise_log_originals ON folder_organise_log (source_id, old_path COLLATE NOCASE) WHERE keeps_original;
CREATE INDEX folder_organise_log_outcome ON folder_organise_log (operation_id, outcome, id);
CREATE INDEX folder_organise_log_unfinished ON folder_organise_log (id) WHERE outcome = 'moving';

CREATE TABLE household_locales (
    household_id BLOB PRIMARY KEY REFERENCES households ON DELETE CASCADE,
    locale       TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE households (
    id         BLOB PRIMARY KEY,
    name       TEXT NOT NULL,
    is_default INTEGER NOT NULL DEFAULT 0, -- the server administrator's own
    created_at TEXT NOT NULL
) WITHOUT ROWID;
CREATE UNIQUE INDEX households_default ON households (is_default) WHERE is_default;

CREATE TRIGGER shared_library_goes_only_when_empty BEFORE DELETE ON households
WHEN EXISTS (SELECT 1 FROM local_items WHERE space_id = old.id AND state <> 'missing') BEGIN
    SELECT raise(ABORT, 'the household''s Shared Library is not empty');
END;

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

CREATE TABLE import_files (
    id                BLOB PRIMARY KEY,
    path              TEXT NOT NULL, -- within the Import folder
    file_size_bytes   INTEGER NOT NULL,
    modified_ns       INTEGER NOT NULL,
    state             TEXT NOT NULL
        CHECK (state IN ('arriving', 'ready', 'undecided', 'no_destination', 'ignored', 'moving', 'failed', 'imported', 'duplicate')),
    reason            TEXT NOT NULL,
    kind_key          TEXT NOT NULL DEFAULT '', -- what it is taken for
    chosen_library_id BLOB REFERENCES libraries ON DELETE SET NULL,
    due_at            TEXT,
    target_folder_id  BLOB REFERENCES library_folders ON DELETE SET NULL,
    target_path       TEXT,
    updated_at        TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX import_files_folder ON import_files (target_folder_id, target_path) WHERE target_folder_id IS NOT NULL;
CREATE INDEX import_files_left ON import_files (updated_at, id) WHERE state IN ('imported', 'duplicate');
CREATE INDEX import_files_library ON import_files (chosen_library_id) WHERE chosen_library_id IS NOT NULL;
CREATE INDEX import_files_numbered ON import_files (id) WHERE state = 'imported' AND reason <> '';
CREATE INDEX import_files_path ON import_files (path COLLATE NOCASE);
CREATE UNIQUE INDEX import_files_present ON import_files (path) WHERE state NOT IN ('imported', 'duplicate');

CREATE TABLE import_folder (
    id         INTEGER PRIMARY KEY CHECK (id = 1),
    path       TEXT NOT NULL,
    created_at TEXT NOT NULL
);

CREATE TABLE import_uploads (
    id            BLOB PRIMARY KEY,
    created_by    BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    library_id    BLOB REFERENCES libraries ON DELETE SET NULL,
    file_name     TEXT NOT NULL, -- the path asked for, within the Import folder
    total_bytes   INTEGER NOT NULL,
    modified_ns   INTEGER NOT NULL,
    state         TEXT NOT NULL CHECK (state IN ('open', 'completed')),
    final_path    TEXT,          -- set before the file is given that name
    created_at    TEXT NOT NULL,
    last_piece_at TEXT NOT NULL,
    closed_at     TEXT
) WITHOUT ROWID;
CREATE INDEX import_uploads_library ON import_uploads (library_id) WHERE library_id IS NOT NULL;
CREATE INDEX import_uploads_sender ON import_uploads (created_by);
CREATE INDEX import_uploads_state_last_piece ON import_uploads (state, last_piece_at);

CREATE TABLE ingestion_log (
    id              BLOB PRIMARY KEY,
    directory_id    BLOB NOT NULL REFERENCES library_directories ON DELETE CASCADE,
    file_name       TEXT NOT NULL, -- empty when the directory itself is at fault
    outcome_reason  TEXT NOT NULL,
    -- The file as it was. NULL when the disk failed, so that it is tried again.
    file_size_bytes INTEGER,
    modified_ns     INTEGER,
    created_at      TEXT NOT NULL,
    UNIQUE (directory_id, file_name)
) WITHOUT ROWID;

CREATE TABLE libraries (
    id          BLOB PRIMARY KEY,
    name        TEXT NOT NULL,
    kind        TEXT NOT NULL,
    area        TEXT NOT NULL CHECK (area IN ('read', 'watch', 'listen')),
    access_mode TEXT NOT NULL DEFAULT 'standard' CHECK (access_mode IN ('standard', 'selected')),
    created_at  TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE library_directories (
    id           BLOB PRIMARY KEY,
    folder_id    BLOB NOT NULL REFERENCES library_folders,
    path         TEXT NOT NULL, -- within the folder, with slashes; '.' is the folder itself
    -- Digests of names, sizes and times, written once all that they cover is stored.
    signature    INTEGER NOT NULL DEFAULT 0, -- of everything a scan would read here
    sidecars     INTEGER NOT NULL DEFAULT 0, -- of the sidecars alone
    file_count   INTEGER NOT NULL DEFAULT 0,
    failed_count INTEGER NOT NULL DEFAULT 0,
    UNIQUE (folder_id, path)
) WITHOUT ROWID;

CREATE TABLE library_folders (
    id              BLOB PRIMARY KEY,
    library_id      BLOB REFERENCES libraries, -- NULL: mixed, each file is sorted by what it is
    path            TEXT NOT NULL UNIQUE,      -- absolute, in the file system's own bytes
    -- Set when it is removed. The row stays while another folder contains it,
    -- so that the outer folder's scan does not bring its files back.
    removed_at      TEXT,
    suits_children  INTEGER NOT NULL DEFAULT 0, -- what has no rating of its own is for all ages
    offline_since   TEXT,
    last_scanned_at TEXT,
    created_at      TEXT NOT NULL
, managed_since TEXT, is_destination INTEGER NOT NULL DEFAULT 0, keeps_copies INTEGER NOT NULL DEFAULT 0, files_arrivals_since TEXT) WITHOUT ROWID;

CREATE TABLE library_profile_grants (
    library_id BLOB NOT NULL REFERENCES libraries ON DELETE CASCADE,
    profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    created_at TEXT NOT NULL,
    PRIMARY KEY (library_id, profile_id)
) WITHOUT ROWID;

CREATE TRIGGER vault_library_is_not_granted BEFORE INSERT ON library_profile_grants BEGIN
    SELECT raise(ABORT, 'a Vault library is opened by a Vault mode alone') FROM vault_libraries WHERE library_id = new.library_id;
END;

CREATE TABLE local_files (
    id              BLOB PRIMARY KEY,
    item_id         BLOB NOT NULL REFERENCES local_items (id) ON DELETE CASCADE,
    directory_id    BLOB NOT NULL REFERENCES view_directories ON DELETE CASCADE,
    file_name       TEXT NOT NULL, -- in the file system's own bytes
    role            TEXT NOT NULL CHECK (role IN ('primary', 'live_photo_video', 'raw', 'sidecar')),
    file_size_bytes INTEGER NOT NULL,
    modified_ns     INTEGER NOT NULL,
    sample_hash     INTEGER NOT NULL, -- of the size and a few blocks: enough to pair a move
    missing_since   TEXT,
    UNIQUE (directory_id, file_name)
) WITHOUT ROWID;
CREATE INDEX local_files_item ON local_files (item_id);
CREATE INDEX local_files_sample ON local_files (sample_hash) WHERE role = 'primary';

CREATE TABLE local_item_annotations (
    item_id   BLOB NOT NULL REFERENCES local_items (id) ON DELETE CASCADE,
    match_key TEXT NOT NULL,
    name      TEXT NOT NULL,
    source    TEXT NOT NULL CHECK (source IN ('file', 'person', 'removed')),
    PRIMARY KEY (item_id, match_key)
) WITHOUT ROWID;
CREATE INDEX local_item_annotations_name ON local_item_annotations (match_key);

CREATE TABLE local_item_metadata (
    item_id          BLOB PRIMARY KEY REFERENCES local_items (id) ON DELETE CASCADE,
    title            TEXT,
    description      TEXT,
    camera           TEXT,
    lens             TEXT,
    exposure_seconds REAL,
    aperture         REAL,
    iso              INTEGER,
    focal_length_mm  REAL,
    latitude         REAL,
    longitude        REAL,
    town             TEXT,
    region           TEXT,
    country          TEXT,
    container        TEXT NOT NULL,
    streams          TEXT, -- JSON, of a video
    motion_offset    INTEGER, -- where a video lies within the primary file
    motion_length    INTEGER
) WITHOUT ROWID;

CREATE TABLE local_item_pages (
    item_id         BLOB NOT NULL REFERENCES local_item_texts ON DELETE CASCADE,
    page            INTEGER NOT NULL, -- from 1
    is_waiting      INTEGER NOT NULL,
    failures        INTEGER NOT NULL DEFAULT 0,
    rotation        INTEGER NOT NULL DEFAULT 0, -- degrees clockwise that stand it upright
    confidence      REAL, -- set if it has recognised text
    own_text        TEXT NOT NULL,
    recognised_text TEXT NOT NULL DEFAULT '',
    words           BLOB, -- where each recognised word lies
    UNIQUE (item_id, page)
);

CREATE VIRTUAL TABLE local_item_search USING fts5 (words, content = '', contentless_delete = 1, detail = none, tokenize = ascii);

CREATE TABLE local_item_tag_links (
    item_id BLOB NOT NULL REFERENCES local_items (id) ON DELETE CASCADE,
    tag_id  BLOB NOT NULL REFERENCES tags ON DELETE CASCADE,
    name    TEXT NOT NULL, -- as it was written here, since the first spelling may be someone else's
    source  TEXT NOT NULL CHECK (source IN ('file', 'person', 'removed')),
    PRIMARY KEY (item_id, tag_id)
) WITHOUT ROWID;
CREATE INDEX local_item_tag_links_tag ON local_item_tag_links (tag_id);

CREATE TABLE local_item_texts (
    item_id                 BLOB PRIMARY KEY REFERENCES local_items (id) ON DELETE CASCADE,
    file_kind               TEXT NOT NULL CHECK (file_kind IN ('pdf', 'image', 'office', 'text')),
    sample_hash             INTEGER NOT NULL,
    sha256                  TEXT, -- of the file that was read
    is_unread               INTEGER NOT NULL DEFAULT 1, -- its file has yet to be compared with that
    revision                INTEGER NOT NULL DEFAULT 0, -- work that began under an earlier one is dropped
    redrawn                 INTEGER NOT NULL DEFAULT 0, -- how often its pictures have changed while its sample has not
    page_count              INTEGER NOT NULL DEFAULT 0,
    pages_waiting           INTEGER NOT NULL DEFAULT 0, -- for recognition
    waiting_reason          TEXT, -- the program that they wait for, as a sentence
    text_source             TEXT CHECK (text_source IN ('embedded', 'ocr', 'mixed', 'none')), -- NULL until something is known
    no_text                 TEXT CHECK (no_text IN ('protected', 'damaged', 'empty', 'unsupported', 'too_large')),
    text_problem            TEXT,
    document_text_truncated INTEGER NOT NULL DEFAULT 0,
    document_encrypted      INTEGER NOT NULL DEFAULT 0,
    ocr_pages               INTEGER NOT NULL DEFAULT 0,
    ocr_average_confidence  REAL,
    embedded_title          TEXT, -- searched but not shown: it is often a template's
    detail_words            TEXT -- what it is filed under, for the index
) WITHOUT ROWID;
CREATE INDEX local_item_texts_unread ON local_item_texts (item_id) WHERE is_unread;
CREATE INDEX local_item_texts_waiting ON local_item_texts (pages_waiting, item_id DESC) WHERE pages_waiting > 0;

CREATE TABLE local_items (
    search_key          INTEGER PRIMARY KEY,
    id                  BLOB NOT NULL UNIQUE,
    space_id            BLOB NOT NULL REFERENCES view_spaces ON DELETE CASCADE,
    media_kind          TEXT NOT NULL CHECK (media_kind IN ('image', 'video', 'document')),
    content_kind        TEXT NOT NULL CHECK (content_kind IN ('photos', 'personal_videos', 'documents')),
    added_by_profile_id BLOB REFERENCES profiles ON DELETE SET NULL,
    title               TEXT, -- a person's; the file's own is in local_item_metadata
    description         TEXT, -- likewise
    primary_file_name   TEXT NOT NULL,
    primary_mime_type   TEXT NOT NULL,
    version             INTEGER NOT NULL, -- the primary file's sample_hash; a document's also changes when it must be drawn again
    captured_at         TEXT NOT NULL, -- the instant
    captured_offset     INTEGER NOT NULL, -- minutes east of UTC, on the spot
    captured_day        TEXT NOT NULL, -- the date on the spot
    captured_source     TEXT NOT NULL, -- 'person' is never replaced by a scan
    offset_assumed      INTEGER NOT NULL,
    width_px            INTEGER NOT NULL,
    height_px           INTEGER NOT NULL,
    duration_sec        REAL,
    has_motion          INTEGER NOT NULL,
    has_raw             INTEGER NOT NULL,
    placeholder         BLOB, -- a ThumbHash, made with the thumbnail
    problem             TEXT, -- why it cannot be shown
    waiting_for_tool    INTEGER NOT NULL DEFAULT 0, -- the problem ends when a program is installed
    favorite            INTEGER NOT NULL DEFAULT 0,
    hidden              INTEGER NOT NULL DEFAULT 0,
    archived_at         TEXT,
    trashed_at          TEXT,
    missing_since       TEXT, -- none of its files is there
    in_timeline         INTEGER NOT NULL DEFAULT 0, -- one of its sources is
    created_at          TEXT NOT NULL,
    updated_at          TEXT NOT NULL,
    state               TEXT NOT NULL GENERATED ALWAYS AS (CASE
        WHEN missing_since IS NOT NULL THEN 'missing' WHEN trashed_at IS NOT NULL THEN 'trashed' WHEN hidden THEN 'hidden'
        WHEN archived_at IS NOT NULL THEN 'archived' WHEN in_timeline THEN 'timeline' ELSE 'folders' END) STORED
);
CREATE INDEX local_items_added_by ON local_items (added_by_profile_id);
CREATE INDEX local_items_by_time ON local_items (space_id, state, captured_day, captured_at, id, content_kind, favorite);
CREATE INDEX local_items_documents ON local_items (space_id, search_key) WHERE content_kind = 'documents';
CREATE INDEX local_items_undrawn ON local_items (captured_at, id) WHERE placeholder IS NULL AND problem IS NULL;

CREATE TRIGGER search_goes_with_document AFTER DELETE ON local_items WHEN old.content_kind = 'documents' BEGIN
    DELETE FROM document_search WHERE rowid = old.search_key;
END;

CREATE TRIGGER search_goes_with_item AFTER DELETE ON local_items BEGIN
    DELETE FROM local_item_search WHERE rowid = old.search_key;
END;

CREATE TRIGGER title_key_follows_item AFTER UPDATE OF title, primary_file_name ON local_items WHEN new.content_kind = 'documents' BEGIN
    UPDATE doc_item_details SET title_key = substr(folded(coalesce(nullif(new.title, ''), new.primary_file_name)), 1, 200) WHERE item_id = new.id;
END;

CREATE TABLE lookup_settings (
    id       INTEGER PRIMARY KEY CHECK (id = 1),
    enabled  INTEGER NOT NULL,
    language TEXT NOT NULL,
    country  TEXT NOT NULL,
    contact  TEXT NOT NULL
);

CREATE TABLE lore_files (
    directory_id BLOB NOT NULL REFERENCES library_directories ON DELETE CASCADE,
    file_name    TEXT NOT NULL,
    contents     BLOB NOT NULL, -- as last read without fault
    UNIQUE (directory_id, file_name)
);

CREATE TABLE mail_settings (
    id              INTEGER PRIMARY KEY CHECK (id = 1),
    host            TEXT NOT NULL,
    port            INTEGER NOT NULL,
    security        TEXT NOT NULL CHECK (security IN ('starttls', 'tls', 'none')),
    username        TEXT NOT NULL,
    sealed_password TEXT,
    sender          TEXT NOT NULL,
    link_address    TEXT NOT NULL -- where the links in a message lead; never taken from the request that causes it
);

CREATE TABLE media_asset_chapters (
    asset_id      BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    chapter_index INTEGER NOT NULL,
    start_ms      INTEGER NOT NULL,
    title         TEXT NOT NULL,
    PRIMARY KEY (asset_id, chapter_index)
) WITHOUT ROWID;

CREATE TABLE media_asset_coverage (
    asset_id      BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    work_id       BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    position      INTEGER NOT NULL,
    start_seconds REAL,
    end_seconds   REAL,
    source        TEXT NOT NULL CHECK (source IN ('filename', 'chapters', 'cue_sheet', 'manual', 'provider_runtime')),
    PRIMARY KEY (asset_id, work_id),
    UNIQUE (asset_id, position)
) WITHOUT ROWID;
CREATE INDEX media_asset_coverage_work ON media_asset_coverage (work_id);

CREATE TABLE media_assets (
    id              BLOB PRIMARY KEY,
    edition_id      BLOB NOT NULL REFERENCES editions,
    directory_id    BLOB NOT NULL REFERENCES library_directories,
    file_name       TEXT NOT NULL, -- in the file system's own bytes
    file_size_bytes INTEGER NOT NULL,
    modified_ns     INTEGER NOT NULL,
    sample_hash     INTEGER NOT NULL, -- of the size and a few blocks: enough to pair a move
    fingerprint     TEXT,             -- SHA-256, filled in later
    container       TEXT NOT NULL,
    part_order      INTEGER NOT NULL, -- within its edition
    part_title      TEXT,
    duration_sec    REAL,
    page_count      INTEGER,
    width_px        INTEGER,
    height_px       INTEGER,
    streams         TEXT, -- JSON
    replay_gain     TEXT, -- JSON
    ingested_at     TEXT NOT NULL,
    missing_since   TEXT,
    -- A person has said which Work it is, so it stays with its edition whatever a scan reads in it.
    placement_locked INTEGER NOT NULL DEFAULT 0, is_filed INTEGER NOT NULL DEFAULT 0,
    UNIQUE (directory_id, file_name)
) WITHOUT ROWID;
CREATE INDEX media_assets_edition ON media_assets (edition_id);
CREATE INDEX media_assets_fingerprint ON media_assets (fingerprint) WHERE fingerprint IS NOT NULL;
CREATE INDEX media_assets_missing ON media_assets (missing_since) WHERE missing_since IS NOT NULL;
CREATE INDEX media_assets_sample ON media_assets (sample_hash);

CREATE TRIGGER ereader_documents_outlive_file BEFORE DELETE ON media_assets BEGIN
    UPDATE ereader_documents SET asset_id = NULL, work_id = (SELECT work_id FROM editions WHERE id = OLD.edition_id)
    WHERE asset_id = OLD.id;
END;

CREATE TRIGGER segments_go_with_contents AFTER UPDATE OF sample_hash ON media_assets
WHEN old.sample_hash <> new.sample_hash
    AND NOT EXISTS (SELECT 1 FROM retagged_files WHERE asset_id = new.id AND sample_hash = new.sample_hash)
BEGIN
    DELETE FROM segment_searches WHERE asset_id = new.id;
    DELETE FROM media_segments WHERE asset_id = new.id
        AND (decided_at IS NULL OR NOT coalesce(abs(old.duration_sec - new.duration_sec) < 0.01, false));
END;

CREATE TRIGGER trg_media_assets_vault_library_fixed BEFORE UPDATE OF directory_id, edition_id ON media_assets
WHEN (new.directory_id <> old.directory_id AND EXISTS (
    SELECT 1 FROM library_directories d CROSS JOIN library_folders f ON f.id = d.folder_id
    CROSS JOIN vault_libraries v ON v.library_id = f.library_id WHERE d.id = old.directory_id) <> EXISTS (
    SELECT 1 FROM library_directories d CROSS JOIN library_folders f ON f.id = d.folder_id
    CROSS JOIN vault_libraries v ON v.library_id = f.library_id WHERE d.id = new.directory_id))
OR (new.edition_id <> old.edition_id
    AND EXISTS (SELECT 1 FROM works w CROSS JOIN vault_libraries v ON v.library_id = w.library_id WHERE w.id = (SELECT work_id FROM editions WHERE id = old.edition_id))
    <> EXISTS (SELECT 1 FROM works w CROSS JOIN vault_libraries v ON v.library_id = w.library_id WHERE w.id = (SELECT work_id FROM editions WHERE id = new.edition_id))) BEGIN
    SELECT raise(ABORT, 'nothing moves into or out of the Vault');
END;

CREATE TRIGGER vault_notes_arrivals AFTER INSERT ON media_assets
WHEN EXISTS (SELECT 1 FROM vault_libraries) AND EXISTS (
    SELECT 1 FROM library_directories d CROSS JOIN library_folders f ON f.id = d.folder_id
    CROSS JOIN vault_libraries v ON v.library_id = f.library_id WHERE d.id = new.directory_id) BEGIN
    INSERT INTO vault_activity (asset_id, kind, detail, occurred_at) VALUES (new.id, 'added', 'Found by a scan.', new.ingested_at);
END;

CREATE TABLE media_file_write_intents (
    asset_id         BLOB PRIMARY KEY REFERENCES media_assets ON DELETE CASCADE,
    generation       INTEGER NOT NULL DEFAULT 1, -- goes up with each change, so that an older write cannot settle a newer one
    status           TEXT NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'writing', 'verified', 'blocked', 'unsupported', 'failed')),
    attempts         INTEGER NOT NULL DEFAULT 0, -- failures in a row
    lease_expires_at TEXT,
    claimed_run_id   BLOB,
    last_error       TEXT,
    -- Where a write began that may have left a draft, or a copy that the catalogue has not heard of.
    write_folder_id  BLOB REFERENCES library_folders ON DELETE SET NULL,
    write_path       TEXT,
    written_to       TEXT CHECK (written_to IN ('file', 'sidecar')),
    updated_at       TEXT NOT NULL,
    completed_at     TEXT -- when bytes were last written
) WITHOUT ROWID;
CREATE INDEX media_file_write_intents_begun ON media_file_write_intents (write_folder_id) WHERE write_folder_id IS NOT NULL;
CREATE INDEX media_file_write_intents_dispatch ON media_file_write_intents (status, asset_id);

CREATE TABLE media_inspection_holds (
    asset_id BLOB PRIMARY KEY REFERENCES media_assets ON DELETE CASCADE,
    tool_id  TEXT NOT NULL,
    held_at  TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE media_operations (
    id             BLOB PRIMARY KEY,
    parent_id      BLOB REFERENCES media_operations ON DELETE CASCADE,
    operation_type TEXT NOT NULL,
    title          TEXT NOT NULL, -- for a file, its path
    status         TEXT NOT NULL CHECK (status IN ('waiting', 'running', 'paused', 'done', 'failed', 'cancelled')),
    stage          TEXT NOT NULL DEFAULT '',
    result_summary TEXT NOT NULL DEFAULT '', -- why it waits or failed, or what it came to
    done_count     INTEGER NOT NULL DEFAULT 0,
    total_count    INTEGER NOT NULL DEFAULT 0,
    entity_id      BLOB,                     -- what it is about, in its own kind's terms; it may have gone
    folder_id      BLOB REFERENCES library_folders ON DELETE SET NULL,
    -- These two narrow who may see it.
    library_id     BLOB REFERENCES libraries ON DELETE CASCADE,
    profile_id     BLOB REFERENCES profiles ON DELETE CASCADE,
    created_at     TEXT NOT NULL,
    announced_at   TEXT,
    finished_at    TEXT
) WITHOUT ROWID;
CREATE UNIQUE INDEX media_operations_file ON media_operations (parent_id, title) WHERE parent_id IS NOT NULL;
CREATE INDEX media_operations_folder ON media_operations (folder_id) WHERE folder_id IS NOT NULL;
CREATE INDEX media_operations_library ON media_operations (library_id) WHERE library_id IS NOT NULL;
CREATE INDEX media_operations_profile ON media_operations (profile_id) WHERE profile_id IS NOT NULL;
CREATE INDEX media_operations_status ON media_operations (status, id) WHERE parent_id IS NULL;

CREATE TABLE media_segments (
    id          BLOB PRIMARY KEY,
    asset_id    BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    kind        TEXT NOT NULL CHECK (kind IN ('intro', 'recap', 'credits', 'advert')),
    start_ms    INTEGER NOT NULL CHECK (start_ms >= 0),
    end_ms      INTEGER NOT NULL CHECK (end_ms > start_ms),
    -- The plugin that found it, which it may outlast. Both are NULL for a person's own.
    plugin_id   TEXT,
    plugin_name TEXT,
    confidence  REAL NOT NULL CHECK (confidence BETWEEN 0 AND 1),
    -- One that is dismissed stays, so that it is not found again.
    status      TEXT NOT NULL CHECK (status IN ('applied', 'suggested', 'dismissed')),
    decided_at  TEXT -- when a person made, accepted or dismissed it; no plugin changes it after that
) WITHOUT ROWID;
CREATE INDEX media_segments_asset ON media_segments (asset_id);
CREATE INDEX media_segments_suggested ON media_segments (id) WHERE status = 'suggested';

CREATE TABLE merged_work_keys (
    library_id BLOB NOT NULL REFERENCES libraries ON DELETE CASCADE,
    match_key  TEXT NOT NULL,
    work_id    BLOB REFERENCES works (id) ON DELETE CASCADE, -- NULL from a hand-back until a scan has made the title again
    edits      TEXT NOT NULL, -- JSON: its locked fields
    lent       TEXT NOT NULL, -- JSON: those of them that the other gained
    PRIMARY KEY (library_id, match_key)
) WITHOUT ROWID;
CREATE INDEX merged_work_keys_work ON merged_work_keys (work_id);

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
CREATE INDEX metadata_claims_of_plugins ON metadata_claims (source_id) WHERE source_id > 'plugin:' AND source_id < 'plugin;';

CREATE TABLE metadata_providers (
    id         TEXT PRIMARY KEY,
    enabled    INTEGER NOT NULL,
    sort_order INTEGER NOT NULL,
    base_url   TEXT,
    files_url  TEXT,
    sealed_key TEXT
) WITHOUT ROWID;

CREATE TABLE moved_in_playlists (
    profile_id    BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    server        TEXT NOT NULL,
    playlist_key  TEXT NOT NULL,
    collection_id BLOB REFERENCES collections (id) ON DELETE SET NULL, -- NULL once its owner has deleted it
    saved_at      TEXT NOT NULL, -- the playlist's updated_at, until its owner changes it
    PRIMARY KEY (profile_id, server, playlist_key)
) WITHOUT ROWID;
CREATE INDEX moved_in_playlists_collection ON moved_in_playlists (collection_id) WHERE collection_id IS NOT NULL;

CREATE TABLE moved_in_titles (
    profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    work_id    BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    server     TEXT NOT NULL,
    play_count INTEGER NOT NULL,
    liked      INTEGER NOT NULL,
    rating     INTEGER NOT NULL, -- 0 is none
    placed_at  TEXT,
    PRIMARY KEY (profile_id, work_id, server)
) WITHOUT ROWID;
CREATE INDEX moved_in_titles_work ON moved_in_titles (work_id);

CREATE TABLE music_play_stats (
    profile_id     BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    work_id        BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    play_count     INTEGER NOT NULL,
    last_played_at TEXT NOT NULL,
    PRIMARY KEY (profile_id, work_id)
) WITHOUT ROWID;
CREATE INDEX music_play_stats_work ON music_play_stats (work_id);

CREATE TRIGGER taste_follows_first_play AFTER INSERT ON music_play_stats BEGIN
    UPDATE user_taste_profiles SET revision = revision + 1 WHERE profile_id = new.profile_id;
END;

CREATE TRIGGER taste_follows_play AFTER UPDATE ON music_play_stats BEGIN
    UPDATE user_taste_profiles SET revision = revision + 1 WHERE profile_id = new.profile_id;
END;

CREATE TABLE naming_templates (
    library_id BLOB PRIMARY KEY REFERENCES libraries ON DELETE CASCADE,
    template   TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE narrative_root_user_overrides (
    qid         TEXT PRIMARY KEY REFERENCES narrative_roots ON DELETE CASCADE,
    label       TEXT,
    description TEXT
) WITHOUT ROWID;

CREATE TABLE narrative_roots (
    qid                  TEXT PRIMARY KEY,
    label                TEXT NOT NULL,
    description          TEXT,
    level                TEXT NOT NULL CHECK (level IN ('Universe', 'Franchise', 'Series', 'Standalone')),
    parent_qid           TEXT,
    source_provider      TEXT NOT NULL,
    wikidata_revision_id INTEGER,
    refreshed_at         TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE notification_channel_state (
    channel_id           TEXT PRIMARY KEY,
    consecutive_failures INTEGER NOT NULL DEFAULT 0,
    state                TEXT NOT NULL DEFAULT 'healthy' CHECK (state IN ('healthy', 'needs_attention', 'off')),
    last_error           TEXT,
    last_success_at      TEXT,
    last_attempt_at      TEXT,
    switched_off_at      TEXT
) WITHOUT ROWID;

CREATE TABLE notification_channels (
    id                 TEXT PRIMARY KEY,
    kind               TEXT NOT NULL CHECK (kind IN ('ntfy', 'gotify', 'pushover', 'discord', 'slack', 'telegram', 'apprise', 'webhook')),
    name               TEXT NOT NULL,
    host               TEXT NOT NULL,
    sealed_destination TEXT NOT NULL, -- JSON: its address, token and recipient, any of which may let a stranger post
    allow_private      INTEGER NOT NULL,
    created_at         TEXT NOT NULL
) WITHOUT ROWID;

CREATE TRIGGER trg_notification_channels_gone AFTER DELETE ON notification_channels BEGIN
    DELETE FROM notification_channel_state WHERE channel_id = old.id;
    DELETE FROM notification_rate_marks WHERE channel_id = old.id;
END;

CREATE TABLE notification_rate_marks (
    channel_id       TEXT NOT NULL,
    event_id         TEXT NOT NULL,
    last_sent_at     TEXT,
    suppressed_count INTEGER NOT NULL,
    latest_body      TEXT NOT NULL,
    PRIMARY KEY (channel_id, event_id)
) WITHOUT ROWID;

CREATE TABLE notification_settings (
    setting_key TEXT PRIMARY KEY,
    value_json  TEXT NOT NULL,
    updated_at  TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE notifications (
    id               BLOB PRIMARY KEY,
    event_id         TEXT NOT NULL,
    title            TEXT NOT NULL,
    body             TEXT NOT NULL,
    group_key        TEXT NOT NULL, -- the event and what it was about
    occurrence_count INTEGER NOT NULL,
    created_at       TEXT NOT NULL,
    updated_at       TEXT NOT NULL,
    read_at          TEXT
) WITHOUT ROWID;
CREATE INDEX ix_notifications_group ON notifications (group_key, updated_at);
CREATE INDEX ix_notifications_updated ON notifications (updated_at DESC);

CREATE TABLE nsfw_session_unlocks (
    session_id  BLOB PRIMARY KEY REFERENCES auth_sessions ON DELETE CASCADE,
    profile_id  BLOB NOT NULL REFERENCES profile_nsfw_settings ON DELETE CASCADE,
    unlocked_at TEXT NOT NULL,
    expires_at  TEXT -- NULL is never
) WITHOUT ROWID;

CREATE TABLE offline_variants (
    id                 BLOB PRIMARY KEY,
    profile_id         BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    asset_id           BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    quality            TEXT NOT NULL CHECK (quality IN ('1080', '720', '480', 'audio', 'original')),
    is_original        INTEGER NOT NULL,
    status             TEXT NOT NULL CHECK (status IN ('waiting', 'preparing', 'ready', 'failed')),
    percent            INTEGER NOT NULL DEFAULT 0,
    failure            TEXT,
    size_bytes         INTEGER NOT NULL, -- until it is ready, the room set aside for it
    source_size_bytes  INTEGER NOT NULL,
    source_modified_ns INTEGER NOT NULL,
    created_at         TEXT NOT NULL,
    expires_at         TEXT, -- NULL until it is ready or has failed
    UNIQUE (asset_id, profile_id, quality)
) WITHOUT ROWID;
CREATE INDEX offline_variants_profile ON offline_variants (profile_id, id);

CREATE TABLE openid_providers (
    id            BLOB PRIMARY KEY,
    name          TEXT NOT NULL,
    issuer        TEXT NOT NULL UNIQUE,
    client_id     TEXT NOT NULL,
    sealed_secret TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE organise_runs (
    id           BLOB PRIMARY KEY,
    folder_id    BLOB NOT NULL REFERENCES library_folders ON DELETE CASCADE,
    stage        TEXT NOT NULL CHECK (stage IN ('planning', 'previewed', 'moving', 'ended')),
    undoes       BLOB REFERENCES organise_runs ON DELETE CASCADE,
    is_automatic INTEGER NOT NULL, -- it files what has arrived, and had no preview
    created_at   TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX organise_runs_folder ON organise_runs (folder_id, id);
CREATE INDEX organise_runs_undoes ON organise_runs (undoes) WHERE undoes IS NOT NULL;

CREATE TABLE password_recovery_codes (
    account_id BLOB NOT NULL REFERENCES accounts ON DELETE CASCADE,
    code_hash  TEXT NOT NULL,
    PRIMARY KEY (account_id, code_hash)
) WITHOUT ROWID;

CREATE TABLE password_reset_challenges (
    token_hash TEXT PRIMARY KEY,
    account_id BLOB NOT NULL REFERENCES accounts ON DELETE CASCADE,
    expires_at TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE person_aliases (
    person_id  BLOB NOT NULL REFERENCES persons (id) ON DELETE CASCADE,
    alias_type TEXT NOT NULL CHECK (alias_type IN ('spelling', 'pseudonym', 'birth_name', 'wikidata_alias')),
    match_key  TEXT NOT NULL,
    alias      TEXT NOT NULL,
    PRIMARY KEY (person_id, alias_type, match_key)
) WITHOUT ROWID;
CREATE INDEX person_aliases_key ON person_aliases (match_key, alias_type);

CREATE TABLE person_groups (
    person_id BLOB NOT NULL REFERENCES persons (id) ON DELETE CASCADE,
    relation  TEXT NOT NULL CHECK (relation IN ('member_of', 'has_member')),
    other_qid TEXT NOT NULL,
    PRIMARY KEY (person_id, relation, other_qid)
) WITHOUT ROWID;

CREATE TABLE person_marks (
    profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    person_id  BLOB NOT NULL REFERENCES persons (id) ON DELETE CASCADE,
    liked_at   TEXT,
    rating     INTEGER CHECK (rating BETWEEN 1 AND 5),
    PRIMARY KEY (profile_id, person_id)
) WITHOUT ROWID;
CREATE INDEX person_marks_person ON person_marks (person_id);

CREATE TABLE person_roles (
    work_id   BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    ordinal   INTEGER NOT NULL,
    person_id BLOB NOT NULL REFERENCES persons (id),
    role      TEXT NOT NULL,
    PRIMARY KEY (work_id, ordinal)
) WITHOUT ROWID;
CREATE INDEX person_roles_person ON person_roles (person_id, role);

CREATE VIRTUAL TABLE person_search_index USING fts5 (tokens, content = '', contentless_delete = 1, detail = none, tokenize = ascii);

CREATE TABLE personal_activity (
    id                   BLOB PRIMARY KEY,
    profile_id           BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    kind                 TEXT NOT NULL CHECK (kind IN ('watch', 'listen', 'read', 'my_list')),
    telemetry_session_id BLOB, -- the player's own id for the sitting
    music_session_id     BLOB,
    started_at           TEXT NOT NULL,
    ended_at             TEXT NOT NULL,
    played_seconds       REAL NOT NULL,
    progress_pct         REAL,
    finished             INTEGER NOT NULL,
    device_name          TEXT NOT NULL,
    work_id              BLOB NOT NULL,
    library_id           BLOB NOT NULL, -- these two keep it from a profile that may not see such titles now
    rating_age           INTEGER NOT NULL,
    work_type            TEXT NOT NULL,
    title                TEXT NOT NULL,
    subtitle             TEXT,
    parent_title         TEXT,
    year                 INTEGER,
    artwork_key          TEXT
) WITHOUT ROWID;
CREATE INDEX personal_activity_picture ON personal_activity (artwork_key);
CREATE INDEX personal_activity_recent ON personal_activity (profile_id, started_at, id);
CREATE INDEX personal_activity_work ON personal_activity (work_id, profile_id, started_at);

CREATE TRIGGER trg_personal_activity_no_vault BEFORE INSERT ON personal_activity
WHEN new.library_id IN (SELECT library_id FROM vault_libraries) BEGIN
    SELECT raise(IGNORE);
END;

CREATE TABLE personal_activity_artwork (
    key        TEXT PRIMARY KEY, -- the SHA-256 of image, which is a JPEG
    image      BLOB NOT NULL,
    created_at TEXT NOT NULL
);

CREATE TABLE persons (
    search_key       INTEGER PRIMARY KEY,
    id               BLOB NOT NULL UNIQUE,
    match_key        TEXT NOT NULL UNIQUE, -- the same for spellings of one name; a namesake's ends in their QID
    name             TEXT NOT NULL,
    wikidata_qid     TEXT,
    description      TEXT,
    description_url  TEXT, -- the article that it is quoted from
    birth_date       TEXT, -- ISO 8601, to the year, month or day
    birth_place      TEXT,
    death_date       TEXT,
    death_place      TEXT,
    nationality      TEXT,
    artwork_id       BLOB, -- the portrait, a row of entity_assets
    last_enriched_at TEXT, -- when they were last looked for, whether found or not
    last_revision_id INTEGER
);
CREATE UNIQUE INDEX persons_by_qid ON persons (wikidata_qid) WHERE wikidata_qid IS NOT NULL;
CREATE INDEX persons_names ON persons (id, name);

CREATE TRIGGER artwork_goes_with_person AFTER DELETE ON persons BEGIN
    DELETE FROM entity_assets WHERE entity_id = old.id;
END;

CREATE TRIGGER search_goes_with_person AFTER DELETE ON persons BEGIN
    DELETE FROM person_search_index WHERE rowid = old.search_key;
END;

CREATE TABLE player_device_commands (
    profile_id BLOB NOT NULL,
    device_id  BLOB NOT NULL,
    id         BLOB NOT NULL,
    command    TEXT NOT NULL, -- JSON
    created_at TEXT NOT NULL,
    PRIMARY KEY (profile_id, device_id, id),
    FOREIGN KEY (profile_id, device_id) REFERENCES player_device_states ON DELETE CASCADE
) WITHOUT ROWID;

CREATE TABLE player_device_states (
    profile_id       BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    device_id        BLOB NOT NULL,
    client           TEXT NOT NULL,
    playback_state   TEXT NOT NULL CHECK (playback_state IN ('idle', 'playing', 'paused', 'ended', 'reading')),
    work_id          BLOB REFERENCES works (id) ON DELETE CASCADE,
    asset_id         BLOB REFERENCES media_assets ON DELETE CASCADE,
    position_seconds REAL CHECK (position_seconds >= 0),
    cfi              TEXT,
    page             INTEGER,
    percent          REAL,
    has_next         INTEGER NOT NULL,
    updated_at       TEXT NOT NULL,
    PRIMARY KEY (profile_id, device_id)
) WITHOUT ROWID;
CREATE INDEX player_device_states_asset ON player_device_states (asset_id) WHERE asset_id IS NOT NULL;
CREATE INDEX player_device_states_work ON player_device_states (work_id) WHERE work_id IS NOT NULL;

CREATE TABLE player_queue_items (
    profile_id BLOB NOT NULL REFERENCES player_sessions ON DELETE CASCADE,
    sort_order INTEGER NOT NULL,
    place      INTEGER NOT NULL, -- its order when the queue is not shuffled
    work_id    BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    PRIMARY KEY (profile_id, sort_order)
) WITHOUT ROWID;
CREATE INDEX player_queue_items_work ON player_queue_items (work_id);

CREATE TABLE player_sessions (
    profile_id    BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE,
    current_order INTEGER NOT NULL, -- the sort_order of the entry that is playing
    repeat_mode   TEXT NOT NULL CHECK (repeat_mode IN ('off', 'all', 'one')),
    is_shuffled   INTEGER NOT NULL,
    changed_by    TEXT NOT NULL, -- by which an app knows its own change from another's
    updated_at    TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE playlist_files (
    directory_id  BLOB NOT NULL REFERENCES library_directories ON DELETE CASCADE,
    file_name     TEXT NOT NULL,
    title         TEXT NOT NULL,
    entries       TEXT NOT NULL, -- a JSON array of the locations as written
    is_matched    INTEGER NOT NULL,
    unresolved    TEXT NOT NULL DEFAULT '[]', -- those of the entries that name no track
    collection_id BLOB REFERENCES collections (id) ON DELETE SET NULL,
    PRIMARY KEY (directory_id, file_name)
) WITHOUT ROWID;
CREATE INDEX playlist_files_collection ON playlist_files (collection_id) WHERE collection_id IS NOT NULL;

CREATE TABLE plugin_activity (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    occurred_at    TEXT NOT NULL,
    plugin_id      TEXT NOT NULL,
    plugin_version TEXT NOT NULL,
    kind           TEXT NOT NULL CHECK (kind IN ('run', 'failure', 'skipped', 'note')),
    reason         TEXT CHECK ((reason IS NOT NULL) = (kind IN ('failure', 'skipped'))),
    item_id        BLOB REFERENCES works (id) ON DELETE CASCADE, -- never one of the Vault's
    in_vault       INTEGER NOT NULL, -- it is, or may be, about the Vault
    items_changed  INTEGER NOT NULL,
    summary        TEXT NOT NULL,
    detail         TEXT NOT NULL
);
CREATE INDEX ix_plugin_activity_item ON plugin_activity (item_id) WHERE item_id IS NOT NULL;
CREATE INDEX ix_plugin_activity_plugin ON plugin_activity (plugin_id, id DESC);

CREATE TABLE plugin_blobs (
    plugin_id  TEXT NOT NULL REFERENCES plugins ON DELETE CASCADE,
    blob_key   TEXT NOT NULL,
    size_bytes INTEGER NOT NULL,
    saw_vault  INTEGER NOT NULL,
    contents   BLOB NOT NULL,
    PRIMARY KEY (plugin_id, blob_key)
);
CREATE INDEX ix_plugin_blobs_size ON plugin_blobs (plugin_id, size_bytes);

CREATE TABLE plugin_display_contributions (
    id            INTEGER PRIMARY KEY, -- new whenever it is shown again, so the lowest is the stalest
    plugin_id     TEXT NOT NULL REFERENCES plugins ON DELETE CASCADE,
    slot          TEXT NOT NULL CHECK (slot IN ('home_hero', 'home_hero_candidate', 'item_chip', 'item_section', 'tile_badge', 'settings_status')),
    subject_id    BLOB REFERENCES works (id) ON DELETE CASCADE CHECK ((subject_id IS NULL) = (slot = 'settings_status')),
    key           TEXT NOT NULL,
    title         TEXT NOT NULL,
    text          TEXT NOT NULL,
    icon          TEXT NOT NULL,
    strength      INTEGER NOT NULL,
    from_local_ai INTEGER NOT NULL,
    updated_at    TEXT NOT NULL
);
CREATE INDEX plugin_display_by_strength ON plugin_display_contributions (plugin_id, slot, strength);
CREATE INDEX plugin_display_by_subject ON plugin_display_contributions (subject_id, slot);
CREATE UNIQUE INDEX plugin_display_identity ON plugin_display_contributions (plugin_id, slot, coalesce(subject_id, x''), key);

CREATE TABLE plugin_event_cursors (
    plugin_id     TEXT PRIMARY KEY REFERENCES plugins ON DELETE CASCADE,
    last_sequence INTEGER NOT NULL,
    updated_at    TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE plugin_library_limits (
    plugin_id  TEXT NOT NULL,
    library_id BLOB NOT NULL,
    PRIMARY KEY (plugin_id, library_id)
) WITHOUT ROWID;

CREATE TABLE plugin_lore_appearances (
    work_id        BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    entity_id      BLOB NOT NULL REFERENCES plugin_lore_entities ON DELETE CASCADE,
    anchor_percent REAL,
    anchor_season  INTEGER,
    anchor_episode INTEGER,
    is_spoiler     INTEGER NOT NULL,
    PRIMARY KEY (work_id, entity_id)
) WITHOUT ROWID;
CREATE INDEX plugin_lore_appearances_entity ON plugin_lore_appearances (entity_id);

CREATE TABLE plugin_lore_entities (
    id             BLOB PRIMARY KEY,
    source_id      BLOB NOT NULL REFERENCES plugin_lore_sources ON DELETE CASCADE,
    key            TEXT NOT NULL,
    entity_type    TEXT NOT NULL CHECK (entity_type IN ('character', 'place', 'group', 'event', 'object')),
    name           TEXT NOT NULL,
    description    TEXT NOT NULL,
    url            TEXT NOT NULL,
    relations_json TEXT NOT NULL, -- each with a type, and the key of another of the source's entities
    UNIQUE (source_id, key)
);

CREATE TABLE plugin_lore_readings (
    source_id    BLOB PRIMARY KEY REFERENCES plugin_lore_sources ON DELETE CASCADE,
    problem      TEXT,
    refreshed_at TEXT,
    works_digest TEXT, -- of the titles that it was asked about
    name         TEXT,
    url          TEXT,
    licence      TEXT,
    licence_url  TEXT
) WITHOUT ROWID;

CREATE TABLE plugin_lore_sources (
    id           BLOB PRIMARY KEY,
    universe_qid TEXT NOT NULL REFERENCES narrative_roots ON DELETE CASCADE,
    plugin_id    TEXT REFERENCES plugins ON DELETE SET NULL,
    plugin_name  TEXT NOT NULL,
    kept_for     TEXT, -- the audience that its plugin had, once that has been removed
    address      TEXT NOT NULL,
    UNIQUE (universe_qid, plugin_id, address)
) WITHOUT ROWID;
CREATE INDEX plugin_lore_sources_plugin ON plugin_lore_sources (plugin_id);

CREATE TABLE plugin_outbox (
    sequence        INTEGER PRIMARY KEY AUTOINCREMENT, -- the order of sending, whatever the clock does
    id              BLOB NOT NULL,
    plugin_id       TEXT NOT NULL,
    profile_id      BLOB NOT NULL,
    created_at      TEXT NOT NULL,
    attempts        INTEGER NOT NULL,
    next_attempt_at TEXT NOT NULL,
    last_reason     TEXT,
    saw_vault       INTEGER NOT NULL, -- as in plugin_records
    payload_json    TEXT NOT NULL,
    FOREIGN KEY (plugin_id, profile_id) REFERENCES plugin_profile_connections ON DELETE CASCADE
);
CREATE INDEX ix_plugin_outbox_line ON plugin_outbox (plugin_id, profile_id);
CREATE INDEX ix_plugin_outbox_plugin ON plugin_outbox (plugin_id);

CREATE TABLE plugin_profile_connections (
    plugin_id         TEXT NOT NULL REFERENCES plugins ON DELETE CASCADE,
    profile_id        BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    secret_ciphertext TEXT NOT NULL, -- JSON: all its credentials, by name
    account_name      TEXT NOT NULL,
    terms             TEXT NOT NULL, -- the hash of what the person agreed to
    is_outdated       INTEGER NOT NULL, -- the plugin's terms are now others
    is_refused        INTEGER NOT NULL, -- by its service
    linked_at         TEXT NOT NULL,
    last_sent_at      TEXT,
    PRIMARY KEY (plugin_id, profile_id)
) WITHOUT ROWID;
CREATE INDEX ix_plugin_profile_connections_profile ON plugin_profile_connections (profile_id);

CREATE TABLE plugin_records (
    plugin_id  TEXT NOT NULL REFERENCES plugins ON DELETE CASCADE,
    collection TEXT NOT NULL,
    record_key TEXT NOT NULL,
    size_bytes INTEGER NOT NULL,
    saw_vault  INTEGER NOT NULL,
    updated_at TEXT NOT NULL,
    value_json TEXT NOT NULL,
    PRIMARY KEY (plugin_id, collection, record_key)
);
CREATE INDEX ix_plugin_records_size ON plugin_records (plugin_id, size_bytes);

CREATE TABLE plugin_secrets (
    plugin_id         TEXT NOT NULL REFERENCES plugins ON DELETE CASCADE,
    secret_key        TEXT NOT NULL,
    size_bytes        INTEGER NOT NULL,
    saw_vault         INTEGER NOT NULL,
    secret_ciphertext TEXT NOT NULL,
    PRIMARY KEY (plugin_id, secret_key)
);

CREATE TABLE plugin_suggestions (
    id            BLOB PRIMARY KEY,
    plugin_id     TEXT NOT NULL REFERENCES plugins ON DELETE CASCADE,
    work_id       BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    field_key     TEXT NOT NULL,
    values_json   TEXT NOT NULL,
    confidence    REAL NOT NULL,
    source        TEXT NOT NULL,
    url           TEXT NOT NULL,
    from_local_ai INTEGER NOT NULL,
    declined_at   TEXT
) WITHOUT ROWID;
CREATE INDEX plugin_suggestions_plugin ON plugin_suggestions (plugin_id, declined_at);
CREATE INDEX plugin_suggestions_waiting ON plugin_suggestions (id) WHERE declined_at IS NULL;
CREATE INDEX plugin_suggestions_work ON plugin_suggestions (work_id);

CREATE TABLE plugin_task_queue (
    plugin_id  TEXT NOT NULL REFERENCES plugins ON DELETE CASCADE,
    task_key   TEXT NOT NULL, -- as in scheduled_task_runs
    due_at     TEXT, -- NULL while it runs, unless another run has been asked for
    is_running INTEGER NOT NULL,
    PRIMARY KEY (plugin_id, task_key)
) WITHOUT ROWID;

CREATE TABLE plugins (
    id                TEXT PRIMARY KEY,
    name              TEXT NOT NULL,
    manifest_json     TEXT NOT NULL,
    code_sha256       TEXT, -- names its file in the folder plugins; NULL for a built-in one
    sends_data        INTEGER NOT NULL, -- it may use the network
    state             TEXT NOT NULL DEFAULT 'off' CHECK (state IN ('off', 'on', 'needs_approval', 'needs_attention')),
    audience          TEXT NOT NULL DEFAULT 'administrators' CHECK (audience IN ('administrators', 'adults', 'everyone')),
    uses_vault        INTEGER NOT NULL DEFAULT 0,
    settings_json     TEXT NOT NULL DEFAULT '{}',
    sealed_settings   TEXT, -- JSON: its secret settings
    approved_hash     TEXT, -- of the statement that was last approved
    attention_cause   TEXT,
    attention_summary TEXT,
    installed_at      TEXT NOT NULL,
    updated_at        TEXT NOT NULL
) WITHOUT ROWID;

CREATE TRIGGER trg_plugins_gone AFTER DELETE ON plugins BEGIN
    DELETE FROM plugin_library_limits WHERE plugin_id = old.id;
    DELETE FROM plugin_activity WHERE plugin_id = old.id;
END;

CREATE TABLE profile_admin_protections (
    profile_id     BLOB PRIMARY KEY REFERENCES profile_credentials ON DELETE CASCADE,
    unlock_mode    TEXT NOT NULL CHECK (unlock_mode IN ('fixed_duration', 'until_profile_switch', 'lock_on_leave')),
    unlock_minutes INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE profile_admin_unlocks (
    session_id BLOB PRIMARY KEY REFERENCES auth_sessions ON DELETE CASCADE,
    profile_id BLOB NOT NULL REFERENCES profile_admin_protections ON DELETE CASCADE,
    expires_at TEXT -- NULL is never
) WITHOUT ROWID;

CREATE TABLE profile_credentials (
    profile_id           BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE,
    secret_hash          TEXT NOT NULL,
    failed_attempt_count INTEGER NOT NULL DEFAULT 0,
    last_attempt_at      TEXT,
    updated_at           TEXT NOT NULL
) WITHOUT ROWID;

CREATE TRIGGER changing_pin_locks AFTER UPDATE OF secret_hash ON profile_credentials BEGIN
    DELETE FROM profile_admin_unlocks WHERE profile_id = new.profile_id;
    DELETE FROM nsfw_session_unlocks WHERE profile_id = new.profile_id;
END;

CREATE TRIGGER removing_pin_locks AFTER DELETE ON profile_credentials BEGIN
    DELETE FROM nsfw_session_unlocks WHERE profile_id = old.profile_id;
    DELETE FROM profile_nsfw_settings WHERE profile_id = old.profile_id AND access_mode = 'pin';
END;

CREATE TRIGGER setting_pin_locks AFTER INSERT ON profile_credentials BEGIN
    DELETE FROM nsfw_session_unlocks WHERE profile_id = new.profile_id;
END;

CREATE TABLE profile_feature_grants (
    profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    feature_id TEXT NOT NULL CHECK (feature_id IN ('read', 'watch', 'listen', 'view')),
    granted_at TEXT NOT NULL,
    PRIMARY KEY (profile_id, feature_id)
) WITHOUT ROWID;

CREATE TABLE profile_given_pins (
    profile_id BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE
) WITHOUT ROWID;

CREATE TABLE profile_grid_preferences (
    profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    grid_key   TEXT NOT NULL CHECK (grid_key IN ('watch', 'read', 'listen', 'my-list', 'liked')),
    sort       TEXT NOT NULL CHECK (sort IN ('added', 'title', 'year', 'played')),
    updated_at TEXT NOT NULL,
    PRIMARY KEY (profile_id, grid_key)
) WITHOUT ROWID;

CREATE TABLE profile_hero_plugin_switches (
    profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    plugin_id  TEXT NOT NULL REFERENCES plugins ON DELETE CASCADE,
    updated_at TEXT NOT NULL,
    PRIMARY KEY (profile_id, plugin_id)
) WITHOUT ROWID;
CREATE INDEX profile_hero_plugin_switches_plugin ON profile_hero_plugin_switches (plugin_id);

CREATE TABLE profile_hero_settings (
    profile_id     BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE,
    hero_enabled   INTEGER NOT NULL,
    slide_count    INTEGER NOT NULL CHECK (slide_count BETWEEN 1 AND 5),
    allow_watch    INTEGER NOT NULL,
    allow_read     INTEGER NOT NULL,
    allow_listen   INTEGER NOT NULL,
    continued_only INTEGER NOT NULL,
    updated_at     TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE profile_languages (
    profile_id       BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE,
    audio            TEXT NOT NULL,
    subtitles        TEXT NOT NULL,
    hearing_impaired INTEGER NOT NULL,
    updated_at       TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE profile_library_hidden (
    profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    library_id BLOB NOT NULL REFERENCES libraries ON DELETE CASCADE,
    created_at TEXT NOT NULL,
    PRIMARY KEY (profile_id, library_id)
) WITHOUT ROWID;

CREATE TRIGGER vault_library_is_not_hidden BEFORE INSERT ON profile_library_hidden BEGIN
    SELECT raise(ABORT, 'a Vault library is opened by a Vault mode alone') FROM vault_libraries WHERE library_id = new.library_id;
END;

CREATE TABLE profile_notice_dismissals (
    profile_id  BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    notice_key  TEXT NOT NULL,
    fingerprint TEXT NOT NULL, -- a JSON array of what it was about, so that it returns only for something new
    PRIMARY KEY (profile_id, notice_key)
) WITHOUT ROWID;

CREATE TABLE profile_nsfw_settings (
    profile_id        BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE,
    access_mode       TEXT NOT NULL CHECK (access_mode IN ('pin', 'allowed')),
    idle_lock_minutes INTEGER NOT NULL CHECK (idle_lock_minutes IN (5, 15, 30, 60) OR (idle_lock_minutes = 0 AND access_mode = 'allowed'))
) WITHOUT ROWID;

CREATE TRIGGER changing_vault_mode_locks AFTER UPDATE ON profile_nsfw_settings BEGIN
    DELETE FROM nsfw_session_unlocks WHERE profile_id = new.profile_id;
    SELECT raise(ABORT, 'the Vault mode needs a PIN')
    WHERE new.access_mode = 'pin' AND new.profile_id NOT IN (SELECT profile_id FROM profile_credentials);
END;

CREATE TRIGGER vault_is_for_adults BEFORE INSERT ON profile_nsfw_settings BEGIN
    SELECT raise(ABORT, 'a limited profile cannot have a Vault mode')
    FROM profiles WHERE id = new.profile_id AND (role = 'RestrictedProfile' OR content_limit IS NOT NULL);
    SELECT raise(ABORT, 'the Vault mode needs a PIN')
    WHERE new.access_mode = 'pin' AND new.profile_id NOT IN (SELECT profile_id FROM profile_credentials);
END;

CREATE TABLE profile_photos (
    id         BLOB NOT NULL UNIQUE,
    profile_id BLOB NOT NULL UNIQUE REFERENCES profiles ON DELETE CASCADE,
    image      BLOB NOT NULL
);

CREATE TABLE profile_playlists (
    collection_id BLOB PRIMARY KEY REFERENCES collections (id) ON DELETE CASCADE,
    profile_id    BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    comment       TEXT NOT NULL,
    unresolved    TEXT NOT NULL -- a JSON array: the entries of an imported file that matched no track
) WITHOUT ROWID;
CREATE INDEX profile_playlists_owner ON profile_playlists (profile_id);

CREATE TRIGGER playlist_goes_with_owner AFTER DELETE ON profile_playlists BEGIN
    DELETE FROM collections WHERE id = old.collection_id;
END;

CREATE TABLE profile_sealed_spaces (
    profile_id BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE
) WITHOUT ROWID;

CREATE TABLE profile_skip_settings (
    profile_id BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE,
    intro      INTEGER NOT NULL,
    recap      INTEGER NOT NULL,
    credits    INTEGER NOT NULL,
    advert     INTEGER NOT NULL,
    updated_at TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE profile_spoiler_settings (
    profile_id BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE,
    boundary   TEXT NOT NULL CHECK (boundary IN ('up_to_progress', 'everything'))
) WITHOUT ROWID;

CREATE TABLE profile_taste_overrides (
    profile_id  BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    taste_group TEXT NOT NULL CHECK (taste_group IN ('genre', 'mood', 'era')),
    value       TEXT NOT NULL, -- the folded name
    name        TEXT NOT NULL,
    action      TEXT NOT NULL CHECK (action IN ('removed', 'added')),
    updated_at  TEXT NOT NULL,
    PRIMARY KEY (profile_id, taste_group, value)
) WITHOUT ROWID;

CREATE TABLE profile_view_policies (
    profile_id              BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE,
    open_shared_library     INTEGER NOT NULL,
    send_to_shared_library  INTEGER NOT NULL,
    share_galleries         INTEGER NOT NULL,
    photos_enabled          INTEGER NOT NULL,
    personal_videos_enabled INTEGER NOT NULL,
    documents_enabled       INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE profile_view_preferences (
    profile_id       BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE,
    last_scope       TEXT CHECK (last_scope IN ('mine', 'shared')),
    timeline_density TEXT CHECK (timeline_density IN ('compact', 'comfortable', 'relaxed'))
) WITHOUT ROWID;

CREATE TABLE profiles (
    id                          BLOB PRIMARY KEY,
    household_id                BLOB NOT NULL REFERENCES households,
    display_name                TEXT NOT NULL,
    avatar_color                TEXT NOT NULL,
    avatar_icon                 TEXT, -- NULL shows the initial
    role                        TEXT NOT NULL CHECK (role IN ('Administrator', 'StandardUser', 'RestrictedProfile')),
    is_server_admin             INTEGER NOT NULL DEFAULT 0,
    is_household_admin          INTEGER NOT NULL DEFAULT 0,
    content_limit               INTEGER CHECK (content_limit BETWEEN 0 AND 17), -- an age; NULL is everything
    content_limit_allow_unrated INTEGER NOT NULL DEFAULT 0,
    created_at                  TEXT NOT NULL,
    CHECK (role <> 'RestrictedProfile' OR NOT (is_server_admin OR is_household_admin))
) WITHOUT ROWID;

CREATE TRIGGER changing_role_locks AFTER UPDATE OF role, content_limit ON profiles
WHEN new.role <> old.role OR new.content_limit IS NOT old.content_limit BEGIN
    DELETE FROM nsfw_session_unlocks WHERE profile_id = new.id;
    DELETE FROM profile_nsfw_settings WHERE profile_id = new.id AND (new.role = 'RestrictedProfile' OR new.content_limit IS NOT NULL);
END;

CREATE TRIGGER changing_role_seals_space AFTER UPDATE OF role ON profiles WHEN new.role <> old.role BEGIN
    INSERT OR IGNORE INTO profile_sealed_spaces SELECT profile_id FROM accounts WHERE profile_id = new.id;
END;

CREATE TABLE provider_health (
    id          INTEGER PRIMARY KEY,
    provider_id TEXT NOT NULL,
    checked_at  TEXT NOT NULL,
    status      TEXT NOT NULL CHECK (status IN ('healthy', 'degraded', 'unavailable')),
    latency_ms  INTEGER NOT NULL,
    detail      TEXT NOT NULL
);
CREATE INDEX provider_health_recent ON provider_health (provider_id, id);

CREATE TABLE provider_response_cache (
    provider_id   TEXT NOT NULL,
    cache_key     TEXT NOT NULL, -- a SHA-256, so that no key or title shows in it
    expires_at    TEXT NOT NULL,
    response_body BLOB NOT NULL,
    UNIQUE (provider_id, cache_key)
);

CREATE TABLE reader_bookmarks (
    id           BLOB PRIMARY KEY,
    profile_id   BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    work_id      BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    asset_id     BLOB REFERENCES media_assets ON DELETE SET NULL,
    cfi_position TEXT,
    page         INTEGER,
    percent      REAL NOT NULL,
    label        TEXT NOT NULL,
    created_at   TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX reader_bookmarks_asset ON reader_bookmarks (asset_id);
CREATE INDEX reader_bookmarks_work ON reader_bookmarks (work_id, profile_id);

CREATE TABLE reader_highlights (
    id            BLOB PRIMARY KEY,
    profile_id    BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    work_id       BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    asset_id      BLOB REFERENCES media_assets ON DELETE SET NULL,
    cfi_range     TEXT NOT NULL,
    percent       REAL NOT NULL,
    chapter_title TEXT NOT NULL,
    selected_text TEXT NOT NULL,
    note_text     TEXT,
    color         TEXT NOT NULL,
    created_at    TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX reader_highlights_asset ON reader_highlights (asset_id);
CREATE INDEX reader_highlights_work ON reader_highlights (work_id, profile_id);

CREATE TABLE reader_statistics (
    profile_id     BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    work_id        BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    total_seconds  REAL NOT NULL,
    session_count  INTEGER NOT NULL,
    last_opened_at TEXT NOT NULL,
    PRIMARY KEY (profile_id, work_id)
) WITHOUT ROWID;
CREATE INDEX reader_statistics_work ON reader_statistics (work_id);

CREATE TABLE recycled_files (
    recycled_title_id BLOB NOT NULL REFERENCES recycled_titles ON DELETE CASCADE,
    source_id         BLOB NOT NULL REFERENCES library_folders ON DELETE CASCADE,
    relative_path     TEXT NOT NULL, -- where it was, and where it is below its title's directory in the bin
    file_size         INTEGER NOT NULL,
    travels_with      TEXT,          -- for a sidecar, the relative_path of its file
    recycled_at       TEXT,          -- NULL until it has been moved
    PRIMARY KEY (recycled_title_id, source_id, relative_path)
) WITHOUT ROWID;
CREATE INDEX recycled_files_place ON recycled_files (source_id, relative_path);

CREATE TRIGGER recycled_title_goes_with_files AFTER DELETE ON recycled_files BEGIN
    DELETE FROM recycled_titles WHERE id = old.recycled_title_id
        AND NOT EXISTS (SELECT 1 FROM recycled_files WHERE recycled_title_id = old.recycled_title_id);
END;

CREATE TABLE recycled_titles (
    id              BLOB PRIMARY KEY,
    title           TEXT NOT NULL,
    work_type       TEXT NOT NULL,
    library_id      BLOB REFERENCES libraries ON DELETE SET NULL,
    deleted_at      TEXT NOT NULL,
    deleted_by_name TEXT NOT NULL,
    expires_at      TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE resume_bookmarks (
    profile_id       BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    work_id          BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    position_seconds REAL NOT NULL,
    comment          TEXT NOT NULL,
    deleted          INTEGER NOT NULL,
    created_at       TEXT NOT NULL,
    updated_at       TEXT NOT NULL,
    PRIMARY KEY (profile_id, work_id)
) WITHOUT ROWID;
CREATE INDEX resume_bookmarks_work ON resume_bookmarks (work_id);

CREATE TABLE retagged_files (
    asset_id          BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    fingerprint       TEXT NOT NULL,
    file_size_bytes   INTEGER NOT NULL,
    modified_ns       INTEGER NOT NULL,
    sample_hash       INTEGER NOT NULL,
    first_size_bytes  INTEGER NOT NULL,
    first_modified_ns INTEGER NOT NULL,
    first_sample_hash INTEGER NOT NULL,
    PRIMARY KEY (asset_id, fingerprint)
) WITHOUT ROWID;
CREATE INDEX retagged_files_sample ON retagged_files (sample_hash);

CREATE TABLE review_queue (
    id            BLOB PRIMARY KEY,
    entity_id     BLOB NOT NULL UNIQUE REFERENCES works (id) ON DELETE CASCADE,
    review_reason TEXT NOT NULL CHECK (review_reason IN ('uncertain_match', 'uncertain_identity', 'series_tie')),
    candidates    TEXT NOT NULL, -- JSON, best first
    created_at    TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE river_job (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    args          BLOB NOT NULL DEFAULT (jsonb('{}')),
    attempt       INTEGER NOT NULL DEFAULT 0,
    attempted_at  TIMESTAMP,
    attempted_by  BLOB,
    created_at    TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
    errors        BLOB,
    finalized_at  TIMESTAMP,
    kind          TEXT NOT NULL,
    max_attempts  INTEGER NOT NULL DEFAULT 25,
    metadata      BLOB NOT NULL DEFAULT (jsonb('{}')),
    priority      INTEGER NOT NULL DEFAULT 1,
    queue         TEXT NOT NULL DEFAULT 'default',
    state         TEXT NOT NULL DEFAULT 'available',
    scheduled_at  TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
    tags          BLOB NOT NULL DEFAULT (jsonb('[]')),
    unique_key    BLOB,
    unique_states INTEGER
);
CREATE INDEX river_job_kind ON river_job (kind);
CREATE INDEX river_job_prioritized_fetching_index ON river_job (state, queue, priority, scheduled_at, id);
CREATE INDEX river_job_state_and_finalized_at_index ON river_job (state, finalized_at) WHERE finalized_at IS NOT NULL;
CREATE UNIQUE INDEX river_job_unique_idx ON river_job (unique_key)
    WHERE unique_key IS NOT NULL AND unique_states IS NOT NULL AND CASE state
        WHEN 'available' THEN unique_states & (1 << 0)
        WHEN 'cancelled' THEN unique_states & (1 << 1)
        WHEN 'completed' THEN unique_states & (1 << 2)
        WHEN 'discarded' THEN unique_states & (1 << 3)
        WHEN 'pending'   THEN unique_states & (1 << 4)
        WHEN 'retryable' THEN unique_states & (1 << 5)
        WHEN 'running'   THEN unique_states & (1 << 6)
        WHEN 'scheduled' THEN unique_states & (1 << 7)
        ELSE 0
    END >= 1;

CREATE TABLE river_leader (
    elected_at TIMESTAMP NOT NULL,
    expires_at TIMESTAMP NOT NULL,
    leader_id  TEXT NOT NULL,
    name       TEXT PRIMARY KEY NOT NULL DEFAULT 'default'
);

CREATE TABLE river_notification (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    created_at TIMESTAMP NOT NULL DEFAULT (datetime('now', 'subsec')),
    payload    TEXT NOT NULL,
    topic      TEXT NOT NULL
);
CREATE INDEX river_notification_created_at_idx ON river_notification (created_at);
CREATE INDEX river_notification_topic_id_idx ON river_notification (topic, id);

CREATE TABLE river_queue (
    name       TEXT PRIMARY KEY NOT NULL,
    created_at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
    metadata   BLOB NOT NULL DEFAULT (jsonb('{}')),
    paused_at  TIMESTAMP,
    updated_at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP
);

CREATE TABLE scheduled_task_runs (
    id              BLOB PRIMARY KEY,
    task_key        TEXT NOT NULL,
    started_at      TEXT NOT NULL,
    finished_at     TEXT,
    outcome         TEXT NOT NULL CHECK (outcome IN ('running', 'succeeded', 'failed', 'skipped', 'interrupted')),
    items_processed INTEGER,
    message         TEXT
, plugin_id TEXT) WITHOUT ROWID;
CREATE INDEX ix_scheduled_task_runs_task_started ON scheduled_task_runs (task_key, started_at DESC);

CREATE VIRTUAL TABLE search_index USING fts5 (tokens, content = '', contentless_delete = 1, detail = none, tokenize = ascii);

CREATE TABLE segment_searches (
    asset_id    BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    plugin_id   TEXT NOT NULL REFERENCES plugins ON DELETE CASCADE,
    revision    TEXT NOT NULL, -- of its version and settings
    season_size INTEGER,       -- how many episodes there were, if it wants to be asked again when there are more
    lacked_ffmpeg INTEGER NOT NULL,
    PRIMARY KEY (asset_id, plugin_id)
) WITHOUT ROWID;
CREATE INDEX segment_searches_plugin ON segment_searches (plugin_id);

CREATE TABLE series_aliases (
    media_type TEXT NOT NULL,
    alias_key  TEXT NOT NULL,
    series_key TEXT NOT NULL,
    title      TEXT NOT NULL,
    work_id    BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    PRIMARY KEY (media_type, alias_key, series_key, work_id)
) WITHOUT ROWID;
CREATE INDEX series_aliases_work ON series_aliases (work_id);

CREATE TABLE series_manifest_hydrations (
    collection_id    BLOB PRIMARY KEY REFERENCES collections (id) ON DELETE CASCADE,
    series_key       TEXT NOT NULL, -- it holds only while this is the shelf's match_key
    manifest_source  TEXT NOT NULL,
    page_url         TEXT,
    warnings_json    TEXT NOT NULL,
    last_hydrated_at TEXT NOT NULL
) WITHOUT ROWID;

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

CREATE TABLE setup_codes (
    id              BLOB PRIMARY KEY,
    code_hash       TEXT NOT NULL,
    failed_attempts INTEGER NOT NULL DEFAULT 0,
    created_at      TEXT NOT NULL,
    expires_at      TEXT NOT NULL,
    consumed_at     TEXT,
    invalidated_at  TEXT
) WITHOUT ROWID;

CREATE TABLE sign_in_attempts (
    email_hash           TEXT NOT NULL,
    origin               TEXT NOT NULL,
    failed_attempt_count INTEGER NOT NULL,
    last_attempt_at      TEXT NOT NULL,
    PRIMARY KEY (origin, email_hash)
) WITHOUT ROWID;

CREATE TABLE sign_in_ceremonies (
    token_hash TEXT PRIMARY KEY,
    data       TEXT NOT NULL,
    expires_at TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE sign_in_links (
    token_hash TEXT PRIMARY KEY,
    account_id BLOB NOT NULL REFERENCES accounts ON DELETE CASCADE,
    expires_at TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE storage_metadata (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE subtitle_index_assets (
    asset_id      BLOB PRIMARY KEY REFERENCES media_assets ON DELETE CASCADE,
    state         TEXT NOT NULL CHECK (state IN ('Done', 'Failed')),
    source_stamp  TEXT NOT NULL, -- of the file, the sidecars beside it, its tracks, and who may see it
    attempt_count INTEGER NOT NULL,
    next_retry_at TEXT
) WITHOUT ROWID;

CREATE TABLE subtitle_index_tracks (
    id               INTEGER PRIMARY KEY,
    asset_id         BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    text_track_id    BLOB UNIQUE REFERENCES text_tracks ON DELETE CASCADE,
    stream_index     INTEGER, -- of a track inside the file
    language         TEXT NOT NULL,
    forced           INTEGER NOT NULL,
    state            TEXT NOT NULL CHECK (state IN ('Indexed', 'Failed')),
    last_error       TEXT,
    source_stamp     TEXT NOT NULL, -- empty until all its lines are stored
    audience         TEXT NOT NULL, -- the tokens of library and rating that its passages carry
    entity_signature TEXT NOT NULL, -- of the names that its tags were matched against
    UNIQUE (asset_id, stream_index),
    CHECK ((text_track_id IS NULL) <> (stream_index IS NULL))
);

CREATE TRIGGER search_goes_with_subtitles AFTER DELETE ON subtitle_index_tracks BEGIN
    DELETE FROM subtitle_search_index WHERE rowid BETWEEN old.id * 65536 AND old.id * 65536 + 65535;
END;

CREATE TABLE subtitle_lines (
    track_id   INTEGER NOT NULL REFERENCES subtitle_index_tracks ON DELETE CASCADE,
    line_index INTEGER NOT NULL,
    start_ms   INTEGER NOT NULL,
    text       TEXT NOT NULL,
    PRIMARY KEY (track_id, line_index)
) WITHOUT ROWID;

CREATE TABLE subtitle_name_tags (
    track_id         INTEGER NOT NULL REFERENCES subtitle_index_tracks ON DELETE CASCADE,
    window_start_ms  INTEGER NOT NULL,
    entity_id        BLOB NOT NULL REFERENCES fictional_entities ON DELETE CASCADE,
    matched_text     TEXT NOT NULL,
    first_line_index INTEGER NOT NULL,
    last_line_index  INTEGER NOT NULL,
    PRIMARY KEY (track_id, window_start_ms, entity_id, matched_text)
) WITHOUT ROWID;
CREATE INDEX subtitle_name_tags_entity ON subtitle_name_tags (entity_id);

CREATE VIRTUAL TABLE subtitle_search_index USING fts5 (tokens, content = '', contentless_delete = 1, detail = none, tokenize = ascii);

CREATE TABLE system_activity (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    occurred_at     TEXT NOT NULL,
    action_type     TEXT NOT NULL,
    category        TEXT NOT NULL CHECK (category IN ('added', 'changed', 'review', 'problem', 'system')),
    collection_name TEXT NOT NULL, -- the headline
    entity_id       BLOB,
    entity_type     TEXT,
    library_id      BLOB,
    profile_id      BLOB,
    changes_json    TEXT,
    detail          TEXT
);
CREATE INDEX system_activity_by_category ON system_activity (category, occurred_at);
CREATE INDEX system_activity_by_time ON system_activity (occurred_at);

CREATE TABLE tags (
    id         BLOB PRIMARY KEY,
    name       TEXT NOT NULL,
    match_key  TEXT NOT NULL UNIQUE, -- the same in any letter case
    created_at TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE text_track_contents (
    text_track_id BLOB NOT NULL UNIQUE REFERENCES text_tracks ON DELETE CASCADE,
    contents      BLOB NOT NULL -- as the provider sent them
);

CREATE TABLE text_track_rejections (
    asset_id    BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    kind        TEXT NOT NULL,
    provider    TEXT NOT NULL, -- with source_id, as in text_tracks
    source_id   TEXT NOT NULL,
    rejected_at TEXT NOT NULL,
    PRIMARY KEY (asset_id, kind, provider, source_id)
) WITHOUT ROWID;

CREATE TABLE text_tracks (
    id               BLOB PRIMARY KEY,
    asset_id         BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    kind             TEXT NOT NULL CHECK (kind IN ('subtitles', 'lyrics')),
    provider         TEXT NOT NULL DEFAULT 'file',
    source_id        TEXT NOT NULL, -- the provider's id or the file's name; empty for lyrics in the tags
    language         TEXT,
    title            TEXT,
    forced           INTEGER NOT NULL,
    hearing_impaired INTEGER NOT NULL,
    UNIQUE (asset_id, provider, source_id)
) WITHOUT ROWID;

CREATE TABLE transaction_log (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    table_name TEXT NOT NULL,
    row_id     TEXT NOT NULL,
    operation  TEXT NOT NULL CHECK (operation IN ('INSERT', 'UPDATE', 'DELETE')),
    old_values TEXT,
    new_values TEXT,
    created_at TEXT NOT NULL
);

CREATE TABLE universe_placements (
    work_id      BLOB PRIMARY KEY REFERENCES works (id) ON DELETE CASCADE,
    universe_qid TEXT REFERENCES narrative_roots ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX universe_placements_root ON universe_placements (universe_qid);

CREATE TABLE unmatched_assets (
    asset_id           BLOB PRIMARY KEY REFERENCES media_assets ON DELETE CASCADE,
    reason             TEXT NOT NULL CHECK (reason IN ('no_identity', 'no_youtube_id')),
    first_unmatched_at TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE user_marks (
    profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    work_id    BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    listed_at  TEXT, -- when it was put on My list
    liked_at   TEXT,
    rating     INTEGER CHECK (rating BETWEEN 1 AND 5), disliked_at TEXT,
    PRIMARY KEY (profile_id, work_id)
) WITHOUT ROWID;
CREATE INDEX user_marks_work ON user_marks (work_id);

CREATE TRIGGER taste_follows_marking AFTER INSERT ON user_marks BEGIN
    UPDATE user_taste_profiles SET revision = revision + 1, marked_revision = revision + 1 WHERE profile_id = new.profile_id;
END;

CREATE TRIGGER taste_follows_marks AFTER UPDATE ON user_marks BEGIN
    UPDATE user_taste_profiles SET revision = revision + 1, marked_revision = revision + 1 WHERE profile_id = new.profile_id;
END;

CREATE TRIGGER taste_follows_unmarking AFTER DELETE ON user_marks BEGIN
    UPDATE user_taste_profiles SET revision = revision + 1, marked_revision = revision + 1 WHERE profile_id = old.profile_id;
END;

CREATE TABLE user_state_history (
    id               BLOB PRIMARY KEY,
    profile_id       BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    work_id          BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    asset_id         BLOB REFERENCES media_assets ON DELETE SET NULL,
    position_seconds REAL,
    cfi              TEXT,
    page             INTEGER,
    percent          REAL NOT NULL,
    updated_at       TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX user_state_history_asset ON user_state_history (asset_id) WHERE asset_id IS NOT NULL;
CREATE INDEX user_state_history_work ON user_state_history (work_id, profile_id);

CREATE TABLE user_states (
    profile_id       BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    work_id          BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    asset_id         BLOB REFERENCES media_assets ON DELETE SET NULL,
    last_child_id    BLOB REFERENCES works (id) ON DELETE SET NULL,
    position_seconds REAL,
    cfi              TEXT,
    page             INTEGER,
    percent          REAL NOT NULL CHECK (percent BETWEEN 0 AND 100),
    finished         INTEGER NOT NULL,
    updated_at       TEXT NOT NULL,
    PRIMARY KEY (profile_id, work_id)
) WITHOUT ROWID;
CREATE INDEX user_states_asset ON user_states (asset_id) WHERE asset_id IS NOT NULL;
CREATE INDEX user_states_child ON user_states (last_child_id) WHERE last_child_id IS NOT NULL;
CREATE INDEX user_states_recent ON user_states (profile_id, updated_at);
CREATE INDEX user_states_work ON user_states (work_id);

CREATE TRIGGER taste_follows_beginning AFTER INSERT ON user_states WHEN new.last_child_id IS NULL BEGIN
    UPDATE user_taste_profiles SET revision = revision + 1 WHERE profile_id = new.profile_id;
END;

CREATE TRIGGER taste_follows_forgetting AFTER DELETE ON user_states WHEN old.last_child_id IS NULL BEGIN
    UPDATE user_taste_profiles SET revision = revision + 1, marked_revision = revision + 1 WHERE profile_id = old.profile_id;
END;

CREATE TRIGGER taste_follows_place AFTER UPDATE ON user_states
WHEN new.finished <> old.finished OR CAST(new.percent / 10 AS INTEGER) <> CAST(old.percent / 10 AS INTEGER)
    OR substr(new.updated_at, 1, 10) <> substr(old.updated_at, 1, 10) OR new.work_id <> old.work_id BEGIN
    UPDATE user_taste_profiles SET revision = revision + 1 WHERE profile_id = new.profile_id;
END;

CREATE TABLE user_taste_profiles (
    profile_id        BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE,
    revision          INTEGER NOT NULL, -- counts changes of the history
    marked_revision   INTEGER NOT NULL, -- the last of them that was more than playing
    learned_revision  INTEGER NOT NULL, -- the last that the weights know of
    history_rows      INTEGER NOT NULL,
    basis             TEXT NOT NULL, -- a digest of the day, and of the libraries and ratings that could be seen
    computed_at       TEXT NOT NULL,
    genre_weights     TEXT NOT NULL, -- JSON, as are the rest: from a name to a weight between -1 and 1
    vibe_weights      TEXT NOT NULL,
    era_weights       TEXT NOT NULL,
    creator_weights   TEXT NOT NULL,
    performer_weights TEXT NOT NULL,
    strand_weights    TEXT NOT NULL, -- how much watching, reading and music each counted for
    verdicts          TEXT NOT NULL, -- the titles that were liked most and least
    learned_from      TEXT NOT NULL  -- from the id of every Work that counted, in hex, to its updated_at
);

CREATE TABLE vault_activity (
    id          INTEGER PRIMARY KEY,
    asset_id    BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    kind        TEXT NOT NULL CHECK (kind IN ('added', 'matched', 'unmatched', 'identified', 'failed')),
    detail      TEXT NOT NULL, -- fixed words, never a title or a path
    occurred_at TEXT NOT NULL
);
CREATE INDEX vault_activity_asset ON vault_activity (asset_id);

CREATE TRIGGER vault_activity_is_in_vault BEFORE INSERT ON vault_activity WHEN NOT EXISTS (
    SELECT 1 FROM library_directories d CROSS JOIN library_folders f ON f.id = d.folder_id
    CROSS JOIN vault_libraries v ON v.library_id = f.library_id WHERE d.id = (SELECT directory_id FROM media_assets WHERE id = new.asset_id)) BEGIN
    SELECT raise(ABORT, 'that is not in the Vault');
END;

CREATE TABLE vault_artwork (
    id           BLOB NOT NULL UNIQUE,
    work_id      BLOB UNIQUE REFERENCES works (id) ON DELETE CASCADE,
    performer_id BLOB UNIQUE REFERENCES vault_performers ON DELETE CASCADE,
    studio_id    BLOB UNIQUE REFERENCES vault_studios ON DELETE CASCADE,
    image        BLOB NOT NULL, -- a JPEG
    CHECK ((work_id IS NOT NULL) + (performer_id IS NOT NULL) + (studio_id IS NOT NULL) = 1)
);

CREATE TABLE vault_asset_performers (
    work_id BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    name_id BLOB NOT NULL REFERENCES vault_performers,
    ordinal INTEGER NOT NULL,
    PRIMARY KEY (work_id, name_id)
) WITHOUT ROWID;
CREATE INDEX vault_asset_performers_name ON vault_asset_performers (name_id);

CREATE TRIGGER unused_vault_performer_goes AFTER DELETE ON vault_asset_performers BEGIN
    DELETE FROM vault_performers WHERE id = old.name_id AND NOT EXISTS (SELECT 1 FROM vault_asset_performers WHERE name_id = old.name_id);
END;

CREATE TRIGGER vault_asset_performers_are_in_vault BEFORE INSERT ON vault_asset_performers BEGIN
    SELECT raise(ABORT, 'that is not in the Vault')
    FROM works WHERE id = new.work_id AND library_id NOT IN (SELECT library_id FROM vault_libraries);
END;

CREATE TABLE vault_asset_studios (
    work_id BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    name_id BLOB NOT NULL REFERENCES vault_studios,
    ordinal INTEGER NOT NULL,
    PRIMARY KEY (work_id, name_id)
) WITHOUT ROWID;
CREATE INDEX vault_asset_studios_name ON vault_asset_studios (name_id);

CREATE TRIGGER unused_vault_studio_goes AFTER DELETE ON vault_asset_studios BEGIN
    DELETE FROM vault_studios WHERE id = old.name_id AND NOT EXISTS (SELECT 1 FROM vault_asset_studios WHERE name_id = old.name_id);
END;

CREATE TRIGGER vault_asset_studios_are_in_vault BEFORE INSERT ON vault_asset_studios BEGIN
    SELECT raise(ABORT, 'that is not in the Vault')
    FROM works WHERE id = new.work_id AND library_id NOT IN (SELECT library_id FROM vault_libraries);
END;

CREATE TABLE vault_asset_tags (
    work_id BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    name_id BLOB NOT NULL REFERENCES vault_tags,
    ordinal INTEGER NOT NULL,
    PRIMARY KEY (work_id, name_id)
) WITHOUT ROWID;
CREATE INDEX vault_asset_tags_name ON vault_asset_tags (name_id);

CREATE TRIGGER unused_vault_tag_goes AFTER DELETE ON vault_asset_tags BEGIN
    DELETE FROM vault_tags WHERE id = old.name_id AND NOT EXISTS (SELECT 1 FROM vault_asset_tags WHERE name_id = old.name_id);
END;

CREATE TRIGGER vault_asset_tags_are_in_vault BEFORE INSERT ON vault_asset_tags BEGIN
    SELECT raise(ABORT, 'that is not in the Vault')
    FROM works WHERE id = new.work_id AND library_id NOT IN (SELECT library_id FROM vault_libraries);
END;

CREATE TABLE vault_field_sources (
    work_id     BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    field       TEXT NOT NULL CHECK (field IN ('title', 'description', 'release_date', 'cover', 'studio', 'performers', 'tags')),
    server_id   BLOB REFERENCES vault_lookup_servers ON DELETE SET NULL,
    record_id   TEXT NOT NULL,
    matched_by  TEXT NOT NULL,
    applied_via TEXT NOT NULL,
    applied_at  TEXT NOT NULL,
    PRIMARY KEY (work_id, field)
) WITHOUT ROWID;

CREATE TRIGGER vault_field_sources_are_in_vault BEFORE INSERT ON vault_field_sources BEGIN
    SELECT raise(ABORT, 'that is not in the Vault')
    FROM works WHERE id = new.work_id AND library_id NOT IN (SELECT library_id FROM vault_libraries);
END;

CREATE TABLE vault_file_fingerprints (
    asset_id        BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    algorithm       TEXT NOT NULL CHECK (algorithm IN ('OSHASH', 'MD5', 'PHASH')),
    hash            TEXT NOT NULL,
    file_size_bytes INTEGER NOT NULL,
    PRIMARY KEY (asset_id, algorithm)
) WITHOUT ROWID;

CREATE TRIGGER vault_file_fingerprints_is_in_vault BEFORE INSERT ON vault_file_fingerprints WHEN NOT EXISTS (
    SELECT 1 FROM library_directories d CROSS JOIN library_folders f ON f.id = d.folder_id
    CROSS JOIN vault_libraries v ON v.library_id = f.library_id WHERE d.id = (SELECT directory_id FROM media_assets WHERE id = new.asset_id)) BEGIN
    SELECT raise(ABORT, 'that is not in the Vault');
END;

CREATE TABLE vault_libraries (
    library_id          BLOB PRIMARY KEY REFERENCES libraries ON DELETE CASCADE,
    adults_confirmed_at TEXT NOT NULL
) WITHOUT ROWID;

CREATE TRIGGER vault_library_is_fixed BEFORE UPDATE OF library_id ON vault_libraries BEGIN
    SELECT raise(ABORT, 'a library cannot leave the Vault');
END;

CREATE TRIGGER vault_library_starts_empty BEFORE INSERT ON vault_libraries BEGIN
    SELECT raise(ABORT, 'a library that holds titles cannot join the Vault') FROM works WHERE parent_id IS NULL AND library_id = new.library_id;
    SELECT raise(ABORT, 'the Vault has a library of that kind')
    FROM vault_libraries v JOIN libraries l ON l.id = v.library_id WHERE l.kind = (SELECT kind FROM libraries WHERE id = new.library_id);
END;

CREATE TRIGGER vault_library_stays BEFORE DELETE ON vault_libraries BEGIN
    SELECT raise(ABORT, 'a library cannot leave the Vault') FROM libraries WHERE id = old.library_id;
END;

CREATE TABLE vault_library_lookups (
    library_id BLOB PRIMARY KEY REFERENCES vault_libraries ON DELETE CASCADE,
    server_id  BLOB NOT NULL REFERENCES vault_lookup_servers ON DELETE CASCADE
) WITHOUT ROWID;

CREATE TABLE vault_lookup_servers (
    id                BLOB PRIMARY KEY,
    name              TEXT NOT NULL,
    endpoint          TEXT NOT NULL,
    sealed_key        TEXT NOT NULL,
    send_fingerprints INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE vault_lookup_waits (
    work_id  BLOB PRIMARY KEY REFERENCES works (id) ON DELETE CASCADE,
    retry_at TEXT -- NULL is never: a person removed its match
) WITHOUT ROWID;

CREATE TABLE vault_matches (
    work_id     BLOB PRIMARY KEY REFERENCES works (id) ON DELETE CASCADE,
    server_id   BLOB REFERENCES vault_lookup_servers ON DELETE SET NULL,
    record_id   TEXT NOT NULL,
    matched_by  TEXT NOT NULL CHECK (matched_by IN ('fingerprint', 'product_code', 'title', 'identify')),
    applied_via TEXT NOT NULL CHECK (applied_via IN ('automatic', 'identify')),
    matched_at  TEXT NOT NULL
) WITHOUT ROWID;

CREATE TRIGGER vault_matches_are_in_vault BEFORE INSERT ON vault_matches BEGIN
    SELECT raise(ABORT, 'that is not in the Vault')
    FROM works WHERE id = new.work_id AND library_id NOT IN (SELECT library_id FROM vault_libraries);
END;

CREATE TABLE vault_performers (
    id        BLOB PRIMARY KEY,
    match_key TEXT NOT NULL UNIQUE,
    name      TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE vault_search_texts (
    work_id BLOB PRIMARY KEY REFERENCES works (id) ON DELETE CASCADE,
    text    TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE vault_studios (
    id        BLOB PRIMARY KEY,
    match_key TEXT NOT NULL UNIQUE,
    name      TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE vault_tags (
    id        BLOB PRIMARY KEY,
    match_key TEXT NOT NULL UNIQUE,
    name      TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE view_devices (
    owner_profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    id               BLOB NOT NULL, -- of the paired device or the app password
    name             TEXT NOT NULL,
    file_count       INTEGER NOT NULL,
    last_backup_at   TEXT NOT NULL,
    PRIMARY KEY (owner_profile_id, id)
) WITHOUT ROWID;

CREATE TABLE view_directories (
    id                 BLOB PRIMARY KEY,
    source_id          BLOB NOT NULL REFERENCES view_sources ON DELETE CASCADE,
    path               TEXT NOT NULL, -- within the source, with slashes; '.' is its top
    signature          INTEGER NOT NULL DEFAULT 0, -- a digest of its listing, written once all of that is stored
    file_count         INTEGER NOT NULL DEFAULT 0,
    skipped_file_count INTEGER NOT NULL DEFAULT 0, -- pictures and videos that the source's kind does not take
    problem            TEXT, -- why it cannot be listed
    UNIQUE (source_id, path)
) WITHOUT ROWID;

CREATE TABLE view_discarded_files (
    source_id   BLOB NOT NULL REFERENCES view_sources ON DELETE CASCADE,
    sample_hash INTEGER NOT NULL,
    modified_ns INTEGER NOT NULL,
    PRIMARY KEY (source_id, sample_hash, modified_ns)
) WITHOUT ROWID;

CREATE TABLE view_duplicate_groups (
    item_id         BLOB PRIMARY KEY REFERENCES local_items (id) ON DELETE CASCADE,
    dismissed_count INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE view_galleries (
    id               BLOB PRIMARY KEY,
    owner_profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    name             TEXT NOT NULL,
    description      TEXT NOT NULL,
    smart_rule_json  TEXT CHECK (smart_rule_json IS NULL OR json_valid(smart_rule_json)), -- NULL when its items are picked by hand
    cover_item_id    BLOB REFERENCES local_items (id) ON DELETE SET NULL,
    is_arranged      INTEGER NOT NULL, -- its items are shown by position, and not by date
    sort_order       INTEGER NOT NULL,
    created_at       TEXT NOT NULL,
    updated_at       TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX view_galleries_cover ON view_galleries (cover_item_id);
CREATE INDEX view_galleries_owner ON view_galleries (owner_profile_id);

CREATE TABLE view_gallery_items (
    gallery_id BLOB NOT NULL REFERENCES view_galleries ON DELETE CASCADE,
    item_id    BLOB NOT NULL REFERENCES local_items (id) ON DELETE CASCADE,
    position   INTEGER NOT NULL,
    added_at   TEXT NOT NULL,
    PRIMARY KEY (gallery_id, item_id)
) WITHOUT ROWID;
CREATE INDEX view_gallery_items_item ON view_gallery_items (item_id);

CREATE TABLE view_gallery_shares (
    gallery_id   BLOB NOT NULL REFERENCES view_galleries ON DELETE CASCADE,
    profile_id   BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    permission   TEXT NOT NULL CHECK (permission IN ('view', 'contribute')),
    show_details INTEGER NOT NULL,
    PRIMARY KEY (gallery_id, profile_id)
) WITHOUT ROWID;
CREATE INDEX view_gallery_shares_profile ON view_gallery_shares (profile_id);

CREATE TABLE view_intake_files (
    id               BLOB PRIMARY KEY,
    owner_profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    origin           TEXT NOT NULL CHECK (origin IN ('browser', 'device', 'webdav', 'import')),
    sender_id        BLOB, -- the device or app password
    state            TEXT NOT NULL CHECK (state IN ('receiving', 'waiting', 'filing', 'filed', 'duplicate', 'rejected', 'stray')),
    sent_folder      TEXT NOT NULL,
    file_name        TEXT NOT NULL, -- as it was sent
    group_key        TEXT NOT NULL, -- the same for files that may belong together
    size_bytes       INTEGER NOT NULL,
    modified_ns      INTEGER NOT NULL,
    path             TEXT NOT NULL, -- below the View root
    -- While it is filing: the state that it will end in, and where. A duplicate has no target.
    outcome          TEXT,
    target_path      TEXT,
    sha256           TEXT,
    sample_hash      INTEGER,
    content_id       TEXT, -- which the halves of a Live Photo share
    taken_at         TEXT, -- by the camera
    reason_code      TEXT,
    expires_at       TEXT NOT NULL,
    created_at       TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX view_intake_files_group ON view_intake_files (owner_profile_id, group_key);
CREATE INDEX view_intake_files_state ON view_intake_files (state, owner_profile_id);

CREATE VIEW view_policies AS
    SELECT p.id AS profile_id, coalesce(v.open_shared_library, true) AS open_shared_library,
        coalesce(v.send_to_shared_library, p.role <> 'RestrictedProfile') AS send_to_shared_library,
        coalesce(v.share_galleries, true) AS share_galleries,
        coalesce(v.photos_enabled, true) AS photos_enabled, coalesce(v.personal_videos_enabled, true) AS personal_videos_enabled,
        coalesce(v.documents_enabled, p.role <> 'RestrictedProfile') AS documents_enabled
    FROM profiles p LEFT JOIN profile_view_policies v ON v.profile_id = p.id;

CREATE TABLE view_public_links (
    id              BLOB PRIMARY KEY,
    gallery_id      BLOB NOT NULL REFERENCES view_galleries ON DELETE CASCADE,
    token_hash      TEXT NOT NULL UNIQUE,
    show_details    INTEGER NOT NULL,
    allow_downloads INTEGER NOT NULL,
    expires_at      TEXT NOT NULL,
    created_at      TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX view_public_links_gallery ON view_public_links (gallery_id);

CREATE TABLE view_received_files (
    owner_profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    sha256           TEXT NOT NULL,
    PRIMARY KEY (owner_profile_id, sha256)
) WITHOUT ROWID;

CREATE TABLE view_sent_names (
    app_password_id BLOB NOT NULL REFERENCES app_passwords ON DELETE CASCADE,
    folder          TEXT NOT NULL, -- begins and ends with a slash
    name            TEXT NOT NULL,
    size_bytes      INTEGER NOT NULL,
    modified_at     TEXT NOT NULL,
    intake_id       BLOB, -- NULL for a folder
    PRIMARY KEY (app_password_id, folder, name)
) WITHOUT ROWID;

CREATE TABLE view_shared_contribution_events (
    id               BLOB PRIMARY KEY,
    contribution_id  BLOB NOT NULL REFERENCES view_shared_contributions ON DELETE CASCADE,
    event_type       TEXT NOT NULL CHECK (event_type IN ('submitted', 'cancelled', 'accepted', 'declined', 'finished')),
    actor_profile_id BLOB REFERENCES profiles ON DELETE SET NULL,
    note             TEXT NOT NULL,
    created_at       TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX view_shared_contribution_events_actor ON view_shared_contribution_events (actor_profile_id);
CREATE INDEX view_shared_contribution_events_contribution ON view_shared_contribution_events (contribution_id);

CREATE TABLE view_shared_contribution_items (
    id              BLOB PRIMARY KEY,
    contribution_id BLOB NOT NULL REFERENCES view_shared_contributions ON DELETE CASCADE,
    item_id         BLOB REFERENCES local_items (id) ON DELETE SET NULL,
    file_name       TEXT NOT NULL,
    snapshot        TEXT NOT NULL -- of its files, as they were submitted
) WITHOUT ROWID;
CREATE INDEX view_shared_contribution_items_contribution ON view_shared_contribution_items (contribution_id);
CREATE INDEX view_shared_contribution_items_item ON view_shared_contribution_items (item_id);

CREATE TABLE view_shared_contributions (
    id                     BLOB PRIMARY KEY,
    household_id           BLOB NOT NULL REFERENCES households ON DELETE CASCADE,
    contributor_profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    state                  TEXT NOT NULL CHECK (state IN ('pending', 'accepted', 'declined', 'cancelled')),
    destination_folder     TEXT NOT NULL, -- empty to file each item under its day
    note                   TEXT NOT NULL,
    revision               INTEGER NOT NULL,
    idempotency_key        TEXT NOT NULL,
    created_at             TEXT NOT NULL,
    UNIQUE (contributor_profile_id, idempotency_key)
) WITHOUT ROWID;
CREATE INDEX view_shared_contributions_household ON view_shared_contributions (household_id, state);

CREATE TABLE view_shared_transfers (
    id       BLOB PRIMARY KEY REFERENCES view_shared_contribution_items ON DELETE CASCADE,
    state    TEXT NOT NULL CHECK (state IN ('planned', 'transferring', 'cleanup_pending', 'completed', 'failed')),
    manifest TEXT, -- JSON, from 'transferring' on: the originals, and where their copies go
    error    TEXT
) WITHOUT ROWID;
CREATE INDEX view_shared_transfers_state ON view_shared_transfers (state);

CREATE TABLE view_sources (
    id                  BLOB PRIMARY KEY,
    space_id            BLOB NOT NULL REFERENCES view_spaces ON DELETE CASCADE,
    name                TEXT NOT NULL,
    -- Set for a managed source, which lies below the View root. A linked one is never changed.
    relative_path       TEXT UNIQUE,
    path                TEXT NOT NULL, -- absolute, in the file system's own bytes
    content_kind        TEXT CHECK (content_kind IN ('photos', 'personal_videos', 'documents')), -- NULL takes all
    is_recursive        INTEGER NOT NULL,
    in_timeline         INTEGER NOT NULL,
    added_by_profile_id BLOB REFERENCES profiles ON DELETE SET NULL,
    -- The row stays, so that the folder around it does not bring it back.
    removed_at          TEXT,
    offline_since       TEXT,
    last_scanned_at     TEXT,
    created_at          TEXT NOT NULL,
    UNIQUE (path, content_kind)
) WITHOUT ROWID;
CREATE INDEX view_sources_space ON view_sources (space_id);

CREATE TABLE view_space_notices (
    id         BLOB PRIMARY KEY,
    space_id   BLOB NOT NULL REFERENCES view_spaces ON DELETE CASCADE,
    kind       TEXT NOT NULL CHECK (kind IN ('pin', 'invitation', 'temporary_password', 'mailed_reset', 'console_reset')),
    actor_name TEXT NOT NULL, -- as it was then, so that renaming or deleting a profile hides nothing
    created_at TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX view_space_notices_space ON view_space_notices (space_id);

CREATE TABLE view_spaces (
    id               BLOB PRIMARY KEY,
    owner_profile_id BLOB UNIQUE REFERENCES profiles ON DELETE CASCADE,
    household_id     BLOB UNIQUE REFERENCES households ON DELETE CASCADE,
    created_at       TEXT NOT NULL,
    CHECK ((owner_profile_id IS NULL) <> (household_id IS NULL) AND id = coalesce(owner_profile_id, household_id))
) WITHOUT ROWID;

CREATE TABLE view_tidy_jobs (
    source_id     BLOB PRIMARY KEY REFERENCES view_sources ON DELETE CASCADE,
    state         TEXT NOT NULL CHECK (state IN ('running', 'completed', 'failed')),
    planned_count INTEGER NOT NULL DEFAULT 0,
    moved_count   INTEGER NOT NULL DEFAULT 0,
    failed_count  INTEGER NOT NULL DEFAULT 0,
    started_at    TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE view_tidy_moves (
    id        BLOB PRIMARY KEY,
    source_id BLOB NOT NULL REFERENCES view_sources ON DELETE CASCADE,
    file_id   BLOB NOT NULL, -- of local_files, which the ledger outlives
    from_path TEXT NOT NULL, -- within the source
    to_path   TEXT NOT NULL,
    state     TEXT NOT NULL CHECK (state IN ('planned', 'moved'))
) WITHOUT ROWID;
CREATE INDEX view_tidy_moves_planned ON view_tidy_moves (file_id) WHERE state = 'planned';
CREATE INDEX view_tidy_moves_source ON view_tidy_moves (source_id, state);

CREATE TABLE view_tidy_schedules (
    source_id BLOB PRIMARY KEY REFERENCES view_sources ON DELETE CASCADE
) WITHOUT ROWID;

CREATE TABLE waiting_dates (
    id              INTEGER PRIMARY KEY,
    sample_hash     INTEGER NOT NULL,
    file_size_bytes INTEGER NOT NULL,
    added_at        TEXT NOT NULL, -- of the title that held this file
    created_at      TEXT NOT NULL
);

CREATE TABLE waiting_personal_state (
    id          INTEGER PRIMARY KEY,
    restore_id  BLOB NOT NULL REFERENCES backup_restores ON DELETE CASCADE,
    title_id    BLOB NOT NULL, -- the first that it waits for
    table_name  TEXT NOT NULL,
    profile_id  BLOB REFERENCES profiles ON DELETE CASCADE,
    is_withheld INTEGER NOT NULL,
    row_json    TEXT NOT NULL,
    created_at  TEXT NOT NULL,
    FOREIGN KEY (restore_id, title_id) REFERENCES waiting_titles (restore_id, id) ON DELETE CASCADE
);
CREATE INDEX waiting_personal_state_profile ON waiting_personal_state (profile_id);
CREATE INDEX waiting_personal_state_title ON waiting_personal_state (restore_id, title_id);

CREATE TABLE waiting_titles (
    restore_id       BLOB NOT NULL REFERENCES backup_restores ON DELETE CASCADE,
    id               BLOB NOT NULL, -- the one that it had in the backup
    table_name       TEXT NOT NULL, -- where it will be found
    is_withheld      INTEGER NOT NULL,
    recognition_json TEXT NOT NULL,
    UNIQUE (restore_id, id)
);

CREATE TABLE webhook_playback_consents (
    webhook_id BLOB NOT NULL REFERENCES application_webhooks ON DELETE CASCADE,
    profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    PRIMARY KEY (webhook_id, profile_id)
) WITHOUT ROWID;

CREATE TABLE work_links (
    work_id       BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    other_work_id BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    link_type     TEXT NOT NULL CHECK (link_type IN ('same_story', 'adaptation', 'none')),
    source        TEXT NOT NULL CHECK (source IN ('tags', 'wikidata', 'lore', 'person')),
    is_locked     INTEGER NOT NULL,
    PRIMARY KEY (work_id, other_work_id)
) WITHOUT ROWID;
CREATE INDEX work_links_other ON work_links (other_work_id);

CREATE VIEW work_owned_assets (work_id, edition_id, asset_id, is_covered) AS
    SELECT e.work_id, e.id, a.id, 0
    FROM editions e JOIN media_assets a ON a.edition_id = e.id
    UNION ALL
    SELECT c.work_id, a.edition_id, a.id, 1
    FROM media_asset_coverage c
    JOIN media_assets a ON a.id = c.asset_id
    JOIN editions e ON e.id = a.edition_id
    WHERE e.work_id <> c.work_id;

CREATE TABLE work_stories (
    work_id         BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    source_provider TEXT NOT NULL,
    work_qid        TEXT NOT NULL,
    root_qid        TEXT,
    root_step       INTEGER NOT NULL, -- the step of the identity rule that gave the root; lower is stronger
    based_on        TEXT NOT NULL,    -- a JSON array of the work_qids that it adapts
    PRIMARY KEY (work_id, source_provider, work_qid)
) WITHOUT ROWID;
CREATE INDEX work_stories_qid ON work_stories (work_qid);

CREATE TABLE work_traits (
    work_id    BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    trait      TEXT NOT NULL, -- its group and its folded name, as in 'genre:sciencefiction'
    name       TEXT NOT NULL, -- as this Work spells it
    library_id BLOB NOT NULL,
    rating_age INTEGER NOT NULL,
    spot       INTEGER NOT NULL, -- orders Works by year, and shuffles those of one year
    PRIMARY KEY (work_id, trait)
) WITHOUT ROWID;
CREATE INDEX work_traits_by_trait ON work_traits (trait, library_id, rating_age, spot);

CREATE TABLE works (
    search_key     INTEGER PRIMARY KEY,
    id             BLOB NOT NULL UNIQUE,
    library_id     BLOB NOT NULL REFERENCES libraries,
    parent_id      BLOB REFERENCES works (id),
    work_type      TEXT NOT NULL,
    media_type     TEXT NOT NULL,
    match_key      TEXT NOT NULL, -- what its files call it, unique among its siblings
    collection_id  BLOB REFERENCES collections (id),
    series_names   TEXT, -- JSON: the keys and titles by which its sources know its Series, strongest first
    -- A person chose collection_id, or chose none.
    series_placement_locked INTEGER NOT NULL DEFAULT 0,
    wikidata_qid   TEXT,
    title          TEXT NOT NULL,
    sort_title     TEXT NOT NULL,
    sort_creator   TEXT, -- of an album or an audiobook alone
    original_title TEXT,
    alternate_titles TEXT, -- a JSON array
    creators       TEXT NOT NULL,    -- a JSON array of names
    edition_label  TEXT,
    year           INTEGER NOT NULL, -- its own or its parent's; 0 is unknown
    position       REAL,
    disc           INTEGER,
    ordinal_sort   REAL NOT NULL,
    rating_age     INTEGER NOT NULL, -- the higher of its own and its parent's; -1 is unrated
    duration_sec   REAL,
    artwork_id     BLOB, -- the preferred rows of entity_assets; NULL takes the parent's
    backdrop_id    BLOB,
    added_at       TEXT NOT NULL, -- when it, or its newest child, arrived
    created_at     TEXT NOT NULL,
    updated_at     TEXT NOT NULL,
    ready_at       TEXT, -- the only gate: NULL is on no shelf
    first_ready_at TEXT
);
CREATE INDEX works_by_added ON works (library_id, rating_age, work_type, added_at, id) WHERE ready_at IS NOT NULL;
CREATE INDEX works_by_creator ON works (library_id, rating_age, work_type, sort_creator, sort_title, id)
    WHERE ready_at IS NOT NULL AND sort_creator IS NOT NULL;
CREATE INDEX works_by_qid ON works (wikidata_qid) WHERE wikidata_qid IS NOT NULL;
CREATE INDEX works_by_title ON works (library_id, rating_age, work_type, sort_title, id) WHERE ready_at IS NOT NULL;
CREATE INDEX works_by_year ON works (library_id, rating_age, work_type, year, id) WHERE ready_at IS NOT NULL;
CREATE UNIQUE INDEX works_children ON works (parent_id, match_key) WHERE parent_id IS NOT NULL;
CREATE INDEX works_in_series ON works (collection_id) WHERE collection_id IS NOT NULL;
CREATE UNIQUE INDEX works_top_level ON works (library_id, match_key) WHERE parent_id IS NULL;
CREATE INDEX works_tracks ON works (parent_id, rating_age, duration_sec) WHERE ready_at IS NOT NULL AND work_type = 'track';

CREATE TRIGGER artwork_goes_with_work AFTER DELETE ON works BEGIN
    DELETE FROM entity_assets WHERE entity_id = old.id;
END;

CREATE TRIGGER metadata_goes_with_work AFTER DELETE ON works BEGIN
    DELETE FROM metadata_claims WHERE entity_id = old.id;
    DELETE FROM canonical_values WHERE entity_id = old.id;
    DELETE FROM canonical_value_arrays WHERE entity_id = old.id;
    DELETE FROM bridge_ids WHERE entity_id = old.id;
END;

CREATE TRIGGER search_goes_with_work AFTER DELETE ON works BEGIN
    DELETE FROM search_index WHERE rowid = old.search_key;
END;

CREATE TRIGGER works_keep_their_side BEFORE UPDATE OF library_id ON works
WHEN new.library_id <> old.library_id
    AND (old.library_id IN (SELECT library_id FROM vault_libraries)) <> (new.library_id IN (SELECT library_id FROM vault_libraries)) BEGIN
    SELECT raise(ABORT, 'nothing moves into or out of the Vault');
END;

CREATE TABLE write_back_libraries (
    library_id BLOB PRIMARY KEY REFERENCES libraries ON DELETE CASCADE,
    enabled_at TEXT NOT NULL
) WITHOUT ROWID;
