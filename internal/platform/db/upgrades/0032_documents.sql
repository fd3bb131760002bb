-- A tag, a correspondent or a document type. Each space has its own, so that making or renaming one tells nothing of anyone else's.
-- A tag that only came with a file has no row here.
CREATE TABLE doc_names (
    id                    BLOB PRIMARY KEY,
    space_id              BLOB NOT NULL REFERENCES view_spaces ON DELETE CASCADE,
    kind                  TEXT NOT NULL CHECK (kind IN ('tag', 'correspondent', 'document_type')),
    name                  TEXT NOT NULL,
    match_key             TEXT NOT NULL, -- the same in any letter case
    color                 TEXT,
    created_by_profile_id BLOB REFERENCES profiles ON DELETE SET NULL,
    created_at            TEXT NOT NULL,
    UNIQUE (space_id, kind, match_key)
) WITHOUT ROWID;

-- Each set_by is 'person' or 'rule'. It stays 'person' for a value that was cleared, so that no rule fills it again.
CREATE TABLE doc_item_details (
    item_id              BLOB PRIMARY KEY REFERENCES local_items (id) ON DELETE CASCADE,
    space_id             BLOB NOT NULL, -- the item's, so that the indexes can lead with it
    filing_state         TEXT NOT NULL DEFAULT 'inbox' CHECK (filing_state IN ('inbox', 'filed')),
    document_date        TEXT NOT NULL DEFAULT '', -- a day, in no time zone
    correspondent_id     BLOB REFERENCES doc_names ON DELETE SET NULL,
    doc_type_id          BLOB REFERENCES doc_names ON DELETE SET NULL,
    archive_number       TEXT NOT NULL DEFAULT '',
    notes                TEXT NOT NULL DEFAULT '',
    filing_set_by        TEXT,
    date_set_by          TEXT,
    correspondent_set_by TEXT,
    doc_type_set_by      TEXT,
    title_key            TEXT NOT NULL DEFAULT '',
    correspondent_key    TEXT NOT NULL DEFAULT '~' -- which sorts after any name's
) WITHOUT ROWID;

-- One for each order. Each holds what lists are filtered by, so a rare value costs no look at the table.
CREATE INDEX doc_item_details_by_added ON doc_item_details (space_id, item_id, filing_state, correspondent_id, doc_type_id, document_date);
CREATE INDEX doc_item_details_by_document_date ON doc_item_details (space_id, document_date, item_id, filing_state, correspondent_id, doc_type_id);
CREATE INDEX doc_item_details_by_title ON doc_item_details (space_id, title_key, item_id, filing_state, correspondent_id, doc_type_id, document_date);
CREATE INDEX doc_item_details_by_correspondent ON doc_item_details (space_id, correspondent_key, item_id, filing_state, correspondent_id, doc_type_id, document_date);
CREATE INDEX doc_item_details_correspondent ON doc_item_details (correspondent_id) WHERE correspondent_id IS NOT NULL;
CREATE INDEX doc_item_details_type ON doc_item_details (doc_type_id) WHERE doc_type_id IS NOT NULL;
CREATE INDEX doc_item_details_archive_number ON doc_item_details (space_id, CAST(archive_number AS INTEGER)) WHERE archive_number <> '';

CREATE TRIGGER title_key_follows_item AFTER UPDATE OF title, primary_file_name ON local_items WHEN new.content_kind = 'documents' BEGIN
    UPDATE doc_item_details SET title_key = substr(folded(coalesce(nullif(new.title, ''), new.primary_file_name)), 1, 200) WHERE item_id = new.id;
END;

CREATE TABLE doc_field_definitions (
    id                    BLOB PRIMARY KEY,
    space_id              BLOB NOT NULL REFERENCES view_spaces ON DELETE CASCADE,
    name                  TEXT NOT NULL,
    match_key             TEXT NOT NULL,
    kind                  TEXT NOT NULL CHECK (kind IN ('text', 'number', 'date', 'money', 'bool', 'choice')),
    choices_json          TEXT NOT NULL CHECK (json_valid(choices_json)),
    created_by_profile_id BLOB REFERENCES profiles ON DELETE SET NULL,
    created_at            TEXT NOT NULL,
    UNIQUE (space_id, match_key)
) WITHOUT ROWID;

CREATE TABLE doc_field_values (
    item_id  BLOB NOT NULL REFERENCES local_items (id) ON DELETE CASCADE,
    field_id BLOB NOT NULL REFERENCES doc_field_definitions ON DELETE CASCADE,
    value    TEXT NOT NULL, -- in its kind's one written form, so money is exact; empty where a person cleared it
    currency TEXT NOT NULL,
    set_by   TEXT NOT NULL CHECK (set_by IN ('person', 'rule')),
    PRIMARY KEY (item_id, field_id)
) WITHOUT ROWID;

CREATE INDEX doc_field_values_field ON doc_field_values (field_id);

CREATE TABLE doc_rules (
    id                  BLOB PRIMARY KEY,
    owner_profile_id    BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    space_id            BLOB NOT NULL REFERENCES view_spaces ON DELETE CASCADE,
    name                TEXT NOT NULL,
    enabled             INTEGER NOT NULL,
    match_mode          TEXT NOT NULL CHECK (match_mode IN ('all', 'any')),
    conditions_json     TEXT NOT NULL CHECK (json_valid(conditions_json)),
    files_automatically INTEGER NOT NULL,
    sort_order          INTEGER NOT NULL,
    created_at          TEXT NOT NULL,
    updated_at          TEXT NOT NULL
) WITHOUT ROWID;

CREATE INDEX doc_rules_space ON doc_rules (space_id, sort_order);

CREATE TABLE doc_rule_actions (
    rule_id  BLOB NOT NULL REFERENCES doc_rules ON DELETE CASCADE,
    position INTEGER NOT NULL,
    kind     TEXT NOT NULL CHECK (kind IN ('add_tag', 'set_correspondent', 'set_document_type', 'set_field', 'set_date_from_text')),
    name_id  BLOB REFERENCES doc_names ON DELETE CASCADE,
    field_id BLOB REFERENCES doc_field_definitions ON DELETE CASCADE,
    value    TEXT NOT NULL,
    currency TEXT NOT NULL,
    PRIMARY KEY (rule_id, position)
) WITHOUT ROWID;

CREATE INDEX doc_rule_actions_name ON doc_rule_actions (name_id);
CREATE INDEX doc_rule_actions_field ON doc_rule_actions (field_id);

CREATE TABLE doc_saved_views (
    id               BLOB PRIMARY KEY,
    owner_profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    space_id         BLOB NOT NULL REFERENCES view_spaces ON DELETE CASCADE,
    name             TEXT NOT NULL,
    smart_rule_json  TEXT NOT NULL CHECK (json_valid(smart_rule_json)),
    created_at       TEXT NOT NULL
) WITHOUT ROWID;

CREATE INDEX doc_saved_views_space ON doc_saved_views (space_id);

CREATE TABLE doc_preferences (
    profile_id     BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE,
    documents_sort TEXT NOT NULL CHECK (documents_sort IN ('added', 'document_date', 'title', 'correspondent'))
) WITHOUT ROWID;

-- A household with no row has the language and country of the lookup settings.
CREATE TABLE household_locales (
    household_id BLOB PRIMARY KEY REFERENCES households ON DELETE CASCADE,
    locale       TEXT NOT NULL
) WITHOUT ROWID;
