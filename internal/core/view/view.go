// Package view stores people's own photos, home videos and documents: the spaces that they are in,
// the folders that they come from, and what is known of each. It shares no table with the catalogue.
package view

import (
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/events"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Space is a Personal Space or a Shared Library.
type Space struct {
	// ID is that of its profile, or of its household.
	ID     db.ID
	Shared bool
}

// SpaceName is what a caller calls one of their two spaces.
type SpaceName string

// The names.
const (
	Mine   SpaceName = "mine"
	Shared SpaceName = "shared"
)

// SpaceOf returns one of the Viewer's spaces, or problem.ErrNotFound if it is not open to them.
func SpaceOf(read db.Reader, viewer *access.Viewer, name SpaceName) (Space, error) {
	space := Space{ID: viewer.Profile.ID}
	if name == Shared {
		space = Space{viewer.HouseholdID(), true}
	}
	open, err := read.Query(`SELECT 1 FROM open_spaces WHERE id = ?`, space.ID).Exists()
	if err == nil && !open {
		err = problem.ErrNotFound
	}
	return space, err
}

// ChangeableBy reports whether a Viewer who has the Space open may change what is in it.
func (s Space) ChangeableBy(viewer *access.Viewer) bool {
	return !s.Shared || viewer.Meets(access.HouseholdAdministrators) == nil
}

// Ensure gives a Space its row, when it is first needed.
func (s Space) Ensure(tx *db.Tx) {
	tx.Exec(`INSERT OR IGNORE INTO view_spaces VALUES (?1, iif(?2, NULL, ?1), iif(?2, ?1, NULL), ?3)`, s.ID, s.Shared, tx.Now)
}

// Announce tells whoever has a space open that what is in it has changed.
func Announce(tx *db.Tx, space db.ID) {
	events.Append(tx, "view.changed", events.Subject{Type: "view_space", ID: space}, events.Audience{}, struct{}{})
}

// Policy is what an administrator lets a profile do in View.
type Policy struct {
	OpenSharedLibrary   bool `json:"open_shared_library"`
	SendToSharedLibrary bool `json:"send_to_shared_library"`
	ShareGalleries      bool `json:"share_galleries"`
	Photos              bool `json:"photos"`
	PersonalVideos      bool `json:"personal_videos"`
	Documents           bool `json:"documents"`
}

// PolicyOf returns that of a profile that read knows of.
func PolicyOf(read db.Reader, profile db.ID) (p Policy, err error) {
	err = read.Query(`
		SELECT open_shared_library, send_to_shared_library, share_galleries, photos_enabled, personal_videos_enabled, documents_enabled
		FROM view_policies WHERE profile_id = ?`, profile).
		Scan(&p.OpenSharedLibrary, &p.SendToSharedLibrary, &p.ShareGalleries, &p.Photos, &p.PersonalVideos, &p.Documents)
	return p, err
}
