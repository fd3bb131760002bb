-- A Personal Space, whose id is its profile's, or a Shared Library, whose id is its household's.
CREATE TABLE view_spaces (
    id               BLOB PRIMARY KEY,
    owner_profile_id BLOB UNIQUE REFERENCES profiles ON DELETE CASCADE,
    household_id     BLOB UNIQUE REFERENCES households ON DELETE CASCADE,
    created_at       TEXT NOT NULL,
    CHECK ((owner_profile_id IS NULL) <> (household_id IS NULL) AND id = coalesce(owner_profile_id, household_id))
) WITHOUT ROWID;

-- A profile with no row has the defaults, which the view view_policies gives.
CREATE TABLE profile_view_policies (
    profile_id              BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE,
    open_shared_library     INTEGER NOT NULL,
    send_to_shared_library  INTEGER NOT NULL,
    share_galleries         INTEGER NOT NULL,
    photos_enabled          INTEGER NOT NULL,
    personal_videos_enabled INTEGER NOT NULL
) WITHOUT ROWID;

CREATE VIEW view_policies AS
    SELECT p.id AS profile_id, coalesce(v.open_shared_library, true) AS open_shared_library,
        coalesce(v.send_to_shared_library, p.role <> 'RestrictedProfile') AS send_to_shared_library,
        coalesce(v.share_galleries, true) AS share_galleries,
        coalesce(v.photos_enabled, true) AS photos_enabled, coalesce(v.personal_videos_enabled, true) AS personal_videos_enabled
    FROM profiles p LEFT JOIN profile_view_policies v ON v.profile_id = p.id;

-- A column is NULL until its choice has been made.
CREATE TABLE profile_view_preferences (
    profile_id       BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE,
    last_scope       TEXT CHECK (last_scope IN ('mine', 'shared')),
    timeline_density TEXT CHECK (timeline_density IN ('compact', 'comfortable', 'relaxed'))
) WITHOUT ROWID;

CREATE TABLE view_sources (
    id                  BLOB PRIMARY KEY,
    space_id            BLOB NOT NULL REFERENCES view_spaces ON DELETE CASCADE,
    name                TEXT NOT NULL,
    -- Set for a managed source, which lies below the View root. A linked one is never changed.
    relative_path       TEXT UNIQUE,
    path                TEXT NOT NULL, -- absolute, in the file system's own bytes
    content_kind        TEXT CHECK (content_kind IN ('photos', 'personal_videos')), -- NULL takes both
    is_recursive        INTEGER NOT NULL,
    in_timeline         INTEGER NOT NULL,
    added_by_profile_id BLOB REFERENCES profiles ON DELETE SET NULL,
    -- The row stays, so that the folder around it does not bring it back.
    removed_at          TEXT,
    offline_since       TEXT,
    last_scanned_at     TEXT,
    created_at          TEXT NOT NULL,
    UNIQUE (path, content_kind)
) WITHOUT ROWID;

CREATE INDEX view_sources_space ON view_sources (space_id);

CREATE TABLE view_directories (
    id                 BLOB PRIMARY KEY,
    source_id          BLOB NOT NULL REFERENCES view_sources ON DELETE CASCADE,
    path               TEXT NOT NULL, -- within the source, with slashes; '.' is its top
    signature          INTEGER NOT NULL DEFAULT 0, -- a digest of its listing, written once all of that is stored
    file_count         INTEGER NOT NULL DEFAULT 0,
    skipped_file_count INTEGER NOT NULL DEFAULT 0, -- pictures and videos that the source's kind does not take
    problem            TEXT, -- why it cannot be listed
    UNIQUE (source_id, path)
) WITHOUT ROWID;

CREATE TABLE local_items (
    search_key          INTEGER PRIMARY KEY,
    id                  BLOB NOT NULL UNIQUE,
    space_id            BLOB NOT NULL REFERENCES view_spaces ON DELETE CASCADE,
    media_kind          TEXT NOT NULL CHECK (media_kind IN ('image', 'video')),
    content_kind        TEXT NOT NULL CHECK (content_kind IN ('photos', 'personal_videos')),
    added_by_profile_id BLOB REFERENCES profiles ON DELETE SET NULL,
    title               TEXT, -- a person's; the file's own is in local_item_metadata
    description         TEXT, -- likewise
    primary_file_name   TEXT NOT NULL,
    primary_mime_type   TEXT NOT NULL,
    version             INTEGER NOT NULL, -- the primary file's sample_hash
    captured_at         TEXT NOT NULL, -- the instant
    captured_offset     INTEGER NOT NULL, -- minutes east of UTC, on the spot
    captured_day        TEXT NOT NULL, -- the date on the spot
    captured_source     TEXT NOT NULL, -- 'person' is never replaced by a scan
    offset_assumed      INTEGER NOT NULL,
    width_px            INTEGER NOT NULL,
    height_px           INTEGER NOT NULL,
    duration_sec        REAL,
    has_motion          INTEGER NOT NULL,
    has_raw             INTEGER NOT NULL,
    placeholder         BLOB, -- a ThumbHash, made with the thumbnail
    problem             TEXT, -- why it cannot be shown
    waiting_for_tool    INTEGER NOT NULL DEFAULT 0, -- the problem ends when a program is installed
    favorite            INTEGER NOT NULL DEFAULT 0,
    hidden              INTEGER NOT NULL DEFAULT 0,
    archived_at         TEXT,
    trashed_at          TEXT,
    missing_since       TEXT, -- none of its files is there
    in_timeline         INTEGER NOT NULL DEFAULT 0, -- one of its sources is
    created_at          TEXT NOT NULL,
    updated_at          TEXT NOT NULL,
    state               TEXT NOT NULL GENERATED ALWAYS AS (CASE
        WHEN missing_since IS NOT NULL THEN 'missing' WHEN trashed_at IS NOT NULL THEN 'trashed' WHEN hidden THEN 'hidden'
        WHEN archived_at IS NOT NULL THEN 'archived' WHEN in_timeline THEN 'timeline' ELSE 'folders' END) STORED
);

CREATE INDEX local_items_by_time ON local_items (space_id, state, captured_day, captured_at, id, content_kind, favorite);
CREATE INDEX local_items_added_by ON local_items (added_by_profile_id);
CREATE INDEX local_items_undrawn ON local_items (captured_at, id) WHERE placeholder IS NULL AND problem IS NULL;

CREATE TABLE local_item_metadata (
    item_id          BLOB PRIMARY KEY REFERENCES local_items (id) ON DELETE CASCADE,
    title            TEXT,
    description      TEXT,
    camera           TEXT,
    lens             TEXT,
    exposure_seconds REAL,
    aperture         REAL,
    iso              INTEGER,
    focal_length_mm  REAL,
    latitude         REAL,
    longitude        REAL,
    town             TEXT,
    region           TEXT,
    country          TEXT,
    container        TEXT NOT NULL,
    streams          TEXT, -- JSON, of a video
    motion_offset    INTEGER, -- where a video lies within the primary file
    motion_length    INTEGER
) WITHOUT ROWID;

-- A file on disk. An item that has exact copies has a primary file for each.
CREATE TABLE local_files (
    id              BLOB PRIMARY KEY,
    item_id         BLOB NOT NULL REFERENCES local_items (id) ON DELETE CASCADE,
    directory_id    BLOB NOT NULL REFERENCES view_directories ON DELETE CASCADE,
    file_name       TEXT NOT NULL, -- in the file system's own bytes
    role            TEXT NOT NULL CHECK (role IN ('primary', 'live_photo_video', 'raw', 'sidecar')),
    file_size_bytes INTEGER NOT NULL,
    modified_ns     INTEGER NOT NULL,
    sample_hash     INTEGER NOT NULL, -- of the size and a few blocks: enough to pair a move
    missing_since   TEXT,
    UNIQUE (directory_id, file_name)
) WITHOUT ROWID;

CREATE INDEX local_files_item ON local_files (item_id);
CREATE INDEX local_files_sample ON local_files (sample_hash) WHERE role = 'primary';

CREATE TABLE tags (
    id         BLOB PRIMARY KEY,
    name       TEXT NOT NULL,
    match_key  TEXT NOT NULL UNIQUE, -- the same in any letter case
    created_at TEXT NOT NULL
) WITHOUT ROWID;

-- In these two, 'removed' marks what a person has taken off, so that reading the file again does not put it back.
CREATE TABLE local_item_tag_links (
    item_id BLOB NOT NULL REFERENCES local_items (id) ON DELETE CASCADE,
    tag_id  BLOB NOT NULL REFERENCES tags ON DELETE CASCADE,
    name    TEXT NOT NULL, -- as it was written here, since the first spelling may be someone else's
    source  TEXT NOT NULL CHECK (source IN ('file', 'person', 'removed')),
    PRIMARY KEY (item_id, tag_id)
) WITHOUT ROWID;

CREATE INDEX local_item_tag_links_tag ON local_item_tag_links (tag_id);

-- The people who are in an item.
CREATE TABLE local_item_annotations (
    item_id   BLOB NOT NULL REFERENCES local_items (id) ON DELETE CASCADE,
    match_key TEXT NOT NULL,
    name      TEXT NOT NULL,
    source    TEXT NOT NULL CHECK (source IN ('file', 'person', 'removed')),
    PRIMARY KEY (item_id, match_key)
) WITHOUT ROWID;

CREATE INDEX local_item_annotations_name ON local_item_annotations (match_key);

-- Each row is keyed by its item's search_key, and holds words that are folded already.
CREATE VIRTUAL TABLE local_item_search USING fts5 (words, content = '', contentless_delete = 1, detail = none, tokenize = ascii);

CREATE TRIGGER search_goes_with_item AFTER DELETE ON local_items BEGIN
    DELETE FROM local_item_search WHERE rowid = old.search_key;
END;
