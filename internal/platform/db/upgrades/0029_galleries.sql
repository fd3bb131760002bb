CREATE TABLE view_galleries (
    id               BLOB PRIMARY KEY,
    owner_profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    name             TEXT NOT NULL,
    description      TEXT NOT NULL,
    smart_rule_json  TEXT CHECK (smart_rule_json IS NULL OR json_valid(smart_rule_json)), -- NULL when its items are picked by hand
    cover_item_id    BLOB REFERENCES local_items (id) ON DELETE SET NULL,
    is_arranged      INTEGER NOT NULL, -- its items are shown by position, and not by date
    sort_order       INTEGER NOT NULL,
    created_at       TEXT NOT NULL,
    updated_at       TEXT NOT NULL
) WITHOUT ROWID;

CREATE INDEX view_galleries_owner ON view_galleries (owner_profile_id);
CREATE INDEX view_galleries_cover ON view_galleries (cover_item_id);

-- An item stays in the space of whoever added it.
CREATE TABLE view_gallery_items (
    gallery_id BLOB NOT NULL REFERENCES view_galleries ON DELETE CASCADE,
    item_id    BLOB NOT NULL REFERENCES local_items (id) ON DELETE CASCADE,
    position   INTEGER NOT NULL,
    added_at   TEXT NOT NULL,
    PRIMARY KEY (gallery_id, item_id)
) WITHOUT ROWID;

CREATE INDEX view_gallery_items_item ON view_gallery_items (item_id);

CREATE TABLE view_gallery_shares (
    gallery_id   BLOB NOT NULL REFERENCES view_galleries ON DELETE CASCADE,
    profile_id   BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    permission   TEXT NOT NULL CHECK (permission IN ('view', 'contribute')),
    show_details INTEGER NOT NULL,
    PRIMARY KEY (gallery_id, profile_id)
) WITHOUT ROWID;

CREATE INDEX view_gallery_shares_profile ON view_gallery_shares (profile_id);

CREATE TABLE view_public_links (
    id              BLOB PRIMARY KEY,
    gallery_id      BLOB NOT NULL REFERENCES view_galleries ON DELETE CASCADE,
    token_hash      TEXT NOT NULL UNIQUE,
    show_details    INTEGER NOT NULL,
    allow_downloads INTEGER NOT NULL,
    expires_at      TEXT NOT NULL,
    created_at      TEXT NOT NULL
) WITHOUT ROWID;

CREATE INDEX view_public_links_gallery ON view_public_links (gallery_id);

-- A Gallery, or a rule with a name. No item is named here, so View decides on every read what each person sees.
CREATE TABLE collection_view_sources (
    id              BLOB PRIMARY KEY,
    collection_id   BLOB NOT NULL REFERENCES collections (id) ON DELETE CASCADE,
    gallery_id      BLOB REFERENCES view_galleries ON DELETE CASCADE,
    name            TEXT,
    smart_rule_json TEXT,
    UNIQUE (collection_id, gallery_id),
    CHECK ((gallery_id IS NULL) <> (smart_rule_json IS NULL) AND (name IS NULL) = (smart_rule_json IS NULL))
) WITHOUT ROWID;

CREATE INDEX collection_view_sources_gallery ON collection_view_sources (gallery_id);
