package photos_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/feature/photos"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
)

type body = apptest.Body

func day(year int) time.Time { return time.Date(year, time.June, 15, 12, 0, 0, 0, time.UTC) }

func idsOf(items []view.ViewItem) (ids []db.ID) {
	for _, item := range items {
		ids = append(ids, item.ID)
	}
	return ids
}

func change(c *apptest.Client, query string, changes body) {
	changes["item_ids"] = idsOf(c.Photos(query))
	c.Act(http.MethodPatch, "view/items", changes)
}

// travels has four invented photos in sight, and a hidden one.
func travels(t *testing.T) *apptest.Alcove {
	a := apptest.New(t)
	for name, photo := range map[string]synth.Photo{
		"Trips/France/tower": {Taken: day(2021), Latitude: 45.7640, Longitude: 4.8357, Model: "Harbour One", People: []string{"Ada"}, Keywords: []string{"Holiday"}},
		"Trips/France/river": {Taken: day(2022), Latitude: 45.7641, Longitude: 4.8358, Model: "Harbour One", Keywords: []string{"holiday", "Boats"}},
		"Trips/port":         {Taken: day(2022), Latitude: 43.6047, Longitude: 1.4442, Model: "Gull 2", People: []string{"Ada", "Kit"}},
		"home":               {Taken: day(2023)},
		"Trips/Japan/secret": {Taken: day(2019), Latitude: 35.0116, Longitude: 135.7681, Model: "Secret", People: []string{"Secret"}},
	} {
		a.Write("Photos/"+name+".jpg", apptest.Photo(photo))
	}
	a.Scan()
	change(a.Client, "q=secret", body{"hidden": true})
	return a
}

func counted(values []photos.ViewFacet) string {
	var words []string
	for _, value := range values {
		words = append(words, fmt.Sprint(value.Name, " ", value.Count))
	}
	return strings.Join(words, ", ")
}

func TestFacetsCountWhatTheirFiltersFind(t *testing.T) {
	t.Parallel()
	a := travels(t)
	change(a.Client, "q=port", body{"remove_people": []string{"kit"}})
	all := apptest.Get[photos.ViewFacets](a.Client, "view/facets")
	apptest.Equal(t, "the facets", []string{counted(all.Years), counted(all.Countries), counted(all.Cameras), counted(all.People), counted(all.Tags)},
		[]string{"2023 1, 2022 2, 2021 1", "France 3", "Harbour One 2, Gull 2 1", "Ada 2", "Holiday 2, Boats 1"})
	for filter, values := range map[string][]photos.ViewFacet{"place": append(all.Towns, all.Countries...), "camera": all.Cameras, "person": all.People, "tag": all.Tags} {
		for _, value := range values {
			found := a.Photos(filter + "=" + url.QueryEscape(value.Name))
			apptest.Equal(t, value.Name, []any{len(found), found[0].CapturedAt}, []any{value.Count, value.Cover.CapturedAt})
		}
	}
	narrowed := apptest.Get[photos.ViewFacets](a.Client, "view/facets?person=ada&on_day=06-15&only=years")
	apptest.Equal(t, "narrowed", []string{counted(narrowed.Years), counted(narrowed.People)}, []string{"2022 1, 2021 1", ""})
}

func TestAClusterPartsAsTheMapZoomsAndItsBoundsFindItsPhotos(t *testing.T) {
	t.Parallel()
	a := travels(t)
	for zoom, want := range map[int][]int{0: {3}, 8: {2, 1}} {
		var counts []int
		clusters := apptest.Items[photos.ViewCluster](a.Client, fmt.Sprint("view/clusters?zoom=", zoom))
		for _, c := range clusters {
			counts = append(counts, c.Count)
			found := a.Photos(fmt.Sprintf("bounds=%v,%v,%v,%v", c.Bounds[0], c.Bounds[1], c.Bounds[2], c.Bounds[3]))
			apptest.Equal(t, "what its bounds find", len(found), c.Count)
		}
		apptest.Equal(t, "the counts", []any{counts, clusters[0].Place == "France"}, []any{want, zoom == 0})
	}
	apptest.Equal(t, "elsewhere", len(apptest.Items[photos.ViewCluster](a.Client, "view/clusters?bounds=100,0,-170,60")), 0)
}

func TestFoldersAreBrowsedALevelAtATime(t *testing.T) {
	t.Parallel()
	a := travels(t)
	source := apptest.Items[photos.ViewSource](a.Client, "view/sources")[0].ID.String()
	within := func(folder string) (listed []string) {
		for _, f := range apptest.Items[photos.ViewFolder](a.Client, "view/sources/"+source+"/folders?folder="+url.QueryEscape(folder)) {
			listed = append(listed, fmt.Sprint(f.Path, "/ ", f.ItemCount))
		}
		return append(listed, a.PhotoNames("source="+source+"&folder="+url.QueryEscape(folder))...)
	}
	apptest.Equal(t, "each level", [][]string{within("."), within("Trips"), within("Trips/France"), within("Tri")},
		[][]string{{"Trips/ 3", "home.jpg"}, {"Trips/France/ 2", "port.jpg"}, {"river.jpg", "tower.jpg"}, nil})
	a.Member("Kit").Expect(http.StatusNotFound, http.MethodGet, "/api/v1/view/sources/"+source+"/folders", nil)

	if runtime.GOOS == "linux" {
		a.Write("Photos/caf\xe9/inner/cup.jpg", apptest.Photo(synth.Photo{}))
		a.Scan()
		apptest.Equal(t, "a name that is not UTF-8", [][]string{within("caf\uFFFD"), within("caf\uFFFD/inner")}, [][]string{{"caf\uFFFD/inner/ 1"}, {"cup.jpg"}})
	}
}

func TestAManagedFolderIsMadeReadAndRemovedOnlyOnceEmpty(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Refused(http.StatusUnprocessableEntity, "needs a name", http.MethodPost, "view/sources", body{"managed": true, "kind": "photos", "name": " "})
	a.Expect(http.StatusCreated, http.MethodPost, "/api/v1/view/sources", body{"managed": true, "kind": "photos", "name": "Scans/Slides"})
	made := apptest.Items[photos.ViewSource](a.Client, "view/sources")[0]
	apptest.Must(t, os.WriteFile(made.Path+"/a.jpg", apptest.Photo(synth.Photo{}), 0o600))
	a.Scan()
	apptest.Equal(t, "it", []any{made.Name, made.Managed, made.Removable, a.PhotoNames("source=" + made.ID.String())}, []any{"Scans/Slides", true, true, []string{"a.jpg"}})
	a.Refused(http.StatusConflict, "not empty", http.MethodDelete, "view/sources/"+made.ID.String(), nil)
	a.Delete(made.Path + "/a.jpg")
	a.Scan()
	a.Act(http.MethodDelete, "view/sources/"+made.ID.String(), nil)
	apptest.Equal(t, "afterwards", len(apptest.Items[photos.ViewSource](a.Client, "view/sources")), 0)
}

func TestTheLastSpaceAndDensityAreRememberedAndALostSpaceFallsBackToMine(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	kit := a.Member("Kit")
	told := func(c *apptest.Client) []any {
		o := apptest.Get[photos.ViewOverview](c, "view")
		return []any{o.Opening, o.Preferences.Density}
	}
	kit.Act(http.MethodPatch, "view/preferences", body{"density": "relaxed"})
	kit.Act(http.MethodPatch, "view/preferences", body{"space": "shared"})
	apptest.Equal(t, "each one's own", [][]any{told(kit), told(a.Client)}, [][]any{{view.Shared, "relaxed"}, {view.Mine, ""}})
	a.Act(http.MethodPut, "profiles/"+kit.Profile.String()+"/view-policy",
		body{"open_shared_library": false, "send_to_shared_library": false, "share_galleries": true, "photos": true, "personal_videos": true})
	apptest.Equal(t, "once Shared is closed", told(kit), []any{view.Mine, "relaxed"})
}

func TestWithoutEXIFTheSidecarDatesAPhotoThenItsNameAndLastItsFile(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for _, name := range []string{"IMG-20230105-WA0001.jpg", "IMG-20230105-WA0002.jpg", "plain.jpg"} {
		a.Write("Photos/"+name, apptest.Photo(synth.Photo{}))
		apptest.Must(t, os.Chtimes(a.Path("Photos/"+name), day(2010), day(2010)))
	}
	a.Write("Photos/IMG-20230105-WA0001.jpg.json", fmt.Appendf(nil,
		`{"title": "IMG-20230105-WA0001.jpg", "photoTakenTime": {"timestamp": "%d"}, "geoData": {"latitude": 0.0, "longitude": 0.0}}`, day(2024).Unix()))
	a.Scan()
	var dated []string
	for _, item := range a.Photos("") {
		d := apptest.Get[photos.ViewItemDetail](a.Client, "view/items/"+item.ID.String())
		dated = append(dated, fmt.Sprint(d.CapturedAt.Year(), " ", d.CapturedSource))
	}
	apptest.Equal(t, "the dates", dated, []string{"2024 takeout_sidecar", "2023 name", "2010 file_time"})
	apptest.Equal(t, "0,0 is not on the map", len(apptest.Items[photos.ViewCluster](a.Client, "view/clusters")), 0)
}

func TestACameraWithNoZoneIsShiftedInBulkToItsPlaceAmongAPhonesPhotos(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Photos/phone.jpg", apptest.Photo(synth.Photo{Taken: day(2023).In(time.FixedZone("", 2*3600)), WithOffset: true}))
	for name, after := range map[string]time.Duration{"before": 47 * time.Hour, "after": 49 * time.Hour} { // its clock is two days fast, in UTC
		a.Write("Photos/"+name+".jpg", apptest.Photo(synth.Photo{Taken: day(2023).Add(after), Model: "Gull 2"}))
	}
	a.Scan()
	change(a.Client, "q=gull", body{"shift_seconds": -46 * 3600, "offset_minutes": 120})
	apptest.Equal(t, "the order", a.PhotoNames("q=2023-06-15"), []string{"after.jpg", "phone.jpg", "before.jpg"})
}
