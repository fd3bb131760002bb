-- What `alcove import` last took of a title from each kind of server, so that another run adds only what is new there
-- and brings back nothing that a person has since taken away.
CREATE TABLE moved_in_titles (
    profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    work_id    BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    server     TEXT NOT NULL,
    play_count INTEGER NOT NULL,
    liked      INTEGER NOT NULL,
    rating     INTEGER NOT NULL, -- 0 is none
    placed_at  TEXT,
    PRIMARY KEY (profile_id, work_id, server)
) WITHOUT ROWID;

CREATE INDEX moved_in_titles_work ON moved_in_titles (work_id);

CREATE TABLE moved_in_playlists (
    profile_id    BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    server        TEXT NOT NULL,
    playlist_key  TEXT NOT NULL,
    collection_id BLOB REFERENCES collections (id) ON DELETE SET NULL, -- NULL once its owner has deleted it
    saved_at      TEXT NOT NULL, -- the playlist's updated_at, until its owner changes it
    PRIMARY KEY (profile_id, server, playlist_key)
) WITHOUT ROWID;

CREATE INDEX moved_in_playlists_collection ON moved_in_playlists (collection_id) WHERE collection_id IS NOT NULL;
