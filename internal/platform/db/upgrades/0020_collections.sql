CREATE TABLE custom_collections (
    collection_id BLOB PRIMARY KEY REFERENCES collections (id) ON DELETE CASCADE,
    description   TEXT NOT NULL,
    rule          TEXT -- JSON; NULL when its titles are picked by hand
) WITHOUT ROWID;
