package identify

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/feature/identify/score"
	"github.com/alcove-library/alcove/internal/format/filename"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/provider"
)

// describeParts names an album's tracks from the entry itself, and a show's episodes with one request for each season.
func (l *lookup) describeParts(ctx context.Context, match *find) error {
	if l.work.Type == catalog.Album {
		return l.describe(ctx, match, l.work.ID, match.Parts)
	}
	lister, lists := match.from.Catalogue.(provider.Seasons)
	if !lists || l.work.Type != catalog.Show {
		return nil
	}
	seasons, err := parts(l.store.Read(ctx), l.work.ID)
	for _, season := range seasons {
		episodes, err := lister.Season(ctx, match.Key, int(number(season.query.Position)))
		if err == nil {
			err = l.describe(ctx, match, season.work.ID, episodes)
		}
		if err != nil {
			return err
		}
	}
	return err
}

func (l *lookup) describe(ctx context.Context, match *find, parent db.ID, listed []provider.Record) error {
	owned, err := parts(l.store.Read(ctx), parent)
	if err != nil {
		return err
	}
	entries := make([]*provider.Record, len(owned))
	for n, part := range owned {
		if entries[n] = entryFor(part, listed); entries[n] == nil {
			entries[n] = &provider.Record{} // which withdraws what was said before
		}
	}
	err = l.write(ctx, func(tx *db.Tx, _ *catalog.Entry) error {
		for n, part := range owned {
			work, _, err := catalog.Get(tx, part.work.ID)
			if err == nil && work.ParentID == parent {
				entries[n].PageURL = cmp.Or(entries[n].PageURL, match.PageURL)
				err = l.resolver.Hear(tx, &work, statementOf(part, match.from.line.ID, entries[n], false))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	for n, part := range owned {
		if err == nil && part.work.Type == catalog.Episode {
			err = l.fetchPicture(ctx, match.from.line, part.work.ID, artwork.Cover, cmp.Or(entries[n].CoverURL, entries[n].BackdropURL))
		}
	}
	return err
}

// untitled is true of a part that is called only by its number.
func untitled(part subject) bool {
	title, n := part.query.Title, strconv.Itoa(int(number(part.query.Position)))
	return title == "" || title == "Episode "+n || title == "Track "+n || filename.IsPlaceholder(title)
}

// entryFor returns the listed track or episode that a part is, or nil. One that a person has left unnumbered is none.
func entryFor(part subject, listed []provider.Record) (best *provider.Record) {
	query, highest := part.query, score.Accept-0.0001
	// Where a person has given the number, the old title is no argument against it.
	numbered := part.own.Of(metadata.PositionField(part.work.Type)).Source == metadata.Person
	if placed := part.work.MatchKey == catalog.PlacedKey(part.work.ID); placed && query.Position == nil {
		return nil
	}
	for n := range listed {
		entry := listed[n]
		fit := 0.0
		switch {
		case !numbered && !untitled(part):
			fit = score.Retail(&query, &entry, score.Extras{})
		case score.SameSlot(&query, &entry) && (numbered || query.Kind == provider.Episode || score.SameLength(query.DurationSeconds, entry.DurationSeconds)):
			fit = 1
		}
		if fit > highest || (fit == highest && score.SameSlot(&query, &entry)) {
			best, highest = &entry, fit
		}
	}
	return best
}

// episodesFit reports whether a candidate show has the episodes of the last season that is owned.
func (l *lookup) episodesFit(ctx context.Context, lister provider.Seasons, key string) (bool, error) {
	seasons, err := parts(l.store.Read(ctx), l.work.ID)
	if len(seasons) == 0 {
		return false, err
	}
	last := seasons[len(seasons)-1]
	listed, err := lister.Season(ctx, key, int(number(last.query.Position)))
	if err != nil {
		return false, err
	}
	owned, err := parts(l.store.Read(ctx), last.work.ID)
	total := len(owned)
	misfits := len(slices.DeleteFunc(owned, func(episode subject) bool { return entryFor(episode, listed) != nil }))
	return 2*misfits < total, err
}
