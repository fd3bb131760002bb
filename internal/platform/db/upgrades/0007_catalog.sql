CREATE TABLE collections (
    search_key      INTEGER PRIMARY KEY,
    id              BLOB NOT NULL UNIQUE,
    collection_type TEXT NOT NULL CHECK (collection_type IN ('Series', 'Universe', 'Custom', 'Playlist')),
    media_type      TEXT,
    match_key       TEXT, -- by which a Series is found again: its QID, a provider's key or its folded name
    universe_qid    TEXT UNIQUE REFERENCES narrative_roots ON DELETE CASCADE, -- the record that a Universe presents
    title           TEXT NOT NULL,
    sort_title      TEXT NOT NULL,
    created_at      TEXT NOT NULL,
    updated_at      TEXT NOT NULL
);

CREATE UNIQUE INDEX collections_identity ON collections (media_type, match_key) WHERE match_key IS NOT NULL;
CREATE INDEX collections_by_title ON collections (collection_type, sort_title, id);

-- From title to duration_sec the columns are copies of canonical values, typed
-- and indexed so that a list never has to join them.
CREATE TABLE works (
    search_key     INTEGER PRIMARY KEY,
    id             BLOB NOT NULL UNIQUE,
    library_id     BLOB NOT NULL REFERENCES libraries,
    parent_id      BLOB REFERENCES works (id),
    work_type      TEXT NOT NULL,
    media_type     TEXT NOT NULL,
    match_key      TEXT NOT NULL, -- what its files call it, unique among its siblings
    collection_id  BLOB REFERENCES collections (id),
    series_names   TEXT, -- JSON: the keys and titles by which its sources know its Series, strongest first
    -- A person chose collection_id, or chose none.
    series_placement_locked INTEGER NOT NULL DEFAULT 0,
    wikidata_qid   TEXT,
    title          TEXT NOT NULL,
    sort_title     TEXT NOT NULL,
    sort_creator   TEXT, -- of an album or an audiobook alone
    original_title TEXT,
    alternate_titles TEXT, -- a JSON array
    creators       TEXT NOT NULL,    -- a JSON array of names
    edition_label  TEXT,
    year           INTEGER NOT NULL, -- its own or its parent's; 0 is unknown
    position       REAL,
    disc           INTEGER,
    ordinal_sort   REAL NOT NULL,
    rating_age     INTEGER NOT NULL, -- the higher of its own and its parent's; -1 is unrated
    duration_sec   REAL,
    artwork_id     BLOB, -- the preferred rows of entity_assets; NULL takes the parent's
    backdrop_id    BLOB,
    added_at       TEXT NOT NULL, -- when it, or its newest child, arrived
    created_at     TEXT NOT NULL,
    updated_at     TEXT NOT NULL,
    ready_at       TEXT, -- the only gate: NULL is on no shelf
    first_ready_at TEXT
);

CREATE UNIQUE INDEX works_top_level ON works (library_id, match_key) WHERE parent_id IS NULL;
CREATE UNIQUE INDEX works_children ON works (parent_id, match_key) WHERE parent_id IS NOT NULL;
CREATE INDEX works_in_series ON works (collection_id) WHERE collection_id IS NOT NULL;
CREATE INDEX works_by_qid ON works (wikidata_qid) WHERE wikidata_qid IS NOT NULL;

-- Library and rating lead, so a page costs the same for a profile that sees little.
CREATE INDEX works_by_title ON works (library_id, rating_age, work_type, sort_title, id) WHERE ready_at IS NOT NULL;
CREATE INDEX works_by_added ON works (library_id, rating_age, work_type, added_at, id) WHERE ready_at IS NOT NULL;
CREATE INDEX works_by_creator ON works (library_id, rating_age, work_type, sort_creator, sort_title, id)
    WHERE ready_at IS NOT NULL AND sort_creator IS NOT NULL;
-- An album's length is the sum of the tracks that its viewer sees.
CREATE INDEX works_tracks ON works (parent_id, rating_age, duration_sec) WHERE ready_at IS NOT NULL AND work_type = 'track';
CREATE INDEX works_by_year ON works (library_id, rating_age, work_type, year, id) WHERE ready_at IS NOT NULL;

-- The key of a title that a person has merged into another, so that its later files follow.
CREATE TABLE merged_work_keys (
    library_id BLOB NOT NULL REFERENCES libraries ON DELETE CASCADE,
    match_key  TEXT NOT NULL,
    work_id    BLOB REFERENCES works (id) ON DELETE CASCADE, -- NULL from a hand-back until a scan has made the title again
    edits      TEXT NOT NULL, -- JSON: its locked fields
    lent       TEXT NOT NULL, -- JSON: those of them that the other gained
    PRIMARY KEY (library_id, match_key)
) WITHOUT ROWID;

CREATE INDEX merged_work_keys_work ON merged_work_keys (work_id);

-- A Work's word that the Series of a weaker key is the one of its strongest.
CREATE TABLE series_aliases (
    media_type TEXT NOT NULL,
    alias_key  TEXT NOT NULL,
    series_key TEXT NOT NULL,
    title      TEXT NOT NULL,
    work_id    BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    PRIMARY KEY (media_type, alias_key, series_key, work_id)
) WITHOUT ROWID;

CREATE INDEX series_aliases_work ON series_aliases (work_id);

-- One version, format or extra of a Work. Its files play one after another.
CREATE TABLE editions (
    id         BLOB PRIMARY KEY,
    work_id    BLOB NOT NULL REFERENCES works (id),
    match_key  TEXT, -- what its files share; NULL when it is one file's alone
    title      TEXT,
    is_extra   INTEGER NOT NULL,
    sort_order INTEGER NOT NULL, -- the lowest is the one that plays unless another is chosen
    created_at TEXT NOT NULL,
    UNIQUE (work_id, match_key)
) WITHOUT ROWID;

CREATE TABLE media_assets (
    id              BLOB PRIMARY KEY,
    edition_id      BLOB NOT NULL REFERENCES editions,
    directory_id    BLOB NOT NULL REFERENCES library_directories,
    file_name       TEXT NOT NULL, -- in the file system's own bytes
    file_size_bytes INTEGER NOT NULL,
    modified_ns     INTEGER NOT NULL,
    sample_hash     INTEGER NOT NULL, -- of the size and a few blocks: enough to pair a move
    fingerprint     TEXT,             -- SHA-256, filled in later
    container       TEXT NOT NULL,
    part_order      INTEGER NOT NULL, -- within its edition
    part_title      TEXT,
    duration_sec    REAL,
    page_count      INTEGER,
    width_px        INTEGER,
    height_px       INTEGER,
    streams         TEXT, -- JSON
    replay_gain     TEXT, -- JSON
    ingested_at     TEXT NOT NULL,
    missing_since   TEXT,
    -- A person has said which Work it is, so it stays with its edition whatever a scan reads in it.
    placement_locked INTEGER NOT NULL DEFAULT 0,
    UNIQUE (directory_id, file_name)
) WITHOUT ROWID;

CREATE INDEX media_assets_edition ON media_assets (edition_id);
CREATE INDEX media_assets_sample ON media_assets (sample_hash);
CREATE INDEX media_assets_fingerprint ON media_assets (fingerprint) WHERE fingerprint IS NOT NULL;
CREATE INDEX media_assets_missing ON media_assets (missing_since) WHERE missing_since IS NOT NULL;

CREATE TABLE media_asset_chapters (
    asset_id      BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    chapter_index INTEGER NOT NULL,
    start_ms      INTEGER NOT NULL,
    title         TEXT NOT NULL,
    PRIMARY KEY (asset_id, chapter_index)
) WITHOUT ROWID;

-- Subtitles and lyrics: in a file beside the media, in its tags, or from a provider.
CREATE TABLE text_tracks (
    id               BLOB PRIMARY KEY,
    asset_id         BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    kind             TEXT NOT NULL CHECK (kind IN ('subtitles', 'lyrics')),
    provider         TEXT NOT NULL DEFAULT 'file',
    source_id        TEXT NOT NULL, -- the provider's id or the file's name; empty for lyrics in the tags
    language         TEXT,
    title            TEXT,
    forced           INTEGER NOT NULL,
    hearing_impaired INTEGER NOT NULL,
    UNIQUE (asset_id, provider, source_id)
) WITHOUT ROWID;

CREATE TABLE text_track_contents (
    text_track_id BLOB NOT NULL UNIQUE REFERENCES text_tracks ON DELETE CASCADE,
    contents      BLOB NOT NULL -- as the provider sent them
);

-- Every episode or track of a file that holds several. Its edition is the first one's.
CREATE TABLE media_asset_coverage (
    asset_id      BLOB NOT NULL REFERENCES media_assets ON DELETE CASCADE,
    work_id       BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    position      INTEGER NOT NULL,
    start_seconds REAL,
    end_seconds   REAL,
    source        TEXT NOT NULL CHECK (source IN ('filename', 'chapters', 'cue_sheet', 'manual', 'provider_runtime')),
    PRIMARY KEY (asset_id, work_id),
    UNIQUE (asset_id, position)
) WITHOUT ROWID;

CREATE INDEX media_asset_coverage_work ON media_asset_coverage (work_id);

-- Filter it by a bound work_id: SQLite cannot push a correlated one into a union.
CREATE VIEW work_owned_assets (work_id, edition_id, asset_id, is_covered) AS
    SELECT e.work_id, e.id, a.id, 0
    FROM editions e JOIN media_assets a ON a.edition_id = e.id
    UNION ALL
    SELECT c.work_id, a.edition_id, a.id, 1
    FROM media_asset_coverage c
    JOIN media_assets a ON a.id = c.asset_id
    JOIN editions e ON e.id = a.edition_id
    WHERE e.work_id <> c.work_id;

-- Files whose tags, sidecars and name do not say what they are.
CREATE TABLE unmatched_assets (
    asset_id           BLOB PRIMARY KEY REFERENCES media_assets ON DELETE CASCADE,
    reason             TEXT NOT NULL CHECK (reason IN ('no_identity', 'no_youtube_id')),
    first_unmatched_at TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE collection_items (
    collection_id BLOB NOT NULL REFERENCES collections (id) ON DELETE CASCADE,
    work_id       BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    sort_order    REAL NOT NULL,
    PRIMARY KEY (collection_id, sort_order, work_id)
) WITHOUT ROWID;

CREATE INDEX collection_items_work ON collection_items (work_id);

CREATE TABLE persons (
    search_key       INTEGER PRIMARY KEY,
    id               BLOB NOT NULL UNIQUE,
    match_key        TEXT NOT NULL UNIQUE, -- the same for spellings of one name; a namesake's ends in their QID
    name             TEXT NOT NULL,
    wikidata_qid     TEXT,
    description      TEXT,
    description_url  TEXT, -- the article that it is quoted from
    birth_date       TEXT, -- ISO 8601, to the year, month or day
    birth_place      TEXT,
    death_date       TEXT,
    death_place      TEXT,
    nationality      TEXT,
    artwork_id       BLOB, -- the portrait, a row of entity_assets
    last_enriched_at TEXT, -- when they were last looked for, whether found or not
    last_revision_id INTEGER
);

CREATE INDEX persons_names ON persons (id, name); -- a list's credits need no more
CREATE UNIQUE INDEX persons_by_qid ON persons (wikidata_qid) WHERE wikidata_qid IS NOT NULL;

-- A credit by a 'spelling' is the person's own. One by a pseudonym is another row of persons.
CREATE TABLE person_aliases (
    person_id  BLOB NOT NULL REFERENCES persons (id) ON DELETE CASCADE,
    alias_type TEXT NOT NULL CHECK (alias_type IN ('spelling', 'pseudonym', 'birth_name', 'wikidata_alias')),
    match_key  TEXT NOT NULL,
    alias      TEXT NOT NULL,
    PRIMARY KEY (person_id, alias_type, match_key)
) WITHOUT ROWID;

CREATE INDEX person_aliases_key ON person_aliases (match_key, alias_type);

CREATE TABLE person_groups (
    person_id BLOB NOT NULL REFERENCES persons (id) ON DELETE CASCADE,
    relation  TEXT NOT NULL CHECK (relation IN ('member_of', 'has_member')),
    other_qid TEXT NOT NULL,
    PRIMARY KEY (person_id, relation, other_qid)
) WITHOUT ROWID;

CREATE TABLE person_roles (
    work_id   BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    ordinal   INTEGER NOT NULL,
    person_id BLOB NOT NULL REFERENCES persons (id),
    role      TEXT NOT NULL,
    PRIMARY KEY (work_id, ordinal)
) WITHOUT ROWID;

CREATE INDEX person_roles_person ON person_roles (person_id, role);
