CREATE TABLE fictional_entity_aliases (
    entity_id BLOB NOT NULL REFERENCES fictional_entities ON DELETE CASCADE,
    alias     TEXT NOT NULL,
    PRIMARY KEY (entity_id, alias)
) WITHOUT ROWID;

-- A video file is due when it has no row, when its stamp differs, or at next_retry_at.
CREATE TABLE subtitle_index_assets (
    asset_id      BLOB PRIMARY KEY REFERENCES media_assets ON DELETE CASCADE,
    state         TEXT NOT NULL CHECK (state IN ('Done', 'Failed')),
    source_stamp  TEXT NOT NULL, -- of the file, the sidecars beside it, its tracks, and who may see it
    attempt_count INTEGER NOT NULL,
    next_retry_at TEXT
) WITHOUT ROWID;

CREATE TABLE subtitle_index_tracks (
    id               INTEGER PRIMARY KEY,
    asset_id         BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    text_track_id    BLOB UNIQUE REFERENCES text_tracks ON DELETE CASCADE,
    stream_index     INTEGER, -- of a track inside the file
    language         TEXT NOT NULL,
    forced           INTEGER NOT NULL,
    state            TEXT NOT NULL CHECK (state IN ('Indexed', 'Failed')),
    last_error       TEXT,
    source_stamp     TEXT NOT NULL, -- empty until all its lines are stored
    audience         TEXT NOT NULL, -- the tokens of library and rating that its passages carry
    entity_signature TEXT NOT NULL, -- of the names that its tags were matched against
    UNIQUE (asset_id, stream_index),
    CHECK ((text_track_id IS NULL) <> (stream_index IS NULL))
);

CREATE TABLE subtitle_lines (
    track_id   INTEGER NOT NULL REFERENCES subtitle_index_tracks ON DELETE CASCADE,
    line_index INTEGER NOT NULL,
    start_ms   INTEGER NOT NULL,
    text       TEXT NOT NULL,
    PRIMARY KEY (track_id, line_index)
) WITHOUT ROWID;

-- A row is a passage of a few lines. Its key is its track's id times 65536, plus its number.
CREATE VIRTUAL TABLE subtitle_search_index USING fts5 (tokens, content = '', contentless_delete = 1, detail = none, tokenize = ascii);
INSERT INTO subtitle_search_index (subtitle_search_index, rank) VALUES ('pgsz', 500);

CREATE TRIGGER search_goes_with_subtitles AFTER DELETE ON subtitle_index_tracks BEGIN
    DELETE FROM subtitle_search_index WHERE rowid BETWEEN old.id * 65536 AND old.id * 65536 + 65535;
END;

-- Each way of writing a name has its own windows, so a fuller name is not known before it is said.
CREATE TABLE subtitle_name_tags (
    track_id         INTEGER NOT NULL REFERENCES subtitle_index_tracks ON DELETE CASCADE,
    window_start_ms  INTEGER NOT NULL,
    entity_id        BLOB NOT NULL REFERENCES fictional_entities ON DELETE CASCADE,
    matched_text     TEXT NOT NULL,
    first_line_index INTEGER NOT NULL,
    last_line_index  INTEGER NOT NULL,
    PRIMARY KEY (track_id, window_start_ms, entity_id, matched_text)
) WITHOUT ROWID;

CREATE INDEX subtitle_name_tags_entity ON subtitle_name_tags (entity_id);

-- An EPUB that has been searched for names. A place is a CFI's steps, written so that text order is reading order.
CREATE TABLE book_index_assets (
    asset_id      BLOB PRIMARY KEY REFERENCES media_assets ON DELETE CASCADE,
    state         TEXT NOT NULL CHECK (state IN ('Done', 'Failed')),
    source_stamp  TEXT NOT NULL, -- of the file and the names
    attempt_count INTEGER NOT NULL,
    next_retry_at TEXT,
    chapters      TEXT NOT NULL -- JSON: the title, place and percent at which each starts
) WITHOUT ROWID;

CREATE TABLE book_name_tags (
    asset_id     BLOB NOT NULL REFERENCES book_index_assets ON DELETE CASCADE,
    place        TEXT NOT NULL,
    entity_id    BLOB NOT NULL REFERENCES fictional_entities ON DELETE CASCADE,
    matched_text TEXT NOT NULL,
    PRIMARY KEY (asset_id, place, entity_id)
) WITHOUT ROWID;

CREATE INDEX book_name_tags_entity ON book_name_tags (entity_id);

CREATE TABLE player_device_states (
    profile_id       BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    device_id        BLOB NOT NULL,
    client           TEXT NOT NULL,
    playback_state   TEXT NOT NULL CHECK (playback_state IN ('idle', 'playing', 'paused', 'ended', 'reading')),
    work_id          BLOB REFERENCES works (id) ON DELETE CASCADE,
    asset_id         BLOB REFERENCES media_assets ON DELETE CASCADE,
    position_seconds REAL CHECK (position_seconds >= 0),
    cfi              TEXT,
    page             INTEGER,
    percent          REAL,
    has_next         INTEGER NOT NULL,
    updated_at       TEXT NOT NULL,
    PRIMARY KEY (profile_id, device_id)
) WITHOUT ROWID;

CREATE INDEX player_device_states_work ON player_device_states (work_id) WHERE work_id IS NOT NULL;
CREATE INDEX player_device_states_asset ON player_device_states (asset_id) WHERE asset_id IS NOT NULL;

-- What a device is to do when it next reports.
CREATE TABLE player_device_commands (
    profile_id BLOB NOT NULL,
    device_id  BLOB NOT NULL,
    id         BLOB NOT NULL,
    command    TEXT NOT NULL, -- JSON
    created_at TEXT NOT NULL,
    PRIMARY KEY (profile_id, device_id, id),
    FOREIGN KEY (profile_id, device_id) REFERENCES player_device_states ON DELETE CASCADE
) WITHOUT ROWID;

CREATE TABLE companion_sessions (
    profile_id              BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    companion_device_id     BLOB NOT NULL,
    followed_device_id      BLOB,
    manual_work_id          BLOB REFERENCES works (id) ON DELETE CASCADE,
    manual_chapter_index    INTEGER CHECK (manual_chapter_index >= 0),
    manual_position_seconds REAL CHECK (manual_position_seconds >= 0),
    manual_percent          REAL CHECK (manual_percent BETWEEN 0 AND 100),
    updated_at              TEXT NOT NULL,
    PRIMARY KEY (profile_id, companion_device_id),
    CHECK ((followed_device_id IS NULL) <> (manual_work_id IS NULL))
) WITHOUT ROWID;

CREATE INDEX companion_sessions_work ON companion_sessions (manual_work_id) WHERE manual_work_id IS NOT NULL;
