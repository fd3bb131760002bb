package opds

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/search"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	continuePath = "/continue"
	myListPath   = "/my-list"
	recentPath   = "/recent"
	titlesPath   = "/titles"
	seriesPath   = "/series"
	peoplePath   = "/people"
	searchPath   = "/search"

	pageLength = 50
	mostFound  = 200
)

// A visit is one request for a feed.
type visit struct {
	ctx   context.Context
	call  *access.Call
	read  db.Reader
	query url.Values
}

func readingTypes() []catalog.Type { return catalog.TypesIn(household.Read) }

// ways are the ways into one library or, given none, into all of them.
func ways(in db.ID) []signpost {
	all := []signpost{
		{title: "Recently added", note: "The newest first", to: target{acquisition, recentPath}, rel: "http://opds-spec.org/sort/new"},
		{title: "All titles", note: "From A to Z", to: target{acquisition, titlesPath}},
		{title: "Series", note: "Each in its order", to: target{navigation, seriesPath}},
		{title: "Authors", note: "From A to Z", to: target{navigation, peoplePath}},
	}
	if !in.IsZero() {
		for i := range all {
			all[i].to = all[i].to.with("library", in.String())
		}
	}
	return all
}

func (v *visit) start() (feed, error) {
	libraries, err := v.libraries()
	if err != nil {
		return feed{}, err
	}
	signposts := []signpost{
		{title: "Continue reading", note: "What you have started", to: target{acquisition, continuePath}},
		{title: "My list", note: "What you have kept for later", to: target{acquisition, myListPath}},
	}
	signposts = append(signposts, ways(db.ID{})...)
	for _, l := range libraries {
		signposts = append(signposts, signpost{title: l.Name, note: "Library", to: libraryTarget(l.ID)})
	}
	return v.withSignposts(feed{title: catalogueName, at: startTarget()}, signposts, nil)
}

func (v *visit) oneLibrary() (feed, error) {
	l, err := v.library(v.call.Request.PathValue("id"))
	if err != nil {
		return feed{}, err
	}
	return v.withSignposts(feed{title: l.Name, at: libraryTarget(l.ID), up: new(startTarget())}, ways(l.ID), nil)
}

func (v *visit) started() (feed, error) {
	return v.list(v.below(startTarget(), "Continue reading", target{acquisition, continuePath}), shelf.Query{State: shelf.InProgress, Sort: shelf.ByPlayed})
}

func (v *visit) myList() (feed, error) {
	return v.list(v.below(startTarget(), "My list", target{acquisition, myListPath}), shelf.Query{Marked: shelf.Listed, Sort: shelf.ByAdded})
}

func (v *visit) recent() (feed, error) {
	f, in, err := v.narrowed("Recently added", target{acquisition, recentPath})
	if err != nil {
		return f, err
	}
	return v.list(f, shelf.Query{Library: in, Sort: shelf.ByAdded})
}

func (v *visit) allTitles() (feed, error) {
	f, in, err := v.narrowed("All titles", target{acquisition, titlesPath})
	if err != nil {
		return f, err
	}
	return v.list(f, shelf.Query{Library: in})
}

func (v *visit) allSeries() (feed, error) {
	f, in, err := v.narrowed("Series", target{navigation, seriesPath})
	if err != nil {
		return f, err
	}
	page, err := shelf.ListSeries(v.read, readingTypes(), in, v.paging())
	if err != nil {
		return f, err
	}
	signposts := make([]signpost, len(page.Items))
	for i, s := range page.Items {
		signposts[i] = signpost{
			title: s.Title, note: fmt.Sprint(s.WorkCount, " titles"), to: seriesTarget(s.ID), picture: cmp.Or(s.ArtworkIDs...), count: s.WorkCount,
		}
	}
	return v.withSignposts(f, signposts, page.NextCursor)
}

func (v *visit) oneSeries() (feed, error) {
	s, err := named(v, shelf.SeriesByID)
	if err != nil || s.Type.Area() != household.Read {
		return feed{}, cmp.Or(err, problem.ErrNotFound)
	}
	return v.list(v.below(target{navigation, seriesPath}, s.Title, seriesTarget(s.ID)), shelf.Query{Series: s.ID})
}

func (v *visit) authors() (feed, error) {
	f, in, err := v.narrowed("Authors", target{navigation, peoplePath})
	if err != nil {
		return f, err
	}
	page, err := shelf.ListCredited(v.read, readingTypes(), in, format.Author, v.paging())
	if err != nil {
		return f, err
	}
	signposts := make([]signpost, len(page.Items))
	for i, p := range page.Items {
		signposts[i] = signpost{title: p.Name, note: "Author", to: authorTarget(p.ID)}
		if p.HasPortrait {
			signposts[i].picture = *p.ArtworkID
		}
	}
	return v.withSignposts(f, signposts, page.NextCursor)
}

func (v *visit) oneAuthor() (feed, error) {
	p, err := named(v, shelf.People)
	if err != nil {
		return feed{}, err
	}
	return v.list(v.below(target{navigation, peoplePath}, p.Name, authorTarget(p.ID)), shelf.Query{Person: p.ID})
}

func (v *visit) search() (feed, error) {
	text := v.query.Get("query")
	found, err := v.find(text)
	if err != nil {
		return feed{}, err
	}
	page, err := httpx.PageOf(v.paging(), found, func(w shelf.Work) string { return w.ID.String() })
	if err != nil {
		return feed{}, err
	}
	return v.withWorks(v.below(startTarget(), "Search: "+text, target{acquisition, searchPath}.with("query", text)), page)
}

// find adds the titles of each Series of that name, since a feed of titles cannot also hold Series.
func (v *visit) find(text string) ([]shelf.Work, error) {
	titles, err := search.Search(v.ctx, v.call, &search.Request{Text: text, Types: readingTypes(), Limit: mostFound})
	if err != nil {
		return nil, err
	}
	anything, err := search.Search(v.ctx, v.call, &search.Request{Text: text})
	if err != nil {
		return nil, err
	}
	found := titles.Items
	for _, s := range anything.Series {
		within, err := shelf.First(v.read, shelf.Query{Series: s.ID, Types: readingTypes()}, mostFound)
		if err != nil {
			return nil, err
		}
		for _, work := range within {
			if len(found) < mostFound && !slices.ContainsFunc(found, func(w shelf.Work) bool { return w.ID == work.ID }) {
				found = append(found, work)
			}
		}
	}
	return found, nil
}

// named loads what the path's id names.
func named[T any](v *visit, load func(db.Reader, []db.ID) ([]T, error)) (none T, err error) {
	id, err := parseID(v.call.Request.PathValue("id"))
	if err != nil {
		return none, err
	}
	found, err := load(v.read, []db.ID{id})
	if err != nil || len(found) == 0 {
		return none, cmp.Or(err, problem.ErrNotFound)
	}
	return found[0], nil
}

func (v *visit) libraries() ([]library.Info, error) {
	all, err := library.All(v.read)
	return slices.DeleteFunc(all, func(l library.Info) bool { return l.Area != household.Read }), err
}

func (v *visit) library(idText string) (library.Info, error) {
	id, err := parseID(idText)
	if err != nil {
		return library.Info{}, err
	}
	all, err := v.libraries()
	i := slices.IndexFunc(all, func(l library.Info) bool { return l.ID == id })
	if err != nil || i < 0 {
		return library.Info{}, cmp.Or(err, problem.ErrNotFound)
	}
	return all[i], nil
}

func (v *visit) paging() httpx.Paging {
	return httpx.Paging{Limit: pageLength, Cursor: v.query.Get("cursor")}
}

// below begins a feed that comes in pages.
func (v *visit) below(up target, title string, at target) feed {
	return feed{title: title, at: at, up: &up, cursor: v.paging().Cursor}
}

// narrowed begins a feed that may be asked for of one library, and returns that library.
func (v *visit) narrowed(title string, at target) (feed, db.ID, error) {
	if !v.query.Has("library") {
		return v.below(startTarget(), title, at), db.ID{}, nil
	}
	l, err := v.library(v.query.Get("library"))
	return v.below(libraryTarget(l.ID), l.Name+": "+title, at.with("library", l.ID.String())), l.ID, err
}

func (v *visit) list(f feed, q shelf.Query) (feed, error) {
	q.Types = readingTypes()
	page, err := shelf.List(v.read, q, v.paging())
	if err != nil {
		return f, err
	}
	return v.withWorks(f, page)
}

func (v *visit) withWorks(f feed, page httpx.Page[shelf.Work]) (_ feed, err error) {
	if f.publications, err = shelf.Publications(v.read, page.Items); err != nil {
		return f, err
	}
	return v.finish(f, page.NextCursor)
}

func (v *visit) withSignposts(f feed, signposts []signpost, next *string) (feed, error) {
	f.signposts = signposts
	return v.finish(f, next)
}

func (v *visit) finish(f feed, next *string) (feed, error) {
	if next != nil {
		f.next = *next
	}
	newest, err := shelf.First(v.read, shelf.Query{Types: readingTypes(), Sort: shelf.ByAdded}, 1)
	if f.updated = time.Unix(0, 0); len(newest) > 0 {
		f.updated = newest[0].AddedAt
	}
	return f, err
}
