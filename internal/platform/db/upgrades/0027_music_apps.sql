-- What a music app has said of resuming a song or an audiobook. An audiobook's place itself is in user_states.
CREATE TABLE resume_bookmarks (
    profile_id       BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    work_id          BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    position_seconds REAL NOT NULL,
    comment          TEXT NOT NULL,
    deleted          INTEGER NOT NULL,
    created_at       TEXT NOT NULL,
    updated_at       TEXT NOT NULL,
    PRIMARY KEY (profile_id, work_id)
) WITHOUT ROWID;

CREATE INDEX resume_bookmarks_work ON resume_bookmarks (work_id);

CREATE TABLE person_marks (
    profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    person_id  BLOB NOT NULL REFERENCES persons (id) ON DELETE CASCADE,
    liked_at   TEXT,
    rating     INTEGER CHECK (rating BETWEEN 1 AND 5),
    PRIMARY KEY (profile_id, person_id)
) WITHOUT ROWID;

CREATE INDEX person_marks_person ON person_marks (person_id);
