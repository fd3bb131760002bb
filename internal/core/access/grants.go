package access

import (
	"cmp"
	"time"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// ordinaryLibraries selects those that a transaction sees, but for the Vault's, which have their own door.
const ordinaryLibraries = `SELECT id FROM libraries WHERE id NOT IN (SELECT library_id FROM main.vault_libraries)`

// HideLibraries says which of the libraries that tx sees are hidden from a profile. The others stay as they are.
func HideLibraries(tx *db.Tx, profile db.ID, hidden []db.ID) error {
	known, err := db.Column[db.ID](tx.Query(ordinaryLibraries))
	if err != nil || !holdsAll(known, hidden) {
		return cmp.Or(err, problem.Invalid("One of those is not a library that can be hidden."))
	}
	tx.Exec(`DELETE FROM profile_library_hidden WHERE profile_id = ? AND library_id IN (`+ordinaryLibraries+`)`, profile)
	for _, id := range hidden {
		tx.Exec(`INSERT OR IGNORE INTO profile_library_hidden VALUES (?, ?, ?)`, profile, id, tx.Now)
	}
	return nil
}

// HideWhatIsHidden hides from a profile the libraries that are hidden from the Viewer, in areas that the profile has yet to be given.
func (v *Viewer) HideWhatIsHidden(tx *db.Tx, profile db.ID) {
	tx.Exec(`
		INSERT OR IGNORE INTO profile_library_hidden
		SELECT ?1, l.id, ?3 FROM profile_library_hidden h JOIN main.libraries l ON l.id = h.library_id
		WHERE h.profile_id = ?2 AND l.area NOT IN (SELECT feature_id FROM profile_feature_grants WHERE profile_id = ?1)`, profile, v.Profile.ID, tx.Now)
}

// SelectAudience keeps a library that tx sees to some profiles, or opens it to all.
func SelectAudience(tx *db.Tx, id db.ID, selected bool, profiles []db.ID) error {
	if err := tx.Query(ordinaryLibraries+` AND id = ?`, id).Scan(&id); err != nil {
		return err
	}
	library.SetSelected(tx, id, selected)
	tx.Exec(`DELETE FROM library_profile_grants WHERE library_id = ?`, id)
	for _, profile := range profiles {
		if _, err := KnownMember(tx, profile); err != nil {
			return problem.Invalid("One of those people is no longer here.")
		}
		tx.Exec(`INSERT OR IGNORE INTO library_profile_grants SELECT ?, ?, ? WHERE ?`, id, profile, tx.Now, selected)
	}
	return nil
}

// SetAdminPIN has a profile's PIN guard its administering, unless mode is "off", and locks every session. It reports whether it does.
func SetAdminPIN(tx *db.Tx, profile db.ID, mode string, minutes int) bool {
	tx.Exec(`DELETE FROM profile_admin_protections WHERE profile_id = ?`, profile)
	return tx.Exec(`INSERT INTO profile_admin_protections SELECT ?1, ?2, ?3 WHERE ?2 <> 'off'`, profile, mode, minutes) > 0
}

// UnlockAdmin lets the Viewer's session administer until a time or, if that is zero, until it changes profile.
func (v *Viewer) UnlockAdmin(tx *db.Tx, until time.Time) {
	tx.Exec(`INSERT OR REPLACE INTO profile_admin_unlocks SELECT id, active_profile_id, ? FROM auth_sessions WHERE id = ? AND active_profile_id = ?`,
		until, v.Session.ID, v.Profile.ID)
}

// LockAdmin undoes UnlockAdmin.
func (v *Viewer) LockAdmin(tx *db.Tx) {
	tx.Exec(`DELETE FROM profile_admin_unlocks WHERE session_id = ?`, v.Session.ID)
}
