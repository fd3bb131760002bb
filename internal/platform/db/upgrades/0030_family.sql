CREATE TABLE view_shared_contributions (
    id                     BLOB PRIMARY KEY,
    household_id           BLOB NOT NULL REFERENCES households ON DELETE CASCADE,
    contributor_profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    state                  TEXT NOT NULL CHECK (state IN ('pending', 'accepted', 'declined', 'cancelled')),
    destination_folder     TEXT NOT NULL, -- empty to file each item under its day
    note                   TEXT NOT NULL,
    revision               INTEGER NOT NULL,
    idempotency_key        TEXT NOT NULL,
    created_at             TEXT NOT NULL,
    UNIQUE (contributor_profile_id, idempotency_key)
) WITHOUT ROWID;

CREATE INDEX view_shared_contributions_household ON view_shared_contributions (household_id, state);

CREATE TABLE view_shared_contribution_items (
    id              BLOB PRIMARY KEY,
    contribution_id BLOB NOT NULL REFERENCES view_shared_contributions ON DELETE CASCADE,
    item_id         BLOB REFERENCES local_items (id) ON DELETE SET NULL,
    file_name       TEXT NOT NULL,
    snapshot        TEXT NOT NULL -- of its files, as they were submitted
) WITHOUT ROWID;

CREATE INDEX view_shared_contribution_items_contribution ON view_shared_contribution_items (contribution_id);
CREATE INDEX view_shared_contribution_items_item ON view_shared_contribution_items (item_id);

CREATE TABLE view_shared_contribution_events (
    id               BLOB PRIMARY KEY,
    contribution_id  BLOB NOT NULL REFERENCES view_shared_contributions ON DELETE CASCADE,
    event_type       TEXT NOT NULL CHECK (event_type IN ('submitted', 'cancelled', 'accepted', 'declined', 'finished')),
    actor_profile_id BLOB REFERENCES profiles ON DELETE SET NULL,
    note             TEXT NOT NULL,
    created_at       TEXT NOT NULL
) WITHOUT ROWID;

CREATE INDEX view_shared_contribution_events_contribution ON view_shared_contribution_events (contribution_id);
CREATE INDEX view_shared_contribution_events_actor ON view_shared_contribution_events (actor_profile_id);

-- The journal of an accepted item's way into the Shared Library.
CREATE TABLE view_shared_transfers (
    id       BLOB PRIMARY KEY REFERENCES view_shared_contribution_items ON DELETE CASCADE,
    state    TEXT NOT NULL CHECK (state IN ('planned', 'transferring', 'cleanup_pending', 'completed', 'failed')),
    manifest TEXT, -- JSON, from 'transferring' on: the originals, and where their copies go
    error    TEXT
) WITHOUT ROWID;

CREATE INDEX view_shared_transfers_state ON view_shared_transfers (state);

-- What was emptied from the Trash, but lies in a linked source, where no file is deleted.
CREATE TABLE view_discarded_files (
    source_id   BLOB NOT NULL REFERENCES view_sources ON DELETE CASCADE,
    sample_hash INTEGER NOT NULL,
    modified_ns INTEGER NOT NULL,
    PRIMARY KEY (source_id, sample_hash, modified_ns)
) WITHOUT ROWID;

-- An item whose copies are wanted, for as long as there are no more than these.
CREATE TABLE view_duplicate_groups (
    item_id         BLOB PRIMARY KEY REFERENCES local_items (id) ON DELETE CASCADE,
    dismissed_count INTEGER NOT NULL
) WITHOUT ROWID;

-- The latest Tidy of a source.
CREATE TABLE view_tidy_jobs (
    source_id     BLOB PRIMARY KEY REFERENCES view_sources ON DELETE CASCADE,
    state         TEXT NOT NULL CHECK (state IN ('running', 'completed', 'failed')),
    planned_count INTEGER NOT NULL DEFAULT 0,
    moved_count   INTEGER NOT NULL DEFAULT 0,
    failed_count  INTEGER NOT NULL DEFAULT 0,
    started_at    TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE view_tidy_moves (
    id        BLOB PRIMARY KEY,
    source_id BLOB NOT NULL REFERENCES view_sources ON DELETE CASCADE,
    file_id   BLOB NOT NULL, -- of local_files, which the ledger outlives
    from_path TEXT NOT NULL, -- within the source
    to_path   TEXT NOT NULL,
    state     TEXT NOT NULL CHECK (state IN ('planned', 'moved'))
) WITHOUT ROWID;

CREATE INDEX view_tidy_moves_source ON view_tidy_moves (source_id, state);
CREATE INDEX view_tidy_moves_planned ON view_tidy_moves (file_id) WHERE state = 'planned';

CREATE TABLE view_tidy_schedules (
    source_id BLOB PRIMARY KEY REFERENCES view_sources ON DELETE CASCADE
) WITHOUT ROWID;

-- The profiles whose PIN was last set from someone else's sign-in.
CREATE TABLE profile_given_pins (
    profile_id BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE
) WITHOUT ROWID;

-- The profiles that have had a sign-in as an adult. Their Personal Spaces stay shut to housemates, even once
-- an administrator has made them Kids profiles or taken their sign-ins away.
CREATE TABLE profile_sealed_spaces (
    profile_id BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE
) WITHOUT ROWID;

CREATE TRIGGER signing_in_seals_space AFTER INSERT ON auth_sessions BEGIN
    INSERT OR IGNORE INTO profile_sealed_spaces
    SELECT p.id FROM accounts a JOIN profiles p ON p.id = a.profile_id WHERE a.id = new.account_id AND p.role <> 'RestrictedProfile';
END;

-- One of the two roles is an adult's.
CREATE TRIGGER changing_role_seals_space AFTER UPDATE OF role ON profiles WHEN new.role <> old.role BEGIN
    INSERT OR IGNORE INTO profile_sealed_spaces SELECT profile_id FROM accounts WHERE profile_id = new.id;
END;

-- What may have let someone else into a Personal Space. No route deletes a row.
CREATE TABLE view_space_notices (
    id         BLOB PRIMARY KEY,
    space_id   BLOB NOT NULL REFERENCES view_spaces ON DELETE CASCADE,
    kind       TEXT NOT NULL CHECK (kind IN ('pin', 'invitation', 'temporary_password', 'mailed_reset', 'console_reset')),
    actor_name TEXT NOT NULL, -- as it was then, so that renaming or deleting a profile hides nothing
    created_at TEXT NOT NULL
) WITHOUT ROWID;

CREATE INDEX view_space_notices_space ON view_space_notices (space_id);

CREATE TRIGGER shared_library_goes_only_when_empty BEFORE DELETE ON households
WHEN EXISTS (SELECT 1 FROM local_items WHERE space_id = old.id AND state <> 'missing') BEGIN
    SELECT raise(ABORT, 'the household''s Shared Library is not empty');
END;
