// Package browse is looking through the library: its shelves, a title's page,
// Series, playlists, people and folders, and one's place in each title.
package browse

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// AddRoutes adds the routes for browsing.
func AddRoutes(r *access.Router) {
	op := func(route, id, summary string) access.Operation {
		return access.Operation{Route: route, ID: id, Summary: summary, Policy: access.SignedIn}
	}
	access.Route(r, op("GET /api/v1/libraries", "list-libraries", "List the libraries"), listLibraries)
	access.Route(r, op("GET /api/v1/libraries/{id}/folders", "list-subfolders", "List the folders within a library's"), listSubfolders)
	access.Route(r, op("GET /api/v1/filters", "get-filters", "List the genres and decades that there are to choose from"), getFilters)
	access.Route(r, op("GET /api/v1/works", "list-works", "List titles"), listWorks)
	access.Route(r, op("GET /api/v1/works/{id}", "get-work", "Get a title with its details and files"), getWork)
	access.Route(r, op("GET /api/v1/works/{id}/progress", "get-progress", "Get your place in a title"), getProgress)
	access.Route(r, op("PUT /api/v1/works/{id}/progress", "put-progress", "Save your place in a title"), putProgress)
	access.Route(r, op("GET /api/v1/series", "list-series", "List the Series that have two titles or more"), listSeries)
	access.Route(r, op("GET /api/v1/series/{id}", "get-series", "Get a Series"), getSeries)
	access.Route(r, op("GET /api/v1/playlists", "list-playlists", "List the playlists"), listPlaylists)
	access.Route(r, op("GET /api/v1/playlists/{id}", "get-playlist", "Get a playlist"), getPlaylist)
	access.Route(r, op("GET /api/v1/playlists/{id}/items", "list-playlist-items", "List a playlist's tracks"), listPlaylistItems)
	access.Route(r, op("GET /api/v1/people/{id}", "get-person", "Get a person"), getPerson)
}

type byID struct {
	ID db.ID `path:"id"`
}

// ShelfFilter is the input that narrows any list to some types or one library.
type ShelfFilter struct {
	Types   []catalog.Type `query:"type" doc:"Several may be given, with commas."`
	Library db.ID          `query:"library"`
}

type worksRequest struct {
	ShelfFilter
	httpx.Paging
	Parent    db.ID       `query:"parent" doc:"Its children; or, with type=episode, all of a show's episodes."`
	Series    db.ID       `query:"series"`
	Person    db.ID       `query:"person"`
	Folder    string      `query:"folder" doc:"A path within the library's folders, or a dot for the top."`
	Genre     string      `query:"genre"`
	Decade    int         `query:"decade" minimum:"0" maximum:"9990" multipleOf:"10"`
	State     shelf.State `query:"state" enum:"unstarted,in_progress,finished"`
	Unmatched bool        `query:"unmatched" doc:"Only titles with a file that could not be identified, which are otherwise left out."`
	Sort      shelf.Sort  `query:"sort" enum:"title,added,year,played,position" doc:"By position within a parent, Series or folder, else by title, when absent."`
	Reverse   bool        `query:"reverse" doc:"Z to A, or oldest first."`
}

func listWorks(ctx context.Context, call *access.Call, in *worksRequest) (httpx.Page[shelf.Work], error) {
	viewer := call.Viewer
	if in.Unmatched {
		viewer = call.WithUnmatched()
	}
	return shelf.List(viewer.Read(ctx), shelf.Query{
		Types: in.Types, Library: in.Library, Parent: in.Parent, Series: in.Series, Person: in.Person, Folder: in.Folder,
		Genre: in.Genre, Decade: in.Decade, State: in.State, Unmatched: in.Unmatched, Sort: in.Sort, Reverse: in.Reverse,
	}, in.Paging)
}

func getProgress(ctx context.Context, call *access.Call, in *byID) (progress.Progress, error) {
	return progress.Get(call.WithUnmatched().Read(ctx), in.ID)
}

func putProgress(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body progress.Report
}) (saved progress.Progress, err error) {
	err = call.WithUnmatched().Write(ctx, func(tx *db.Tx) (err error) {
		if err := progress.Save(tx, call.Profile.ID, in.ID, in.Body); err != nil {
			return err
		}
		saved, err = progress.Get(tx, in.ID)
		return err
	})
	return saved, err
}

func listSeries(ctx context.Context, call *access.Call, in *struct {
	ShelfFilter
	httpx.Paging
}) (httpx.Page[shelf.Series], error) {
	return shelf.ListSeries(call.Read(ctx), in.Types, in.Library, in.Paging)
}

func getSeries(ctx context.Context, call *access.Call, in *byID) (shelf.Series, error) {
	return only(shelf.SeriesByID(call.Read(ctx), []db.ID{in.ID}))
}

func getPerson(ctx context.Context, call *access.Call, in *byID) (shelf.Person, error) {
	return only(shelf.People(call.Read(ctx), []db.ID{in.ID}))
}

func only[T any](found []T, err error) (one T, _ error) {
	if err == nil && len(found) == 0 {
		err = problem.ErrNotFound
	}
	if err != nil {
		return one, err
	}
	return found[0], nil
}
