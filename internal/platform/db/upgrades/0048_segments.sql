-- The parts of a video that a viewer may want to skip.
CREATE TABLE media_segments (
    id          BLOB PRIMARY KEY,
    asset_id    BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    kind        TEXT NOT NULL CHECK (kind IN ('intro', 'recap', 'credits', 'advert')),
    start_ms    INTEGER NOT NULL CHECK (start_ms >= 0),
    end_ms      INTEGER NOT NULL CHECK (end_ms > start_ms),
    -- The plugin that found it, which it may outlast. Both are NULL for a person's own.
    plugin_id   TEXT,
    plugin_name TEXT,
    confidence  REAL NOT NULL CHECK (confidence BETWEEN 0 AND 1),
    -- One that is dismissed stays, so that it is not found again.
    status      TEXT NOT NULL CHECK (status IN ('applied', 'suggested', 'dismissed')),
    decided_at  TEXT -- when a person made, accepted or dismissed it; no plugin changes it after that
) WITHOUT ROWID;
CREATE INDEX media_segments_asset ON media_segments (asset_id);
CREATE INDEX media_segments_suggested ON media_segments (id) WHERE status = 'suggested';

-- The files that a plugin has been asked about.
CREATE TABLE segment_searches (
    asset_id    BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    plugin_id   TEXT NOT NULL REFERENCES plugins ON DELETE CASCADE,
    revision    TEXT NOT NULL, -- of its version and settings
    season_size INTEGER,       -- how many episodes there were, if it wants to be asked again when there are more
    lacked_ffmpeg INTEGER NOT NULL,
    PRIMARY KEY (asset_id, plugin_id)
) WITHOUT ROWID;
CREATE INDEX segment_searches_plugin ON segment_searches (plugin_id);

-- Alcove's own retagging moves nothing. Another program's is known by the length, and spares what a person has decided.
CREATE TRIGGER segments_go_with_contents AFTER UPDATE OF sample_hash ON media_assets
WHEN old.sample_hash <> new.sample_hash
    AND NOT EXISTS (SELECT 1 FROM retagged_files WHERE asset_id = new.id AND sample_hash = new.sample_hash)
BEGIN
    DELETE FROM segment_searches WHERE asset_id = new.id;
    DELETE FROM media_segments WHERE asset_id = new.id
        AND (decided_at IS NULL OR NOT coalesce(abs(old.duration_sec - new.duration_sec) < 0.01, false));
END;

CREATE TABLE profile_skip_settings (
    profile_id BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE,
    intro      INTEGER NOT NULL,
    recap      INTEGER NOT NULL,
    credits    INTEGER NOT NULL,
    advert     INTEGER NOT NULL,
    updated_at TEXT NOT NULL
) WITHOUT ROWID;
