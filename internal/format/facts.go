// Package format holds what every file reader has in common: the facts a
// reader returns, the limits it keeps to, and the ways it can fail.
//
// Readers live in the sub-packages. They take bytes and return facts; none
// touches the database or changes a file.
package format

// Facts is what one file, or one sidecar, says about itself. A zero field means
// that the file is silent. Text is valid UTF-8, trimmed, and free of markup.
type Facts struct {
	// Container is the format found in the bytes, named by its usual extension
	// ("mp3", "mkv", "epub"), whatever the file is called.
	Container string

	Title         string
	SortTitle     string
	OriginalTitle string
	Description   string
	Tagline       string

	Album       string
	Compilation bool
	// Series is the show, book series or comic series that the file belongs to.
	Series string
	// Position is the track, episode or issue number, or the place in Series.
	Position *float64
	Season   *int
	Volume   *float64
	Disc     int
	// SeriesPosition is an audiobook's place in Series; its Position is its part.
	SeriesPosition *float64

	Year int
	// Language is a lower-case primary subtag, two letters where there is one.
	Language      string
	Publisher     string
	ContentRating string
	Genres        []string
	// Credits keeps the order in which the file names its people.
	Credits []Credit
	IDs     map[IDType]string

	DurationSeconds float64
	Chapters        []Chapter
	Streams         []Stream
	ReplayGain      *ReplayGain
	// Lyrics is plain text, or LRC where the file times its lines.
	Lyrics string
	// Width and Height are pixels as displayed, after rotation.
	Width, Height int

	Pages       int
	RightToLeft bool

	HasCover bool
}

// Names returns the people credited in role, in file order.
func (f *Facts) Names(role Role) []string {
	var names []string
	for _, credit := range f.Credits {
		if credit.Role == role {
			names = append(names, credit.Name)
		}
	}
	return names
}

// HasVideo reports whether the file holds moving pictures. A cover is not a stream.
func (f *Facts) HasVideo() bool {
	for _, stream := range f.Streams {
		if stream.Kind == VideoStream {
			return true
		}
	}
	return false
}

// Credit names one person or group and what they did.
type Credit struct {
	Role Role
	Name string
}

// Role is what a person did for a title. The values double as metadata field keys.
type Role string

// The roles that files can name. A comic's writer is its Author.
const (
	Author       Role = "author"
	Narrator     Role = "narrator"
	Translator   Role = "translator"
	Illustrator  Role = "illustrator"
	Artist       Role = "artist"
	AlbumArtist  Role = "album_artist"
	Composer     Role = "composer"
	Director     Role = "director"
	Screenwriter Role = "screenwriter"
	Producer     Role = "producer"
	CastMember   Role = "cast_member"
)

// IDType names an outside catalogue whose identifier a file carries.
type IDType string

// The identifiers that files can carry. An ISBN is stored without hyphens.
const (
	ISBN                    IDType = "isbn"
	ASIN                    IDType = "asin"
	GoodreadsID             IDType = "goodreads_id"
	IMDbID                  IDType = "imdb_id"
	TMDBID                  IDType = "tmdb_id"
	TVDBID                  IDType = "tvdb_id"
	YouTubeID               IDType = "youtube_id"
	YouTubeChannelID        IDType = "youtube_channel_id"
	ComicVineID             IDType = "comic_vine_id"
	ISRC                    IDType = "isrc"
	MusicBrainzRecordingID  IDType = "musicbrainz_recording_id"
	MusicBrainzReleaseID    IDType = "musicbrainz_release_id"
	MusicBrainzReleaseGroup IDType = "musicbrainz_release_group_id"
	WikidataID              IDType = "wikidata_id"
)

// The identifiers that only providers give.
const (
	OpenLibraryID IDType = "open_library_id" // of a work, not an edition
	AppleID       IDType = "apple_id"
	TVmazeID      IDType = "tvmaze_id"
)

// Chapter is a named point in a recording.
type Chapter struct {
	Title        string
	StartSeconds float64
}

// StreamKind says what a Stream carries.
type StreamKind string

// The kinds of stream that matter to playback.
const (
	VideoStream    StreamKind = "video"
	AudioStream    StreamKind = "audio"
	SubtitleStream StreamKind = "subtitle"
)

// Stream is one track of an audio or video file. It is stored and served as JSON.
type Stream struct {
	// Index counts every stream of the file from zero, as ffmpeg does.
	Index int        `json:"index"`
	Kind  StreamKind `json:"kind" enum:"video,audio,subtitle"`
	// Codec uses ffmpeg's names: "h264", "aac", "subrip".
	Codec      string `json:"codec"`
	Language   string `json:"language,omitempty"`
	Title      string `json:"title,omitempty"`
	Default    bool   `json:"default,omitempty"`
	Forced     bool   `json:"forced,omitempty"`
	Commentary bool   `json:"commentary,omitempty"`
	Channels   int    `json:"channels,omitempty"`
	SampleRate int    `json:"sample_rate,omitempty"`
	BitDepth   int    `json:"bit_depth,omitempty"`
	// HDR is "hdr10", "hlg" or "dolby_vision"; empty for ordinary video.
	HDR                string `json:"hdr,omitempty"`
	DolbyVisionProfile int    `json:"dolby_vision_profile,omitempty"`
}

// DolbyVisionOnly reports whether a picture has no base layer for other screens.
func (s Stream) DolbyVisionOnly() bool { return s.DolbyVisionProfile == 5 }

// FirstStream returns the first stream of a kind.
func FirstStream(streams []Stream, kind StreamKind) (Stream, bool) {
	for _, stream := range streams {
		if stream.Kind == kind {
			return stream, true
		}
	}
	return Stream{}, false
}

// MainSound returns the track that plays unless another is chosen.
func MainSound(streams []Stream) (best Stream, found bool) {
	bestRank := -1
	for _, stream := range streams {
		rank := 0
		if !stream.Commentary {
			rank += 2
		}
		if stream.Default {
			rank++
		}
		if stream.Kind == AudioStream && rank > bestRank {
			best, bestRank = stream, rank
		}
	}
	return best, bestRank >= 0
}

// ReplayGain holds loudness corrections in decibels, and peaks where 1 is full scale.
type ReplayGain struct {
	TrackGain *float64 `json:"track_gain,omitempty"`
	TrackPeak *float64 `json:"track_peak,omitempty"`
	AlbumGain *float64 `json:"album_gain,omitempty"`
	AlbumPeak *float64 `json:"album_peak,omitempty"`
}
