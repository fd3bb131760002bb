package access

import (
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// shutToVisitors reports whether a profile's Personal Space is kept from the housemates who come into the profile.
// It is for an adult with a sign-in, and for good once they have used it: no change of an administrator's undoes that.
func shutToVisitors(read db.Reader, m household.Member) (bool, error) {
	return read.Query(`
		SELECT 1 FROM profile_sealed_spaces WHERE profile_id = ?1
		UNION ALL SELECT 1 FROM accounts WHERE profile_id = ?1 AND NOT ?2`, m.ID, m.Rights.Kids).Exists()
}

// WayIn is a change after which someone other than its owner could open a Personal Space.
// None can be forbidden, since each is how a person who is locked out gets back in.
type WayIn string

// The ways.
const (
	ByPIN               WayIn = "pin"
	ByInvitation        WayIn = "invitation"
	ByTemporaryPassword WayIn = "temporary_password"
	// ByMailedReset counts because an administrator chooses the server that the mail goes through.
	ByMailedReset  WayIn = "mailed_reset"
	ByConsoleReset WayIn = "console_reset"
)

// NoteWayIn leaves a notice in a profile's Personal Space, if that has ever been used. actor is empty if nobody was signed in.
func NoteWayIn(tx *db.Tx, profile db.ID, way WayIn, actor string) {
	tx.Exec(`INSERT INTO main.view_space_notices SELECT ?, id, ?, ?, ? FROM main.view_spaces WHERE id = ?`, db.NewID(), way, actor, tx.Now, profile)
}

// notePINSetter remembers whether a PIN was set from anyone's sign-in but the member's own. Such a PIN
// opens the profile, and not a Personal Space that is shut to visitors. The owner of any other is told.
func (v *Viewer) notePINSetter(tx *db.Tx, m household.Member) {
	if v.Session.OwnProfile == m.ID || (v.Session.ID.IsZero() && v.Profile.ID == m.ID) {
		tx.Exec(`DELETE FROM profile_given_pins WHERE profile_id = ?`, m.ID)
		return
	}
	tx.Exec(`INSERT OR IGNORE INTO profile_given_pins VALUES (?)`, m.ID)
	if shut, _ := shutToVisitors(tx, m); !shut && v.Profile.ID != m.ID { // in doubt, they are told
		NoteWayIn(tx, m.ID, ByPIN, v.Profile.Name)
	}
}

// byGivenPIN is true of a credential that an account's holder made, by such a PIN, in a profile that is not their own.
func byGivenPIN(credential, holder, profile string) string {
	return `(` + credential + `.entered_by_pin AND ` + holder + `.profile_id <> ` + profile + ` AND ` + profile + ` IN (SELECT profile_id FROM profile_given_pins))`
}

// PruneSpaceNotices forgets those that are too old to be shown.
func PruneSpaceNotices(tx *db.Tx) {
	tx.Exec(`DELETE FROM view_space_notices WHERE created_at < ?`, tx.Now.AddDate(-1, 0, 0))
}
