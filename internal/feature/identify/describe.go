package identify

import (
	"context"
	"errors"
	"slices"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/feature/identify/score"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/wikidata"
	"github.com/alcove-library/alcove/internal/provider/wikipedia"
)

const (
	creditedAtMost = 20
	// seriesQID marks a comic whose item is its run's.
	seriesQID metadata.Field = "series_qid"
)

// describe stores what the title's item says, with its place in a Series.
func (c *connection) describe(ctx context.Context, series *membership) error {
	v := newVoice(wikidata.ID, wikidataConfidence, c.chosen)
	if c.ofSeries {
		v.say(seriesQID, "", c.item.ID)
	} else {
		if title := v.sayTitle(c.subject, c.item.Label, c.item.LabelLanguage); !c.chosen {
			title.Confidence = wikidataTitleConfidence
		}
		if original := c.item.Statements["P1476"]; len(original) > 0 && fold.Key(original[0].Value) != fold.Key(c.item.Label) {
			v.say(metadata.OriginalTitle, original[0].Language, original[0].Value)
		}
		v.say(metadata.AlternateTitle, c.wikidata.Line.Language, c.item.Aliases[:min(len(c.item.Aliases), maxAlternateTitles)]...)
		v.sayWhole(metadata.Year, yearOf(c.item))
		for kind, id := range idsOf(c.query.Kind, c.item) {
			v.say(metadata.Field(kind), "", id)
		}
	}
	for _, credit := range creditsOf(c.query.Kind) {
		if err := c.credit(ctx, v, credit); err != nil {
			return err
		}
	}
	placed := series != nil && v.saySeries(c.subject, series.ID, series.Label, series.entry.Ordinal)
	return c.write(ctx, func(tx *db.Tx, work *catalog.Entry) error {
		tx.Exec(`UPDATE identity_jobs SET wikidata_revision_id = ? WHERE work_id = ?`, db.OrNull(c.item.Revision), work.ID)
		if err := c.resolver.Hear(tx, work, v.Statement); err != nil || !placed {
			return err
		}
		c.inSeries = true
		return storeManifest(tx, work.Type, series.listing())
	})
}

// credit names the people of one role. The lead role keeps the spelling that the
// title has, which ties it to the person; a pen name is left a name of its own.
func (c *connection) credit(ctx context.Context, v *voice, credit credited) error {
	qids := valuesOf(c.item, credit.properties)
	qids = qids[:min(len(qids), creditedAtMost)]
	field, ours := metadata.Field(credit.role), c.known.Names(credit.role)
	if credit.role != leadRole(c.query.Kind) {
		names, err := c.wikidata.Labels(ctx, qids...)
		for _, qid := range qids {
			if !c.ofSeries || slices.Contains(ours, names[qid]) {
				v.say(field, "", names[qid]).QID = qid
			}
		}
		return err
	}
	people, err := c.wikidata.Entities(ctx, qids...)
	for _, qid := range qids {
		person := people[qid]
		name, id, known := person.Label, person.ID, false
		for _, own := range ours {
			switch {
			case fold.Key(own) != fold.Key(person.Label) && score.Best(score.Similarity, own, person.Values(pPseudonym)) == 1:
				name, id, known = own, "", true
			case !known && score.Best(score.Name, own, namesOf(person)) >= 0.95:
				name, known = own, true
			}
		}
		if c.ofSeries && !known { // a run's makers are not those of every issue
			continue
		}
		claim := v.say(field, "", name)
		if claim.QID = id; credit.role == format.Author && !c.chosen {
			claim.Confidence = wikidataAuthorConfidence
		}
	}
	return err
}

// quote takes the title's description from Wikipedia.
func (c *connection) quote(ctx context.Context) error {
	line := c.lines.To(wikipedia.ID)
	if line == nil {
		return nil
	}
	v := newVoice(wikipedia.ID, wikidataConfidence, c.chosen)
	if c.item.Article != "" && !c.ofSeries {
		summary, err := wikipedia.Client{Line: line}.Summary(ctx, c.item.Article)
		if err != nil && !absent(err) {
			return err
		}
		v.say(metadata.Description, line.Language, summary.Text)
		v.say(metadata.DescriptionURL, "", summary.URL)
	}
	return c.write(ctx, func(tx *db.Tx, work *catalog.Entry) error { return c.resolver.Hear(tx, work, v.Statement) })
}

func absent(err error) bool { return errors.Is(err, provider.ErrAbsent) }
