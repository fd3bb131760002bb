package identify

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/feature/identify/score"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/commons"
	"github.com/alcove-library/alcove/internal/provider/wikidata"
	"github.com/alcove-library/alcove/internal/provider/wikipedia"
)

const (
	peopleAtOnce   = 50
	personRefresh  = 30 * day
	namesakesAsked = 10
	acceptPerson   = 0.80
)

// matchedCredits is the credits of a person, p, in titles that a provider knows, and that source may be asked about.
// It takes the looked-up kinds as ?1. Anyone else may be family, so their name is sent nowhere.
func matchedCredits(source string) string {
	return ` FROM person_roles r
	CROSS JOIN identity_jobs j ON j.work_id = r.work_id AND j.outcome = 'matched'
	CROSS JOIN works w ON w.id = r.work_id AND +w.library_id IN ` + lookedUpLibraries + `
	WHERE r.person_id = p.id AND ` + withinLimitsOf(source, "w.library_id")
}

// nextPerson looks up one of the people who are due, and reports whether to go on.
func (w *shift) nextPerson(ctx context.Context, lines provider.Lines) (more bool, err error) {
	line := lines.To(wikidata.ID)
	if line == nil || !w.peopleWait.IsZero() {
		return false, nil
	}
	if len(w.people) == 0 {
		w.people, err = db.Column[db.ID](w.store.Read(ctx).Query(`
			SELECT id FROM persons p WHERE coalesce(last_enriched_at, '') < ?2 AND EXISTS (SELECT 1`+matchedCredits(wikidata.ID)+`
				AND (p.wikidata_qid IS NOT NULL OR r.role IN ('author', 'director', 'illustrator', 'narrator', 'album_artist')))
			LIMIT CAST(?3 AS INTEGER)`, lookedUpKinds(), time.Now().Add(-personRefresh), peopleAtOnce))
		if len(w.people) == 0 {
			return false, err
		}
	}
	person := w.people[0]
	w.people = w.people[1:]
	if lines, err = linesAbout(w.store.Read(ctx), lines, person); err != nil || lines.To(wikidata.ID) == nil {
		return true, err
	}
	err = (&inquiry{Identifier: w.Identifier, lines: lines, wikidata: wikidata.Client{Line: line}, id: person}).run(ctx)
	if failure, outside := errors.AsType[*provider.Failure](err); outside {
		w.peopleWait = time.Now().Add(max(time.Until(failure.RetryAt), longestRetry))
		if failure.Resting {
			return false, nil
		}
		// They go to the back, since the fault may be theirs alone.
		return false, w.store.WriteBehind(ctx, func(tx *db.Tx) error {
			catalog.NoteLookedFor(tx, person, tx.Now.Add(slowRetry-personRefresh))
			return nil
		})
	}
	if errors.Is(err, provider.ErrOff) || errors.Is(err, db.ErrNoRows) { // they have been merged or uncredited since
		return true, nil
	}
	return true, err
}

// linesAbout returns the lines that describe people, and whose library limits let them be asked about this one.
func linesAbout(read db.Reader, lines provider.Lines, person db.ID) (allowed provider.Lines, err error) {
	for _, source := range []string{wikidata.ID, wikipedia.ID, commons.ID} {
		may, err := read.Query(`SELECT 1 FROM persons p WHERE id = ?2 AND EXISTS (SELECT 1`+matchedCredits(source)+`)`, lookedUpKinds(), person).Exists()
		if err != nil {
			return nil, err
		}
		if line := lines.To(source); may && line != nil {
			allowed = append(allowed, line)
		}
	}
	return allowed, nil
}

// inquiry is a lookup of one person.
type inquiry struct {
	*Identifier
	lines    provider.Lines
	wikidata wikidata.Client

	id                  db.ID
	name, qid, portrait string
	revision            int64
}

func (q *inquiry) run(ctx context.Context) error {
	err := q.store.Read(ctx).Query(`
		SELECT name, wikidata_qid, last_revision_id, (SELECT source_url FROM entity_assets WHERE id = p.artwork_id) FROM persons p WHERE id = ?`, q.id).
		Scan(&q.name, &q.qid, &q.revision, &q.portrait)
	if err == nil && q.qid == "" {
		q.qid, err = q.reconcile(ctx)
	}
	if err != nil {
		return err
	}
	item, err := q.changedItem(ctx)
	if err != nil {
		return err
	}
	if item.Label == "" {
		return q.store.WriteBehind(ctx, func(tx *db.Tx) error {
			catalog.NoteLookedFor(tx, q.id, tx.Now)
			return nil
		})
	}
	biography, err := q.biography(ctx, item)
	if err != nil {
		return err
	}
	portrait, offer, err := q.fetchPortrait(ctx, item)
	if err != nil {
		return err
	}
	return q.store.WriteBehind(ctx, func(tx *db.Tx) error {
		person, err := q.catalog.IdentifyPerson(tx, q.id, q.qid)
		if err != nil {
			return err
		}
		if offer.Path != "" {
			artwork.SetPortrait(tx, person, offer, portrait.Credit, portrait.PageURL)
		}
		return q.catalog.DescribePerson(tx, person, biography)
	})
}

// changedItem returns the person's item, unless they have none or it is as it was.
func (q *inquiry) changedItem(ctx context.Context) (wikidata.Entity, error) {
	if q.revision != 0 {
		revisions, err := q.wikidata.Revisions(ctx, q.qid)
		if err != nil || revisions[q.qid] == q.revision {
			return wikidata.Entity{}, err
		}
	}
	items, err := q.wikidata.Entities(ctx, q.qid)
	return items[q.qid], err
}

// reconcile searches for a bare name. Only someone of that name, in that line of work and known for one of these titles, will do.
func (q *inquiry) reconcile(ctx context.Context) (qid string, err error) {
	type credit struct {
		role       format.Role
		title, qid string
	}
	credits, err := db.Collect(q.store.Read(ctx).Query(`
		SELECT value ->> 0, value ->> 1, value ->> 2 FROM persons p, json_each((
			SELECT json_group_array(json_array(r.role, w.title, w.wikidata_qid))`+matchedCredits(wikidata.ID)+`)) WHERE p.id = ?2`, lookedUpKinds(), q.id),
		func(c *credit) []any { return []any{&c.role, &c.title, &c.qid} })
	if err != nil {
		return "", err
	}
	qids, err := q.wikidata.Search(ctx, q.name, namesakesAsked)
	if err != nil {
		return "", err
	}
	items, err := q.wikidata.Entities(ctx, qids...)
	for _, qid := range qids {
		item := items[qid]
		penName := fold.Key(q.name) != fold.Key(item.Label) && score.Best(score.Similarity, q.name, item.Values(pPseudonym)) == 1
		if !item.Is(qHuman) || penName {
			continue
		}
		notable, err := q.wikidata.Labels(ctx, item.Values("P800")...)
		if err != nil {
			return "", err
		}
		fit := 0.50 * score.Best(score.Name, q.name, namesOf(item))
		if slices.ContainsFunc(credits, func(c credit) bool {
			return slices.ContainsFunc(occupationsOf(c.role), func(o string) bool { return slices.Contains(item.Values("P106"), o) })
		}) {
			fit += 0.20
		}
		if slices.ContainsFunc(credits, func(c credit) bool {
			return notable[c.qid] != "" || score.Best(score.BookTitle, c.title, slices.Collect(maps.Values(notable))) >= 0.97
		}) {
			fit += 0.10
		}
		if fit > acceptPerson-0.001 {
			return item.ID, nil
		}
	}
	return "", err
}

func (q *inquiry) biography(ctx context.Context, item wikidata.Entity) (catalog.Biography, error) {
	born, died, country := item.First("P19"), item.First("P20"), cmp.Or(item.First("P27"), item.First("P495"))
	places, err := q.wikidata.Labels(ctx, born, died, country)
	b := catalog.Biography{
		Name: item.Label, Description: item.Description, Revision: item.Revision,
		BirthDate: item.First("P569"), BirthPlace: places[born], DeathDate: item.First("P570"), DeathPlace: places[died], Nationality: places[country],
		Aliases: item.Aliases, Pseudonyms: item.Values(pPseudonym), BirthNames: item.Values("P1477"),
		Groups: item.Values("P463"), Members: item.Values(pHasPart),
	}
	if line := q.lines.To(wikipedia.ID); line != nil && item.Article != "" && err == nil {
		summary, err := wikipedia.Client{Line: line}.Summary(ctx, item.Article)
		if err != nil && !absent(err) {
			return b, err
		}
		b.Description, b.DescriptionURL = cmp.Or(summary.Text, b.Description), summary.URL
	}
	return b, err
}

// fetchPortrait returns an offer with no Path if there is none, or it is the one that they have.
func (q *inquiry) fetchPortrait(ctx context.Context, item wikidata.Entity) (picture commons.Picture, offer artwork.Offer, err error) {
	line := q.lines.To(commons.ID)
	if line == nil || item.First("P18") == "" {
		return picture, offer, nil
	}
	if picture, err = (commons.Client{Line: line}).Picture(ctx, item.First("P18")); absent(err) || (err == nil && picture.URL == q.portrait) {
		return picture, offer, nil
	} else if err != nil {
		return picture, offer, err
	}
	offer, _, err = q.download(ctx, line, artwork.Portrait, picture.URL)
	return picture, offer, err
}
