-- Built-in plugins have rows too, so that what belongs to any plugin can go with it by foreign key.
CREATE TABLE plugins (
    id                TEXT PRIMARY KEY,
    name              TEXT NOT NULL,
    manifest_json     TEXT NOT NULL,
    code_sha256       TEXT, -- names its file in the folder plugins; NULL for a built-in one
    sends_data        INTEGER NOT NULL, -- it may use the network
    state             TEXT NOT NULL DEFAULT 'off' CHECK (state IN ('off', 'on', 'needs_approval', 'needs_attention')),
    audience          TEXT NOT NULL DEFAULT 'administrators' CHECK (audience IN ('administrators', 'adults', 'everyone')),
    uses_vault        INTEGER NOT NULL DEFAULT 0,
    settings_json     TEXT NOT NULL DEFAULT '{}',
    sealed_settings   TEXT, -- JSON: its secret settings
    approved_hash     TEXT, -- of the statement that was last approved
    attention_cause   TEXT,
    attention_summary TEXT,
    installed_at      TEXT NOT NULL,
    updated_at        TEXT NOT NULL
) WITHOUT ROWID;

-- In the two tables below, plugin_id may also name a metadata source, as 'source:tmdb', which has no row in plugins.

-- library_id has no foreign key: were its row to go with the last library chosen, the plugin would have them all.
CREATE TABLE plugin_library_limits (
    plugin_id  TEXT NOT NULL,
    library_id BLOB NOT NULL,
    PRIMARY KEY (plugin_id, library_id)
) WITHOUT ROWID;

CREATE TABLE plugin_activity (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    occurred_at    TEXT NOT NULL,
    plugin_id      TEXT NOT NULL,
    plugin_version TEXT NOT NULL,
    kind           TEXT NOT NULL CHECK (kind IN ('run', 'failure', 'skipped', 'note')),
    reason         TEXT CHECK ((reason IS NOT NULL) = (kind IN ('failure', 'skipped'))),
    item_id        BLOB REFERENCES works (id) ON DELETE CASCADE, -- never one of the Vault's
    in_vault       INTEGER NOT NULL, -- it is, or may be, about the Vault
    items_changed  INTEGER NOT NULL,
    summary        TEXT NOT NULL,
    detail         TEXT NOT NULL
);

CREATE INDEX ix_plugin_activity_plugin ON plugin_activity (plugin_id, id DESC);
CREATE INDEX ix_plugin_activity_item ON plugin_activity (item_id) WHERE item_id IS NOT NULL;

CREATE TRIGGER trg_plugins_gone AFTER DELETE ON plugins BEGIN
    DELETE FROM plugin_library_limits WHERE plugin_id = old.id;
    DELETE FROM plugin_activity WHERE plugin_id = old.id;
END;
