-- The inbox, which the server's administrators share.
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

CREATE INDEX ix_notifications_updated ON notifications (updated_at DESC);
CREATE INDEX ix_notifications_group ON notifications (group_key, updated_at);

CREATE TABLE notification_settings (
    setting_key TEXT PRIMARY KEY,
    value_json  TEXT NOT NULL,
    updated_at  TEXT NOT NULL
) WITHOUT ROWID;

-- The channels that an administrator has added. Email is always there, so the tables below name a channel by text: 'email', or one of these ids.
CREATE TABLE notification_channels (
    id                 TEXT PRIMARY KEY,
    kind               TEXT NOT NULL CHECK (kind IN ('ntfy', 'gotify', 'pushover', 'discord', 'slack', 'telegram', 'apprise', 'webhook')),
    name               TEXT NOT NULL,
    host               TEXT NOT NULL,
    sealed_destination TEXT NOT NULL, -- JSON: its address, token and recipient, any of which may let a stranger post
    allow_private      INTEGER NOT NULL,
    created_at         TEXT NOT NULL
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

-- Also the outbox: a row with a count above zero has a message to send, which speaks for all that it counts.
CREATE TABLE notification_rate_marks (
    channel_id       TEXT NOT NULL,
    event_id         TEXT NOT NULL,
    last_sent_at     TEXT,
    suppressed_count INTEGER NOT NULL,
    latest_body      TEXT NOT NULL,
    PRIMARY KEY (channel_id, event_id)
) WITHOUT ROWID;

CREATE TRIGGER trg_notification_channels_gone AFTER DELETE ON notification_channels BEGIN
    DELETE FROM notification_channel_state WHERE channel_id = old.id;
    DELETE FROM notification_rate_marks WHERE channel_id = old.id;
END;
