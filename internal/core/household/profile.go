// Package household is who lives here: households, their profiles, and the
// accounts with which people sign in.
package household

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	ownerName     = "Owner"
	ownerColor    = "#c2703d"
	maxNameLength = 60
)

// Area is a part of Alcove that a profile may be given.
type Area string

// The areas.
const (
	Watch  Area = "watch"
	Listen Area = "listen"
	Read   Area = "read"
	View   Area = "view"
)

// AllAreas lists the areas in the order in which they are shown.
func AllAreas() []Area { return []Area{Watch, Listen, Read, View} }

// Profile is one person of a household.
type Profile struct {
	ID          db.ID  `json:"id"`
	Name        string `json:"name"`
	AvatarColor string `json:"avatar_color"`
	AvatarIcon  string `json:"avatar_icon,omitempty" enum:"cat,fox,owl,bear,panda,penguin,robot,rocket,planet,moon,crown,ghost"`
	PhotoID     *db.ID `json:"photo_id,omitempty" doc:"For /stream/avatars/{id}. A photo is shown in place of an icon."`
}

// Owner returns the server's first administrator who can sign in. That profile exists before
// setup, so that the console can issue keys for it.
func Owner(read db.Reader) (id db.ID, err error) {
	err = read.Query(`
		SELECT p.id FROM profiles p JOIN households h ON h.id = p.household_id
		WHERE p.is_server_admin ORDER BY p.id IN (SELECT profile_id FROM accounts WHERE is_enabled) DESC, h.is_default DESC, p.id LIMIT 1`).Scan(&id)
	return id, err
}

// Seed gives a new store its first household and the Owner.
func Seed(tx *db.Tx) error {
	if seeded, err := tx.Query(`SELECT 1 FROM households`).Exists(); seeded || err != nil {
		return err
	}
	home, owner := db.NewID(), db.NewID()
	tx.Exec(`INSERT INTO households (id, name, is_default, created_at) VALUES (?, 'Home', 1, ?)`, home, tx.Now)
	tx.Exec(`
		INSERT INTO profiles
			(id, household_id, display_name, avatar_color, role, is_server_admin, is_household_admin, created_at)
		VALUES (?, ?, ?, ?, 'Administrator', 1, 1, ?)`, owner, home, ownerName, ownerColor, tx.Now)
	for _, area := range AllAreas() {
		tx.Exec(`INSERT INTO profile_feature_grants (profile_id, feature_id, granted_at) VALUES (?, ?, ?)`,
			owner, area, tx.Now)
	}
	return nil
}

func tidyName(name string) (string, error) {
	name = strings.TrimSpace(name)
	if name == "" || utf8.RuneCountInString(name) > maxNameLength || strings.ContainsFunc(name, unicode.IsControl) {
		return "", problem.Invalid("A name needs 1 to %d characters, on one line.", maxNameLength)
	}
	return name, nil
}

// Rename sets the name by which a profile is shown. Housemates tell each other apart by it.
func Rename(tx *db.Tx, profile db.ID, name string) error {
	name, err := tidyName(name)
	if err != nil {
		return err
	}
	taken, err := tx.Query(`
		SELECT 1 FROM profiles other JOIN profiles p USING (household_id)
		WHERE p.id = ? AND other.id <> p.id AND other.display_name = ? COLLATE NOCASE`, profile, name).Exists()
	if taken || err != nil {
		return cmp.Or(err, problem.Conflict("Someone in this household is already called %s.", name))
	}
	tx.Exec(`UPDATE profiles SET display_name = ? WHERE id = ?`, name, profile)
	return nil
}

// SetAvatar takes a colour as #rrggbb, and an icon or none.
func SetAvatar(tx *db.Tx, profile db.ID, color, icon string) {
	tx.Exec(`UPDATE profiles SET avatar_color = lower(?), avatar_icon = ? WHERE id = ?`, color, db.OrNull(icon), profile)
}

// SetPhoto takes a JPEG, or nil for none.
func SetPhoto(tx *db.Tx, profile db.ID, image []byte) {
	tx.Exec(`DELETE FROM main.profile_photos WHERE profile_id = ?`, profile)
	if image != nil {
		tx.Exec(`INSERT INTO main.profile_photos VALUES (?, ?, ?)`, db.NewID(), profile, image)
	}
}
