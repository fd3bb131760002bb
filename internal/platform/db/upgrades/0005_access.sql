CREATE TABLE profile_library_hidden (
    profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    library_id BLOB NOT NULL REFERENCES libraries ON DELETE CASCADE,
    created_at TEXT NOT NULL,
    PRIMARY KEY (profile_id, library_id)
) WITHOUT ROWID;

-- Who sees a library whose access_mode is 'selected'.
CREATE TABLE library_profile_grants (
    library_id BLOB NOT NULL REFERENCES libraries ON DELETE CASCADE,
    profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    created_at TEXT NOT NULL,
    PRIMARY KEY (library_id, profile_id)
) WITHOUT ROWID;

CREATE TABLE auth_sessions (
    id                    BLOB PRIMARY KEY,
    account_id            BLOB NOT NULL REFERENCES accounts ON DELETE CASCADE,
    active_profile_id     BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    token_hash            TEXT NOT NULL UNIQUE,
    authentication_method TEXT NOT NULL,
    issued_ingress        TEXT NOT NULL CHECK (issued_ingress IN ('this_computer', 'home_network', 'remote')),
    created_at            TEXT NOT NULL,
    last_seen_at          TEXT NOT NULL,
    expires_at            TEXT NOT NULL,
    revoked_at            TEXT,
    revoked_reason        TEXT
) WITHOUT ROWID;

CREATE INDEX auth_sessions_account ON auth_sessions (account_id);

-- Sessions in which the Vault is open.
CREATE TABLE nsfw_session_unlocks (
    session_id  BLOB PRIMARY KEY REFERENCES auth_sessions ON DELETE CASCADE,
    profile_id  BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    unlocked_at TEXT NOT NULL,
    expires_at  TEXT -- NULL is never
) WITHOUT ROWID;

CREATE TABLE api_keys (
    id           BLOB PRIMARY KEY,
    profile_id   BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE, -- it acts as this profile
    key_hash     TEXT NOT NULL UNIQUE,
    label        TEXT NOT NULL,
    role         TEXT NOT NULL CHECK (role IN ('administrator', 'curator', 'consumer')),
    created_at   TEXT NOT NULL,
    last_used_at TEXT,
    revoked_at   TEXT
) WITHOUT ROWID;
