CREATE TABLE setup_codes (
    id              BLOB PRIMARY KEY,
    code_hash       TEXT NOT NULL,
    failed_attempts INTEGER NOT NULL DEFAULT 0,
    created_at      TEXT NOT NULL,
    expires_at      TEXT NOT NULL,
    consumed_at     TEXT,
    invalidated_at  TEXT
) WITHOUT ROWID;

-- Printed links that enter an account with no password, from this computer.
CREATE TABLE sign_in_links (
    token_hash TEXT PRIMARY KEY,
    account_id BLOB NOT NULL REFERENCES accounts ON DELETE CASCADE,
    expires_at TEXT NOT NULL
) WITHOUT ROWID;

-- Counted by email, known or not, so that a lockout does not reveal an account;
-- and by origin, so that a stranger cannot lock its owner out.
CREATE TABLE sign_in_attempts (
    email_hash           TEXT NOT NULL,
    origin               TEXT NOT NULL,
    failed_attempt_count INTEGER NOT NULL,
    last_attempt_at      TEXT NOT NULL,
    PRIMARY KEY (origin, email_hash)
) WITHOUT ROWID;

CREATE TABLE account_invitations (
    account_id BLOB PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    token_hash TEXT NOT NULL UNIQUE,
    expires_at TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE account_two_step (
    account_id           BLOB PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    secret_protected     TEXT NOT NULL, -- sealed with the machine key
    enabled_at           TEXT,          -- NULL until a first code has been given
    last_used_step       INTEGER NOT NULL DEFAULT 0,
    failed_attempt_count INTEGER NOT NULL DEFAULT 0,
    last_attempt_at      TEXT
) WITHOUT ROWID;

-- A code is deleted when it is used.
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

CREATE TABLE account_passkeys (
    id            BLOB PRIMARY KEY,
    credential_id BLOB NOT NULL UNIQUE,
    account_id    BLOB NOT NULL REFERENCES accounts ON DELETE CASCADE,
    name          TEXT NOT NULL,
    data_json     TEXT NOT NULL,
    created_at    TEXT NOT NULL,
    last_used_at  TEXT
) WITHOUT ROWID;

CREATE TABLE openid_providers (
    id            BLOB PRIMARY KEY,
    name          TEXT NOT NULL,
    issuer        TEXT NOT NULL UNIQUE,
    client_id     TEXT NOT NULL,
    sealed_secret TEXT NOT NULL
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

-- The first half of an exchange with a passkey or an OpenID provider. The second deletes it.
CREATE TABLE sign_in_ceremonies (
    token_hash TEXT PRIMARY KEY,
    data       TEXT NOT NULL,
    expires_at TEXT NOT NULL
) WITHOUT ROWID;
