package browse

import (
	"context"
	"path"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// Library is a library with what it holds for the Viewer.
type Library struct {
	library.Info
	Types          []catalog.Type `json:"types" doc:"The top-level types that its kind holds."`
	TitleCount     int            `json:"title_count"`
	UnmatchedCount int            `json:"unmatched_count" doc:"Files that could not be identified, and titles that no provider knows."`
}

func listLibraries(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (page httpx.Page[Library], err error) {
	infos, err := library.All(call.Read(ctx))
	if err != nil {
		return page, err
	}
	titles, err := countByLibrary(call.Read(ctx).Query(`
		SELECT library_id, count(*) FROM listed_by_year WHERE work_type IN (SELECT value FROM json_each(?)) GROUP BY 1`,
		db.JSON(catalog.TopLevelTypes())))
	if err != nil {
		return page, err
	}
	unmatched, err := countByLibrary(call.ListingUnmatched().Read(ctx).Query(`
		SELECT library_id, count(*) FROM works WHERE id IN (` + shelf.UnmatchedWorks + `) GROUP BY 1`))
	if err != nil {
		return page, err
	}
	libraries := make([]Library, len(infos))
	for i, info := range infos {
		libraries[i] = Library{info, catalog.TypesOf(info.Kind), titles[info.ID], unmatched[info.ID]}
	}
	return httpx.PageOf(in.Paging, libraries, func(l Library) string { return l.ID.String() })
}

func countByLibrary(rows db.Rows) (map[db.ID]int, error) {
	counts := map[db.ID]int{}
	return counts, rows.Each(func(row db.Row) error {
		var id db.ID
		var count int
		err := row.Scan(&id, &count)
		counts[id] = count
		return err
	})
}

// Subfolder is a folder within a library that holds something the Viewer sees.
type Subfolder struct {
	Name string `json:"name"`
	Path string `json:"path" doc:"For this route's path, and for the folder of a list of titles."`
}

func listSubfolders(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID  `path:"id"`
	Path string `query:"path" doc:"The top, when absent."`
	httpx.Paging
}) (page httpx.Page[Subfolder], err error) {
	read := call.Read(ctx)
	if err := read.Query(`SELECT id FROM libraries WHERE id = ?`, in.ID).Scan(&in.ID); err != nil {
		return page, err
	}
	paths, err := shelf.Subfolders(read, in.ID, in.Path)
	if err != nil {
		return page, err
	}
	folders := make([]Subfolder, len(paths))
	for i, within := range paths {
		folders[i] = Subfolder{path.Base(within), within}
	}
	return httpx.PageOf(in.Paging, folders, func(f Subfolder) string { return f.Name })
}

// Filters is what a shelf can be narrowed by.
type Filters struct {
	Genres  []string `json:"genres"`
	Decades []int    `json:"decades" doc:"Newest first."`
}

// getFilters steps from one genre, or decade, to the next through its index, so
// it costs by how many of those there are rather than by the titles.
func getFilters(ctx context.Context, call *access.Call, in *struct{ ShelfFilter }) (filters Filters, err error) {
	if filters.Genres, err = genresOn(call.Read(ctx), in.ShelfFilter); err != nil {
		return filters, err
	}
	filters.Decades, err = db.Column[int](call.Read(ctx).Query(`
		WITH known (decade) AS (
			SELECT 10000
			UNION ALL SELECT (
				SELECT year / 10 * 10 FROM listed_by_year w WHERE w.`+onShelf+` AND year >= 10 AND year < decade ORDER BY year DESC LIMIT 1)
			FROM known WHERE decade IS NOT NULL)
		SELECT decade FROM known WHERE decade < 10000`, db.JSON(in.typesOrAll()), in.Library))
	return filters, err
}

func genresOn(read db.Reader, shelf ShelfFilter) ([]string, error) {
	return db.Column[string](read.Query(`
		WITH known (genre) AS (
			SELECT ''
			UNION ALL SELECT (
				SELECT value FROM main.canonical_value_arrays
				WHERE key = 'genre' AND value > genre COLLATE NOCASE ORDER BY value COLLATE NOCASE LIMIT 1)
			FROM known WHERE genre IS NOT NULL),
		seen (genre) AS MATERIALIZED (
			SELECT (
				SELECT g.value FROM main.canonical_value_arrays g CROSS JOIN works w ON w.id = g.entity_id
				WHERE g.key = 'genre' AND g.value = known.genre COLLATE NOCASE AND +w.`+onShelf+` LIMIT 1)
			FROM known)
		SELECT genre FROM seen WHERE genre IS NOT NULL`, db.JSON(shelf.typesOrAll()), shelf.Library))
}
