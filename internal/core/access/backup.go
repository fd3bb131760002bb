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
view_sent_names AS {view} main.view_sent_names t WHERE (SELECT profile_id FROM main.app_passwords WHERE id = t.app_password_id) = {own_space}),
view_devices AS {view} main.view_devices t WHERE t.owner_profile_id = {own_space}),
device_photo_downloads AS {view} main.device_photo_downloads t WHERE t.profile_id = {keeper} AND {item} t.item_id))`

// OwnSpace is the id of the Personal Space that the Viewer has open, or zero.
func (v *Viewer) OwnSpace() db.ID { return v.sight.ownSpace }

// MayBackUpTo is a condition on the profile p and the device d: p is whoever paired it, or a child of their household with no sign-in.
const MayBackUpTo = `EXISTS (
	SELECT 1 FROM main.accounts holder CROSS JOIN main.profiles self ON self.id = holder.profile_id
	WHERE holder.id = d.account_id AND (p.id = self.id OR (
		p.household_id = self.household_id AND p.role = 'RestrictedProfile' AND NOT EXISTS (SELECT 1 FROM main.accounts WHERE profile_id = p.id)
		AND p.id NOT IN (SELECT profile_id FROM main.profile_sealed_spaces))))`

// ForBackup returns a paired device's Viewer with the space that it backs up to as its own, whoever it is browsing as.
// It is for taking files in, and never for showing any.
func (v *Viewer) ForBackup(ctx context.Context) (*Viewer, error) {
	members, err := household.Members(v.store.Read(ctx), "profiles",
		`EXISTS (SELECT 1 FROM client_devices d WHERE d.id = ? AND d.backup_profile_id = p.id AND `+MayBackUpTo+`)`, v.App.Device)
	if len(members) == 0 || !slices.Contains(members[0].Rights.Areas, household.View) {
		return nil, cmp.Or(err, problem.Conflict("Choose whose photos this device backs up, in Alcove under View, Backup."))
	}
	return v.seeing(func(s *sight) { s.ownSpace, s.sharedSpace = members[0].ID, db.ID{} }), nil
}
