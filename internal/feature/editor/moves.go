package editor

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Placement is where a title is to go. It takes one of series, parent_id and new_album.
type Placement struct {
	Series   *string  `json:"series,omitempty" maxLength:"300" doc:"The name of a Series, which is made if need be. Empty is in no Series."`
	SeriesID *db.ID   `json:"series_id,omitempty" doc:"In place of series, where two have one name."`
	ParentID *db.ID   `json:"parent_id,omitempty" doc:"An album, a season, or a show."`
	Season   *int     `json:"season,omitempty" minimum:"0" maximum:"9999" doc:"With a show: the season, which is made if need be. 0 is its specials."`
	NewAlbum string   `json:"new_album,omitempty" maxLength:"300"`
	Position *float64 `json:"position,omitempty" minimum:"0" maximum:"99999" doc:"When absent, it goes at the end, unnumbered."`
	Disc     int      `json:"disc,omitempty" minimum:"0" maximum:"999"`
}

// named lists the Works that a Placement refers to.
func (p *Placement) named() []db.ID {
	if p == nil || p.ParentID == nil {
		return nil
	}
	return []db.ID{*p.ParentID}
}

func (e editor) place(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body Placement
}) error {
	return e.change(ctx, call, append([]db.ID{in.ID}, in.Body.named()...), func(tx *db.Tx, work *catalog.Entry) error {
		return e.move(tx, call.Read(ctx), work, &in.Body)
	})
}

// move leaves to naming any album that it has made, so that the next title joins it. seen is the caller's view.
func (e editor) move(tx *db.Tx, seen db.Reader, work *catalog.Entry, to *Placement) error {
	album := strings.Join(strings.Fields(to.NewAlbum), " ")
	given := []bool{to.Series != nil, to.SeriesID != nil, to.ParentID != nil, album != ""}
	if len(slices.DeleteFunc(given, func(is bool) bool { return !is })) != 1 {
		return problem.Invalid("Say where it is to go: a Series, an album or season, or a new album.")
	}
	if to.Series != nil || to.SeriesID != nil {
		series, err := e.seriesFor(tx, seen, work, to)
		if series.IsZero() {
			to.Position = nil
		}
		return cmp.Or(err, e.keeper.IntoSeries(tx, work, series, to.Position))
	}
	parent, _, err := catalog.Get(tx, *cmp.Or(to.ParentID, &db.ID{}))
	switch {
	case err != nil:
	case album != "":
		parent, err = e.keeper.NewAlbum(tx, work, album)
		to.NewAlbum, to.ParentID = "", new(parent.ID)
	case parent.Type == catalog.Show && to.Season == nil:
		err = problem.Invalid("Say which season of %s it is to go in.", parent.Title)
	case parent.Type == catalog.Show:
		parent, err = e.keeper.Season(tx, &parent, *to.Season)
	}
	if err != nil {
		return err
	}
	return e.keeper.IntoParent(tx, work, &parent, to.Position, to.Disc)
}

func (e editor) seriesFor(tx *db.Tx, seen db.Reader, work *catalog.Entry, to *Placement) (id db.ID, err error) {
	const ofItsType = `SELECT id FROM collections WHERE collection_type = 'Series' AND media_type = ? AND `
	if to.SeriesID != nil {
		if found, err := seen.Query(ofItsType+`id = ?`, work.Type.MediaType(), *to.SeriesID).Find(&id); !found {
			return id, cmp.Or(err, problem.Invalid("There is no such Series for titles of this sort."))
		}
		return id, nil
	}
	title := strings.Join(strings.Fields(*to.Series), " ")
	if title == "" {
		return id, nil
	}
	found, err := seen.Query(ofItsType+`folded(title) = folded(?) ORDER BY id = ? DESC, id`, work.Type.MediaType(), title, work.SeriesID).Find(&id)
	if found || err != nil {
		return id, err
	}
	return e.Catalog.EnsureSeries(tx, work.Type, catalog.SeriesCalled(title, 0))
}

func (e editor) handBack(ctx context.Context, call *access.Call, in *access.ByID) error {
	return e.change(ctx, call, []db.ID{in.ID}, func(tx *db.Tx, work *catalog.Entry) error {
		return cmp.Or(e.keeper.HandBack(tx, work), e.Rescan(ctx, tx))
	})
}

// Merging names the titles that are to become versions or parts of another.
type Merging struct {
	WorkIDs []db.ID `json:"work_ids" minItems:"1" maxItems:"100" uniqueItems:"true"`
}

func (e editor) merge(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body Merging
}) error {
	return call.Curate(ctx, append([]db.ID{in.ID}, in.Body.WorkIDs...), func(tx *db.Tx) error {
		for _, id := range in.Body.WorkIDs {
			err := with(tx, in.ID, func(tx *db.Tx, into *catalog.Entry) error {
				return with(tx, id, func(tx *db.Tx, from *catalog.Entry) error { return e.keeper.Merge(tx, from, into) })
			})
			if err != nil {
				return err
			}
		}
		return e.Edited(ctx, tx)
	})
}

// Splitting names the version that is really another title.
type Splitting struct {
	EditionID db.ID `json:"edition_id"`
}

func (e editor) split(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body Splitting
}) (shelf.Work, error) {
	var apart catalog.Entry
	err := e.change(ctx, call, []db.ID{in.ID}, func(tx *db.Tx, work *catalog.Entry) (err error) {
		if apart, err = e.keeper.Split(tx, work, in.Body.EditionID); err != nil {
			return err
		}
		return e.Rescan(ctx, tx)
	})
	if err != nil {
		return shelf.Work{}, err
	}
	return shelf.Get(call.Read(ctx), apart.ID)
}
