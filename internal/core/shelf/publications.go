package shelf

import (
	"slices"

	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Publication is a book or a comic with all that a catalogue says of it.
type Publication struct {
	Work
	Description, ISBN             string
	RightToLeft                   bool
	Languages, Publishers, Genres []string
	// Files has those of every edition, in the order of ContentsOf.
	Files []PublicationFile
}

// PublicationFile is one file of a Publication.
type PublicationFile struct {
	ID db.ID
	// Name is in the file system's own bytes.
	Name, Container, EditionTitle string
	IsExtra                       bool
	SizeBytes                     int64
	Pages                         int
}

// Publications completes works in one query. Any that has no file is left out.
func Publications(read db.Reader, works []Work) ([]Publication, error) {
	all, ids := make([]Publication, len(works)), make([]db.ID, len(works))
	for i, work := range works {
		all[i].Work, ids[i] = work, work.ID
	}
	const one = `(SELECT value FROM main.canonical_values WHERE entity_id = o.work_id AND field_key = ?)`
	const list = `(SELECT json_group_array(value ORDER BY ordinal) FROM main.canonical_value_arrays WHERE entity_id = o.work_id AND key = CAST(? AS TEXT))`
	err := read.Query(`
		SELECT wanted.key, a.id, a.file_name, a.container, e.title, e.is_extra, a.file_size_bytes, a.page_count,
			`+one+`, `+one+` IS ?, `+list+`, `+list+`, `+list+`,
			(SELECT id_value FROM main.bridge_ids WHERE entity_id = o.work_id AND id_type = ?)
		FROM json_each(?) wanted
		CROSS JOIN work_owned_assets o ON o.work_id = unhex(wanted.value)
		CROSS JOIN main.editions e ON e.id = o.edition_id
		CROSS JOIN main.media_assets a ON a.id = o.asset_id
		ORDER BY wanted.key, e.is_extra, e.sort_order, e.title, e.id, a.part_order, a.file_name`,
		metadata.Description, metadata.ReadingDirection, metadata.RightToLeft, metadata.Language, metadata.Publisher, metadata.Genre, format.ISBN, db.IDs(ids)).
		Each(func(row db.Row) error {
			var i int
			var f PublicationFile
			var p Publication
			err := row.Scan(&i, &f.ID, &f.Name, &f.Container, &f.EditionTitle, &f.IsExtra, &f.SizeBytes, &f.Pages,
				&p.Description, &p.RightToLeft, db.JSON(&p.Languages), db.JSON(&p.Publishers), db.JSON(&p.Genres), &p.ISBN)
			p.Work, p.Files = all[i].Work, slices.Concat(all[i].Files, []PublicationFile{f})
			all[i] = p
			return err
		})
	return slices.DeleteFunc(all, func(p Publication) bool { return len(p.Files) == 0 }), err
}

// PublicationWith returns the book or comic that a file, which must be there, belongs to, and how many pages the file has.
func PublicationWith(read db.Reader, file db.ID) (work db.ID, pages int, err error) {
	err = read.Query(`
		SELECT w.id, a.page_count FROM media_assets a CROSS JOIN main.editions e ON e.id = a.edition_id CROSS JOIN works w ON w.id = e.work_id
		WHERE a.id = ? AND +w.work_type IN ('book', 'comic')`, file).Scan(&work, &pages)
	return work, pages, err
}
