package browse

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// listPeople lists those credited in titles of a shelf, such as the artists of its albums.
func listPeople(ctx context.Context, call *access.Call, in *struct {
	ShelfFilter
	httpx.Paging
}) (httpx.Page[shelf.Person], error) {
	return shelf.ListCredited(call.Read(ctx), in.typesOrAll(), in.Library, "", in.Paging)
}

// Genre is a genre with a few of its covers.
type Genre struct {
	Name       string  `json:"name"`
	ArtworkIDs []db.ID `json:"artwork_ids"`
}

func listGenres(ctx context.Context, call *access.Call, in *struct {
	ShelfFilter
	httpx.Paging
}) (page httpx.Page[Genre], err error) {
	read := call.Read(ctx)
	names, err := genresOn(read, in.ShelfFilter)
	if err != nil {
		return page, err
	}
	chosen, err := httpx.PageOf(in.Paging, names, func(name string) string { return name })
	if err != nil {
		return page, err
	}
	page.NextCursor, page.Items = chosen.NextCursor, make([]Genre, len(chosen.Items))
	err = read.Query(`
		SELECT wanted.key, w.artwork_id FROM json_each(?3) wanted CROSS JOIN main.works w ON w.id IN (
			SELECT w.id FROM main.canonical_value_arrays g CROSS JOIN works w ON w.id = g.entity_id
			WHERE g.key = 'genre' AND g.value = wanted.value COLLATE NOCASE AND +w.`+onShelf+` LIMIT 3)
		WHERE w.artwork_id IS NOT NULL`, db.JSON(in.typesOrAll()), in.Library, db.JSON(chosen.Items)).Each(func(row db.Row) error {
		var i int
		var cover db.ID
		err := row.Scan(&i, &cover)
		page.Items[i].ArtworkIDs = append(page.Items[i].ArtworkIDs, cover)
		return err
	})
	for i, name := range chosen.Items {
		page.Items[i] = Genre{name, append([]db.ID{}, page.Items[i].ArtworkIDs...)}
	}
	return page, err
}
