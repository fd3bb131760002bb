CREATE TABLE scheduled_task_runs (
    id              BLOB PRIMARY KEY,
    task_key        TEXT NOT NULL,
    started_at      TEXT NOT NULL,
    finished_at     TEXT,
    outcome         TEXT NOT NULL CHECK (outcome IN ('running', 'succeeded', 'failed', 'skipped', 'interrupted')),
    items_processed INTEGER,
    message         TEXT
) WITHOUT ROWID;

CREATE INDEX ix_scheduled_task_runs_task_started ON scheduled_task_runs (task_key, started_at DESC);

-- A ledger: a row outlives what it tells of, so there are no foreign keys.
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

-- Filled only under --trace-writes.
CREATE TABLE transaction_log (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    table_name TEXT NOT NULL,
    row_id     TEXT NOT NULL,
    operation  TEXT NOT NULL CHECK (operation IN ('INSERT', 'UPDATE', 'DELETE')),
    old_values TEXT,
    new_values TEXT,
    created_at TEXT NOT NULL
);
