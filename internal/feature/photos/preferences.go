package photos

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// ViewPreferences follow a profile to every device.
type ViewPreferences struct {
	Space   view.SpaceName `json:"space,omitempty" enum:"mine,shared" doc:"The last one looked into."`
	Density string         `json:"density,omitempty" enum:"compact,comfortable,relaxed" doc:"How closely the timeline is set."`
}

func preferencesOf(read db.Reader, profile db.ID) (p ViewPreferences, err error) {
	_, err = read.Query(`SELECT last_scope, timeline_density FROM profile_view_preferences WHERE profile_id = ?`, profile).Find(&p.Space, &p.Density)
	return p, err
}

// opening is the space to show first: the last one looked into if it is still open, and else Mine.
// On first use it is the Shared Library, unless that is empty.
func opening(spaces []OpenSpace, last view.SpaceName) (name view.SpaceName) {
	for _, space := range spaces {
		if name == "" || space.Name == last || (last == "" && space.HasItems) {
			name = space.Name
		}
	}
	return name
}

func changePreferences(ctx context.Context, call *access.Call, in *struct{ Body ViewPreferences }) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		tx.Exec(`
			INSERT INTO profile_view_preferences (profile_id, last_scope, timeline_density) VALUES (?1, ?2, ?3)
			ON CONFLICT DO UPDATE SET last_scope = coalesce(?2, last_scope), timeline_density = coalesce(?3, timeline_density)`,
			call.Profile.ID, db.OrNull(in.Body.Space), db.OrNull(in.Body.Density))
		return nil
	})
}
