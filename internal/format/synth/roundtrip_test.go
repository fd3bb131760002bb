package synth_test

import (
	"bytes"
	"cmp"
	"image/color"
	"io"
	"reflect"
	"slices"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/audio"
	"github.com/alcove-library/alcove/internal/format/comic"
	"github.com/alcove-library/alcove/internal/format/ebook"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/format/video"
)

func TestReadersGiveBackTheFacts(t *testing.T) {
	cover := synth.JPEG(40, 60, color.White)
	chapters := []format.Chapter{{Title: "Début"}, {Title: "End", StartSeconds: 1.5}}
	track := format.Facts{
		Title: "Éclair & 雨", SortTitle: "Eclair", Album: "Маяк", Position: new(7.0), Disc: 2, Year: 2019, Compilation: true,
		Genres: []string{"Folk", "Jazz"}, Lyrics: "One line\nAnother", Publisher: "Label",
		Credits: []format.Credit{
			{Role: format.Artist, Name: "Ann One"}, {Role: format.Artist, Name: "Bo Two"},
			{Role: format.AlbumArtist, Name: "Various Artists"}, {Role: format.Composer, Name: "Cy Three"},
		},
		IDs: map[format.IDType]string{
			format.ISRC:                    "XXA011900001",
			format.MusicBrainzRecordingID:  "11111111-1111-4111-8111-111111111111",
			format.MusicBrainzReleaseID:    "22222222-2222-4222-8222-222222222222",
			format.MusicBrainzReleaseGroup: "33333333-3333-4333-8333-333333333333",
		},
		ReplayGain: &format.ReplayGain{TrackGain: new(-6.5), TrackPeak: new(0.5)},
	}
	part := format.Facts{
		Title: "Part 2", Album: "A Tale", Position: new(2.0), Series: "Tales", SeriesPosition: new(1.5), Language: "en",
		Description: "What happens.", Chapters: chapters, IDs: map[format.IDType]string{format.ASIN: "B000000001"},
		Credits: []format.Credit{
			{Role: format.Artist, Name: "Ann One"}, {Role: format.Author, Name: "Ann One"}, {Role: format.Narrator, Name: "Bo Two"},
		},
	}
	episode := format.Facts{
		Title: "Pilot", Series: "A Show", Season: new(2), Position: new(3.0), Year: 2020, ContentRating: "TV-14",
		Description: "What happens.", Genres: []string{"Drama", "Crime"}, Chapters: chapters,
		Credits: []format.Credit{
			{Role: format.Director, Name: "Ann O'Ne"}, {Role: format.Screenwriter, Name: "Bo Two"}, {Role: format.CastMember, Name: "Cy Three"},
		},
	}
	book := format.Facts{
		Title: "Salt & Rope", Series: "Tales", Position: new(1.5), Year: 2001, Language: "fr", Publisher: "House",
		Description: "What happens.", Genres: []string{"Fantasy", "Humour"}, RightToLeft: true,
		IDs:     map[format.IDType]string{format.ISBN: "9780000000002"},
		Credits: []format.Credit{{Role: format.Author, Name: "Ann One"}, {Role: format.Author, Name: "Bo Two"}, {Role: format.Illustrator, Name: "Cy Three"}},
	}
	sound := synth.Tone(3, 440)
	for name, test := range map[string]struct {
		want format.Facts
		file []byte
		read func(io.ReaderAt, int64) (format.Facts, error)
	}{
		"mp3 track":  {track, synth.MP3(track, cover, 3), audio.Read},
		"flac track": {track, synth.FLAC(track, cover, sound), audio.Read},
		"m4a track":  {track, synth.MP4(track, cover, synth.Movie{Sound: sound}), audio.Read},
		"mp3 part":   {part, synth.MP3(part, cover, 3), audio.Read},
		"flac part":  {part, synth.FLAC(part, cover, sound), audio.Read},
		"m4b part":   {part, synth.MP4(part, cover, synth.Movie{Sound: sound}), audio.Read},
		"episode":    {episode, synth.MP4(episode, cover, synth.Still(synth.Plain(32, 18, color.Black), 3)), video.Read},
		"epub":       {book, synth.EPUB(book, cover, nil), ebook.Read},
		"cbz":        {book, synth.CBZ(book, [][]byte{cover}), comic.Read},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := test.read(bytes.NewReader(test.file), int64(len(test.file)))
			if err != nil {
				t.Fatal(err)
			}
			want := test.want
			want.HasCover = true
			// A file keeps the order of people within a role, but not that of the roles.
			for _, credits := range [][]format.Credit{got.Credits, want.Credits} {
				slices.SortStableFunc(credits, func(a, b format.Credit) int { return cmp.Compare(a.Role, b.Role) })
			}
			for field, value := range reflect.ValueOf(want).Fields() {
				if read := reflect.ValueOf(got).FieldByIndex(field.Index); !value.IsZero() && !reflect.DeepEqual(read.Interface(), value.Interface()) {
					t.Errorf("%s is %v, want %v", field.Name, reflect.Indirect(read), reflect.Indirect(value))
				}
			}
		})
	}
}
