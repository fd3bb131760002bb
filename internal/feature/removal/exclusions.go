package removal

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

// settled is true of an exclusion, e, unless its file is just now on its way to the bin.
const settled = `NOT EXISTS (
	SELECT 1 FROM main.recycled_files r JOIN main.recycled_titles t ON t.id = r.recycled_title_id
	WHERE r.source_id = e.source_id AND r.relative_path = e.relative_path AND r.recycled_at IS NULL AND ` + inHand + `)`

// ExcludedFile is a file that is on disk and that scans pass over.
type ExcludedFile struct {
	ID         db.ID                   `json:"id"`
	Title      string                  `json:"title"`
	Path       string                  `json:"path"`
	SizeBytes  int64                   `json:"size_bytes"`
	Reason     library.ExclusionReason `json:"reason" enum:"as_is,protected,delete_failed,merged" doc:"Its title was deleted, and it is in a read-only folder, is protected by a merge, or could not be moved; or a merge has copied it."`
	ExcludedAt time.Time               `json:"excluded_at"`
	ExcludedBy string                  `json:"excluded_by"`
}

func listExclusions(ctx context.Context, call *access.Call, in *struct {
	httpx.Paging
	Merged bool `query:"merged" doc:"List the originals that merges have copied, in place of the files of deleted titles."`
}) (httpx.Page[ExcludedFile], error) {
	return exclusionsIn(call.Read(ctx), in.Paging, in.Merged)
}

func listVaultExclusions(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (page httpx.Page[ExcludedFile], err error) {
	inside, err := call.InVault()
	if err != nil {
		return page, err
	}
	return exclusionsIn(inside.Read(ctx), in.Paging, false)
}

func exclusionsIn(read db.Reader, in httpx.Paging, merged bool) (page httpx.Page[ExcludedFile], err error) {
	var before db.ID
	if _, err := in.After(&before); err != nil {
		return page, err
	}
	files := []ExcludedFile{}
	err = read.Query(`
		SELECT e.id, e.title, f.path, e.relative_path, e.file_size, e.reason, e.excluded_at, e.excluded_by_name
		FROM excluded_source_files e CROSS JOIN library_folders f ON f.id = e.source_id
		WHERE e.id < coalesce(?, x'ff') AND (e.reason = 'merged') = ? AND f.removed_at IS NULL AND `+settled+`
		ORDER BY e.id DESC LIMIT ?`, before, merged, in.Limit+1).Each(func(row db.Row) error {
		var f ExcludedFile
		var root string
		err := row.Scan(&f.ID, &f.Title, &root, &f.Path, &f.SizeBytes, &f.Reason, &f.ExcludedAt, &f.ExcludedBy)
		f.Path = filepath.Join(root, filepath.FromSlash(f.Path))
		files = append(files, f)
		return err
	})
	return httpx.NewPage(in, files, func(f ExcludedFile) any { return f.ID }), err
}

// AddBackRequest names excluded files.
type AddBackRequest struct {
	IDs []db.ID `json:"excluded_ids" minItems:"1" maxItems:"10000"`
}

func (r *Remover) addBack(ctx context.Context, call *access.Call, in *struct{ Body AddBackRequest }) error {
	return r.include(ctx, call.Viewer, in.Body.IDs)
}

func (r *Remover) addBackToVault(ctx context.Context, call *access.Call, in *struct{ Body AddBackRequest }) error {
	inside, err := call.InVault()
	if err != nil {
		return err
	}
	return r.include(ctx, inside, in.Body.IDs)
}

func (r *Remover) include(ctx context.Context, viewer *access.Viewer, ids []db.ID) error {
	return viewer.Write(ctx, func(tx *db.Tx) error {
		places, err := db.Collect(tx.Query(`
			SELECT source_id, relative_path FROM excluded_source_files e WHERE id IN (SELECT unhex(value) FROM json_each(?)) AND `+settled,
			db.IDs(ids)), func(p *filing.Place) []any { return []any{&p.Folder, &p.Path} })
		if len(places) == 0 {
			return cmp.Or(err, problem.ErrNotFound)
		}
		for _, place := range places {
			library.Include(tx, place.Folder, place.Path)
			// A retry of the deletion must not take it now.
			tx.Exec(`DELETE FROM recycled_files WHERE source_id = ? AND coalesce(travels_with, relative_path) = ? AND recycled_at IS NULL`, place.Folder, place.Path)
			err = cmp.Or(err, r.Scan(ctx, tx, place.Folder))
		}
		return err
	})
}

// hashJob reads the excluded files that had not been hashed, so that each is still known after a touch.
type hashJob struct{}

func (hashJob) Kind() string    { return "hash_excluded_files" }
func (hashJob) Lane() jobs.Lane { return jobs.Background }

func (r *Remover) hashExclusions(ctx context.Context, _ hashJob) error {
	type unhashed struct {
		library.Exclusion
		root string
	}
	files, err := db.Collect(r.Store.Read(ctx).Query(`
		SELECT f.path, f.id, e.relative_path, e.file_size, e.modified_ns FROM excluded_source_files e JOIN library_folders f ON f.id = e.source_id
		WHERE e.content_hash IS NULL AND `+settled),
		func(u *unhashed) []any { return []any{&u.root, &u.FolderID, &u.Path, &u.Size, &u.ModifiedNS} })
	for _, file := range files {
		if file.SHA256 = hashOf(ctx, file.root, file.Exclusion); file.SHA256 != "" && err == nil {
			err = r.Store.WriteBehind(ctx, func(tx *db.Tx) error {
				library.Recognise(tx, file.Exclusion)
				return nil
			})
		}
	}
	return cmp.Or(err, ctx.Err())
}

// hashOf is empty for a file that cannot be read, or is no longer as it was excluded.
func hashOf(ctx context.Context, folder string, e library.Exclusion) string {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return ""
	}
	defer root.Close()
	file, info, err := library.OpenIn(root, e.Path)
	if err != nil {
		return ""
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { file.Close() })()
	if info.Size() != e.Size || info.ModTime().UnixNano() != e.ModifiedNS {
		return ""
	}
	digest, err := safefile.DigestOf(file)
	if err != nil {
		return ""
	}
	return digest.SHA256
}
