package importfolder_test

import (
	"image/color"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/feature/importfolder"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// house has an Import folder, and a managed folder for each of some kinds in shelves.
type house struct {
	*apptest.Alcove
	t              *testing.T
	inbox, shelves string
}

func newHouse(t *testing.T, inbox string, kinds string, adjustments ...func(*app.Config)) house {
	h := house{apptest.New(t, adjustments...), t, inbox, apptest.RealTempDir(t)}
	for kind := range strings.FieldsSeq(kinds) {
		h.AddFolder(h.shelf(kind), kind)
		h.Manage(h.shelf(kind))
	}
	h.UseImportFolder(inbox)
	return h
}

func (h house) shelf(path string) string { return filepath.Join(h.shelves, path) }

func (h house) drop(path string, contents []byte) { h.Write(filepath.Join(h.inbox, path), contents) }

func (h house) settle() {
	h.t.Helper()
	h.LetImportsSettle()
	h.Work()
}

func (h house) expect(filed []string, staying ...string) {
	h.t.Helper()
	apptest.Equal(h.t, "the libraries", apptest.PathsBelow(h.t, h.shelves), filed)
	apptest.Equal(h.t, "the Import folder", apptest.PathsBelow(h.t, h.inbox), staying)
}

func (h house) present() []importfolder.ImportFile {
	return apptest.Items[importfolder.ImportFile](h.Client, "import-folder/files")
}

func (h house) left() (states []string) {
	for _, f := range apptest.Items[importfolder.ImportFile](h.Client, "import-folder/files?list=left") {
		states = append(states, f.Path+" "+string(f.State))
	}
	slices.Sort(states)
	return states
}

// waits checks how a file stands, and returns its id.
func (h house) waits(path string, state importfolder.State, words string) db.ID {
	h.t.Helper()
	all := h.present()
	i := slices.IndexFunc(all, func(f importfolder.ImportFile) bool { return f.Path == path })
	if i < 0 || all[i].State != state || !strings.Contains(all[i].Reason, words) {
		h.t.Fatalf("%s should be %s with %q, among %+v", path, state, words, all)
	}
	return all[i].ID
}

func (h house) libraryOf(kind string) (id db.ID) {
	apptest.Must(h.t, h.Store.Read(h.t.Context()).Query(`SELECT id FROM libraries WHERE kind = ?`, kind).Scan(&id))
	return id
}

func film() []byte { return apptest.Film(format.Facts{}) }

func song(number int, title string) []byte {
	return apptest.FLAC(apptest.Song("Herons", "Ebb", number, title))
}

func chapter(number int, title string) []byte {
	tags := apptest.Song("Ada Marsh", "Tides", number, title)
	tags.Genres = []string{"Audiobook"}
	return apptest.MP3(tags)
}

var subtitles = []byte("1\n00:00:01,000 --> 00:00:02,000\nHello\n")

func TestFilesAndWholeFoldersAreSortedNamedAndMovedAcrossDrives(t *testing.T) {
	t.Parallel()
	h := newHouse(t, apptest.SecondDrive(t), "movies tv music audiobooks books comics")
	movie, picture := film(), apptest.Picture(color.White)
	for path, contents := range map[string][]byte{
		"Salt.Road.2010.1080p.BluRay.x264-GRP.mp4":          movie,
		"Salt.Road.2010.1080p.BluRay.x264-GRP.en.srt":       subtitles,
		"Nets.2002.720p/Nets.2002.720p.mp4":                 film(),
		"Nets.2002.720p/Subs/2_English.srt":                 subtitles,
		"Harbour (2019)/Season 1/Subs/02 - Rain/French.srt": subtitles,
		"download (3).epub":                                 apptest.Novel("Ada Marsh", "Gulls"),
		"Movies/in the wrong place.epub":                    apptest.Novel("Ada Marsh", "Nets"),
		"Heron 003 (2017).cbz":                              apptest.Comic(format.Facts{}),
		"Music/rip/CD1/a.flac":                              song(1, "Low"),
		"Music/rip/CD2/a.flac":                              song(1, "High"),
		"Music/rip/cover.jpg":                               picture,
		"Music/rip/.DS_Store":                               {1},
		"spoken/1.mp3":                                      chapter(1, "Out"),
		"spoken/2.mp3":                                      chapter(2, "Home"),
		"Harbour (2019)/poster.jpg":                         picture,
		"Harbour (2019)/Season 1/01 - Fog.mp4":              film(),
		"Harbour (2019)/Season 1/02 - Rain.mp4":             film(),
		"Harbour (2019)/Extras/Making It.mp4":               film(),
	} {
		h.drop(path, contents)
	}
	h.settle()
	h.expect([]string{
		"audiobooks/Ada Marsh/Tides/01 Out.mp3", "audiobooks/Ada Marsh/Tides/02 Home.mp3",
		"books/Ada Marsh/Gulls/Gulls.epub", "books/Ada Marsh/Nets/Nets.epub",
		"comics/Heron/Heron - 003 (2017).cbz",
		"movies/Nets (2002)/Nets (2002).English.2.srt", "movies/Nets (2002)/Nets (2002).mp4",
		"movies/Salt Road (2010)/Salt Road (2010).en.srt", "movies/Salt Road (2010)/Salt Road (2010).mp4",
		"music/Herons/Ebb/Disc 1/01 - Low.flac", "music/Herons/Ebb/Disc 2/01 - High.flac", "music/Herons/Ebb/cover.jpg",
		"tv/Harbour (2019)/Extras/Making It.mp4",
		"tv/Harbour (2019)/Season 01/Harbour - s01e01 - Fog.mp4",
		"tv/Harbour (2019)/Season 01/Harbour - s01e02 - Rain.French.srt", "tv/Harbour (2019)/Season 01/Harbour - s01e02 - Rain.mp4",
		"tv/Harbour (2019)/poster.jpg",
	})
	arrived, _ := os.ReadFile(h.shelf("movies/Salt Road (2010)/Salt Road (2010).mp4"))
	apptest.Equal(t, "the film's bytes", slices.Equal(arrived, movie), true)
	folders, _ := filepath.Glob(filepath.Join(h.inbox, "*"))
	inside, _ := filepath.Glob(filepath.Join(h.inbox, "*", "*"))
	apptest.Equal(t, "the six sub-folders, and what is in them", []int{len(folders), len(inside)}, []int{6, 0})
	for workType, want := range map[string][]string{
		"movie": {"Nets", "Salt Road"}, "show": {"Harbour"}, "album": {"Ebb"}, "audiobook": {"Tides"}, "book": {"Gulls", "Nets"}, "comic": {"Heron #3"},
	} {
		apptest.Equal(t, workType, h.Titles("type="+workType), want)
	}
	apptest.Equal(t, "the operation", h.Strings(`SELECT status || ': ' || result_summary FROM media_operations`), []string{"done: 12 files imported."})

	apptest.Equal(t, "the subtitles' languages", h.Strings(`SELECT language FROM text_tracks ORDER BY 1`), []string{"en", "en", "fr"})

	h.drop("Salt.Road.2010.1080p.BluRay.x264-GRP.de.srt", subtitles)
	h.settle()
	if _, err := os.Stat(h.shelf("movies/Salt Road (2010)/Salt Road (2010).de.srt")); err != nil {
		t.Error("subtitles that came later did not follow their film:", err)
	}
}

func TestAFolderWaitsUntilAllOfItIsWhole(t *testing.T) {
	t.Parallel()
	h := newHouse(t, apptest.RealTempDir(t), "music")
	start := time.Now()
	lookAfter := func(seconds time.Duration) {
		apptest.Must(t, h.Importer.Look(t.Context(), start.Add(seconds*time.Second)))
		h.Work()
	}
	second := song(2, "High")
	h.drop("Music/Ebb/1.flac", song(1, "Low"))
	h.drop("Music/Ebb/2.flac", second[:len(second)/2])
	lookAfter(0)
	h.drop("Music/Ebb/2.flac", second)
	lookAfter(25)
	lookAfter(50)
	h.waits("Music/Ebb/1.flac", importfolder.Arriving, "nothing more is written")

	h.drop("Music/Ebb/3.flac.part", song(3, "Slack"))
	lookAfter(100)
	lookAfter(200)
	h.waits("Music/Ebb/3.flac.part", importfolder.Ignored, "unfinished download")
	h.expect(nil, "Music/Ebb/1.flac", "Music/Ebb/2.flac", "Music/Ebb/3.flac.part")

	h.Move(filepath.Join(h.inbox, "Music/Ebb/3.flac.part"), filepath.Join(h.inbox, "Music/Ebb/3.flac"))
	lookAfter(210)
	lookAfter(240)
	h.expect([]string{"music/Herons/Ebb/01 - Low.flac", "music/Herons/Ebb/02 - High.flac", "music/Herons/Ebb/03 - Slack.flac"})

	if runtime.GOOS == "linux" { // a download that has paused under its own name
		h.drop("Music/Ebb/5.flac", song(5, "Turn"))
		paused, err := os.OpenFile(filepath.Join(h.inbox, "Music/Ebb/5.flac"), os.O_WRONLY, 0)
		apptest.Must(t, err)
		lookAfter(300)
		lookAfter(600)
		h.waits("Music/Ebb/5.flac", importfolder.Arriving, "open for writing")
		apptest.Must(t, paused.Close())
		lookAfter(640)
		apptest.Equal(t, "what waits once it is closed", len(h.present()), 0)
	}

	// This one changes after it has been taken for whole.
	h.drop("Music/4.flac", song(4, "Neap"))
	h.LetImportsSettle()
	h.drop("Music/4.flac", song(4, "Spring"))
	h.Work()
	h.waits("Music/4.flac", importfolder.Arriving, "")
}

func TestEachFileThatWaitsSaysWhyAndALibraryCanBeChosen(t *testing.T) {
	t.Parallel()
	h := newHouse(t, apptest.RealTempDir(t), "movies other_videos music")
	readOnly := apptest.RealTempDir(t)
	h.Write(filepath.Join(readOnly, "Nets.epub"), apptest.Novel("Ada Marsh", "Nets"))
	h.AddFolder(readOnly, "books")
	h.Scan()
	before := apptest.Imprint(t, readOnly)
	h.drop("At the Fair.mp4", film())
	h.drop("At the Fair.srt", subtitles)
	h.drop("Movies/title_t00.mp4", film())
	h.drop("Gulls.epub", apptest.Novel("Ada Marsh", "Gulls"))
	h.drop("Heron 1.cbz", apptest.Comic(format.Facts{}))
	h.drop("Photos/Party (2001).mp4", film())
	h.drop("comic.zip", apptest.Comic(format.Facts{}))
	h.drop("lone.srt", subtitles)
	h.drop("setup.exe", []byte("MZ"))
	apptest.Must(t, os.Symlink(filepath.Join(readOnly, "Nets.epub"), filepath.Join(h.inbox, "link.epub")))
	dropped := apptest.Imprint(t, h.inbox)
	h.settle()
	apptest.Equal(t, "the Import folder", apptest.Imprint(t, h.inbox), dropped)
	apptest.Equal(t, "the read-only folder", apptest.Imprint(t, readOnly), before)
	apptest.Equal(t, "operations", len(h.Strings(`SELECT title FROM media_operations`)), 0)

	video := h.waits("At the Fair.mp4", importfolder.Undecided, "Is it a film?")
	h.waits("At the Fair.srt", importfolder.Undecided, "Is it a film?")
	nameless := h.waits("Movies/title_t00.mp4", importfolder.Undecided, "which title it is")
	h.waits("Gulls.epub", importfolder.Homeless, "has no managed folder")
	h.waits("Heron 1.cbz", importfolder.Homeless, "no library of that kind")
	h.waits("Photos/Party (2001).mp4", importfolder.Ignored, "belong to one person")
	h.waits("comic.zip", importfolder.Ignored, "does not unpack")
	h.waits("lone.srt", importfolder.Ignored, "came with it")
	h.waits("setup.exe", importfolder.Ignored, "no film, song or book")
	h.waits("link.epub", importfolder.Ignored, "a link")
	if notices := h.SignIn(h.Profile).Expect(http.StatusOK, http.MethodGet, "/api/v1/notices", nil); !strings.Contains(notices, "import-waiting") {
		t.Error("nobody is told:", notices)
	}

	const choices = "/api/v1/import-folder/choices"
	h.Refused(http.StatusUnprocessableEntity, "not the sort of file", http.MethodPost, choices, apptest.Body{"file_ids": []db.ID{video}, "library_id": h.libraryOf("music")})
	h.Expect(http.StatusAccepted, http.MethodPost, choices, apptest.Body{"file_ids": []db.ID{video}, "library_id": h.libraryOf("other_videos")})
	h.Expect(http.StatusAccepted, http.MethodPost, choices, apptest.Body{"file_ids": []db.ID{nameless}, "library_id": h.libraryOf("movies")})
	h.Manage(readOnly)
	h.settle()
	h.expect([]string{"movies/title_t00.mp4", "other_videos/At the Fair.mp4", "other_videos/At the Fair.srt"},
		"Heron 1.cbz", "Photos/Party (2001).mp4", "comic.zip", "link.epub", "lone.srt", "setup.exe")
	apptest.Equal(t, "the folder that is now managed", apptest.PathsBelow(t, readOnly), []string{"Ada Marsh/Gulls/Gulls.epub", "Nets.epub"})
}

func TestAnExactCopyIsRemovedAndNothingIsReplaced(t *testing.T) {
	t.Parallel()
	h := newHouse(t, apptest.RealTempDir(t), "books music")
	readOnly := apptest.RealTempDir(t)
	gulls, low := apptest.Novel("Ada Marsh", "Gulls"), apptest.MP3(apptest.Song("Herons", "Ebb", 1, "Low"))
	h.Write(filepath.Join(readOnly, "old.epub"), gulls)
	h.AddFolder(readOnly, "books")
	h.Write(h.shelf("books/Ada Marsh/Nets/Nets.epub"), apptest.Novel("Ada Marsh", "Nets"))
	h.Write(h.shelf("music/Herons/Ebb/01 - Low.mp3"), low)
	h.Scan()
	before := apptest.Imprint(t, readOnly)

	// This one differs only where no sample is taken.
	nearly := slices.Clone(low)
	nearly[len(nearly)/4] ^= 1
	sample := func(file []byte) int64 {
		hash, _ := library.SampleHash(strings.NewReader(string(file)), int64(len(file)))
		return hash
	}
	apptest.Equal(t, "the samples", sample(nearly), sample(low))
	tides := apptest.Novel("Ada Marsh", "Tides")
	apptest.Must(t, os.Link(filepath.Join(readOnly, "old.epub"), filepath.Join(h.inbox, "again.epub")))
	h.drop("again.jpg", apptest.Picture(color.White))
	h.drop("nets.epub", apptest.Novel("Ada Marsh", "Nets"))
	h.drop("tides a.epub", tides)
	h.drop("tides b.epub", tides)
	h.drop("Music/other rip/1.mp3", nearly)
	h.drop("Music/other rip/2.flac", song(2, "High"))
	h.settle()
	h.expect([]string{
		"books/Ada Marsh/Nets/Nets (2).epub", "books/Ada Marsh/Nets/Nets.epub", "books/Ada Marsh/Tides/Tides.epub",
		"music/Herons/Ebb (2)/01 - Low.mp3", "music/Herons/Ebb (2)/02 - High.flac", "music/Herons/Ebb/01 - Low.mp3",
	}, "again.jpg")
	h.waits("again.jpg", importfolder.Ignored, "in the library already")
	if notices := h.SignIn(h.Profile).Expect(http.StatusOK, http.MethodGet, "/api/v1/notices", nil); !strings.Contains(notices, "Both were kept") {
		t.Error("nobody is told of the clash:", notices)
	}
	apptest.Equal(t, "what left", h.left(), []string{
		"Music/other rip/1.mp3 imported", "Music/other rip/2.flac imported",
		"again.epub duplicate", "nets.epub imported", "tides a.epub imported", "tides b.epub duplicate",
	})
	apptest.Equal(t, "the read-only folder", apptest.Imprint(t, readOnly), before)

	h.Change(func(tx *db.Tx) error {
		library.SetKeepsCopies(tx, h.FolderAt(h.shelf("books")), true)
		return nil
	})
	h.drop("tides c.epub", tides)
	h.settle()
	apptest.Equal(t, "where copies are kept", apptest.PathsBelow(t, h.shelf("books/Ada Marsh/Tides")), []string{"Tides (2).epub", "Tides.epub"})
}

func TestLatePartsJoinTheirOwnRecordingAndTwoRecordingsStayApart(t *testing.T) {
	t.Parallel()
	h := newHouse(t, apptest.RealTempDir(t), "audiobooks music")
	h.drop("all/first reader/1.mp3", chapter(1, "Out"))
	h.drop("all/first reader/2.mp3", chapter(2, "Back"))
	h.drop("all/second reader/1.mp3", chapter(1, "Away"))
	h.drop("all/second reader/2.mp3", chapter(2, "Adrift"))
	h.drop("all/Music/flac/1.flac", song(1, "Low"))
	h.drop("all/Music/mp3/1.mp3", apptest.MP3(apptest.Song("Herons", "Ebb", 1, "Low")))
	h.settle()
	h.drop("all/second reader/3.mp3", chapter(3, "Home"))
	h.drop("all/Music/mp3/2.mp3", apptest.MP3(apptest.Song("Herons", "Ebb", 2, "High")))
	h.settle()
	h.expect([]string{
		"audiobooks/Ada Marsh/Tides (2)/01 Away.mp3", "audiobooks/Ada Marsh/Tides (2)/02 Adrift.mp3", "audiobooks/Ada Marsh/Tides (2)/03 Home.mp3",
		"audiobooks/Ada Marsh/Tides/01 Out.mp3", "audiobooks/Ada Marsh/Tides/02 Back.mp3",
		"music/Herons/Ebb (2)/01 - Low.mp3", "music/Herons/Ebb (2)/02 - High.mp3", "music/Herons/Ebb/01 - Low.flac",
	})
}

// Pitfall M3.
func TestABookThatFailsPartWaySurvivesWithItsReasonAndIsNotCalledImported(t *testing.T) {
	t.Parallel()
	full := true
	h := newHouse(t, apptest.SecondDrive(t), "books", func(c *app.Config) {
		c.OnFileStep = func(step string) error {
			if full && step == "verify" {
				return syscall.ENOSPC
			}
			return nil
		}
	})
	whole := apptest.Novel("Ada Marsh", "Gulls")
	h.drop("Books/cut short.epub", whole[:len(whole)/2])
	h.drop("Books/whole.epub", whole)
	h.drop("Books/whole.jpg", synth.JPEG(8, 8, color.White))
	before := apptest.Imprint(t, h.inbox)
	h.settle()
	apptest.Equal(t, "the originals", apptest.Imprint(t, h.inbox), before)
	apptest.Equal(t, "the library", apptest.PathsBelow(t, h.shelves), nil)
	h.waits("Books/cut short.epub", importfolder.Failed, "damaged")
	h.waits("Books/whole.epub", importfolder.Failed, "full")
	apptest.Equal(t, "what is said to have left", h.left(), nil)
	apptest.Equal(t, "the events", h.Strings(`SELECT event_type FROM application_events WHERE payload LIKE '%"imported"%'`), []string{"ingestion.failed"})
	op := apptest.Items[operations.Operation](h.Client, "operations")[0]
	apptest.Equal(t, "the operation", string(op.State)+": "+op.Reason, "failed: 3 files not imported.")

	full = false
	h.Act(http.MethodPost, "operations/"+op.ID.String()+"/retry", nil)
	h.Work()
	h.expect([]string{"books/Ada Marsh/Gulls/Gulls.epub", "books/Ada Marsh/Gulls/Gulls.jpg"}, "Books/cut short.epub")
	h.waits("Books/cut short.epub", importfolder.Failed, "damaged")
}

func TestTheImportFolderStandsApart(t *testing.T) {
	t.Parallel()
	h := newHouse(t, apptest.RealTempDir(t), "books")
	apptest.Must(t, os.Mkdir(h.Path("inner"), 0o755))
	before := apptest.Imprint(t, h.Media)
	for _, path := range []string{h.Media, h.Path("inner"), h.shelves, h.DataDir} {
		h.Refused(http.StatusConflict, "stand apart", http.MethodPut, "/api/v1/import-folder", apptest.Body{"path": path})
	}
	apptest.Equal(t, "the read-only folder", apptest.Imprint(t, h.Media), before)
	h.Member("Kit").Expect(http.StatusForbidden, http.MethodGet, "/api/v1/import-folder/files", nil)

	// A Vault folder within it is neither given away nor imported, even once it has left the Vault.
	keyholder, private := h.Keyholder(), filepath.Join(h.inbox, "Private")
	h.drop("Private/Diary.epub", apptest.Novel("Ada Marsh", "Diary"))
	keyholder.AddToVault(private, library.Books)
	keyholder.Refused(http.StatusConflict, "stand apart", http.MethodPut, "/api/v1/import-folder", apptest.Body{"path": h.inbox})
	h.UseImportFolder(h.inbox)
	h.settle()
	keyholder.Act(http.MethodDelete, "vault/folders/"+h.FolderAt(private).String(), nil)
	h.Work()
	h.settle()
	apptest.Equal(t, "what is listed", len(h.present()), 0)
	h.expect(nil, "Private/Diary.epub")
	apptest.Must(t, os.RemoveAll(private))

	// Once it is added as a library it is read-only, even for a file that was ready to go.
	h.drop("Books/Gulls.epub", apptest.Novel("Ada Marsh", "Gulls"))
	h.LetImportsSettle()
	h.AddFolder(filepath.Join(h.inbox, "Books"), "books")
	h.Work()
	h.expect(nil, "Books/Gulls.epub")
	if trouble := apptest.Get[importfolder.ImportFolder](h.Client, "import-folder").Trouble; !strings.Contains(trouble, "stand apart") {
		t.Errorf("the trouble is %q", trouble)
	}
	h.Expect(http.StatusNoContent, http.MethodDelete, "/api/v1/import-folder", nil)
	apptest.Equal(t, "the records", len(h.present()), 0)
	h.expect(nil, "Books/Gulls.epub")
}
