package writeback

import (
	"bytes"
	"cmp"
	"io/fs"
	"slices"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/titles"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/tagwrite"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

// memory is what Alcove has written for one file.
type memory struct {
	values     []writtenValue
	hasSidecar bool
}

type writtenValue struct {
	field             tagwrite.Field
	written, original []string
}

func valuesWritten(read db.Reader, file db.ID) ([]writtenValue, error) {
	return db.Collect(read.Query(`SELECT field_key, written, original FROM file_written_values WHERE asset_id = ?`, file),
		func(v *writtenValue) []any { return []any{&v.field, db.JSON(&v.written), db.JSON(&v.original)} })
}

func recall(read db.Reader, file db.ID) (m memory, err error) {
	if m.values, err = valuesWritten(read, file); err == nil {
		m.hasSidecar, err = read.Query(`SELECT 1 FROM file_written_sidecars WHERE asset_id = ?`, file).Exists()
	}
	return m, err
}

// undo takes Alcove's values out of facts, and returns the edit that would do so in the file.
// A field that another program has changed since is that program's word, and stays.
func (m memory) undo(facts *format.Facts) tagwrite.Edit {
	edit := tagwrite.Edit{}
	for _, value := range m.values {
		if slices.Equal(value.field.Of(facts), value.written) {
			edit[value.field] = value.original
		}
	}
	for field, original := range edit {
		field.Set(facts, original)
	}
	return edit
}

func asJSON(values []string) any { return db.JSON(append([]string{}, values...)) }

// remember records a copy that is about to be swapped in.
func remember(tx *db.Tx, file catalog.KnownFile, original *format.Facts, planned *tagwrite.Copy, draft *safefile.Redraft, sampleHash int64) {
	for _, field := range planned.Changed {
		tx.Exec(`INSERT OR REPLACE INTO file_written_values SELECT id, ?, ?, ? FROM media_assets WHERE id = ?`,
			field, asJSON(field.Of(&planned.Facts)), asJSON(field.Of(original)), file.ID)
	}
	tx.Exec(`
		INSERT OR REPLACE INTO retagged_files
		SELECT a.id, ?, ?, ?, ?,
			coalesce(t.first_size_bytes, a.file_size_bytes), coalesce(t.first_modified_ns, a.modified_ns), coalesce(t.first_sample_hash, a.sample_hash)
		FROM media_assets a LEFT JOIN retagged_files t ON t.asset_id = a.id AND t.sample_hash = a.sample_hash AND t.modified_ns = a.modified_ns
		WHERE a.id = ?`, draft.SHA256, draft.Size, draft.Info.ModTime().UnixNano(), sampleHash, file.ID)
}

// adopt tells the catalogue of a file that is one of Alcove's copies, so that no scan takes it for a change.
func adopt(tx *db.Tx, file db.ID, info fs.FileInfo) error {
	var sampleHash int64
	var fingerprint string
	size, modified := info.Size(), info.ModTime().UnixNano()
	found, err := tx.Query(`
		SELECT t.sample_hash, t.fingerprint FROM retagged_files t JOIN media_assets a ON a.id = t.asset_id
		WHERE t.asset_id = ? AND t.file_size_bytes = ?2 AND t.modified_ns = ?3 AND (a.file_size_bytes, a.modified_ns) <> (?2, ?3)`,
		file, size, modified).Find(&sampleHash, &fingerprint)
	if found {
		catalog.Retagged(tx, file, size, modified, sampleHash, fingerprint)
		tx.Exec(`UPDATE media_file_write_intents SET completed_at = ? WHERE asset_id = ?`, tx.Now, file)
	}
	return err
}

// forgetOthers keeps only what is true of the copy that now stands, which says facts.
func forgetOthers(tx *db.Tx, file db.ID, facts *format.Facts, fingerprint string) error {
	tx.Exec(`DELETE FROM retagged_files WHERE asset_id = ? AND fingerprint <> ?`, file, fingerprint)
	values, err := valuesWritten(tx, file)
	for _, value := range values {
		if !slices.Equal(value.field.Of(facts), value.written) || slices.Equal(value.written, value.original) {
			tx.Exec(`DELETE FROM file_written_values WHERE asset_id = ? AND field_key = ? AND written = ?`, file, value.field, asJSON(value.written))
		}
	}
	return err
}

// Written is for a scan. It is nil while Alcove has written nothing.
func Written(read db.Reader) (titles.Written, error) {
	some, err := read.Query(`
		SELECT 1 FROM retagged_files UNION ALL SELECT 1 FROM file_written_values UNION ALL SELECT 1 FROM file_written_sidecars LIMIT 1`).Exists()
	if !some {
		return nil, err
	}
	return written{read}, nil
}

type written struct{ read db.Reader }

// Undo knows a file by its place or, if someone has moved it, by its contents.
func (w written) Undo(file *titles.File) error {
	var byPlace, byContents db.ID
	var pictured titles.Entry
	_, err := w.read.Query(`SELECT id FROM media_assets WHERE directory_id = ? AND file_name = ?`, file.DirectoryID, file.Name).Find(&byPlace)
	if err != nil {
		return err
	}
	var modified int64
	_, err = w.read.Query(`
		SELECT asset_id, modified_ns, first_size_bytes, first_modified_ns FROM retagged_files WHERE sample_hash = ? AND file_size_bytes = ?
		ORDER BY asset_id IS ? DESC, modified_ns = ? DESC`, file.SampleHash, file.Size, byPlace, file.ModifiedNS).
		Find(&byContents, &modified, &pictured.Size, &pictured.ModifiedNS)
	id := cmp.Or(byContents, byPlace)
	if id.IsZero() || err != nil {
		return err
	}
	if id == byContents && modified == file.ModifiedNS {
		pictured.Name = file.Name
		file.Pictured = pictured
	}
	values, err := valuesWritten(w.read, id)
	memory{values: values}.undo(file.Facts)
	return err
}

func (w written) OwnsSidecar(contents []byte) (bool, error) {
	digest, _ := safefile.DigestOf(bytes.NewReader(contents)) // memory is always read
	return w.read.Query(`SELECT 1 FROM file_written_sidecars WHERE sha256 = ?`, digest.SHA256).Exists()
}
