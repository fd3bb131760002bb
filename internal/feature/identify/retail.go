package identify

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/feature/identify/score"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/tmdb"
	"github.com/alcove-library/alcove/internal/provider/wikidata"
)

const (
	// examinedAtMost is how many of a search's results are fetched whole.
	examinedAtMost = 3
	offeredAtMost  = 5
	// tooClose is a lead over a namesake that settles nothing.
	tooClose = 0.02
)

// find is a catalogue's entry, with its score.
type find struct {
	provider.Record
	from   catalogue
	extras score.Extras
	score  float64
}

func likelier(a, b find) int { return cmp.Compare(b.score, a.score) }

// match is the first stage. It returns the entry that the title is, or nil if there is
// none, or if it stands matched to one that cannot be asked for now.
func (l *lookup) match(ctx context.Context) (*find, error) {
	evidence, err := l.subject.evidence(l.store.Read(ctx))
	if err != nil {
		return nil, err
	}
	// Wikidata only stood in for TMDB, which has the pictures.
	superseded := l.provider == wikidata.ID && l.query.Kind == provider.Film && l.lines.To(tmdb.ID) != nil
	stands := l.outcome == Matched && (l.chosen || evidence == l.job.evidence)
	var best *find
	if stands && (l.chosen || !superseded) {
		from, on := catalogueCalled(l.lines, l.query.Kind, l.provider)
		if !on {
			return nil, nil
		}
		record, err := from.Get(ctx, l.query.Kind, l.key)
		if errors.Is(err, provider.ErrAbsent) {
			return nil, nil // what it said is still the best that is known
		} else if err != nil {
			return nil, err
		}
		best = &find{Record: record, from: from}
		// An identifier that was typed after the match was picked is the later word.
		if _, contradicted := l.typed(&record); l.chosen && len(contradicted) > 0 {
			best, l.chosen, stands = nil, false, false
		}
	}
	if best == nil {
		finds, asked, err := l.search(ctx, stands)
		if err != nil || !asked {
			return nil, err
		}
		switch {
		case certain(&l.query, finds):
			best = &finds[0]
		case stands:
			return nil, nil
		default:
			return nil, l.leaveUnmatched(ctx, finds)
		}
	}
	if err := numberInSeries(ctx, best); err != nil {
		return nil, err
	}
	return best, l.write(ctx, func(tx *db.Tx, work *catalog.Entry) error {
		if l.outcome == Matched && !stands && (best.from.line.ID != l.provider || best.Key != l.key) {
			l.chosenQID, l.chosenSeries = nil, nil
			tx.Exec(`UPDATE identity_jobs SET chosen_qid = NULL, chosen_series = NULL WHERE work_id = ?`, work.ID)
			if err := l.forget(tx, work); err != nil {
				return err
			}
		}
		l.outcome, l.provider, l.key = Matched, best.from.line.ID, best.Key
		tx.Exec(`UPDATE identity_jobs SET evidence = ?, is_chosen = ? WHERE work_id = ?`, evidence, l.chosen, work.ID)
		return l.accept(tx, work, l.subject, best, l.chosen)
	})
}

// accept records which entry a title is, and what that entry says.
func (i *Identifier) accept(tx *db.Tx, work *catalog.Entry, s subject, match *find, chosen bool) error {
	tx.Exec(`UPDATE identity_jobs SET outcome = 'matched', provider_id = ?, provider_key = ?, page_url = ? WHERE work_id = ?`,
		match.from.line.ID, match.Key, db.OrNull(match.PageURL), work.ID)
	statement := statementOf(s, match.from.line.ID, &match.Record, chosen)
	if match.from.line.ID == wikidata.ID {
		statement.Replacing = nil // the second stage says more, and replaces this
	}
	return i.resolver.Hear(tx, work, statement)
}

func (l *lookup) leaveUnmatched(ctx context.Context, finds []find) error {
	outcome := NoMatch
	if finds = slices.DeleteFunc(finds, func(f find) bool { return f.score < score.Review }); len(finds) > 0 {
		outcome, l.question = NeedsReview, &question{UncertainMatch, candidatesOf(finds[:min(len(finds), offeredAtMost)])}
	}
	return l.write(ctx, func(tx *db.Tx, work *catalog.Entry) (err error) {
		if l.outcome == Matched {
			err = l.forget(tx, work)
		}
		l.outcome = outcome
		tx.Exec(`UPDATE identity_jobs SET outcome = ?, is_chosen = 0, provider_id = NULL, provider_key = NULL, page_url = NULL WHERE work_id = ?`, outcome, work.ID)
		return err
	})
}

// search asks each catalogue in turn until one is certain. It returns their entries,
// likeliest first, and whether there was any to ask. Wikidata is asked only for films, in place of TMDB.
func (l *lookup) search(ctx context.Context, withKnownIDs bool) (all []find, asked bool, err error) {
	if withKnownIDs {
		stored, err := metadata.Stored(l.store.Read(ctx), l.work.ID)
		if err != nil {
			return nil, false, err
		}
		l.query.IDs = factsOf(l.work.Type, stored).IDs
	}
	lines := l.lines
	if l.outcome == NoMatch || l.askedFor { // the answer that has been kept is the one in doubt
		lines = lines.Fresh()
	}
	for _, from := range cataloguesFor(lines, l.query.Kind) {
		if from.line.ID == wikidata.ID && (l.query.Kind != provider.Film || l.lines.To(tmdb.ID) != nil) {
			continue
		}
		finds, err := searchIn(ctx, from, &l.query)
		if err == nil {
			err = l.examine(ctx, finds)
		}
		for _, f := range finds {
			if confirmed, contradicted := l.typed(&f.Record); confirmed && len(contradicted) == 0 && err == nil {
				f.score = 1
				return []find{f}, true, nil
			}
		}
		if err != nil || certain(&l.query, finds) {
			return finds, true, err
		}
		all, asked = append(all, finds...), true
	}
	slices.SortStableFunc(all, likelier)
	return all, asked, nil
}

func searchIn(ctx context.Context, from catalogue, query *provider.Query) ([]find, error) {
	records, err := from.Search(ctx, *query)
	finds := make([]find, len(records))
	for n := range records {
		finds[n] = find{Record: records[n], from: from, score: score.Retail(query, &records[n], score.Extras{})}
	}
	slices.SortStableFunc(finds, likelier)
	return finds, err
}

// examine fetches the likeliest entries whole and scores them again, until one is certain.
func (l *lookup) examine(ctx context.Context, finds []find) (err error) {
	defer slices.SortStableFunc(finds, likelier)
	for n := range finds {
		f := &finds[n]
		if n >= examinedAtMost {
			f.score = min(f.score, score.Review) // it is not known well enough to be taken
			continue
		}
		if f.score < score.Review || (n > 0 && finds[0].score >= score.Accept && !namesakesClash(l.query.Kind)) {
			f.score = min(f.score, finds[0].score)
			continue
		}
		whole, err := f.from.Get(ctx, l.query.Kind, f.Key)
		if errors.Is(err, provider.ErrAbsent) {
			f.score = 0
			continue
		} else if err != nil {
			return err
		}
		// The identifier that found it may be an edition's, which the whole does not repeat.
		if ids := maps.Clone(f.IDs); ids != nil {
			maps.Copy(ids, whole.IDs)
			if score.SharesID(&l.query, &f.Record) {
				maps.Copy(ids, f.IDs)
			}
			whole.IDs = ids
		}
		whole.ThumbnailURL, whole.Year = cmp.Or(whole.ThumbnailURL, f.ThumbnailURL), cmp.Or(whole.Year, f.Year)
		if f.Record = whole; score.Retail(&l.query, &f.Record, f.extras) < score.Accept {
			if f.extras, err = l.corroborate(ctx, f); err != nil {
				return err
			}
		}
		f.score = score.Retail(&l.query, &f.Record, f.extras)
	}
	return nil
}

// corroborate looks for the evidence that costs a request.
func (l *lookup) corroborate(ctx context.Context, f *find) (extras score.Extras, err error) {
	if seasons, listed := f.from.Catalogue.(provider.Seasons); listed && l.query.Kind == provider.Show {
		if extras.Corroborated, err = l.episodesFit(ctx, seasons, f.Key); err != nil {
			return extras, err
		}
	}
	extras.SimilarCover = l.coversAlike(ctx, f)
	return extras, nil
}

// namesakesClash is false where entries of one name and maker are editions of one thing, of which any will do.
func namesakesClash(kind provider.Kind) bool {
	return kind == provider.Film || kind == provider.Show || kind == provider.Comic
}

// certain reports whether the first of finds can be taken without asking anyone.
func certain(query *provider.Query, finds []find) bool {
	if len(finds) == 0 || finds[0].score < score.Accept {
		return false
	}
	group := finds[0].IDs[format.MusicBrainzReleaseGroup]
	return score.SharesID(query, &finds[0].Record) || !slices.ContainsFunc(finds[1:], func(rival find) bool {
		theirs := rival.IDs[format.MusicBrainzReleaseGroup]
		another := namesakesClash(query.Kind) || (group != "" && theirs != "" && theirs != group)
		return another && finds[0].score-rival.score <= tooClose
	})
}
