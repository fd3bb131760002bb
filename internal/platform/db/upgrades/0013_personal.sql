-- Places that a jump, a mark or a stale device would otherwise have wiped out.
CREATE TABLE user_state_history (
    id               BLOB PRIMARY KEY,
    profile_id       BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    work_id          BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    asset_id         BLOB REFERENCES media_assets ON DELETE SET NULL,
    position_seconds REAL,
    cfi              TEXT,
    page             INTEGER,
    percent          REAL NOT NULL,
    updated_at       TEXT NOT NULL
) WITHOUT ROWID;

CREATE INDEX user_state_history_work ON user_state_history (work_id, profile_id);
CREATE INDEX user_state_history_asset ON user_state_history (asset_id) WHERE asset_id IS NOT NULL;

CREATE TABLE user_marks (
    profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    work_id    BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    listed_at  TEXT, -- when it was put on My list
    liked_at   TEXT,
    rating     INTEGER CHECK (rating BETWEEN 1 AND 5),
    PRIMARY KEY (profile_id, work_id)
) WITHOUT ROWID;

CREATE INDEX user_marks_work ON user_marks (work_id);

CREATE TABLE music_play_stats (
    profile_id     BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    work_id        BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    play_count     INTEGER NOT NULL,
    last_played_at TEXT NOT NULL,
    PRIMARY KEY (profile_id, work_id)
) WITHOUT ROWID;

CREATE INDEX music_play_stats_work ON music_play_stats (work_id);

CREATE TABLE reader_statistics (
    profile_id     BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    work_id        BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    total_seconds  REAL NOT NULL,
    session_count  INTEGER NOT NULL,
    last_opened_at TEXT NOT NULL,
    PRIMARY KEY (profile_id, work_id)
) WITHOUT ROWID;

CREATE INDEX reader_statistics_work ON reader_statistics (work_id);

-- From work_id on, a row is a snapshot that outlives its title, so those are not foreign keys.
CREATE TABLE personal_activity (
    id                   BLOB PRIMARY KEY,
    profile_id           BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    kind                 TEXT NOT NULL CHECK (kind IN ('watch', 'listen', 'read', 'my_list')),
    telemetry_session_id BLOB, -- the player's own id for the sitting
    music_session_id     BLOB,
    started_at           TEXT NOT NULL,
    ended_at             TEXT NOT NULL,
    played_seconds       REAL NOT NULL,
    progress_pct         REAL,
    finished             INTEGER NOT NULL,
    device_name          TEXT NOT NULL,
    work_id              BLOB NOT NULL,
    library_id           BLOB NOT NULL, -- these two keep it from a profile that may not see such titles now
    rating_age           INTEGER NOT NULL,
    work_type            TEXT NOT NULL,
    title                TEXT NOT NULL,
    subtitle             TEXT,
    parent_title         TEXT,
    year                 INTEGER,
    artwork_key          TEXT
) WITHOUT ROWID;

CREATE INDEX personal_activity_recent ON personal_activity (profile_id, started_at, id);
CREATE INDEX personal_activity_work ON personal_activity (work_id, profile_id, started_at);
CREATE INDEX personal_activity_picture ON personal_activity (artwork_key);

CREATE TABLE personal_activity_artwork (
    key        TEXT PRIMARY KEY, -- the SHA-256 of image, which is a JPEG
    image      BLOB NOT NULL,
    created_at TEXT NOT NULL
);

CREATE TABLE profile_hero_settings (
    profile_id     BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE,
    hero_enabled   INTEGER NOT NULL,
    slide_count    INTEGER NOT NULL CHECK (slide_count BETWEEN 1 AND 5),
    allow_watch    INTEGER NOT NULL,
    allow_read     INTEGER NOT NULL,
    allow_listen   INTEGER NOT NULL,
    continued_only INTEGER NOT NULL,
    updated_at     TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE profile_grid_preferences (
    profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    grid_key   TEXT NOT NULL CHECK (grid_key IN ('watch', 'read', 'listen', 'my-list', 'liked')),
    sort       TEXT NOT NULL CHECK (sort IN ('added', 'title', 'year', 'played')),
    updated_at TEXT NOT NULL,
    PRIMARY KEY (profile_id, grid_key)
) WITHOUT ROWID;

CREATE TABLE profile_languages (
    profile_id       BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE,
    audio            TEXT NOT NULL,
    subtitles        TEXT NOT NULL,
    hearing_impaired INTEGER NOT NULL,
    updated_at       TEXT NOT NULL
) WITHOUT ROWID;
