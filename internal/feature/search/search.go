package search

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
)

const (
	// candidatesAtOnce bounds each probe, and with that the cost of any search.
	candidatesAtOnce = 200
	shownOfEach      = 12

	peopleGroup    = "people"
	seriesGroup    = "series"
	universeGroup  = "universes"
	unmatchedGroup = "unmatched"
)

// groupOrder settles which of two equally good results comes first.
var groupOrder = []string{"movie", "show", "book", "audiobook", peopleGroup, universeGroup, seriesGroup, "album", "comic", "video", "track", "episode"}

// AddRoutes adds the search route.
func AddRoutes(r *access.Router) {
	access.Route(r, access.Operation{
		Route: "GET /api/v1/search", ID: "search", Summary: "Search titles, people, Series and Universes", Policy: access.SignedIn,
	}, Search)
}

// Request is what to look for.
type Request struct {
	Text  string         `query:"q" doc:"Any text. Case, accents and punctuation do not count."`
	Types []catalog.Type `query:"type" doc:"Search only titles, of these types."`
	Limit int            `query:"limit" minimum:"1" maximum:"500" doc:"The most titles in all. When absent, 12 of each type."`
}

// SearchResults is what was found, best first.
type SearchResults struct { //nolint:revive // its name in the API
	Items      []shelf.Work     `json:"items"`
	People     []shelf.Person   `json:"people"`
	Series     []shelf.Series   `json:"series"`
	Universes  []shelf.Universe `json:"universes"`
	Unmatched  []shelf.Work     `json:"unmatched" doc:"Files that are on no shelf, found by name."`
	Groups     []string         `json:"groups" doc:"The types, and people, series, universes and unmatched, that have results; the best first."`
	NextCursor *string          `json:"next_cursor" doc:"Always null: a search has one page."`
}

type candidate struct {
	id    db.ID
	group string
	name  string
	rank  rank
}

func better(a, b candidate) int {
	return cmp.Or(cmp.Compare(a.rank, b.rank),
		cmp.Compare(slices.Index(groupOrder, a.group), slices.Index(groupOrder, b.group)),
		cmp.Compare(len(a.name), len(b.name)), cmp.Compare(a.name, b.name), a.id.Compare(b.id))
}

// finder gathers the candidates of one search.
type finder struct {
	read   db.Reader
	query  query
	wanted int
	found  map[db.ID]candidate
	counts map[string]int
}

// Search finds what the caller sees.
func Search(ctx context.Context, call *access.Call, in *Request) (results SearchResults, err error) {
	f := &finder{
		read: call.Read(ctx), query: newQuery(in.Text), wanted: cmp.Or(in.Limit, shownOfEach),
		found: map[db.ID]candidate{}, counts: map[string]int{},
	}
	if f.query.typed != "" && len(call.LibraryIDs()) > 0 {
		if err := f.findAll(call.Viewer, in.Types); err != nil {
			return results, err
		}
	}
	results.Groups = []string{}
	chosen, shown := map[string][]db.ID{}, map[string]int{}
	for _, c := range slices.SortedFunc(maps.Values(f.found), better) {
		list := c.group
		if list != peopleGroup && list != seriesGroup && list != universeGroup {
			list = "items"
		}
		if shown[c.group] >= f.wanted || (in.Limit > 0 && len(chosen[list]) >= in.Limit) {
			continue
		}
		if shown[c.group]++; shown[c.group] == 1 {
			results.Groups = append(results.Groups, c.group)
		}
		chosen[list] = append(chosen[list], c.id)
	}
	if results.Items, err = shelf.Works(f.read, chosen["items"]); err != nil {
		return results, err
	}
	if results.People, err = shelf.People(f.read, chosen[peopleGroup]); err != nil {
		return results, err
	}
	if results.Series, err = shelf.SeriesByID(f.read, chosen[seriesGroup]); err != nil {
		return results, err
	}
	if results.Universes, err = shelf.Universes(f.read, chosen[universeGroup]); err != nil {
		return results, err
	}
	if results.Unmatched, err = f.findUnmatched(call.ListingUnmatched().Read(ctx), in.Types); len(results.Unmatched) > 0 {
		results.Groups = append(results.Groups, unmatchedGroup)
	}
	return results, err
}

func (f *finder) findAll(viewer *access.Viewer, types []catalog.Type) error {
	visible, err := sightOf(f.read, viewer, viewer.LibraryIDs(), "")
	if err != nil {
		return err
	}
	everything := len(types) == 0
	if everything {
		types = catalog.AllTypes()
	}
	for _, p := range f.query.probes(wordToken, partWordToken) {
		if err := f.findWorks(p, visible, types); err != nil {
			return err
		}
		if !everything || p.title != "" || p.worstRank == inDescription {
			continue
		}
		for group, ix := range map[string]index{peopleGroup: people, seriesGroup: series} {
			if f.counts[group] < f.wanted {
				if _, err := f.gather(ix, p, p.match); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// sightOf returns the terms that narrow a match to about what the Viewer sees, among some libraries of an
// area or of any. They only save work, since the scope is what hides things, so one that spares none is left out.
func sightOf(read db.Reader, viewer *access.Viewer, among []db.ID, area household.Area) (terms []string, err error) {
	var all int
	err = read.Query(`SELECT count(*) FROM main.libraries WHERE ? IN ('', area)`, area).Scan(&all)
	var libraries, ratings []string
	for _, id := range among {
		libraries = append(libraries, token(libraryToken, libraryText(id)))
	}
	if len(among) < all {
		terms = append(terms, anyOf(libraries...))
	}
	if ages, unlimited := viewer.RatingAges(); !unlimited {
		for _, age := range ages {
			ratings = append(ratings, token(ratingToken, ratingText(age)))
		}
		terms = append(terms, anyOf(ratings...))
	}
	return terms, err
}

// findWorks asks for all the types that still need results at once. If that is
// cut short it asks for each alone, so that a thousand songs cannot crowd out a film.
func (f *finder) findWorks(p probe, visible []string, types []catalog.Type) error {
	needy := func() (tokens []string) {
		for _, t := range types {
			if f.counts[string(t)] < f.wanted {
				tokens = append(tokens, token(typeToken, string(t)))
			}
		}
		return tokens
	}
	tokens := needy()
	if len(tokens) == 0 {
		return nil
	}
	cutShort, err := f.gather(works, p, allOf(append([]string{p.match, anyOf(tokens...)}, visible...)...))
	if err != nil || !cutShort {
		return err
	}
	for _, one := range needy() {
		if _, err := f.gather(works, p, allOf(append([]string{p.match, one}, visible...)...)); err != nil {
			return err
		}
	}
	return nil
}

func (f *finder) gather(ix index, p probe, match string) (cutShort bool, err error) {
	limit, rows := max(candidatesAtOnce, 2*f.wanted), 0
	condition, args := "", []any{}
	switch {
	case ix == series: // as on the shelves, a Series of one title is no Series yet
		condition = ` AND (SELECT 1 FROM collection_items WHERE collection_id = o.id LIMIT 1 OFFSET 1)
			AND (o.collection_type = 'Series' OR ` + shelf.IsListedUniverse("o") + `)`
	case p.title != "":
		condition, args = ` AND o.title = ? COLLATE NOCASE`, append(args, p.title)
	}
	err = ix.candidates(f.read, match, condition, limit, args...).Each(func(row db.Row) error {
		rows++
		c, err := f.query.judge(row, p, func(id db.ID) bool {
			_, known := f.found[id]
			return known
		})
		if c.rank < noMatch {
			f.found[c.id] = c
			f.counts[c.group]++
		}
		return err
	})
	return rows == limit, err
}

// candidates selects the visible owners, called o, that match and meet a further condition. A limit of -1 is none.
func (ix index) candidates(read db.Reader, match, condition string, limit int, args ...any) db.Rows {
	return read.Query(`
		SELECT o.id, `+ix.columns+` FROM `+ix.table+` CROSS JOIN `+ix.owners+` o ON o.search_key = `+ix.table+`.rowid
		WHERE `+ix.table+` MATCH ?`+condition+` LIMIT CAST(? AS INTEGER)`, append(append([]any{match}, args...), limit)...)
}

// judge ranks one of those rows. One that is known already is no match.
func (q query) judge(row db.Row, p probe, known func(db.ID) bool) (candidate, error) {
	c := candidate{rank: noMatch}
	var otherNames, creators []string
	if err := row.Scan(&c.id, &c.group, &c.name, db.JSON(&otherNames), db.JSON(&creators)); err != nil || known(c.id) {
		return c, err
	}
	c.rank = min(q.rank(c.name, creators), p.worstRank)
	for _, name := range otherNames {
		c.rank = min(c.rank, q.rank(name, creators))
	}
	return c, nil
}

// findUnmatched looks through the few files that nothing identifies.
func (f *finder) findUnmatched(read db.Reader, types []catalog.Type) ([]shelf.Work, error) {
	var ids []db.ID
	if len(types) > 0 || len(f.query.words) == 0 {
		return shelf.Works(read, ids)
	}
	err := read.Query(`
		SELECT w.id, w.title FROM unmatched_assets u
		CROSS JOIN media_assets a ON a.id = u.asset_id
		CROSS JOIN editions e ON e.id = a.edition_id
		CROSS JOIN works w ON w.id = e.work_id
		WHERE w.ready_at IS NULL ORDER BY u.asset_id`).Each(func(row db.Row) error {
		var c candidate
		err := row.Scan(&c.id, &c.name)
		if len(ids) < f.wanted && !slices.Contains(ids, c.id) && f.query.rank(c.name, nil) < noMatch {
			ids = append(ids, c.id)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return shelf.Works(read, ids)
}
