package identify

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/alcove-library/alcove/internal/feature/identify/score"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/wikidata"
)

// wikidataCatalogue lets Wikidata be searched like any catalogue: for films where
// there is no key for TMDB, and for anything when a person looks for a match.
type wikidataCatalogue struct{ wikidata.Client }

func (wikidataCatalogue) Kinds() []provider.Kind {
	return []provider.Kind{provider.Film, provider.Show, provider.Book, provider.Audiobook, provider.Album}
}

func (c wikidataCatalogue) Search(ctx context.Context, query provider.Query) ([]provider.Record, error) {
	items, err := bridged(ctx, c.Client, query.Kind, query.IDs)
	if len(items) == 0 && err == nil {
		items, err = named(ctx, c.Client, query.Kind, query.Title)
	}
	if err != nil {
		return nil, err
	}
	return recordsOf(ctx, c.Client, query.Kind, items)
}

func (c wikidataCatalogue) Get(ctx context.Context, kind provider.Kind, key string) (provider.Record, error) {
	items, err := c.Entities(ctx, key)
	if items[key].Label == "" {
		return provider.Record{}, cmp.Or(err, provider.ErrAbsent)
	}
	records, err := recordsOf(ctx, c.Client, kind, []wikidata.Entity{items[key]})
	if err != nil {
		return provider.Record{}, err
	}
	return records[0], nil
}

// named returns the titles of that kind that go by a name, as Wikidata ranks them.
func named(ctx context.Context, client wikidata.Client, kind provider.Kind, title string) ([]wikidata.Entity, error) {
	byLabel, err := client.Search(ctx, score.Bare(title), candidatesAtMost)
	if err != nil {
		return nil, err
	}
	// A common word is the label of too much else for that to be enough.
	byClass, err := client.SearchAmong(ctx, score.Bare(title), candidatesAtMost, classesOf(kind)...)
	if err != nil {
		return nil, err
	}
	items, err := titlesAmong(ctx, client, kind, slices.Concat(byLabel, byClass)...)
	return items[:min(len(items), candidatesAtMost)], err
}

func recordsOf(ctx context.Context, client wikidata.Client, kind provider.Kind, items []wikidata.Entity) ([]provider.Record, error) {
	lead := creditsOf(kind)[0]
	makersOf := func(item wikidata.Entity) []string {
		makers := item.Values(lead.properties[0])
		return makers[:min(len(makers), 3)]
	}
	var people []string
	for _, item := range items {
		people = append(people, makersOf(item)...)
	}
	names, err := client.Labels(ctx, people...)
	records := make([]provider.Record, len(items))
	for n, item := range items {
		r := provider.Record{Key: item.ID, Kind: kind, AlternateTitles: item.Aliases, Note: item.Description, PageURL: wikidata.PageURL(item.ID), TextLanguage: item.LabelLanguage}
		r.Title, r.OriginalTitle, r.Year, r.IDs = item.Label, item.First("P1476"), yearOf(item), idsOf(kind, item)
		for _, person := range makersOf(item) {
			if names[person] != "" {
				r.Credits = append(r.Credits, format.Credit{Role: lead.role, Name: names[person]})
			}
		}
		records[n] = r
	}
	return records, err
}

// yearOf is when an item first came out, or 0.
func yearOf(item wikidata.Entity) (earliest int) {
	for _, date := range slices.Concat(item.Values("P577"), item.Values(pStart)) {
		if year, err := strconv.Atoi(date[:min(len(date), 4)]); err == nil && year > 0 && (earliest == 0 || year < earliest) {
			earliest = year
		}
	}
	return earliest
}

// idsOf leaves out those of one edition, and any of which the item has several.
func idsOf(kind provider.Kind, item wikidata.Entity) map[format.IDType]string {
	ids := map[format.IDType]string{format.WikidataID: item.ID}
	for _, b := range bridgesOf(kind) {
		if values := item.Values(b.property); len(values) == 1 && (kind == provider.Film || kind == provider.Show) {
			ids[b.id] = values[0]
		}
	}
	return ids
}
