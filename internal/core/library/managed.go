package library

import (
	"cmp"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// FolderByID returns a folder that read can see and that has not been removed, or db.ErrNoRows.
func FolderByID(read db.Reader, id db.ID) (Folder, error) {
	all, err := Folders(read)
	i := slices.IndexFunc(all, func(f Folder) bool { return f.ID == id && !f.Removed })
	if err != nil || i < 0 {
		return Folder{}, cmp.Or(err, db.ErrNoRows)
	}
	return all[i], nil
}

// SetManaged says whether Alcove may change a folder's files. It changes none itself.
func SetManaged(tx *db.Tx, id db.ID, managed bool) error {
	folder, err := FolderByID(tx, id)
	switch {
	case err != nil:
		return err
	case managed && folder.InVault:
		return problem.Invalid("A Vault folder is always read-only.")
	case managed:
		tx.Exec(`UPDATE library_folders SET managed_since = coalesce(managed_since, ?) WHERE id = ?`, tx.Now, id)
		return nil
	}
	switch moving, err := tx.Query(`SELECT 1 FROM main.folder_organise_log WHERE outcome = 'moving' AND ? IN (source_id, target_id)`, id).Exists(); {
	case err != nil:
		return err
	case moving:
		return problem.Conflict("Files are being moved there. Pause that, or let it finish, first.")
	}
	tx.Exec(`UPDATE library_folders SET managed_since = NULL, is_destination = 0, files_arrivals_since = NULL WHERE id = ?`, id)
	return nil
}

// SetKeepsCopies says whether exact copies are both kept when a folder's files are named.
func SetKeepsCopies(tx *db.Tx, id db.ID, keeps bool) {
	tx.Exec(`UPDATE library_folders SET keeps_copies = ? WHERE id = ?`, keeps, id)
}

// SetFilesArrivals says whether what arrives in a managed folder from now on is organised unasked.
func SetFilesArrivals(tx *db.Tx, id db.ID, files bool) {
	tx.Exec(`
		UPDATE library_folders SET files_arrivals_since = iif(? AND managed_since IS NOT NULL, coalesce(files_arrivals_since, ?), NULL)
		WHERE id = ?`, files, tx.Now, id)
}

// NoteArrivalsFiled records that nothing which arrived before a time is still to be filed.
func NoteArrivalsFiled(tx *db.Tx, id db.ID, before time.Time) {
	tx.Exec(`UPDATE library_folders SET files_arrivals_since = max(files_arrivals_since, ?) WHERE id = ?`, before, id)
}

// ChooseDestination makes a managed folder the one into which its library's new files go.
func ChooseDestination(tx *db.Tx, id db.ID) error {
	folder, err := FolderByID(tx, id)
	if err != nil {
		return err
	}
	if !folder.Managed || folder.LibraryID.IsZero() {
		return problem.Invalid("Only a managed folder of one library can be its destination.")
	}
	tx.Exec(`UPDATE library_folders SET is_destination = (id = ?) WHERE library_id = ?`, id, folder.LibraryID)
	return nil
}

// Destination returns the folder into which a library's new files go: the chosen managed
// one, else the oldest. No other stands in for it while its drive is away.
func Destination(read db.Reader, library db.ID) (folder Folder, found bool, err error) {
	found, err = read.Query(`
		SELECT id FROM library_folders WHERE library_id = ? AND managed_since IS NOT NULL
		ORDER BY is_destination DESC, created_at, id LIMIT 1`, library).Find(&folder.ID)
	if found {
		folder, err = FolderByID(read, folder.ID)
	}
	return folder, found && err == nil, err
}
