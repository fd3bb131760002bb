-- What a person sees of long work. A row with a parent is one file that needs attention.
CREATE TABLE media_operations (
    id             BLOB PRIMARY KEY,
    parent_id      BLOB REFERENCES media_operations ON DELETE CASCADE,
    operation_type TEXT NOT NULL,
    title          TEXT NOT NULL, -- for a file, its path
    status         TEXT NOT NULL CHECK (status IN ('waiting', 'running', 'paused', 'done', 'failed', 'cancelled')),
    stage          TEXT NOT NULL DEFAULT '',
    result_summary TEXT NOT NULL DEFAULT '', -- why it waits or failed, or what it came to
    done_count     INTEGER NOT NULL DEFAULT 0,
    total_count    INTEGER NOT NULL DEFAULT 0,
    entity_id      BLOB,                     -- what it is about, in its own kind's terms; it may have gone
    folder_id      BLOB REFERENCES library_folders ON DELETE SET NULL,
    -- These two narrow who may see it.
    library_id     BLOB REFERENCES libraries ON DELETE CASCADE,
    profile_id     BLOB REFERENCES profiles ON DELETE CASCADE,
    created_at     TEXT NOT NULL,
    announced_at   TEXT,
    finished_at    TEXT
) WITHOUT ROWID;

CREATE UNIQUE INDEX media_operations_file ON media_operations (parent_id, title) WHERE parent_id IS NOT NULL;
CREATE INDEX media_operations_status ON media_operations (status, id) WHERE parent_id IS NULL;
CREATE INDEX media_operations_folder ON media_operations (folder_id) WHERE folder_id IS NOT NULL;
CREATE INDEX media_operations_library ON media_operations (library_id) WHERE library_id IS NOT NULL;
CREATE INDEX media_operations_profile ON media_operations (profile_id) WHERE profile_id IS NOT NULL;
