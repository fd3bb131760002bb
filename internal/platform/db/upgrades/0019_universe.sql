-- Every QID here may instead be 'local:' and a name of our own, for what was made
-- by hand or by a lore file. A source is 'wikidata', 'person', or 'lore:' and the file's Universe.

CREATE TABLE narrative_roots (
    qid                  TEXT PRIMARY KEY,
    label                TEXT NOT NULL,
    description          TEXT,
    level                TEXT NOT NULL CHECK (level IN ('Universe', 'Franchise', 'Series', 'Standalone')),
    parent_qid           TEXT,
    source_provider      TEXT NOT NULL,
    wikidata_revision_id INTEGER,
    refreshed_at         TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE narrative_root_user_overrides (
    qid         TEXT PRIMARY KEY REFERENCES narrative_roots ON DELETE CASCADE,
    label       TEXT,
    description TEXT
) WITHOUT ROWID;

-- Which story a Work tells, by the word of one source. Its formats share a work_qid.
CREATE TABLE work_stories (
    work_id         BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    source_provider TEXT NOT NULL,
    work_qid        TEXT NOT NULL,
    root_qid        TEXT,
    root_step       INTEGER NOT NULL, -- the step of the identity rule that gave the root; lower is stronger
    based_on        TEXT NOT NULL,    -- a JSON array of the work_qids that it adapts
    PRIMARY KEY (work_id, source_provider, work_qid)
) WITHOUT ROWID;

CREATE INDEX work_stories_qid ON work_stories (work_qid);

-- A person's choice of Universe for a Work. NULL keeps it out of any.
CREATE TABLE universe_placements (
    work_id      BLOB PRIMARY KEY REFERENCES works (id) ON DELETE CASCADE,
    universe_qid TEXT REFERENCES narrative_roots ON DELETE CASCADE
) WITHOUT ROWID;

CREATE INDEX universe_placements_root ON universe_placements (universe_qid);

-- One row for a pair. For 'adaptation', work_id adapts other_work_id; 'none' is a person's word that they are unrelated.
CREATE TABLE work_links (
    work_id       BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    other_work_id BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    link_type     TEXT NOT NULL CHECK (link_type IN ('same_story', 'adaptation', 'none')),
    source        TEXT NOT NULL CHECK (source IN ('tags', 'wikidata', 'lore', 'person')),
    is_locked     INTEGER NOT NULL,
    PRIMARY KEY (work_id, other_work_id)
) WITHOUT ROWID;

CREATE INDEX work_links_other ON work_links (other_work_id);

CREATE TABLE fictional_entities (
    id                   BLOB PRIMARY KEY,
    wikidata_qid         TEXT NOT NULL UNIQUE,
    entity_sub_type      TEXT NOT NULL CHECK (entity_sub_type IN ('Character', 'Location', 'Organization', 'Event', 'Object')),
    label                TEXT NOT NULL,
    description          TEXT,
    narrative_time       TEXT, -- when an event happens, in the story's own words
    narrative_time_index REAL, -- and what orders it
    source_provider      TEXT NOT NULL,
    wikidata_revision_id INTEGER,
    refreshed_at         TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE fictional_entity_user_overrides (
    entity_id   BLOB PRIMARY KEY REFERENCES fictional_entities ON DELETE CASCADE,
    label       TEXT,
    description TEXT
) WITHOUT ROWID;

CREATE TABLE fictional_entity_work_links (
    entity_id            BLOB NOT NULL REFERENCES fictional_entities ON DELETE CASCADE,
    work_qid             TEXT NOT NULL,
    source_provider      TEXT NOT NULL,
    appearance_role      TEXT,
    -- Where it is first met: so far through the title, or in an episode of the show.
    anchor_percent       REAL,
    anchor_season        INTEGER,
    anchor_episode       INTEGER,
    spoiler_for_work_qid TEXT,
    is_supplemental      INTEGER NOT NULL, -- not in the title itself, but related to someone who is
    PRIMARY KEY (work_qid, entity_id, source_provider)
) WITHOUT ROWID;

CREATE INDEX fictional_entity_work_links_entity ON fictional_entity_work_links (entity_id);

CREATE TABLE character_performer_links (
    character_id    BLOB NOT NULL REFERENCES fictional_entities ON DELETE CASCADE,
    work_qid        TEXT NOT NULL,
    source_provider TEXT NOT NULL,
    performer_name  TEXT NOT NULL,
    performer_key   TEXT NOT NULL, -- as persons.match_key
    performer_qid   TEXT,
    era_qualifier   TEXT,
    PRIMARY KEY (work_qid, character_id, source_provider, performer_key)
) WITHOUT ROWID;

CREATE INDEX character_performer_links_character ON character_performer_links (character_id);

-- Read it as "the subject's father is the object".
CREATE TABLE entity_relationships (
    statement_key        TEXT PRIMARY KEY,
    subject_qid          TEXT NOT NULL REFERENCES fictional_entities (wikidata_qid) ON DELETE CASCADE,
    relationship_type    TEXT NOT NULL,
    object_qid           TEXT NOT NULL,
    context_work_qid     TEXT,
    spoiler_for_work_qid TEXT,
    start_time           TEXT,
    end_time             TEXT,
    narrative_time       TEXT,
    source_provider      TEXT NOT NULL
) WITHOUT ROWID;

CREATE INDEX entity_relationships_subject ON entity_relationships (subject_qid);

CREATE TABLE profile_spoiler_settings (
    profile_id BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE,
    boundary   TEXT NOT NULL CHECK (boundary IN ('up_to_progress', 'everything'))
) WITHOUT ROWID;

CREATE TABLE lore_files (
    directory_id BLOB NOT NULL REFERENCES library_directories ON DELETE CASCADE,
    file_name    TEXT NOT NULL,
    contents     BLOB NOT NULL, -- as last read without fault
    UNIQUE (directory_id, file_name)
);
