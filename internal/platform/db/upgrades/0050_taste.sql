ALTER TABLE user_marks ADD COLUMN disliked_at TEXT; -- when it was marked Not for me

-- What a top-level Work may have in common with another: its genres, moods, people and decade.
CREATE TABLE work_traits (
    work_id    BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    trait      TEXT NOT NULL, -- its group and its folded name, as in 'genre:sciencefiction'
    name       TEXT NOT NULL, -- as this Work spells it
    library_id BLOB NOT NULL,
    rating_age INTEGER NOT NULL,
    spot       INTEGER NOT NULL, -- orders Works by year, and shuffles those of one year
    PRIMARY KEY (work_id, trait)
) WITHOUT ROWID;

-- Library and rating come before the order, so a search costs the same for a profile that sees little.
CREATE INDEX work_traits_by_trait ON work_traits (trait, library_id, rating_age, spot);

CREATE TABLE user_taste_profiles (
    profile_id        BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE,
    revision          INTEGER NOT NULL, -- counts changes of the history
    marked_revision   INTEGER NOT NULL, -- the last of them that was more than playing
    learned_revision  INTEGER NOT NULL, -- the last that the weights know of
    history_rows      INTEGER NOT NULL,
    basis             TEXT NOT NULL, -- a digest of the day, and of the libraries and ratings that could be seen
    computed_at       TEXT NOT NULL,
    genre_weights     TEXT NOT NULL, -- JSON, as are the rest: from a name to a weight between -1 and 1
    vibe_weights      TEXT NOT NULL,
    era_weights       TEXT NOT NULL,
    creator_weights   TEXT NOT NULL,
    performer_weights TEXT NOT NULL,
    strand_weights    TEXT NOT NULL, -- how much watching, reading and music each counted for
    verdicts          TEXT NOT NULL, -- the titles that were liked most and least
    learned_from      TEXT NOT NULL  -- from the id of every Work that counted, in hex, to its updated_at
);

CREATE TABLE profile_taste_overrides (
    profile_id  BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    taste_group TEXT NOT NULL CHECK (taste_group IN ('genre', 'mood', 'era')),
    value       TEXT NOT NULL, -- the folded name
    name        TEXT NOT NULL,
    action      TEXT NOT NULL CHECK (action IN ('removed', 'added')),
    updated_at  TEXT NOT NULL,
    PRIMARY KEY (profile_id, taste_group, value)
) WITHOUT ROWID;

-- These only note that a taste is behind its history. A player's report sets one off when a title is begun or
-- finished, passes a tenth, or is taken up on another day. The rows that sum up a show or an album set off none.
CREATE TRIGGER taste_follows_beginning AFTER INSERT ON user_states WHEN new.last_child_id IS NULL BEGIN
    UPDATE user_taste_profiles SET revision = revision + 1 WHERE profile_id = new.profile_id;
END;

CREATE TRIGGER taste_follows_place AFTER UPDATE ON user_states
WHEN new.finished <> old.finished OR CAST(new.percent / 10 AS INTEGER) <> CAST(old.percent / 10 AS INTEGER)
    OR substr(new.updated_at, 1, 10) <> substr(old.updated_at, 1, 10) OR new.work_id <> old.work_id BEGIN
    UPDATE user_taste_profiles SET revision = revision + 1 WHERE profile_id = new.profile_id;
END;

CREATE TRIGGER taste_follows_first_play AFTER INSERT ON music_play_stats BEGIN
    UPDATE user_taste_profiles SET revision = revision + 1 WHERE profile_id = new.profile_id;
END;

CREATE TRIGGER taste_follows_play AFTER UPDATE ON music_play_stats BEGIN
    UPDATE user_taste_profiles SET revision = revision + 1 WHERE profile_id = new.profile_id;
END;

CREATE TRIGGER taste_follows_forgetting AFTER DELETE ON user_states WHEN old.last_child_id IS NULL BEGIN
    UPDATE user_taste_profiles SET revision = revision + 1, marked_revision = revision + 1 WHERE profile_id = old.profile_id;
END;

CREATE TRIGGER taste_follows_marking AFTER INSERT ON user_marks BEGIN
    UPDATE user_taste_profiles SET revision = revision + 1, marked_revision = revision + 1 WHERE profile_id = new.profile_id;
END;

CREATE TRIGGER taste_follows_marks AFTER UPDATE ON user_marks BEGIN
    UPDATE user_taste_profiles SET revision = revision + 1, marked_revision = revision + 1 WHERE profile_id = new.profile_id;
END;

CREATE TRIGGER taste_follows_unmarking AFTER DELETE ON user_marks BEGIN
    UPDATE user_taste_profiles SET revision = revision + 1, marked_revision = revision + 1 WHERE profile_id = old.profile_id;
END;
