-- A show, season or album has a row too, naming the child that was last played.
CREATE TABLE user_states (
    profile_id       BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    work_id          BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    asset_id         BLOB REFERENCES media_assets ON DELETE SET NULL,
    last_child_id    BLOB REFERENCES works (id) ON DELETE SET NULL,
    position_seconds REAL,
    cfi              TEXT,
    page             INTEGER,
    percent          REAL NOT NULL CHECK (percent BETWEEN 0 AND 100),
    finished         INTEGER NOT NULL,
    updated_at       TEXT NOT NULL,
    PRIMARY KEY (profile_id, work_id)
) WITHOUT ROWID;

CREATE INDEX user_states_recent ON user_states (profile_id, updated_at);
CREATE INDEX user_states_work ON user_states (work_id);
CREATE INDEX user_states_asset ON user_states (asset_id) WHERE asset_id IS NOT NULL;
CREATE INDEX user_states_child ON user_states (last_child_id) WHERE last_child_id IS NOT NULL;
