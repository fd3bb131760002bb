package access

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// ErrUnreachable means that a file the Viewer may have cannot be opened now.
var ErrUnreachable = problem.New(http.StatusServiceUnavailable,
	"The file cannot be reached. Its drive may be offline, or it may have been moved since the last scan.")

// Handle is leave to read one file. Only a Viewer can issue one.
type Handle struct{ folder, path string }

// File issues a Handle for a media file that the Viewer sees.
func (v *Viewer) File(ctx context.Context, asset db.ID) (Handle, error) {
	var folder, directory, name string
	err := v.Read(ctx).Query(`
		SELECT f.path, d.path, a.file_name
		FROM media_assets a
		JOIN main.library_directories d ON d.id = a.directory_id
		JOIN main.library_folders f ON f.id = d.folder_id
		WHERE a.id = ?`, asset).Scan(&folder, &directory, &name)
	return Handle{folder, path.Join(directory, name)}, err
}

// FileMayLeave reports whether a media file may be handed to a worker, which none of the Vault's may.
// It says nothing of who may see the file, and is false in any doubt.
func (v *Viewer) FileMayLeave(ctx context.Context, asset db.ID) bool {
	ordinary, err := v.store.Read(ctx).Query(`
		SELECT 1 FROM media_assets a JOIN editions e ON e.id = a.edition_id JOIN works w ON w.id = e.work_id
		WHERE a.id = ? AND NOT EXISTS (SELECT 1 FROM vault_libraries v WHERE v.library_id = w.library_id)`, asset).Exists()
	return ordinary && err == nil
}

// TextTrack issues a Handle for the file that holds subtitles or lyrics that the
// Viewer sees: their own, or the media file if they are embedded.
func (v *Viewer) TextTrack(ctx context.Context, track db.ID) (h Handle, embedded bool, err error) {
	var asset db.ID
	var name string
	if err := v.Read(ctx).Query(`SELECT asset_id, source_id FROM text_tracks WHERE id = ? AND provider = 'file'`, track).Scan(&asset, &name); err != nil {
		return h, false, err
	}
	if h, err = v.File(ctx, asset); name != "" {
		h.path = path.Join(path.Dir(h.path), name)
	}
	return h, name == "", err
}

// PictureSource issues a Handle for the file from which a picture that the
// Viewer sees is made.
func (v *Viewer) PictureSource(ctx context.Context, picture db.ID) (h Handle, err error) {
	err = v.Read(ctx).Query(`
		SELECT f.path, p.source_path FROM entity_assets p JOIN main.library_folders f ON f.id = p.folder_id
		WHERE p.id = ?`, picture).Scan(&h.folder, &h.path)
	return h, err
}

// Name is the file's name, in the file system's own bytes.
func (h Handle) Name() string { return path.Base(h.path) }

// Open opens the file for reading. It cannot be led out of its folder. Its error may be logged, so it has no path in it.
func (h Handle) Open() (*os.File, fs.FileInfo, error) {
	root, err := os.OpenRoot(h.folder)
	if err != nil {
		return nil, nil, errors.Join(ErrUnreachable, problem.Cause(err))
	}
	defer root.Close()
	file, info, err := library.OpenIn(root, h.path)
	if err != nil {
		return nil, nil, errors.Join(ErrUnreachable, problem.Cause(err))
	}
	return file, info, nil
}
