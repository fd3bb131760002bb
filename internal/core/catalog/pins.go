package catalog

import (
	"cmp"
	"slices"

	"github.com/alcove-library/alcove/internal/platform/db"
)

// filesOfWork selects the files that hold the Work ?1.
const filesOfWork = `SELECT asset_id FROM work_owned_assets WHERE work_id = ?1`

// Pin keeps a Work's files with it, whatever a scan reads in them. A person's word identifies them.
func Pin(tx *db.Tx, work db.ID) {
	tx.Exec(`UPDATE media_assets SET placement_locked = 1 WHERE id IN (`+filesOfWork+`)`, work)
	tx.Exec(`DELETE FROM unmatched_assets WHERE asset_id IN (`+filesOfWork+`)`, work)
}

// PinFile keeps one file with the Work that it has, or lets the next reading place it.
func PinFile(tx *db.Tx, file db.ID, pinned bool) {
	tx.Exec(`UPDATE media_assets SET placement_locked = ? WHERE id = ?`, pinned, file)
}

// UnpinOutside lets go of those files of a folder whose Works are not in a library.
func UnpinOutside(tx *db.Tx, folder, library db.ID) {
	tx.Exec(`
		UPDATE media_assets SET placement_locked = 0
		WHERE directory_id IN (SELECT id FROM main.library_directories WHERE folder_id = ?) AND placement_locked
			AND (SELECT w.library_id FROM main.editions e JOIN main.works w ON w.id = e.work_id WHERE e.id = edition_id) <> ?`, folder, library)
}

// Unpin lets the next reading of a Work's files, and of those below it, place them again.
func Unpin(tx *db.Tx, work db.ID) ([]KnownFile, error) {
	below, err := FilesUnder(tx, work)
	covering, failure := knownFiles(tx, `a.id IN (SELECT asset_id FROM media_asset_coverage WHERE work_id = ?)`, work)
	files := slices.Concat(below, covering)
	for _, file := range files {
		tx.Exec(`UPDATE media_assets SET placement_locked = 0 WHERE id = ?`, file.ID)
	}
	return files, cmp.Or(err, failure)
}

// GiveFiles makes all of one Work's files another's, as versions that come after its own.
func GiveFiles(tx *db.Tx, from *Entry, into db.ID) {
	Pin(tx, from.ID)
	tx.Exec(`
		UPDATE editions SET work_id = ?2, match_key = NULL,
			sort_order = 1 + coalesce((SELECT max(sort_order) FROM editions WHERE work_id = ?2), 0)
		WHERE work_id = ?1`, from.ID, into)
	tx.Exec(`UPDATE OR REPLACE media_asset_coverage SET work_id = ?2 WHERE work_id = ?1`, from.ID, into)
	tx.Exec(`UPDATE merged_work_keys SET work_id = ?2 WHERE work_id = ?1`, from.ID, into)
}

// Edits is the values of a Work's locked fields.
type Edits map[string][]string

// NoteMerged has the later files of a top-level Work follow it into another,
// and keeps its edits for the day on which it is handed back.
func NoteMerged(tx *db.Tx, from *Entry, into db.ID, edits, lent Edits) {
	if from.ParentID.IsZero() {
		tx.Exec(`INSERT OR REPLACE INTO merged_work_keys VALUES (?, ?, ?, ?, ?)`, from.LibraryID, from.MatchKey, into, db.JSON(edits), db.JSON(lent))
	}
}

// Unmerge lets the titles that were merged into a Work be made again, and returns what each had lent it.
func Unmerge(tx *db.Tx, work db.ID) ([]Edits, error) {
	return db.Collect(tx.Query(`UPDATE merged_work_keys SET work_id = NULL WHERE work_id = ? RETURNING lent`, work),
		func(lent *Edits) []any { return []any{db.JSON(lent)} })
}

// ReclaimEdits returns those that a new Work had before a merge that has been undone.
func ReclaimEdits(tx *db.Tx, work *Entry) (edits Edits, err error) {
	const its = ` FROM merged_work_keys WHERE library_id = ? AND match_key = ? AND work_id IS NULL`
	found, err := tx.Query(`SELECT edits`+its, work.LibraryID, work.MatchKey).Find(db.JSON(&edits))
	if found {
		tx.Exec(`DELETE`+its, work.LibraryID, work.MatchKey)
	}
	return edits, err
}

// GiveEdition makes one edition another Work's main one.
func GiveEdition(tx *db.Tx, edition, from, into db.ID) {
	tx.Exec(`
		UPDATE media_asset_coverage SET work_id = ?3
		WHERE work_id = ?2 AND asset_id IN (SELECT id FROM media_assets WHERE edition_id = ?1)`, edition, from, into)
	tx.Exec(`UPDATE editions SET work_id = ?, match_key = NULL, is_extra = 0, title = NULL WHERE id = ?`, into, edition)
	Pin(tx, into)
}

// PlacedKey is the key of a Work that a person has put where it is. No file gives such a key.
func PlacedKey(work db.ID) string { return "placed|" + work.String() }
