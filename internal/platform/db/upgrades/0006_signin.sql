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
