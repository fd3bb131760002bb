package sidecar

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/format/markup"
)

// Kind says what an NFO file describes.
type Kind string

// The kinds of NFO file. A Link holds only the addresses of catalogue pages, so
// it describes whichever film or show it lies beside.
const (
	Movie   Kind = "movie"
	Show    Kind = "tvshow"
	Episode Kind = "episodedetails"
	Album   Kind = "album"
	Song    Kind = "song"
	Link    Kind = "link"
)

// Description is what an NFO file says.
type Description struct {
	Kind Kind
	// Titles has one element, or one for each episode of a file that holds several.
	// A film's Series is its set; an album's name is both its Title and its Album.
	Titles []format.Facts
	// Tags are free labels, of whichever title.
	Tags []string
}

// maxTitles bounds the episodes that one file describes.
const maxTitles = 1000

// NFO reads a Kodi NFO file. The release notes that share its extension give
// format.ErrUnknownFormat, unless they link to a title in a catalogue.
func NFO(b []byte) (Description, error) {
	text, err := markup.Decode(b)
	if err != nil {
		return Description{}, err
	}
	isXML := strings.HasPrefix(strings.TrimSpace(text), "<")
	document, err := markup.ParseText(text)
	// In release notes, angle brackets are only drawing.
	if err != nil && isXML {
		return Description{}, err
	}
	if wrapper := document.Child("xbmcmultiepisode"); wrapper != nil {
		document = wrapper
	}
	for _, kind := range []Kind{Movie, Show, Episode, Album, Song} {
		if document.Child(string(kind)) != nil {
			return describe(kind, document, text[strings.LastIndexByte(text, '>')+1:])
		}
	}
	var facts format.Facts
	readLinks(&facts, text)
	// The links in a description of something else, such as a season, are not to a title.
	if len(facts.IDs) == 0 || document.Child("season") != nil || document.Child("artist") != nil || document.Child("musicvideo") != nil {
		return Description{}, format.ErrUnknownFormat
	}
	return Description{Kind: Link, Titles: []format.Facts{facts}}, nil
}

// describe also reads the links that Kodi allows after the XML.
func describe(kind Kind, document *markup.Element, trailer string) (Description, error) {
	description := Description{Kind: kind}
	var unclear error
	for element := range document.All(string(kind)) {
		if element.Unfinished {
			return Description{}, format.Damaged("the NFO is cut short: <%s> is never closed", kind)
		}
		if len(description.Titles) == maxTitles {
			return Description{}, format.OverLimit("an NFO may describe %d episodes", maxTitles)
		}
		facts, dates := commonFacts(element), []string{element.Value("year"), element.Value("premiered"), element.Value("releasedate")}
		switch kind {
		case Album:
			readAlbum(&facts, element)
			dates = append(dates, element.Value("originalreleasedate"))
		case Song:
			readSong(&facts, element)
		case Episode:
			readEpisode(&facts, element)
			// In an episode, the other dates may be those of its show.
			dates = slices.Insert(dates, 0, element.Value("aired"))
		case Movie:
			facts.Series = filmSet(element.Child("set"))
		}
		if kind != Album && kind != Song {
			readCrew(&facts, element)
			readVideoIDs(&facts, element, kind)
		}
		var err error
		facts.Year, err = field.Year(dates...)
		unclear = cmp.Or(unclear, err)
		description.Titles, description.Tags = append(description.Titles, facts), append(description.Tags, listed(element, "tag")...)
		if kind != Episode {
			readLinks(&description.Titles[0], trailer)
			break
		}
	}
	return description, asVerdict(unclear)
}

func commonFacts(element *markup.Element) format.Facts {
	facts := format.Facts{
		Title:         element.Value("title", "localtitle", "name"),
		OriginalTitle: element.Value("originaltitle"),
		SortTitle:     element.Value("sorttitle", "sortname"),
		Tagline:       element.Value("tagline"),
		Description:   cmp.Or(element.Child("plot").Prose(), element.Child("review").Prose(), element.Child("outline").Prose()),
		Publisher:     element.Value("studio", "label"),
		ContentRating: strings.TrimPrefix(field.Known(element.Value("mpaa", "certification")), "Rated "),
	}
	field.AddGenres(&facts, listed(element, "genre")...)
	field.AddGenres(&facts, listed(element.Child("genres"), "genre")...)
	return facts
}

// listed returns the values of the children of the given name, each of which
// may hold several in Kodi's manner, with a spaced slash between them.
func listed(parent *markup.Element, name string) []string {
	var values []string
	for element := range parent.All(name) {
		for _, value := range field.Split(strings.ReplaceAll(element.Text(), " / ", "|"), "|;") {
			values = append(values, strings.Trim(value, ", "))
		}
		if len(values) > maxTitles {
			break
		}
	}
	return values
}

func filmSet(set *markup.Element) string {
	if set != nil && len(set.Children) > 0 {
		return set.Value("name", "setname")
	}
	return set.Text()
}

func readEpisode(facts *format.Facts, element *markup.Element) {
	facts.Series, facts.Position = element.Value("showtitle"), field.Count(element.Value("episode"))
	if season := field.Count(element.Value("season")); season != nil {
		facts.Season = new(int(*season))
	}
}

func readAlbum(facts *format.Facts, element *markup.Element) {
	facts.Album = facts.Title
	facts.Compilation = slices.Contains([]string{"true", "yes", "1"}, strings.ToLower(element.Value("compilation")))
	for credit := range element.All("albumartistcredits") {
		field.AddCredits(facts, format.AlbumArtist, credit.Value("artist"))
	}
	for _, name := range []string{"albumartist", "artist", "artistdesc"} {
		if len(facts.Credits) == 0 {
			field.AddCredits(facts, format.AlbumArtist, listed(element, name)...)
		}
	}
	field.SetID(facts, format.MusicBrainzReleaseID, element.Value("musicbrainzalbumid"))
	field.SetID(facts, format.MusicBrainzReleaseGroup, element.Value("musicbrainzreleasegroupid"))
}

// SongID is the element of a song's description that holds an identifier.
type SongID struct {
	Type    format.IDType
	Element string
}

// SongIDs lists them.
func SongIDs() []SongID {
	return []SongID{
		{format.ISRC, "isrc"}, {format.MusicBrainzRecordingID, "musicbrainztrackid"},
		{format.MusicBrainzReleaseID, "musicbrainzalbumid"}, {format.MusicBrainzReleaseGroup, "musicbrainzreleasegroupid"},
	}
}

func readSong(facts *format.Facts, element *markup.Element) {
	facts.Album, facts.Position = element.Value("album"), field.Count(element.Value("track"))
	if disc := field.Count(element.Value("disc")); disc != nil {
		facts.Disc = int(*disc)
	}
	field.AddCredits(facts, format.Artist, listed(element, "artist")...)
	field.AddCredits(facts, format.AlbumArtist, listed(element, "albumartist")...)
	field.AddCredits(facts, format.Composer, listed(element, "composer")...)
	for _, id := range SongIDs() {
		field.SetID(facts, id.Type, element.Value(id.Element))
	}
}

func readCrew(facts *format.Facts, element *markup.Element) {
	field.AddCredits(facts, format.Director, listed(element, "director")...)
	field.AddCredits(facts, format.Screenwriter, listed(element, "credits")...)
	field.AddCredits(facts, format.Screenwriter, listed(element, "writer")...)
	for producer := range element.All("producer") {
		field.AddCredits(facts, format.Producer, cmp.Or(producer.Value("name"), producer.Text()))
	}
	type billed struct {
		order float64
		format.Credit
	}
	var people []billed
	for actor := range element.All("actor") {
		order := cmp.Or(field.Count(actor.Value("order", "sortorder")), new(math.MaxFloat64))
		people = append(people, billed{*order, format.Credit{Role: roleOf(actor.Value("type")), Name: actor.Value("name")}})
	}
	slices.SortStableFunc(people, func(a, b billed) int { return cmp.Compare(a.order, b.order) })
	for _, person := range people {
		field.AddCredits(facts, person.Role, person.Name)
	}
}

// roleOf reads the type by which Jellyfin and Emby list crew among the actors.
func roleOf(kind string) format.Role {
	switch strings.ToLower(kind) {
	case "director":
		return format.Director
	case "writer":
		return format.Screenwriter
	case "producer":
		return format.Producer
	case "composer":
		return format.Composer
	}
	return format.CastMember
}

func readVideoIDs(facts *format.Facts, element *markup.Element, kind Kind) {
	plain := element.Child("id")
	for _, catalogue := range []struct {
		name string
		id   format.IDType
	}{{"imdb", format.IMDbID}, {"tmdb", format.TMDBID}, {"tvdb", format.TVDBID}, {"youtube", format.YouTubeID}, {"wikidata", format.WikidataID}} {
		for unique := range element.All("uniqueid") {
			if strings.EqualFold(unique.Attr("type"), catalogue.name) {
				field.SetID(facts, catalogue.id, unique.Text())
			}
		}
		field.SetID(facts, catalogue.id, element.Value(catalogue.name+"id", catalogue.name+"_id"))
		field.SetID(facts, catalogue.id, plain.Attr(catalogue.name))
	}
	// A bare number could be from any catalogue, except in the old files of shows, which knew only one.
	if kind == Show && len(facts.IDs) == 0 {
		field.SetID(facts, format.TVDBID, plain.Text())
	}
	field.SetID(facts, format.IMDbID, plain.Text())
	field.SetID(facts, format.IMDbID, element.Value("uniqueid"))
}
