// Package home is the first page: a hero, and rows of what to pick up or begin.
package home

import (
	"context"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

const (
	heroSlides = 5
	rowLength  = 20
)

// AddRoutes adds the Home route.
func AddRoutes(r *access.Router) {
	access.Route(r, access.Operation{
		Route: "GET /api/v1/home", ID: "get-home", Summary: "Get the hero and rows of Home", Policy: access.SignedIn,
	}, getHome)
}

// Home is the first page.
type Home struct {
	Hero  []Slide        `json:"hero"`
	Rows  []Row          `json:"rows" doc:"Empty rows are left out."`
	Types []catalog.Type `json:"types" doc:"The top-level types of which there are any."`
}

// Slide is one title in the hero.
type Slide struct {
	Work        shelf.Work  `json:"work"`
	Description *string     `json:"description"`
	Resume      *shelf.Work `json:"resume,omitempty" doc:"In a show or album, the part to carry on with."`
}

// Row is a run of titles, or of Series.
type Row struct {
	ID     string         `json:"id" enum:"continue,recently_added,watch,read,listen,series"`
	Title  string         `json:"title"`
	Items  []shelf.Work   `json:"items"`
	Series []shelf.Series `json:"series"`
}

func getHome(ctx context.Context, call *access.Call, _ *struct{}) (home Home, err error) {
	read := call.Read(ctx)
	started, err := startedTitles(read)
	if err != nil {
		return home, err
	}
	if home.Hero, err = hero(read, started); err != nil {
		return home, err
	}
	if home.Rows, err = rows(read, started); err != nil {
		return home, err
	}
	home.Types, err = db.Column[catalog.Type](read.Query(`
		SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM listed_by_year WHERE work_type = value)`,
		db.JSON(catalog.TopLevelTypes())))
	return home, err
}

// startedTitles returns what there is to continue, latest first. A show that was
// finished comes back when it has a new episode.
func startedTitles(read db.Reader) ([]Slide, error) {
	works, err := shelf.First(read, shelf.Query{State: shelf.InProgress, Sort: shelf.ByPlayed}, 2*rowLength)
	if err != nil {
		return nil, err
	}
	caughtUp, err := shelf.First(read, shelf.Query{Types: []catalog.Type{catalog.Show}, State: shelf.Finished, Sort: shelf.ByPlayed}, rowLength)
	if err != nil {
		return nil, err
	}
	// Each list is read in two steps, between which a place may be forgotten or finished.
	works = slices.DeleteFunc(append(works, caughtUp...), func(w shelf.Work) bool { return w.Progress == nil })
	slices.SortStableFunc(works, func(a, b shelf.Work) int { return b.Progress.UpdatedAt.Compare(*a.Progress.UpdatedAt) })
	slides, err := withResume(read, works)
	slides = slices.DeleteFunc(slides, func(s Slide) bool { return s.Work.Type.Container() && s.Resume == nil })
	return slides[:min(len(slides), rowLength)], err
}

func withResume(read db.Reader, works []shelf.Work) ([]Slide, error) {
	var containers, parts []db.ID
	for _, work := range works {
		if work.Type.Container() {
			containers = append(containers, work.ID)
		}
	}
	resume, err := progress.ResumeIn(read, containers)
	if err != nil {
		return nil, err
	}
	for _, part := range resume {
		parts = append(parts, part)
	}
	loaded, err := shelf.Works(read, parts)
	slides := make([]Slide, len(works))
	for i, work := range works {
		slides[i].Work = work
		if j := slices.IndexFunc(loaded, func(part shelf.Work) bool { return part.ID == resume[work.ID] }); j >= 0 {
			slides[i].Resume = &loaded[j]
		}
	}
	return slides, err
}

// hero takes titles with real artwork: those in progress, then the newest.
func hero(read db.Reader, started []Slide) ([]Slide, error) {
	newest, err := shelf.First(read, shelf.Query{Sort: shelf.ByAdded, Illustrated: true}, 2*heroSlides)
	if err != nil {
		return nil, err
	}
	fresh, err := withResume(read, newest)
	if err != nil {
		return nil, err
	}
	candidates := slices.Concat(started, fresh)
	ids := make([]db.ID, len(candidates))
	for i, slide := range candidates {
		ids[i] = slide.Work.ID
	}
	slides := []Slide{}
	err = read.Query(`
		SELECT wanted.key, d.value FROM json_each(?) wanted
		CROSS JOIN works w ON w.id = unhex(wanted.value)
		CROSS JOIN entity_assets a ON a.id = w.artwork_id AND a.source <> 'generated'
		LEFT JOIN canonical_values d ON d.entity_id = w.id AND d.field_key = 'description'
		ORDER BY wanted.key`, db.IDs(ids)).Each(func(row db.Row) error {
		var i int
		var description *string
		err := row.Scan(&i, &description)
		if slide := candidates[i]; len(slides) < heroSlides && slices.Index(ids, ids[i]) == i {
			slide.Description = description
			slides = append(slides, slide)
		}
		return err
	})
	return slides, err
}

func rows(read db.Reader, started []Slide) ([]Row, error) {
	continued := Row{ID: "continue", Title: "Continue", Series: []shelf.Series{}}
	for _, slide := range started {
		if slide.Work.Type == catalog.Show {
			slide.Work = *slide.Resume
		}
		continued.Items = append(continued.Items, slide.Work)
	}
	all := []Row{continued}
	for _, lane := range []struct {
		id, title string
		types     []catalog.Type
	}{
		{"recently_added", "Recently added", nil},
		{"watch", "Watch", catalog.TypesIn(household.Watch)},
		{"read", "Read", catalog.TypesIn(household.Read)},
		{"listen", "Listen", catalog.TypesIn(household.Listen)},
	} {
		items, err := shelf.First(read, shelf.Query{Types: lane.types, Sort: shelf.ByAdded}, rowLength)
		if err != nil {
			return nil, err
		}
		all = append(all, Row{ID: lane.id, Title: lane.title, Items: items, Series: []shelf.Series{}})
	}
	series, err := shelf.ListSeries(read, nil, db.ID{}, httpx.Paging{Limit: rowLength})
	all = append(all, Row{ID: "series", Title: "Series", Items: []shelf.Work{}, Series: series.Items})
	return slices.DeleteFunc(all, func(row Row) bool { return len(row.Items)+len(row.Series) == 0 }), err
}
