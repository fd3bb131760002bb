package library

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const maxNameLength = 60

// Info is a library: a named set of titles of one kind, and the unit of access.
type Info struct {
	ID   db.ID          `json:"id"`
	Name string         `json:"name"`
	Kind Kind           `json:"kind" enum:"movies,tv,youtube,other_videos,adult_content,music,audiobooks,other_audio,books,comics,other_reading"`
	Area household.Area `json:"area" enum:"watch,listen,read"`
}

// All returns the libraries that read can see, in the order in which they are shown.
func All(read db.Reader) ([]Info, error) {
	all, err := db.Collect(read.Query(`SELECT id, name, kind, area FROM libraries ORDER BY id`),
		func(l *Info) []any { return []any{&l.ID, &l.Name, &l.Kind, &l.Area} })
	slices.SortStableFunc(all, func(a, b Info) int { return cmp.Compare(a.Kind.order(), b.Kind.order()) })
	return all, err
}

// Choose returns the library of that kind and name. With no name it is the kind's oldest
// library. It never picks a Vault library. The id is zero for one that is yet to be made.
func Choose(read db.Reader, kind Kind, name string) (Info, error) {
	name = strings.TrimSpace(name)
	chosen := Info{Name: cmp.Or(name, kind.info().defaultName), Kind: kind, Area: kind.Area()}
	_, err := read.Query(`
		SELECT id, name FROM libraries
		WHERE kind = ?1 AND (?2 = '' OR name = ?2 COLLATE NOCASE)
			AND id NOT IN (SELECT library_id FROM main.vault_libraries)
		ORDER BY id LIMIT 1`, kind, name).Find(&chosen.ID, &chosen.Name)
	return chosen, err
}

// Ensure returns the library that Choose does, making it if need be.
func Ensure(tx *db.Tx, kind Kind, name string) (id db.ID, err error) {
	chosen, err := Choose(tx, kind, name)
	if !chosen.ID.IsZero() || err != nil {
		return chosen.ID, err
	}
	return create(tx, kind, chosen.Name)
}

func create(tx *db.Tx, kind Kind, name string) (id db.ID, err error) {
	name = cmp.Or(name, kind.info().defaultName)
	if err := checkName(name); err != nil {
		return id, err
	}
	// Until someone is chosen for it, an adult library is for administrators alone.
	accessMode := "standard"
	if kind == AdultContent {
		accessMode = "selected"
	}
	id = db.NewID()
	tx.Exec(`INSERT INTO libraries (id, name, kind, area, access_mode, created_at) VALUES (?, ?, ?, ?, ?, ?)`,
		id, name, kind, kind.Area(), accessMode, tx.Now)
	return id, nil
}

// Rename gives a library that tx can see another name.
func Rename(tx *db.Tx, id db.ID, name string) error {
	name = strings.TrimSpace(name)
	if err := checkName(name); err != nil {
		return err
	}
	if err := tx.Query(`SELECT id FROM libraries WHERE id = ?`, id).Scan(&id); err != nil {
		return err
	}
	tx.Exec(`UPDATE libraries SET name = ? WHERE id = ?`, name, id)
	return nil
}

// SetSelected says whether a library is only for the profiles that are chosen for it.
func SetSelected(tx *db.Tx, id db.ID, selected bool) {
	tx.Exec(`UPDATE libraries SET access_mode = iif(?, 'selected', 'standard') WHERE id = ?`, selected, id)
}

// DropUnused removes the libraries that have neither a folder nor a title. While a restore's files are yet to be found, one
// that is kept from somebody stays: the scan would make it again, open to all.
func DropUnused(tx *db.Tx) {
	tx.Exec(`
		DELETE FROM libraries
		WHERE NOT EXISTS (SELECT 1 FROM library_folders f WHERE f.library_id = libraries.id)
			AND NOT EXISTS (SELECT 1 FROM works w WHERE w.library_id = libraries.id AND w.parent_id IS NULL)
			AND NOT (EXISTS (SELECT 1 FROM main.waiting_dates) AND id NOT IN (SELECT library_id FROM main.vault_libraries)
				AND (access_mode = 'selected' OR id IN (SELECT library_id FROM main.profile_library_hidden)))`)
}

func checkName(name string) error {
	if name == "" || utf8.RuneCountInString(name) > maxNameLength || strings.ContainsFunc(name, unicode.IsControl) {
		return problem.Invalid("A library's name needs 1 to %d characters, on one line.", maxNameLength)
	}
	return nil
}
