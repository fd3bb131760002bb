package catalog

import (
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
)

// KnownFile is a file as the last scan left it.
type KnownFile struct {
	ID          db.ID
	EditionID   db.ID
	WorkID      db.ID
	DirectoryID db.ID
	// Folder is absolute, and Directory is within it, with slashes.
	Folder, Directory, Name string
	Size, ModifiedNS        int64
	SampleHash              int64
	Missing                 bool
	// Offline means that its whole folder is away, so its absence proves nothing.
	Offline bool
	// Pinned means that a person has said which Work it is.
	Pinned bool
	// Filed means that Alcove gave it its path, which so says nothing new about which Work it is.
	Filed bool
}

func knownFiles(read db.Reader, condition string, args ...any) ([]KnownFile, error) {
	return db.Collect(read.Query(`
		SELECT a.id, a.edition_id, e.work_id, a.directory_id, f.path, d.path, a.file_name,
			a.file_size_bytes, a.modified_ns, a.sample_hash, a.missing_since IS NOT NULL, f.offline_since IS NOT NULL, a.placement_locked, a.is_filed
		FROM media_assets a
		JOIN editions e ON e.id = a.edition_id
		JOIN library_directories d ON d.id = a.directory_id
		JOIN library_folders f ON f.id = d.folder_id
		WHERE `+condition, args...),
		func(f *KnownFile) []any {
			return []any{
				&f.ID, &f.EditionID, &f.WorkID, &f.DirectoryID, &f.Folder, &f.Directory, &f.Name,
				&f.Size, &f.ModifiedNS, &f.SampleHash, &f.Missing, &f.Offline, &f.Pinned, &f.Filed,
			}
		})
}

// FileByID returns the file with that id, if there is one.
func FileByID(read db.Reader, id db.ID) ([]KnownFile, error) { return knownFiles(read, `a.id = ?`, id) }

// FilesIn returns the files of one directory.
func FilesIn(read db.Reader, directory db.ID) ([]KnownFile, error) {
	return knownFiles(read, `a.directory_id = ?`, directory)
}

// FilesLike returns files whose sampled contents are the same, on one side of the Vault's wall.
func FilesLike(read db.Reader, sampleHash int64, inVault bool) ([]KnownFile, error) {
	return knownFiles(read, `a.sample_hash = ? AND EXISTS (SELECT 1 FROM vault_libraries v WHERE v.library_id = f.library_id) = ? LIMIT 100`, sampleHash, inVault)
}

// FilesUnder returns the files of a Work and of every Work below it.
func FilesUnder(read db.Reader, work db.ID) ([]KnownFile, error) {
	return knownFiles(read, `e.work_id IN (
		SELECT ?1 UNION ALL SELECT id FROM works WHERE parent_id = ?1
		UNION ALL SELECT g.id FROM works c JOIN works g ON g.parent_id = c.id WHERE c.parent_id = ?1)`, work)
}

// FilesOfFolder returns some of a folder's files.
func FilesOfFolder(read db.Reader, folder db.ID, limit int) ([]KnownFile, error) {
	return knownFiles(read, `d.folder_id = ? LIMIT ?`, folder, limit)
}

// FilesMissingSince returns some of the files lost before that time.
func FilesMissingSince(read db.Reader, before time.Time, limit int) ([]KnownFile, error) {
	return knownFiles(read, `a.missing_since < ? AND f.offline_since IS NULL LIMIT ?`, before, limit)
}

// Speaks reports whether origin, a file or a directory, still holds a file of
// the Work or of one below it. What it said of the Work stands only while it does.
func Speaks(read db.Reader, origin, work db.ID) (bool, error) {
	return read.Query(`
		SELECT 1 FROM media_assets a
		JOIN editions e ON e.id = a.edition_id
		JOIN works w ON w.id = e.work_id
		LEFT JOIN works p ON p.id = w.parent_id
		WHERE (a.id = ?1 OR a.directory_id = ?1) AND +a.missing_since IS NULL AND (
			?2 IN (w.id, w.parent_id, p.parent_id)
			OR EXISTS (SELECT 1 FROM media_asset_coverage c WHERE c.asset_id = a.id AND c.work_id = ?2))`,
		origin, work).Exists()
}
