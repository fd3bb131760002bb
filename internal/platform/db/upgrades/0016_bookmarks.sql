-- For videos too. Seconds are counted as in user_states, and asset_id names the edition.
CREATE TABLE audiobook_bookmarks (
    id               BLOB PRIMARY KEY,
    profile_id       BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    work_id          BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    asset_id         BLOB REFERENCES media_assets ON DELETE SET NULL,
    position_seconds REAL NOT NULL,
    end_seconds      REAL CHECK (end_seconds > position_seconds),
    chapter_title    TEXT,
    note             TEXT NOT NULL,
    description      TEXT NOT NULL,
    is_global        INTEGER NOT NULL,
    created_at       TEXT NOT NULL
) WITHOUT ROWID;

CREATE INDEX audiobook_bookmarks_work ON audiobook_bookmarks (work_id);
CREATE INDEX audiobook_bookmarks_asset ON audiobook_bookmarks (asset_id);

CREATE TABLE bookmark_packs (
    id                          BLOB PRIMARY KEY,
    profile_id                  BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    work_id                     BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    asset_id                    BLOB REFERENCES media_assets ON DELETE SET NULL,
    name                        TEXT NOT NULL,
    author                      TEXT,
    content_hash                TEXT NOT NULL,
    source_running_time_seconds REAL,
    source_edition              TEXT,
    is_aligned                  INTEGER NOT NULL,
    is_enabled                  INTEGER NOT NULL,
    imported_at                 TEXT NOT NULL,
    UNIQUE (work_id, profile_id, content_hash)
) WITHOUT ROWID;

CREATE INDEX bookmark_packs_asset ON bookmark_packs (asset_id);

CREATE TABLE bookmark_pack_items (
    id               BLOB PRIMARY KEY,
    pack_id          BLOB NOT NULL REFERENCES bookmark_packs ON DELETE CASCADE,
    position_seconds REAL NOT NULL,
    end_seconds      REAL,
    chapter_title    TEXT,
    note             TEXT NOT NULL,
    description      TEXT NOT NULL
) WITHOUT ROWID;

CREATE INDEX bookmark_pack_items_pack ON bookmark_pack_items (pack_id);
