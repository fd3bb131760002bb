package faults_test

import (
	"maps"
	"net/http"
	"slices"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/organize"
)

func organising() []scenario {
	// A book with a sidecar leaves its directory empty, and its exact copy is removed.
	start := func(a *apptest.Alcove, w *world) organize.OrganiseRun {
		shelf, book := w.Folder("shelf"), apptest.Novel("Ada Marsh", "Tides")
		a.Write(shelf+"/new/t.epub", book)
		a.Write(shelf+"/new/t.txt", []byte("notes"))
		a.AddFolder(shelf, "books")
		a.Scan()
		// People are given places in the older file. A copy that had one would be kept.
		a.Write(shelf+"/t copy.epub", book)
		a.Scan()
		a.Manage(shelf)
		run := a.Preview(shelf)
		a.Act(http.MethodPost, "organise/runs/"+run.ID.String()+"/start", nil)
		return run
	}
	holds := func(names ...string) func(*testing.T, *app.App, *world) {
		return func(t *testing.T, _ *app.App, w *world) {
			apptest.Equal(t, "the folder", slices.Sorted(maps.Keys(apptest.FilesBelow(t, w.Folder("shelf")))), names)
		}
	}
	return []scenario{
		{
			name: "organise", prepare: func(_ *testing.T, a *apptest.Alcove, w *world) { start(a, w) },
			check: holds("Ada Marsh/Tides/Tides.epub", "Ada Marsh/Tides/Tides.txt"),
		},
		{
			name: "undo organising", duplicates: true, check: holds("new/t.epub", "new/t.txt", "t copy.epub"),
			prepare: func(_ *testing.T, a *apptest.Alcove, w *world) {
				run := start(a, w)
				a.Work()
				a.Undo(run)
			},
		},
	}
}
