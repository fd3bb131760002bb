package writeback

import (
	"cmp"
	"slices"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/titles"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/tagwrite"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// subject is what the library says of the title in one file.
type subject struct {
	work   catalog.Entry
	values map[tagwrite.Field]value
	// shared is true of a file that holds several titles, or is an extra of one.
	shared           bool
	parts            int
	aloneInDirectory bool
}

type value struct {
	texts []string
	// corrected means that it came from a person or a provider. The rest was read from the
	// file, its name or its sidecars, and a guess from a name must not harden into a tag.
	corrected bool
}

// level is the values of the Work or of one above it.
type level map[metadata.Field]value

func levelOf(read db.Reader, work db.ID, trustProviders bool) (level, error) {
	stored, err := metadata.Unguessed(read, work)
	edits, failure := metadata.EditsOf(read, work)
	values := level{}
	for field := range edits {
		values[metadata.Field(field)] = value{corrected: true} // unless it has a value, it is kept blank
	}
	for _, v := range stored {
		if !v.Source.Provider() || trustProviders {
			values[v.Field] = value{v.Values, v.Source.Provider() || values[v.Field].corrected}
		}
	}
	return values, cmp.Or(err, failure)
}

func subjectOf(read db.Reader, file catalog.KnownFile) (s subject, err error) {
	var extra, unmatched bool
	var series string
	err = read.Query(`
		SELECT e.is_extra, (SELECT count(*) > 1 FROM media_asset_coverage WHERE asset_id = ?1),
			EXISTS (SELECT 1 FROM unmatched_assets WHERE asset_id = ?1), (SELECT count(*) FROM media_assets WHERE edition_id = e.id),
			NOT EXISTS (SELECT 1 FROM media_assets a JOIN editions o ON o.id = a.edition_id WHERE a.directory_id = ?3 AND o.work_id <> e.work_id),
			(SELECT c.title FROM works w JOIN collections c ON c.id = w.collection_id WHERE w.id = e.work_id)
		FROM editions e WHERE e.id = ?2`, file.ID, file.EditionID, file.DirectoryID).
		Scan(&extra, &s.shared, &unmatched, &s.parts, &s.aloneInDirectory, &series)
	var levels [3]level
	for i, id := 0, file.WorkID; i < len(levels) && !id.IsZero() && err == nil; i++ {
		var work catalog.Entry
		if work, _, err = catalog.Get(read, id); err == nil {
			levels[i], err = levelOf(read, id, !unmatched)
		}
		if id = work.ParentID; i == 0 {
			s.work = work
		}
	}
	if s.values = map[tagwrite.Field]value{}; extra || err != nil {
		s.shared = true
		return s, err
	}
	own, parent, top := levels[0], levels[1], levels[2]
	switch {
	case s.shared: // the file's tags are of all its titles together
		own = nil
	case s.work.SeriesLocked && s.work.Type == catalog.Comic: // a place in a reading order is not an issue's number
		delete(own, metadata.SeriesPosition)
	case s.work.SeriesLocked:
		own[metadata.Series] = value{slices.DeleteFunc([]string{series}, func(name string) bool { return name == "" }), true}
	}
	s.gather(own, parent, top, file.Pinned)
	return s, nil
}

// gather picks the fields of the Work's type. placed means that a person chose its parent.
func (s *subject) gather(own, parent, top level, placed bool) {
	set := func(field tagwrite.Field, from metadata.Field, levels ...level) {
		for _, l := range levels {
			if v, found := l[from]; found {
				if field == tagwrite.Publisher && len(v.texts) > 1 {
					v.texts = v.texts[:1]
				}
				s.values[field] = v
				return
			}
		}
	}
	same := func(from level, fields ...string) {
		for _, field := range fields {
			set(tagwrite.Field(field), metadata.Field(field), from)
		}
	}
	same(own, "title", "year", "genre", "publisher", "wikidata_id")
	switch s.work.Type {
	case catalog.Track:
		same(own, "artist", "composer", "isrc", string(format.MusicBrainzRecordingID))
		same(parent, "album_artist", "publisher", string(format.MusicBrainzReleaseID), string(format.MusicBrainzReleaseGroup))
		set(tagwrite.Album, metadata.Title, parent)
		set(tagwrite.Position, metadata.TrackNumber, own)
		set(tagwrite.Disc, metadata.DiscNumber, own)
		for _, field := range []metadata.Field{metadata.Year, metadata.Genre, metadata.Field(format.WikidataID)} {
			set(tagwrite.Field(field), field, own, parent)
		}
		s.correct(placed, tagwrite.Album, tagwrite.Field(format.AlbumArtist))
		// The disc may have been known only from the old album's name.
		s.correct(s.values[tagwrite.Album].corrected, tagwrite.Disc)
	case catalog.Audiobook:
		same(own, "description", "author", "narrator", "isbn", "asin", "series", "series_position")
	case catalog.Book, catalog.Comic:
		same(own, "description", "author", "illustrator", "translator", "isbn", "series")
		if set(tagwrite.Position, metadata.SeriesPosition, own); s.work.Type == catalog.Book {
			same(own, "asin")
		}
	case catalog.Episode:
		set(tagwrite.Series, metadata.Title, top)
		set(tagwrite.Season, metadata.SeasonNumber, parent)
		set(tagwrite.Position, metadata.EpisodeNumber, own)
		set(tagwrite.Genre, metadata.Genre, own, top)
		set(tagwrite.Publisher, metadata.Publisher, own, top)
		if !s.values[tagwrite.Publisher].corrected {
			set(tagwrite.Publisher, "network", top)
		}
		s.correct(placed, tagwrite.Series, tagwrite.Season)
		fallthrough
	default:
		same(own, "description", "director", "imdb_id", "tmdb_id", "tvdb_id")
	}
	// A number means nothing without its Series.
	if s.work.Type == catalog.Book || s.work.Type == catalog.Audiobook {
		s.correct(s.values[tagwrite.Position].corrected || s.values[tagwrite.SeriesPosition].corrected, tagwrite.Series)
	}
}

func (s *subject) correct(when bool, fields ...tagwrite.Field) {
	for _, field := range fields {
		if v, found := s.values[field]; found && when {
			s.values[field] = value{v.texts, true}
		}
	}
}

func (s *subject) corrected() bool { return len(s.pick(true)) > 0 }

// all is for a sidecar, which other programs read in place of the file.
func (s *subject) all() tagwrite.Edit { return s.pick(false) }

func (s *subject) pick(correctedOnly bool) tagwrite.Edit {
	edit := tagwrite.Edit{}
	for field, v := range s.values {
		if v.corrected || !correctedOnly {
			edit[field] = v.texts
		}
	}
	return edit
}

// corrections is for a file that said original before Alcove wrote to it.
func (s *subject) corrections(original *format.Facts) tagwrite.Edit {
	edit := s.pick(true)
	if s.work.Type != catalog.Audiobook {
		return edit
	}
	// Audiobooks borrow music's tags: the album is the book, the artist its author and the composer its narrator.
	if title, corrected := edit[tagwrite.Title]; corrected {
		if edit[tagwrite.Album] = title; s.parts > 1 {
			delete(edit, tagwrite.Title)
		}
	}
	borrow := func(role format.Role, lenders ...format.Role) {
		names, corrected := edit[tagwrite.Field(role)]
		was := original.Names(role)
		for _, lender := range lenders {
			lent := original.Names(lender)
			if len(was) == 0 {
				was = lent
			}
			if corrected && (len(lent) > 0 && slices.Equal(lent, was) || len(lent) == 0 && lender == format.Artist) {
				edit[tagwrite.Field(lender)] = names
			}
		}
	}
	borrow(format.Author, format.AlbumArtist, format.Artist)
	borrow(format.Narrator, format.Composer)
	if genres, corrected := edit[tagwrite.Genre]; corrected {
		// Other programs know an audiobook by that genre, which Alcove does not show.
		edit[tagwrite.Genre] = slices.Concat(genres, slices.DeleteFunc(slices.Clone(original.Genres), func(g string) bool { return !titles.IsAudiobookGenre(g) }))
	}
	return edit
}
