-- Files that are on disk and that scans pass over.
CREATE TABLE excluded_source_files (
    id               BLOB PRIMARY KEY,
    source_id        BLOB NOT NULL REFERENCES library_folders ON DELETE CASCADE,
    relative_path    TEXT NOT NULL,
    library_id       BLOB REFERENCES libraries ON DELETE SET NULL,
    file_size        INTEGER NOT NULL,
    modified_ns      INTEGER NOT NULL,
    content_hash     TEXT, -- SHA-256, filled in later if it was not known
    title            TEXT NOT NULL,
    reason           TEXT NOT NULL CHECK (reason IN ('as_is', 'protected', 'delete_failed', 'merged')),
    excluded_at      TEXT NOT NULL,
    excluded_by_name TEXT,
    UNIQUE (source_id, relative_path)
) WITHOUT ROWID;

CREATE INDEX excluded_source_files_library ON excluded_source_files (library_id);

-- A deleted title that has files in a recycle bin, or on their way to one.
CREATE TABLE recycled_titles (
    id              BLOB PRIMARY KEY,
    title           TEXT NOT NULL,
    work_type       TEXT NOT NULL,
    library_id      BLOB REFERENCES libraries ON DELETE SET NULL,
    deleted_at      TEXT NOT NULL,
    deleted_by_name TEXT NOT NULL,
    expires_at      TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE recycled_files (
    recycled_title_id BLOB NOT NULL REFERENCES recycled_titles ON DELETE CASCADE,
    source_id         BLOB NOT NULL REFERENCES library_folders ON DELETE CASCADE,
    relative_path     TEXT NOT NULL, -- where it was, and where it is below its title's directory in the bin
    file_size         INTEGER NOT NULL,
    travels_with      TEXT,          -- for a sidecar, the relative_path of its file
    recycled_at       TEXT,          -- NULL until it has been moved
    PRIMARY KEY (recycled_title_id, source_id, relative_path)
) WITHOUT ROWID;

CREATE INDEX recycled_files_place ON recycled_files (source_id, relative_path);

CREATE TRIGGER recycled_title_goes_with_files AFTER DELETE ON recycled_files BEGIN
    DELETE FROM recycled_titles WHERE id = old.recycled_title_id
        AND NOT EXISTS (SELECT 1 FROM recycled_files WHERE recycled_title_id = old.recycled_title_id);
END;

-- The plan of a change of what a folder is. What became of each file is in folder_organise_log.
CREATE TABLE folder_kind_changes (
    operation_id          BLOB PRIMARY KEY,
    source_id             BLOB NOT NULL REFERENCES library_folders ON DELETE CASCADE,
    from_kind_key         TEXT NOT NULL, -- empty for a mixed folder
    to_kind_key           TEXT NOT NULL,
    to_library_id         BLOB NOT NULL REFERENCES libraries ON DELETE CASCADE,
    started_by_profile_id BLOB REFERENCES profiles ON DELETE SET NULL,
    repairs_operation_id  BLOB,
    created_at            TEXT NOT NULL
) WITHOUT ROWID;

CREATE INDEX folder_kind_changes_source ON folder_kind_changes (source_id);
