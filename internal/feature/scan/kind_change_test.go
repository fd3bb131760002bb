package scan_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/feature/oversight"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
)

type kindChanger struct {
	*apptest.Alcove
	route string
}

func folderOfKind(t *testing.T, kind library.Kind) kindChanger {
	a := apptest.New(t)
	apptest.Must(t, os.Mkdir(a.Path("Stuff"), 0o755))
	a.AddLibrary(a.Path("Stuff"), kind, "Old")
	return kindChanger{a, "folders/" + a.FolderAt("Stuff").String() + "/kind-change"}
}

func (a kindChanger) plan(kind string) scan.KindChangePlan {
	return apptest.Get[scan.KindChangePlan](a.Client, a.route+"?kind="+kind)
}

func (a kindChanger) change(kind string) oversight.OperationView {
	started := apptest.Ask[scan.StartedKindChange](a.Client, http.StatusAccepted, http.MethodPost, a.route, apptest.Body{"kind": kind})
	a.Work()
	return apptest.Get[oversight.OperationView](a.Client, "operations/"+started.OperationID.String())
}

func (a kindChanger) places() []string {
	return a.Strings(`SELECT concat_ws(' ', w.work_type, w.title, u.position_seconds) FROM user_states u JOIN works w ON w.id = u.work_id
		WHERE u.position_seconds > 0 ORDER BY 1`)
}

func TestVideosThatWereEpisodesBecomeAShowWithEveryonesPlace(t *testing.T) {
	t.Parallel()
	a := folderOfKind(t, library.OtherVideos)
	a.Write("Stuff/Coast/Coast S01E01 Ebb.mp4", apptest.Film(format.Facts{}))
	a.Write("Stuff/Coast/Coast S01E02 Flow.mp4", apptest.Film(format.Facts{}))
	a.Scan()
	kit := a.Member("Kit")
	kit.Report(a.Works("type=video&sort=title")[1].ID, apptest.Body{"position_seconds": 4})
	apptest.Equal(t, "the plan", a.plan("tv"), scan.KindChangePlan{LibraryName: "TV", LibraryIsNew: true, Changing: 2, LookedUp: true})
	a.Exec(`INSERT INTO profile_library_hidden (profile_id, library_id, created_at) SELECT ?, id, created_at FROM libraries`, kit.Profile)
	apptest.Equal(t, "a warning, once the library is hidden from someone", a.plan("tv").WidensAccess, true)
	apptest.Equal(t, "the plan for another area", a.plan("music"), scan.KindChangePlan{LibraryName: "Music", LibraryIsNew: true, Leaving: 2, LookedUp: true})

	op := a.change("tv")
	apptest.Equal(t, "the operation", []any{op.State, op.Reason}, []any{operations.Done, "Files now in TV: 2."})
	apptest.Equal(t, "libraries", a.Strings(`SELECT name FROM libraries`), []string{"TV"})
	apptest.Equal(t, "shows", a.Titles("type=show"), []string{"Coast"})
	apptest.Equal(t, "places", a.places(), []string{"episode Flow 4.0"})
	a.Refused(http.StatusConflict, "of that kind already", http.MethodPost, a.route, apptest.Body{"kind": "tv"})

	a.change("music")
	apptest.Equal(t, "shows in a folder of music", a.Titles("type=show"), []string{})
	a.change("tv")
	apptest.Equal(t, "places after a mistake is put right", a.places(), []string{"episode Flow 4.0"})
	apptest.Equal(t, "shows after a mistake is put right", a.Titles("type=show"), []string{"Coast"})
}

func TestAPlainKindDropsWhatWasLookedUpAndAnotherStartsItsFirstCheckAgain(t *testing.T) {
	t.Parallel()
	a := folderOfKind(t, library.Books)
	a.Write("Stuff/Tides.epub", apptest.Novel("Ada Marsh", "Tides"))
	a.Scan()
	apptest.TeachBook(a.Online(), "OL1W", "Tides", "Ada Marsh", 1987)
	a.LookUp()
	book := a.Find("book", "Tides").ID
	a.Edit(book, "description", "Mine")
	const known = `
		SELECT concat_ws(' ', year, (SELECT value FROM canonical_values WHERE entity_id = w.id AND field_key = 'description'),
			(SELECT outcome FROM identity_jobs), (SELECT state FROM folder_first_checks)) FROM works w WHERE id = ?`
	apptest.Equal(t, "as a book", a.Strings(known, book), []string{"1987 Mine matched checking"})
	a.Exec(`UPDATE folder_first_checks SET state = 'paused'`)
	a.change("comics")
	apptest.Equal(t, "as a comic", a.Strings(known, book), []string{"0 Mine checking"})
	a.change("books")
	a.LookUp()
	apptest.Equal(t, "as a book again", a.Strings(known, book), []string{"1987 Mine matched checking"})
	a.change("other_reading")
	a.LookUp()
	apptest.Equal(t, "as plain reading", a.Strings(known, book), []string{"0 Mine"})
}

func TestTwoTitlesThatWereBothEditedAreNotJoinedUntilARepair(t *testing.T) {
	t.Parallel()
	a := folderOfKind(t, library.OtherVideos)
	for _, name := range []string{"Stuff/Harbour (2001).mp4", "Stuff/Gulls (2003).mp4", "Films/Harbour (2001).mp4"} {
		a.Write(name, apptest.Film(format.Facts{}))
	}
	a.Scan()
	video, movie := a.Works("type=video&sort=title")[1].ID, a.Find("movie", "Harbour").ID
	a.Edit(video, "description", "Of the video")
	a.Edit(movie, "description", "Of the film")
	a.Report(video, apptest.Body{"position_seconds": 4})

	op := a.change("movies")
	flagged := apptest.Items[operations.FlaggedFile](a.Client, "operations/"+op.ID.String()+"/files")
	apptest.Equal(t, "the operation", []any{op.State, op.Reason, filepath.Base(flagged[0].Path)},
		[]any{operations.Failed, "Files now in Films: 1. Left as they were: 1.", "Harbour (2001).mp4"})
	a.Write("Stuff/Harbour (2001).txt", nil)
	a.Scan()
	apptest.Equal(t, "videos left", a.Works("type=video")[0].ID, video)
	a.Act(http.MethodPost, "operations/"+op.ID.String()+"/retry", nil)
	a.Work()
	apptest.Equal(t, "the ledger", a.Strings(`SELECT outcome FROM folder_organise_log ORDER BY 1`), []string{"kind_change_refused", "kind_change_refused", "kind_changed"})

	a.Expect(http.StatusOK, http.MethodPatch, "/api/v1/works/"+movie.String()+"/fields", apptest.Body{"unlock": []string{"description"}})
	apptest.Equal(t, "the plan", a.plan("movies"), scan.KindChangePlan{LibraryName: "Films", Repairs: true, Changing: 1, LookedUp: true})
	repair := a.change("movies")
	var repaired db.ID
	apptest.Must(t, a.Store.Read(t.Context()).Query(`SELECT repairs_operation_id FROM folder_kind_changes WHERE operation_id = ?`, repair.ID).Scan(&repaired))
	apptest.Equal(t, "the repair", []any{repair.State, repaired}, []any{operations.Done, op.ID})
	apptest.Equal(t, "places", a.places(), []string{"movie Harbour 4.0"})
	apptest.Equal(t, "edits", a.Strings(`SELECT value FROM metadata_claims WHERE is_user_lock AND entity_id = ?`, movie), []string{"Of the video"})
}

func TestAChangeOfKindWaitsForItsDrive(t *testing.T) {
	t.Parallel()
	a := folderOfKind(t, library.Music)
	a.Write("Stuff/Tides/01.mp3", apptest.MP3(apptest.Song("Ada Marsh", "Tides", 1, "One")))
	a.Scan()
	away := filepath.Join(t.TempDir(), "away")
	a.Move("Stuff", away)
	op := a.change("audiobooks")
	apptest.Equal(t, "while it is away", []any{op.State, a.Titles("type=album")}, []any{operations.Failed, []string{"Tides"}})
	a.Move(away, "Stuff")
	a.Act(http.MethodPost, "operations/"+op.ID.String()+"/retry", nil)
	a.Refused(http.StatusConflict, "has not ended", http.MethodPost, a.route, apptest.Body{"kind": "music"})
	a.Work()
	apptest.Equal(t, "once it is back", [][]string{a.Titles("type=album"), a.Titles("type=audiobook")}, [][]string{{}, {"Tides"}})
}

func TestAPlaceStaysAtItsSecondOfItsFileWhenFilesAreRegrouped(t *testing.T) {
	t.Parallel()
	a := folderOfKind(t, library.Music)
	for i, title := range []string{"One", "Two", "Three"} {
		a.Write(fmt.Sprintf("Stuff/Tides/0%d.flac", i+1), apptest.FLAC(apptest.Song("Ada Marsh", "Tides", i+1, title)))
	}
	a.Scan()
	kit := a.Member("Kit")
	kit.Report(a.Find("track", "One").ID, apptest.Body{"finished": true})
	a.Report(a.Find("track", "One").ID, apptest.Body{"position_seconds": 7, "age_seconds": 60})
	a.Report(a.Find("track", "Three").ID, apptest.Body{"position_seconds": 4})
	const places = `SELECT concat_ws(' ', p.display_name, w.title, u.position_seconds, round(u.percent), u.finished)
		FROM user_states u JOIN works w ON w.id = u.work_id JOIN profiles p ON p.id = u.profile_id ORDER BY 1`

	a.change("audiobooks")
	apptest.Equal(t, "places in the audiobook", a.Strings(places), []string{"Kit Tides 10.0 33.0 0", "Owner Tides 24.0 80.0 0"})
	a.change("music")
	apptest.Equal(t, "places in the songs", a.Strings(places),
		[]string{"Kit Tides 0.0 0", "Kit Two 0.0 0.0 0", "Owner Three 4.0 40.0 0", "Owner Tides 0.0 0"})
}
