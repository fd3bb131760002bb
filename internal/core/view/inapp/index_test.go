// View's tests that need a whole Alcove. Beside those of its own package, they would have Go compile every feature again.
package inapp_test

import (
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/feature/photos"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
)

type body = apptest.Body

func takenAt(t *testing.T, when string) synth.Photo {
	at, err := time.Parse(time.RFC3339, when)
	apptest.Must(t, err)
	return synth.Photo{Taken: at, WithOffset: true}
}

func change(c *apptest.Client, item view.ViewItem, changes body) {
	changes["item_ids"] = []db.ID{item.ID}
	c.Act(http.MethodPatch, "view/items", changes)
}

func detail(c *apptest.Client, item view.ViewItem) photos.ViewItemDetail {
	return apptest.Get[photos.ViewItemDetail](c, "view/items/"+item.ID.String())
}

func TestAPhotoIsUnderItsOwnDayAndInItsTrueOrder(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for name, when := range map[string]string{
		"west": "2023-01-31T16:09:00-08:00", "phone": "2023-06-10T14:30:00+02:00", "camera": "2023-06-10T13:00:00Z", "late": "2023-02-01T00:05:00Z",
	} {
		a.Write("Photos/"+name+".jpg", apptest.Photo(takenAt(t, when)))
	}
	a.Write("Photos/IMG-20220105-WA0001.jpg", apptest.Photo(synth.Photo{}))
	apptest.Equal(t, "the scan", a.Scan(), scan.Counts{Added: 5})
	apptest.Equal(t, "the order", a.PhotoNames(""), []string{"camera.jpg", "phone.jpg", "late.jpg", "west.jpg", "IMG-20220105-WA0001.jpg"})
	apptest.Equal(t, "the months", apptest.Items[view.Month](a.Client, "view/months"),
		[]view.Month{{Month: "2023-06", Count: 2}, {Month: "2023-02", Count: 1}, {Month: "2023-01", Count: 1}, {Month: "2022-01", Count: 1}})
	apptest.Equal(t, "its time", a.Photos("month=2023-01")[0].CapturedAt.Format(time.RFC3339), "2023-01-31T16:09:00-08:00")

	change(a.Client, a.Photos("")[0], body{"offset_minutes": 120, "shift_seconds": 60})
	a.Write("Photos/camera.jpg", apptest.Photo(takenAt(t, "2001-01-01T00:00:00Z")))
	apptest.Equal(t, "a rescan", a.Scan(), scan.Counts{Changed: 1, Unchanged: 4})
	apptest.Equal(t, "a corrected time outlasts it", a.Photos("month=2023-06")[1].CapturedAt.Format(time.RFC3339), "2023-06-10T13:01:00+02:00")
}

func TestAnItemKeepsWhatAPersonGaveItThroughMovesLossesAndAnAbsentDrive(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Photos/2020/a.jpg", apptest.Photo(synth.Photo{Keywords: []string{"Beach", "Sand"}}))
	a.Write("Photos/keep.jpg", apptest.Photo(takenAt(t, "2001-01-01T00:00:00Z")))
	a.Scan()
	item := a.Photos("")[0]
	change(a.Client, item, body{"favorite": true, "add_tags": []string{"Ärzte"}, "remove_tags": []string{"sand"}})
	same := func(when string) {
		t.Helper()
		got := a.Photos("favorite=true&tag=äRZTE")
		apptest.Equal(t, when, []any{len(got), got[0].ID, detail(a.Client, item).Tags, len(a.Photos(""))}, []any{1, item.ID, []string{"Beach", "Ärzte"}, 2})
	}
	for _, to := range [][2]string{{"2020", "2021"}, {"2021", "2019"}} { // the new folder is met first, and then last
		a.Move("Photos/"+to[0], "Photos/"+to[1])
		apptest.Equal(t, "a move", a.Scan(), scan.Counts{Moved: 1, Unchanged: 1})
		same("after a move")
	}
	away := apptest.RealTempDir(t)
	a.Move("Photos/2019/a.jpg", away+"/a.jpg")
	apptest.Equal(t, "a loss", []any{a.Scan(), a.PhotoNames("")}, []any{scan.Counts{Missing: 1, Unchanged: 1}, []string{"keep.jpg"}})
	a.Move(away+"/a.jpg", "Photos/b.jpg")
	a.Scan()
	same("once it is back")

	a.Move("Photos", away+"/Photos")
	apptest.Must(t, os.Mkdir(a.Path("Photos"), 0o755))
	a.Scan()
	same("while its drive is away")
	apptest.Equal(t, "offline", apptest.Items[photos.ViewSource](a.Client, "view/sources")[0].Offline, true)
}

func TestFilesThatBelongTogetherAreOneItem(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	still := apptest.Photo(synth.Photo{})
	a.Write("Photos/IMG_1.jpg", still)
	a.Write("Photos/clip.mp4", apptest.Film(format.Facts{}))
	a.Write("Photos/broken.jpg", []byte("not a picture"))
	apptest.Equal(t, "the scan", a.Scan(), scan.Counts{Added: 1, Failed: 1})
	apptest.Equal(t, "skipped", apptest.Items[photos.ViewSource](a.Client, "view/sources")[0].SkippedCount, 1)
	apptest.Equal(t, "what cannot be shown is listed", a.PhotoNames("problem=true"), []string{"broken.jpg"})
	item := a.Photos("q=img")[0]

	a.Write("Photos/img_1.MOV", apptest.Film(format.Facts{}))
	a.Write("Photos/IMG_1.xmp", synth.Photo{People: []string{"Ada Marsh"}}.XMP())
	a.Write("Photos/Copies/other name.jpg", still)
	a.Scan()
	d := detail(a.Client, item)
	apptest.Equal(t, "together", []any{len(a.Photos("")), len(d.Files), d.HasMotion, d.People}, []any{2, 4, true, []string{"Ada Marsh"}})
	a.Expect(http.StatusOK, http.MethodGet, "/stream/view/items/"+item.ID.String()+"/motion", nil)

	// Its size and sampled blocks might be the same, but it is another picture now.
	a.Write("Photos/Copies/other name.jpg", apptest.Photo(synth.Photo{}))
	a.Delete("Photos/img_1.MOV")
	a.Scan()
	d = detail(a.Client, item)
	apptest.Equal(t, "apart", []any{len(a.Photos("")), len(d.Files), d.HasMotion}, []any{3, 2, false})
}

func TestFilesAreCopiesOnlyIfEveryByteAgrees(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	long := append(apptest.Photo(synth.Photo{}), make([]byte, 100_000)...)
	a.Write("Photos/a.jpg", long)
	a.Write("Photos/b.jpg", long)
	long[20_000] = 1 // in no sampled block
	a.Write("Photos/c.jpg", long)
	a.Scan()
	apptest.Equal(t, "items", a.PhotoNames(""), []string{"c.jpg", "a.jpg"})
}

func TestUnlinkingAFolderForgetsItAndLeavesItsFiles(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Photos/a.jpg", apptest.Photo(synth.Photo{}))
	a.Scan()
	source := "view/sources/" + apptest.Items[photos.ViewSource](a.Client, "view/sources")[0].ID.String()
	a.Act(http.MethodPatch, source, body{"in_timeline": false})
	apptest.Equal(t, "out of the timeline", [][]string{a.PhotoNames(""), a.PhotoNames("q=a")}, [][]string{{}, {"a.jpg"}})
	a.Act(http.MethodDelete, source, nil)
	a.Scan()
	_, err := os.Stat(a.Path("Photos/a.jpg"))
	apptest.Equal(t, "afterwards", []any{a.Strings(`SELECT primary_file_name FROM local_items`), err}, []any{[]string{}, nil})
}

func TestAPersonalSpaceIsNobodyElses(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	kit, folder := a.Member("Kit"), apptest.RealTempDir(t)
	a.Write(folder+"/Inner/a.jpg", apptest.Photo(synth.Photo{}))
	a.LinkSource(kit.Profile, folder, "photos")
	a.Scan()
	picture := "/stream/view/items/" + kit.Photos("")[0].ID.String() + "/picture"
	kit.Expect(http.StatusOK, http.MethodGet, picture, nil)
	apptest.Equal(t, "a placeholder comes with the thumbnail", len(kit.Photos("")[0].Placeholder) > 0, true)

	visiting := a.SignIn(a.Profile)
	visiting.Act(http.MethodPut, "session/profile", body{"profile_id": kit.Profile})
	for _, other := range []*apptest.Client{a.Client, visiting} {
		other.Expect(http.StatusNotFound, http.MethodGet, picture, nil)
	}
	a.Refused(http.StatusConflict, "overlaps", http.MethodPost, "view/sources", body{"path": folder + "/Inner", "kind": "photos"})
	a.Refused(http.StatusConflict, "overlaps", http.MethodPost, "folders", body{"path": folder, "kind": "other_videos"})
	a.Refused(http.StatusConflict, "overlaps", http.MethodPost, "view/sources", body{"path": a.View.Root.Path, "kind": "photos"})
	a.Exec(`INSERT INTO profile_view_policies VALUES (?, 1, 1, 1, 0, 1, 1)`, kit.Profile)
	kit.Expect(http.StatusNotFound, http.MethodGet, picture, nil)
}

func TestASourceThatIsLinkedAgainWhereItWasMovedKeepsItsItems(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Photos/2020/private.jpg", apptest.Photo(synth.Photo{}))
	a.Write("Photos/2020/liked.jpg", apptest.Photo(synth.Photo{}))
	a.Scan()
	change(a.Client, a.Photos("q=private")[0], body{"hidden": true})
	change(a.Client, a.Photos("q=liked")[0], body{"favorite": true})
	former, moved := apptest.Items[photos.ViewSource](a.Client, "view/sources")[0], apptest.RealTempDir(t)+"/Moved"
	a.Move("Photos", moved)
	a.LinkSource(a.Profile, moved, "photos")
	a.Scan()
	same := func(when string) {
		t.Helper()
		apptest.Equal(t, when, [][]string{a.PhotoNames(""), a.PhotoNames("favorite=true"), a.PhotoNames("state=hidden")},
			[][]string{{"liked.jpg"}, {"liked.jpg"}, {"private.jpg"}})
		a.Expect(http.StatusOK, http.MethodGet, "/stream/view/items/"+a.Photos("")[0].ID.String()+"/original", nil)
	}
	same("while both are linked")
	a.Act(http.MethodDelete, "view/sources/"+former.ID.String(), nil)
	same("once the former is unlinked")
}
