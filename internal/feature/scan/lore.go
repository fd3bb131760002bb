package scan

import (
	"path"

	"github.com/alcove-library/alcove/internal/format/lore"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// loreFiles is a directory's, by name. One that cannot be read has no contents.
type loreFiles map[string][]byte

func (d *reading) readLore() loreFiles {
	files := loreFiles{}
	for _, entry := range d.lore {
		contents, err := d.Document(path.Join(d.Path, entry.Name))
		if err == nil {
			_, err = lore.Read(contents)
		}
		if err != nil {
			d.outcome.problems[entry.Name], contents = fileProblem{reason: mediafile.Reason(err)}, nil
		}
		files[entry.Name] = contents
	}
	return files
}

// store keeps the last good contents of a file that is at fault, so that a slip in editing it loses no Universe.
func (files loreFiles) store(tx *db.Tx, directory db.ID) error {
	known, err := db.Column[string](tx.Query(`SELECT file_name FROM lore_files WHERE directory_id = ?`, directory))
	for _, name := range known {
		if _, there := files[name]; !there {
			tx.Exec(`DELETE FROM lore_files WHERE directory_id = ? AND file_name = ?`, directory, name)
		}
	}
	for name, contents := range files {
		if contents != nil {
			tx.Exec(`INSERT OR REPLACE INTO lore_files VALUES (?, ?, ?)`, directory, name, contents)
		}
	}
	return err
}
