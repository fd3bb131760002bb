-- The one folder whose files are moved into the libraries.
CREATE TABLE import_folder (
    id         INTEGER PRIMARY KEY CHECK (id = 1),
    path       TEXT NOT NULL,
    created_at TEXT NOT NULL
);

-- Each file that is in it, with why, and for a time each that has left.
CREATE TABLE import_files (
    id                BLOB PRIMARY KEY,
    path              TEXT NOT NULL, -- within the Import folder
    file_size_bytes   INTEGER NOT NULL,
    modified_ns       INTEGER NOT NULL,
    state             TEXT NOT NULL
        CHECK (state IN ('arriving', 'ready', 'undecided', 'no_destination', 'ignored', 'moving', 'failed', 'imported', 'duplicate')),
    reason            TEXT NOT NULL,
    kind_key          TEXT NOT NULL DEFAULT '', -- what it is taken for
    chosen_library_id BLOB REFERENCES libraries ON DELETE SET NULL,
    due_at            TEXT,
    target_folder_id  BLOB REFERENCES library_folders ON DELETE SET NULL,
    target_path       TEXT,
    updated_at        TEXT NOT NULL
) WITHOUT ROWID;

CREATE UNIQUE INDEX import_files_present ON import_files (path) WHERE state NOT IN ('imported', 'duplicate');
CREATE INDEX import_files_path ON import_files (path COLLATE NOCASE);
CREATE INDEX import_files_left ON import_files (updated_at, id) WHERE state IN ('imported', 'duplicate');
CREATE INDEX import_files_numbered ON import_files (id) WHERE state = 'imported' AND reason <> '';
CREATE INDEX import_files_library ON import_files (chosen_library_id) WHERE chosen_library_id IS NOT NULL;
CREATE INDEX import_files_folder ON import_files (target_folder_id, target_path) WHERE target_folder_id IS NOT NULL;

-- The bytes are in .data/uploads, in the Import folder, under the upload's id.
CREATE TABLE import_uploads (
    id            BLOB PRIMARY KEY,
    created_by    BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    library_id    BLOB REFERENCES libraries ON DELETE SET NULL,
    file_name     TEXT NOT NULL, -- the path asked for, within the Import folder
    total_bytes   INTEGER NOT NULL,
    modified_ns   INTEGER NOT NULL,
    state         TEXT NOT NULL CHECK (state IN ('open', 'completed')),
    final_path    TEXT,          -- set before the file is given that name
    created_at    TEXT NOT NULL,
    last_piece_at TEXT NOT NULL,
    closed_at     TEXT
) WITHOUT ROWID;

CREATE INDEX import_uploads_state_last_piece ON import_uploads (state, last_piece_at);
CREATE INDEX import_uploads_sender ON import_uploads (created_by);
CREATE INDEX import_uploads_library ON import_uploads (library_id) WHERE library_id IS NOT NULL;

-- What a merge was asked to do. Its source is its operation's folder, and its progress is in the ledger.
CREATE TABLE folder_merges (
    operation_id BLOB PRIMARY KEY REFERENCES media_operations ON DELETE CASCADE,
    target_id    BLOB NOT NULL, -- it may have been removed since
    mode         TEXT NOT NULL CHECK (mode IN ('copy', 'move'))
) WITHOUT ROWID;
