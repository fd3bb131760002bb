package tagwrite

import (
	"cmp"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
)

// naming is what taggers call a field of sound or video.
type naming struct {
	// meanings are those of the tags that hold it, under whatever name.
	meanings []av.Field
	// vorbis also serves wherever a format lets a tagger choose the name, unless free differs.
	vorbis, free, id3, mp4, matroska string
}

func (n naming) freeName() string { return cmp.Or(n.free, n.vorbis) }

// namingOf is zero for a field that such a file has no place for.
func namingOf(field Field, isVideo bool) naming {
	is := func(meanings ...av.Field) []av.Field { return meanings }
	switch {
	case isVideo && field == Series:
		return naming{meanings: is(av.Show, av.Series), vorbis: "SHOW", mp4: "tvsh"}
	case isVideo && field == Season:
		return naming{meanings: is(av.Season), vorbis: "SEASON_NUMBER", mp4: "tvsn"}
	case isVideo && field == Position:
		return naming{meanings: is(av.Episode), vorbis: "EPISODE_SORT", mp4: "tves"}
	}
	switch field {
	case Title:
		return naming{meanings: is(av.Title), vorbis: "TITLE", id3: "TIT2", mp4: "\xa9nam"}
	case Album:
		return naming{meanings: is(av.Album), vorbis: "ALBUM", id3: "TALB", mp4: "\xa9alb"}
	case Year:
		return naming{meanings: is(av.Date), vorbis: "DATE", id3: "TDRC", mp4: "\xa9day", matroska: "DATE_RELEASED"}
	case Genre:
		return naming{meanings: is(av.Genre), vorbis: "GENRE", id3: "TCON", mp4: "\xa9gen"}
	case Description:
		return naming{meanings: is(av.Description, av.LongDescription), vorbis: "DESCRIPTION", mp4: "desc"}
	case Publisher:
		return naming{meanings: is(av.Publisher), vorbis: "PUBLISHER", id3: "TPUB"}
	case Series:
		return naming{meanings: is(av.Series, av.Show), vorbis: "SERIES"}
	case SeriesPosition:
		return naming{meanings: is(av.SeriesPart), vorbis: "SERIES-PART"}
	case Position:
		return naming{meanings: is(av.Track), vorbis: "TRACKNUMBER", id3: "TRCK", mp4: "trkn"}
	case Disc:
		return naming{meanings: is(av.Disc), vorbis: "DISCNUMBER", id3: "TPOS", mp4: "disk"}
	case Field(format.Artist):
		return naming{meanings: is(av.Artist, av.Artists), vorbis: "ARTIST", id3: "TPE1", mp4: "\xa9ART"}
	case Field(format.AlbumArtist):
		return naming{meanings: is(av.AlbumArtist, av.AlbumArtists), vorbis: "ALBUMARTIST", id3: "TPE2", mp4: "aART"}
	case Field(format.Composer):
		return naming{meanings: is(av.Composer), vorbis: "COMPOSER", id3: "TCOM", mp4: "\xa9wrt"}
	case Field(format.Author):
		return naming{meanings: is(av.Author), vorbis: "AUTHOR"}
	case Field(format.Narrator):
		return naming{meanings: is(av.Narrator), vorbis: "NARRATOR"}
	case Field(format.Director):
		return naming{meanings: is(av.Director), vorbis: "DIRECTOR"}
	case Field(format.ISRC):
		return naming{meanings: is(av.ISRC), vorbis: "ISRC", id3: "TSRC"}
	case Field(format.MusicBrainzRecordingID):
		return naming{meanings: is(av.RecordingID), vorbis: "MUSICBRAINZ_TRACKID", free: "MusicBrainz Track Id", id3: "UFID"}
	case Field(format.MusicBrainzReleaseID):
		return naming{meanings: is(av.ReleaseID), vorbis: "MUSICBRAINZ_ALBUMID", free: "MusicBrainz Album Id"}
	case Field(format.MusicBrainzReleaseGroup):
		return naming{meanings: is(av.ReleaseGroupID), vorbis: "MUSICBRAINZ_RELEASEGROUPID", free: "MusicBrainz Release Group Id"}
	case Field(format.ISBN), Field(format.ASIN), Field(format.IMDbID), Field(format.TMDBID), Field(format.TVDBID), Field(format.WikidataID):
		name := strings.ToUpper(strings.TrimSuffix(string(field), "_id"))
		return naming{meanings: is(av.FieldNamed(name)), vorbis: name}
	}
	return naming{}
}

// tag is one entry in a list of them, whether or not Alcove knows what it means.
type tag struct {
	name    string
	meaning av.Field
	// raw is the entry as stored.
	raw []byte
}

// dialect is how one format spells tags.
type dialect interface {
	// name is that of a new tag.
	name(naming) string
	// spell returns the tags that hold values under like's name, or none if it cannot hold them. like has no raw if it is new.
	spell(like tag, values []string) []tag
}

// tagList is the tags of a sound or video file, in the order in which they are stored.
type tagList struct {
	tags    []tag
	isVideo bool
}

// edited gives new values to the tags that hold an edited field, in their place
// and under their names, since another program may look for just those. The usual name is added if it is absent.
func (l tagList) edited(edit Edit, d dialect) []tag {
	tags := l.tags
	for _, field := range edit.fields() {
		names := namingOf(field, l.isVideo)
		if names.meanings == nil {
			continue
		}
		var next []tag
		spelled := map[string]bool{}
		respell := func(like tag) {
			if name := strings.ToUpper(like.name); !spelled[name] && len(edit[field]) > 0 {
				spelled[name], next = true, append(next, d.spell(like, edit[field])...)
			}
		}
		for _, old := range tags {
			if slices.Contains(names.meanings, old.meaning) {
				respell(old)
			} else {
				next = append(next, old)
			}
		}
		respell(tag{name: d.name(names), meaning: names.meanings[0]})
		tags = next
	}
	return tags
}

// inventory lists the tags that hold no edited field.
func (l tagList) inventory(edit Edit, list *inventory) {
	var edited []av.Field
	for field := range edit {
		edited = append(edited, namingOf(field, l.isVideo).meanings...)
	}
	for _, t := range l.tags {
		if !slices.Contains(edited, t.meaning) {
			list.bytes([]byte(t.name))
			list.bytes(t.raw)
		}
	}
}

// withTotal keeps the "/12" of a track or disc number that was "3/12".
func withTotal(meaning av.Field, values []string, old string) []string {
	if _, total, found := strings.Cut(old, "/"); found && (meaning == av.Track || meaning == av.Disc) {
		if total = av.Line(total); total != "" && strings.Trim(total, "0123456789") == "" {
			return []string{values[0] + "/" + total}
		}
	}
	return values
}

// joined is a list where a format has room for one text.
func joined(values []string) string { return strings.Join(values, "; ") }
