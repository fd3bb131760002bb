package scan

import (
	"slices"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/titles"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// strays holds the names and sizes of the files of each Vault folder that is not where
// it was. It may have been renamed or moved into an ordinary folder, whose shelves it must not reach.
type strays map[titles.Entry]bool

func findStrays(read db.Reader, folders []library.Folder) (strays, error) {
	all := strays{}
	for _, folder := range folders {
		if !folder.InVault || folder.Removed || library.Present(folder.Path, true) {
			continue
		}
		err := read.Query(`
			SELECT a.file_name, a.file_size_bytes FROM library_directories d CROSS JOIN media_assets a ON a.directory_id = d.id
			WHERE d.folder_id = ?`, folder.ID).Each(func(row db.Row) error {
			var file titles.Entry
			err := row.Scan(&file.Name, &file.Size)
			all[file] = true
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (s strays) among(files []titles.Entry) bool {
	return len(s) > 0 && slices.ContainsFunc(files, func(file titles.Entry) bool { return s[titles.Entry{Name: file.Name, Size: file.Size}] })
}
