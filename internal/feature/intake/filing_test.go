package intake_test

import (
	"crypto/rand"
	"maps"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/intake"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/resumable"
)

var noon = time.Date(2001, 6, 15, 12, 0, 0, 0, time.UTC)

func still() []byte { return apptest.Photo(synth.Photo{Taken: noon}) }

func sidecar(title string) []byte { return synth.Photo{Title: title}.XMP() }

// stored lists the files in the View root whose names have that word, each by its path within its space.
func stored(t *testing.T, a *apptest.Alcove, word string) []string {
	t.Helper()
	paths := []string{}
	for name := range apptest.FilesBelow(t, a.View.Root.Path) {
		if strings.HasPrefix(name, "People/") {
			name = strings.SplitN(name, "/", 3)[2]
		}
		if strings.Contains(name, word) {
			paths = append(paths, name)
		}
	}
	slices.Sort(paths)
	return paths
}

func copiesOf(t *testing.T, a *apptest.Alcove, contents []byte) (count int) {
	t.Helper()
	for fingerprint := range maps.Values(apptest.FilesBelow(t, a.View.Root.Path)) {
		if fingerprint == apptest.Fingerprint(contents) {
			count++
		}
	}
	return count
}

func sweep(t *testing.T, a *apptest.Alcove, after time.Duration) {
	t.Helper()
	apptest.Must(t, a.Intake.Sweep(t.Context(), time.Now().Add(after)))
}

func rejections(c *apptest.Client) []string {
	told := []string{}
	for _, file := range apptest.Items[intake.RejectedFile](c, "view/rejected") {
		told = append(told, file.FileName+": "+string(file.ReasonCode))
	}
	return told
}

func TestThePartsOfAShotAreFiledTogetherInAnyOrder(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	contents := map[string]func() []byte{
		"jpg": still, "mov": func() []byte { return apptest.Film(format.Facts{}) },
		"cr2": func() []byte { return []byte(rand.Text()) }, "xmp": func() []byte { return sidecar(rand.Text()) },
	}
	// Only the JPEG has a date, so each of the others would be filed under today by itself.
	for _, order := range []string{"jpg mov", "mov jpg", "jpg cr2 xmp", "jpg xmp cr2", "cr2 jpg xmp", "cr2 xmp jpg", "xmp jpg cr2", "xmp cr2 jpg"} {
		stem, endings := "shot"+strings.ReplaceAll(order, " ", "")+"x", strings.Fields(order)
		for _, ending := range endings {
			a.Upload("Camera/"+stem+"."+ending, contents[ending]())
			a.Upload("Camera/between.jpg", still())
		}
		files, want := stored(t, a, stem), []string{}
		for _, ending := range slices.Sorted(slices.Values(endings)) {
			want = append(want, path.Dir(files[0])+"/"+stem+"."+ending)
		}
		apptest.Equal(t, order, files, want)
		apptest.Equal(t, order, a.PhotoNames("q="+stem), []string{stem + ".jpg"})
	}

	a.Upload("One/clash.jpg", still())
	a.Upload("Two/clash.jpg", still())
	a.Upload("Two/clash.xmp", sidecar("Second"))
	const day = "Photos/2001/2001-06-15/"
	apptest.Equal(t, "two cameras' names", stored(t, a, "clash"), []string{day + "clash (2).jpg", day + "clash (2).xmp", day + "clash.jpg"})
}

func TestTwoPeopleUploadOneFileAndNeitherLearnsOfTheOther(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	kit, photo := a.Member("Kit"), still()
	a.Upload("notes.txt", photo)
	half := a.BeginUpload(apptest.Uploads, "half.jpg", 100).Header().Get("Location")
	apptest.Equal(t, "outcomes", []string{a.Upload("a.jpg", photo), kit.Upload("a.jpg", photo), kit.Upload("b.jpg", photo)}, []string{"filed", "filed", "duplicate"})
	apptest.Equal(t, "names, which no number sets apart", [][]string{a.PhotoNames(""), kit.PhotoNames("")}, [][]string{{"a.jpg"}, {"a.jpg"}})

	apptest.Equal(t, "the other's lists", len(rejections(kit))+len(apptest.Items[resumable.UnfinishedUpload](kit, "view/uploads")), 0)
	refused := apptest.Items[intake.RejectedFile](a.Client, "view/rejected")[0].ID.String()
	kit.Expect(http.StatusNotFound, http.MethodGet, "/stream/view/rejected/"+refused, nil)
	kit.Expect(http.StatusNotFound, http.MethodDelete, "/api/v1/view/rejected/"+refused, nil)
	for _, method := range []string{http.MethodHead, http.MethodPatch, http.MethodDelete} {
		apptest.Equal(t, method, kit.Raw(method, half, nil, "Tus-Resumable", "1.0.0").Code, http.StatusNotFound)
	}

	deleteForGood(kit, "")
	apptest.Equal(t, "the one who kept it", a.Expect(http.StatusOK, http.MethodGet, "/stream/view/items/"+a.Photos("")[0].ID.String()+"/original", nil), string(photo))
}

func deleteForGood(c *apptest.Client, query string) {
	c.Act(http.MethodPatch, "view/items", apptest.Body{"item_ids": apptest.ItemIDs(c.Photos(query)...), "trashed": true})
	c.Expect(http.StatusOK, http.MethodPost, "/api/v1/view/trash-emptyings", apptest.Body{"space": "mine"})
}

func TestRejectedFilesAreKeptWithTheirReasonForThirtyDays(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Upload("notes.txt", []byte("Notes"))
	a.Upload("._a.jpg", still())
	apptest.Equal(t, "an empty one", a.BeginUpload(apptest.Uploads, "empty.jpg", 0).Header().Get("Alcove-Reason"), "It is empty.")
	apptest.Equal(t, "sidecars", []string{a.Upload("late.xmp", sidecar("Late")), a.Upload("lone.xmp", sidecar("Lone"))}, []string{"stray", "stray"})
	sweep(t, a, 2*time.Hour)
	a.Upload("late.jpg", still())
	apptest.Equal(t, "the list", rejections(a.Client), []string{"lone.xmp: lone_sidecar", "empty.jpg: empty", "._a.jpg: hidden_file", "notes.txt: not_a_photo"})

	notes := apptest.Items[intake.RejectedFile](a.Client, "view/rejected")[3].ID.String()
	apptest.Equal(t, "the download", a.Expect(http.StatusOK, http.MethodGet, "/stream/view/rejected/"+notes, nil), "Notes")
	a.Act(http.MethodDelete, "view/rejected/"+notes, nil)
	sweep(t, a, 29*24*time.Hour)
	apptest.Equal(t, "on the last day", stored(t, a, "Rejected"), []string{"Rejected/._a.jpg", "Rejected/empty.jpg", "Rejected/lone.xmp"})
	sweep(t, a, 31*24*time.Hour)
	apptest.Equal(t, "after it", stored(t, a, ""), []string{"Photos/2001/2001-06-15/late.jpg", "Photos/2001/2001-06-15/late.xmp"})
}

func TestTheImportFolderGivesUpAFileOnceItHasSettled(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	area := apptest.Ask[intake.ImportArea](a.Client, http.StatusOK, http.MethodPost, "view/import-areas", apptest.Body{}).Path
	look := func(seconds time.Duration) []string {
		apptest.Must(t, a.Intake.Import(t.Context(), noon.Add(seconds*time.Second)))
		return stored(t, a, "")
	}
	photo := still()
	a.Write(filepath.Join(area, "Card", "a.jpg"), photo[:100])
	look(0)
	a.Write(filepath.Join(area, "Card", "a.jpg"), photo)
	apptest.Equal(t, "while it grows", look(31), []string{"Import/Card/a.jpg"})
	apptest.Equal(t, "once it has not", look(62), []string{"Photos/2001/2001-06-15/a.jpg"})
	left, err := os.ReadDir(area)
	apptest.Must(t, err)
	apptest.Equal(t, "what is left", len(left), 0)
}

func TestStoppedAtEveryStepOfFilingARestartLosesAndDoublesNothing(t *testing.T) {
	t.Parallel()
	steps := apptest.StopAtEveryStep(t, func(a *apptest.Alcove) (work, check func()) {
		stem := rand.Text()
		photo, xmp, notes := still(), sidecar(stem), []byte(stem)
		a.Upload(stem+".xmp", xmp)
		sent := [][]byte{photo, photo, notes}
		var locations []string
		for i, name := range []string{stem + ".jpg", stem + " again.jpg", stem + ".txt"} {
			locations = append(locations, a.BeginUpload(apptest.Uploads, name, int64(len(sent[i]))).Header().Get("Location"))
		}
		acknowledged := make([]bool, len(sent))
		work = func() {
			for i, at := range locations {
				acknowledged[i] = a.SendPiece(at, 0, sent[i]).Code == http.StatusNoContent
			}
		}
		return work, func() {
			sweep(t, a, 0)
			for i, at := range locations {
				// As a browser would, it sends again only what it was not told had arrived.
				if !acknowledged[i] && a.Raw(http.MethodHead, at, nil).Header().Get("Upload-Offset") == "0" {
					apptest.Equal(t, "sending again", a.SendPiece(at, 0, sent[i]).Code, http.StatusNoContent)
				}
			}
			const day = "Photos/2001/2001-06-15/"
			apptest.Equal(t, "files", stored(t, a, stem), []string{day + stem + ".jpg", day + stem + ".xmp", "Rejected/" + stem + ".txt"})
			apptest.Equal(t, "copies", []int{copiesOf(t, a, photo), copiesOf(t, a, xmp), copiesOf(t, a, notes)}, []int{1, 1, 1})
			apptest.Equal(t, "items", a.PhotoNames("q="+stem), []string{stem + ".jpg"})
			apptest.Equal(t, "the newest rejected", rejections(a.Client)[0], stem+".txt: not_a_photo")
			apptest.Equal(t, "staged", stored(t, a, ".intake"), []string{})
		}
	})
	const move = "decide, link, unlink, index, finish"
	apptest.Equal(t, "steps", steps, "append, append, "+move+", "+move+", append, append, decide, remove, index, finish, append, append, "+move)
}

func TestAnUploadIsNotLeftInTheTrashByAFormerCopyThatHasBeenLost(t *testing.T) {
	t.Parallel()
	a, photo := apptest.New(t), still()
	a.Write("Photos/a.jpg", photo)
	a.Write("Photos/other.jpg", still())
	a.Scan()
	a.Act(http.MethodPatch, "view/items", apptest.Body{"item_ids": apptest.ItemIDs(a.Photos("q=a")...), "trashed": true})
	a.Delete("Photos/a.jpg")
	a.Upload("a.jpg", photo)
	apptest.Equal(t, "the timeline and the Trash", []int{len(a.Photos("")), len(a.Photos("state=trashed"))}, []int{2, 0})
}
