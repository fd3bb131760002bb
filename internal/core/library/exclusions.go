package library

import "github.com/alcove-library/alcove/internal/platform/db"

// ExclusionReason is why a file that is not in the library is still on disk.
type ExclusionReason string

// The reasons.
const (
	// InReadOnlyFolder, KeptByMerge and NotDeleted are for the files of a deleted title.
	InReadOnlyFolder ExclusionReason = "as_is"
	KeptByMerge      ExclusionReason = "protected"
	NotDeleted       ExclusionReason = "delete_failed"
	// Merged is for an original whose copy has taken its place.
	Merged ExclusionReason = "merged"
)

// Exclusion is a file that scans pass over for as long as it holds what it did.
type Exclusion struct {
	FolderID db.ID
	// Path is within the folder, with slashes.
	Path             string
	Size, ModifiedNS int64
	// SHA256 may be empty. Until it is known, a file whose time changes is taken for another.
	SHA256 string
	Title  string
	Reason ExclusionReason
	// LibraryID is the folder's, when zero.
	LibraryID db.ID
	// By is the name of whoever asked, if anyone did.
	By string
}

// Exclude keeps a file out of scans, in place of any exclusion of its path.
func Exclude(tx *db.Tx, e Exclusion) {
	tx.Exec(`
		INSERT OR REPLACE INTO excluded_source_files
			(id, source_id, relative_path, library_id, file_size, modified_ns, content_hash, title, reason, excluded_at, excluded_by_name)
		VALUES (?1, ?2, ?3, coalesce(?4, (SELECT library_id FROM main.library_folders WHERE id = ?2)), ?5, ?6, ?7, ?8, ?9, ?10, ?11)`,
		db.NewID(), e.FolderID, e.Path, e.LibraryID, e.Size, e.ModifiedNS, db.OrNull(e.SHA256), e.Title, e.Reason, tx.Now, db.OrNull(e.By))
}

// Include lets scans find the file at a path again.
func Include(tx *db.Tx, folder db.ID, path string) {
	tx.Exec(`DELETE FROM excluded_source_files WHERE source_id = ? AND relative_path = ?`, folder, path)
}

// Recognise records the time and the SHA-256 that an excluded file has been found to have.
func Recognise(tx *db.Tx, e Exclusion) {
	tx.Exec(`UPDATE excluded_source_files SET modified_ns = ?, content_hash = ? WHERE source_id = ? AND relative_path = ? AND file_size = ?`,
		e.ModifiedNS, e.SHA256, e.FolderID, e.Path, e.Size)
}

// Exclusions returns a folder's by path, with what tells each file from another.
func Exclusions(read db.Reader, folder db.ID) (map[string]Exclusion, error) {
	all := map[string]Exclusion{}
	err := read.Query(`SELECT relative_path, file_size, modified_ns, content_hash FROM excluded_source_files WHERE source_id = ?`,
		folder).Each(func(row db.Row) error {
		e := Exclusion{FolderID: folder}
		err := row.Scan(&e.Path, &e.Size, &e.ModifiedNS, &e.SHA256)
		all[e.Path] = e
		return err
	})
	return all, err
}

// Excluded reports whether a file of that size and time at a path is excluded.
func Excluded(read db.Reader, folder db.ID, path string, size, modifiedNS int64) (bool, error) {
	return read.Query(`SELECT 1 FROM excluded_source_files WHERE source_id = ? AND relative_path = ? AND file_size = ? AND modified_ns = ?`,
		folder, path, size, modifiedNS).Exists()
}
