-- The tables that River's SQLite driver works on, as of its migration 8. A test
-- in platform/jobs compares them with what River's own migrator makes.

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
CREATE INDEX river_job_state_and_finalized_at_index ON river_job (state, finalized_at) WHERE finalized_at IS NOT NULL;
CREATE INDEX river_job_prioritized_fetching_index ON river_job (state, queue, priority, scheduled_at, id);

-- The driver's inserts name this condition, so it must read as they do.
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

CREATE TABLE river_queue (
    name       TEXT PRIMARY KEY NOT NULL,
    created_at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
    metadata   BLOB NOT NULL DEFAULT (jsonb('{}')),
    paused_at  TIMESTAMP,
    updated_at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP
);

CREATE TABLE river_notification (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    created_at TIMESTAMP NOT NULL DEFAULT (datetime('now', 'subsec')),
    payload    TEXT NOT NULL,
    topic      TEXT NOT NULL
);

CREATE INDEX river_notification_created_at_idx ON river_notification (created_at);
CREATE INDEX river_notification_topic_id_idx ON river_notification (topic, id);
