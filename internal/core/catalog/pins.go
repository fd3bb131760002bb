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

// Unpin lets the next reading of a Work's files, and of those below it, place them again.
func Unpin(tx *db.Tx, work db.ID) ([]KnownFile, error) {
	below, err := FilesUnder(tx, work)
	covering, failure := knownFiles(tx, `a.id IN (SELECT asset_id FROM media_asset_coverage WHERE work_id = ?)`, work)
	files := slices.Concat(below, covering)
	for _, file := range files {
		tx.Exec(`UPDATE media_assets SET placement_locked = 0 WHERE id = ?`, file.ID)
	}
	tx.Exec(`DELETE FROM merged_work_keys WHERE work_id = ?`, work)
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
	if from.ParentID.IsZero() {
		tx.Exec(`INSERT OR REPLACE INTO merged_work_keys VALUES (?, ?, ?)`, from.LibraryID, from.MatchKey, into)
	}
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
