package filing

import (
	"path"
	"slices"

	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// follow points the library at where a file and its sidecars now are, and has the next scan read both directories again.
func follow(tx *db.Tx, g group) error {
	lead := g[0]
	if !lead.Done() || lead.Asset.IsZero() || lead.To.Folder.IsZero() {
		return nil
	}
	for _, l := range g {
		if l.Done() {
			artwork.Refile(tx, l.Asset, l.From.Folder, l.From.Path, l.To.Folder, l.To.Path)
		}
		if l.Done() && l.Lead != 0 {
			catalog.RenameTextTrack(tx, l.Asset, path.Base(l.From.Path), path.Base(l.To.Path))
		}
	}
	files, err := catalog.FileByID(tx, lead.Asset)
	if err != nil || len(files) == 0 || lead.Lead != 0 {
		return err
	}
	file := files[0]
	if _, err := library.NoteMove(tx, lead.From.Folder, path.Dir(lead.From.Path), -1); err != nil {
		return err
	}
	if lead.Action == Discard {
		return dropCopy(tx, file, lead.To)
	}
	directory, err := library.NoteMove(tx, lead.To.Folder, path.Dir(lead.To.Path), 1)
	if lead.Stamp.ModifiedNS != file.ModifiedNS {
		lead.arrivedNS = 0 // it has changed since it was read, and the scan must see that
	}
	catalog.Refile(tx, file.ID, directory, path.Base(lead.To.Path), lead.arrivedNS)
	artwork.Reoffer(tx, file.ID, file.DirectoryID, directory)
	return err
}

// dropCopy forgets a file whose exact copy at kept holds the same Work. Any other is left for the scan to miss.
func dropCopy(tx *db.Tx, file catalog.KnownFile, kept Place) error {
	id, err := catalog.FileAt(tx, kept.Folder, path.Dir(kept.Path), path.Base(kept.Path))
	if err != nil {
		return err
	}
	works, err := catalog.WorksOf(tx, id)
	if err != nil || id == file.ID || !slices.Contains(works, file.WorkID) {
		return err
	}
	if _, err := library.NoteMove(tx, kept.Folder, path.Dir(kept.Path), 0); err != nil {
		return err
	}
	_, err = catalog.Detach(tx, file)
	return err
}
