-- The libraries whose corrections are written into their files.
CREATE TABLE write_back_libraries (
    library_id BLOB PRIMARY KEY REFERENCES libraries ON DELETE CASCADE,
    enabled_at TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE file_write_runs (
    id                   INTEGER PRIMARY KEY CHECK (id = 1),
    run_interval_minutes INTEGER NOT NULL DEFAULT 60, -- 0 is only when asked
    last_run_started_at  TEXT,
    last_run_finished_at TEXT,
    last_run_written     INTEGER NOT NULL DEFAULT 0,
    last_run_failed      INTEGER NOT NULL DEFAULT 0,
    last_run_kept        INTEGER NOT NULL DEFAULT 0
);
INSERT INTO file_write_runs (id) VALUES (1);

-- The to-do list. It says only which files to look at: what to write is worked out at the time.
CREATE TABLE media_file_write_intents (
    asset_id         BLOB PRIMARY KEY REFERENCES media_assets ON DELETE CASCADE,
    generation       INTEGER NOT NULL DEFAULT 1, -- goes up with each change, so that an older write cannot settle a newer one
    status           TEXT NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'writing', 'verified', 'blocked', 'unsupported', 'failed')),
    attempts         INTEGER NOT NULL DEFAULT 0, -- failures in a row
    lease_expires_at TEXT,
    claimed_run_id   BLOB,
    last_error       TEXT,
    -- Where a write began that may have left a draft, or a copy that the catalogue has not heard of.
    write_folder_id  BLOB REFERENCES library_folders ON DELETE SET NULL,
    write_path       TEXT,
    written_to       TEXT CHECK (written_to IN ('file', 'sidecar')),
    updated_at       TEXT NOT NULL,
    completed_at     TEXT -- when bytes were last written
) WITHOUT ROWID;
CREATE INDEX media_file_write_intents_dispatch ON media_file_write_intents (status, asset_id);
CREATE INDEX media_file_write_intents_begun ON media_file_write_intents (write_folder_id) WHERE write_folder_id IS NOT NULL;

-- The next three are written before the disk is, so each may also hold a write that never came about.

-- What Alcove put in a field of a file, and what stood there before. Both are JSON arrays.
CREATE TABLE file_written_values (
    asset_id  BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    field_key TEXT NOT NULL,
    written   TEXT NOT NULL,
    original  TEXT NOT NULL,
    PRIMARY KEY (asset_id, field_key, written)
) WITHOUT ROWID;

CREATE TABLE file_written_sidecars (
    asset_id BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    sha256   TEXT NOT NULL,
    PRIMARY KEY (asset_id, sha256)
) WITHOUT ROWID;
CREATE INDEX file_written_sidecars_contents ON file_written_sidecars (sha256);

-- A copy that Alcove made, and the file that it was before the first of them.
CREATE TABLE retagged_files (
    asset_id          BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    fingerprint       TEXT NOT NULL,
    file_size_bytes   INTEGER NOT NULL,
    modified_ns       INTEGER NOT NULL,
    sample_hash       INTEGER NOT NULL,
    first_size_bytes  INTEGER NOT NULL,
    first_modified_ns INTEGER NOT NULL,
    first_sample_hash INTEGER NOT NULL,
    PRIMARY KEY (asset_id, fingerprint)
) WITHOUT ROWID;
CREATE INDEX retagged_files_sample ON retagged_files (sample_hash);
