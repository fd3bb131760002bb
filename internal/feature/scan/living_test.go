package scan_test

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/format"
)

func awaitTitles(t *testing.T, a *apptest.Alcove, want ...string) {
	t.Helper()
	apptest.Eventually(t, fmt.Sprintf("the titles were %q", want), func() bool { return slices.Equal(a.Titles(""), want) })
}

func awaitQuiet(t *testing.T, a *apptest.Alcove) {
	t.Helper()
	apptest.Eventually(t, "a scan had run and ended", func() bool {
		return apptest.Items[scan.Folder](a.Client, "folders")[0].LastScannedAt != nil && !apptest.Get[scan.ScanStatus](a.Client, "scan").Running
	})
}

func TestTheWatcherFollowsNewMovedAndDeletedFiles(t *testing.T) {
	a := apptest.New(t)
	a.Write("Books/kept.epub", apptest.Novel("Ira Penn", "Kept"))
	a.Run(scan.Watching{Settle: apptest.Brisk().Settle, Poll: time.Hour})
	awaitTitles(t, a, "Kept")

	a.Write("Movies/new/deep/Salt (2001).mp4", apptest.Film(format.Facts{}))
	awaitTitles(t, a, "Kept", "Salt")
	film := a.Find("movie", "Salt")
	a.Move("Movies/new", "Movies/old")
	awaitQuiet(t, a)
	a.Move("Movies/old/deep/Salt (2001).mp4", "Movies/old/deep/Sea Salt (2001).mp4")
	awaitTitles(t, a, "Kept", "Sea Salt")
	apptest.Equal(t, "the same film", a.Find("movie", "Sea Salt").ID, film.ID)
	a.Delete("Movies/old/deep")
	awaitTitles(t, a, "Kept")
}

func TestAFileIsLeftAloneUntilItHasSettled(t *testing.T) {
	a := apptest.New(t)
	a.Write("Books/busy/kept.epub", apptest.Novel("Ira Penn", "Kept"))
	a.Run(scan.Watching{Settle: time.Hour, Poll: time.Hour})
	awaitTitles(t, a, "Kept")
	awaitQuiet(t, a)

	a.Write("Books/busy/half.epub", apptest.Novel("Ira Penn", "Half")[:200])
	a.Expect(http.StatusAccepted, "POST", "/api/v1/scan", nil)
	awaitQuiet(t, a)
	apptest.Equal(t, "the scan saw the file", apptest.Get[scan.ScanStatus](a.Client, "scan").Found, 2)
	apptest.Equal(t, "but did not read it", problems(a), map[string]string{})
}

func TestPastTheLimitOnWatchesAFolderIsPolledAndSaysSo(t *testing.T) {
	a := apptest.New(t)
	a.Write("shelf/a/kept.epub", apptest.Novel("Ira Penn", "Kept"))
	watching := apptest.Brisk()
	watching.MaxWatches = 1
	a.Run(watching)
	awaitTitles(t, a, "Kept")
	awaitQuiet(t, a)
	apptest.Equal(t, "polled", apptest.Items[scan.Folder](a.Client, "folders")[0].Polled, true)
	a.Write("shelf/a/new.epub", apptest.Novel("Ira Penn", "New"))
	awaitTitles(t, a, "Kept", "New")
}

func TestScheduledRescansFindWhatNothingAnnounced(t *testing.T) {
	a := apptest.New(t)
	a.Write("shelf/a/kept.epub", apptest.Novel("Ira Penn", "Kept"))
	a.Run(scan.Watching{Settle: time.Hour, Poll: time.Hour, MaxWatches: 1, Rescan: 300 * time.Millisecond})
	awaitTitles(t, a, "Kept")
	a.Write("shelf/a/new.epub", apptest.Novel("Ira Penn", "New"))
	awaitTitles(t, a, "Kept", "New")
}

func TestADriveThatComesBackIsNoticed(t *testing.T) {
	a := apptest.New(t)
	drive := apptest.RealTempDir(t) + "/drive"
	a.AddFolder(drive, "books")
	a.Write(drive+"/kept.epub", apptest.Novel("Ira Penn", "Kept"))
	a.Run(apptest.Brisk())
	awaitTitles(t, a, "Kept")
	offline := func() bool { return a.Find("book", "Kept").Files[0].Offline }

	apptest.Must(t, os.Rename(drive, drive+".away"))
	apptest.Eventually(t, "it was shown as offline", offline)
	apptest.Must(t, os.Rename(drive+".away", drive))
	apptest.Eventually(t, "it was back", func() bool { return !offline() })
	a.Write(drive+"/new.epub", apptest.Novel("Ira Penn", "New"))
	awaitTitles(t, a, "Kept", "New")
}

func TestOnlyFilesWithTheSameSHA256AreDuplicates(t *testing.T) {
	a := apptest.New(t)
	original := apptest.MP3(apptest.Song("Ada Vell", "Tide", 1, "Ebb"))
	// It differs only where the scan takes no sample.
	lookalike := slices.Clone(original)
	lookalike[len(lookalike)/4]++
	a.Write("Music/a/1.mp3", original)
	a.Write("Music/b/1.mp3", original)
	a.Write("Music/c/1.mp3", lookalike)
	apptest.Equal(t, "counts", a.Scan(), scan.Counts{Added: 3})
	apptest.Equal(t, "before hashing", apptest.Items[scan.Duplicate](a.Client, "duplicates"), []scan.Duplicate{})

	a.Run(apptest.Brisk())
	apptest.Eventually(t, "all were hashed", func() bool { return len(a.Strings(`SELECT 1 FROM media_assets WHERE fingerprint IS NULL`)) == 0 })
	sets := apptest.Items[scan.Duplicate](a.Client, "duplicates")
	sum := sha256.Sum256(original)
	apptest.Equal(t, "duplicates", []any{len(sets), sets[0].Fingerprint, len(sets[0].Copies), sets[0].Copies[1].Path},
		[]any{1, hex.EncodeToString(sum[:]), 2, a.Path("Music/b/1.mp3")})
}

// Speed is the benchmark's business. This holds the order of things: people are
// answered, and their writes stored, while a scan is still going.
func TestPeopleAreServedWhileAScanWrites(t *testing.T) {
	const albums, tracks = 250, 12
	a := apptest.New(t)
	a.Write("Movies/Salt (2001).mp4", apptest.Film(format.Facts{}))
	a.Scan()
	film := a.Find("movie", "Salt")
	for i := range albums * tracks {
		a.Write(fmt.Sprintf("Music/%d/%d.mp3", i/tracks, i), apptest.MP3(apptest.Song("Ada Vell", fmt.Sprint("Album ", i/tracks), i%tracks+1, fmt.Sprint("Song ", i))))
	}
	scanned := make(chan scan.Counts)
	go func() {
		result, _ := a.ScanAll(t.Context())
		scanned <- result.Counts
	}()
	for servedMidway := 0; ; {
		select {
		case counts := <-scanned:
			apptest.Equal(t, "counts", counts, scan.Counts{Added: albums * tracks, Unchanged: 1})
			if servedMidway == 0 {
				t.Error("nobody was served until the scan was over")
			}
			return
		default:
		}
		a.Report(film.ID, map[string]any{"position_seconds": 4})
		a.Expect(http.StatusOK, "GET", "/api/v1/home", nil)
		a.Expect(http.StatusOK, "GET", "/stream/files/"+film.Files[0].ID.String(), nil)
		if n := len(a.Works("type=album")); n > 0 && n < albums {
			servedMidway++
		}
	}
}
