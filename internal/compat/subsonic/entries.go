package subsonic

import (
	"cmp"
	"math"
	"path"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/feature/music"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/platform/db"
)

type named struct {
	ID   string `json:"id,omitempty" xml:"id,attr,omitempty"`
	Name string `json:"name" xml:"name,attr"`
}

type marks struct {
	Starred    string `json:"starred,omitempty" xml:"starred,attr,omitempty"`
	UserRating int    `json:"userRating,omitempty" xml:"userRating,attr,omitempty"`
	PlayCount  int    `json:"playCount,omitempty" xml:"playCount,attr,omitempty"`
	Played     string `json:"played,omitempty" xml:"played,attr,omitempty"`
}

// credited is what albums and songs say alike of who made them, and of what sort they are.
type credited struct {
	Artist        string  `json:"artist,omitempty" xml:"artist,attr,omitempty"`
	ArtistID      string  `json:"artistId,omitempty" xml:"artistId,attr,omitempty"`
	DisplayArtist string  `json:"displayArtist,omitempty" xml:"displayArtist,attr,omitempty"`
	CoverArt      string  `json:"coverArt,omitempty" xml:"coverArt,attr,omitempty"`
	Year          int     `json:"year,omitempty" xml:"year,attr,omitempty"`
	Genre         string  `json:"genre,omitempty" xml:"genre,attr,omitempty"`
	Created       string  `json:"created,omitempty" xml:"created,attr,omitempty"`
	Artists       []named `json:"artists,omitzero" xml:"artists"`
	Genres        []named `json:"genres,omitzero" xml:"genres"`
}

type artist struct {
	named
	CoverArt   string `json:"coverArt,omitempty" xml:"coverArt,attr,omitempty"`
	AlbumCount int    `json:"albumCount,omitempty" xml:"albumCount,attr,omitempty"`
	marks
	Albums []album `json:"album,omitzero" xml:"album"`
}

type album struct {
	named
	Version   string `json:"version,omitempty" xml:"version,attr,omitempty"`
	SongCount int    `json:"songCount" xml:"songCount,attr"`
	Duration  int    `json:"duration" xml:"duration,attr"`
	credited
	marks
	Songs []child `json:"song,omitzero" xml:"song"`
}

// child is a song, or anything that can be opened as a folder.
type child struct {
	ID        string `json:"id" xml:"id,attr"`
	Parent    string `json:"parent,omitempty" xml:"parent,attr,omitempty"`
	IsDir     bool   `json:"isDir" xml:"isDir,attr"`
	Title     string `json:"title" xml:"title,attr"`
	Album     string `json:"album,omitempty" xml:"album,attr,omitempty"`
	AlbumID   string `json:"albumId,omitempty" xml:"albumId,attr,omitempty"`
	MediaType string `json:"mediaType,omitempty" xml:"mediaType,attr,omitempty"`
	Duration  int    `json:"duration,omitempty" xml:"duration,attr,omitempty"`
	credited
	marks

	Type               string      `json:"type,omitempty" xml:"type,attr,omitempty"`
	Track              int         `json:"track,omitempty" xml:"track,attr,omitempty"`
	DiscNumber         int         `json:"discNumber,omitempty" xml:"discNumber,attr,omitempty"`
	Path               string      `json:"path,omitempty" xml:"path,attr,omitempty"`
	Suffix             string      `json:"suffix,omitempty" xml:"suffix,attr,omitempty"`
	ContentType        string      `json:"contentType,omitempty" xml:"contentType,attr,omitempty"`
	Size               int64       `json:"size,omitempty" xml:"size,attr,omitempty"`
	BitRate            int         `json:"bitRate,omitempty" xml:"bitRate,attr,omitempty"`
	BitDepth           int         `json:"bitDepth,omitempty" xml:"bitDepth,attr,omitempty"`
	SamplingRate       int         `json:"samplingRate,omitempty" xml:"samplingRate,attr,omitempty"`
	ChannelCount       int         `json:"channelCount,omitempty" xml:"channelCount,attr,omitempty"`
	DisplayAlbumArtist string      `json:"displayAlbumArtist,omitempty" xml:"displayAlbumArtist,attr,omitempty"`
	AlbumArtists       []named     `json:"albumArtists,omitzero" xml:"albumArtists"`
	ReplayGain         *replayGain `json:"replayGain,omitempty" xml:"replayGain"`
	// BookmarkPosition is in milliseconds, as DSub reads it, though the OpenAPI description says seconds.
	BookmarkPosition *int64 `json:"bookmarkPosition,omitempty" xml:"bookmarkPosition,attr,omitempty"`
}

type replayGain struct {
	TrackGain *float64 `json:"trackGain,omitempty" xml:"trackGain,attr,omitempty"`
	TrackPeak *float64 `json:"trackPeak,omitempty" xml:"trackPeak,attr,omitempty"`
	AlbumGain *float64 `json:"albumGain,omitempty" xml:"albumGain,attr,omitempty"`
	AlbumPeak *float64 `json:"albumPeak,omitempty" xml:"albumPeak,attr,omitempty"`
}

// each never returns nil, so that an empty list is still a list.
func each[From, To any](all []From, convert func(From) To) []To {
	converted := make([]To, len(all))
	for i, one := range all {
		converted[i] = convert(one)
	}
	return converted
}

func idText(id db.ID) string {
	if id.IsZero() {
		return ""
	}
	return id.String()
}

func timeText(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return db.FormatTime(at)
}

func wholeSeconds(seconds float64) int   { return int(math.Round(seconds)) }
func milliseconds(seconds float64) int64 { return int64(math.Round(seconds * 1000)) }

func marksOf(m music.Marks) marks {
	return marks{timeText(m.LikedAt), m.Rating, m.Plays, timeText(m.PlayedAt)}
}

func nameOf(c music.Credit) named { return named{c.ID.String(), c.Name} }

func credit(creators []string, artists []music.Credit, genres []string, cover db.ID, year int, added time.Time) credited {
	c := credited{
		Artist: strings.Join(creators, ", "), CoverArt: idText(cover), Year: year, Genre: cmp.Or(genres...), Created: timeText(added),
		Artists: each(artists, nameOf), Genres: each(genres, func(name string) named { return named{Name: name} }),
	}
	if c.DisplayArtist = c.Artist; len(artists) > 0 {
		c.ArtistID = c.Artists[0].ID
	}
	return c
}

func artistOf(a music.Artist) artist {
	return artist{named: nameOf(a.Credit), CoverArt: idText(a.ArtworkID), AlbumCount: a.Albums, marks: marksOf(a.Marks)}
}

func albumOf(a music.Album) album {
	return album{
		named: named{a.ID.String(), a.Title}, Version: a.Edition, SongCount: a.Songs, Duration: wholeSeconds(a.Seconds),
		credited: credit(a.Creators, a.Artists, a.Genres, a.ArtworkID, a.Year, a.AddedAt), marks: marksOf(a.Marks),
	}
}

func albumAsFolder(a music.Album) child {
	full := albumOf(a)
	return child{
		ID: full.ID, Parent: full.ArtistID, IsDir: true, Title: a.Title, Album: a.Title, AlbumID: full.ID, MediaType: "album",
		Duration: full.Duration, credited: full.credited, marks: full.marks,
	}
}

// albumsFor is albums in the form that the call has.
func albumsFor(r *request, albums []music.Album) any {
	if r.byTags() {
		return each(albums, albumOf)
	}
	return each(albums, albumAsFolder)
}

func kilobitsOf(f music.File) int {
	if f.Seconds == 0 {
		return 0
	}
	return int(float64(f.Bytes) * 8 / 1000 / f.Seconds)
}

func songOf(s music.Song) child {
	sound, _ := format.FirstStream(s.File.Streams, format.AudioStream)
	c := child{
		ID: s.ID.String(), Parent: s.AlbumID.String(), Title: s.Title, Album: s.Album, MediaType: "song", Duration: wholeSeconds(s.Seconds),
		credited: credit(s.Creators, s.Artists, s.Genres, s.ArtworkID, s.Year, s.AddedAt), marks: marksOf(s.Marks),
		Type: "music", Track: s.Number, DiscNumber: s.Disc, Path: s.File.Path, Suffix: mediafile.Extension(s.File.Path),
		ContentType: mediafile.MIMEType(s.File.Container), Size: s.File.Bytes, BitRate: kilobitsOf(s.File),
		BitDepth: sound.BitDepth, SamplingRate: sound.SampleRate, ChannelCount: sound.Channels,
		DisplayAlbumArtist: strings.Join(s.AlbumCreators, ", "), AlbumArtists: each(s.AlbumArtists, nameOf), ReplayGain: (*replayGain)(s.File.ReplayGain),
	}
	if c.AlbumID = c.Parent; s.Audiobook {
		c.Type = "audiobook"
	}
	if s.File.Shared { // it is sent as a FLAC of its own, whose size is not known beforehand
		c.Path, c.Suffix, c.ContentType, c.Size = path.Join(path.Dir(c.Path), cutName(s)), "flac", "audio/flac", 0
	}
	return c
}

type songList struct {
	Songs []child `json:"song" xml:"song"`
}

func listing(name string, songs []music.Song, err error) (*answer, error) {
	return answering(name, songList{each(songs, songOf)}, err)
}
