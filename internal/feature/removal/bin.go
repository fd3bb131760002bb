package removal

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/activity"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	// inHand is true of a recycled title, t, whose files are on their way in or out.
	inHand = `EXISTS (SELECT 1 FROM main.media_operations o WHERE o.parent_id IS NULL AND o.status IN ('waiting', 'running') AND o.entity_id = t.id)`
	// listed is true of one that the bin shows at the time ?1.
	listed = `t.expires_at > ?1 AND (` + inHand + `
		OR EXISTS (SELECT 1 FROM recycled_files r WHERE r.recycled_title_id = t.id AND r.recycled_at IS NOT NULL))`
)

// RecycledTitle is a deleted title whose files can still be put back.
type RecycledTitle struct {
	ID        db.ID        `json:"id"`
	Title     string       `json:"title"`
	Type      catalog.Type `json:"type"`
	DeletedAt time.Time    `json:"deleted_at"`
	DeletedBy string       `json:"deleted_by"`
	ExpiresAt time.Time    `json:"expires_at"`
	Moving    bool         `json:"moving" doc:"Its files are on their way in or out."`
	Paths     []string     `json:"paths" doc:"Where its files were."`
	SizeBytes int64        `json:"size_bytes"`
}

func listBin(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (page httpx.Page[RecycledTitle], err error) {
	var before db.ID
	if _, err := in.After(&before); err != nil {
		return page, err
	}
	titles, err := db.Collect(call.Read(ctx).Query(`
		SELECT id, title, work_type, deleted_at, deleted_by_name, expires_at, `+inHand+` FROM recycled_titles t
		WHERE `+listed+` AND (?2 IS NULL OR id < ?2) ORDER BY id DESC LIMIT ?3`, time.Now(), before, in.Limit+1),
		func(t *RecycledTitle) []any {
			t.Paths = []string{}
			return []any{&t.ID, &t.Title, &t.Type, &t.DeletedAt, &t.DeletedBy, &t.ExpiresAt, &t.Moving}
		})
	if len(titles) == 0 {
		return httpx.NewPage(in.Paging, titles, nil), err
	}
	files, err := binFiles(call.Read(ctx), `t.id BETWEEN ? AND ?`, titles[len(titles)-1].ID, titles[0].ID)
	for _, f := range files {
		i, found := slices.BinarySearchFunc(titles, f.title, func(t RecycledTitle, id db.ID) int { return id.Compare(t.ID) })
		if found && (f.arrived || titles[i].Moving) {
			titles[i].Paths, titles[i].SizeBytes = append(titles[i].Paths, f.absolute()), titles[i].SizeBytes+f.size
		}
	}
	return httpx.NewPage(in.Paging, titles, func(t RecycledTitle) any { return t.ID }), err
}

// atRest finds a title in the bin that nothing is being done with.
func atRest(tx *db.Tx, id db.ID) (title string, libraryID db.ID, err error) {
	var busy bool
	err = tx.Query(`SELECT title, library_id, `+inHand+` FROM recycled_titles t WHERE `+listed+` AND id = ?2`, tx.Now, id).Scan(&title, &libraryID, &busy)
	if busy {
		err = problem.Conflict("Its files are being moved. Try again in a moment.")
	}
	return title, libraryID, err
}

func (r *Remover) requestRestore(ctx context.Context, call *access.Call, in *access.ByID) (started BinOperation, err error) {
	err = call.Write(ctx, func(tx *db.Tx) error {
		title, libraryID, err := atRest(tx, in.ID)
		files, failure := binFiles(tx, `t.id = ?`, in.ID)
		if err = cmp.Or(err, failure); err != nil {
			return err
		}
		for _, f := range files {
			if !f.arrived { // it never left, and only has to be seen again
				dropRow(tx, f.title, f.home)
				library.Include(tx, f.home.Folder, f.home.Path)
				err = cmp.Or(err, r.Scan(ctx, tx, f.home.Folder))
			}
		}
		activity.Record(tx, activity.Entry{
			Action: "TitleRestored", Category: activity.Changed, Headline: title, Detail: "Restored from the recycle bin by " + call.Profile.Name + ".",
			EntityType: activity.Titles, LibraryID: libraryID, ProfileID: call.Profile.ID,
		})
		started, failure = r.start(ctx, tx, operations.Operation{
			Kind: restoreTitle, Title: "Restore " + title, EntityID: in.ID, FolderID: files[0].home.Folder, LibraryID: libraryID,
		})
		return cmp.Or(err, failure)
	})
	return started, err
}

func (r *Remover) destroyOne(ctx context.Context, call *access.Call, in *access.ByID) (started BinOperation, err error) {
	err = call.Write(ctx, func(tx *db.Tx) error {
		if _, _, err := atRest(tx, in.ID); err != nil {
			return err
		}
		tx.Exec(`UPDATE recycled_titles SET expires_at = ? WHERE id = ?`, tx.Now, in.ID)
		started, err = r.startEmptying(ctx, tx)
		return err
	})
	return started, err
}

func (r *Remover) destroyAll(ctx context.Context, call *access.Call, in *struct {
	Through db.ID `query:"through" doc:"The newest title to remove, so that one deleted since the list was read is spared. All, when absent."`
}) (started BinOperation, err error) {
	err = call.Write(ctx, func(tx *db.Tx) (err error) {
		if 0 < tx.Exec(`
			UPDATE recycled_titles SET expires_at = ?1
			WHERE id IN (SELECT id FROM recycled_titles t WHERE (?2 IS NULL OR id <= ?2) AND NOT `+inHand+`)`, tx.Now, in.Through) {
			started, err = r.startEmptying(ctx, tx)
		}
		return err
	})
	return started, err
}

// startEmptying has all that has expired removed. It takes over from any attempt that failed.
func (r *Remover) startEmptying(ctx context.Context, tx *db.Tx) (BinOperation, error) {
	operations.ForgetFailed(tx, emptyBin)
	return r.start(ctx, tx, operations.Operation{Kind: emptyBin, Title: "Remove files from the recycle bin"})
}

// Task is the nightly removal of what has been in a bin for 30 days.
func (r *Remover) Task() tasks.Task {
	return tasks.Task{
		Key: "expire_recycle_bin", Name: "Recycle bin", Does: "Removes the files of titles that were deleted 30 days ago.", Schedule: tasks.Daily(4, 0),
		Run: func(ctx context.Context) (result tasks.Result, err error) {
			err = r.Store.WriteBehind(ctx, func(tx *db.Tx) error {
				err := tx.Query(`SELECT count(*) FROM recycled_titles WHERE expires_at <= ?`, tx.Now).Scan(&result.Items)
				if result.Items > 0 {
					_, err = r.startEmptying(ctx, tx)
				}
				return err
			})
			return result, err
		},
	}
}
