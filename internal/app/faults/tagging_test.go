package faults_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
)

func tagging() []scenario {
	correct := func(name, workType string, contents []byte) func(*testing.T, *apptest.Alcove, *world) {
		return func(_ *testing.T, a *apptest.Alcove, _ *world) {
			a.Write(name, contents)
			a.Scan()
			a.Manage(a.Media)
			a.SwitchOnWriteBack()
			a.Work()
			a.Edit(a.Find(workType, "Ebb").ID, "title", "Flood")
			a.Expect(http.StatusOK, http.MethodPost, "/api/v1/write-back/runs", nil)
		}
	}
	corrected := func(name string) func(*testing.T, *app.App, *world) {
		return func(t *testing.T, _ *app.App, w *world) {
			contents, err := os.ReadFile(w.Folder("media") + "/" + name)
			apptest.Must(t, err)
			apptest.Equal(t, name+" has the new title", strings.Contains(string(contents), "Flood"), true)
		}
	}
	const book = `<?xml version="1.0"?><FictionBook><description><title-info><book-title>Ebb</book-title></title-info></description><body/></FictionBook>`
	return []scenario{
		{name: "write tags", prepare: correct("Ebb.mp3", "track", apptest.MP3(apptest.Song("Ada Marsh", "Tides", 1, "Ebb"))), check: corrected("Ebb.mp3"), rewrites: true},
		{name: "write a sidecar", prepare: correct("Ebb.fb2", "book", []byte(book)), check: corrected("Ebb.opf"), rewrites: true},
	}
}
