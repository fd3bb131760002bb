CREATE TABLE profile_notice_dismissals (
    profile_id  BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    notice_key  TEXT NOT NULL,
    fingerprint TEXT NOT NULL, -- a JSON array of what it was about, so that it returns only for something new
    PRIMARY KEY (profile_id, notice_key)
) WITHOUT ROWID;
