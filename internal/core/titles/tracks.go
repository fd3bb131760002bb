package titles

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/filename"
	"github.com/alcove-library/alcove/internal/format/sidecar"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// track is one song: a whole file, or the part of one that a cue sheet marks out.
type track struct {
	file    *File
	stretch *catalog.Stretch
	// tags are the file's own or a sidecar's, as source says.
	tags        *format.Facts
	source      metadata.Source
	taggedAlbum string
	disc        int
	name        filename.Name
}

func (t *track) album() string    { return cmp.Or(t.taggedAlbum, t.name.Album) }
func (t *track) number() *float64 { return cmp.Or(t.tags.Position, t.name.Position) }
func (t *track) slot() string     { return whole(max(t.disc, 1)) + "." + number(t.number()) }

func (t *track) artists() []string { return firstOf(t.tags.Names(format.Artist), t.name.Creators) }

func (t *track) title() string {
	return cmp.Or(t.tags.Title, t.name.Title, text(t.file.entry().Stem()))
}

func (g *grouping) tracksOf(file *File) []*track {
	uncut := &track{file: file, tags: file.Facts, source: metadata.Tags, name: filename.Track(g.pathOf(file.Name, false))}
	if described := nth(g.nfo(g.Directory, sidecar.Song, lowerStem(file)+".nfo"), 0); described != nil {
		uncut.source, uncut.tags = metadata.Sidecar, songTags(described, file.Facts)
	}
	_, folderDisc, _ := filename.DiscFolder(g.name())
	var albumDisc int
	uncut.taggedAlbum, albumDisc = withoutDisc(usable(uncut.tags.Album))
	// The folder goes first: each disc of a careless rip is tagged as the first.
	uncut.disc = cmp.Or(folderDisc, albumDisc, uncut.tags.Disc, uncut.name.Part)
	// Lossless before lossy, should one track be here in both.
	if !slices.Contains([]string{"flac", "wav", "aiff"}, file.Facts.Container) {
		file.Edition.Order = 1
	}

	sheet, cuts := g.cueFor(file)
	if sheet == nil {
		return []*track{uncut}
	}
	tracks := make([]*track, len(cuts))
	for i, cut := range cuts {
		part := *uncut
		part.source, part.tags = metadata.Sidecar, cutTags(sheet, cut, file.Facts)
		part.taggedAlbum, albumDisc = withoutDisc(cmp.Or(sheet.Album, uncut.taggedAlbum))
		part.disc = cmp.Or(uncut.disc, albumDisc, sheet.Disc)
		part.stretch = &catalog.Stretch{Position: i + 1, Start: &cuts[i].StartSeconds, Source: "cue_sheet"}
		if i+1 < len(cuts) {
			part.stretch.End = &cuts[i+1].StartSeconds
		}
		tracks[i] = &part
	}
	return tracks
}

// songTags lays what a song's description says over the file's own tags.
func songTags(described, file *format.Facts) *format.Facts {
	tags := *file
	tags.Title, tags.Album, tags.Publisher = cmp.Or(described.Title, file.Title), cmp.Or(described.Album, file.Album), cmp.Or(described.Publisher, file.Publisher)
	tags.Position, tags.Disc, tags.Year = cmp.Or(described.Position, file.Position), cmp.Or(described.Disc, file.Disc), cmp.Or(described.Year, file.Year)
	tags.Genres = firstOf(described.Genres, file.Genres)
	tags.Credits = slices.Concat(described.Credits, slices.DeleteFunc(slices.Clone(file.Credits), func(c format.Credit) bool { return len(described.Names(c.Role)) > 0 }))
	tags.IDs = map[format.IDType]string{}
	maps.Copy(tags.IDs, file.IDs)
	maps.Copy(tags.IDs, described.IDs)
	return &tags
}

// cutTags gives one track of a cue sheet the tags that a file of its own would have.
func cutTags(sheet *format.Facts, cut sidecar.CueTrack, file *format.Facts) *format.Facts {
	tags := &format.Facts{
		Title: cmp.Or(cut.Title, "Track "+whole(cut.Number)), Position: new(float64(cut.Number)),
		Year: cmp.Or(sheet.Year, file.Year), Genres: firstOf(sheet.Genres, file.Genres),
		ContentRating: file.ContentRating, IDs: map[format.IDType]string{format.ISRC: cut.ISRC},
	}
	for _, owner := range firstOf(sheet.Names(format.AlbumArtist), sheet.Names(format.Artist), file.Names(format.AlbumArtist)) {
		tags.Credits = append(tags.Credits, format.Credit{Role: format.AlbumArtist, Name: owner})
	}
	if performer := cmp.Or(cut.Performer, first(file.Names(format.Artist))); performer != "" {
		tags.Credits = append(tags.Credits, format.Credit{Role: format.Artist, Name: performer})
	}
	return tags
}

// addTrack keys a track by its number alone where that is safe, so that a better
// copy with a tidier title is still the same track.
func (g *grouping) addTrack(album *Title, t *track, byNumberAlone bool) {
	holding := Holding{File: t.file, Stretch: t.stretch, Evidence: Evidence{Claims: make([]metadata.Claim, 0, 4)}}
	holding.say(t.source, metadata.Title, t.tags.Title)
	holding.say(metadata.FileName, metadata.Title, t.title())
	holding.say(t.source, metadata.TrackNumber, number(t.tags.Position))
	holding.say(metadata.FileName, metadata.TrackNumber, number(t.name.Position))
	if t.disc == t.tags.Disc {
		holding.say(t.source, metadata.DiscNumber, whole(t.disc))
	}
	holding.say(metadata.FileName, metadata.DiscNumber, whole(t.disc))
	holding.say(t.source, creditField(format.Artist), t.tags.Names(format.Artist)...)
	holding.say(metadata.FileName, creditField(format.Artist), t.name.Creators...)
	holding.say(t.source, creditField(format.Composer), t.tags.Names(format.Composer)...)
	holding.say(t.source, metadata.ContentRating, t.tags.ContentRating)
	for _, id := range []format.IDType{format.MusicBrainzRecordingID, format.ISRC} {
		holding.say(t.source, metadata.Field(id), t.tags.IDs[id])
	}
	if year := whole(t.tags.Year); year != album.value(metadata.Year) {
		holding.say(t.source, metadata.Year, year)
	}

	key := t.slot()
	if !byNumberAlone || t.number() == nil {
		key += "|" + fold.Key(t.title()) + "|" + fold.Key(first(t.artists()))
	}
	song, _ := g.title(album, t.file.Kind, catalog.Track, key)
	// With no number to go by, two interludes differ only in length, where one song in two formats does not.
	const sameLengthWithin = 3
	if seconds := t.file.Facts.DurationSeconds; t.number() == nil && len(song.Holdings) > 0 &&
		math.Abs(song.Holdings[0].File.Facts.DurationSeconds-seconds) > sameLengthWithin {
		song, _ = g.title(album, t.file.Kind, catalog.Track, key+"|"+whole(int(seconds)))
	}
	song.Holdings = append(song.Holdings, holding)
}
