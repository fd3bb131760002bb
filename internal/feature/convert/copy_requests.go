package convert

import (
	"cmp"
	"context"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

const maxCopiesAtOnce = 500

var errCopyNeedsFFmpeg = problem.New(http.StatusNotImplemented,
	"A smaller copy has to be converted, and the server has no ffmpeg. An administrator can install it: Settings, under Tools, shows how.")

// CopyRequest asks for copies of a title: one for each of its files, or of its tracks or episodes.
type CopyRequest struct {
	Quality Quality `json:"quality" enum:"1080,720,480,audio,original"`
	FileID  *db.ID  `json:"file_id,omitempty" doc:"Only this one of the title's own files, of any edition."`
}

// request is granted for all of the files or for none.
func (c *Copies) request(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body CopyRequest
}) (page httpx.Page[Copy], err error) {
	viewer := call.WithUnmatched()
	files, err := filesToCopy(viewer.Read(ctx), in.ID, in.Body.FileID)
	if err != nil {
		return page, err
	}
	err = viewer.Write(ctx, func(tx *db.Tx) error {
		before, err := roomTaken(tx)
		if err != nil {
			return err
		}
		ids := make([]db.ID, len(files))
		for i, file := range files {
			if ids[i], err = c.add(ctx, tx, call.Profile.ID, file, in.Body.Quality); err != nil {
				return err
			}
		}
		if after, err := roomTaken(tx); err != nil || after > max(before, c.limits.Bytes) {
			return cmp.Or(err, c.errOverLimit())
		}
		page.Items, err = copiesWhere(tx, `v.id IN (SELECT unhex(value) FROM json_each(?)) ORDER BY v.id`, db.IDs(ids))
		return err
	})
	return page, err
}

// filesToCopy lists the first edition of a title, or of each of its parts, in playing order.
func filesToCopy(read db.Reader, work db.ID, only *db.ID) ([]shelf.File, error) {
	var inVault bool
	if err := read.Query(`SELECT library_id IN (SELECT library_id FROM vault_libraries) FROM works WHERE id = ?`, work).Scan(&inVault); err != nil {
		return nil, err
	}
	if inVault {
		return nil, problem.Invalid("No copy is ever made of what is in the Vault.")
	}
	if only != nil {
		contents, err := shelf.ContentsOf(read, work)
		file, absent := contents.File(only)
		return []shelf.File{file}, cmp.Or(err, absent)
	}
	parts, err := db.Column[db.ID](read.Query(`
		SELECT id FROM (
			SELECT id, NULL AS above, disc, position FROM works WHERE id = ?1
			UNION ALL SELECT id, NULL, disc, position FROM works WHERE parent_id = ?1
			UNION ALL SELECT e.id, s.position, e.disc, e.position FROM works s CROSS JOIN works e ON e.parent_id = s.id WHERE s.parent_id = ?1)
		ORDER BY above, disc, position, id`, work))
	if err != nil {
		return nil, err
	}
	var files []shelf.File
	for _, part := range parts {
		contents, err := shelf.ContentsOf(read, part)
		if err != nil {
			return nil, err
		}
		for _, file := range contents.Files {
			isExtra := contents.Editions[0].IsExtra
			if file.EditionID == contents.Editions[0].ID && !isExtra && !slices.ContainsFunc(files, func(f shelf.File) bool { return f.ID == file.ID }) {
				files = append(files, file)
			}
		}
		if len(files) > maxCopiesAtOnce {
			return nil, problem.Invalid("That is more than %d files. Ask for a part of it at a time.", maxCopiesAtOnce)
		}
	}
	if len(files) == 0 {
		return nil, problem.Invalid("This title has no file to copy.")
	}
	return files, nil
}

// add returns the profile's copy of a file, which is new unless a good one is there or on its way.
func (c *Copies) add(ctx context.Context, tx *db.Tx, profile db.ID, file shelf.File, quality Quality) (db.ID, error) {
	earlier, err := copiesWhere(tx, `v.asset_id = ? AND v.quality = ?`, file.ID, quality)
	if err != nil {
		return db.ID{}, err
	}
	if len(earlier) > 0 && c.stillGood(earlier[0]) {
		return earlier[0].ID, nil
	}
	s, id := scanned(file), db.NewID()
	original, status, percent, size, expires := quality.metBy(s), "ready", 100, s.size, tx.Now.Add(c.limits.Keep)
	if !original {
		_, err := quality.options(s)
		// Without ffmpeg the scan may have found no streams, which is then not the file's fault.
		if !tools.FFmpeg.Installed() && (err == nil || file.WaitingForTool != nil) {
			err = errCopyNeedsFFmpeg
		}
		if err != nil {
			return id, err
		}
		if err := c.queue.Enqueue(ctx, tx, copyJob{id}); err != nil {
			return id, err
		}
		status, percent, size, expires = "waiting", 0, quality.mostBytes(s), time.Time{}
	}
	tx.Exec(`DELETE FROM offline_variants WHERE asset_id = ? AND profile_id = ? AND quality = ?`, file.ID, profile, quality)
	tx.Exec(`
		INSERT INTO main.offline_variants (id, profile_id, asset_id, quality, is_original, status, percent, size_bytes,
			source_size_bytes, source_modified_ns, created_at, expires_at)
		SELECT ?, ?, id, ?, ?, ?, ?, ?, file_size_bytes, modified_ns, ?, ? FROM media_assets WHERE id = ?`,
		id, profile, quality, original, status, percent, size, tx.Now, expires, file.ID)
	return id, nil
}

func (c *Copies) stillGood(earlier Copy) bool {
	if earlier.State == "ready" && !earlier.Original {
		_, err := os.Stat(c.pathOf(earlier.ID))
		return err == nil
	}
	return earlier.State != "failed" && earlier.State != "outdated"
}

// scanned is what the scan found in a file, which is not opened.
func scanned(file shelf.File) *source {
	return &source{
		id: file.ID, size: file.SizeBytes, container: file.Container, streams: file.Streams,
		seconds: *cmp.Or(file.DurationSeconds, new(0.0)), width: *cmp.Or(file.Width, new(0)), height: *cmp.Or(file.Height, new(0)),
	}
}

// roomTaken counts everyone's copies, and the room set aside for those still to be made.
func roomTaken(tx *db.Tx) (bytes int64, err error) {
	err = tx.Query(`
		SELECT sum(size_bytes) FROM main.offline_variants
		WHERE NOT is_original AND status <> 'failed' AND (expires_at IS NULL OR expires_at > ?)`, tx.Now).Scan(&bytes)
	return bytes, err
}

func (c *Copies) errOverLimit() error {
	return problem.New(http.StatusInsufficientStorage,
		"There is no room for that among the %g GB that the server keeps for copies. Delete some of yours, or choose a smaller size.", float64(c.limits.Bytes)/1e9)
}
