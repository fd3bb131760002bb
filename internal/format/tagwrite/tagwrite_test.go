package tagwrite_test

import (
	"bytes"
	"errors"
	"flag"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av/avtest"
	"github.com/alcove-library/alcove/internal/format/readertest"
	"github.com/alcove-library/alcove/internal/format/sidecar"
	"github.com/alcove-library/alcove/internal/format/tagwrite"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// fieldsOf lists what a container has a place for.
func fieldsOf(facts *format.Facts) []tagwrite.Field {
	fields := []tagwrite.Field{tagwrite.Title, tagwrite.Year, tagwrite.Genre, tagwrite.Description, tagwrite.Publisher, tagwrite.Series, tagwrite.Position, wikidata, isbn, author}
	switch {
	case facts.Container == "epub" || facts.Container == "cbz":
		return append(fields, illustrator)
	case facts.HasVideo():
		return append(fields, tagwrite.Season, director)
	}
	return append(fields, tagwrite.Album, tagwrite.Disc, tagwrite.SeriesPosition, artist, narrator)
}

func valuesOf(field tagwrite.Field) *rapid.Generator[[]string] {
	one := func(pattern string) *rapid.Generator[[]string] {
		return rapid.SliceOfN(rapid.StringMatching(pattern), 1, 1)
	}
	const words = `[A-ZÉЖ海][a-zéÿж海🌊'"]{3,12} [A-Z][a-z]{3,8}`
	switch field {
	case tagwrite.Year:
		return one(`19\d\d`)
	case tagwrite.Position, tagwrite.Season, tagwrite.Disc, tagwrite.SeriesPosition:
		return one(`[1-9]\d{0,2}`)
	case wikidata:
		return one(`Q[1-9]\d{0,8}`)
	case isbn:
		return one(`9780306406157|9783161484100`)
	case tagwrite.Description:
		// Some are longer than any padding, and than an Ogg page.
		return rapid.Map(rapid.SampledFrom([]int{1, 20, 4000}), func(n int) []string { return []string{strings.Repeat("Sea & sky, a < b.\n\n", n) + "Fin"} })
	case tagwrite.Genre, artist, author, narrator, director, illustrator:
		return rapid.SliceOfNDistinct(rapid.StringMatching(words), 0, 3, strings.ToLower)
	}
	return one(words + `( & <\d)?`)
}

func TestAnyEditsReadBackAndKeepTheRest(t *testing.T) {
	testenv.Must(t, flag.Set("rapid.seed", "11"))
	testenv.Must(t, flag.Set("rapid.checks", "15"))
	files := synthetic()
	maps.Copy(files, encoded(t))
	for name, original := range files {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			file := original
			for range 2 {
				opened, err := open(file)
				if err != nil {
					t.Fatal(err)
				}
				edit := tagwrite.Edit{}
				for _, field := range rapid.SliceOfN(rapid.SampledFrom(fieldsOf(&opened.Facts)), 1, 8).Draw(t, "fields") {
					edit[field] = valuesOf(field).Draw(t, string(field))
				}
				var planned *tagwrite.Copy
				if file, planned, err = retag(file, edit); err != nil {
					t.Fatal(err)
				}
				after, err := open(file)
				if err != nil || len(planned.LeftOut)+len(edit.Changes(&after.Facts)) > 0 {
					t.Fatalf("left out %v: %v", planned.LeftOut, err)
				}
				for _, field := range fieldsOf(&after.Facts) {
					if _, edited := edit[field]; !edited && !slices.Equal(field.Of(&after.Facts), field.Of(&opened.Facts)) {
						t.Fatalf("%s has changed to %q", field, field.Of(&after.Facts))
					}
				}
			}
		}))
	}
}

func TestADamagedFileIsRefusedOrCopiedFaithfully(t *testing.T) {
	files := synthetic()
	maps.Copy(files, encoded(t))
	for name, file := range files {
		random := rand.New(rand.NewPCG(11, uint64(len(file))))
		for round := range 60 {
			damaged := slices.Clone(file)
			for range 1 + random.IntN(3) {
				// The structure lies at either end.
				at := random.IntN(min(len(file), 1200))
				if random.IntN(3) == 0 {
					at = len(file) - 1 - at
				}
				damaged[at] = []byte{0, 1, 0xff, damaged[at] + 1, byte(random.Uint32())}[random.IntN(5)]
			}
			_, _, err := retag(damaged, tagwrite.Edit{tagwrite.Title: {"Flood"}, author: {strings.Repeat("Di ", 600) + "Vale"}})
			if err != nil && !errors.As(err, new(tagwrite.Refusal)) || errors.Is(err, tagwrite.ErrUnfaithful) {
				t.Errorf("%s, round %d: %v", name, round, err)
			}
		}
	}
}

func TestTheCheckFindsAChangedByte(t *testing.T) {
	files := synthetic()
	maps.Copy(files, encoded(t))
	for name, file := range files {
		written, planned, err := retag(file, tagwrite.Edit{tagwrite.Title: {"Flood"}})
		testenv.Must(t, err)
		places := []int{len(written) * 9 / 10}
		for _, mark := range []string{"Flood", "calm", "La la", "Ben Reed"} {
			if at := bytes.Index(written, []byte(mark)); at >= 0 {
				places = append(places, at)
			}
		}
		if strings.HasSuffix(name, "mkv") { // where the seek head says that the cues are
			places = append(places, bytes.Index(written, []byte("\x1c\x53\xbb\x6b"))+4+3+7)
		}
		if name == "epub" || name == "cbz" {
			places = []int{bytes.Index(written, picture[:20]) + 100}
		}
		for _, at := range places {
			damaged := slices.Clone(written)
			damaged[at] ^= 1
			if err := planned.Verify(bytes.NewReader(damaged), int64(len(damaged))); !errors.Is(err, tagwrite.ErrUnfaithful) {
				t.Errorf("%s with byte %d of %d changed: %v", name, at, len(written), err)
			}
		}
		if err := planned.Verify(bytes.NewReader(file), int64(len(file))); !errors.Is(err, tagwrite.ErrUnfaithful) {
			t.Errorf("%s, not retagged at all: %v", name, err)
		}
	}
}

func TestAValueThatWouldNotReadBackIsLeftOutAlone(t *testing.T) {
	_, planned, err := retag(synthetic()["m4a"], tagwrite.Edit{
		tagwrite.Title: {"Flood"}, tagwrite.Position: {"1.5"}, artist: {"One; Two"}, isbn: {"none"}, illustrator: {"Di Vale"}, tagwrite.Year: {"2011"},
	})
	testenv.Must(t, err)
	readertest.Equal(t, "changed", planned.Changed, []tagwrite.Field{tagwrite.Title})
	readertest.Equal(t, "left out", planned.LeftOut, []tagwrite.Field{artist, illustrator, isbn, tagwrite.Position})
}

// failing is a disk that fails from its nth read on.
type failing struct {
	io.ReaderAt
	left *int
}

func (f failing) ReadAt(p []byte, offset int64) (int, error) {
	if *f.left--; *f.left < 0 {
		return 0, syscall.EIO
	}
	return f.ReaderAt.ReadAt(p, offset)
}

func TestAFailingDiskIsNoRefusal(t *testing.T) {
	for name, file := range synthetic() {
		for reads := 0; ; reads++ {
			left := reads
			var planned *tagwrite.Copy
			var written bytes.Buffer
			opened, err := tagwrite.Open(failing{bytes.NewReader(file), &left}, int64(len(file)))
			if err == nil {
				planned, err = opened.Retag(tagwrite.Edit{tagwrite.Title: {"Flood"}})
			}
			if err == nil {
				_, err = planned.WriteTo(&written)
			}
			if err == nil {
				err = planned.Verify(failing{bytes.NewReader(written.Bytes()), &left}, int64(written.Len()))
			}
			if left >= 0 {
				testenv.Must(t, err)
				break
			}
			if !errors.Is(err, syscall.EIO) {
				t.Fatalf("%s, failing after %d reads: %v", name, reads, err)
			}
		}
	}
}

func TestSidecarsReadBack(t *testing.T) {
	values := tagwrite.Edit{
		tagwrite.Title: {"Sea & <Sky>"}, tagwrite.Year: {"1999"}, tagwrite.Genre: {"Drama", "Sea"}, tagwrite.Description: {"One.\n\nTwo."},
		tagwrite.Series: {"Shores"}, tagwrite.Position: {"4"}, tagwrite.Publisher: {"Quay"}, wikidata: {"Q42"},
	}
	episode, err := sidecar.NFO(tagwrite.NFO(sidecar.Episode, values))
	testenv.Must(t, err)
	book, err := sidecar.OPF(tagwrite.OPF(values))
	testenv.Must(t, err)
	issue, err := sidecar.ComicInfo(tagwrite.ComicInfo(values))
	testenv.Must(t, err)
	for name, facts := range map[string]format.Facts{"NFO": episode.Titles[0], "OPF": book, "ComicInfo": issue} {
		readertest.Equal(t, name+" lacks", values.Changes(&facts), tagwrite.Edit{})
	}
}

// FuzzRetag holds that any bytes are refused, or give a copy that passes its check.
func FuzzRetag(f *testing.F) {
	files := synthetic()
	if avtest.CanSeed() {
		maps.Copy(files, encoded(f))
	}
	for _, file := range files {
		f.Add(file, "Flood")
	}
	f.Fuzz(func(t *testing.T, file []byte, text string) {
		written, planned, err := retag(file, tagwrite.Edit{tagwrite.Title: {text}, tagwrite.Series: {text}, author: {text, "Di Vale"}, tagwrite.Year: nil})
		if refusal := tagwrite.Refusal(""); errors.As(err, &refusal) {
			return
		}
		testenv.Must(t, err)
		after, err := open(written)
		testenv.Must(t, err)
		readertest.Equal(t, "facts", after.Facts, planned.Facts)
	})
}

// FuzzDescription reaches the XML, which an archive's checksums keep from FuzzRetag.
func FuzzDescription(f *testing.F) {
	f.Add(olderPackage)
	f.Add(newerPackage)
	f.Add("<ComicInfo><Inker>Di Vale</Inker><Web/></ComicInfo>")
	f.Fuzz(func(t *testing.T, text string) {
		edit := tagwrite.Edit{tagwrite.Title: {"Flood"}, tagwrite.Series: {"Shores"}, author: {"Di Vale"}, illustrator: nil, wikidata: {"Q42"}}
		for _, file := range [][]byte{book(t, text), readertest.Zip(t, "1.jpg", string(picture), "ComicInfo.xml", text)} {
			if _, _, err := retag(file, edit); err != nil && !errors.As(err, new(tagwrite.Refusal)) {
				t.Fatal(err)
			}
		}
	})
}
