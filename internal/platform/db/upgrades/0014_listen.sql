-- One queue for each profile. The place within the current title is in user_states.
CREATE TABLE player_sessions (
    profile_id    BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE,
    current_order INTEGER NOT NULL, -- the sort_order of the entry that is playing
    repeat_mode   TEXT NOT NULL CHECK (repeat_mode IN ('off', 'all', 'one')),
    is_shuffled   INTEGER NOT NULL,
    changed_by    TEXT NOT NULL, -- by which an app knows its own change from another's
    updated_at    TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE player_queue_items (
    profile_id BLOB NOT NULL REFERENCES player_sessions ON DELETE CASCADE,
    sort_order INTEGER NOT NULL,
    place      INTEGER NOT NULL, -- its order when the queue is not shuffled
    work_id    BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    PRIMARY KEY (profile_id, sort_order)
) WITHOUT ROWID;

CREATE INDEX player_queue_items_work ON player_queue_items (work_id);

-- A playlist that a person made, which is theirs alone. The others come from playlist_files.
CREATE TABLE profile_playlists (
    collection_id BLOB PRIMARY KEY REFERENCES collections (id) ON DELETE CASCADE,
    profile_id    BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    comment       TEXT NOT NULL,
    unresolved    TEXT NOT NULL -- a JSON array: the entries of an imported file that matched no track
) WITHOUT ROWID;

CREATE INDEX profile_playlists_owner ON profile_playlists (profile_id);

-- Without its owner, a playlist would be everyone's.
CREATE TRIGGER playlist_goes_with_owner AFTER DELETE ON profile_playlists BEGIN
    DELETE FROM collections WHERE id = old.collection_id;
END;

CREATE TABLE audiobook_chapter_title_overrides (
    asset_id      BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    chapter_index INTEGER NOT NULL,
    title         TEXT NOT NULL,
    updated_at    TEXT NOT NULL,
    PRIMARY KEY (asset_id, chapter_index)
) WITHOUT ROWID;

CREATE TABLE text_track_rejections (
    asset_id    BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    kind        TEXT NOT NULL,
    provider    TEXT NOT NULL, -- with source_id, as in text_tracks
    source_id   TEXT NOT NULL,
    rejected_at TEXT NOT NULL,
    PRIMARY KEY (asset_id, kind, provider, source_id)
) WITHOUT ROWID;
