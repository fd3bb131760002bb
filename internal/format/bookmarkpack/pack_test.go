package bookmarkpack

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/alcove-library/alcove/internal/format/readertest"
)

const (
	goodManifest = `{"format": "bookmark-pack", "version": 1, "name": "Café", "later": true}`
	goodContents = `{"title": {"name": "Weir"}, "running_time_seconds": 100, "bookmarks": [{"time_seconds": 5, "note": "Gull"}, FAULT]}`
)

func packOf(t testing.TB, manifest, last string) []byte {
	return readertest.Zip(t, manifestName, manifest, contentsName, strings.Replace(goodContents, "FAULT", last, 1))
}

func TestOneFaultRefusesThePackAndIsNamed(t *testing.T) {
	const fine = `{"time_seconds": 9}`
	for words, file := range map[string][]byte{
		"not a zip":                       []byte("{}"),
		"no readable pack/bookmarks.json": readertest.Zip(t, manifestName, goodManifest),
		"does not say":                    packOf(t, `{"name": "x"}`, fine),
		"needs a newer Alcove":            packOf(t, `{"format": "bookmark-pack", "version": 2}`, fine),
		"no name":                         packOf(t, `{"format": "bookmark-pack", "version": 1}`, fine),
		"is damaged":                      packOf(t, goodManifest, `{"time_seconds": "soon"}`),
		"bookmark 2 lies outside":         packOf(t, goodManifest, `{"time_seconds": 500}`),
		"bookmark 2 does not end after":   packOf(t, goodManifest, `{"time_seconds": 9, "end_seconds": 8}`),
		"bookmark 2 comes before":         packOf(t, goodManifest, `{"time_seconds": 9, "chapter_start_seconds": 10}`),
		"bookmark 2 has a note":           packOf(t, goodManifest, `{"note": "`+strings.Repeat("é", MaxNote+1)+`"}`),
		"limit of 2000":                   packOf(t, goodManifest, strings.Repeat("{},", 1_000_000)+"{}"),
		"limit of 16 MB":                  packOf(t, goodManifest, strings.Repeat(" ", maxEntryBytes)+fine),
	} {
		if pack, err := Read(file); err == nil || !strings.Contains(err.Error(), words) || pack.Bookmarks != nil {
			t.Errorf("want a refusal saying %q, got %v with %d bookmarks", words, err, len(pack.Bookmarks))
		}
	}
	pack, err := Read(packOf(t, "\ufeff"+goodManifest+"\r\n", fine))
	readertest.Must(t, err)
	readertest.Equal(t, "a pack saved by hand", []any{pack.Name, len(pack.Bookmarks)}, []any{"Café", 2})
}

func TestCutsAreTheSameWithinTwoSecondsOrAFifthOfAPercent(t *testing.T) {
	for _, c := range []struct {
		pack, cut float64
		edition   string
		same      bool
	}{{100, 102, "", true}, {100, 102.5, "", false}, {7200, 7214, "Other", true}, {7200, 7215, "", false}, {0, 100, "", true}, {100, 0, "Other", false}} {
		readertest.Equal(t, fmt.Sprint(c), Pack{RunningSeconds: c.pack}.IsFor(Cut{Seconds: c.cut, Edition: c.edition}), c.same)
	}
}

func TestLengtheningEveryChapterKeepsEachBookmarkInItsOwn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pack, longer := Pack{Name: "Drawn"}, Cut{}
		var want []float64
		for i := range rapid.IntRange(1, 12).Draw(t, "chapters") {
			name, length := fmt.Sprint("Part ", i), rapid.IntRange(1, 900).Draw(t, "length")
			offset := float64(rapid.IntRange(0, length-1).Draw(t, "offset"))
			pack.Bookmarks = append(pack.Bookmarks, Bookmark{Seconds: pack.RunningSeconds + offset, Chapter: name, ChapterStart: pack.RunningSeconds, Note: rapid.StringN(0, 20, -1).Draw(t, "note")})
			longer.Chapters, want = append(longer.Chapters, Chapter{name, longer.Seconds}), append(want, longer.Seconds+offset)
			pack.RunningSeconds += float64(length)
			longer.Seconds += float64(length + rapid.IntRange(30, 300).Draw(t, "added"))
		}
		file, err := pack.Encode()
		read, readErr := Read(file)
		if err != nil || readErr != nil || !reflect.DeepEqual(read, pack) {
			t.Fatalf("read back as %+v: %v, %v", read, err, readErr)
		}
		var got []float64
		for _, b := range read.Fit(longer) {
			got = append(got, b.Seconds)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("fitted at %v, want %v", got, want)
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add(goodManifest, `{"time_seconds": 9, "end_seconds": 20, "chapter_name": "Dawn", "chapter_start_seconds": 4}`)
	f.Fuzz(func(t *testing.T, manifest, last string) {
		_, _ = Read([]byte(manifest))
		pack, _ := Read(packOf(t, manifest, last))
		for _, b := range pack.Fit(Cut{Seconds: 50, Chapters: []Chapter{{"Dawn", 10}}}) {
			if b.Seconds < 0 || b.Seconds >= 50 || (b.End != nil && (*b.End > 50 || *b.End < b.Seconds)) {
				t.Errorf("%+v is outside the cut", b)
			}
		}
	})
}
