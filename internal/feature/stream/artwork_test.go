package stream_test

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

var (
	red   = color.RGBA{200, 40, 40, 255} // as apptest.Film is
	green = color.RGBA{40, 200, 40, 255}
	blue  = color.RGBA{40, 40, 200, 255}
)

// gallery is an Alcove that is scanned as usual, and whose copies the test can see.
type gallery struct {
	*apptest.Alcove
	t      *testing.T
	copies *artwork.Copies
	dir    string
	log    strings.Builder
}

func newGallery(t *testing.T) *gallery {
	g := &gallery{Alcove: apptest.New(t), t: t, dir: filepath.Join(t.TempDir(), "artwork")}
	reader := mediafile.NewReader(t.TempDir())
	t.Cleanup(reader.Close)
	g.copies = artwork.NewCopies(g.Store, g.dir, t.TempDir(), reader, slog.New(slog.NewTextHandler(&g.log, nil)))
	return g
}

// cover scans, and returns the id and source of the cover of the one Work of that type.
func (g *gallery) cover(workType string) (id db.ID, source artwork.Source) {
	g.t.Helper()
	g.Scan()
	testenv.Must(g.t, g.Store.Read(g.t.Context()).Query(`
		SELECT a.id, a.source FROM works w JOIN entity_assets a ON a.id = w.artwork_id WHERE w.work_type = ?`, workType).Scan(&id, &source))
	return id, source
}

func (g *gallery) get(id db.ID, size artwork.Size) (artwork.Copy, image.Image) {
	g.t.Helper()
	made, err := g.copies.Get(g.t.Context(), access.Everything(g.Store), id, size)
	testenv.Must(g.t, err)
	picture, err := jpeg.Decode(bytes.NewReader(made.JPEG))
	testenv.Must(g.t, err)
	return made, picture
}

// expect checks whether a picture's small copy is one colour from top to bottom, and is permanent.
func (g *gallery) expect(id db.ID, fill color.RGBA) {
	g.t.Helper()
	made, picture := g.get(id, artwork.Small)
	last := picture.Bounds().Max.Sub(image.Pt(1, 1))
	if !made.Permanent || !near(picture.At(0, 0), fill) || !near(picture.At(last.X, last.Y), fill) {
		g.t.Errorf("the picture is %v, permanent: %v; want %v", color.RGBAModel.Convert(picture.At(0, 0)), made.Permanent, fill)
	}
}

// expectGenerated checks for a cover that is drawn to that size, and may change.
func (g *gallery) expectGenerated(id db.ID, width, height int) []byte {
	g.t.Helper()
	made, picture := g.get(id, artwork.Small)
	testenv.Equal(g.t, "size and permanence", []any{picture.Bounds().Size(), made.Permanent}, []any{image.Pt(width, height), false})
	return made.JPEG
}

func near(got color.Color, want color.RGBA) bool {
	c := color.RGBAModel.Convert(got).(color.RGBA)
	within := func(a, b uint8) bool { return max(a, b)-min(a, b) < 24 }
	return within(c.R, want.R) && within(c.G, want.G) && within(c.B, want.B)
}

func (g *gallery) keptFiles() []string {
	files, _ := filepath.Glob(filepath.Join(g.dir, "*", "*"))
	return files
}

func (g *gallery) writeAlbum(embedded []byte) {
	g.Write("Music/Ada/Tides/01 One.mp3", synth.MP3(apptest.Song("Ada", "Tides", 1, "One"), embedded, 1))
}

const albumCover = "Music/Ada/Tides/cover.jpg"

func TestFolderPictureBeatsEmbeddedBeatsGenerated(t *testing.T) {
	g := newGallery(t)
	g.writeAlbum(nil)
	id, source := g.cover("album")
	testenv.Equal(t, "with no picture", source, artwork.Generated)
	g.expectGenerated(id, 320, 320)

	g.writeAlbum(apptest.Picture(green))
	id, source = g.cover("album")
	testenv.Equal(t, "with one in the tags", source, artwork.Embedded)
	g.expect(id, green)

	var encoded bytes.Buffer
	testenv.Must(t, png.Encode(&encoded, synth.Plain(30, 30, blue)))
	g.Write(albumCover, encoded.Bytes()) // its name lies
	id, source = g.cover("album")
	testenv.Equal(t, "with one in the folder", source, artwork.Folder)
	g.expect(id, blue)

	g.Write(albumCover, apptest.Picture(red))
	replaced, _ := g.cover("album")
	testenv.Equal(t, "a replaced picture keeps its id", replaced == id, false)
	g.expect(replaced, red)

	g.Delete(albumCover)
	id, _ = g.cover("album")
	g.expect(id, green)
}

func TestFourSizesAreMadeWhenAskedForAndKept(t *testing.T) {
	g := newGallery(t)
	g.writeAlbum(nil)
	g.Write(albumCover, synth.JPEG(2400, 600, blue))
	g.Write("Books/Tides.epub", apptest.Book(format.Facts{Title: "Tides"}, apptest.Picture(green)))
	id, _ := g.cover("album")
	sizes := map[artwork.Size]image.Point{artwork.Tiny: {96, 24}, artwork.Small: {320, 80}, artwork.Medium: {960, 240}, artwork.Large: {2160, 540}}
	first := map[artwork.Size]artwork.Copy{}
	for size, want := range sizes {
		testenv.Equal(t, "files kept", len(g.keptFiles()), len(first))
		made, picture := g.get(id, size)
		testenv.Equal(t, string(size), picture.Bounds().Size(), want)
		first[size] = made
	}
	g.Delete(albumCover)
	for size := range sizes {
		again, _ := g.get(id, size)
		testenv.Equal(t, string(size)+" is the same with its source away", again.Permanent && bytes.Equal(again.JPEG, first[size].JPEG), true)
	}

	small, _ := g.cover("book")
	_, picture := g.get(small, artwork.Large)
	testenv.Equal(t, "a small picture is not enlarged", picture.Bounds().Size(), image.Pt(60, 90))
}

func TestKeptCopyIsNotGivenToOneWhoCannotSeeIt(t *testing.T) {
	g := newGallery(t)
	g.writeAlbum(apptest.Picture(green))
	id, _ := g.cover("album")
	g.expect(id, green)
	_, getErr := g.copies.Get(t.Context(), &access.Viewer{}, id, artwork.Small)
	_, measureErr := g.copies.Measure(t.Context(), &access.Viewer{}, id)
	testenv.Equal(t, "not found", errors.Is(getErr, db.ErrNoRows) && errors.Is(measureErr, db.ErrNoRows), true)
}

func TestGeneratedCoverFollowsItsTitle(t *testing.T) {
	g := newGallery(t)
	g.Write("Books/Tides.epub", apptest.Novel("Ada", "Tides"))
	id, _ := g.cover("book")
	before := g.expectGenerated(id, 213, 320)
	testenv.Equal(t, "the same title gives the same cover", bytes.Equal(g.expectGenerated(id, 213, 320), before), true)
	g.Exec(`UPDATE works SET title = 'Waves'`)
	testenv.Equal(t, "another title gives the same cover", bytes.Equal(g.expectGenerated(id, 213, 320), before), false)
}

func TestFrameWaitsForFFmpegAndThenNeedsItOnce(t *testing.T) {
	testenv.Tool(t, "ffmpeg")
	g, searchPath := newGallery(t), os.Getenv("PATH")
	g.Write("TV/Tides/Season 1/Tides S01E01.mp4", apptest.Film(format.Facts{}))
	g.Write("Movies/Waves (1999).mp4", apptest.Film(format.Facts{}))
	episode, source := g.cover("episode")
	testenv.Equal(t, "source", source, artwork.Frame)
	film, _ := g.cover("movie")

	t.Setenv("PATH", t.TempDir())
	g.expectGenerated(episode, 320, 180)
	standIn := g.expectGenerated(film, 213, 320)
	testenv.Equal(t, "stand-ins kept", len(g.keptFiles()), 2)

	t.Setenv("PATH", searchPath)
	g.expect(episode, red)
	testenv.Equal(t, "a film's poster is still the stand-in", bytes.Equal(g.expectGenerated(film, 213, 320), standIn), false)

	t.Setenv("PATH", t.TempDir())
	_, large := g.get(episode, artwork.Large)
	testenv.Equal(t, "another size, from the kept frame", near(large.At(0, 0), red), true)
}

func TestUnusablePictureFallsBackAndIsTriedOnceADay(t *testing.T) {
	whole := synth.JPEG(600, 600, blue)
	for name, c := range map[string]struct {
		contents []byte
		says     string
	}{
		"over 250 megapixels": {synth.PNGHeader(60_000, 60_000), "at most 250 megapixels"},
		"cut short":           {whole[:len(whole)/2], "could not be decoded"},
		"not a picture":       {[]byte("<html>Not found</html>"), "could not be decoded"},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGallery(t)
			g.writeAlbum(nil)
			g.Write(albumCover, c.contents)
			id, source := g.cover("album")
			testenv.Equal(t, "source", source, artwork.Folder)
			g.expectGenerated(id, 320, 320)
			g.get(id, artwork.Tiny)
			testenv.Equal(t, "reports in "+g.log.String(), strings.Count(g.log.String(), c.says), 1)
			for _, path := range g.keptFiles() {
				testenv.Must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-25*time.Hour)))
			}
			g.get(id, artwork.Tiny)
			testenv.Equal(t, "reports a day later", strings.Count(g.log.String(), c.says), 2)

			g.Write(albumCover, whole)
			id, _ = g.cover("album")
			g.expect(id, blue)
		})
	}
}

func TestPictureAndPaletteReturnWithTheirDrive(t *testing.T) {
	g := newGallery(t)
	g.writeAlbum(apptest.Picture(color.Gray{0x80}))
	id, _ := g.cover("album")
	measure := func() artwork.Measure {
		m, err := g.copies.Measure(t.Context(), access.Everything(g.Store), id)
		testenv.Must(t, err)
		return m
	}
	g.Move("Music", "Away")
	g.expectGenerated(id, 320, 320)
	testenv.Equal(t, "the stand-in's width", measure().Width, 320)

	g.Move("Away", "Music")
	want := artwork.Measure{Width: 60, Height: 90, Palette: artwork.Palette{Primary: "#808080", Secondary: "#808080", Accent: "#808080"}}
	testenv.Equal(t, "measured", measure(), want)
	g.Delete("Music")
	testenv.Must(t, os.RemoveAll(g.dir))
	testenv.Equal(t, "remembered", measure(), want)
}

func TestPictureIsServedThoughItCannotBeKept(t *testing.T) {
	g := newGallery(t)
	testenv.Must(t, os.WriteFile(g.dir, nil, 0o600))
	g.writeAlbum(apptest.Picture(green))
	id, _ := g.cover("album")
	g.expect(id, green)
	testenv.Equal(t, "the log says so", strings.Contains(g.log.String(), "could not be kept"), true)
}

func TestPruneDeletesOnlyCopiesOfPicturesThatHaveGone(t *testing.T) {
	g := newGallery(t)
	if _, err := g.copies.Prune(t.Context()); err != nil {
		t.Fatal(err)
	}
	var id db.ID
	for _, fill := range []color.RGBA{green, blue} {
		g.writeAlbum(apptest.Picture(fill))
		id, _ = g.cover("album")
		g.expect(id, fill)
	}
	testenv.Must(t, os.MkdirAll(filepath.Join(g.dir, "zz"), 0o700))
	testenv.Must(t, os.WriteFile(filepath.Join(g.dir, "zz", "notes.txt"), nil, 0o600))
	if _, err := g.copies.Prune(t.Context()); err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, path := range g.keptFiles() {
		names = append(names, filepath.Base(path))
	}
	testenv.Equal(t, "files", names, []string{id.String() + "-small.jpg", "notes.txt"})
}
