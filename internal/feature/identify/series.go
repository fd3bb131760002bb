package identify

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/feature/identify/manifest"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/wikidata"
)

const seriesWeighedAtMost = 6

// membership is a Series whose manifest lists the title.
type membership struct {
	wikidata.Entity
	manifest manifest.Manifest
	entry    manifest.Item
}

// place returns the Series that has the strongest hold on the title, or nil.
func (c *connection) place(ctx context.Context) (*membership, error) {
	if kind := c.query.Kind; kind != provider.Book && kind != provider.Audiobook && kind != provider.Film {
		return nil, nil
	}
	all, err := c.memberships(ctx)
	if len(all) == 0 {
		return nil, err
	}
	slices.SortFunc(all, func(a, b membership) int {
		return cmp.Or(a.entry.Scope.Compare(b.entry.Scope), wikidata.CompareQIDs(a.ID, b.ID))
	})
	all = slices.DeleteFunc(all, func(m membership) bool { return m.entry.Scope != all[0].entry.Scope })
	preferred := func(m membership) bool {
		return catalog.SameSeries(c.query.Series, m.Label) || catalog.SameSeries(c.known.Series, m.Label)
	}
	if c.chosenSeries != nil {
		preferred = func(m membership) bool { return m.ID == *c.chosenSeries }
	}
	// Unless it is the one named, a Series that holds another of them is at most their Universe.
	tied := slices.DeleteFunc(slices.Clone(all), func(m membership) bool {
		return !preferred(m) && slices.ContainsFunc(all, func(other membership) bool {
			return holds(m.Entity, other.Entity) && !holds(other.Entity, m.Entity)
		})
	})
	if len(tied) == 0 { // they hold each other in a circle
		tied = all[:1]
	}
	switch n := slices.IndexFunc(tied, preferred); {
	case n >= 0:
		return &tied[n], nil
	case c.chosenSeries != nil && *c.chosenSeries == "":
		return nil, nil
	case len(tied) == 1 || tied[0].entry.Scope != manifest.MainSequence:
		return &tied[0], nil
	case !c.work.SeriesLocked:
		c.question = &question{Reason: SeriesTie}
		for _, m := range tied {
			c.question.Candidates = append(c.question.Candidates, m.candidate(c.wikidata.Line.Name))
		}
	}
	return nil, nil
}

func holds(broader, narrower wikidata.Entity) bool {
	return slices.Contains(valuesOf(narrower, []string{pSeries, pPartOf}), broader.ID) || slices.Contains(broader.Values(pHasPart), narrower.ID)
}

// memberships returns each Series that lists the title, itself or inside an anthology.
func (c *connection) memberships(ctx context.Context) (all []membership, err error) {
	listers, err := c.wikidata.Having(ctx, seriesWeighedAtMost, pHasPart+"="+c.item.ID)
	if err != nil {
		return nil, err
	}
	classes, pending := classesOf(c.query.Kind), slices.Concat(valuesOf(c.item, []string{pSeries, pPartOf}), listers)
	seen := map[string]bool{c.item.ID: true}
	for ; len(pending) > 0 && len(seen) <= seriesWeighedAtMost; pending = pending[1:] {
		found, err := c.wikidata.Entities(ctx, pending[0])
		holder := found[pending[0]]
		if err != nil {
			return nil, err
		}
		if holder.Label == "" || seen[holder.ID] || holder.Is(qUniverse, qFranchise, qList) {
			continue
		}
		seen[holder.ID] = true
		claimed := slices.Contains(c.item.Values(pSeries), pending[0])
		// Something else that lists it is a Series only if it says so: it may be an anthology, or a prize's shortlist.
		if !claimed && !holder.Is(seriesClasses()...) {
			pending = append(pending, holder.Values(pSeries)...)
			continue
		}
		m, err := manifest.Fetch(ctx, c.wikidata, holder, classes, c.item.ID)
		if err != nil {
			return nil, err
		}
		if entry := m.Find(c.item.ID); entry != nil && entry.Scope != manifest.BroaderContext {
			all = append(all, membership{holder, m, *entry})
		}
	}
	return all, nil
}

func (m membership) candidate(source string) Candidate {
	c := Candidate{Provider: wikidata.ID, ProviderName: source, Key: m.ID, Title: m.Label, Creators: []string{}, Description: m.Description, PageURL: wikidata.PageURL(m.ID)}
	main := slices.DeleteFunc(slices.Clone(m.manifest.Items), func(item manifest.Item) bool { return item.Scope != manifest.MainSequence })
	if c.Note = "One of " + strconv.Itoa(len(main)); m.entry.Ordinal != nil {
		c.Note = "Number " + strconv.FormatFloat(*m.entry.Ordinal, 'f', -1, 64)
		if *m.entry.Ordinal <= float64(len(main)) { // Wikidata may know only some of a Series
			c.Note += " of " + strconv.Itoa(len(main))
		}
	}
	return c
}

// listing is a manifest as it is stored.
type listing struct {
	manifest.Manifest
	key, source, page string
	idType            format.IDType
}

func (m membership) listing() listing {
	return listing{m.manifest, m.ID, wikidata.ID, wikidata.PageURL(m.ID), format.WikidataID}
}

// listSeries fetches the catalogue's own list of the title's Series.
func (l *lookup) listSeries(ctx context.Context, match *find) error {
	lister, lists := match.from.Catalogue.(provider.SeriesLister)
	if !lists || match.SeriesKey == "" {
		return nil
	}
	series, idType, err := lister.Series(ctx, match.SeriesKey)
	if absent(err) {
		return nil
	} else if err != nil {
		return err
	}
	listed := listing{key: seriesKey(l.provider, match.SeriesKey), source: l.provider, page: series.PageURL, idType: idType}
	for _, part := range series.Parts {
		item := manifest.Item{ID: part.IDs[idType], Label: part.Title, Ordinal: part.Position, Scope: manifest.MainSequence}
		if part.Position == nil {
			item.Scope = manifest.Unpositioned
		} else {
			item.Label = cmp.Or(item.Label, issueName(series.Title, *part.Position))
		}
		if part.Year != 0 {
			item.Date = strconv.Itoa(part.Year)
		}
		listed.Items = append(listed.Items, item)
	}
	l.inSeries = true
	return l.write(ctx, func(tx *db.Tx, work *catalog.Entry) error { return storeManifest(tx, work.Type, listed) })
}

// numberInSeries gives a film the place that its collection's list has for it.
func numberInSeries(ctx context.Context, match *find) error {
	lister, lists := match.from.Catalogue.(provider.SeriesLister)
	if !lists || match.SeriesKey == "" || match.Position != nil {
		return nil
	}
	series, idType, err := lister.Series(ctx, match.SeriesKey)
	for _, part := range series.Parts {
		if part.IDs[idType] == match.IDs[idType] {
			match.Position = part.Position
		}
	}
	if absent(err) {
		return nil
	}
	return err
}

// storeManifest gives a listing to the shelf of its key, if there is one.
func storeManifest(tx *db.Tx, t catalog.Type, l listing) error {
	shelf, err := catalog.FindSeries(tx, t, l.key)
	if shelf.IsZero() {
		return err
	}
	tx.Exec(`DELETE FROM series_manifest_hydrations WHERE collection_id = ?`, shelf)
	tx.Exec(`INSERT INTO series_manifest_hydrations VALUES (?, ?, ?, ?, ?, ?)`,
		shelf, l.key, l.source, db.OrNull(l.page), db.JSON(append([]string{}, l.Warnings...)), tx.Now)
	for n, item := range l.Items {
		tx.Exec(`INSERT INTO series_manifest_items VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			shelf, n, l.idType, item.ID, cmp.Or(item.Label, "Untitled"), item.Ordinal, db.OrNull(item.Date), item.Scope, db.OrNull(item.Within))
	}
	return nil
}

func issueName(series string, position float64) string {
	return series + " #" + strconv.FormatFloat(position, 'f', -1, 64)
}
