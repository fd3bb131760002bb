ALTER TABLE app_passwords ADD COLUMN photo_backup INTEGER NOT NULL DEFAULT 0;
ALTER TABLE client_devices ADD COLUMN backup_profile_id BLOB REFERENCES profiles ON DELETE SET NULL;
UPDATE applications SET permissions = json_insert(permissions, '$[#]', 'backup') WHERE client_id = 'alcove';

-- A file on its way into a Personal Space, from its first byte. It is also the filing journal.
CREATE TABLE view_intake_files (
    id               BLOB PRIMARY KEY,
    owner_profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    origin           TEXT NOT NULL CHECK (origin IN ('browser', 'device', 'webdav', 'import')),
    sender_id        BLOB, -- the device or app password
    state            TEXT NOT NULL CHECK (state IN ('receiving', 'waiting', 'filing', 'filed', 'duplicate', 'rejected', 'stray')),
    sent_folder      TEXT NOT NULL,
    file_name        TEXT NOT NULL, -- as it was sent
    group_key        TEXT NOT NULL, -- the same for files that may belong together
    size_bytes       INTEGER NOT NULL,
    modified_ns      INTEGER NOT NULL,
    path             TEXT NOT NULL, -- below the View root
    -- While it is filing: the state that it will end in, and where. A duplicate has no target.
    outcome          TEXT,
    target_path      TEXT,
    sha256           TEXT,
    sample_hash      INTEGER,
    content_id       TEXT, -- which the halves of a Live Photo share
    taken_at         TEXT, -- by the camera
    reason_code      TEXT,
    expires_at       TEXT NOT NULL,
    created_at       TEXT NOT NULL
) WITHOUT ROWID;

CREATE INDEX view_intake_files_group ON view_intake_files (owner_profile_id, group_key);
CREATE INDEX view_intake_files_state ON view_intake_files (state, owner_profile_id);

-- All that a space has ever taken in. It outlives the items, so that a backup does not bring a deleted one back.
CREATE TABLE view_received_files (
    owner_profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    sha256           TEXT NOT NULL,
    PRIMARY KEY (owner_profile_id, sha256)
) WITHOUT ROWID;

-- What each backup app has sent, under its own names for it. No row is a file on disk.
-- Were the names common to a space, one phone would skip its IMG_0001 on seeing another's.
CREATE TABLE view_sent_names (
    app_password_id BLOB NOT NULL REFERENCES app_passwords ON DELETE CASCADE,
    folder          TEXT NOT NULL, -- begins and ends with a slash
    name            TEXT NOT NULL,
    size_bytes      INTEGER NOT NULL,
    modified_at     TEXT NOT NULL,
    intake_id       BLOB, -- NULL for a folder
    PRIMARY KEY (app_password_id, folder, name)
) WITHOUT ROWID;

CREATE TABLE view_devices (
    owner_profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    id               BLOB NOT NULL, -- of the paired device or the app password
    name             TEXT NOT NULL,
    file_count       INTEGER NOT NULL,
    last_backup_at   TEXT NOT NULL,
    PRIMARY KEY (owner_profile_id, id)
) WITHOUT ROWID;

CREATE TABLE device_photo_downloads (
    device_id    BLOB NOT NULL REFERENCES client_devices ON DELETE CASCADE,
    profile_id   BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    item_id      BLOB NOT NULL REFERENCES local_items (id) ON DELETE CASCADE,
    stored_bytes INTEGER NOT NULL,
    stored_at    TEXT NOT NULL,
    updated_at   TEXT NOT NULL,
    PRIMARY KEY (device_id, profile_id, item_id)
) WITHOUT ROWID;

CREATE INDEX device_photo_downloads_item ON device_photo_downloads (item_id);
