package titles

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/filename"
	"github.com/alcove-library/alcove/internal/format/sidecar"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

const (
	variousArtists = "Various Artists"
	unknownAlbum   = "Unknown album"
)

func (g *grouping) addAlbums(files []*File) {
	var tracks []*track
	for _, file := range files {
		tracks = append(tracks, g.tracksOf(file)...)
	}
	shareAlbumTag(tracks)
	tracks = slices.DeleteFunc(tracks, func(t *track) bool {
		anonymous := t.album() == "" && len(t.artists()) == 0 && usable(t.title()) == ""
		if anonymous && t.stretch == nil {
			g.addUnidentified(t.file, catalog.Track)
		}
		return anonymous && t.stretch == nil
	})
	var albums [][]*track
	for _, sameTitle := range groupBy(tracks, func(t *track) string { return fold.Key(t.album()) }) {
		albums = append(albums, splitByOwner(sameTitle)...)
	}
	var home *Directory
	if len(albums) == 1 {
		home = g.home()
	}
	for _, album := range albums {
		g.addAlbum(album, home)
	}
}

// shareAlbumTag puts untagged tracks on the album of their neighbours, if those
// agree on one and are the majority.
func shareAlbumTag(tracks []*track) {
	var tagged []*track
	for _, t := range tracks {
		if t.taggedAlbum != "" {
			tagged = append(tagged, t)
		}
	}
	if len(tagged)*2 <= len(tracks) || slices.ContainsFunc(tagged, func(t *track) bool { return t.taggedAlbum != tagged[0].taggedAlbum }) {
		return
	}
	for _, t := range tracks {
		t.taggedAlbum = tagged[0].taggedAlbum
	}
}

// splitByOwner parts albums that share a folder and a title. Without an album
// artist, different artists make one compilation, unless each counts its own tracks.
func splitByOwner(tracks []*track) [][]*track {
	byOwner := groupBy(tracks, func(t *track) string { return fold.Key(first(t.tags.Names(format.AlbumArtist))) })
	owned := slices.DeleteFunc(slices.Clone(byOwner), func(group []*track) bool {
		return len(group[0].tags.Names(format.AlbumArtist)) == 0
	})
	byArtist := groupBy(tracks, func(t *track) string { return fold.Key(leadArtist(first(t.artists()))) })
	switch {
	case len(owned) > 1 && !slices.ContainsFunc(tracks, func(t *track) bool { return t.tags.Compilation }):
		return byOwner
	case len(owned) > 0:
		return [][]*track{tracks}
	case tracks[0].album() == "" || (!numbersAreDistinct(tracks) && len(byArtist)*2 <= len(tracks) && allOf(byArtist, numbersAreDistinct)):
		return byArtist
	default:
		return [][]*track{tracks}
	}
}

func allOf[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// numbersAreDistinct reports whether no number is given to two different songs.
func numbersAreDistinct(tracks []*track) bool {
	titles := map[string]string{}
	for _, t := range tracks {
		if t.number() == nil {
			continue
		}
		if other, taken := titles[t.slot()]; taken && fold.Key(other) != fold.Key(t.title()) {
			return false
		}
		titles[t.slot()] = t.title()
	}
	return true
}

var guests = regexp.MustCompile(`(?i)\s+[(\[]?(?:feat\.?|ft\.|featuring)\s.*$`)

// leadArtist leaves out the guests of "Artist feat. Guest".
func leadArtist(artist string) string {
	if !strings.Contains(artist, " ") {
		return artist
	}
	return guests.ReplaceAllString(artist, "")
}

// ownersOf says whose album it is.
func ownersOf(tracks []*track) (metadata.Source, []string) {
	tagged := groupBy(tracks, func(t *track) string { return fold.Key(first(t.tags.Names(format.AlbumArtist))) })
	tagged = slices.DeleteFunc(tagged, func(group []*track) bool { return len(group[0].tags.Names(format.AlbumArtist)) == 0 })
	if len(tagged) == 1 {
		return tagged[0][0].source, tagged[0][0].tags.Names(format.AlbumArtist)
	}
	credited := slices.DeleteFunc(slices.Clone(tracks), func(t *track) bool { return len(t.tags.Names(format.Artist)) == 0 })
	source := metadata.Tags
	if len(credited) == 0 {
		credited, source = tracks, metadata.FileName
	}
	leads := groupBy(credited, func(t *track) string { return fold.Key(leadArtist(first(t.artists()))) })
	if len(leads) > 1 || tracks[0].tags.Compilation {
		return source, []string{variousArtists}
	}
	return source, []string{leadArtist(first(credited[0].artists()))}
}

// addAlbum adds one album. home is its own directory, or nil if it shares one.
func (g *grouping) addAlbum(tracks []*track, home *Directory) {
	lead := tracks[0]
	title := cmp.Or(lead.album(), unknownAlbum)
	ownerSource, owners := ownersOf(tracks)
	compilation := fold.Key(first(owners)) == fold.Key(variousArtists)

	// The folder keeps two editions apart. A compilation, though, is often filed
	// in pieces under each of its artists, in folders of one name.
	place := g.placeKey(g.homePath())
	if compilation && path.Base(g.homePath()) == title {
		place = ""
	}
	album, _ := g.title(nil, lead.file.Kind, catalog.Album, fold.Key(first(owners))+"|"+fold.Key(title)+catalog.KeyVariant+place)

	album.sayAll(metadata.Sidecar, nth(g.nfo(home, sidecar.Album, "album.nfo"), 0))
	if lead.taggedAlbum != "" {
		album.say(lead.source, metadata.Title, title)
	}
	album.say(metadata.FileName, metadata.Title, title)
	album.say(ownerSource, creditField(format.AlbumArtist), owners...)
	sayAlbumFacts(&album.Evidence, tracks)
	if home != nil {
		album.say(metadata.FileName, metadata.Edition, editionOf(text(path.Base(g.homePath())), title))
	}

	files := make([]*File, len(tracks))
	byNumberAlone := place != "" && numbersAreDistinct(tracks)
	for i, t := range tracks {
		files[i] = t.file
		g.addTrack(album, t, byNumberAlone)
	}
	g.offerAudioCover(&album.Evidence, home, files)
}

// sayAlbumFacts lifts to the album what is said of it on its tracks.
func sayAlbumFacts(album *Evidence, tracks []*track) {
	var latest int
	var genres []string
	for _, t := range tracks {
		latest = max(latest, t.tags.Year)
		for _, genre := range t.tags.Genres {
			if !slices.Contains(genres, genre) {
				genres = append(genres, genre)
			}
		}
	}
	lead := tracks[0]
	album.say(lead.source, metadata.Year, whole(latest))
	album.say(metadata.FileName, metadata.Year, whole(lead.name.Year))
	album.say(lead.source, metadata.Genre, genres...)
	album.say(lead.source, metadata.Publisher, lead.tags.Publisher)
	for _, id := range []format.IDType{format.MusicBrainzReleaseID, format.MusicBrainzReleaseGroup, format.ASIN} {
		album.say(lead.source, metadata.Field(id), lead.tags.IDs[id])
	}
}

var (
	bracketed = regexp.MustCompile(`[(\[{]([^)\]}]+)[)\]}]`)
	bareYear  = regexp.MustCompile(`^(?:19|20)\d\d$`)
)

// editionOf returns what a folder's name adds in brackets to the album's title,
// such as "Deluxe" or "4CD", which is how its owner tells it from another.
func editionOf(folder, title string) string {
	var notes []string
	for _, match := range bracketed.FindAllStringSubmatch(folder, -1) {
		if note := strings.TrimSpace(match[1]); !bareYear.MatchString(note) && !strings.Contains(fold.Key(title), fold.Key(note)) {
			notes = append(notes, note)
		}
	}
	return strings.Join(notes, ", ")
}

// withoutDisc splits "Title (Disc 2)" into its title and disc.
func withoutDisc(album string) (string, int) {
	if rest, disc, isDisc := filename.DiscFolder(album); isDisc && rest != "" {
		return rest, disc
	}
	return album, 0
}
