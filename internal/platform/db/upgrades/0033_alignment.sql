-- One EPUB and one recording of the same story, and how far the matching of the two has got.
CREATE TABLE alignment_jobs (
    id         BLOB PRIMARY KEY,
    asset_id   BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    edition_id BLOB NOT NULL REFERENCES editions ON DELETE CASCADE,
    status     TEXT NOT NULL CHECK (status IN ('pending', 'running', 'waiting', 'completed', 'refused', 'failed')),
    percent    INTEGER NOT NULL DEFAULT 0,
    -- How its map was made. NULL while it has no whole one; a map outlasts the start of its own redoing.
    method     TEXT CHECK (method IN ('speech', 'overlay', 'rough')),
    mismatch   TEXT,
    error      TEXT,
    has_overlays INTEGER NOT NULL DEFAULT 0,
    sources    TEXT NOT NULL, -- the sizes and sampled hashes of the files
    tool_count INTEGER NOT NULL DEFAULT 0, -- how many of ffmpeg and espeak-ng the last run had
    revision   INTEGER NOT NULL DEFAULT 0, -- goes up with each fresh start, which disowns a run that is under way
    created_at TEXT NOT NULL,
    requested_at TEXT NOT NULL,
    UNIQUE (asset_id, edition_id)
) WITHOUT ROWID;
CREATE INDEX alignment_jobs_by_edition ON alignment_jobs (edition_id);

CREATE TABLE alignment_sentences (
    job_id     BLOB NOT NULL REFERENCES alignment_jobs ON DELETE CASCADE,
    end_key    BLOB NOT NULL, -- the end of cfi, as bytes that sort in reading order
    cfi        TEXT NOT NULL,
    -- Its place in the spine, and the characters there, white space aside, before its start and its end.
    section    INTEGER NOT NULL,
    from_mark  INTEGER NOT NULL,
    to_mark    INTEGER NOT NULL,
    percent    REAL NOT NULL,
    start_ms   INTEGER, -- across all the files of the edition; NULL if it is not read
    end_ms     INTEGER,
    confidence REAL NOT NULL,
    PRIMARY KEY (job_id, end_key)
) WITHOUT ROWID;
CREATE INDEX alignment_sentences_by_time ON alignment_sentences (job_id, end_ms);
