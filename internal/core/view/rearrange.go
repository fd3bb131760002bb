package view

import (
	"cmp"
	"path"
	"strings"

	"github.com/alcove-library/alcove/internal/format/photo"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// BeingContributed is a condition on the item i: it waits for review, or is on its way into the Shared Library.
const BeingContributed = `EXISTS (
	SELECT 1 FROM main.view_shared_contribution_items sent CROSS JOIN main.view_shared_contributions c ON c.id = sent.contribution_id
	LEFT JOIN main.view_shared_transfers t ON t.id = sent.id
	WHERE sent.item_id = i.id AND (c.state = 'pending' OR t.state IN ('planned', 'transferring', 'cleanup_pending')))`

// InFlight is a condition on the item i: some work is counting on its files to stay where they are.
const InFlight = `(` + BeingContributed + ` OR EXISTS (
	SELECT 1 FROM main.local_files f CROSS JOIN main.view_tidy_moves m ON m.file_id = f.id AND m.state = 'planned' WHERE f.item_id = i.id))`

// SetPolicy replaces a profile's Policy.
func SetPolicy(tx *db.Tx, profile db.ID, p Policy) {
	tx.Exec(`
		INSERT OR REPLACE INTO profile_view_policies (profile_id, open_shared_library, send_to_shared_library, share_galleries, photos_enabled, personal_videos_enabled, documents_enabled)
		VALUES (?, ?, ?, ?, ?, ?, ?)`, profile, p.OpenSharedLibrary, p.SendToSharedLibrary, p.ShareGalleries, p.Photos, p.PersonalVideos, p.Documents)
	Announce(tx, profile)
}

// lookAgain has the next scan compare a file's directory with its rows.
func lookAgain(tx *db.Tx, file db.ID) {
	tx.Exec(`UPDATE view_directories SET signature = 0 WHERE id = (SELECT directory_id FROM main.local_files WHERE id = ?)`, file)
}

// DropFile forgets a file that has been deleted, and its item if that was the last.
func DropFile(tx *db.Tx, file db.ID) error {
	var item db.ID
	found, err := tx.Query(`SELECT item_id FROM main.local_files WHERE id = ?`, file).Find(&item)
	if found {
		lookAgain(tx, file)
		tx.Exec(`DELETE FROM local_files WHERE id = ?`, file)
		Settle(tx, item)
	}
	return err
}

// Discard forgets an item for good. Its files in linked sources stay on disk, and no scan brings them back.
func Discard(tx *db.Tx, item db.ID, files []StoredFile) {
	for _, f := range files {
		if lookAgain(tx, f.ID); !f.Managed() && f.Role == photo.Primary {
			tx.Exec(`INSERT OR IGNORE INTO view_discarded_files VALUES (?, ?, ?)`, f.Source, f.Sample, f.ModifiedNS)
		}
	}
	tx.Exec(`DELETE FROM local_items WHERE id = ?`, item)
}

// discarded reports whether a primary file is one that Discard left behind.
func discarded(read db.Reader, source db.ID, sample, modifiedNS int64) (bool, error) {
	return read.Query(`SELECT 1 FROM view_discarded_files WHERE source_id = ? AND sample_hash = ? AND modified_ns = ?`, source, sample, modifiedNS).Exists()
}

// Relocate records that a file has been moved within its source. tx must be unscoped.
func Relocate(tx *db.Tx, file, source db.ID, to string) error {
	var item, dir, former db.ID
	if found, err := tx.Query(`SELECT item_id FROM local_files WHERE id = ?`, file).Find(&item); !found {
		return err
	}
	name := path.Base(to)
	tx.Exec(`INSERT INTO view_directories (id, source_id, path) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET signature = 0`, db.NewID(), source, path.Dir(to))
	err := tx.Query(`SELECT id FROM view_directories WHERE source_id = ? AND path = ?`, source, path.Dir(to)).Scan(&dir)
	// The name was free on disk, so a row that has it is of a file that has gone.
	if stale, _ := tx.Query(`SELECT id FROM local_files WHERE directory_id = ? AND file_name = ? AND id <> ?`, dir, name, file).Find(&former); stale {
		err = cmp.Or(err, DropFile(tx, former))
	}
	lookAgain(tx, file)
	tx.Exec(`
		UPDATE local_items SET primary_file_name = ?3
		WHERE id = ?1 AND primary_file_name = (SELECT file_name FROM local_files WHERE id = ?2 AND role = 'primary')`, item, file, strings.ToValidUTF8(name, "\uFFFD"))
	tx.Exec(`UPDATE local_files SET directory_id = ?, file_name = ?, missing_since = NULL WHERE id = ?`, dir, name, file)
	Settle(tx, item)
	return cmp.Or(err, Reindex(tx, item))
}

// CarryOver gives an item of the Shared Library what a person gave its original. One that was there
// before keeps its own caption and corrected date, and comes out of hiding or the Trash. tx must be unscoped.
func CarryOver(tx *db.Tx, from, to, contributor db.ID, isNew bool) error {
	tx.Exec(`UPDATE local_items SET hidden = false, trashed_at = NULL, added_by_profile_id = iif(?2, ?3, added_by_profile_id), updated_at = ?4 WHERE id = ?1`,
		to, isNew, contributor, tx.Now)
	tx.Exec(`
		UPDATE local_items AS copy SET title = coalesce(copy.title, o.title), description = coalesce(copy.description, o.description)
		FROM local_items o WHERE o.id = ? AND copy.id = ?`, from, to)
	tx.Exec(`
		UPDATE local_items AS copy SET captured_at = o.captured_at, captured_offset = o.captured_offset, captured_day = o.captured_day,
			captured_source = o.captured_source, offset_assumed = o.offset_assumed
		FROM local_items o WHERE o.id = ? AND copy.id = ? AND (? OR (o.captured_source = 'person' AND copy.captured_source <> 'person'))`, from, to, isNew)
	for table, put := range map[string]func(*db.Tx, db.ID, string, Origin){"local_item_tag_links": Tag, "local_item_annotations": NamePerson} {
		type named struct {
			name   string
			origin Origin
		}
		names, err := db.Collect(tx.Query(`SELECT name, source FROM `+table+` WHERE item_id = ? AND (? OR source <> 'removed')`, from, isNew),
			func(n *named) []any { return []any{&n.name, &n.origin} })
		if err != nil {
			return err
		}
		for _, n := range names {
			put(tx, to, n.name, n.origin)
		}
	}
	carryText(tx, from, to)
	return Reindex(tx, to)
}
