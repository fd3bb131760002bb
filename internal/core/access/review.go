package access

import "github.com/alcove-library/alcove/internal/platform/db"

// sharedLibraryScope shows a contribution to whoever sent it and, unless it was taken back, to those who review it.
const sharedLibraryScope = `
reviewed_spaces AS NOT MATERIALIZED (SELECT {shared_space} AS id FROM own_view_policy WHERE {keeps_shared} AND open_shared_library),
view_shared_contributions AS {view} main.view_shared_contributions t
	WHERE t.contributor_profile_id = {own_space} OR (t.household_id IN (SELECT id FROM reviewed_spaces) AND +t.state <> 'cancelled')),
view_space_notices AS {view} main.view_space_notices t WHERE t.space_id = {own_space})`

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
