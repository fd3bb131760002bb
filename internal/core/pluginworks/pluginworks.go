// Package pluginworks is the library as plugins are told of it: titles and what is known of them, with no file's name or place.
package pluginworks

import (
	"cmp"
	"context"
	"slices"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/sdk"
)

const usualPage = 100

// Register has a Host answer the calls that read the library.
func Register(h *plugin.Host) {
	plugin.Handle(h, "media.get", sdk.MediaRead, get)
	plugin.Handle(h, "media.list", sdk.MediaRead, list)
}

// Describe returns Works as a plugin is told of them. The caller has made sure that it may see them.
func Describe(read db.Reader, p *plugin.Plugin, works ...shelf.Work) ([]sdk.Work, error) {
	described := make([]sdk.Work, len(works))
	for i, w := range works {
		described[i] = sdk.Work{
			ID: w.ID.String(), Type: string(w.Type), Title: w.Title, Creators: w.Creators, Year: orZero(w.Year), Position: w.Position,
			Parent: refTo(w.Parent), Show: refTo(w.Show), LibraryID: w.LibraryID.String(), DurationSeconds: orZero(w.DurationSeconds), AddedAt: w.AddedAt,
		}
		if w.Series != nil {
			described[i].Series = w.Series.Title
		}
		if p.Permits(sdk.AIInfer) {
			if err := fitForModel(read, w, &described[i]); err != nil {
				return nil, err
			}
		}
	}
	return described, nil
}

// fitForModel is for a plugin that could pass what it reads to a model, which not every provider allows.
func fitForModel(read db.Reader, w shelf.Work, described *sdk.Work) error {
	values, err := metadata.FitForModel(read, catalog.Entry{ID: w.ID, Type: w.Type})
	described.Title, described.Series = values.One(metadata.Title), values.One(metadata.Series)
	described.Creators = values.All(metadata.Field(metadata.CreatorRole(w.Type)))
	for above, ref := range map[*shelf.WorkRef]*sdk.WorkRef{w.Parent: described.Parent, w.Show: described.Show} {
		if above != nil && err == nil {
			values, err = metadata.FitForModel(read, catalog.Entry{ID: above.ID, Type: above.Type})
			ref.Title = values.One(metadata.Title)
		}
	}
	return err
}

func refTo(w *shelf.WorkRef) *sdk.WorkRef {
	if w == nil {
		return nil
	}
	return &sdk.WorkRef{ID: w.ID.String(), Title: w.Title, Position: w.Position}
}

func orZero[T any](value *T) T { return *cmp.Or(value, new(T)) }

func get(ctx context.Context, c *plugin.Call, in sdk.WorkRequest) (d sdk.WorkDetail, err error) {
	id, err := c.Work(ctx, in.ID)
	if err != nil {
		return d, err
	}
	viewer, err := c.Viewer(ctx)
	if err != nil {
		return d, err
	}
	return Detail(viewer.Read(ctx), c.Plugin, id)
}

// Detail returns all that a plugin is told of a Work that read sees.
func Detail(read db.Reader, p *plugin.Plugin, id db.ID) (d sdk.WorkDetail, err error) {
	work, err := shelf.Get(read, id)
	if err != nil {
		return d, err
	}
	described, err := Describe(read, p, work)
	if err != nil {
		return d, err
	}
	values, err := valuesFor(read, p, work)
	contents, failure := shelf.ContentsOf(read, id)
	d = sdk.WorkDetail{Work: described[0], Fields: map[string][]string{}, Identifiers: map[string]string{}, Files: []sdk.File{}}
	for _, value := range values {
		if value.Field.Bridge() {
			d.Identifiers[string(value.Field)] = value.Values[0]
		} else {
			d.Fields[string(value.Field)] = value.Values
		}
	}
	for _, f := range contents.Files {
		if slices.ContainsFunc(contents.Editions, func(e shelf.Edition) bool { return e.ID == f.EditionID && !e.IsExtra }) {
			d.Files = append(d.Files, sdk.File{
				ID: f.ID.String(), Container: f.Container, SizeBytes: f.SizeBytes, DurationSeconds: orZero(f.DurationSeconds),
				Pages: orZero(f.Pages), Width: orZero(f.Width), Height: orZero(f.Height),
			})
		}
	}
	return d, cmp.Or(err, failure)
}

func valuesFor(read db.Reader, p *plugin.Plugin, w shelf.Work) (metadata.Values, error) {
	if p.Permits(sdk.AIInfer) {
		return metadata.FitForModel(read, catalog.Entry{ID: w.ID, Type: w.Type})
	}
	return metadata.Stored(read, w.ID)
}

// Types reads the types of Work that a plugin names.
func Types(names []string) (types []catalog.Type, err error) {
	for _, name := range names {
		if !slices.Contains(catalog.AllTypes(), catalog.Type(name)) {
			return nil, problem.Invalid("%.32q is not one of the types %v", name, catalog.AllTypes())
		}
		types = append(types, catalog.Type(name))
	}
	return types, nil
}

func list(ctx context.Context, c *plugin.Call, in sdk.WorkQuery) (page sdk.WorkPage, err error) {
	q := shelf.Query{Sort: shelf.Sort(in.Sort), Illustrated: in.WithArtwork}
	switch q.Types, err = Types(in.Types); {
	case err != nil:
	case !slices.Contains([]shelf.Sort{"", shelf.ByTitle, shelf.ByAdded, shelf.ByYear}, q.Sort):
		err = problem.Invalid("The sort must be title, added or year.")
	case in.Limit < 0 || in.Limit > sdk.MaxWorksInPage:
		err = problem.Invalid("A page holds from 1 to %d titles.", sdk.MaxWorksInPage)
	case in.ParentID != "":
		q.Parent, err = c.Work(ctx, in.ParentID)
	}
	if err != nil {
		return page, err
	}
	viewer, err := c.Viewer(ctx)
	if err != nil {
		return page, err
	}
	read := viewer.Read(ctx)
	found, err := shelf.List(read, q, httpx.Paging{Limit: cmp.Or(in.Limit, usualPage), Cursor: in.Cursor})
	if err != nil {
		return page, err
	}
	page.NextCursor = orZero(found.NextCursor)
	page.Items, err = Describe(read, c.Plugin, found.Items...)
	return page, err
}
