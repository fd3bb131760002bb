package access

import (
	"cmp"
	"context"
	"slices"

	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// intakeScope is the part of scopeTemplate for what is on its way into a Personal Space.
const intakeScope = `,
view_intake_files AS {view} main.view_intake_files t WHERE t.owner_profile_id = {own_space}),
view_received_files AS {view} main.view_received_files t WHERE t.owner_profile_id = {own_space}),
view_sent_names AS {view} main.view_sent_names t WHERE t.owner_profile_id = {own_space}),
view_devices AS {view} main.view_devices t WHERE t.owner_profile_id = {own_space}),
device_photo_downloads AS {view} main.device_photo_downloads t WHERE t.profile_id = {keeper} AND {item} t.item_id))`

// OwnSpace is the id of the Personal Space that the Viewer has open, or zero.
func (v *Viewer) OwnSpace() db.ID { return v.sight.ownSpace }

// ForBackup returns a paired device's Viewer with the space that it backs up to as its own, whoever it is browsing as.
// It is for taking files in, and never for showing any.
func (v *Viewer) ForBackup(ctx context.Context) (*Viewer, error) {
	members, err := household.Members(v.store.Read(ctx), "profiles", `p.id = (SELECT backup_profile_id FROM client_devices WHERE id = ?1)
		AND (p.id NOT IN (SELECT profile_id FROM profile_sealed_spaces)
			OR p.id = (SELECT a.profile_id FROM client_devices d JOIN accounts a ON a.id = d.account_id WHERE d.id = ?1))`, v.App.Device)
	if len(members) == 0 || !slices.Contains(members[0].Rights.Areas, household.View) {
		return nil, cmp.Or(err, problem.Conflict("Choose whose photos this device backs up, in Alcove under View, Backup."))
	}
	return v.seeing(func(s *sight) { s.ownSpace, s.sharedSpace = members[0].ID, db.ID{} }), nil
}
