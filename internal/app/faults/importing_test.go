package faults_test

import (
	"net/http"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/merge"
)

func importingAndMerging() []scenario {
	shelfHolds := func(paths ...string) func(*testing.T, *app.App, *world) {
		return func(t *testing.T, _ *app.App, w *world) {
			apptest.Equal(t, "the managed folder", apptest.PathsBelow(t, w.Folder("shelf")), paths)
		}
	}
	// The other drive has a new book, and an exact copy of the one on the shelf.
	stock := func(a *apptest.Alcove, w *world) (otherDrive string) {
		otherDrive, gulls := w.OtherDrive(), apptest.Novel("Ada Marsh", "Gulls")
		a.Write(w.Folder("shelf")+"/Gulls.epub", gulls)
		a.AddFolder(w.Folder("shelf"), "books")
		a.Manage(w.Folder("shelf"))
		a.Write(otherDrive+"/again.epub", gulls)
		a.Write(otherDrive+"/new.epub", apptest.Novel("Ada Marsh", "Tides"))
		return otherDrive
	}
	merging := func(mode merge.Mode) func(*testing.T, *apptest.Alcove, *world) {
		return func(_ *testing.T, a *apptest.Alcove, w *world) {
			source := stock(a, w)
			if a.AddFolder(source, "books"); mode == merge.ByMove {
				a.Manage(source)
			}
			a.Scan()
			a.Expect(http.StatusAccepted, http.MethodPost, "/api/v1/folders/"+a.FolderAt(source).String()+"/merge",
				merge.FolderMerge{TargetID: a.FolderAt(w.Folder("shelf")), Mode: mode})
		}
	}
	importing := func(_ *testing.T, a *apptest.Alcove, w *world) {
		inbox := stock(a, w)
		a.Write(inbox+"/new.txt", []byte("notes"))
		a.Scan()
		a.UseImportFolder(inbox)
		a.LetImportsSettle()
	}
	const tides = "Ada Marsh/Tides/Tides"
	return []scenario{
		{name: "import across drives", prepare: importing, check: shelfHolds(tides+".epub", tides+".txt", "Gulls.epub")},
		{name: "merge by copy", prepare: merging(merge.ByCopy), check: shelfHolds(tides+".epub", "Gulls.epub"), duplicates: true},
		{name: "merge by move", prepare: merging(merge.ByMove), check: shelfHolds(tides+".epub", "Gulls.epub")},
	}
}
