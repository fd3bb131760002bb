CREATE TABLE households (
    id         BLOB PRIMARY KEY,
    name       TEXT NOT NULL,
    is_default INTEGER NOT NULL DEFAULT 0, -- the server administrator's own
    created_at TEXT NOT NULL
) WITHOUT ROWID;

CREATE UNIQUE INDEX households_default ON households (is_default) WHERE is_default;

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

-- A new photo has a new id, so that a browser may keep each for good.
CREATE TABLE profile_photos (
    id         BLOB NOT NULL UNIQUE,
    profile_id BLOB NOT NULL UNIQUE REFERENCES profiles ON DELETE CASCADE,
    image      BLOB NOT NULL
);

-- A profile's PIN.
CREATE TABLE profile_credentials (
    profile_id           BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE,
    secret_hash          TEXT NOT NULL,
    failed_attempt_count INTEGER NOT NULL DEFAULT 0,
    last_attempt_at      TEXT,
    updated_at           TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE profile_feature_grants (
    profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    feature_id TEXT NOT NULL CHECK (feature_id IN ('read', 'watch', 'listen', 'view')),
    granted_at TEXT NOT NULL,
    PRIMARY KEY (profile_id, feature_id)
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

CREATE TABLE account_credentials (
    account_id      BLOB NOT NULL REFERENCES accounts ON DELETE CASCADE,
    credential_kind TEXT NOT NULL CHECK (credential_kind = 'Password'),
    secret_hash     TEXT NOT NULL, -- a PHC string, which names its scheme and cost
    created_at      TEXT NOT NULL,
    updated_at      TEXT NOT NULL,
    PRIMARY KEY (account_id, credential_kind)
) WITHOUT ROWID;
