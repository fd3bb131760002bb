package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/format/sidecar"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// playlistFile is an M3U file in a folder.
type playlistFile struct {
	directory  db.ID
	name       string
	title      string
	locations  []string
	collection db.ID
	// unresolved is what its last matching could not find. It is nil if the file has changed since.
	unresolved []string
	library    db.ID
	// dir is the absolute path of its directory, with slashes.
	dir string
	// formerDirs are those from which Alcove has moved it.
	formerDirs []string
}

func isPlaylist(kind library.Kind, name string) bool {
	extension := mediafile.Extension(name)
	return (extension == "m3u" || extension == "m3u8") &&
		(kind == library.Mixed || (kind.Area() == household.Listen && kind != library.Audiobooks))
}

func (d *reading) readPlaylists() (files []playlistFile) {
	for _, entry := range d.playlists {
		list, err := d.readPlaylist(entry.Name)
		if err != nil {
			if !errors.Is(err, format.ErrUnknownFormat) { // a stream's list of segments
				d.outcome.problems[entry.Name] = fileProblem{reason: mediafile.Reason(err)}
			}
			continue
		}
		file := playlistFile{name: entry.Name, title: cmp.Or(list.Name, strings.ToValidUTF8(entry.Stem(), "\uFFFD"))}
		for _, listed := range list.Entries {
			file.locations = append(file.locations, listed.Location)
		}
		files = append(files, file)
	}
	return files
}

func (d *reading) readPlaylist(name string) (sidecar.Playlist, error) {
	contents, err := d.Document(path.Join(d.Path, name))
	if err != nil {
		return sidecar.Playlist{}, err
	}
	return sidecar.M3U(contents)
}

func loadPlaylistFiles(read db.Reader, condition string, args ...any) ([]playlistFile, error) {
	var files []playlistFile
	err := read.Query(`
		SELECT p.directory_id, p.file_name, p.title, p.entries, iif(p.is_matched, p.unresolved, NULL), p.collection_id, f.library_id, f.path, d.path
		FROM playlist_files p
		CROSS JOIN library_directories d ON d.id = p.directory_id
		CROSS JOIN library_folders f ON f.id = d.folder_id
		WHERE `+condition, args...).Each(func(row db.Row) error {
		var p playlistFile
		var folder, directory string
		err := row.Scan(&p.directory, &p.name, &p.title, db.JSON(&p.locations), db.JSON(&p.unresolved), &p.collection, &p.library, &folder, &directory)
		p.dir = path.Join(filepath.ToSlash(folder), directory)
		files = append(files, p)
		return err
	})
	return files, err
}

// storePlaylistFiles makes these a directory's playlists. They are matched at the end of the scan.
func storePlaylistFiles(tx *db.Tx, directory db.ID, files []playlistFile) error {
	known, err := loadPlaylistFiles(tx, `p.directory_id = ?`, directory)
	for _, old := range known {
		if !slices.ContainsFunc(files, func(f playlistFile) bool { return f.name == old.name }) {
			tx.Exec(`DELETE FROM playlist_files WHERE directory_id = ? AND file_name = ?`, directory, old.name)
			catalog.DeletePlaylist(tx, old.collection)
		}
	}
	for _, file := range files {
		tx.Exec(`
			INSERT INTO playlist_files (directory_id, file_name, title, entries, is_matched) VALUES (?1, ?2, ?3, ?4, 0)
			ON CONFLICT DO UPDATE SET title = ?3, entries = ?4, is_matched = 0`,
			directory, file.name, file.title, db.JSON(file.locations))
	}
	return err
}

// matchPlaylists finds the tracks of each playlist that is new or, if the library
// has changed, that still lacks some. Entries that have matched follow their tracks as they move.
func (r *run) matchPlaylists(ctx context.Context, libraryChanged bool) error {
	files, err := loadPlaylistFiles(r.store.Read(ctx), `NOT p.is_matched OR (? AND p.unresolved <> '[]')`, libraryChanged)
	if err != nil || len(files) == 0 {
		return err
	}
	if err := recallDirectories(r.store.Read(ctx), files); err != nil {
		return err
	}
	finder := catalog.TrackFinder{}
	for _, file := range files {
		for _, location := range file.locations {
			finder.Want(file.endings(location))
		}
	}
	if err := finder.Load(r.store.Read(ctx)); err != nil {
		return err
	}
	return writeEach(ctx, r.store, files, func(tx *db.Tx, file playlistFile) error {
		return file.match(tx, finder)
	})
}

func (p playlistFile) match(tx *db.Tx, finder catalog.TrackFinder) error {
	// Entries that were found before keep their tracks, which may have moved since.
	kept, err := db.Column[db.ID](tx.Query(`SELECT work_id FROM collection_items WHERE collection_id = ? ORDER BY sort_order`, p.collection))
	if err != nil {
		return err
	}
	if p.unresolved == nil || len(kept)+len(p.unresolved) != len(p.locations) {
		kept = nil
	}
	var tracks []db.ID
	unmatched := []string{}
	albums := map[db.ID]bool{}
	besideItsTracks := len(kept) == 0
	for _, location := range p.locations {
		if len(kept) > 0 && !slices.Contains(p.unresolved, location) {
			tracks, kept = append(tracks, kept[0]), kept[1:]
			continue
		}
		// No playlist outside the Vault may hint at what is in it.
		found, ok := finder.Find(p.endings(location), func(t catalog.TrackFile) bool { return t.Vault.IsZero() || t.Vault == p.library })
		if !ok {
			unmatched = append(unmatched, location)
			continue
		}
		tracks, albums[found.Album] = append(tracks, found.Track), true
		besideItsTracks = besideItsTracks && path.Dir(found.Path) == path.Clean(catalog.ComparablePath("/"+p.dir))
	}
	// A ripper leaves a list of the album's own tracks in its folder, which is nobody's playlist.
	if len(tracks) == 0 || (len(albums) == 1 && besideItsTracks) {
		catalog.DeletePlaylist(tx, p.collection)
		p.collection = db.ID{}
	} else {
		p.collection = catalog.SavePlaylist(tx, p.collection, p.title, tracks)
	}
	tx.Exec(`UPDATE playlist_files SET collection_id = ?, is_matched = 1, unresolved = ? WHERE directory_id = ? AND file_name = ?`,
		p.collection, db.JSON(unmatched), p.directory, p.name)
	if len(unmatched) == 0 {
		clearProblem(tx, p.directory, p.name)
		return nil
	}
	noteProblem(tx, p.directory, p.name, fileProblem{
		reason: fmt.Sprintf("%d of this playlist's %d entries match no track: %s", len(unmatched), len(p.locations), strings.Join(unmatched, "; ")),
	})
	return nil
}

func (p playlistFile) endings(location string) []string {
	entry := sidecar.Entry{Location: location}
	endings := entry.Candidates(p.dir)
	if len(endings) == 0 {
		return nil
	}
	for _, dir := range p.formerDirs { // a whole path, even a former one, says more than a part of one
		former := entry.Candidates(dir)
		endings = slices.Insert(endings, 1, former[:min(1, len(former))]...)
	}
	return endings
}
