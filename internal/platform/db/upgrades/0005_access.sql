CREATE TABLE profile_library_hidden (
    profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    library_id BLOB NOT NULL REFERENCES libraries ON DELETE CASCADE,
    created_at TEXT NOT NULL,
    PRIMARY KEY (profile_id, library_id)
) WITHOUT ROWID;

-- Who sees a library whose access_mode is 'selected'.
CREATE TABLE library_profile_grants (
    library_id BLOB NOT NULL REFERENCES libraries ON DELETE CASCADE,
    profile_id BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    created_at TEXT NOT NULL,
    PRIMARY KEY (library_id, profile_id)
) WITHOUT ROWID;

CREATE TABLE auth_sessions (
    id                    BLOB PRIMARY KEY,
    account_id            BLOB NOT NULL REFERENCES accounts ON DELETE CASCADE,
    active_profile_id     BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE,
    token_hash            TEXT NOT NULL UNIQUE,
    authentication_method TEXT NOT NULL,
    issued_ingress        TEXT NOT NULL CHECK (issued_ingress IN ('this_computer', 'home_network', 'remote')),
    device_name           TEXT NOT NULL,
    profile_pending       INTEGER NOT NULL, -- nobody has yet been picked
    entered_by_pin        INTEGER NOT NULL DEFAULT 0,
    authenticated_at      TEXT,             -- the last proof of who it is; NULL once handed to another profile
    created_at            TEXT NOT NULL,
    first_used_at         TEXT,
    last_seen_at          TEXT NOT NULL,
    expires_at            TEXT NOT NULL,
    revoked_at            TEXT,
    revoked_reason        TEXT
) WITHOUT ROWID;

CREATE INDEX auth_sessions_account ON auth_sessions (account_id);

-- Administrators who are asked for their PIN before they administer. It goes with the PIN.
CREATE TABLE profile_admin_protections (
    profile_id     BLOB PRIMARY KEY REFERENCES profile_credentials ON DELETE CASCADE,
    unlock_mode    TEXT NOT NULL CHECK (unlock_mode IN ('fixed_duration', 'until_profile_switch', 'lock_on_leave')),
    unlock_minutes INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE profile_admin_unlocks (
    session_id BLOB PRIMARY KEY REFERENCES auth_sessions ON DELETE CASCADE,
    profile_id BLOB NOT NULL REFERENCES profile_admin_protections ON DELETE CASCADE,
    expires_at TEXT -- NULL is never
) WITHOUT ROWID;

-- Who may open the Vault. A profile with no row may not.
CREATE TABLE profile_nsfw_settings (
    profile_id        BLOB PRIMARY KEY REFERENCES profiles ON DELETE CASCADE,
    access_mode       TEXT NOT NULL CHECK (access_mode IN ('pin', 'allowed')),
    idle_lock_minutes INTEGER NOT NULL CHECK (idle_lock_minutes IN (5, 15, 30, 60) OR (idle_lock_minutes = 0 AND access_mode = 'allowed'))
) WITHOUT ROWID;

-- Sessions in which the Vault is open.
CREATE TABLE nsfw_session_unlocks (
    session_id  BLOB PRIMARY KEY REFERENCES auth_sessions ON DELETE CASCADE,
    profile_id  BLOB NOT NULL REFERENCES profile_nsfw_settings ON DELETE CASCADE,
    unlocked_at TEXT NOT NULL,
    expires_at  TEXT -- NULL is never
) WITHOUT ROWID;

CREATE TRIGGER switching_profile_locks AFTER UPDATE OF active_profile_id ON auth_sessions BEGIN
    DELETE FROM profile_admin_unlocks WHERE session_id = new.id;
    DELETE FROM nsfw_session_unlocks WHERE session_id = new.id;
END;

CREATE TRIGGER changing_pin_locks AFTER UPDATE OF secret_hash ON profile_credentials BEGIN
    DELETE FROM profile_admin_unlocks WHERE profile_id = new.profile_id;
    DELETE FROM nsfw_session_unlocks WHERE profile_id = new.profile_id;
END;

CREATE TRIGGER setting_pin_locks AFTER INSERT ON profile_credentials BEGIN
    DELETE FROM nsfw_session_unlocks WHERE profile_id = new.profile_id;
END;

CREATE TRIGGER removing_pin_locks AFTER DELETE ON profile_credentials BEGIN
    DELETE FROM nsfw_session_unlocks WHERE profile_id = old.profile_id;
    DELETE FROM profile_nsfw_settings WHERE profile_id = old.profile_id AND access_mode = 'pin';
END;

CREATE TRIGGER changing_vault_mode_locks AFTER UPDATE ON profile_nsfw_settings BEGIN
    DELETE FROM nsfw_session_unlocks WHERE profile_id = new.profile_id;
    SELECT raise(ABORT, 'the Vault mode needs a PIN')
    WHERE new.access_mode = 'pin' AND new.profile_id NOT IN (SELECT profile_id FROM profile_credentials);
END;

CREATE TRIGGER changing_role_locks AFTER UPDATE OF role, content_limit ON profiles
WHEN new.role <> old.role OR new.content_limit IS NOT old.content_limit BEGIN
    DELETE FROM nsfw_session_unlocks WHERE profile_id = new.id;
    DELETE FROM profile_nsfw_settings WHERE profile_id = new.id AND (new.role = 'RestrictedProfile' OR new.content_limit IS NOT NULL);
END;

CREATE TRIGGER vault_is_for_adults BEFORE INSERT ON profile_nsfw_settings BEGIN
    SELECT raise(ABORT, 'a limited profile cannot have a Vault mode')
    FROM profiles WHERE id = new.profile_id AND (role = 'RestrictedProfile' OR content_limit IS NOT NULL);
    SELECT raise(ABORT, 'the Vault mode needs a PIN')
    WHERE new.access_mode = 'pin' AND new.profile_id NOT IN (SELECT profile_id FROM profile_credentials);
END;

CREATE TABLE api_keys (
    id           BLOB PRIMARY KEY,
    profile_id   BLOB NOT NULL REFERENCES profiles ON DELETE CASCADE, -- it acts as this profile
    key_hash     TEXT NOT NULL UNIQUE,
    label        TEXT NOT NULL,
    role         TEXT NOT NULL CHECK (role IN ('administrator', 'curator', 'consumer')),
    created_at   TEXT NOT NULL,
    last_used_at TEXT,
    revoked_at   TEXT
) WITHOUT ROWID;

CREATE TRIGGER keys_go_with_account AFTER DELETE ON accounts BEGIN
    UPDATE api_keys SET revoked_at = strftime('%Y-%m-%dT%H:%M:%fZ') WHERE profile_id = old.profile_id AND revoked_at IS NULL;
END;
