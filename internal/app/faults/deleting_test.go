package faults_test

import (
	"net/http"
	"os"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/removal"
)

func deleting() []scenario {
	// The book is in a managed folder, with a sidecar and a neighbour, and again in a read-only one.
	deleteBook := func(_ *testing.T, a *apptest.Alcove, w *world) {
		a.Write("Tides.epub", apptest.Novel("Ada Marsh", "Tides"))
		a.Write("Tides.txt", []byte("notes"))
		a.Write("Gulls.epub", apptest.Novel("Ada Marsh", "Gulls"))
		a.Write(w.Folder("shelf")+"/Tides.epub", apptest.Novel("Ada Marsh", "Tides"))
		a.AddFolder(w.Folder("shelf"), "books")
		a.Scan()
		a.Manage(a.Media)
		a.DeleteTitle(a.Find("book", "Tides").ID)
	}
	thenAsk := func(method, rest string) func(*testing.T, *apptest.Alcove, *world) {
		return func(t *testing.T, a *apptest.Alcove, w *world) {
			deleteBook(t, a, w)
			a.Work()
			a.Expect(http.StatusOK, method, "/api/v1/recycle-bin/"+apptest.Items[removal.RecycledTitle](a.Client, "recycle-bin")[0].ID.String()+rest, nil)
		}
	}
	holds := func(names ...string) func(*testing.T, *app.App, *world) {
		return func(t *testing.T, _ *app.App, w *world) {
			entries, err := os.ReadDir(w.Folder("media"))
			apptest.Must(t, err)
			var got []string
			for _, entry := range entries {
				got = append(got, entry.Name())
			}
			apptest.Equal(t, "the managed folder", got, names)
		}
	}
	return []scenario{
		{name: "delete a title", prepare: deleteBook, check: holds(".alcove-recycle", "Gulls.epub")},
		{name: "restore a title", prepare: thenAsk(http.MethodPost, "/restore"), check: holds("Gulls.epub", "Tides.epub", "Tides.txt")},
		{name: "empty the recycle bin", prepare: thenAsk(http.MethodDelete, ""), check: holds("Gulls.epub"), destroys: true},
	}
}
