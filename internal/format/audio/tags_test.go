package audio

import (
	"bytes"
	"compress/zlib"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av/avtest"
)

func credits(role format.Role, names ...string) (list []format.Credit) {
	for _, name := range names {
		list = append(list, format.Credit{Role: role, Name: name})
	}
	return list
}

func deflated(text string) string {
	var packed bytes.Buffer
	packer := zlib.NewWriter(&packed)
	_, _ = packer.Write([]byte(text))
	_ = packer.Close()
	return packed.String()
}

func mp3With(version, flags byte, frames ...string) string {
	return id3Tag(version, flags, frames...) + mp3Frames(3)
}

func flacWith(entries ...string) string { return flacFile(flacBlock(4, comments(entries...))) }

const recordingID = "0a1b2c3d-0000-4000-8000-123456789abc"

// taggings pairs files with their facts, leaving out container, streams and duration.
var taggings = map[string]struct {
	file string
	want format.Facts
}{
	"ID3v1 in Windows-1251, where the artist settles the title": {
		mp3Frames(6) + id3v1("\xdf", "\xc7\xe5\xec\xf4\xe8\xf0\xe0", 17, 17),
		format.Facts{Title: "Я", Credits: credits(format.Artist, "Земфира"), Year: 1999, Position: new(17.0), Genres: []string{"Rock"}},
	},
	"ID3v2.2": {
		mp3With(2, 0, frame2("TT2", "\x00Caf\xe9"), frame2("TCO", "\x00(17)(8)Rock"), frame2("TCP", "\x001"), frame2("PIC", "\x00JPG\x03\x00data")),
		format.Facts{Title: "Café", Genres: []string{"Rock", "Jazz"}, Compilation: true, HasCover: true},
	},
	"ID3v2.3, unsynchronised, with an extended header": {
		mp3With(3, 0xc0, avtest.BE(4, 6)+avtest.Zeros(6), unsynchronised(frame3("TIT2", "\x01\xff\xfe"+avtest.Wide("ÿ夜"))+frame3("TPOS", "\x002/3"))),
		format.Facts{Title: "ÿ夜", Disc: 2},
	},
	"ID3v2.4 frames that are unsynchronised, compressed and encrypted": {
		mp3With(4, 0, frame4("TIT2", 0x03, syncsafe(9)+unsynchronised("\x01\xff\xfe"+avtest.Wide("Hi"))),
			frame4("TALB", 0x09, syncsafe(6)+deflated("\x03Tides")), frame4("TPE1", 0x04, "\x03\x03secret")),
		format.Facts{Title: "Hi", Album: "Tides"},
	},
	"ID3v2.4 with the plain lengths that iTunes wrote": {
		mp3With(4, 0, frame3("TIT2", "\x03"+strings.Repeat("a", 299)), text4("TALB", "Tides")),
		format.Facts{Title: strings.Repeat("a", 299), Album: "Tides"},
	},
	"ID3v2 before APE before Lyrics3 before ID3v1": {
		mp3With(4, 0, text4("TIT2", "First"), text4("TALB", " ")) +
			apeTag(apeItem("Title", 0, "Second"), apeItem("Album", 0, "Tides"), apeItem("REPLAYGAIN_TRACK_GAIN", 0, "+1,5 dB")) +
			"LYRICSBEGINLYR00005La laEAR00009Ada Quill000041LYRICS200" + id3v1("Last", "Ada Q", 0, 255),
		format.Facts{
			Title: "First", Album: "Tides", Lyrics: "La la", Year: 1999, Credits: credits(format.Artist, "Ada Quill"),
			ReplayGain: &format.ReplayGain{TrackGain: new(1.5)},
		},
	},
	"an audiobook in ID3": {
		mp3With(4, 0, text4("TXXX", "NARRATOR\x00Bo Marsh"), text4("MVNM", "Low Tide"), text4("MVIN", "2/5"), text4("TRCK", "4"),
			text4("TXXX", "AUDIBLE_ASIN\x00b00abcdef1"), text4("TLAN", "ger"), text4("COMM", "engiTunNORM\x00"+strings.Repeat(" 0000", 30)),
			frame4("CHAP", 0, "b\x00"+avtest.BE(4, 1500)+avtest.Zeros(12)+text4("TIT2", "Two")), frame4("CHAP", 0, "a\x00"+avtest.Zeros(16))),
		format.Facts{
			Credits: credits(format.Narrator, "Bo Marsh"), Series: "Low Tide", SeriesPosition: new(2.0), Position: new(4.0), Language: "de",
			IDs: map[format.IDType]string{format.ASIN: "B00ABCDEF1"}, Chapters: []format.Chapter{{}, {Title: "Two", StartSeconds: 1.5}},
		},
	},
	"timed lyrics before plain ones, and a recording id": {
		mp3With(4, 0, text4("USLT", "eng\x00La la"), frame4("UFID", 0, "http://musicbrainz.org\x00"+recordingID),
			text4("SYLT", "eng\x02\x01\x00La\x00"+avtest.BE(4, 1230)+" la\x00"+avtest.BE(4, 2000)+"\nDee\x00"+avtest.BE(4, 61_000))),
		format.Facts{Lyrics: "[00:01.23]La la\n[01:01.00]Dee", IDs: map[format.IDType]string{format.MusicBrainzRecordingID: recordingID}},
	},
	"a movement of a symphony is no series": {flacWith("MOVEMENTNAME=Allegro", "MOVEMENT=1"), format.Facts{}},
	"slashes, commas and ampersands stay in names": {
		flacWith("ARTIST=K/DA", "artist=22/7; Earth, Wind & Fire", "Artist=Ada Quill / K/DA"),
		format.Facts{Credits: credits(format.Artist, "K/DA", "22/7", "Earth, Wind & Fire", "Ada Quill")},
	},
	"the list of artists unpacks the phrase": {
		flacWith("ARTIST=Ada Quill feat. Bo Marsh", "ARTISTS=Bo Marsh/Ada Quill"),
		format.Facts{Credits: credits(format.Artist, "Ada Quill", "Bo Marsh")},
	},
	"one artist with a slash, listed twice": {flacWith("ARTIST=K/DA", "ARTISTS=K/DA"), format.Facts{Credits: credits(format.Artist, "K/DA")}},
	"a stale list of artists is ignored": {
		flacWith("ARTIST=Cy Reed", "ARTISTS=Ada Quill", "ARTISTS=Bo Marsh"), format.Facts{Credits: credits(format.Artist, "Cy Reed")},
	},
	"values that are not what their names say": {
		flacWith("TRACKNUMBER=A1", "DATE=0000", "ORIGINALDATE=22/03/1987", "ASIN=9782253164692", "REPLAYGAIN_TRACK_GAIN=NaN", "no equals sign", "", "TITLE=A\tB\n"),
		format.Facts{Year: 1987, Title: "A B"},
	},
	"FLAC's own tags overrule a stray ID3": {
		id3Tag(4, 0, text4("TIT2", "Stray"), text4("TALB", "Tides")) + flacWith("TITLE=Own"), format.Facts{Title: "Own", Album: "Tides"},
	},
	"Opus gain and chapters": {
		opusFile("R128_TRACK_GAIN=-512", "CHAPTER001NAME=One", "CHAPTER001=01:00:02.5", "CHAPTER002NAME=Untimed"),
		format.Facts{ReplayGain: &format.ReplayGain{TrackGain: new(3.0)}, Chapters: []format.Chapter{{Title: "One", StartSeconds: 3602.5}}},
	},
	"an audiobook in MP4": {
		m4aFile("mp4a", avtest.Item("\xa9aut", 1, "Ada Quill"), avtest.Item("rtng", 21, "\x01"), avtest.Item("gnre", 0, avtest.BE(2, 184)),
			avtest.Freeform("SERIES", "Low Tide"), avtest.Freeform("series-part", "Book 1.5"), avtest.Freeform("ISBN", "978-0-00-000000-2")),
		format.Facts{
			Credits: credits(format.Author, "Ada Quill"), ContentRating: "Explicit", Genres: []string{"Audiobook"},
			Series: "Low Tide", SeriesPosition: new(1.5), IDs: map[format.IDType]string{format.ISBN: "9780000000002"},
		},
	},
	"a clean version is not explicit": {m4aFile("mp4a", avtest.Item("rtng", 21, "\x02")), format.Facts{}},
}

func TestTags(t *testing.T) {
	for name, tagging := range taggings {
		t.Run(name, func(t *testing.T) {
			got := reader.MustRead(t, []byte(tagging.file))
			got.Container, got.Streams, got.DurationSeconds = "", nil, 0
			avtest.Equal(t, "facts", got, tagging.want)
			reader.CheckMishaps(t, []byte(tagging.file))
		})
	}
}
