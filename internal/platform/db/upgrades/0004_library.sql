CREATE TABLE libraries (
    id          BLOB PRIMARY KEY,
    name        TEXT NOT NULL,
    kind        TEXT NOT NULL,
    area        TEXT NOT NULL CHECK (area IN ('read', 'watch', 'listen')),
    access_mode TEXT NOT NULL DEFAULT 'standard' CHECK (access_mode IN ('standard', 'selected')),
    created_at  TEXT NOT NULL
) WITHOUT ROWID;

-- The one source of truth for what is in the Vault.
CREATE TABLE vault_libraries (
    library_id          BLOB PRIMARY KEY REFERENCES libraries ON DELETE CASCADE,
    adults_confirmed_at TEXT NOT NULL
) WITHOUT ROWID;

-- The folders that an administrator added.
CREATE TABLE library_folders (
    id              BLOB PRIMARY KEY,
    library_id      BLOB REFERENCES libraries, -- NULL: mixed, each file is sorted by what it is
    path            TEXT NOT NULL UNIQUE,      -- absolute, in the file system's own bytes
    -- Set when it is removed. The row stays while another folder contains it,
    -- so that the outer folder's scan does not bring its files back.
    removed_at      TEXT,
    suits_children  INTEGER NOT NULL DEFAULT 0, -- what has no rating of its own is for all ages
    offline_since   TEXT,
    last_scanned_at TEXT,
    created_at      TEXT NOT NULL
) WITHOUT ROWID;

-- The directories in which a scan has found something.
CREATE TABLE library_directories (
    id           BLOB PRIMARY KEY,
    folder_id    BLOB NOT NULL REFERENCES library_folders,
    path         TEXT NOT NULL, -- within the folder, with slashes; '.' is the folder itself
    -- Digests of names, sizes and times, written once all that they cover is stored.
    signature    INTEGER NOT NULL DEFAULT 0, -- of everything a scan would read here
    sidecars     INTEGER NOT NULL DEFAULT 0, -- of the sidecars alone
    file_count   INTEGER NOT NULL DEFAULT 0,
    failed_count INTEGER NOT NULL DEFAULT 0,
    UNIQUE (folder_id, path)
) WITHOUT ROWID;
