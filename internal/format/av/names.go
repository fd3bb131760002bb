package av

// Field is the meaning of a tag, whatever its container calls it.
type Field uint8

// The tags that Alcove reads.
const (
	Ignored Field = iota
	Title
	SortTitle
	OriginalTitle
	Album
	Compilation
	Track
	Disc
	Date
	OriginalDate
	Genre
	Language
	Publisher
	LongDescription
	Description
	Comment
	Lyrics
	TimedLyrics

	Artist
	// Artists lists one by one the names that Artist gives as a phrase.
	Artists
	AlbumArtist
	AlbumArtists
	Composer
	Author
	Narrator
	Director
	Screenwriter
	Producer
	Cast

	Series
	SeriesPart
	Movement
	MovementNumber
	Show
	Season
	Episode
	MediaKind

	Rating
	// StoreRating is Apple's form of Rating: "mpaa|PG-13|300|".
	StoreRating
	// StoreCredits is Apple's property list of a film's cast and crew.
	StoreCredits
	Advisory

	TrackGain
	TrackPeak
	AlbumGain
	AlbumPeak
	OpusTrackGain
	OpusAlbumGain

	ASIN
	ISBN
	ISRC
	RecordingID
	ReleaseID
	ReleaseGroupID
	IMDbID
	TMDBID
	TVDBID
	WikidataID

	fieldCount
)

// FieldNamed gives the meaning of a free-form tag name, ignoring case and
// punctuation: "MusicBrainz Album Id" and "MUSICBRAINZ_ALBUMID" are one name.
func FieldNamed[Name string | []byte](name Name) Field {
	var buffer [32]byte
	key := buffer[:0]
	for i := range len(name) {
		c := name[i]
		if c >= 'A' && c <= 'Z' {
			c += 'a' - 'A'
		}
		if (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c >= 0x80 {
			if len(key) == len(buffer) {
				return Ignored
			}
			key = append(key, c)
		}
	}
	return fieldOfKey(key)
}

func fieldOfKey(key []byte) Field {
	switch string(key) {
	case "title":
		return Title
	case "titlesort", "titlesortorder", "sortname", "sortwith":
		return SortTitle
	case "originaltitle":
		return OriginalTitle
	case "album", "albumtitle":
		return Album
	case "compilation", "iscompilation", "itunescompilation", "tcmp":
		return Compilation
	case "track", "tracknumber":
		return Track
	case "disc", "discnumber", "partofset":
		return Disc
	case "date", "year", "datereleased", "daterelease":
		return Date
	case "originaldate", "originalyear", "originalreleaseyear", "releasedate", "daterecorded":
		return OriginalDate
	case "genre":
		return Genre
	case "language":
		return Language
	case "publisher", "label", "organization":
		return Publisher
	case "synopsis", "summary", "longdescription":
		return LongDescription
	case "description", "subtitledescription":
		return Description
	case "comment":
		return Comment
	case "lyrics", "unsyncedlyrics", "uslt":
		return Lyrics
	case "syncedlyrics":
		return TimedLyrics
	case "artist":
		return Artist
	case "artists":
		return Artists
	case "albumartist":
		return AlbumArtist
	case "albumartists":
		return AlbumArtists
	case "composer":
		return Composer
	case "author":
		return Author
	case "narrator", "narratedby", "reader":
		return Narrator
	case "director":
		return Director
	case "writtenby", "screenplayby", "screenwriter":
		return Screenwriter
	case "producer":
		return Producer
	case "actor", "cast":
		return Cast
	case "series":
		return Series
	case "seriespart", "seriesindex", "seriessequence", "seriesposition":
		return SeriesPart
	case "movementname":
		return Movement
	case "movement":
		return MovementNumber
	case "show", "tvshow":
		return Show
	case "season", "seasonnumber":
		return Season
	case "episode", "episodenumber", "episodesort":
		return Episode
	case "mediatype", "itunesmediatype":
		return MediaKind
	case "lawrating", "parentalrating", "contentrating":
		return Rating
	case "itunextc":
		return StoreRating
	case "itunmovi":
		return StoreCredits
	case "itunesadvisory", "explicit":
		return Advisory
	case "replaygaintrackgain":
		return TrackGain
	case "replaygaintrackpeak":
		return TrackPeak
	case "replaygainalbumgain":
		return AlbumGain
	case "replaygainalbumpeak":
		return AlbumPeak
	case "r128trackgain":
		return OpusTrackGain
	case "r128albumgain":
		return OpusAlbumGain
	case "asin", "audibleasin":
		return ASIN
	case "isbn":
		return ISBN
	case "isrc":
		return ISRC
	case "musicbrainztrackid":
		return RecordingID
	case "musicbrainzalbumid":
		return ReleaseID
	case "musicbrainzreleasegroupid":
		return ReleaseGroupID
	case "imdb", "imdbid":
		return IMDbID
	case "tmdb", "tmdbid":
		return TMDBID
	case "tvdb", "tvdb2", "tvdbid":
		return TVDBID
	case "wikidata", "wikidataid":
		return WikidataID
	}
	return Ignored
}
