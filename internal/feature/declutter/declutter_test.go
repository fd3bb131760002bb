package declutter_test

import (
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/declutter"
	"github.com/alcove-library/alcove/internal/feature/photos"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
)

type (
	body  = apptest.Body
	files = map[string][]byte
)

var noon = time.Date(2024, 6, 15, 12, 0, 0, 0, time.UTC)

func still() []byte { return apptest.Photo(synth.Photo{Taken: noon}) }

func trash(a *apptest.Alcove, query string) {
	a.Act(http.MethodPatch, "view/items", body{"item_ids": apptest.ItemIDs(a.Photos(query)...), "trashed": true})
}

func empty(a *apptest.Alcove, route string, request body) declutter.EmptiedTrash {
	request["space"] = "mine"
	return apptest.Ask[declutter.EmptiedTrash](a.Client, http.StatusOK, http.MethodPost, "view/"+route, request)
}

func names(t *testing.T, folder string) []string {
	return slices.Sorted(maps.Keys(apptest.FilesBelow(t, folder)))
}

func TestEmptyingTheTrashLeavesLinkedFilesAndTheyDoNotComeBack(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	both := still()
	a.Write("Photos/both.jpg", both)
	a.Write("Photos/linked.jpg", still())
	source := a.KeepFiles(a.Profile, files{"both.jpg": both, "later.jpg": still(), "stays.jpg": still()})
	a.Scan()
	linked, stays := apptest.FilesBelow(t, a.Media), a.Photos("q=stays")
	a.Expect(http.StatusOK, http.MethodGet, "/stream/view/items/"+a.Photos("q=both")[0].ID.String()+"/picture", nil)
	for _, name := range []string{"both", "linked", "later"} {
		trash(a, "q="+name)
	}
	a.Expect(http.StatusNotFound, http.MethodPost, "/api/v1/view/trash-emptyings", body{"space": "mine", "item_ids": apptest.ItemIDs(stays...)})
	apptest.Equal(t, "a chosen one", empty(a, "trash-emptyings", body{"item_ids": apptest.ItemIDs(a.Photos("state=trashed&q=later")...)}).ItemCount, 1)
	want := declutter.EmptiedTrash{ItemCount: 2, FileCount: 1, SizeBytes: int64(len(both)), LinkedFileCount: 2, Skipped: []declutter.SkippedItem{}}
	apptest.Equal(t, "the preview", empty(a, "trash-previews", body{}), want)
	apptest.Equal(t, "the rest", empty(a, "trash-emptyings", body{}), want)
	apptest.Equal(t, "the disk", []any{apptest.FilesBelow(t, a.Media), names(t, source.Path), len(names(t, a.View.Root.Path)), len(names(t, filepath.Join(a.DataDir, "cache", "view")))},
		[]any{linked, []string{"stays.jpg"}, 1, 0})
	a.Move("Photos/linked.jpg", "Photos/moved.jpg")
	a.Write("Photos/new.jpg", still())
	a.Scan()
	apptest.Equal(t, "after a scan", a.PhotoNames("state=timeline,trashed"), []string{"new.jpg", "stays.jpg"})

	sources := apptest.Items[photos.ViewSource](a.Client, "view/sources")
	a.Refused(http.StatusConflict, "linked", http.MethodPost, "view/sources/"+sources[1].ID.String()+"/tidy", nil)
	trash(a, "q=new")
	a.Act(http.MethodDelete, "view/sources/"+sources[1].ID.String(), nil)
	empty(a, "trash-emptyings", body{})
	apptest.Equal(t, "a folder that was taken off", names(t, a.Media), []string{"Photos/both.jpg", "Photos/moved.jpg", "Photos/new.jpg"})
}

func TestEmptyingThatIsStoppedAtAnyStepLeavesAllOfAnItemOrNone(t *testing.T) {
	t.Parallel()
	outcomes := map[int]bool{}
	steps := apptest.StopAtEveryStep(t, func(a *apptest.Alcove) (work, check func()) {
		a.KeepFiles(a.Profile, files{"Trip/a.jpg": still(), "Trip/a.mov": apptest.Film(format.Facts{})})
		trash(a, "")
		before := apptest.FilesBelow(t, a.View.Root.Path)
		return func() { empty(a, "trash-emptyings", body{}) }, func() {
			left := len(a.Photos("state=trashed"))
			if outcomes[left] = true; left == 0 {
				clear(before)
			}
			apptest.Equal(t, "after a restart", []any{apptest.FilesBelow(t, a.View.Root.Path), a.Scan()}, []any{before, scan.Counts{Unchanged: int64(len(before))}})
			apptest.Equal(t, "a second try", []int{empty(a, "trash-emptyings", body{}).ItemCount, len(names(t, a.View.Root.Path))}, []int{left, 0})
		}
	})
	apptest.Equal(t, "the stops", []any{outcomes, strings.Contains(steps, "unlink, journal, remove")}, []any{map[int]bool{0: true, 1: true}, true})
}

func TestOnlyCopiesThatAreStillSpareAreRemoved(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	same := still()
	a.Write("Photos/linked.jpg", same)
	source := a.KeepFiles(a.Profile, files{"a.jpg": same, "b.jpg": same, "edited.jpg": same, "live.jpg": same, "live.mov": apptest.Film(format.Facts{}), "single.jpg": still()})
	a.Scan()
	list := func() []declutter.DuplicatedItem {
		return apptest.Items[declutter.DuplicatedItem](a.Client, "view/duplicates")
	}
	group := list()[0]
	route := "view/duplicates/" + group.Item.ID.String()
	a.Act(http.MethodPost, route+"/dismissal", nil)
	apptest.Equal(t, "dismissed", []int{len(group.Copies), len(list())}, []int{5, 0})
	a.KeepFiles(a.Profile, files{"More/c.jpg": same})
	apptest.Equal(t, "grown", len(list()), 1)

	a.Write(filepath.Join(source.Path, "edited.jpg"), still())
	a.Refused(http.StatusConflict, "Nothing was deleted", http.MethodPost, route+"/cleanup", body{"keep_file_id": group.Copies[2].FileID})
	cleaned := apptest.Ask[declutter.CleanedDuplicates](a.Client, http.StatusOK, http.MethodPost, route+"/cleanup", body{"keep_file_id": group.Copies[0].FileID})
	apptest.Equal(t, "afterwards", []any{cleaned, names(t, source.Path), names(t, a.Media)},
		[]any{declutter.CleanedDuplicates{RemovedCount: 2, KeptCount: 2}, []string{"a.jpg", "edited.jpg", "live.jpg", "live.mov", "single.jpg"}, []string{"Photos/linked.jpg"}})
}

func TestTidyThatIsStoppedAtAnyStepKeepsALivePhotoTogetherAndOverwritesNothing(t *testing.T) {
	t.Parallel()
	want := map[string]string{}
	steps := apptest.StopAtEveryStep(t, func(a *apptest.Alcove) (work, check func()) {
		// Each round's photo has the name of those before it.
		stem, live := "IMG_1", files{"Old/IMG_1.jpg": still(), "Old/IMG_1.MOV": apptest.Film(format.Facts{})}
		if len(want) > 0 {
			stem = fmt.Sprintf("IMG_1 (%d)", len(want)/2+1)
		}
		for name, contents := range live {
			want["2024/2024-06-15/"+stem+filepath.Ext(name)] = apptest.Fingerprint(contents)
		}
		source := a.KeepFiles(a.Profile, live)
		route, before := "view/sources/"+source.ID.String()+"/tidy", apptest.ItemIDs(a.Photos("")...)
		apptest.Equal(t, "the preview", apptest.Get[declutter.TidyPreview](a.Client, route).Examples, []declutter.TidyExample{{From: "Old/IMG_1.jpg", To: "2024/2024-06-15"}})
		a.Act(http.MethodPost, route, nil)
		return func() { _ = a.Declutter.Tidy(t.Context(), noon) }, func() {
			apptest.Equal(t, "the first scan", a.Scan(), scan.Counts{Unchanged: int64(len(want))})
			apptest.Must(t, a.Declutter.Tidy(t.Context(), noon))
			last := apptest.Get[declutter.TidyPreview](a.Client, route).Last
			apptest.Equal(t, "afterwards", []any{apptest.FilesBelow(t, source.Path), apptest.ItemIDs(a.Photos("")...), a.Photos("")[0].FileName, last.State, last.PlannedCount, last.MovedCount},
				[]any{want, before, stem + ".jpg", "completed", 1, 1})
		}
	})
	apptest.Equal(t, "the steps", steps, "journal, journal, link, unlink, link, unlink, journal, journal")
}

func TestANightlyTidyWaitsForTheNight(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	source := a.KeepFiles(a.Profile, files{"a.jpg": still()})
	a.Act(http.MethodPut, "view/sources/"+source.ID.String()+"/tidy-schedule", body{"nightly": true})
	apptest.Must(t, a.Declutter.Tidy(t.Context(), noon))
	apptest.Equal(t, "by day", names(t, source.Path), []string{"a.jpg"})
	apptest.Must(t, a.Declutter.Tidy(t.Context(), noon.Add(15*time.Hour)))
	apptest.Equal(t, "by night", names(t, source.Path), []string{"2024/2024-06-15/a.jpg"})
}

func TestTheSameFileInTwoSpacesIsNobodysDuplicate(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	kit, same := a.Member("Kit"), still()
	first := kit.Upload("Secret.jpg", same)
	apptest.Equal(t, "what the second sender is told", a.Upload("ours.jpg", same), first)
	apptest.Must(t, a.Intake.Sweep(t.Context(), time.Now()))
	a.KeepFiles(kit.Profile, files{"Secret again.jpg": same})
	a.Scan()
	groups := apptest.Items[declutter.DuplicatedItem](kit, "view/duplicates")
	apptest.Equal(t, "the copies that each is told of", []int{len(groups[0].Copies), len(apptest.Items[any](a.Client, "view/duplicates"))}, []int{2, 0})
	ours := a.Photos("")[0]
	detail := apptest.Get[photos.ViewItemDetail](a.Client, "view/items/"+ours.ID.String())
	apptest.Equal(t, "the administrator's own", []any{ours.FileName, len(detail.Files)}, []any{"ours.jpg", 1})
	a.Refused(http.StatusConflict, "no longer there", http.MethodPost, "view/duplicates/"+ours.ID.String()+"/cleanup", body{"keep_file_id": groups[0].Copies[0].FileID})
	a.Expect(http.StatusNotFound, http.MethodPost, "/api/v1/view/duplicates/"+groups[0].Item.ID.String()+"/cleanup", body{"keep_file_id": groups[0].Copies[0].FileID})

	kit.Act(http.MethodPost, "view/sources/"+apptest.Items[photos.ViewSource](kit, "view/sources")[0].ID.String()+"/tidy", nil)
	work := fmt.Sprint(a.Strings(`SELECT json(args) FROM river_job`), a.Expect(http.StatusOK, http.MethodGet, "/api/v1/scan", nil), a.Check(t.Context()))
	apptest.Equal(t, "a job or the console names it", strings.Contains(work, "Secret"), false)
	trash(a, "")
	apptest.Equal(t, "after one is deleted", []int{empty(a, "trash-emptyings", body{}).FileCount, len(names(t, a.View.Root.Path))}, []int{1, 2})
}

func TestNothingIsCalledDeletedWhileItsDriveIsAway(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.KeepFiles(a.Profile, files{"a.jpg": still()})
	trash(a, "")
	a.Move(filepath.Join(a.View.Root.Path, "People"), filepath.Join(apptest.RealTempDir(t), "People"))
	apptest.Equal(t, "what is told", empty(a, "trash-emptyings", body{}),
		declutter.EmptiedTrash{Skipped: []declutter.SkippedItem{{FileName: "a.jpg", Reason: "Its folder cannot be reached."}}})
	apptest.Equal(t, "the Trash", a.PhotoNames("state=trashed"), []string{"a.jpg"})
}
