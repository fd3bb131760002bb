package backup_test

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// A row that waits is JSON, which ALTER TABLE does not reach. A step that forgot it would lose people's rows without a word.
func TestStepsThatReshapeATableSeeToItsWaitingRows(t *testing.T) {
	t.Parallel()
	const forgetful = `ALTER TABLE user_marks RENAME COLUMN rating TO stars; ALTER TABLE reader_bookmarks RENAME TO page_marks;`
	all, site := steps(t, "", forgetful), app.Config{}.BackupSite()
	names, err := fs.Glob(all, "*.sql")
	apptest.Must(t, err)
	options := db.Options{Path: filepath.Join(t.TempDir(), "store.db"), Steps: all}
	var before, forgotten []string
	for i, name := range names {
		sql, err := fs.ReadFile(all, name)
		apptest.Must(t, err)
		seesToThem := strings.Contains(string(sql), "waiting_personal_state")
		if before == nil && !seesToThem {
			continue
		}
		store, err := db.OpenAt(t.Context(), options, i+1)
		apptest.Must(t, err)
		// A table that has no class today is one that a later step took away.
		tables, err := db.Column[string](store.Read(t.Context()).Query(`SELECT name FROM sqlite_schema WHERE type = 'table'`))
		apptest.Must(t, err)
		for _, table := range tables {
			if _, classed := site.Classes[table]; !classed {
				site.Classes[table] = db.Personal
			}
		}
		after, err := site.ColumnsThatWait(store.Read(t.Context()))
		apptest.Must(t, err)
		apptest.Must(t, store.Close())
		gone := slices.DeleteFunc(before, func(column string) bool { return seesToThem || slices.Contains(after, column) })
		if before, forgotten = after, gone; len(gone) > 0 && string(sql) != forgetful {
			t.Errorf("%s takes away %v, and not from waiting_personal_state: see docs/backup-format.md", name, gone)
		}
	}
	apptest.Equal(t, "a forgetful step is noticed", slices.Contains(forgotten, "user_marks.rating") && slices.Contains(forgotten, "reader_bookmarks.work_id"), true)
}
