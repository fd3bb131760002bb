CREATE TABLE applications (
    id          BLOB PRIMARY KEY,
    name        TEXT NOT NULL,
    client_id   TEXT NOT NULL UNIQUE,
    permissions TEXT NOT NULL, -- JSON: the most that its devices and keys may do
    is_enabled  INTEGER NOT NULL,
    created_at  TEXT NOT NULL
) WITHOUT ROWID;

-- So that an app can be paired before anyone has registered it.
INSERT INTO applications VALUES (x'01900000000070008000000000000001', 'Any app or script', 'alcove',
    '["browse","play","personal","offline","profiles","view"]', 1, strftime('%Y-%m-%dT%H:%M:%fZ'));

ALTER TABLE api_keys ADD COLUMN application_id BLOB REFERENCES applications ON DELETE CASCADE;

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
) WITHOUT ROWID;

CREATE TABLE device_tokens (
    token_hash TEXT PRIMARY KEY,
    device_id  BLOB NOT NULL REFERENCES client_devices ON DELETE CASCADE,
    kind       TEXT NOT NULL CHECK (kind IN ('access', 'refresh', 'spent')), -- a spent refresh token is kept to be recognised
    expires_at TEXT NOT NULL
) WITHOUT ROWID;

CREATE INDEX device_tokens_device ON device_tokens (device_id);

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

-- A copy that one person asked for. Its file, unless the original serves, is named by its id.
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

CREATE TABLE device_downloads (
    device_id    BLOB NOT NULL REFERENCES client_devices ON DELETE CASCADE,
    variant_id   BLOB NOT NULL REFERENCES offline_variants ON DELETE CASCADE,
    stored_bytes INTEGER NOT NULL CHECK (stored_bytes >= 0),
    stored_at    TEXT NOT NULL,
    updated_at   TEXT NOT NULL,
    PRIMARY KEY (device_id, variant_id)
) WITHOUT ROWID;

CREATE INDEX device_downloads_variant ON device_downloads (variant_id);
