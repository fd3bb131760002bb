// Package browse is looking through the library: its shelves, a title's page,
// Series, people, genres and folders.
package browse

import (
	"cmp"
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

type browser struct{ providerNames map[string]string }

// AddRoutes adds the routes for browsing. providerNames gives each provider's name by its id.
func AddRoutes(r *access.Router, providerNames map[string]string) {
	b := browser{providerNames}
	op, curate := access.SignedIn.Operation, access.Curators.Operation
	access.Route(r, op("GET /api/v1/libraries", "list-libraries", "List the libraries"), listLibraries)
	access.Route(r, op("GET /api/v1/libraries/{id}/folders", "list-subfolders", "List the folders within a library's"), listSubfolders)
	access.Route(r, op("GET /api/v1/filters", "get-filters", "List the genres and decades that there are to choose from"), getFilters)
	access.Route(r, op("GET /api/v1/works", "list-works", "List titles"), listWorks)
	access.Route(r, op("GET /api/v1/works/{id}", "get-work", "Get a title with its details and files"), b.getWork)
	access.Route(r, op("GET /api/v1/series", "list-series", "List the Series that have two titles or more"), listSeries)
	access.Route(r, op("GET /api/v1/series/{id}", "get-series", "Get a Series, with what it lacks"), b.getSeries)
	access.Route(r, op("GET /api/v1/genres", "list-genres", "List the genres, with a few covers of each"), listGenres)
	access.Route(r, op("GET /api/v1/people", "list-people", "List the people credited, such as the artists of albums"), listPeople)
	access.Route(r, op("GET /api/v1/people/{id}", "get-person", "Get a person"), getPerson)
	access.Action(r, curate("PUT /api/v1/files/{id}/chapters/{index}", "rename-chapter", "Rename a chapter, leaving the file as it is"), renameChapter)
	access.Action(r, curate("PATCH /api/v1/text-tracks/{id}", "change-text-track", "Mark subtitles or lyrics as wrong"), changeTextTrack)
}

// ShelfFilter is the input that narrows any list to some types or one library.
type ShelfFilter struct {
	Types   []catalog.Type `query:"type" doc:"Several may be given, with commas."`
	Library db.ID          `query:"library"`
}

func (f ShelfFilter) typesOrAll() []catalog.Type {
	if len(f.Types) == 0 {
		return catalog.TopLevelTypes()
	}
	return f.Types
}

// onShelf follows "w." to apply a ShelfFilter, given its types as ?1 and its library as ?2.
const onShelf = `work_type IN (SELECT value FROM json_each(?1)) AND (?2 IS NULL OR w.library_id = ?2)`

type worksRequest struct {
	ShelfFilter
	httpx.Paging
	Parent    db.ID       `query:"parent" doc:"Its children; or, with type=episode, all of a show's episodes."`
	Series    db.ID       `query:"series"`
	Universe  db.ID       `query:"universe"`
	Person    db.ID       `query:"person"`
	Folder    string      `query:"folder" doc:"A path within the library's folders, or a dot for the top."`
	Genre     string      `query:"genre"`
	Decade    int         `query:"decade" minimum:"0" maximum:"9990" multipleOf:"10"`
	State     shelf.State `query:"state" enum:"unstarted,in_progress,finished"`
	Marked    shelf.Mark  `query:"marked" enum:"listed,liked,disliked" doc:"My list, your likes, or what you marked Not for me, of any type."`
	Unmatched bool        `query:"unmatched" doc:"Only titles that no provider knows, and files that could not be identified, which are otherwise left out."`
	Sort      shelf.Sort  `query:"sort" enum:"title,added,year,played,position" doc:"By position within a parent, Series or folder, else by title, when absent."`
	Reverse   bool        `query:"reverse" doc:"Z to A, or oldest first."`
}

func listWorks(ctx context.Context, call *access.Call, in *worksRequest) (httpx.Page[shelf.Work], error) {
	viewer, err := call.Beside(ctx, in.Parent)
	if err != nil {
		return httpx.Page[shelf.Work]{}, err
	}
	if in.Unmatched {
		viewer = viewer.ListingUnmatched()
	}
	return shelf.List(viewer.Read(ctx), shelf.Query{
		Types: in.Types, Library: in.Library, Parent: in.Parent, Series: cmp.Or(in.Series, in.Universe), Person: in.Person, Folder: in.Folder,
		Genre: in.Genre, Decade: in.Decade, State: in.State, Marked: in.Marked, Unmatched: in.Unmatched, Sort: in.Sort, Reverse: in.Reverse,
	}, in.Paging)
}

func listSeries(ctx context.Context, call *access.Call, in *struct {
	ShelfFilter
	httpx.Paging
}) (httpx.Page[shelf.Series], error) {
	return shelf.ListSeries(call.Read(ctx), in.Types, in.Library, in.Paging)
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
