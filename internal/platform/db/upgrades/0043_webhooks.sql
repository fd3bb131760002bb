-- Rows are only ever added, and outlive what they are about and who made them.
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

-- Who lets a webhook hear what they play.
CREATE TABLE webhook_playback_consents (
    webhook_id BLOB NOT NULL REFERENCES application_webhooks ON DELETE CASCADE,
    profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    PRIMARY KEY (webhook_id, profile_id)
) WITHOUT ROWID;

-- What is still to be sent, and what was given up on. A row goes once its event is delivered.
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

-- A delivery is written with its event, by whichever process writes that, so no kill can come between them.
CREATE TRIGGER trg_application_events_to_webhooks AFTER INSERT ON application_events
WHEN EXISTS (SELECT 1 FROM application_webhooks) BEGIN
    INSERT INTO application_webhook_deliveries (webhook_id, event_id, created_at, next_attempt_at)
    SELECT w.id, new.event_id, new.occurred_at, new.occurred_at FROM application_webhooks w
    WHERE w.is_enabled AND instr(w.event_types, '"' || new.event_type || '"')
        AND (new.profile_id IS NULL OR EXISTS (SELECT 1 FROM webhook_playback_consents c WHERE c.webhook_id = w.id AND c.profile_id = new.profile_id));
END;
