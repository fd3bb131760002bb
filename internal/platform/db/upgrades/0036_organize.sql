ALTER TABLE library_folders ADD COLUMN managed_since TEXT;
ALTER TABLE library_folders ADD COLUMN is_destination INTEGER NOT NULL DEFAULT 0;
ALTER TABLE library_folders ADD COLUMN keeps_copies INTEGER NOT NULL DEFAULT 0;
ALTER TABLE library_folders ADD COLUMN files_arrivals_since TEXT;

ALTER TABLE media_assets ADD COLUMN is_filed INTEGER NOT NULL DEFAULT 0;

-- A library without a row uses its kind's default.
CREATE TABLE naming_templates (
    library_id BLOB PRIMARY KEY REFERENCES libraries ON DELETE CASCADE,
    template   TEXT NOT NULL
) WITHOUT ROWID;

-- The plan, the journal and the ledger of every move. It outlives all that it names.
CREATE TABLE folder_organise_log (
    id              INTEGER PRIMARY KEY,
    operation_id    BLOB NOT NULL,
    lead_id         INTEGER, -- the line of the file that this sidecar travels with
    asset_id        BLOB,
    action          TEXT CHECK (action IN ('rename', 'copy', 'discard', 'make_folder', 'remove_folder')),
    -- Paths are within a library folder, or else within the Import folder, which is then the root.
    source_id       BLOB,
    old_root        TEXT,
    old_path        TEXT NOT NULL,
    target_id       BLOB,
    new_root        TEXT,
    new_path        TEXT NOT NULL,
    outcome         TEXT NOT NULL,
    intended        TEXT, -- the outcome that success will have
    detail          TEXT,
    -- Of what was at the old path, so that it can be put back as it was.
    modified_ns     INTEGER,
    file_mode       INTEGER,
    is_merging      INTEGER NOT NULL,
    keeps_original  INTEGER NOT NULL, -- a merge left it at the old path, where nothing else may change it
    at              TEXT NOT NULL
);

CREATE INDEX folder_organise_log_operation ON folder_organise_log (operation_id, id);
CREATE INDEX folder_organise_log_outcome ON folder_organise_log (operation_id, outcome, id);
CREATE INDEX folder_organise_log_unfinished ON folder_organise_log (id) WHERE outcome = 'moving';
CREATE INDEX folder_organise_log_originals ON folder_organise_log (source_id, old_path COLLATE NOCASE) WHERE keeps_original;

-- One organising of a folder, or the undoing of one. Its lines and its operation have its id.
CREATE TABLE organise_runs (
    id           BLOB PRIMARY KEY,
    folder_id    BLOB NOT NULL REFERENCES library_folders ON DELETE CASCADE,
    stage        TEXT NOT NULL CHECK (stage IN ('planning', 'previewed', 'moving', 'ended')),
    undoes       BLOB REFERENCES organise_runs ON DELETE CASCADE,
    is_automatic INTEGER NOT NULL, -- it files what has arrived, and had no preview
    created_at   TEXT NOT NULL
) WITHOUT ROWID;

CREATE INDEX organise_runs_folder ON organise_runs (folder_id, id);
CREATE INDEX organise_runs_undoes ON organise_runs (undoes) WHERE undoes IS NOT NULL;
