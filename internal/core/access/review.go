package access

import "github.com/alcove-library/alcove/internal/platform/db"

// sharedLibraryScope shows a contribution to whoever sent it and, unless it was taken back, to those who review it.
const sharedLibraryScope = `
reviewed_spaces AS NOT MATERIALIZED (SELECT {shared_space} AS id FROM own_view_policy WHERE {keeps_shared} AND open_shared_library),
view_shared_contributions AS {view} main.view_shared_contributions t
	WHERE t.contributor_profile_id = {own_space} OR (t.household_id IN (SELECT id FROM reviewed_spaces) AND +t.state <> 'cancelled'))`

// submitted widens local_items for a sight that reviews, and is empty for every other.
func (s sight) submitted() string {
	if s.reviews.IsZero() {
		return ""
	}
	return ` OR (+t.state NOT IN ('hidden', 'trashed') AND (SELECT open_shared_library FROM own_view_policy) AND EXISTS (
		SELECT 1 FROM main.view_shared_contribution_items sent CROSS JOIN main.view_shared_contributions c ON c.id = sent.contribution_id
		WHERE sent.item_id = t.id AND +c.state = 'pending' AND +c.household_id = ` + blob(s.reviews) + `))`
}

// Reviewing sees the items that wait for the Viewer's review, and nothing else: neither the spaces that they are in, nor their folders.
func (v *Viewer) Reviewing() *Viewer {
	return v.seeing(func(s *sight) {
		var reviews db.ID
		if s.keepsShared {
			reviews = s.sharedSpace
		}
		*s = sight{keeper: s.keeper, reviews: reviews}
	})
}

// notePINSetter remembers whether a PIN was set from anyone's sign-in but the member's own. Such a PIN opens the profile, and not its Personal Space.
func (v *Viewer) notePINSetter(tx *db.Tx, profile db.ID) {
	own := v.Session.OwnProfile == profile || (v.Session.ID.IsZero() && v.Profile.ID == profile)
	tx.Exec(`DELETE FROM profile_given_pins WHERE profile_id = ?`, profile)
	tx.Exec(`INSERT INTO profile_given_pins SELECT ? WHERE NOT ?`, profile, own)
}

// byGivenPIN is true of a credential that an account's holder made, by such a PIN, in a profile that is not their own.
func byGivenPIN(credential, holder, profile string) string {
	return `(` + credential + `.entered_by_pin AND ` + holder + `.profile_id <> ` + profile + ` AND ` + profile + ` IN (SELECT profile_id FROM profile_given_pins))`
}
