-- Where each picture comes from. Its sized copies are files named after its id.
CREATE TABLE entity_assets (
    id            BLOB PRIMARY KEY,
    entity_id     BLOB NOT NULL,
    asset_type    TEXT NOT NULL CHECK (asset_type IN ('CoverArt', 'Background')),
    source        TEXT NOT NULL CHECK (source IN ('folder', 'embedded', 'frame', 'generated')),
    origin_id     BLOB, -- the file or directory that offered it, as for claims
    -- The picture, or the file that holds it, and a digest of its size and time.
    folder_id     BLOB REFERENCES library_folders ON DELETE CASCADE,
    source_path   TEXT,
    source_stamp  INTEGER,
    -- Of its small copy, measured when first asked for.
    width_px      INTEGER,
    height_px     INTEGER,
    primary_hex   TEXT,
    secondary_hex TEXT,
    accent_hex    TEXT
) WITHOUT ROWID;

CREATE INDEX entity_assets_entity ON entity_assets (entity_id);

CREATE TRIGGER artwork_goes_with_work AFTER DELETE ON works BEGIN
    DELETE FROM entity_assets WHERE entity_id = old.id;
END;
