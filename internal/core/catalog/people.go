package catalog

import (
	"slices"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// Credit is one person's part in a Work. QID says who they are, where that is known.
type Credit struct {
	Role      format.Role
	Name, QID string
}

// credit replaces a Work's credits. A person lasts while any Work credits them.
func (c *Catalog) credit(tx *db.Tx, work db.ID, isNew bool, credits []Credit) (err error) {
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
		if err == nil && credit.QID != "" {
			person, err = c.IdentifyPerson(tx, person, credit.QID)
		}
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
	if id, err = personCalled(tx, key); !id.IsZero() || err != nil {
		return id, err
	}
	return c.addPerson(tx, key, name, ""), nil
}

func personCalled(read db.Reader, key string) (id db.ID, err error) {
	_, err = read.Query(`
		SELECT id FROM persons WHERE match_key = ?1
		UNION ALL SELECT person_id FROM person_aliases WHERE match_key = ?1 AND alias_type = 'spelling'`, key).Find(&id)
	return id, err
}

func (c *Catalog) addPerson(tx *db.Tx, key, name, qid string) db.ID {
	id := db.NewID()
	tx.Exec(`INSERT INTO persons (id, match_key, name, wikidata_qid) VALUES (?, ?, ?, ?)`, id, key, name, db.OrNull(qid))
	c.hooks.PersonNamed(tx, tx.LastRowID(), name)
	return id
}

func uncredit(tx *db.Tx, work db.ID) ([]db.ID, error) {
	return db.Column[db.ID](tx.Query(`DELETE FROM person_roles WHERE work_id = ? RETURNING person_id`, work))
}

func dropUncredited(tx *db.Tx, people []db.ID) {
	for _, person := range people {
		tx.Exec(`DELETE FROM persons WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM person_roles WHERE person_id = ?1)`, person)
	}
}
