-- The wall. These hold whichever code writes.

CREATE TRIGGER vault_library_starts_empty BEFORE INSERT ON vault_libraries BEGIN
    SELECT raise(ABORT, 'a library that holds titles cannot join the Vault') FROM works WHERE parent_id IS NULL AND library_id = new.library_id;
    SELECT raise(ABORT, 'the Vault has a library of that kind')
    FROM vault_libraries v JOIN libraries l ON l.id = v.library_id WHERE l.kind = (SELECT kind FROM libraries WHERE id = new.library_id);
END;

CREATE TRIGGER vault_library_stays BEFORE DELETE ON vault_libraries BEGIN
    SELECT raise(ABORT, 'a library cannot leave the Vault') FROM libraries WHERE id = old.library_id;
END;

CREATE TRIGGER vault_library_is_fixed BEFORE UPDATE OF library_id ON vault_libraries BEGIN
    SELECT raise(ABORT, 'a library cannot leave the Vault');
END;

CREATE TRIGGER vault_library_is_not_hidden BEFORE INSERT ON profile_library_hidden BEGIN
    SELECT raise(ABORT, 'a Vault library is opened by a Vault mode alone') FROM vault_libraries WHERE library_id = new.library_id;
END;

CREATE TRIGGER vault_library_is_not_granted BEFORE INSERT ON library_profile_grants BEGIN
    SELECT raise(ABORT, 'a Vault library is opened by a Vault mode alone') FROM vault_libraries WHERE library_id = new.library_id;
END;

CREATE TRIGGER trg_media_assets_vault_library_fixed BEFORE UPDATE OF directory_id, edition_id ON media_assets
WHEN (new.directory_id <> old.directory_id AND EXISTS (
    SELECT 1 FROM library_directories d CROSS JOIN library_folders f ON f.id = d.folder_id
    CROSS JOIN vault_libraries v ON v.library_id = f.library_id WHERE d.id = old.directory_id) <> EXISTS (
    SELECT 1 FROM library_directories d CROSS JOIN library_folders f ON f.id = d.folder_id
    CROSS JOIN vault_libraries v ON v.library_id = f.library_id WHERE d.id = new.directory_id))
OR (new.edition_id <> old.edition_id
    AND EXISTS (SELECT 1 FROM works w CROSS JOIN vault_libraries v ON v.library_id = w.library_id WHERE w.id = (SELECT work_id FROM editions WHERE id = old.edition_id))
    <> EXISTS (SELECT 1 FROM works w CROSS JOIN vault_libraries v ON v.library_id = w.library_id WHERE w.id = (SELECT work_id FROM editions WHERE id = new.edition_id))) BEGIN
    SELECT raise(ABORT, 'nothing moves into or out of the Vault');
END;

CREATE TRIGGER editions_keep_their_side BEFORE UPDATE OF work_id ON editions
WHEN new.work_id <> old.work_id
    AND EXISTS (SELECT 1 FROM works w CROSS JOIN vault_libraries v ON v.library_id = w.library_id WHERE w.id = old.work_id)
    <> EXISTS (SELECT 1 FROM works w CROSS JOIN vault_libraries v ON v.library_id = w.library_id WHERE w.id = new.work_id) BEGIN
    SELECT raise(ABORT, 'nothing moves into or out of the Vault');
END;

CREATE TRIGGER works_keep_their_side BEFORE UPDATE OF library_id ON works
WHEN new.library_id <> old.library_id
    AND (old.library_id IN (SELECT library_id FROM vault_libraries)) <> (new.library_id IN (SELECT library_id FROM vault_libraries)) BEGIN
    SELECT raise(ABORT, 'nothing moves into or out of the Vault');
END;

CREATE TRIGGER trg_application_events_no_vault BEFORE INSERT ON application_events
WHEN EXISTS (SELECT 1 FROM vault_libraries) AND (
    new.library_id IN (SELECT library_id FROM vault_libraries)
    OR EXISTS (SELECT 1 FROM works w CROSS JOIN vault_libraries v ON v.library_id = w.library_id WHERE w.id = new.subject_id)) BEGIN
    SELECT raise(IGNORE);
END;

CREATE TRIGGER trg_personal_activity_no_vault BEFORE INSERT ON personal_activity
WHEN new.library_id IN (SELECT library_id FROM vault_libraries) BEGIN
    SELECT raise(IGNORE);
END;

-- Names that exist only inside the Vault. Each lasts while a title links to it.

CREATE TABLE vault_performers (
    id        BLOB PRIMARY KEY,
    match_key TEXT NOT NULL UNIQUE,
    name      TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE vault_asset_performers (
    work_id BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    name_id BLOB NOT NULL REFERENCES vault_performers,
    ordinal INTEGER NOT NULL,
    PRIMARY KEY (work_id, name_id)
) WITHOUT ROWID;

CREATE INDEX vault_asset_performers_name ON vault_asset_performers (name_id);

CREATE TRIGGER unused_vault_performer_goes AFTER DELETE ON vault_asset_performers BEGIN
    DELETE FROM vault_performers WHERE id = old.name_id AND NOT EXISTS (SELECT 1 FROM vault_asset_performers WHERE name_id = old.name_id);
END;

CREATE TABLE vault_studios (
    id        BLOB PRIMARY KEY,
    match_key TEXT NOT NULL UNIQUE,
    name      TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE vault_asset_studios (
    work_id BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    name_id BLOB NOT NULL REFERENCES vault_studios,
    ordinal INTEGER NOT NULL,
    PRIMARY KEY (work_id, name_id)
) WITHOUT ROWID;

CREATE INDEX vault_asset_studios_name ON vault_asset_studios (name_id);

CREATE TRIGGER unused_vault_studio_goes AFTER DELETE ON vault_asset_studios BEGIN
    DELETE FROM vault_studios WHERE id = old.name_id AND NOT EXISTS (SELECT 1 FROM vault_asset_studios WHERE name_id = old.name_id);
END;

CREATE TABLE vault_tags (
    id        BLOB PRIMARY KEY,
    match_key TEXT NOT NULL UNIQUE,
    name      TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE vault_asset_tags (
    work_id BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    name_id BLOB NOT NULL REFERENCES vault_tags,
    ordinal INTEGER NOT NULL,
    PRIMARY KEY (work_id, name_id)
) WITHOUT ROWID;

CREATE INDEX vault_asset_tags_name ON vault_asset_tags (name_id);

CREATE TRIGGER unused_vault_tag_goes AFTER DELETE ON vault_asset_tags BEGIN
    DELETE FROM vault_tags WHERE id = old.name_id AND NOT EXISTS (SELECT 1 FROM vault_asset_tags WHERE name_id = old.name_id);
END;

-- A title's own name and all its linked names, folded.
CREATE TABLE vault_search_texts (
    work_id BLOB PRIMARY KEY REFERENCES works (id) ON DELETE CASCADE,
    text    TEXT NOT NULL
) WITHOUT ROWID;

-- Pictures that were fetched or uploaded. A new picture has a new id.
CREATE TABLE vault_artwork (
    id           BLOB NOT NULL UNIQUE,
    work_id      BLOB UNIQUE REFERENCES works (id) ON DELETE CASCADE,
    performer_id BLOB UNIQUE REFERENCES vault_performers ON DELETE CASCADE,
    studio_id    BLOB UNIQUE REFERENCES vault_studios ON DELETE CASCADE,
    image        BLOB NOT NULL, -- a JPEG
    CHECK ((work_id IS NOT NULL) + (performer_id IS NOT NULL) + (studio_id IS NOT NULL) = 1)
);

CREATE TABLE vault_lookup_servers (
    id                BLOB PRIMARY KEY,
    name              TEXT NOT NULL,
    endpoint          TEXT NOT NULL,
    sealed_key        TEXT NOT NULL,
    send_fingerprints INTEGER NOT NULL
) WITHOUT ROWID;

-- A Vault library with no row is never looked up.
CREATE TABLE vault_library_lookups (
    library_id BLOB PRIMARY KEY REFERENCES vault_libraries ON DELETE CASCADE,
    server_id  BLOB NOT NULL REFERENCES vault_lookup_servers ON DELETE CASCADE
) WITHOUT ROWID;

-- A video with no row is Unmatched.
CREATE TABLE vault_matches (
    work_id     BLOB PRIMARY KEY REFERENCES works (id) ON DELETE CASCADE,
    server_id   BLOB REFERENCES vault_lookup_servers ON DELETE SET NULL,
    record_id   TEXT NOT NULL,
    matched_by  TEXT NOT NULL CHECK (matched_by IN ('fingerprint', 'product_code', 'title', 'identify')),
    applied_via TEXT NOT NULL CHECK (applied_via IN ('automatic', 'identify')),
    matched_at  TEXT NOT NULL
) WITHOUT ROWID;

-- The fields whose present value is a server's.
CREATE TABLE vault_field_sources (
    work_id     BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    field       TEXT NOT NULL CHECK (field IN ('title', 'description', 'release_date', 'cover', 'studio', 'performers', 'tags')),
    server_id   BLOB REFERENCES vault_lookup_servers ON DELETE SET NULL,
    record_id   TEXT NOT NULL,
    matched_by  TEXT NOT NULL,
    applied_via TEXT NOT NULL,
    applied_at  TEXT NOT NULL,
    PRIMARY KEY (work_id, field)
) WITHOUT ROWID;

-- Videos that are not to be looked up again yet.
CREATE TABLE vault_lookup_waits (
    work_id  BLOB PRIMARY KEY REFERENCES works (id) ON DELETE CASCADE,
    retry_at TEXT -- NULL is never: a person removed its match
) WITHOUT ROWID;

CREATE TABLE vault_file_fingerprints (
    asset_id        BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    algorithm       TEXT NOT NULL CHECK (algorithm IN ('OSHASH', 'MD5', 'PHASH')),
    hash            TEXT NOT NULL,
    file_size_bytes INTEGER NOT NULL,
    PRIMARY KEY (asset_id, algorithm)
) WITHOUT ROWID;

CREATE TABLE vault_activity (
    id          INTEGER PRIMARY KEY,
    asset_id    BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    kind        TEXT NOT NULL CHECK (kind IN ('added', 'matched', 'unmatched', 'identified', 'failed')),
    detail      TEXT NOT NULL, -- fixed words, never a title or a path
    occurred_at TEXT NOT NULL
);

CREATE INDEX vault_activity_asset ON vault_activity (asset_id);

CREATE TRIGGER vault_notes_arrivals AFTER INSERT ON media_assets
WHEN EXISTS (SELECT 1 FROM vault_libraries) AND EXISTS (
    SELECT 1 FROM library_directories d CROSS JOIN library_folders f ON f.id = d.folder_id
    CROSS JOIN vault_libraries v ON v.library_id = f.library_id WHERE d.id = new.directory_id) BEGIN
    INSERT INTO vault_activity (asset_id, kind, detail, occurred_at) VALUES (new.id, 'added', 'Found by a scan.', new.ingested_at);
END;

-- These take no row about anything outside the Vault.

CREATE TRIGGER vault_asset_performers_are_in_vault BEFORE INSERT ON vault_asset_performers BEGIN
    SELECT raise(ABORT, 'that is not in the Vault')
    FROM works WHERE id = new.work_id AND library_id NOT IN (SELECT library_id FROM vault_libraries);
END;

CREATE TRIGGER vault_asset_studios_are_in_vault BEFORE INSERT ON vault_asset_studios BEGIN
    SELECT raise(ABORT, 'that is not in the Vault')
    FROM works WHERE id = new.work_id AND library_id NOT IN (SELECT library_id FROM vault_libraries);
END;

CREATE TRIGGER vault_asset_tags_are_in_vault BEFORE INSERT ON vault_asset_tags BEGIN
    SELECT raise(ABORT, 'that is not in the Vault')
    FROM works WHERE id = new.work_id AND library_id NOT IN (SELECT library_id FROM vault_libraries);
END;

CREATE TRIGGER vault_matches_are_in_vault BEFORE INSERT ON vault_matches BEGIN
    SELECT raise(ABORT, 'that is not in the Vault')
    FROM works WHERE id = new.work_id AND library_id NOT IN (SELECT library_id FROM vault_libraries);
END;

CREATE TRIGGER vault_field_sources_are_in_vault BEFORE INSERT ON vault_field_sources BEGIN
    SELECT raise(ABORT, 'that is not in the Vault')
    FROM works WHERE id = new.work_id AND library_id NOT IN (SELECT library_id FROM vault_libraries);
END;

CREATE TRIGGER vault_file_fingerprints_is_in_vault BEFORE INSERT ON vault_file_fingerprints WHEN NOT EXISTS (
    SELECT 1 FROM library_directories d CROSS JOIN library_folders f ON f.id = d.folder_id
    CROSS JOIN vault_libraries v ON v.library_id = f.library_id WHERE d.id = (SELECT directory_id FROM media_assets WHERE id = new.asset_id)) BEGIN
    SELECT raise(ABORT, 'that is not in the Vault');
END;

CREATE TRIGGER vault_activity_is_in_vault BEFORE INSERT ON vault_activity WHEN NOT EXISTS (
    SELECT 1 FROM library_directories d CROSS JOIN library_folders f ON f.id = d.folder_id
    CROSS JOIN vault_libraries v ON v.library_id = f.library_id WHERE d.id = (SELECT directory_id FROM media_assets WHERE id = new.asset_id)) BEGIN
    SELECT raise(ABORT, 'that is not in the Vault');
END;
