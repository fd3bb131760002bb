package catalog

import (
	"slices"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// credit replaces a Work's credits. A person lasts while any Work credits them.
func (c *Catalog) credit(tx *db.Tx, work db.ID, isNew bool, credits []format.Credit) (err error) {
	var former []db.ID
	if !isNew {
		if former, err = uncredit(tx, work); err != nil {
			return err
		}
	}
	type part struct {
		person db.ID
		role   format.Role
	}
	var parts []part
	for _, credit := range credits {
		person, err := c.ensurePerson(tx, credit.Name)
		if err != nil {
			return err
		}
		if !slices.Contains(parts, part{person, credit.Role}) {
			tx.Exec(`INSERT INTO person_roles (work_id, ordinal, person_id, role) VALUES (?, ?, ?, ?)`,
				work, len(parts), person, credit.Role)
			parts = append(parts, part{person, credit.Role})
		}
	}
	dropUncredited(tx, former)
	return nil
}

// ensurePerson finds a person under any spelling of their name. The first
// spelling that was seen is the one shown.
func (c *Catalog) ensurePerson(tx *db.Tx, name string) (id db.ID, err error) {
	key := fold.Key(name)
	if found, err := tx.Query(`SELECT id FROM persons WHERE match_key = ?`, key).Find(&id); found || err != nil {
		return id, err
	}
	id = db.NewID()
	tx.Exec(`INSERT INTO persons (id, match_key, name) VALUES (?, ?, ?)`, id, key, name)
	c.hooks.PersonAdded(tx, tx.LastRowID(), name)
	return id, nil
}

func uncredit(tx *db.Tx, work db.ID) ([]db.ID, error) {
	return db.Column[db.ID](tx.Query(`DELETE FROM person_roles WHERE work_id = ? RETURNING person_id`, work))
}

func dropUncredited(tx *db.Tx, people []db.ID) {
	for _, person := range people {
		tx.Exec(`DELETE FROM persons WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM person_roles WHERE person_id = ?1)`, person)
	}
}
