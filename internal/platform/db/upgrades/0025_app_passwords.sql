CREATE TABLE app_passwords (
    id              BLOB PRIMARY KEY,
    profile_id      BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE, -- it acts as this profile
    account_id      BLOB REFERENCES accounts ON DELETE CASCADE, -- whose sign-in made it; NULL for the console
    entered_by_pin  INTEGER NOT NULL,
    label           TEXT NOT NULL,
    user_name       TEXT NOT NULL, -- kept, so that renaming a profile signs no app out
    password_hash   TEXT NOT NULL UNIQUE,
    sealed_password TEXT NOT NULL, -- for the protocols that send a digest of their own
    home_only       INTEGER NOT NULL,
    created_at      TEXT NOT NULL,
    last_used_at    TEXT
) WITHOUT ROWID;

CREATE INDEX app_passwords_user ON app_passwords (user_name);
