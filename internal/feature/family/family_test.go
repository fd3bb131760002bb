package family_test

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/feature/declutter"
	"github.com/alcove-library/alcove/internal/feature/family"
	"github.com/alcove-library/alcove/internal/feature/photos"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
)

type (
	body  = apptest.Body
	files = map[string][]byte
)

func still() []byte {
	return apptest.Photo(synth.Photo{Taken: time.Date(2024, 6, 15, 12, 0, 0, 0, time.UTC)})
}

func change(c *apptest.Client, query string, changes body) {
	changes["item_ids"] = apptest.ItemIDs(c.Photos(query)...)
	c.Act(http.MethodPatch, "view/items", changes)
}

func at(c family.Contribution) string { return "view/contributions/" + c.ID.String() }

// below lists the files under one of the View root's two folders, from their source's name on.
func below(t *testing.T, a *apptest.Alcove, top string) map[string]string {
	found := map[string]string{}
	for name, mark := range apptest.FilesBelow(t, a.View.Root.Path) {
		if parts := strings.SplitN(name, "/", 3); parts[0] == top {
			found[parts[2]] = mark
		}
	}
	return found
}

func TestAnAcceptedItemArrivesWithWhatAPersonGaveIt(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	kit, linked, live, video, other := a.Member("Kit"), apptest.RealTempDir(t), still(), apptest.Film(format.Facts{}), still()
	a.Write(linked+"/pier.jpg", other)
	a.LinkSource(kit.Profile, linked, "photos")
	a.KeepFiles(kit.Profile, files{"live.jpg": live, "live.mov": video, "Copy/again.jpg": live, "private.jpg": still()})
	a.Scan()
	change(kit, "q=private", body{"hidden": true})
	change(kit, "", body{"title": "Low tide", "add_tags": []string{"Beach"}, "add_people": []string{"Ada"}, "captured_at": "2020-02-03T04:05:06+01:00"})
	request := body{"item_ids": apptest.ItemIDs(kit.Photos("state=timeline,hidden")...)}
	apptest.Equal(t, "the preview", apptest.Ask[family.ContributionPreview](kit, http.StatusOK, http.MethodPost, "view/contribution-previews", request),
		family.ContributionPreview{MovingCount: 1, CopiedCount: 1, SizeBytes: int64(len(live) + len(video) + len(other)), LeftOut: []family.ItemLeftOut{{FileName: "private.jpg", Reason: "It is hidden."}}})

	request["idempotency_key"] = "once"
	sent := apptest.Ask[family.Contribution](kit, http.StatusCreated, http.MethodPost, "view/contributions", request)
	apptest.Equal(t, "a repeat", apptest.Ask[family.Contribution](kit, http.StatusCreated, http.MethodPost, "view/contributions", request), sent)
	apptest.Equal(t, "a notice", slices.ContainsFunc(apptest.Items[access.Notice](a.SignIn(a.Profile), "notices"), func(n access.Notice) bool { return n.Key == "contributions-waiting" }), true)
	kit.Refused(http.StatusForbidden, "administrator", http.MethodPost, at(sent)+"/decision", body{"accept": true, "revision": sent.Revision})
	a.Refused(http.StatusConflict, "changed", http.MethodPost, at(sent)+"/decision", body{"accept": true, "revision": sent.Revision - 1})
	a.Accept(sent)
	kit.Refused(http.StatusConflict, "accepted", http.MethodPost, at(sent)+"/cancellation", nil)
	apptest.Must(t, a.Family.Transfer(t.Context()))

	apptest.Equal(t, "the Shared Library's files", slices.Sorted(maps.Values(below(t, a, "Shared"))),
		slices.Sorted(slices.Values([]string{apptest.Fingerprint(live), apptest.Fingerprint(video), apptest.Fingerprint(other)})))
	apptest.Equal(t, "what stays", []any{kit.PhotoNames(""), len(apptest.FilesBelow(t, linked)), slices.Collect(maps.Keys(below(t, a, "People")))},
		[]any{[]string{"pier.jpg"}, 1, []string{"Kept/private.jpg"}})
	a.Scan()
	shared := a.Photos("space=shared&q=tide")
	for _, item := range shared {
		d := apptest.Get[photos.ViewItemDetail](a.Client, "view/items/"+item.ID.String())
		apptest.Equal(t, "what travelled", []any{d.Tags, d.People, d.CapturedAt.Format(time.RFC3339), d.AddedBy, d.Files[0].Folder, d.HasMotion},
			[]any{[]string{"Beach"}, []string{"Ada"}, "2020-02-03T04:05:06+01:00", "Kit", "2020/2020-02-03", d.FileName != "pier.jpg"})
	}
	done := apptest.Get[family.Contribution](kit, at(sent))
	apptest.Equal(t, "how it ended", []any{len(shared), done.ArrivedCount, len(done.Events), done.Events[2].Type}, []any{2, 2, 3, "finished"})

	// An exact copy is not doubled, even from the Trash, and another photo of the same name is not overwritten.
	change(a.Client, "space=shared&q=pier", body{"trashed": true})
	a.KeepFiles(a.Profile, files{"renamed.jpg": other, "pier.jpg": still()})
	change(a.Client, "q=pier", body{"captured_at": "2020-02-03T09:00:00Z"})
	a.Accept(a.Contribute(a.Photos("")...))
	apptest.Must(t, a.Family.Transfer(t.Context()))
	apptest.Equal(t, "afterwards", []any{a.PhotoNames("space=shared&q=pier"), len(below(t, a, "Shared")), a.PhotoNames("")}, []any{[]string{"pier (2).jpg", "pier.jpg"}, 4, []string{}})
}

func TestAReviewerSeesOnlyWhatWaitsAndWhatHasChangedFails(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	kit, wren := a.Member("Kit"), a.Member("Wren")
	source := a.KeepFiles(kit.Profile, files{"edited.jpg": still(), "rescanned.jpg": still(), "hidden.jpg": still(), "trashed.jpg": still()})
	taken, items := kit.Contribute(kit.Photos("")...), kit.Photos("q=hidden")
	kit.Act(http.MethodPost, at(taken)+"/cancellation", nil)
	picture := "/stream/view/submitted/" + items[0].ID.String() + "/picture"
	a.Expect(http.StatusNotFound, http.MethodGet, picture, nil)
	declined := kit.Contribute(items...)
	a.Act(http.MethodPost, at(declined)+"/decision", body{"accept": false, "revision": declined.Revision, "note": "Blurred"})
	a.Expect(http.StatusNotFound, http.MethodGet, picture, nil)

	sent := kit.Contribute(kit.Photos("")...)
	a.KeepFiles(kit.Profile, files{"unsent.jpg": still(), "rescanned.jpg": still()})
	a.Expect(http.StatusOK, http.MethodGet, picture, nil)
	for _, path := range []string{"/stream/view/submitted/" + kit.Photos("q=unsent")[0].ID.String() + "/original", "/api/v1/view/items/" + items[0].ID.String()} {
		a.Expect(http.StatusNotFound, http.MethodGet, path, nil)
	}
	wren.Expect(http.StatusNotFound, http.MethodGet, picture, nil)
	wren.Expect(http.StatusNotFound, http.MethodGet, "/api/v1/"+at(sent), nil)
	change(kit, "q=hidden", body{"hidden": true})
	change(kit, "q=trashed", body{"trashed": true})
	a.Expect(http.StatusNotFound, http.MethodGet, picture, nil)
	apptest.Equal(t, "what is left to review", len(apptest.Items[view.ViewItem](a.Client, at(sent)+"/items")), 2)
	apptest.Equal(t, "Empty Trash skips it", len(apptest.Ask[declutter.EmptiedTrash](kit, http.StatusOK, http.MethodPost, "view/trash-emptyings", body{"space": "mine"}).Skipped), 1)

	a.Write(filepath.Join(source.Path, "edited.jpg"), still())
	before := apptest.FilesBelow(t, a.View.Root.Path)
	a.Accept(sent)
	change(kit, "state=hidden", body{"hidden": false})
	apptest.Must(t, a.Family.Transfer(t.Context()))
	reasons := map[string]string{}
	for _, f := range apptest.Get[family.Contribution](kit, at(sent)).Failures {
		reasons[f.FileName] = strings.Fields(f.Reason)[2]
	}
	apptest.Equal(t, "the reasons", reasons, map[string]string{"edited.jpg": "changed", "rescanned.jpg": "changed", "hidden.jpg": "hidden,", "trashed.jpg": "hidden,"})
	apptest.Equal(t, "the files", apptest.FilesBelow(t, a.View.Root.Path), before)
	apptest.Equal(t, "the reviewer is told no name", apptest.Get[family.Contribution](a.Client, at(sent)).Failures[0].FileName, "")
}

func TestATransferThatIsStoppedAtAnyStepLosesAndDoublesNothing(t *testing.T) {
	t.Parallel()
	want := map[string]string{}
	steps := apptest.StopAtEveryStep(t, func(a *apptest.Alcove) (work, check func()) {
		stem := fmt.Sprint("live", len(want))
		live := files{stem + ".jpg": still(), stem + ".mov": apptest.Film(format.Facts{})}
		for name, contents := range live {
			want["Contributions/2024/2024-06-15/"+name] = apptest.Fingerprint(contents)
		}
		a.KeepFiles(a.Profile, live)
		change(a.Client, "", body{"add_tags": []string{"Beach"}})
		a.Accept(a.Contribute(a.Photos("")...))
		return func() { _ = a.Family.Transfer(t.Context()) }, func() {
			a.Scan() // which comes first at a start, and must find the item whole in one place
			apptest.Equal(t, "the items", len(a.Photos(""))+len(a.Photos("space=shared")), len(want)/2)
			apptest.Must(t, a.Family.Transfer(t.Context()))
			apptest.Equal(t, "the files", []any{below(t, a, "Shared"), below(t, a, "People")}, []any{want, map[string]string{}})
			apptest.Equal(t, "the items", []any{len(a.Photos("")), len(a.Photos("space=shared&tag=beach")), a.Scan()}, []any{0, len(want) / 2, scan.Counts{Unchanged: int64(len(want))}})
		}
	})
	for _, step := range []string{"verify", "journal transferring", "unlink", "index", "journal cleanup_pending", "remove", "journal completed"} {
		apptest.Equal(t, "a stop at "+step, strings.Contains(steps, step), true)
	}
}

func TestAPolicyHoldsFromTheNextRequest(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	kit := a.Member("Kit")
	a.KeepFiles(kit.Profile, files{"a.jpg": still()})
	request, route := body{"item_ids": apptest.ItemIDs(kit.Photos("")...)}, "profiles/"+kit.Profile.String()+"/view-policy"
	kit.Refused(http.StatusForbidden, "administrator", http.MethodPut, route, view.Policy{})
	events := kit.Follow("")
	a.Act(http.MethodPut, route, view.Policy{PersonalVideos: true})
	events.Until("view.changed")
	kit.Refused(http.StatusForbidden, "has not let", http.MethodPost, "view/contribution-previews", request)
	kit.Expect(http.StatusNotFound, http.MethodGet, "/api/v1/view/items?space=shared", nil)
	apptest.Equal(t, "afterwards", []any{kit.PhotoNames(""), apptest.Get[view.Policy](a.Client, route)}, []any{[]string{}, view.Policy{PersonalVideos: true}})
}

func TestDeletingAProfileLosesNoFile(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	last := a.SignIn(a.AddProfile("Neighbour", body{"new_household": "Next Door"}))
	a.StockSharedLibrary(last, "Door")
	route := "profiles/" + last.Profile.String()
	a.Refused(http.StatusConflict, "Shared Library", http.MethodDelete, route, nil)
	change(last, "space=shared", body{"trashed": true})
	err := a.Store.Write(t.Context(), "", func(tx *db.Tx) error {
		tx.Exec(`DELETE FROM households WHERE NOT is_default`)
		return nil
	})
	apptest.Equal(t, "the store itself keeps the household", strings.Contains(fmt.Sprint(err), "Shared Library is not empty"), true)
	last.Expect(http.StatusOK, http.MethodPost, "/api/v1/view/trash-emptyings", body{"space": "shared"})
	last.Expect(http.StatusOK, http.MethodGet, "/stream/view/items/"+last.Photos("")[0].ID.String()+"/picture", nil)
	before := apptest.FilesBelow(t, a.View.Root.Path)
	a.Act(http.MethodDelete, route, nil)
	apptest.Equal(t, "the files", []any{len(before), apptest.FilesBelow(t, a.View.Root.Path)}, []any{2, before})
	apptest.Equal(t, "the job", len(a.Strings(`SELECT 1 FROM river_job WHERE kind = 'view_forget_pictures'`)), 1)
	if _, err := a.View.Pictures.Prune(t.Context()); err != nil {
		t.Fatal(err)
	}
	thumbnails, err := os.ReadDir(filepath.Join(a.DataDir, "cache", "view"))
	apptest.Equal(t, "the thumbnails", []any{len(thumbnails), err, len(apptest.FilesBelow(t, filepath.Join(a.DataDir, "cache", "view")))}, []any{1, nil, 0})
}

func TestAContributionMayNameItsFolder(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.KeepFiles(a.Profile, files{"live.jpg": still(), "live.mov": apptest.Film(format.Facts{}), "pier.jpg": still()})
	request := func(query, folder string) body {
		return body{"item_ids": apptest.ItemIDs(a.Photos(query)...), "idempotency_key": query, "folder": folder}
	}
	for _, unfit := range []string{"..", "../People", `a\b`, ".hidden", "NUL"} {
		a.Refused(http.StatusUnprocessableEntity, "cannot be called", http.MethodPost, "view/contributions", request("q=live", unfit))
	}
	a.Accept(apptest.Ask[family.Contribution](a.Client, http.StatusCreated, http.MethodPost, "view/contributions", request("q=live", " Sea  Trip")))
	a.Accept(apptest.Ask[family.Contribution](a.Client, http.StatusCreated, http.MethodPost, "view/contributions", request("q=pier", "sea trip")))
	apptest.Must(t, a.Family.Transfer(t.Context()))
	sources := apptest.Items[photos.ViewSource](a.Client, "view/sources?space=shared")
	apptest.Equal(t, "where they went", []any{slices.Sorted(maps.Keys(below(t, a, "Shared"))), len(sources), sources[0].Name, len(a.Photos("space=shared"))},
		[]any{[]string{"Folders/Sea Trip/live.jpg", "Folders/Sea Trip/live.mov", "Folders/Sea Trip/pier.jpg"}, 1, "Sea Trip", 2})
}

func TestEachHouseholdHasASharedLibraryOfItsOwn(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	neighbour, same := a.SignIn(a.AddProfile("Neighbour", body{"new_household": "Next Door"})), still()
	a.KeepFiles(a.Profile, files{"ours.jpg": same})
	a.KeepFiles(neighbour.Profile, files{"theirs.jpg": same})
	theirs := neighbour.Contribute(neighbour.Photos("")...)
	a.Expect(http.StatusNotFound, http.MethodPost, "/api/v1/"+at(theirs)+"/decision", body{"accept": true, "revision": theirs.Revision})
	neighbour.Accept(theirs)
	a.Accept(a.Contribute(a.Photos("")...))
	apptest.Must(t, a.Family.Transfer(t.Context()))
	a.Scan()
	apptest.Equal(t, "what each has", [][]string{a.PhotoNames("space=shared"), neighbour.PhotoNames("space=shared")}, [][]string{{"ours.jpg"}, {"theirs.jpg"}})
	apptest.Equal(t, "the files", len(apptest.FilesBelow(t, a.View.Root.Path)), 2)
}
