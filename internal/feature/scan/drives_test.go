package scan_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

func secondsInto(a *apptest.Alcove, work db.ID) float64 {
	if progress := a.Detail(work).Progress; progress != nil && progress.PositionSeconds != nil {
		return *progress.PositionSeconds
	}
	return -1
}

func problems(a *apptest.Alcove) map[string]string {
	byPath := map[string]string{}
	for _, p := range apptest.Items[scan.Problem](a.Client, "scan/problems?limit=500") {
		byPath[filepath.ToSlash(strings.TrimPrefix(p.Path, a.Media))] = p.Reason
	}
	return byPath
}

func expectProblem(t *testing.T, a *apptest.Alcove, path, cause string) {
	t.Helper()
	if reason := problems(a)[path]; !strings.Contains(reason, cause) {
		t.Errorf("the problem with %s is %q, which does not mention %q; all: %q", path, reason, cause, problems(a))
	}
}

func TestAnEmptyMountPointIsOfflineAndLosesNothing(t *testing.T) {
	a := apptest.New(t)
	drive, away := apptest.RealTempDir(t), apptest.RealTempDir(t)
	a.AddFolder(drive, "movies")
	a.Write(drive+"/Salt (2001)/Salt (2001).mp4", apptest.Film(format.Facts{}))
	a.Scan()
	film := a.Find("movie", "Salt")
	a.Report(film.ID, map[string]any{"position_seconds": 4})

	a.Move(drive+"/Salt (2001)", away+"/Salt (2001)")
	a.Write(drive+"/.DS_Store", nil)
	apptest.Equal(t, "counts", a.Scan(), scan.Counts{})
	apptest.Must(t, a.Scanner.ForgetMissing(t.Context(), time.Now().AddDate(5, 0, 0)))
	apptest.Equal(t, "the file is shown as offline", a.Detail(film.ID).Files[0].Offline, true)
	if body := a.Expect(http.StatusServiceUnavailable, "GET", "/stream/files/"+film.Files[0].ID.String(), nil); !strings.Contains(body, "offline") {
		t.Errorf("playing it says %s", body)
	}

	a.Move(away+"/Salt (2001)", drive+"/Salt (2001)")
	apptest.Equal(t, "counts when it is back", a.Scan(), scan.Counts{Unchanged: 1})
	apptest.Equal(t, "offline", a.Detail(film.ID).Files[0].Offline, false)
	apptest.Equal(t, "place", secondsInto(a, film.ID), 4)
}

func TestACopyOfAFileOnAnOfflineDriveIsNoMove(t *testing.T) {
	a := apptest.New(t)
	drive := apptest.RealTempDir(t)
	a.AddFolder(drive, "movies")
	contents := apptest.Film(format.Facts{})
	a.Write(drive+"/Salt (2001).mp4", contents)
	a.Scan()
	a.Delete(drive)
	a.Write("Movies/Salt (2001).mp4", contents)
	apptest.Equal(t, "counts", a.Scan(), scan.Counts{Added: 1})
}

func TestMovedFilesStayTheSameItems(t *testing.T) {
	a := apptest.New(t)
	for disc := 1; disc <= 2; disc++ {
		a.Write(fmt.Sprintf("Music/new/Tide/CD%d/1.mp3", disc), apptest.MP3(apptest.Song("Ada Vell", "Tide", 1, fmt.Sprint("Side ", disc))))
		a.Write(fmt.Sprintf("TV/Harbor/Season %d/S0%dE01 - Ep %d.mp4", disc, disc, disc), apptest.Film(format.Facts{}))
		a.Write(fmt.Sprintf("Audiobooks/Long Road/%d.mp3", disc), apptest.MP3(format.Facts{}))
	}
	a.Write("Movies/salt.2001.mp4", apptest.Film(format.Facts{}))
	a.Write("Books/weir.epub", apptest.Novel("Ira Penn", "The Weir"))
	a.Scan()
	const everything = `
		SELECT hex(id) FROM works UNION ALL SELECT hex(id) FROM media_assets UNION ALL SELECT hex(id) FROM persons ORDER BY 1`
	before := a.Strings(everything)
	played := []db.ID{a.Find("track", "Side 2").ID, a.Find("episode", "Ep 2").ID, a.Find("audiobook", "Long Road").ID, a.Find("movie", "salt").ID}
	for _, id := range played {
		a.Report(id, map[string]any{"position_seconds": 4})
	}

	drive := apptest.RealTempDir(t)
	a.AddFolder(drive, "movies")
	a.Move("Music/new/Tide", "Music/Ada Vell/Tide (1999)")
	a.Move("TV/Harbor", "TV/Harbour (2019)")
	a.Move("Audiobooks/Long Road", "Audiobooks/The Long Road")
	a.Move("Movies/salt.2001.mp4", drive+"/Sea Salt (2001)/Sea Salt (2001).mp4")
	a.Write("Movies/keeps the drive online.txt", nil)
	a.Move("Books/weir.epub", "Books/Ira Penn/The Weir.epub")
	apptest.Equal(t, "counts", a.Scan(), scan.Counts{Moved: 8})
	apptest.Equal(t, "ids", a.Strings(everything), before)
	apptest.Equal(t, "titles follow the new names", a.Titles(""), []string{"Harbour", "The Long Road", "Sea Salt", "Tide", "The Weir"})
	for _, id := range played {
		apptest.Equal(t, "place in "+a.Detail(id).Title, secondsInto(a, id), 4)
	}
	apptest.Equal(t, "and then nothing changes", a.Scan(), scan.Counts{Unchanged: 8})
}

func TestAnEpisodeMovedIntoAnotherShowTakesItsHistory(t *testing.T) {
	a := apptest.New(t)
	a.Write("TV/Harbour/Harbour - S01E01 - Pilot.mp4", apptest.Film(format.Facts{}))
	a.Write("TV/Harbuor/Harbuor - S01E02 - Storm.mp4", apptest.Film(format.Facts{}))
	a.Scan()
	storm := a.Find("episode", "Storm")
	a.Report(storm.ID, map[string]any{"position_seconds": 4})
	a.Move("TV/Harbuor/Harbuor - S01E02 - Storm.mp4", "TV/Harbour/Harbour - S01E02 - Storm.mp4")
	a.Scan()
	apptest.Equal(t, "shows", outline(a, "type=show"), []string{"Harbour: 1 Season 1: 1 Pilot, 2 Storm"})
	apptest.Equal(t, "place", secondsInto(a, storm.ID), 4)
	apptest.Equal(t, "the show carries on there", a.Find("show", "Harbour").Resume.Title, "Storm")
}

func TestARetaggedFileSaysOnlyWhatItSaysNow(t *testing.T) {
	a := apptest.New(t)
	a.Write("Music/a/1.mp3", apptest.MP3(apptest.Song("Ada Vel", "Tid", 1, "Eb")))
	a.Scan()
	track := a.Find("track", "Eb")
	a.Write("Music/a/1.mp3", apptest.MP3(apptest.Song("Ada Vell", "Tide", 1, "Ebb")))
	apptest.Equal(t, "counts", a.Scan(), scan.Counts{Changed: 1})
	apptest.Equal(t, "albums", outline(a, "type=album"), []string{"Tide by Ada Vell: 1 Ebb by Ada Vell"})
	apptest.Equal(t, "the same track", a.Find("track", "Ebb").ID, track.ID)
	apptest.Equal(t, "people", a.Strings(`SELECT name FROM persons`), []string{"Ada Vell"})
}

func TestABetterCopyKeepsTheTracksHistory(t *testing.T) {
	const old, sameFolder, newFolder = "Music/Tide/01 Ebb.mp3", "Music/Tide/01 Ebb.flac", "Music/Tide [FLAC]/01 Ebb.flac"
	for name, steps := range map[string][]string{
		"at once":                        {sameFolder, "delete", "scan"},
		"in a new folder":                {newFolder, "delete", "scan"},
		"deleted first":                  {"delete", "scan", newFolder, "scan"},
		"kept beside it for some months": {newFolder, "scan", "delete", "scan"},
	} {
		t.Run(name, func(t *testing.T) {
			a := apptest.New(t)
			a.Write(old, apptest.MP3(apptest.Song("Ada Vell", "Tide", 1, "Eb")))
			a.Scan()
			a.Report(a.Find("track", "Eb").ID, map[string]any{"position_seconds": 4})
			for _, step := range steps {
				switch step {
				case "delete":
					a.Delete(old)
				case "scan":
					a.Scan()
				default:
					a.Write(step, apptest.FLAC(apptest.Song("Ada Vell", "Tide", 1, "Ebb")))
				}
			}
			track := a.Find("track", "Ebb")
			apptest.Equal(t, "files", fileNames(track), []string{"01 Ebb.flac"})
			apptest.Equal(t, "place", secondsInto(a, track.ID), 4)
			apptest.Equal(t, "albums in progress", a.Titles("state=in_progress"), []string{"Tide"})
		})
	}
}

func TestTheSameInodeProvesNoMove(t *testing.T) {
	a := apptest.New(t)
	a.Write("Books/one/a.epub", apptest.Novel("Ira Penn", "The Weir"))
	a.Scan()
	weir := a.Find("book", "The Weir")
	a.Report(weir.ID, map[string]any{"percent": 40})
	// Renaming and then overwriting gives another book the very same inode.
	a.Move("Books/one/a.epub", "Books/two/b.epub")
	a.Write("Books/two/b.epub", apptest.Novel("Nell Reed", "Unrelated"))
	apptest.Equal(t, "counts", a.Scan(), scan.Counts{Added: 1, Missing: 1})
	if other := a.Find("book", "Unrelated"); other.ID == weir.ID || other.Progress != nil {
		t.Errorf("the unrelated book took over the first: %+v", other.Work)
	}
}

func TestLinksNeverLoopRepeatOrLeadOut(t *testing.T) {
	a := apptest.New(t)
	outside := apptest.RealTempDir(t)
	a.Write(outside+"/secret.epub", apptest.Novel("Someone", "Secret"))
	a.Write("Books/a/weir.epub", apptest.Novel("Ira Penn", "The Weir"))
	a.Write("Books/store/blob", apptest.Novel("Ira Penn", "Annexed"))
	for link, target := range map[string]string{
		"Books/a/loop": "..", "Books/again": "a", "Books/alias.epub": "a/weir.epub", "Books/a/annexed.epub": "../store/blob",
		"Books/out": outside, "Books/out.epub": outside + "/secret.epub", "Books/dead.epub": "nowhere",
	} {
		if err := os.Symlink(target, a.Path(link)); err != nil {
			t.Skip("skipped: links cannot be made here:", err)
		}
	}
	apptest.Equal(t, "counts", a.Scan(), scan.Counts{Added: 2})
	apptest.Equal(t, "books", a.Titles("type=book"), []string{"Annexed", "The Weir"})
	expectProblem(t, a, "/Books/a/loop", "loop")
	expectProblem(t, a, "/Books/out", "leads out")
	expectProblem(t, a, "/Books/out.epub", "leads out")
	expectProblem(t, a, "/Books/dead.epub", "nowhere")

	// Nor is a file served that has become a link to the outside since.
	file := a.Find("book", "The Weir").Files[0].ID
	a.Delete("Books/a/weir.epub")
	apptest.Must(t, os.Symlink(outside+"/secret.epub", a.Path("Books/a/weir.epub")))
	a.Expect(http.StatusServiceUnavailable, "GET", "/stream/files/"+file.String(), nil)
}

func TestANameThatIsNotUTF8Survives(t *testing.T) {
	a := apptest.New(t)
	a.Write("Movies/Salt (2001).mp4", apptest.Film(format.Facts{}))
	if err := os.Mkdir(a.Path("Movies/Caf\xe9 (1990)"), 0o755); err != nil {
		t.Skip("skipped: this file system refuses such names:", err)
	}
	a.Write("Movies/Caf\xe9 (1990)/Caf\xe9 (1990).mp4", apptest.Film(format.Facts{}))
	apptest.Equal(t, "counts", a.Scan(), scan.Counts{Added: 2})
	a.Expect(http.StatusOK, "GET", "/stream/files/"+a.Find("movie", "Café").Files[0].ID.String(), nil)
	apptest.Equal(t, "counts again", a.Scan(), scan.Counts{Unchanged: 2})
}

func TestARescanReadsNoUnchangedFile(t *testing.T) {
	a := apptest.New(t)
	contents := apptest.Novel("Ira Penn", "The Weir")
	a.Write("Books/a/weir.epub", contents)
	a.Scan()
	// With the same size and time, only reading the file could show that it is now rubbish.
	info, err := os.Stat(a.Path("Books/a/weir.epub"))
	apptest.Must(t, err)
	a.Write("Books/a/weir.epub", make([]byte, len(contents)))
	apptest.Must(t, os.Chtimes(a.Path("Books/a/weir.epub"), info.ModTime(), info.ModTime()))
	apptest.Must(t, os.Chtimes(a.Path("Books/a"), time.Now().Add(time.Hour), time.Now().Add(time.Hour)))
	apptest.Equal(t, "with unstable folder times", a.Scan(), scan.Counts{Unchanged: 1})
	a.Write("Books/a/other.epub", apptest.Novel("Ira Penn", "Other"))
	apptest.Equal(t, "with a new neighbour", a.Scan(), scan.Counts{Added: 1, Unchanged: 1})
}

func TestAMissingFileIsWaitedForFor90Days(t *testing.T) {
	a := apptest.New(t)
	contents := apptest.Film(format.Facts{Credits: apptest.By(format.Director, "Ira Penn")})
	a.Write("Movies/Salt (2001)/Salt (2001).mp4", contents)
	a.Scan()
	film := a.Find("movie", "Salt")
	a.Report(film.ID, map[string]any{"position_seconds": 4})
	lose := func() {
		a.Delete("Movies/Salt (2001)/Salt (2001).mp4")
		apptest.Equal(t, "counts", a.Scan(), scan.Counts{Missing: 1})
		apptest.Equal(t, "and is counted once", a.Scan(), scan.Counts{})
		a.Expect(http.StatusNotFound, "GET", "/api/v1/works/"+film.ID.String(), nil)
	}

	lose()
	apptest.Must(t, a.Scanner.ForgetMissing(t.Context(), time.Now().AddDate(0, 0, 89)))
	a.Write("Movies/found/Salt (2001).mp4", contents)
	apptest.Equal(t, "when it turns up elsewhere", a.Scan(), scan.Counts{Moved: 1})
	apptest.Equal(t, "place", secondsInto(a, film.ID), 4)

	a.Move("Movies/found/Salt (2001).mp4", "Movies/Salt (2001)/Salt (2001).mp4")
	a.Scan()
	lose()
	apptest.Must(t, a.Scanner.ForgetMissing(t.Context(), time.Now().AddDate(0, 0, 91)))
	apptest.Equal(t, "what is left", a.Strings(`SELECT title FROM works UNION ALL SELECT name FROM persons`), []string{})
}

func TestBadFilesAreProblemsAndTheScanGoesOn(t *testing.T) {
	a := apptest.New(t)
	a.Write("Books/good.epub", apptest.Novel("Ira Penn", "The Weir"))
	a.Write("Books/empty.epub", nil)
	a.Write("Books/cut.epub", apptest.Novel("Ira Penn", "Cut")[:200])
	a.Write("Music/words.mp3", []byte(strings.Repeat("not music at all\n", 500)))
	a.Write("Music/a book.mp3", apptest.Novel("Ira Penn", "Misfiled"))
	a.Write("Music/a video.mp4", apptest.Film(format.Facts{}))
	apptest.Equal(t, "counts", a.Scan(), scan.Counts{Added: 1, Failed: 4})
	apptest.Equal(t, "counts again", a.Scan(), scan.Counts{Unchanged: 1, Failed: 4})
	expectProblem(t, a, "/Books/empty.epub", "empty")
	expectProblem(t, a, "/Books/cut.epub", "damaged")
	expectProblem(t, a, "/Music/words.mp3", "not in a format")
	expectProblem(t, a, "/Music/a book.mp3", "books")

	a.Write("Books/cut.epub", apptest.Novel("Ira Penn", "Cut"))
	a.Delete("Books/empty.epub")
	a.Delete("Music/words.mp3")
	a.Delete("Music/a book.mp3")
	apptest.Equal(t, "counts once mended", a.Scan(), scan.Counts{Added: 1, Unchanged: 1})
	apptest.Equal(t, "problems", problems(a), map[string]string{})
}

func TestLitterAndIgnoredFilesAreLeftAlone(t *testing.T) {
	a := apptest.New(t)
	for _, path := range []string{
		"@eaDir/a.epub", "#recycle/b.epub", ".Trash-1000/c.epub", "._d.epub", "skipped/e.epub", "drafts/f.epub", "g.draft.epub",
		"deep/one/h.epub", "kept.draft.epub", "...And More/i.epub", "deep/two/j.epub",
	} {
		a.Write("Books/"+path, apptest.Novel("Ira Penn", "T "+path))
	}
	a.Write("Books/skipped/.nomedia", nil)
	a.Write("Books/.alcoveignore", []byte("\uFEFF# mine\r\nDrafts/\r\n*.draft.epub\r\n!kept.*\r\ndeep/one/*\r\n"))
	a.Scan()
	apptest.Equal(t, "books", a.Titles("type=book"), []string{"T ...And More/i.epub", "T deep/two/j.epub", "T kept.draft.epub"})

	a.Write("Books/deep/.ignore", nil)
	apptest.Equal(t, "counts once another is ignored", a.Scan(), scan.Counts{Unchanged: 2, Missing: 1})
}

func TestRemovingAFolderForgetsItsTitlesAndTouchesNoFile(t *testing.T) {
	a := apptest.New(t)
	a.Write("Movies/Salt (2001).mp4", apptest.Film(format.Facts{}))
	a.Write("Movies/broken.mp4", nil)
	a.Write("Books/weir.epub", apptest.Novel("Ira Penn", "The Weir"))
	a.Scan()
	folders := apptest.Items[scan.Folder](a.Client, "folders")
	movies := folders[2]
	apptest.Equal(t, "the folder", []any{movies.Path, movies.FileCount, movies.ProblemCount}, []any{a.Path("Movies"), 1, 1})

	a.Expect(http.StatusAccepted, "DELETE", "/api/v1/folders/"+movies.ID.String(), nil)
	apptest.Equal(t, "the outer folder does not bring it back", a.Scan(), scan.Counts{Unchanged: 1})
	apptest.Equal(t, "titles", a.Strings(`SELECT title FROM works`), []string{"The Weir"})
	apptest.Equal(t, "libraries", a.Strings(`SELECT name FROM libraries`), []string{"Books"})
	apptest.Equal(t, "problems", problems(a), map[string]string{})

	a.Expect(http.StatusCreated, "POST", "/api/v1/folders", map[string]any{"path": movies.Path, "kind": "other_videos", "library_name": "Clips"})
	apptest.Equal(t, "added again, as another kind", a.Scan(), scan.Counts{Added: 1, Unchanged: 1, Failed: 1})
	apptest.Equal(t, "libraries", a.Strings(`SELECT name FROM libraries ORDER BY 1`), []string{"Books", "Clips"})
}

func TestGivingASubfolderItsOwnKindMovesItsFiles(t *testing.T) {
	a := apptest.New(t)
	a.Write("clips/Salt.mp4", apptest.Film(format.Facts{}))
	a.Scan()
	video := a.Find("video", "Salt")
	a.Report(video.ID, map[string]any{"position_seconds": 4})
	a.AddFolder(a.Path("clips"), "movies")
	apptest.Equal(t, "counts", a.Scan(), scan.Counts{Moved: 1})
	apptest.Equal(t, "place", secondsInto(a, a.Find("movie", "Salt").ID), 4)
	apptest.Equal(t, "videos", a.Titles("type=video"), []string{})
}

func TestAddingABadFolderSaysWhy(t *testing.T) {
	a := apptest.New(t)
	a.Write("Movies/a file", nil)
	a.Scan()
	for _, c := range []struct {
		status            int
		path, kind, cause string
	}{
		{422, a.Path("nowhere"), "music", "does not exist"},
		{422, a.Path("Movies/a file"), "music", "is a file"},
		{422, "relative", "music", "whole path"},
		{409, a.Path("Movies"), "music", "another kind"},
	} {
		if body := a.Expect(c.status, "POST", "/api/v1/folders", map[string]any{"path": c.path, "kind": c.kind}); !strings.Contains(body, c.cause) {
			t.Errorf("adding %s says %s", c.path, body)
		}
	}
}

func TestMissingFilesAreListedUntilTheyReturn(t *testing.T) {
	a := apptest.New(t)
	for _, name := range []string{"a", "b", "c", "stays"} {
		a.Write("Books/"+name+".epub", apptest.Novel("Ira Penn", name))
	}
	a.Scan()
	away := apptest.RealTempDir(t)
	for _, name := range []string{"a", "b", "c"} {
		a.Move("Books/"+name+".epub", filepath.Join(away, name))
	}
	a.Scan()
	missing := func() (names []string) {
		for cursor := new(""); cursor != nil; {
			page := apptest.Get[httpx.Page[scan.MissingFile]](a.Client, "scan/missing?limit=2&cursor="+*cursor)
			for _, file := range page.Items {
				names = append(names, filepath.Base(file.Path))
				apptest.Equal(t, "time waited", file.ForgottenAt.Sub(file.MissingSince), 90*24*time.Hour)
			}
			cursor = page.NextCursor
		}
		return slices.Sorted(slices.Values(names))
	}
	apptest.Equal(t, "missing", missing(), []string{"a.epub", "b.epub", "c.epub"})
	a.Move(filepath.Join(away, "b"), "Books/b.epub")
	a.Scan()
	apptest.Equal(t, "still missing", missing(), []string{"a.epub", "c.epub"})
}
