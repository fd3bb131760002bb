-- One row, once an administrator has saved it. Without it, lookups are off.
CREATE TABLE lookup_settings (
    id       INTEGER PRIMARY KEY CHECK (id = 1),
    enabled  INTEGER NOT NULL,
    language TEXT NOT NULL,
    country  TEXT NOT NULL,
    contact  TEXT NOT NULL
);

-- What an administrator has changed about a provider. One with no row is on, in its usual place.
CREATE TABLE metadata_providers (
    id         TEXT PRIMARY KEY,
    enabled    INTEGER NOT NULL,
    sort_order INTEGER NOT NULL,
    base_url   TEXT,
    files_url  TEXT,
    sealed_key TEXT
) WITHOUT ROWID;

CREATE TABLE provider_response_cache (
    provider_id   TEXT NOT NULL,
    cache_key     TEXT NOT NULL, -- a SHA-256, so that no key or title shows in it
    expires_at    TEXT NOT NULL,
    response_body BLOB NOT NULL,
    UNIQUE (provider_id, cache_key)
);

-- A row for each change of status, and for each test.
CREATE TABLE provider_health (
    id          INTEGER PRIMARY KEY,
    provider_id TEXT NOT NULL,
    checked_at  TEXT NOT NULL,
    status      TEXT NOT NULL CHECK (status IN ('healthy', 'degraded', 'unavailable')),
    latency_ms  INTEGER NOT NULL,
    detail      TEXT NOT NULL
);

CREATE INDEX provider_health_recent ON provider_health (provider_id, id);
