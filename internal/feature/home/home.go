// Package home is the first page: a hero, and rows of what to pick up or begin.
package home

import (
	"context"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/preferences"
	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

const rowLength = 20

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
	Work        shelf.Work                 `json:"work"`
	Description *string                    `json:"description"`
	Resume      *shelf.Work                `json:"resume,omitempty" doc:"In a show or album, the part to carry on with."`
	NominatedBy string                     `json:"nominated_by,omitempty" doc:"The name of the plugin that put it forward."`
	Lines       []shelf.PluginContribution `json:"lines,omitempty" doc:"What plugins say of it."`
}

// Row is a run of titles, or of Series.
type Row struct {
	ID     string         `json:"id" enum:"continue,next_up,my_list,recently_added,watch,read,listen,series"`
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
	settings, err := preferences.HeroOf(read)
	types := slices.DeleteFunc(catalog.TopLevelTypes(), func(t catalog.Type) bool { return !settings.Allows(t.Area()) })
	if err != nil || !settings.Enabled || len(types) == 0 {
		return []Slide{}, err
	}
	candidates := slices.DeleteFunc(slices.Clone(started), func(s Slide) bool { return !slices.Contains(types, s.Work.Type) })
	if !settings.ContinuedOnly {
		newest, err := shelf.First(read, shelf.Query{Types: types, Sort: shelf.ByAdded, Illustrated: true}, 2*settings.SlideCount)
		if err != nil {
			return nil, err
		}
		fresh, err := withResume(read, newest)
		if err != nil {
			return nil, err
		}
		candidates = append(candidates, fresh...)
	}
	slides, err := illustrated(read, candidates)
	if err != nil {
		return nil, err
	}
	return withPlugins(read, slides[:min(len(slides), settings.SlideCount)], started, types, settings)
}

func idsOf(slides []Slide) []db.ID {
	ids := make([]db.ID, len(slides))
	for i, slide := range slides {
		ids[i] = slide.Work.ID
	}
	return ids
}

// illustrated returns the candidates that have real artwork, once each, with their descriptions.
func illustrated(read db.Reader, candidates []Slide) ([]Slide, error) {
	ids, slides := idsOf(candidates), []Slide{}
	err := read.Query(`
		SELECT wanted.key, d.value FROM json_each(?) wanted
		CROSS JOIN works w ON w.id = unhex(wanted.value)
		CROSS JOIN entity_assets a ON a.id = w.artwork_id AND a.source <> 'generated'
		LEFT JOIN canonical_values d ON d.entity_id = w.id AND d.field_key = 'description'
		ORDER BY wanted.key`, db.IDs(ids)).Each(func(row db.Row) error {
		var i int
		var description *string
		err := row.Scan(&i, &description)
		if slide := candidates[i]; slices.Index(ids, ids[i]) == i {
			slide.Description = description
			slides = append(slides, slide)
		}
		return err
	})
	return slides, err
}

func rows(read db.Reader, started []Slide) ([]Row, error) {
	continued := Row{ID: "continue", Title: "Continue", Series: []shelf.Series{}}
	next := Row{ID: "next_up", Title: "Next up", Series: []shelf.Series{}}
	for _, slide := range started {
		switch {
		case slide.Work.Type != catalog.Show:
			continued.Items = append(continued.Items, slide.Work)
		case slide.Resume.Progress != nil:
			continued.Items = append(continued.Items, *slide.Resume)
		default:
			next.Items = append(next.Items, *slide.Resume)
		}
	}
	sequels, err := nextInSeries(read)
	if err != nil {
		return nil, err
	}
	next.Items = append(next.Items, sequels...)
	all := []Row{continued, next}
	for _, lane := range []struct {
		id, title string
		shelf.Query
	}{
		{"my_list", "My list", shelf.Query{Marked: shelf.Listed}},
		{"recently_added", "Recently added", shelf.Query{}},
		{"watch", "Watch", shelf.Query{Types: catalog.TypesIn(household.Watch)}},
		{"read", "Read", shelf.Query{Types: catalog.TypesIn(household.Read)}},
		{"listen", "Listen", shelf.Query{Types: catalog.TypesIn(household.Listen)}},
	} {
		lane.Sort = shelf.ByAdded
		items, err := shelf.First(read, lane.Query, rowLength)
		if err != nil {
			return nil, err
		}
		all = append(all, Row{ID: lane.id, Title: lane.title, Items: items, Series: []shelf.Series{}})
	}
	series, err := shelf.ListSeries(read, nil, db.ID{}, httpx.Paging{Limit: rowLength})
	all = append(all, Row{ID: "series", Title: "Series", Items: []shelf.Work{}, Series: series.Items})
	return slices.DeleteFunc(all, func(row Row) bool { return len(row.Items)+len(row.Series) == 0 }), err
}

// nextInSeries returns what follows in each Series whose latest title was finished, unless that has been started.
func nextInSeries(read db.Reader) ([]shelf.Work, error) {
	const recentTitles = 200
	ids, err := db.Column[db.ID](read.Query(`
		WITH recent AS (
			SELECT w.collection_id, w.ordinal_sort, w.year, w.sort_title, s.finished, s.updated_at
			FROM user_states s CROSS JOIN works w ON w.id = s.work_id WHERE +w.collection_id IS NOT NULL
			ORDER BY s.updated_at DESC LIMIT CAST(?1 AS INTEGER)),
		latest AS (SELECT *, max(updated_at) FROM recent GROUP BY collection_id),
		following AS MATERIALIZED (
			SELECT l.updated_at, (
				SELECT w.id FROM works w
				WHERE w.collection_id = l.collection_id AND (w.ordinal_sort, w.year, w.sort_title) > (l.ordinal_sort, l.year, l.sort_title)
					AND NOT EXISTS (SELECT 1 FROM user_states WHERE work_id = w.id AND finished)
				ORDER BY +w.ordinal_sort, +w.year, +w.sort_title, +w.id LIMIT 1) AS id
			FROM latest l WHERE l.finished)
		SELECT id FROM following f WHERE id IS NOT NULL AND NOT EXISTS (SELECT 1 FROM user_states WHERE work_id = f.id)
		ORDER BY updated_at DESC, id LIMIT CAST(?2 AS INTEGER)`, recentTitles, rowLength))
	if err != nil {
		return nil, err
	}
	return shelf.Works(read, ids)
}
