package removal_test

import (
	"fmt"
	"image/color"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/feature/oversight"
	"github.com/alcove-library/alcove/internal/feature/removal"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

const subtitles = "1\n00:00:01,000 --> 00:00:02,000\nHello\n"

func film() []byte { return apptest.Film(format.Facts{}) }

// tree lists a folder's files and empty directories, with "BIN" for a title's directory in the bin.
func tree(t *testing.T, root string) []string {
	t.Helper()
	paths := []string{}
	apptest.Must(t, fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if inner, _ := os.ReadDir(filepath.Join(root, path)); len(inner) > 0 || path == "." || err != nil {
			return err
		}
		if parts := strings.SplitN(path, "/", 3); parts[0] == ".alcove-recycle" {
			path = "BIN/" + parts[len(parts)-1]
		}
		if entry.IsDir() {
			path += "/"
		}
		paths = append(paths, path)
		return nil
	}))
	slices.Sort(paths)
	return paths
}

func fates(a *apptest.Alcove, d removal.Deletion) (lines []string) {
	for _, file := range d.Files {
		lines = append(lines, fmt.Sprint(file.Fate, " ", filepath.ToSlash(strings.TrimPrefix(file.Path, a.Media+string(filepath.Separator)))))
	}
	return lines
}

func bin(a *apptest.Alcove) []removal.RecycledTitle {
	return apptest.Items[removal.RecycledTitle](a.Client, "recycle-bin")
}

func excluded(a *apptest.Alcove) []removal.ExcludedFile {
	return apptest.Items[removal.ExcludedFile](a.Client, "excluded-files")
}

func failures(a *apptest.Alcove) []oversight.OperationView {
	return apptest.Items[oversight.OperationView](a.Client, "operations?state=failed")
}

func reasons(a *apptest.Alcove) (all []string) {
	for _, op := range failures(a) {
		for _, file := range apptest.Items[operations.FlaggedFile](a.Client, "operations/"+op.ID.String()+"/files") {
			all = append(all, filepath.Base(file.Path)+": "+file.Reason)
		}
	}
	return all
}

func lastWord(a *apptest.Alcove) string {
	return apptest.Items[oversight.OperationView](a.Client, "operations")[0].Reason
}

func retry(a *apptest.Alcove) {
	a.Act(http.MethodPost, "operations/"+failures(a)[0].ID.String()+"/retry", nil)
	a.Work()
}

func restore(a *apptest.Alcove) {
	a.Expect(http.StatusOK, http.MethodPost, "/api/v1/recycle-bin/"+bin(a)[0].ID.String()+"/restore", nil)
	a.Work()
}

func TestM1OnlyTheFilesThatWereNamedGoAndTheyComeBack(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for _, name := range []string{"Harbour (2001).mp4", "Harbour Lights (2004).mp4", "Alone (1999)/Alone (1999).mp4"} {
		a.Write("Shared/"+name, film())
	}
	for _, name := range []string{"Harbour (2001).en.srt", "Harbour Lights (2004).en.srt", "notes.txt"} {
		a.Write("Shared/"+name, []byte(subtitles))
	}
	a.Write("Shared/poster.jpg", apptest.Picture(color.White))
	a.Scan()
	a.Manage(a.Media)
	before := tree(t, a.Media)
	contents, err := os.ReadFile(a.Path("Shared/Alone (1999)/Alone (1999).mp4"))
	apptest.Must(t, err)

	plan := a.DeleteTitle(a.Find("movie", "Harbour").ID)
	apptest.Equal(t, "the confirmation", fates(a, plan), []string{"recycled Shared/Harbour (2001).mp4", "recycled Shared/Harbour (2001).en.srt"})
	apptest.Equal(t, "the films, before any file has moved", len(a.Titles("type=movie")), 2)
	apptest.Equal(t, "a scan meanwhile adds", a.Scan().Added, 0)
	apptest.Equal(t, "exclusions shown meanwhile", len(excluded(a)), 0)
	a.DeleteTitle(a.Find("movie", "Alone").ID)
	a.Work()
	apptest.Equal(t, "the folder", tree(t, a.Media), []string{
		"BIN/Shared/Alone (1999)/Alone (1999).mp4", "BIN/Shared/Harbour (2001).en.srt", "BIN/Shared/Harbour (2001).mp4",
		"Shared/Alone (1999)/", "Shared/Harbour Lights (2004).en.srt", "Shared/Harbour Lights (2004).mp4", "Shared/notes.txt", "Shared/poster.jpg",
	})
	apptest.Equal(t, "exclusions", a.Strings(`SELECT relative_path FROM excluded_source_files`), []string{})
	listed := bin(a)[1]
	apptest.Equal(t, "the bin", []any{listed.Title, len(listed.Paths), listed.ExpiresAt.Sub(listed.DeletedAt)}, []any{"Harbour", 2, 30 * 24 * time.Hour})

	a.Limit(a.Client, 12, false)
	for _, list := range []string{"recycle-bin", "operations"} {
		apptest.Equal(t, list+" under a content limit", len(apptest.Items[any](a.Client, list)), 0)
	}
	a.Exec(`UPDATE profiles SET content_limit = NULL`)

	restore(a)
	restore(a)
	apptest.Equal(t, "the folder after restoring", tree(t, a.Media), before)
	apptest.Equal(t, "the films after restoring", len(a.Titles("type=movie")), 3)
	apptest.Equal(t, "the bin after restoring", len(bin(a)), 0)
	back, err := os.ReadFile(a.Path("Shared/Alone (1999)/Alone (1999).mp4"))
	apptest.Equal(t, "the contents", err == nil && slices.Equal(back, contents), true)
}

func TestM1ASidecarThatAnotherTitleUsesStays(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	sheet := func(files ...string) (text []byte) {
		for i, file := range files {
			text = fmt.Appendf(text, "FILE %q WAVE\nTRACK 0%d AUDIO\nINDEX 01 00:00:00\n", file, i+1)
		}
		return text
	}
	for i, name := range []string{"Cover", "Ebb"} {
		a.Write("Mixed/"+name+".mp3", apptest.MP3(apptest.Song("Ada Marsh", "Tides", i+1, name)))
	}
	a.Write("Mixed/Fog.mp3", apptest.MP3(apptest.Song("Kit Lowe", "Weather", 1, "Fog")))
	a.Write("Mixed/cover.jpg", apptest.Picture(color.White))
	a.Write("Mixed/Cover.cue", sheet("rip.wav"))
	a.Write("Mixed/Cover.m3u", []byte("Cover.mp3\nEbb.mp3\n"))
	a.Write("Mixed/Ebb.cue", sheet("Ebb.wav", "Fog.wav"))
	a.Write("Mixed/Ebb.m3u", []byte("Ebb.mp3\n../Elsewhere/Rain.mp3\n"))
	a.Scan()
	a.Manage(a.Media)
	apptest.Equal(t, "the confirmation", fates(a, a.DeleteTitle(a.Find("album", "Tides").ID)),
		[]string{"recycled Mixed/Cover.mp3", "recycled Mixed/Ebb.mp3", "recycled Mixed/Cover.cue", "recycled Mixed/Cover.m3u"})
	a.Write("Mixed/Ebb.lrc", []byte("[00:01.00]It came since"))
	a.Write("Mixed/Cover.m3u", []byte("Fog.mp3\n"))
	a.Work()
	apptest.Equal(t, "the folder", tree(t, a.Path("Mixed")), []string{"Cover.m3u", "Ebb.cue", "Ebb.lrc", "Ebb.m3u", "Fog.mp3", "cover.jpg"})
}

func TestM1ASeasonWithNoFilesLeftTakesNothingOfItsShow(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for _, name := range []string{"Season 1/Coast S01E01-E02.mp4", "Season 2/Coast S02E01.mp4", "Season 2/Coast S02E02.mp4"} {
		a.Write("Coast/"+name, film())
	}
	apptest.Must(t, os.Mkdir(a.Path("Coast/Stray"), 0o755))
	a.Scan()
	a.Manage(a.Media)
	seasons := a.Works("parent=" + a.Find("show", "Coast").ID.String())
	a.Delete("Coast/Season 2/Coast S02E01.mp4")
	a.Scan()
	a.Delete("Coast/Season 2/Coast S02E02.mp4") // and no scan has noticed

	plan := a.DeleteTitle(seasons[1].ID)
	apptest.Equal(t, "the confirmation", fates(a, plan), []string{"missing Coast/Season 2/Coast S02E01.mp4", "recycled Coast/Season 2/Coast S02E02.mp4"})
	a.Work()
	apptest.Equal(t, "the folder", tree(t, a.Media), []string{"Coast/Season 1/Coast S01E01-E02.mp4", "Coast/Season 2/", "Coast/Stray/"})
	apptest.Equal(t, "what is listed", []int{len(bin(a)), len(excluded(a)), len(failures(a))}, []int{0, 0, 0})

	plan = a.DeleteTitle(a.Works("parent=" + seasons[0].ID.String())[1].ID)
	apptest.Equal(t, "what goes with an episode that shares its file", plan.AlsoDeleted, []string{"Episode 1", "Season 1", "Coast"})
	apptest.Equal(t, "titles left", a.Strings(`SELECT title FROM works`), []string{})
}

func TestM2RemovingAFolderTouchesNoFile(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	photos := apptest.RealTempDir(t)
	a.Write(photos+"/Beach/one.jpg", apptest.Picture(color.White))
	a.Write(photos+"/two.jpg", apptest.Picture(color.Black))
	a.Write("Tides.epub", apptest.Novel("Ada Marsh", "Tides"))
	a.Write("Gulls.epub", apptest.Novel("Ada Marsh", "Gulls"))
	source := a.LinkSource(a.Profile, photos, "photos")
	a.Scan()
	folder := a.Manage(a.Media)
	a.DeleteTitle(a.Find("book", "Tides").ID)
	a.Work()
	apptest.Equal(t, "photos", len(a.Strings(`SELECT id FROM local_items`)), 2)

	for _, path := range []string{"view/sources/" + source.String(), "folders/" + folder.String()} {
		if reply := a.Do(http.MethodDelete, "/api/v1/"+path, nil); reply.Code >= 300 {
			t.Fatalf("%s: %s", path, reply.Body)
		}
	}
	apptest.Must(t, a.Jobs().WorkOff(t.Context(), jobs.Scanning, jobs.View))
	a.Exec(`UPDATE recycled_titles SET expires_at = deleted_at`)
	_, err := a.Tasks.Perform(t.Context(), "expire_recycle_bin")
	apptest.Must(t, err)
	a.Work()
	apptest.Equal(t, "records", a.Strings(`SELECT 'photo' FROM local_items UNION SELECT 'title' FROM works UNION SELECT 'bin' FROM recycled_titles`), []string{})
	apptest.Equal(t, "the linked folder", tree(t, photos), []string{"Beach/one.jpg", "two.jpg"})
	apptest.Equal(t, "the managed folder", tree(t, a.Media), []string{"BIN/Tides.epub", "Gulls.epub"})
}

func TestAllThatIsTiedToATitleGoesButItsPlaceInHistory(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Tides/01.mp3", apptest.MP3(apptest.Song("Ada Marsh", "Tides", 1, "Ebb")))
	a.Write("Tides/cover.jpg", apptest.Picture(color.White))
	a.Scan()
	album, track, kit := a.Find("album", "Tides"), a.Find("track", "Ebb"), a.Member("Kit")
	a.Edit(album.ID, "description", "Mine")
	kit.Report(track.ID, apptest.Body{"position_seconds": 4})
	kit.Expect(http.StatusCreated, http.MethodPost, "/api/v1/playlists", apptest.Body{"title": "Sea", "work_ids": []db.ID{track.ID}})
	a.Exec(`
		INSERT INTO personal_activity (id, profile_id, kind, started_at, ended_at, played_seconds, finished, device_name, work_id, library_id, rating_age, work_type, title)
		SELECT ?, ?, 'listen', created_at, created_at, 4, 0, 'Phone', id, library_id, rating_age, work_type, title FROM works WHERE id = ?`, db.NewID(), kit.Profile, track.ID)
	a.Exec(`INSERT INTO system_activity (occurred_at, action_type, category, collection_name, entity_id) VALUES ('2020', 'MediaAdded', 'added', 'Tides', ?)`, album.ID)

	a.DeleteTitle(album.ID)
	var mentions []string
	for _, column := range a.Strings(`SELECT t.name || '.' || c.name FROM pragma_table_list t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.type = 'BLOB'`) {
		table, _, _ := strings.Cut(column, ".")
		if len(a.Strings(`SELECT 1 FROM `+table+` WHERE `+column+` IN (?, ?, ?)`, album.ID, track.ID, track.Files[0].ID)) > 0 {
			mentions = append(mentions, table)
		}
	}
	apptest.Equal(t, "the tables that still name it", slices.Sorted(slices.Values(mentions)), []string{"application_events", "personal_activity"})
	apptest.Equal(t, "people", a.Strings(`SELECT name FROM persons`), []string{})
	apptest.Equal(t, "the Activity log", a.Strings(`SELECT action_type FROM system_activity WHERE collection_name = 'Tides'`), []string{"TitleDeleted"})
}

func TestAFileThatStaysIsPassedOverUntilItIsAnotherOrIsAddedBack(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	song := func(title string) []byte { return apptest.MP3(apptest.Song("Ada Marsh", title, 1, title)) }
	files := map[string][]byte{"Ebb": song("Ebb"), "Fog": song("Fog")}
	for title, contents := range files {
		a.Write(title+"/01.mp3", contents)
	}
	a.Scan()
	for title := range files {
		apptest.Equal(t, "the confirmation", fates(a, a.DeleteTitle(a.Find("album", title).ID)), []string{"stays " + title + "/01.mp3"})
	}
	apptest.Must(t, a.Jobs().WorkOff(t.Context(), jobs.Filing, jobs.Scanning, jobs.Background))
	apptest.Equal(t, "the folder", tree(t, a.Media), []string{"Ebb/01.mp3", "Fog/01.mp3"})
	apptest.Equal(t, "the reason", []any{excluded(a)[0].Reason, excluded(a)[0].ExcludedBy}, []any{library.InReadOnlyFolder, "Owner"})

	another := song("Mud")
	apptest.Equal(t, "the size of another file", len(another), len(files["Fog"]))
	a.Write("Ebb/01.mp3", files["Ebb"])
	a.Write("Fog/01.mp3", another)
	a.Scan()
	apptest.Equal(t, "albums, with one touched and one replaced", a.Titles("type=album"), []string{"Mud"})
	info, err := os.Stat(a.Path("Ebb/01.mp3"))
	apptest.Must(t, err)
	apptest.Equal(t, "what is excluded", a.Strings(`SELECT title || ' ' || modified_ns FROM excluded_source_files`), []string{fmt.Sprint("Ebb ", info.ModTime().UnixNano())})

	a.Act(http.MethodPost, "excluded-files/add-back", apptest.Body{"excluded_ids": []db.ID{excluded(a)[0].ID}})
	a.Work()
	apptest.Equal(t, "albums, once added back", a.Titles("type=album&sort=title"), []string{"Ebb", "Mud"})
}

func TestAFileThatCannotBeMovedStaysWholeWithAReasonUntilARetry(t *testing.T) {
	t.Parallel()
	var refusal error
	a := apptest.New(t, func(c *app.Config) {
		c.OnFileStep = func(name string) error {
			if name == "rename" || name == "link" {
				return refusal
			}
			return nil
		}
	})
	a.Write("Tides.epub", apptest.Novel("Ada Marsh", "Tides"))
	a.Scan()
	a.Manage(a.Media)
	refusal = syscall.EBUSY
	a.DeleteTitle(a.Find("book", "Tides").ID)
	a.Work()
	apptest.Equal(t, "reasons", reasons(a), []string{"Tides.epub: The file is in use by another program."})
	apptest.Equal(t, "what is listed", []any{len(bin(a)), excluded(a)[0].Reason, a.Titles("type=book")}, []any{0, library.NotDeleted, []string{}})
	apptest.Equal(t, "the folder", tree(t, a.Media), []string{"Tides.epub"})

	a.Act(http.MethodPost, "excluded-files/add-back", apptest.Body{"excluded_ids": []db.ID{excluded(a)[0].ID}})
	refusal = nil
	retry(a)
	apptest.Equal(t, "books, added back before the retry", a.Titles("type=book"), []string{"Tides"})

	apptest.Equal(t, "what the retry says", strings.HasPrefix(lastWord(a), "No file was moved"), true)

	refusedOnce := func() {
		refusal = syscall.EACCES
		a.DeleteTitle(a.Find("book", "Tides").ID)
		a.Work()
		refusal = nil
	}
	refusedOnce()
	another, err := os.ReadFile(a.Path("Tides.epub"))
	apptest.Must(t, err)
	another[10]++ // the time in the first header
	a.Write("Tides.epub", another)
	retry(a)
	apptest.Equal(t, "books, when another file of that size has the name", a.Titles("type=book"), []string{"Tides"})

	refusedOnce()
	retry(a)
	apptest.Equal(t, "the folder after a retry", tree(t, a.Media), []string{"BIN/Tides.epub"})
	apptest.Equal(t, "offline folders", a.Strings(`SELECT path FROM library_folders WHERE offline_since IS NOT NULL`), []string{})
}

func TestTheBinReplacesNothingWaitsForItsDriveAndKeepsFilesFor30Days(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Harbour (2001).mp4", film())
	a.Write("Harbour (2001).en.srt", []byte(subtitles))
	a.Scan()
	a.Manage(a.Media)
	a.DeleteTitle(a.Find("movie", "Harbour").ID)
	a.Work()
	a.Write("Harbour (2001).mp4", film())
	restore(a)
	apptest.Equal(t, "the folder", tree(t, a.Media), []string{"Harbour (2001) (2).en.srt", "Harbour (2001) (2).mp4", "Harbour (2001).mp4"})
	apptest.Equal(t, "what the restore says", lastWord(a), "Its files are back. The name Harbour (2001).mp4 had been taken, so that file is now Harbour (2001) (2).mp4.")

	for _, work := range a.Works("type=movie") {
		a.DeleteTitle(work.ID)
	}
	a.Work()
	night := func() {
		_, err := a.Tasks.Perform(t.Context(), "expire_recycle_bin")
		apptest.Must(t, err)
		a.Work()
	}
	night()
	apptest.Equal(t, "files after a night", len(tree(t, a.Media)), 3)

	a.Exec(`UPDATE recycled_titles SET expires_at = ?`, time.Now().Add(-time.Second))
	away := filepath.Join(t.TempDir(), "away")
	a.Move(".alcove-recycle", away)
	night()
	night()
	apptest.Equal(t, "failures with the drive away", []any{len(failures(a)), reasons(a)[2]}, []any{1, "Harbour (2001).mp4: That folder's drive is not there."})
	if os.Symlink(away, a.Path(".alcove-recycle")) == nil {
		night()
		apptest.Equal(t, "files behind a link that has taken the bin's place", len(tree(t, away)), 3)
		a.Delete(".alcove-recycle")
	}
	a.Move(away, ".alcove-recycle")
	night()
	apptest.Equal(t, "the folder after 30 days", tree(t, a.Media), []string{})
	apptest.Equal(t, "what is left", []int{len(a.Strings(`SELECT id FROM recycled_titles`)), len(failures(a))}, []int{0, 0})
}

func TestWhatIsRefusedOrProtectedStays(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Tides.epub", apptest.Novel("Ada Marsh", "Tides"))
	a.Write("Gulls.epub", apptest.Novel("Ada Marsh", "Gulls"))
	vault, keyholder := apptest.RealTempDir(t), a.Keyholder()
	a.Write(vault+"/Secret.epub", apptest.Novel("Nobody", "Secret"))
	keyholder.AddToVault(vault, library.Books)
	a.Scan()
	tides := a.Find("book", "Tides")
	path := "works/" + tides.ID.String() + "/deletion"
	confirm := func() apptest.Body {
		return apptest.Body{"confirmation": apptest.Get[removal.Deletion](a.Client, path).Confirmation}
	}
	whileReadOnly := confirm()
	folder := a.Manage(a.Media)
	a.Refused(http.StatusConflict, "have changed", http.MethodPost, path, whileReadOnly)
	withoutSidecar := confirm()
	a.Write("Tides.txt", []byte("notes"))
	a.Refused(http.StatusConflict, "have changed", http.MethodPost, path, withoutSidecar)
	a.WithKey(a.Client, access.Curator).Refused(http.StatusForbidden, "administrator", http.MethodPost, path, confirm())
	var secret db.ID
	apptest.Must(t, a.Store.Read(t.Context()).Query(`SELECT id FROM works WHERE title = 'Secret'`).Scan(&secret))
	a.Expect(http.StatusNotFound, http.MethodGet, "/api/v1/works/"+secret.String()+"/deletion", nil)
	apptest.Equal(t, "the fate of a file in the Vault", keyholder.DeleteTitle(secret).Files[0].Fate, "stays")
	a.Scan()
	apptest.Equal(t, "what names it outside the Vault", a.Strings(`
		SELECT title FROM works WHERE title = 'Secret' UNION ALL SELECT title FROM media_operations
		UNION ALL SELECT collection_name FROM system_activity WHERE collection_name = 'Secret'`), []string{})
	apptest.Equal(t, "exclusions outside the open Vault", len(apptest.Items[removal.ExcludedFile](keyholder, "excluded-files")), 0)
	back := apptest.Body{"excluded_ids": []db.ID{apptest.Items[removal.ExcludedFile](keyholder, "vault/excluded-files")[0].ID}}
	a.Expect(http.StatusNotFound, http.MethodGet, "/api/v1/vault/excluded-files", nil)
	a.Expect(http.StatusNotFound, http.MethodPost, "/api/v1/excluded-files/add-back", back)
	a.Expect(http.StatusNotFound, http.MethodPost, "/api/v1/vault/excluded-files/add-back", back)
	keyholder.Act(http.MethodPost, "vault/excluded-files/add-back", back)
	a.Work()
	apptest.Equal(t, "the Vault's titles, once added back", len(a.Strings(`SELECT id FROM works WHERE title = 'Secret'`)), 1)

	a.Change(func(tx *db.Tx) error {
		here := filing.Place{Folder: folder, Path: "Tides.epub"}
		filing.Plan(tx, operations.Add(tx, operations.Operation{Kind: "organise_folder"}), filing.Move{From: here, To: here.At("Other.epub"), Asset: tides.Files[0].ID})
		filing.Note(tx, db.NewID(), filing.Line{From: here.At("Gulls.epub"), Outcome: filing.LeftInSource})
		return nil
	})
	a.Refused(http.StatusConflict, "being moved", http.MethodPost, path, confirm())
	a.DeleteTitle(a.Find("book", "Gulls").ID)
	a.Work()
	apptest.Equal(t, "the reason", excluded(a)[0].Reason, library.KeptByMerge)
	apptest.Equal(t, "the folder", tree(t, a.Media), []string{"Gulls.epub", "Tides.epub", "Tides.txt"})
	apptest.Equal(t, "books", a.Titles("type=book"), []string{"Tides"})
}

func TestAScanThatWasAlreadyReadingDoesNotBringATitleBack(t *testing.T) {
	t.Parallel()
	var midScan atomic.Pointer[func()]
	a := apptest.New(t, func(c *app.Config) {
		c.OnQuery = func(query string, _ []any) {
			if strings.Contains(query, "FROM ingestion_log WHERE directory_id") { // it has listed the directory, and is about to read it
				if interrupt := midScan.Swap(nil); interrupt != nil {
					(*interrupt)()
				}
			}
		}
	})
	a.Write("Tides.epub", apptest.Novel("Ada Marsh", "Tides"))
	a.Scan()
	book := a.Find("book", "Tides").ID
	a.Write("cover.jpg", apptest.Picture(color.White))
	midScan.Store(new(func() { a.DeleteTitle(book) }))
	a.Scan()
	apptest.Equal(t, "titles", a.Strings(`SELECT title FROM works`), []string{})
}
