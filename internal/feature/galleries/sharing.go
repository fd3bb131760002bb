package galleries

import (
	"cmp"
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// GalleryShare is what one housemate may do with a Gallery.
type GalleryShare struct {
	ProfileID   db.ID  `json:"profile_id"`
	Permission  string `json:"permission" enum:"view,contribute"`
	ShowDetails bool   `json:"show_details,omitempty" doc:"Gives them places, file names and the original files."`
}

// GalleryGuest is someone whom a Gallery could be shared with.
type GalleryGuest struct {
	ID   db.ID  `json:"id"`
	Name string `json:"name"`
}

// GallerySharing is what its owner needs to share one.
type GallerySharing struct {
	MayShare   bool           `json:"may_share"`
	MayLink    bool           `json:"may_link" doc:"The server allows public links, and you may make one."`
	Housemates []GalleryGuest `json:"housemates"`
	Shares     []GalleryShare `json:"shares"`
}

func mayShare(read db.Reader, profile db.ID) error {
	policy, err := view.PolicyOf(read, profile)
	if err == nil && !policy.ShareGalleries {
		return problem.Forbidden("An administrator has switched off sharing Galleries for you.")
	}
	return err
}

func getSharing(ctx context.Context, call *access.Call, in *access.ByID) (s GallerySharing, err error) {
	if visit, err := asPerson(ctx, call, in.ID); err != nil || !owns(visit) {
		return s, cmp.Or(err, errNotOwner)
	}
	read := call.Read(ctx)
	s.MayShare, s.MayLink = mayShare(read, call.Profile.ID) == nil, mayLink(read, call) == nil
	s.Housemates, err = db.Collect(read.Query(`
		SELECT id, display_name FROM known_profiles WHERE household_id = ? AND id <> ? ORDER BY display_name, id`, call.HouseholdID(), call.Profile.ID),
		func(g *GalleryGuest) []any { return []any{&g.ID, &g.Name} })
	if err != nil {
		return s, err
	}
	s.Shares, err = db.Collect(read.Query(`SELECT profile_id, permission, show_details FROM view_gallery_shares WHERE gallery_id = ? ORDER BY 1`, in.ID),
		func(s *GalleryShare) []any { return []any{&s.ProfileID, &s.Permission, &s.ShowDetails} })
	return s, err
}

func share(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	Body struct {
		Shares []GalleryShare `json:"shares" maxItems:"100" doc:"All of them. What someone added leaves with them."`
	}
}) error {
	return asOwner(ctx, call, in.ID, func(tx *db.Tx, visit access.Visit) error {
		tx.Exec(`DELETE FROM view_gallery_shares WHERE gallery_id = ?`, in.ID)
		for _, s := range in.Body.Shares {
			if err := mayShare(tx, visit.Owner); err != nil {
				return err
			} else if visit.Smart && s.Permission != "view" {
				return problem.Invalid("A smart Gallery's items are picked by its rule, so it can only be shared to view.")
			}
			if tx.Exec(`INSERT OR REPLACE INTO view_gallery_shares SELECT ?, id, ?, ? FROM known_profiles WHERE id = ? AND household_id = ? AND id <> ?`,
				in.ID, s.Permission, s.ShowDetails, s.ProfileID, call.HouseholdID(), visit.Owner) == 0 {
				return problem.Invalid("A Gallery can be shared only with others in your household.")
			}
			view.Announce(tx, s.ProfileID)
		}
		tx.Exec(`
			DELETE FROM view_gallery_items WHERE gallery_id = ?1 AND (SELECT space_id FROM main.local_items WHERE id = item_id)
				NOT IN (SELECT ?2 UNION ALL SELECT profile_id FROM main.view_gallery_shares WHERE gallery_id = ?1)`, in.ID, visit.Owner)
		return nil
	})
}
