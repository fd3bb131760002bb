CREATE TABLE backup_settings (
    id                    INTEGER PRIMARY KEY CHECK (id = 1),
    frequency             TEXT NOT NULL DEFAULT 'off' CHECK (frequency IN ('off', 'daily', 'weekly')),
    weekday               INTEGER NOT NULL DEFAULT 0 CHECK (weekday BETWEEN 0 AND 6), -- from Sunday
    time_of_day           TEXT NOT NULL DEFAULT '02:00',
    keep_count            INTEGER NOT NULL DEFAULT 10 CHECK (keep_count >= 1),
    sealed_passphrase     TEXT,
    passphrase_changed_at TEXT
);

CREATE TABLE backup_destinations (
    id            BLOB PRIMARY KEY,
    name          TEXT NOT NULL,
    kind          TEXT NOT NULL CHECK (kind IN ('folder', 's3', 'webdav')),
    path          TEXT, -- absolute for a folder; within the bucket for S3
    url           TEXT,
    bucket        TEXT,
    region        TEXT,
    user_name     TEXT,
    sealed_secret TEXT,
    enabled       INTEGER NOT NULL
) WITHOUT ROWID;

-- A row is written before its file, and deleted after it. Retention deletes no file that has none.
CREATE TABLE backup_copies (
    id             BLOB PRIMARY KEY,
    destination_id BLOB REFERENCES backup_destinations ON DELETE CASCADE, -- NULL is the data folder
    remote_name    TEXT NOT NULL,
    size_bytes     INTEGER NOT NULL,
    sha256         TEXT NOT NULL,
    encrypted      INTEGER NOT NULL,
    state          TEXT NOT NULL CHECK (state IN ('sending', 'verified', 'failed')),
    verified_at    TEXT,
    last_error     TEXT,
    created_at     TEXT NOT NULL -- when the backup was made
) WITHOUT ROWID;

CREATE UNIQUE INDEX backup_copies_by_destination ON backup_copies (destination_id, remote_name);
