-- What a scan could not read. A row goes when its file does, or is mended.
CREATE TABLE ingestion_log (
    id              BLOB PRIMARY KEY,
    directory_id    BLOB NOT NULL REFERENCES library_directories ON DELETE CASCADE,
    file_name       TEXT NOT NULL, -- empty when the directory itself is at fault
    outcome_reason  TEXT NOT NULL,
    -- The file as it was. NULL when the disk failed, so that it is tried again.
    file_size_bytes INTEGER,
    modified_ns     INTEGER,
    created_at      TEXT NOT NULL,
    UNIQUE (directory_id, file_name)
) WITHOUT ROWID;

-- Files that are listed by name alone until a missing program is installed.
CREATE TABLE media_inspection_holds (
    asset_id BLOB PRIMARY KEY REFERENCES media_assets ON DELETE CASCADE,
    tool_id  TEXT NOT NULL,
    held_at  TEXT NOT NULL
) WITHOUT ROWID;

-- The M3U files in the folders. Their entries are kept, since a track may
-- arrive after the list that names it.
CREATE TABLE playlist_files (
    directory_id  BLOB NOT NULL REFERENCES library_directories ON DELETE CASCADE,
    file_name     TEXT NOT NULL,
    title         TEXT NOT NULL,
    entries       TEXT NOT NULL, -- a JSON array of the locations as written
    is_matched    INTEGER NOT NULL,
    unresolved    TEXT NOT NULL DEFAULT '[]', -- those of the entries that name no track
    collection_id BLOB REFERENCES collections (id) ON DELETE SET NULL,
    PRIMARY KEY (directory_id, file_name)
) WITHOUT ROWID;

CREATE INDEX playlist_files_collection ON playlist_files (collection_id) WHERE collection_id IS NOT NULL;
