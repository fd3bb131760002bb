-- Every digest by which KOReader may know a file. None is dropped when the file changes, since an e-reader keeps its copy.
CREATE TABLE ereader_documents (
    document    TEXT NOT NULL, -- an MD5 in hex
    asset_id    BLOB REFERENCES media_assets,
    work_id     BLOB REFERENCES works (id) ON DELETE CASCADE, -- in place of a file that is gone
    container   TEXT NOT NULL,
    file_name   TEXT,    -- for a digest of the name: the name in the library that it was made from
    modified_ns INTEGER, -- for a digest of the contents: the file's, when it was last found to fit
    UNIQUE (document, asset_id),
    CHECK ((asset_id IS NULL) <> (work_id IS NULL))
);

CREATE INDEX ereader_documents_asset ON ereader_documents (asset_id);
CREATE INDEX ereader_documents_work ON ereader_documents (work_id) WHERE work_id IS NOT NULL;

CREATE TRIGGER ereader_documents_outlive_file BEFORE DELETE ON media_assets BEGIN
    UPDATE ereader_documents SET asset_id = NULL, work_id = (SELECT work_id FROM editions WHERE id = OLD.edition_id)
    WHERE asset_id = OLD.id;
END;

-- What each e-reader last sent of each document, in the library or not.
CREATE TABLE ereader_places (
    profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    document   TEXT NOT NULL,
    device_id  TEXT NOT NULL,
    device     TEXT NOT NULL,
    position   TEXT NOT NULL, -- an XPointer or a page number
    share      REAL NOT NULL CHECK (share BETWEEN 0 AND 1),
    saved_as   TEXT NOT NULL, -- what that became in user_states; empty if no title was matched
    updated_at TEXT NOT NULL,
    PRIMARY KEY (profile_id, document, device_id)
) WITHOUT ROWID;

CREATE INDEX ereader_places_recent ON ereader_places (profile_id, updated_at);
