ALTER TABLE scheduled_task_runs ADD COLUMN plugin_id TEXT;

-- In the three tables below, saw_vault marks what was written while the plugin had the Vault. Each keeps its
-- rowid, as values are large, and has an index from which a plugin's total is added up without reading them.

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

CREATE TABLE plugin_blobs (
    plugin_id  TEXT NOT NULL REFERENCES plugins ON DELETE CASCADE,
    blob_key   TEXT NOT NULL,
    size_bytes INTEGER NOT NULL,
    saw_vault  INTEGER NOT NULL,
    contents   BLOB NOT NULL,
    PRIMARY KEY (plugin_id, blob_key)
);

CREATE INDEX ix_plugin_blobs_size ON plugin_blobs (plugin_id, size_bytes);

CREATE TABLE plugin_secrets (
    plugin_id         TEXT NOT NULL REFERENCES plugins ON DELETE CASCADE,
    secret_key        TEXT NOT NULL,
    size_bytes        INTEGER NOT NULL,
    saw_vault         INTEGER NOT NULL,
    secret_ciphertext TEXT NOT NULL,
    PRIMARY KEY (plugin_id, secret_key)
);

CREATE TABLE plugin_event_cursors (
    plugin_id     TEXT PRIMARY KEY REFERENCES plugins ON DELETE CASCADE,
    last_sequence INTEGER NOT NULL,
    updated_at    TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE plugin_task_queue (
    plugin_id  TEXT NOT NULL REFERENCES plugins ON DELETE CASCADE,
    task_key   TEXT NOT NULL, -- as in scheduled_task_runs
    due_at     TEXT, -- NULL while it runs, unless another run has been asked for
    is_running INTEGER NOT NULL,
    PRIMARY KEY (plugin_id, task_key)
) WITHOUT ROWID;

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
