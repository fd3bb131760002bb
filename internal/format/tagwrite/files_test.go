package tagwrite_test

import (
	"archive/zip"
	"bytes"
	"image/color"
	"io"
	"os"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av/avtest"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/format/tagwrite"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

const (
	artist      = tagwrite.Field(format.Artist)
	author      = tagwrite.Field(format.Author)
	narrator    = tagwrite.Field(format.Narrator)
	director    = tagwrite.Field(format.Director)
	illustrator = tagwrite.Field(format.Illustrator)
	isbn        = tagwrite.Field(format.ISBN)
	wikidata    = tagwrite.Field(format.WikidataID)
)

var picture = synth.JPEG(8, 8, color.White)

// synthetic returns invented files, by extension.
func synthetic() map[string][]byte {
	facts := format.Facts{
		Title: "Ebb", Album: "Tides", Series: "Shores", Position: new(3.0), SeriesPosition: new(2.0), Year: 2011, Genres: []string{"Folk"},
		Description: "Water goes out.", Publisher: "Quay", Language: "en", Lyrics: "La la", IDs: map[format.IDType]string{format.ISBN: "9780306406157"},
		Chapters: []format.Chapter{{Title: "One"}, {Title: "Two", StartSeconds: 0.1}},
		Credits:  []format.Credit{{Role: format.Artist, Name: "Ada Marsh"}, {Role: format.Author, Name: "Ben Reed"}, {Role: format.Translator, Name: "Cy Dunn"}},
	}
	sound := synth.Tone(0.2, 440)
	return map[string][]byte{
		"mp3":  synth.MP3(facts, picture, 0.2),
		"flac": synth.FLAC(facts, picture, sound),
		"m4a":  synth.MP4(facts, picture, synth.Movie{Sound: sound}),
		"mp4":  synth.MP4(facts, picture, synth.Still(synth.Plain(16, 16, color.Black), 0.2)),
		"epub": synth.EPUB(facts, picture, []synth.Chapter{{Title: "One", Paragraphs: []string{"Water."}}}),
		"cbz":  synth.CBZ(facts, [][]byte{picture, picture}),
	}
}

// encoded returns what ffmpeg makes of the formats that synth does not write, and of other layouts. One run makes them all.
func encoded(t testing.TB) map[string][]byte {
	if encodedOnce == nil {
		encodedOnce = encode(t)
	}
	return encodedOnce
}

var encodedOnce map[string][]byte

func encode(t testing.TB) map[string][]byte {
	const tags = " -metadata title=Ebb -metadata artist=Ada -metadata track=3/12 -metadata MOOD=calm -fflags +bitexact "
	const film = " -map 0 -map 1 -map_chapters 2 -c:v mpeg4 -g 2 -c:a aac" + tags
	path := avtest.Encode(t, "x.ogg", "-f lavfi -i sine=d=2:r=8000 -f lavfi -i color=s=16x16:d=2:r=4 -i chapters.txt"+
		film+"-cluster_time_limit 400 x.mkv"+film+"-reserve_index_space 500 -cluster_time_limit 400 x.front.mkv"+film+"x.end.mp4"+
		" -map 0 -c:a aac -movflags +faststart"+tags+"x.front.m4a -map 0 -c:a libmp3lame -id3v2_version 3 -write_id3v1 1"+tags+"x.v3.mp3"+
		" -map 0 -c:a libopus -page_duration 200000"+tags+"x.opus -map 0 -c:a libvorbis -page_duration 200000"+tags)
	files := map[string][]byte{}
	for _, name := range []string{"ogg", "opus", "mkv", "front.mkv", "end.mp4", "front.m4a", "v3.mp3"} {
		contents, err := os.ReadFile(path[:len(path)-len("ogg")] + name)
		testenv.Must(t, err)
		files[name] = contents
	}
	return files
}

func open(file []byte) (*tagwrite.File, error) {
	return tagwrite.Open(bytes.NewReader(file), int64(len(file)))
}

// retag returns the verified copy.
func retag(file []byte, edit tagwrite.Edit) ([]byte, *tagwrite.Copy, error) {
	opened, err := open(file)
	if err != nil {
		return nil, nil, err
	}
	planned, err := opened.Retag(edit)
	if err != nil {
		return nil, nil, err
	}
	var written bytes.Buffer
	if _, err := planned.WriteTo(&written); err != nil {
		return nil, nil, err
	}
	return written.Bytes(), planned, planned.Verify(bytes.NewReader(written.Bytes()), int64(written.Len()))
}

func mustRetag(t testing.TB, file []byte, edit tagwrite.Edit) []byte {
	t.Helper()
	written, planned, err := retag(file, edit)
	testenv.Must(t, err)
	if len(planned.LeftOut) > 0 {
		t.Fatalf("left out: %v", planned.LeftOut)
	}
	return written
}

// unpacked returns an archive's entries, whose checksums must hold.
func unpacked(t *testing.T, name string) map[string]string {
	reader, err := zip.OpenReader(name)
	testenv.Must(t, err)
	defer reader.Close()
	entries := map[string]string{}
	for _, entry := range reader.File {
		opened, err := entry.Open()
		testenv.Must(t, err)
		content, err := io.ReadAll(opened)
		testenv.Must(t, err)
		entries[entry.Name] = string(content)
	}
	return entries
}
