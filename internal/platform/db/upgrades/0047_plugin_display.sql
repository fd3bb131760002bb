CREATE TABLE plugin_display_contributions (
    id            INTEGER PRIMARY KEY, -- new whenever it is shown again, so the lowest is the stalest
    plugin_id     TEXT NOT NULL REFERENCES plugins ON DELETE CASCADE,
    slot          TEXT NOT NULL CHECK (slot IN ('home_hero', 'home_hero_candidate', 'item_chip', 'item_section', 'tile_badge', 'settings_status')),
    subject_id    BLOB REFERENCES works (id) ON DELETE CASCADE CHECK ((subject_id IS NULL) = (slot = 'settings_status')),
    key           TEXT NOT NULL,
    title         TEXT NOT NULL,
    text          TEXT NOT NULL,
    icon          TEXT NOT NULL,
    strength      INTEGER NOT NULL,
    from_local_ai INTEGER NOT NULL,
    updated_at    TEXT NOT NULL
);

CREATE UNIQUE INDEX plugin_display_identity ON plugin_display_contributions (plugin_id, slot, coalesce(subject_id, x''), key);
CREATE INDEX plugin_display_by_subject ON plugin_display_contributions (subject_id, slot);
CREATE INDEX plugin_display_by_strength ON plugin_display_contributions (plugin_id, slot, strength);

-- A row is a plugin whose Home slides the profile has switched off.
CREATE TABLE profile_hero_plugin_switches (
    profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    plugin_id  TEXT NOT NULL REFERENCES plugins ON DELETE CASCADE,
    updated_at TEXT NOT NULL,
    PRIMARY KEY (profile_id, plugin_id)
) WITHOUT ROWID;

CREATE INDEX profile_hero_plugin_switches_plugin ON profile_hero_plugin_switches (plugin_id);

-- A plugin's claim that waits for a curator, or that one has declined.
CREATE TABLE plugin_suggestions (
    id            BLOB PRIMARY KEY,
    plugin_id     TEXT NOT NULL REFERENCES plugins ON DELETE CASCADE,
    work_id       BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    field_key     TEXT NOT NULL,
    values_json   TEXT NOT NULL,
    confidence    REAL NOT NULL,
    source        TEXT NOT NULL,
    url           TEXT NOT NULL,
    from_local_ai INTEGER NOT NULL,
    declined_at   TEXT
) WITHOUT ROWID;

CREATE INDEX plugin_suggestions_work ON plugin_suggestions (work_id);
CREATE INDEX plugin_suggestions_plugin ON plugin_suggestions (plugin_id, declined_at);
CREATE INDEX plugin_suggestions_waiting ON plugin_suggestions (id) WHERE declined_at IS NULL;

-- Holds only plugins' claims, which are found by their source when one is removed.
CREATE INDEX metadata_claims_of_plugins ON metadata_claims (source_id) WHERE source_id > 'plugin:' AND source_id < 'plugin;';

-- An address that an administrator has approved for one Universe's lore.
CREATE TABLE plugin_lore_sources (
    id           BLOB PRIMARY KEY,
    universe_qid TEXT NOT NULL REFERENCES narrative_roots ON DELETE CASCADE,
    plugin_id    TEXT REFERENCES plugins ON DELETE SET NULL,
    plugin_name  TEXT NOT NULL,
    kept_for     TEXT, -- the audience that its plugin had, once that has been removed
    address      TEXT NOT NULL,
    UNIQUE (universe_qid, plugin_id, address)
) WITHOUT ROWID;

CREATE INDEX plugin_lore_sources_plugin ON plugin_lore_sources (plugin_id);

-- How the last reading of a source went, and what the last good one said of the source itself.
CREATE TABLE plugin_lore_readings (
    source_id    BLOB PRIMARY KEY REFERENCES plugin_lore_sources ON DELETE CASCADE,
    problem      TEXT,
    refreshed_at TEXT,
    works_digest TEXT, -- of the titles that it was asked about
    name         TEXT,
    url          TEXT,
    licence      TEXT,
    licence_url  TEXT
) WITHOUT ROWID;

CREATE TABLE plugin_lore_entities (
    id             BLOB PRIMARY KEY,
    source_id      BLOB NOT NULL REFERENCES plugin_lore_sources ON DELETE CASCADE,
    key            TEXT NOT NULL,
    entity_type    TEXT NOT NULL CHECK (entity_type IN ('character', 'place', 'group', 'event', 'object')),
    name           TEXT NOT NULL,
    description    TEXT NOT NULL,
    url            TEXT NOT NULL,
    relations_json TEXT NOT NULL, -- each with a type, and the key of another of the source's entities
    UNIQUE (source_id, key)
);

CREATE TABLE plugin_lore_appearances (
    work_id        BLOB NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    entity_id      BLOB NOT NULL REFERENCES plugin_lore_entities ON DELETE CASCADE,
    anchor_percent REAL,
    anchor_season  INTEGER,
    anchor_episode INTEGER,
    is_spoiler     INTEGER NOT NULL,
    PRIMARY KEY (work_id, entity_id)
) WITHOUT ROWID;

CREATE INDEX plugin_lore_appearances_entity ON plugin_lore_appearances (entity_id);
