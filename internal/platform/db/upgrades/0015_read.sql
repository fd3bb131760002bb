-- A CFI or a page belongs to one file. In any other, percent stands in for it.
CREATE TABLE reader_bookmarks (
    id           BLOB PRIMARY KEY,
    profile_id   BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    work_id      BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    asset_id     BLOB REFERENCES media_assets ON DELETE SET NULL,
    cfi_position TEXT,
    page         INTEGER,
    percent      REAL NOT NULL,
    label        TEXT NOT NULL,
    created_at   TEXT NOT NULL
) WITHOUT ROWID;

CREATE INDEX reader_bookmarks_work ON reader_bookmarks (work_id, profile_id);
CREATE INDEX reader_bookmarks_asset ON reader_bookmarks (asset_id);

CREATE TABLE reader_highlights (
    id            BLOB PRIMARY KEY,
    profile_id    BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    work_id       BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    asset_id      BLOB REFERENCES media_assets ON DELETE SET NULL,
    cfi_range     TEXT NOT NULL,
    percent       REAL NOT NULL,
    chapter_title TEXT NOT NULL,
    selected_text TEXT NOT NULL,
    note_text     TEXT,
    color         TEXT NOT NULL,
    created_at    TEXT NOT NULL
) WITHOUT ROWID;

CREATE INDEX reader_highlights_work ON reader_highlights (work_id, profile_id);
CREATE INDEX reader_highlights_asset ON reader_highlights (asset_id);
