package household

import (
	"cmp"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	// MaxMembers is how many profiles a household holds.
	MaxMembers = 8
	// KidsLimit is the content limit with which a Kids profile starts: PG.
	KidsLimit = 11
)

// Rights is what a profile has been given.
type Rights struct {
	Kids           bool   `json:"kids" doc:"Never administers, and never opens the Vault."`
	ServerAdmin    bool   `json:"server_admin" doc:"Has every area and library, whatever else is set."`
	HouseholdAdmin bool   `json:"household_admin"`
	ContentLimit   *int   `json:"content_limit" nullable:"true" minimum:"0" maximum:"17" doc:"The oldest age that a title may be rated for. Null is everything."`
	AllowUnrated   bool   `json:"allow_unrated" doc:"With a limit, whether titles with no rating are shown."`
	Areas          []Area `json:"areas" enum:"watch,listen,read,view" maxItems:"4"`
}

// Administers reports whether they look after anyone.
func (r Rights) Administers() bool { return r.ServerAdmin || r.HouseholdAdmin }

// Covers reports whether other gives nothing that r does not.
func (r Rights) Covers(other Rights) bool {
	limited := r.ContentLimit != nil
	switch {
	case other.ServerAdmin && !r.ServerAdmin, other.HouseholdAdmin && !r.Administers(), r.Kids && !other.Kids:
		return false
	case limited && (other.ContentLimit == nil || *other.ContentLimit > *r.ContentLimit || (other.AllowUnrated && !r.AllowUnrated)):
		return false
	}
	return !slices.ContainsFunc(other.Areas, func(area Area) bool { return !slices.Contains(r.Areas, area) })
}

// Member is a profile with its rights.
type Member struct {
	Profile
	HouseholdID db.ID  `json:"household_id"`
	Rights      Rights `json:"rights"`
	HasPIN      bool   `json:"has_pin"`
}

// Members returns those of a table of profiles, p, that meet a condition, oldest first.
func Members(read db.Reader, table, condition string, args ...any) ([]Member, error) {
	all, err := db.Collect(read.Query(`
		SELECT p.id, p.display_name, p.avatar_color, p.avatar_icon, (SELECT id FROM main.profile_photos WHERE profile_id = p.id), p.household_id,
			p.role = 'RestrictedProfile', p.is_server_admin, p.is_household_admin, p.content_limit, p.content_limit_allow_unrated,
			(SELECT json_group_array(feature_id) FROM profile_feature_grants WHERE profile_id = p.id),
			EXISTS (SELECT 1 FROM profile_credentials WHERE profile_id = p.id)
		FROM `+table+` p WHERE `+condition+` ORDER BY p.id`, args...),
		func(m *Member) []any {
			r := &m.Rights
			return []any{
				&m.ID, &m.Name, &m.AvatarColor, &m.AvatarIcon, &m.PhotoID, &m.HouseholdID,
				&r.Kids, &r.ServerAdmin, &r.HouseholdAdmin, &r.ContentLimit, &r.AllowUnrated, db.JSON(&r.Areas), &m.HasPIN,
			}
		})
	for i := range all {
		r := &all[i].Rights
		r.Areas = slices.DeleteFunc(AllAreas(), func(area Area) bool { return !r.ServerAdmin && !slices.Contains(r.Areas, area) })
	}
	return all, err
}

// Named finds a member by name or id, for the console. No name means the Owner.
func Named(read db.Reader, name string) (Member, error) {
	var id db.ID
	var err error
	if name == "" {
		if id, err = Owner(read); err != nil {
			return Member{}, err
		}
	}
	_ = id.UnmarshalText([]byte(name)) // a name leaves it as it is
	found, err := Members(read, "profiles", `p.id = ? OR folded(p.display_name) = folded(?)`, id, name)
	switch {
	case err != nil:
		return Member{}, err
	case len(found) == 0:
		return Member{}, problem.Invalid("No profile is called %s.", name)
	case len(found) > 1:
		var ids []string
		for _, m := range found {
			ids = append(ids, m.ID.String())
		}
		return Member{}, problem.Invalid("%d profiles are called %s. Give one's id instead, the oldest being first: %s.", len(found), name, strings.Join(ids, ", "))
	}
	return found[0], nil
}

// Found starts a household. It must be given a member before tx ends.
func Found(tx *db.Tx, name string) (db.ID, error) {
	id := db.NewID()
	name, err := tidyName(name)
	tx.Exec(`INSERT INTO households (id, name, created_at) VALUES (?, ?, ?)`, id, name, tx.Now)
	return id, err
}

// RenameHousehold sets the name by which a household is shown.
func RenameHousehold(tx *db.Tx, id db.ID, name string) error {
	name, err := tidyName(name)
	tx.Exec(`UPDATE households SET name = ? WHERE id = ?`, name, id)
	return err
}

// Add makes a profile that has no rights yet.
func Add(tx *db.Tx, home db.ID, name string) (db.ID, error) {
	var count int
	if err := tx.Query(`SELECT count(*) FROM profiles WHERE household_id = ?`, home).Scan(&count); err != nil || count >= MaxMembers {
		return db.ID{}, cmp.Or(err, problem.Conflict("This household is full: it holds %d people at most.", MaxMembers))
	}
	id := db.NewID()
	tx.Exec(`INSERT INTO profiles (id, household_id, display_name, avatar_color, role, created_at) VALUES (?, ?, '', ?, 'StandardUser', ?)`,
		id, home, ownerColor, tx.Now)
	return id, Rename(tx, id, name)
}

// Grant replaces a profile's rights.
func Grant(tx *db.Tx, m Member, r Rights) error {
	role := "StandardUser"
	switch {
	case r.Kids && r.Administers():
		return problem.Invalid("A Kids profile cannot be an administrator.")
	case r.Kids:
		role = "RestrictedProfile"
	case r.Administers():
		role = "Administrator"
	}
	tx.Exec(`
		UPDATE profiles SET role = ?, is_server_admin = ?, is_household_admin = ?, content_limit = ?, content_limit_allow_unrated = ?
		WHERE id = ?`, role, r.ServerAdmin, r.HouseholdAdmin, r.ContentLimit, r.AllowUnrated, m.ID)
	tx.Exec(`DELETE FROM profile_feature_grants WHERE profile_id = ?`, m.ID)
	for _, area := range r.Areas {
		tx.Exec(`INSERT OR IGNORE INTO profile_feature_grants VALUES (?, ?, ?)`, m.ID, area, tx.Now)
	}
	if r.ServerAdmin {
		return nil
	}
	return m.mayStepDown(tx)
}

// Remove deletes a profile with all that is its own, and its household if that leaves nobody in it.
func Remove(tx *db.Tx, m Member) error {
	tx.Exec(`DELETE FROM profiles WHERE id = ?`, m.ID)
	tx.Exec(`DELETE FROM households WHERE NOT is_default AND id NOT IN (SELECT household_id FROM profiles)`)
	return m.mayStepDown(tx)
}

// mayStepDown refuses a change to a server administrator after which none could sign in.
func (m Member) mayStepDown(read db.Reader) error {
	if !m.Rights.ServerAdmin {
		return nil
	}
	remains, err := read.Query(`
		SELECT 1 FROM profiles p JOIN accounts a ON a.profile_id = p.id
		WHERE p.is_server_admin AND a.is_enabled AND a.temporary_password_expires_at IS NULL
			AND (a.this_computer_only OR a.id IN (SELECT account_id FROM account_credentials))`).Exists()
	if !remains {
		return cmp.Or(err, problem.Conflict("That would leave no server administrator who can sign in."))
	}
	return nil
}
