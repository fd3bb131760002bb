package identify

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/story"
	"github.com/alcove-library/alcove/internal/feature/identify/score"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/comicvine"
	"github.com/alcove-library/alcove/internal/provider/wikidata"
	"github.com/alcove-library/alcove/internal/provider/wikipedia"
)

// An item that was found by name is taken from acceptItem, and put to a person from reviewItem.
const (
	acceptItem = 0.95
	reviewItem = 0.55
)

// connection is the second stage of a lookup.
type connection struct {
	*lookup
	wikidata wikidata.Client
	// known is what the title's files and its match say of it.
	known format.Facts
	item  wikidata.Entity
	// ofSeries is set for a comic that has no item of its own, and takes its run's.
	ofSeries bool
}

func (l *lookup) connect(ctx context.Context) error {
	line := l.lines.To(wikidata.ID)
	if line == nil || classesOf(l.query.Kind) == nil {
		return nil
	}
	c := &connection{lookup: l, wikidata: wikidata.Client{Line: line}}
	if err := c.identify(ctx); err != nil {
		return err
	}
	if c.item.ID == "" {
		return l.write(ctx, func(tx *db.Tx, work *catalog.Entry) error {
			story.Untell(tx, story.Wikidata, work.ID)
			return l.resolver.Hear(tx, work, metadata.Statement{Replacing: []metadata.Source{wikidata.ID, wikipedia.ID}})
		})
	}
	series, err := c.place(ctx)
	if err != nil {
		return err
	}
	if err := c.describe(ctx, series); err != nil {
		return err
	}
	return cmp.Or(c.quote(ctx), c.explore(ctx, series))
}

// identify finds the title's item: the one that a person named, else by an identifier, else by name.
func (c *connection) identify(ctx context.Context) error {
	run, err := c.recall(ctx)
	if err != nil {
		return err
	}
	settled := c.chosenQID
	if c.provider == wikidata.ID {
		settled = &c.key
	}
	if typed := c.own.Of(metadata.Field(format.WikidataID)); typed.Source == metadata.Person {
		settled = &typed.Values[0]
	}
	if settled != nil {
		items, err := c.wikidata.Entities(ctx, *settled)
		c.item = items[*settled]
		c.ofSeries = c.work.Type == catalog.Comic && c.item.Is(comicSeriesClasses()...)
		return err
	}
	kind, title := c.query.Kind, c.known.Title
	items, err := bridged(ctx, c.wikidata, kind, c.known.IDs)
	if len(items) == 0 && err == nil && run != "" {
		items, err = having(ctx, c.wikidata, kind, "P5905=4050-"+run)
		title = c.known.Series
	}
	byName := len(items) == 0
	read := kind == provider.Book || kind == provider.Audiobook || kind == provider.Comic
	if byName && err == nil && read && len(c.known.Names(format.Author)) > 0 {
		items, err = named(ctx, c.wikidata, kind, title)
	}
	if err != nil || len(items) == 0 {
		return err
	}
	if c.item = items[0]; byName || len(items) > 1 {
		c.item, err = c.choose(ctx, items, title, byName)
	}
	c.ofSeries = kind == provider.Comic && c.item.Is(comicSeriesClasses()...)
	return err
}

// recall loads what is known without Wikidata, whose own word is no evidence there.
// Once a person has picked the match, the files' word is none either. It returns a comic's run at Comic Vine.
func (c *connection) recall(ctx context.Context) (run string, err error) {
	claims, err := metadata.Claims(c.store.Read(ctx), c.work.ID)
	claims = slices.DeleteFunc(claims, func(claim metadata.Claim) bool {
		return claim.Source == metadata.Wikidata || (c.chosen && claim.Field.Bridge() && !claim.Source.Provider() && !claim.Locked)
	})
	// The catalogue's spelling is likelier to be Wikidata's than a file's is.
	theirs := []metadata.Source{metadata.Source(c.provider)}
	values := metadata.Resolve(claims, c.work.Type, metadata.Priorities{Global: map[metadata.Field][]metadata.Source{metadata.Title: theirs}}, c.began)
	c.known = factsOf(c.work.Type, values)
	if run, is := strings.CutPrefix(values.One(metadata.SeriesKey), comicvine.ID+":"); is {
		return run, err
	}
	return "", err
}

// choose ranks items. It returns the one to take, or none, having put the question to a person if it is worth one.
func (c *connection) choose(ctx context.Context, items []wikidata.Entity, title string, byName bool) (none wikidata.Entity, err error) {
	lead := creditsOf(c.query.Kind)[0]
	records, err := recordsOf(ctx, c.wikidata, c.query.Kind, items)
	if err != nil {
		return none, err
	}
	finds, byID := make([]find, len(items)), map[string]wikidata.Entity{}
	for n, item := range items {
		r := records[n]
		fit := 0.85*score.Best(score.BookTitle, title, append([]string{r.Title, r.OriginalTitle}, r.AlternateTitles...)) + 0.15*max(1-0.1*float64(n), 0)
		if ours := c.known.Names(lead.role); len(ours) > 0 && lead.role != format.CastMember && fit >= reviewItem {
			makers, err := c.wikidata.Entities(ctx, valuesOf(item, lead.properties)...)
			if err != nil {
				return none, err
			}
			var theirs []string
			for maker := range maps.Values(makers) {
				theirs = slices.Concat(theirs, namesOf(maker), maker.Values(pPseudonym))
			}
			switch likeness := score.Names(ours[:1], theirs); {
			case len(makers) == 0:
				fit -= 0.40
			case likeness < 0.3:
				fit -= 0.35
				if byName {
					fit = 0 // someone else's book of the same name is not worth a question
				}
			case likeness < 0.8:
				fit -= 0.10
			}
		}
		finds[n], byID[item.ID] = find{Record: r, from: catalogue{line: c.wikidata.Line}, score: fit}, item
	}
	slices.SortStableFunc(finds, likelier)
	// Only their rank in a search would part two that fit alike.
	alone := len(finds) == 1 || finds[0].score-finds[1].score > 0.05
	if alone && (finds[0].score >= acceptItem || !byName) {
		return byID[finds[0].Key], nil
	}
	if finds = slices.DeleteFunc(finds, func(f find) bool { return byName && f.score < reviewItem }); len(finds) > 0 {
		c.question = &question{UncertainIdentity, candidatesOf(finds[:min(len(finds), offeredAtMost)])}
	}
	return none, nil
}

func valuesOf(item wikidata.Entity, properties []string) (all []string) {
	for _, property := range properties {
		for _, value := range item.Values(property) {
			if !slices.Contains(all, value) {
				all = append(all, value)
			}
		}
	}
	return all
}

func namesOf(item wikidata.Entity) []string { return append([]string{item.Label}, item.Aliases...) }
