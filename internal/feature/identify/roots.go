package identify

import (
	"context"
	"slices"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/story"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/provider/wikidata"
)

const climbAtMost = 6

// explore stores the title's story: its Universe, what it adapts, and who and what is in it.
func (c *connection) explore(ctx context.Context, series *membership) error {
	if c.work.Type == catalog.Album {
		return nil
	}
	own := ownSeries(c.item, series)
	first := rootOf(c.item, own, series)
	roots, err := c.climb(ctx, first)
	if err != nil {
		return err
	}
	if len(roots) == 0 { // what it names has no name, or has gone
		first = lead{c.item.ID, story.ByItself}
		roots = []story.Root{{QID: c.item.ID, Label: c.item.Label, Description: c.item.Description, Level: story.Standalone, Revision: c.item.Revision}}
	}
	cast, err := c.gather(ctx)
	if err != nil {
		return err
	}
	originals, err := c.originals(ctx)
	if err != nil {
		return err
	}
	return c.write(ctx, func(tx *db.Tx, work *catalog.Entry) error {
		for _, root := range roots {
			story.SaveRoot(tx, story.Wikidata, root)
		}
		story.Untell(tx, story.Wikidata, work.ID)
		story.Tell(tx, story.Wikidata, story.Telling{Work: work.ID, QID: c.item.ID, Root: roots[0].QID, Step: first.step, BasedOn: originals})
		story.ClearStory(tx, story.Wikidata, c.item.ID)
		for _, member := range cast {
			story.SaveEntity(tx, story.Wikidata, member.entity)
			story.Appear(tx, story.Wikidata, member.appearance)
		}
		return nil
	})
}

// originals returns what the title adapts. Where a film or a show does not say, the original may.
func (c *connection) originals(ctx context.Context) ([]string, error) {
	if stated := c.item.Values(pBasedOn); len(stated) > 0 || (c.work.Type != catalog.Movie && c.work.Type != catalog.Show) {
		return stated, nil
	}
	return c.wikidata.Having(ctx, candidatesAtMost, pDerivative+"="+c.item.ID)
}

// lead is where the identity rule sends an item, and by which step.
type lead struct {
	qid  string
	step story.Step
}

func ownSeries(item wikidata.Entity, series *membership) []string {
	if series != nil {
		return []string{series.ID}
	}
	return item.Values(pSeries)
}

// rootOf applies the identity rule: the first step with an answer, and within it
// the lowest QID. What is in the story cannot be what it is set in.
func rootOf(item wikidata.Entity, own []string, series *membership) lead {
	var broader []string
	if series != nil {
		broader = valuesOf(series.Entity, []string{pSeries, pPartOf})
		broader = slices.DeleteFunc(broader, func(qid string) bool { return !slices.Contains(item.Values(pSeries), qid) })
	}
	within := append(valuesOf(item, []string{pCharacters, pSetIn}), item.ID)
	for _, rule := range []struct {
		step story.Step
		qids []string
	}{
		{story.ByUniverse, item.Values(pUniverse)}, {story.ByFranchise, item.Values(pFranchise)},
		{story.ByBroaderSeries, broader}, {story.ByOriginal, item.Values(pBasedOn)}, {story.ByOwnSeries, own},
	} {
		qids := slices.DeleteFunc(slices.Clone(rule.qids), func(qid string) bool { return !wikidata.IsQID(qid) || slices.Contains(within, qid) })
		if len(qids) > 0 {
			return lead{slices.MinFunc(qids, wikidata.CompareQIDs), rule.step}
		}
	}
	return lead{item.ID, story.ByItself}
}

// climb returns a Root and each broader one above it. What is above a Root
// depends only on its own item, so it is the same whichever title leads there.
func (c *connection) climb(ctx context.Context, next lead) (roots []story.Root, err error) {
	for range climbAtMost {
		found, err := c.wikidata.Entities(ctx, next.qid)
		item := found[next.qid]
		if err != nil || item.Label == "" || item.Is(qList) {
			return roots, err
		}
		if len(roots) > 0 {
			roots[len(roots)-1].Parent = item.ID
		}
		if slices.ContainsFunc(roots, func(r story.Root) bool { return r.QID == item.ID }) {
			break
		}
		root := story.Root{QID: item.ID, Label: item.Label, Description: item.Description, Level: levelOf(item, next.step), Revision: item.Revision}
		roots = append(roots, root)
		if next = rootOf(item, item.Values(pSeries), nil); next.step == story.ByItself || item.Is(qUniverse) {
			break
		}
	}
	return roots, nil
}

func levelOf(item wikidata.Entity, step story.Step) story.Level {
	switch {
	case item.Is(qUniverse):
		return story.Universe
	case item.Is(qFranchise):
		return story.Franchise
	case item.Is(seriesClasses()...), item.Is(comicSeriesClasses()...), step == story.ByOwnSeries, step == story.ByBroaderSeries:
		return story.Series
	case step == story.ByUniverse:
		return story.Universe
	case step == story.ByFranchise:
		return story.Franchise
	default:
		return story.Standalone
	}
}
