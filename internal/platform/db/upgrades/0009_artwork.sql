-- Where each picture comes from. Its sized copies are files named after its id.
CREATE TABLE entity_assets (
    id            BLOB PRIMARY KEY,
    entity_id     BLOB NOT NULL,
    asset_type    TEXT NOT NULL CHECK (asset_type IN ('CoverArt', 'Background', 'Headshot')),
    source        TEXT NOT NULL CHECK (source IN ('upload', 'folder', 'embedded', 'provider', 'frame', 'generated')),
    origin_id     BLOB, -- the file or directory that offered it, as for claims
    -- The picture, or the file that holds it, and a digest of its size and time.
    folder_id     BLOB REFERENCES library_folders ON DELETE CASCADE,
    source_path   TEXT,
    source_stamp  INTEGER,
    -- An upload's or a provider's picture is kept in the data folder, under its SHA-256 as source_path.
    provider_id   TEXT,
    source_url    TEXT,
    credit        TEXT, -- its author and licence, where they must be shown
    credit_url    TEXT,
    is_user_override INTEGER NOT NULL DEFAULT 0,
    -- Of its small copy, measured when first asked for.
    width_px      INTEGER,
    height_px     INTEGER,
    primary_hex   TEXT,
    secondary_hex TEXT,
    accent_hex    TEXT
) WITHOUT ROWID;

CREATE INDEX entity_assets_entity ON entity_assets (entity_id);

CREATE INDEX entity_assets_kept ON entity_assets (source_path) WHERE source IN ('upload', 'provider');

CREATE TRIGGER artwork_goes_with_person AFTER DELETE ON persons BEGIN
    DELETE FROM entity_assets WHERE entity_id = old.id;
END;

CREATE TRIGGER artwork_goes_with_work AFTER DELETE ON works BEGIN
    DELETE FROM entity_assets WHERE entity_id = old.id;
END;
