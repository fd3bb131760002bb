package synth

import (
	"fmt"
	"strconv"

	"github.com/alcove-library/alcove/internal/format"
)

// tag is one field under the names that taggers give it. Where ID3 or MP4 has
// no field of its own, the name is that of a user-defined one.
type tag struct {
	vorbis, id3, mp4 string
	values           []string
}

// audioTags lists what facts say, but for the cover, the chapters and, in MP4,
// the fields that hold numbers.
func audioTags(facts format.Facts) []tag {
	var tags []tag
	add := func(vorbis, id3, mp4 string, values ...string) {
		if len(values) > 0 && values[0] != "" {
			tags = append(tags, tag{vorbis, id3, mp4, values})
		}
	}
	custom := func(name string, values ...string) { add(name, name, name, values...) }

	// Audiobooks name their author as the artist, since few players know any other field.
	artists := facts.Names(format.Artist)
	if len(artists) == 0 {
		artists = facts.Names(format.Author)
	}
	add("TITLE", "TIT2", "\xa9nam", facts.Title)
	add("TITLESORT", "TSOT", "sonm", facts.SortTitle)
	add("ARTIST", "TPE1", "\xa9ART", artists...)
	add("ALBUMARTIST", "TPE2", "aART", facts.Names(format.AlbumArtist)...)
	add("COMPOSER", "TCOM", "\xa9wrt", facts.Names(format.Composer)...)
	custom("AUTHOR", facts.Names(format.Author)...)
	add("NARRATOR", "NARRATOR", "\xa9nrt", facts.Names(format.Narrator)...)
	add("ALBUM", "TALB", "\xa9alb", facts.Album)
	add("TRACKNUMBER", "TRCK", "", decimal(facts.Position))
	add("DISCNUMBER", "TPOS", "", nonZero(facts.Disc))
	add("DATE", "TDRC", "\xa9day", nonZero(facts.Year))
	add("GENRE", "TCON", "\xa9gen", facts.Genres...)
	add("DESCRIPTION", "DESCRIPTION", "desc", facts.Description)
	add("LANGUAGE", "TLAN", "LANGUAGE", facts.Language)
	add("PUBLISHER", "TPUB", "\xa9pub", facts.Publisher)
	add("LYRICS", "USLT", "\xa9lyr", facts.Lyrics)
	custom("SERIES", facts.Series)
	custom("SERIES-PART", decimal(facts.SeriesPosition))
	if facts.Compilation {
		add("COMPILATION", "TCMP", "", "1")
	}
	custom("ASIN", facts.IDs[format.ASIN])
	custom("ISBN", facts.IDs[format.ISBN])
	add("ISRC", "TSRC", "ISRC", facts.IDs[format.ISRC])
	add("MUSICBRAINZ_TRACKID", "UFID", "MusicBrainz Track Id", facts.IDs[format.MusicBrainzRecordingID])
	add("MUSICBRAINZ_ALBUMID", "MusicBrainz Album Id", "MusicBrainz Album Id", facts.IDs[format.MusicBrainzReleaseID])
	add("MUSICBRAINZ_RELEASEGROUPID", "MusicBrainz Release Group Id", "MusicBrainz Release Group Id",
		facts.IDs[format.MusicBrainzReleaseGroup])
	if gain := facts.ReplayGain; gain != nil {
		custom("REPLAYGAIN_TRACK_GAIN", decibels(gain.TrackGain))
		custom("REPLAYGAIN_TRACK_PEAK", decimal(gain.TrackPeak))
		custom("REPLAYGAIN_ALBUM_GAIN", decibels(gain.AlbumGain))
		custom("REPLAYGAIN_ALBUM_PEAK", decimal(gain.AlbumPeak))
	}
	return tags
}

func decimal(value *float64) string {
	if value == nil {
		return ""
	}
	return strconv.FormatFloat(*value, 'f', -1, 64)
}

func decibels(value *float64) string {
	if value == nil {
		return ""
	}
	return fmt.Sprintf("%+.2f dB", *value)
}

func nonZero(value int) string {
	if value == 0 {
		return ""
	}
	return strconv.Itoa(value)
}

func milliseconds(seconds float64) int { return int(seconds*1000 + 0.5) }
