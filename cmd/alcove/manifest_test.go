package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/browse"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// manifestEntry is what the generator says of one file.
type manifestEntry struct {
	Path, Kind, Title, Creator, Narrator string
	Parent                               string `json:"parent_title"`
	AlbumArtist                          string `json:"album_artist"`
	Position, Season                     float64
	Year                                 int
}

func TestAGeneratedLibraryAgreesWithItsManifest(t *testing.T) {
	testenv.Sweep(t)
	generator := testenv.Shared(t, "tools", "make-library")
	testenv.Tool(t, "ffmpeg")
	u := newUser(t)
	counts := strings.Fields("--music 2000 --movies 100 --episodes 300 --books 200 --comics 200 --audiobooks 30")
	if output, err := exec.Command(testenv.Tool(t, "python3"), append([]string{generator, u.media}, counts...)...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	manifest, err := os.ReadFile(filepath.Join(u.media, "manifest.jsonl"))
	apptest.Must(t, err)
	var want []string
	for line := range strings.Lines(string(manifest)) {
		var entry manifestEntry
		apptest.Must(t, json.Unmarshal([]byte(line), &entry))
		entry.Path = path.Base(entry.Path)
		want = append(want, fmt.Sprintf("%+v", entry))
	}

	began := time.Now()
	apptest.Equal(t, "the first scan", u.scan(u.media), scan.Counts{Added: int64(len(want))})
	took, first := time.Since(began), u.library()
	apptest.Equal(t, "the second scan", u.scan(u.media), scan.Counts{Unchanged: int64(len(want))})
	expectSame(t, "the library after a second scan", u.library(), first)
	checkKills(t, u, u.media, took, 2)

	key := u.newKey()
	s := u.start("serve")
	s.key = key
	expectSame(t, "the library by the API", describeFiles(s), want)
}

// describeFiles says of every file what the manifest would.
func describeFiles(s *server) (lines []string) {
	albumArtists := map[db.ID]string{}
	for _, album := range all[shelf.Work](s, "works?type=album") {
		albumArtists[album.ID] = strings.Join(album.Creators, "; ")
	}
	for _, listed := range all[shelf.Work](s, "works?type=track,movie,episode,video,book,comic,audiobook") {
		work := get[browse.WorkDetail](s, "works/"+listed.ID.String())
		entry := manifestEntry{
			Kind: string(work.Type), Title: work.Title, Creator: strings.Join(work.Creators, "; "),
			Position: orZero(work.Position), Year: orZero(work.Year), Parent: orZero(work.Series).Title,
		}
		switch parent := orZero(work.Parent); work.Type {
		case catalog.Track:
			entry.Parent, entry.AlbumArtist = parent.Title, albumArtists[parent.ID]
		case catalog.Episode:
			entry.Parent, entry.Season = orZero(work.Show).Title, orZero(parent.Position)
		case catalog.Audiobook:
			entry.Kind, entry.Parent = "audiobook_part", work.Title
			for _, credit := range work.Credits {
				if credit.Role == format.Narrator {
					entry.Narrator += credit.Name
				}
			}
		}
		for i, file := range work.Files {
			if entry.Path = file.Name; work.Type == catalog.Audiobook && i < len(work.Chapters) {
				entry.Title, entry.Position = work.Chapters[i].Title, float64(i+1)
			}
			lines = append(lines, fmt.Sprintf("%+v", entry))
		}
	}
	return lines
}

func orZero[T any](value *T) (zero T) {
	if value == nil {
		return zero
	}
	return *value
}
