CREATE TABLE backup_restores (
    id                BLOB PRIMARY KEY,
    profile_id        BLOB REFERENCES profiles ON DELETE CASCADE, -- set for the import of a person's export
    restored_at       TEXT NOT NULL,
    settled_at        TEXT, -- NULL until the restored store has been opened
    backup_file_name  TEXT NOT NULL,
    backup_created_at TEXT NOT NULL,
    -- No count takes in a row of the Vault's.
    applied_rows      INTEGER NOT NULL DEFAULT 0,
    waiting_rows      INTEGER NOT NULL DEFAULT 0, -- that began to wait
    attached_rows     INTEGER NOT NULL DEFAULT 0,
    yielded_rows      INTEGER NOT NULL DEFAULT 0,
    purged_rows       INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

CREATE TABLE waiting_titles (
    restore_id       BLOB NOT NULL REFERENCES backup_restores ON DELETE CASCADE,
    id               BLOB NOT NULL, -- the one that it had in the backup
    table_name       TEXT NOT NULL, -- where it will be found
    is_withheld      INTEGER NOT NULL,
    recognition_json TEXT NOT NULL,
    UNIQUE (restore_id, id)
);

CREATE TABLE waiting_personal_state (
    id          INTEGER PRIMARY KEY,
    restore_id  BLOB NOT NULL REFERENCES backup_restores ON DELETE CASCADE,
    title_id    BLOB NOT NULL, -- the first that it waits for
    table_name  TEXT NOT NULL,
    profile_id  BLOB REFERENCES profiles ON DELETE CASCADE,
    is_withheld INTEGER NOT NULL,
    row_json    TEXT NOT NULL,
    created_at  TEXT NOT NULL,
    FOREIGN KEY (restore_id, title_id) REFERENCES waiting_titles (restore_id, id) ON DELETE CASCADE
);
CREATE INDEX waiting_personal_state_profile ON waiting_personal_state (profile_id);
CREATE INDEX waiting_personal_state_title ON waiting_personal_state (restore_id, title_id);

CREATE TABLE waiting_dates (
    id              INTEGER PRIMARY KEY,
    sample_hash     INTEGER NOT NULL,
    file_size_bytes INTEGER NOT NULL,
    added_at        TEXT NOT NULL, -- of the title that held this file
    created_at      TEXT NOT NULL
);
