package inapp_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
)

func TestWhatIsOnScreenIsMadeFirst(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for year := 2001; year <= 2004; year++ {
		a.Write(fmt.Sprintf("Photos/%d.jpg", year), apptest.Photo(takenAt(t, fmt.Sprintf("%d-01-01T00:00:00Z", year))))
	}
	a.Scan()
	a.Exec(`CREATE TABLE drawn (name TEXT)`)
	a.Exec(`CREATE TRIGGER note_drawn AFTER UPDATE OF placeholder ON local_items BEGIN INSERT INTO drawn VALUES (new.primary_file_name); END`)
	drawn := func() []string { return a.Strings(`SELECT name FROM drawn ORDER BY rowid`) }
	pictures, items := a.View.Pictures, a.Photos("")

	done := pictures.Attend()
	brief, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	_ = pictures.MakeAhead(brief) // it can only run out of time
	_, err := pictures.Get(brief, access.Everything(a.Store), items[2], view.Small)
	apptest.Equal(t, "while someone waits, and for a picture that has left the screen", []any{drawn(), err != nil}, []any{[]string{}, true})

	a.Expect(http.StatusOK, http.MethodGet, "/stream/view/items/"+items[3].ID.String()+"/picture", nil)
	done()
	apptest.Must(t, pictures.MakeAhead(t.Context()))
	apptest.Equal(t, "the one asked for, and then the latest first", drawn(), []string{"2001.jpg", "2004.jpg", "2003.jpg", "2002.jpg"})
}

func TestPruningSparesAPictureThatIsBeingWritten(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Photos/a.jpg", apptest.Photo(takenAt(t, "2001-01-01T00:00:00Z")))
	a.Scan()
	apptest.Must(t, a.View.Pictures.MakeAhead(t.Context()))
	kept := func() []string {
		paths, err := filepath.Glob(filepath.Join(a.DataDir, "cache", "view", "*", "*"))
		apptest.Must(t, err)
		return paths
	}
	thumbnail := kept()[0]
	a.Write(thumbnail+".FRESH", nil)
	a.Write(thumbnail+".STALE", nil)
	apptest.Must(t, os.Chtimes(thumbnail+".FRESH", time.Time{}, time.Now()))
	apptest.Must(t, os.Chtimes(thumbnail+".STALE", time.Time{}, time.Now().AddDate(0, 0, -1)))
	if _, err := a.View.Pictures.Prune(t.Context()); err != nil {
		t.Fatal(err)
	}
	apptest.Equal(t, "what is left", kept(), []string{thumbnail, thumbnail + ".FRESH"})
}
