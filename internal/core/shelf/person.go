package shelf

import (
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Person is someone credited in a visible title.
type Person struct {
	ID          db.ID         `json:"id"`
	Name        string        `json:"name"`
	Roles       []format.Role `json:"roles" doc:"Their most frequent first."`
	ArtworkID   *db.ID        `json:"artwork_id" nullable:"true" doc:"Their portrait, or else the cover of one of their titles."`
	HasPortrait bool          `json:"has_portrait"`
}

// People returns the people with these ids, in that order.
func People(read db.Reader, ids []db.ID) ([]Person, error) {
	return db.Collect(read.Query(`
		SELECT p.id, p.name,
			(SELECT json_group_array(role) FROM (
				SELECT role FROM person_roles WHERE person_id = p.id GROUP BY role ORDER BY count(*) DESC, role)),
			coalesce(p.artwork_id, (SELECT coalesce(w.artwork_id, parent.artwork_id) FROM person_roles r
				CROSS JOIN works w ON w.id = r.work_id LEFT JOIN works parent ON parent.id = w.parent_id
				WHERE r.person_id = p.id ORDER BY r.work_id LIMIT 1)),
			p.artwork_id IS NOT NULL
		FROM json_each(?) wanted CROSS JOIN persons p ON p.id = unhex(wanted.value)
		ORDER BY wanted.rowid`, db.IDs(ids)),
		func(p *Person) []any { return []any{&p.ID, &p.Name, db.JSON(&p.Roles), &p.ArtworkID, &p.HasPortrait} })
}
