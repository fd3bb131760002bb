package catalog

import (
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// IdentifyPerson says that a credit to someone is to the person with that QID, and
// returns that person. Someone known only by name becomes them, or is merged into
// them; someone with another QID is a namesake, and stays as they are.
func (c *Catalog) IdentifyPerson(tx *db.Tx, named db.ID, qid string) (id db.ID, err error) {
	var name, theirs string
	if err := tx.Query(`SELECT name, wikidata_qid FROM persons WHERE id = ?`, named).Scan(&name, &theirs); err != nil || theirs == qid {
		return named, err
	}
	known, err := tx.Query(`SELECT id FROM persons WHERE wikidata_qid = ?`, qid).Find(&id)
	switch {
	case err != nil, known && theirs != "":
		return id, err
	case known:
		return id, c.mergePeople(tx, named, id)
	case theirs != "":
		return c.addPerson(tx, fold.Key(name)+"#"+qid, name, qid), nil
	}
	tx.Exec(`UPDATE persons SET wikidata_qid = ?, last_enriched_at = NULL WHERE id = ?`, qid, named)
	return named, nil
}

func (c *Catalog) mergePeople(tx *db.Tx, from, into db.ID) error {
	tx.Exec(`
		DELETE FROM person_roles WHERE person_id = ?1 AND EXISTS (
			SELECT 1 FROM person_roles other WHERE (other.work_id, other.role, other.person_id) = (person_roles.work_id, person_roles.role, ?2))`, from, into)
	tx.Exec(`UPDATE person_roles SET person_id = ?2 WHERE person_id = ?1`, from, into)
	tx.Exec(`INSERT OR IGNORE INTO person_aliases SELECT ?2, 'spelling', match_key, name FROM persons WHERE id = ?1`, from, into)
	c.hooks.MergingPeople(tx, from, into)
	tx.Exec(`DELETE FROM persons WHERE id = ?`, from)
	return c.announceNames(tx, into)
}

func (c *Catalog) announceNames(tx *db.Tx, person db.ID) error {
	var searchKey int64
	var name string
	var aliases []string
	err := tx.Query(`
		SELECT search_key, name, (SELECT json_group_array(alias) FROM person_aliases WHERE person_id = p.id) FROM persons p WHERE id = ?`,
		person).Scan(&searchKey, &name, db.JSON(&aliases))
	if err == nil {
		c.hooks.PersonNamed(tx, searchKey, append(aliases, name)...)
	}
	return err
}

// Biography is what is known of a person besides their credits.
type Biography struct {
	Name, Description, DescriptionURL                         string
	BirthDate, BirthPlace, DeathDate, DeathPlace, Nationality string
	Revision                                                  int64
	Aliases, Pseudonyms, BirthNames                           []string
	// Groups and Members are QIDs.
	Groups, Members []string
}

// DescribePerson replaces what is known of someone.
func (c *Catalog) DescribePerson(tx *db.Tx, person db.ID, b Biography) error {
	tx.Exec(`INSERT OR IGNORE INTO person_aliases SELECT id, 'spelling', match_key, name FROM persons WHERE id = ? AND name <> ?`, person, b.Name)
	tx.Exec(`
		UPDATE persons SET name = ?, description = ?, description_url = ?, birth_date = ?, birth_place = ?, death_date = ?,
			death_place = ?, nationality = ?, last_revision_id = ?, last_enriched_at = ?
		WHERE id = ?`,
		b.Name, db.OrNull(b.Description), db.OrNull(b.DescriptionURL), db.OrNull(b.BirthDate), db.OrNull(b.BirthPlace), db.OrNull(b.DeathDate),
		db.OrNull(b.DeathPlace), db.OrNull(b.Nationality), db.OrNull(b.Revision), tx.Now, person)
	tx.Exec(`DELETE FROM person_aliases WHERE person_id = ? AND alias_type <> 'spelling'`, person)
	for aliasType, names := range map[string][]string{"wikidata_alias": b.Aliases, "pseudonym": b.Pseudonyms, "birth_name": b.BirthNames} {
		for _, name := range names {
			tx.Exec(`INSERT OR IGNORE INTO person_aliases VALUES (?, ?, ?, ?)`, person, aliasType, fold.Key(name), name)
		}
	}
	tx.Exec(`DELETE FROM person_groups WHERE person_id = ?`, person)
	for relation, qids := range map[string][]string{"member_of": b.Groups, "has_member": b.Members} {
		for _, qid := range qids {
			tx.Exec(`INSERT OR IGNORE INTO person_groups VALUES (?, ?, ?)`, person, relation, qid)
		}
	}
	return c.announceNames(tx, person)
}

// NoteLookedFor records that someone was looked for, and nothing new was found.
func NoteLookedFor(tx *db.Tx, person db.ID, at time.Time) {
	tx.Exec(`UPDATE persons SET last_enriched_at = ? WHERE id = ?`, at, person)
}

// SetPortrait names the picture by which a person is shown. Zero is none.
func SetPortrait(tx *db.Tx, person, picture db.ID) {
	tx.Exec(`UPDATE persons SET artwork_id = ? WHERE id = ?`, picture, person)
}
