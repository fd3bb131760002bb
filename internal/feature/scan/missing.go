package scan

import (
	"context"
	"path/filepath"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// MissingFile is a file that has gone from a folder that is still there.
type MissingFile struct {
	ID           db.ID     `json:"id"`
	FolderID     db.ID     `json:"folder_id"`
	Path         string    `json:"path"`
	MissingSince time.Time `json:"missing_since"`
	ForgottenAt  time.Time `json:"forgotten_at" doc:"When its title, and everyone's place in it, goes unless it has returned."`
}

// listMissing goes by the folders and libraries that the caller sees, since a
// lost file's own title is hidden from everyone.
func listMissing(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (httpx.Page[MissingFile], error) {
	var after MissingFile
	if _, err := in.After(&[]any{&after.MissingSince, &after.ID}); err != nil {
		return httpx.Page[MissingFile]{}, err
	}
	files := []MissingFile{}
	err := call.Read(ctx).Query(`
		SELECT a.id, f.id, f.path, d.path, a.file_name, a.missing_since
		FROM main.media_assets a INDEXED BY media_assets_missing
		CROSS JOIN library_directories d ON d.id = a.directory_id
		CROSS JOIN library_folders f ON f.id = d.folder_id
		CROSS JOIN main.editions e ON e.id = a.edition_id
		CROSS JOIN main.works w ON w.id = e.work_id
		CROSS JOIN libraries l ON l.id = w.library_id
		WHERE a.missing_since IS NOT NULL AND (a.missing_since, a.id) > (coalesce(?, ''), coalesce(?, x''))
		ORDER BY a.missing_since, a.id LIMIT CAST(? AS INTEGER)`, after.MissingSince, after.ID, in.Limit+1).Each(func(row db.Row) error {
		var m MissingFile
		var folder, directory, name string
		err := row.Scan(&m.ID, &m.FolderID, &folder, &directory, &name, &m.MissingSince)
		m.Path, m.ForgottenAt = filepath.Join(folder, filepath.FromSlash(directory), name), m.MissingSince.Add(missingKeptFor)
		files = append(files, m)
		return err
	})
	return httpx.NewPage(in.Paging, files, func(m MissingFile) any { return []any{m.MissingSince, m.ID} }), err
}
