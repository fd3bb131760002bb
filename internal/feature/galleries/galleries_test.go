package galleries_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/collections"
	"github.com/alcove-library/alcove/internal/feature/galleries"
	"github.com/alcove-library/alcove/internal/feature/photos"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

type body = apptest.Body

const get, post, put, patch, del = http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete

// home is three members of a household. Kit has the invented photos a to d, each later than the last, and Wren has w.
type home struct {
	*apptest.Alcove
	kit, wren *apptest.Client
	folder    string
	id        map[string]db.ID
}

func newHome(t *testing.T) home {
	t.Helper()
	a := apptest.New(t)
	h := home{a, a.Member("Kit"), a.Member("Wren"), apptest.RealTempDir(t), map[string]db.ID{}}
	for i, name := range []string{"Kit/a", "Kit/b", "Kit/c", "Kit/d", "Wren/w"} {
		p := synth.Photo{Taken: time.Date(2020, time.Month(i+1), 1, 12, 0, 0, 0, time.UTC), Keywords: []string{"Sea"}}
		if i == 0 {
			p.Latitude, p.Longitude, p.Model, p.People, p.Height, p.Keywords = 48.86, 2.35, "Box", []string{"Zoë O'Neil?"}, 100, []string{"Sea", "Sun"}
		}
		a.Write(filepath.Join(h.folder, name+".jpg"), apptest.Photo(p))
	}
	a.LinkSource(h.kit.Profile, filepath.Join(h.folder, "Kit"), "photos")
	a.LinkSource(h.wren.Profile, filepath.Join(h.folder, "Wren"), "photos")
	a.Scan()
	for _, item := range append(h.kit.Photos(""), h.wren.Photos("")...) {
		h.id[item.FileName[:1]] = item.ID
	}
	return h
}

func (h home) ids(names string) (ids []db.ID) {
	for _, name := range names {
		ids = append(ids, h.id[string(name)])
	}
	return ids
}

func pathOf(gallery db.ID) string { return "view/galleries/" + gallery.String() }

// seen names what a caller finds at a path, and checks that its months, details and pictures give just the same.
func (h home) seen(t *testing.T, c *apptest.Client, path string) (names string) {
	t.Helper()
	var listed []galleries.GalleryItem
	if c.Do(get, "/api/v1/"+path+"/items", nil).Code != http.StatusNotFound {
		listed = apptest.Items[galleries.GalleryItem](c, path+"/items")
		apptest.Equal(t, "months", len(apptest.Items[any](c, path+"/months")), len(listed))
	}
	for _, name := range strings.Split("abcdw", "") {
		status, item := http.StatusNotFound, path+"/items/"+h.id[name].String()
		if slices.ContainsFunc(listed, func(i galleries.GalleryItem) bool { return i.ID == h.id[name] }) {
			names, status = names+name, http.StatusOK
		}
		c.Expect(status, get, "/api/v1/"+item, nil)
		c.Expect(status, get, "/stream/"+item+"/picture", nil)
	}
	return names
}

func (h home) share(path, permission string) {
	h.kit.Act(put, path+"/shares", body{"shares": []body{{"profile_id": h.wren.Profile, "permission": permission, "show_details": true}}})
}

func (h home) policy(c *apptest.Client, share, photos bool) {
	h.Exec(`INSERT OR REPLACE INTO profile_view_policies VALUES (?, 1, 1, ?, ?, 1)`, c.Profile, share, photos)
}

func TestEachSharingRightGivesJustItself(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	id := h.kit.NewGallery(body{"name": "Trip", "add": h.ids("ab")})
	path := pathOf(id)
	api := "/api/v1/" + path
	apptest.Equal(t, "unshared, to a housemate and the administrator", h.seen(t, h.wren, path)+h.seen(t, h.Client, path), "")
	h.kit.Expect(404, patch, api, body{"add": h.ids("w")})
	neighbour := h.AddProfile("Ash", body{"new_household": "Next door"})
	h.kit.Expect(422, put, api+"/shares", body{"shares": []body{{"profile_id": neighbour, "permission": "view"}}})

	h.share(path, "view")
	apptest.Equal(t, "shared to view", h.seen(t, h.wren, path), "ab")
	h.wren.Expect(404, get, "/stream/view/items/"+h.id["a"].String()+"/original", nil)
	h.wren.Expect(403, patch, api, body{"add": h.ids("w")})

	h.share(path, "contribute")
	h.wren.Expect(200, patch, api, body{"add": h.ids("w")})
	h.wren.Expect(404, patch, api, body{"add": h.ids("c")})
	h.wren.Expect(404, patch, api, body{"remove": h.ids("a")})
	h.wren.Expect(403, patch, api, body{"name": "Mine"})
	h.wren.Expect(403, put, api+"/shares", body{"shares": []body{}})
	h.wren.Expect(403, get, api+"/sharing", nil)
	h.wren.Expect(403, del, api, nil)
	link := h.PublicLink(h.kit, id, body{"days": 1})
	h.wren.Expect(403, post, api+"/public-links", body{"days": 1})
	apptest.Equal(t, "the owner, and a link", []string{h.seen(t, h.kit, path), h.seen(t, link.Client, link.Path)}, []string{"abw", "ab"})
	apptest.Equal(t, "a contribution's details", apptest.Items[galleries.GalleryItem](h.kit, path+"/items")[0].FileName, "Photo 2020-05-01 12.00.00.jpg")

	h.policy(h.wren, true, false)
	apptest.Equal(t, "with the guest's photos off", h.seen(t, h.wren, path), "")
	h.policy(h.wren, false, true)
	apptest.Equal(t, "with the guest's sharing off", h.seen(t, h.kit, path), "ab")
	h.wren.Expect(403, patch, api, body{"add": h.ids("w")})
	h.policy(h.wren, true, true)
	h.policy(h.kit, false, true)
	apptest.Equal(t, "with the owner's sharing off", h.seen(t, h.wren, path)+h.seen(t, link.Client, link.Path), "")
	h.kit.Expect(403, put, api+"/shares", body{"shares": []body{{"profile_id": h.Profile, "permission": "view"}}})
	h.policy(h.kit, true, true)

	h.kit.Act(put, path+"/shares", body{"shares": []body{}})
	apptest.Equal(t, "the guest's Galleries, once it is unshared", len(apptest.Items[any](h.wren, "view/galleries")), 0)
	h.share(path, "view")
	h.kit.Expect(200, patch, api, body{"remove": h.ids("b")})
	apptest.Equal(t, "shared again", h.seen(t, h.wren, path), "a")
	h.kit.Act(del, path, nil)
	apptest.Equal(t, "the photos, once it is deleted", len(h.kit.Photos("")), 4)
}

func TestWhatIsHiddenTrashedOrLostLeavesEverywhereAtOnce(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	ids := []db.ID{h.kit.NewGallery(body{"name": "By hand", "add": h.ids("abcd")}), h.kit.NewGallery(body{"name": "Smart", "rule": apptest.Rule("tags", "eq", "sea")})}
	var links []apptest.LinkVisitor
	for _, id := range ids {
		h.kit.Expect(200, patch, "/api/v1/"+pathOf(id), body{"cover_id": h.id["b"]})
		h.share(pathOf(id), "view")
		links = append(links, h.PublicLink(h.kit, id, body{"days": 1}))
	}
	expect := func(names, cover string) {
		t.Helper()
		for i, id := range ids {
			linked := apptest.Ask[galleries.LinkedGallery](links[i].Client, 200, post, "public-link-visits", body{"token": links[i].Token})
			apptest.Equal(t, "by link", []any{h.seen(t, links[i].Client, links[i].Path), linked.Count, linked.Cover.ID}, []any{names, len(names), h.id[cover]})
			for _, c := range []*apptest.Client{h.kit, h.wren} {
				g := apptest.Get[galleries.Gallery](c, pathOf(id))
				apptest.Equal(t, g.Name, []any{h.seen(t, c, pathOf(id)), g.Count, g.Cover.ID}, []any{names, len(names), h.id[cover]})
			}
		}
	}
	expect("abcd", "b")
	h.kit.Act(patch, "view/items", body{"item_ids": h.ids("b"), "hidden": true})
	h.kit.Act(patch, "view/items", body{"item_ids": h.ids("d"), "trashed": true})
	h.kit.Act(patch, "view/items", body{"item_ids": h.ids("a"), "archived": true})
	expect("ac", "c")
	h.Delete(filepath.Join(h.folder, "Kit", "c.jpg"))
	h.Scan()
	expect("a", "a")

	// It alone has a place and a person.
	found := func() []int {
		facets := apptest.Get[photos.ViewFacets](h.kit, "view/facets?state=timeline,archived")
		return []int{len(facets.Towns), len(facets.People), len(h.kit.Photos("place=France")), len(h.kit.Photos("q=zoe"))}
	}
	apptest.Equal(t, "places and people", found(), []int{1, 1, 1, 1})
	h.kit.Act(patch, "view/items", body{"item_ids": h.ids("a"), "hidden": true})
	apptest.Equal(t, "once it is hidden", []any{found(), h.seen(t, links[0].Client, links[0].Path)}, []any{[]int{0, 0, 0, 0}, ""})
}

func TestARulePicksTheSameInItsPreviewAndItsGallery(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.kit.Act(patch, "view/items", body{"item_ids": h.ids("abc"), "favorite": true})
	path := pathOf(h.kit.NewGallery(body{"name": "Smart", "rule": apptest.Rule("tags", "known")}))
	for test, want := range map[string]int{
		"captured_date,between,2020-02-01,2020-04-01": 3, "people,contains,zoe o'neil?": 1, "place,in,France,Peru": 1, "tags,all,sea,SUN": 1,
		"favorite,eq,true": 3, "favorite,eq,false": 1, "favorite,neq,true": 1,
		"media_type,eq,video": 0, "orientation,eq,landscape": 3, "duration,gt,-1.5": 0, "device,unknown": 3,
		"file_type,eq,JPG": 4, "source,eq,kit": 4, "owner,eq,Nobody": 0,
	} {
		parts := strings.Split(test, ",")
		rule := apptest.Rule(parts[0], parts[1], parts[2:]...)
		previewed := apptest.Ask[galleries.GalleryPreview](h.kit, 200, post, "view/gallery-previews", rule)
		apptest.Equal(t, test, []int{previewed.Count, apptest.Ask[galleries.Gallery](h.kit, 200, patch, path, body{"rule": rule}).Count}, []int{want, want})
	}
	h.kit.Expect(422, patch, "/api/v1/"+path, body{"rule": apptest.Rule("genre", "known")})
	h.kit.Expect(422, patch, "/api/v1/"+path, body{"add": h.ids("a")})

	order := func() string {
		all := apptest.Items[galleries.Gallery](h.kit, "view/galleries")
		return all[0].Name + " " + all[1].Name
	}
	newer := h.kit.NewGallery(body{"name": "Newer"})
	apptest.Equal(t, "the order at first", order(), "Newer Smart")
	h.kit.Act(put, "view/gallery-order", body{"gallery_ids": []db.ID{newer}})
	apptest.Equal(t, "the order", order(), "Smart Newer")
}

func TestALinkEndsWithItsTimeItsMakerOrTheSwitch(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	id := h.kit.NewGallery(body{"name": "Trip", "add": h.ids("a")})
	h.kit.Refused(403, "administrator allows", post, pathOf(id)+"/public-links", body{"days": 1})
	for way, end := range map[string]func(apptest.LinkVisitor){
		"expiry": func(apptest.LinkVisitor) {
			h.Exec(`UPDATE view_public_links SET expires_at = ?`, time.Now().Add(-time.Second))
		},
		"its maker": func(link apptest.LinkVisitor) {
			h.Expect(404, del, "/api/v1/view/"+link.Path, nil)
			h.kit.Act(del, "view/"+link.Path, nil)
		},
		"the switch, though it is put on again": func(apptest.LinkVisitor) {
			h.Act(put, "public-link-settings", body{"allowed": false})
			h.Act(put, "public-link-settings", body{"allowed": true})
		},
	} {
		link := h.PublicLink(h.kit, id, body{"days": 7})
		apptest.Equal(t, "with and without its token", []string{h.seen(t, link.Client, link.Path), h.seen(t, h.Stranger(), link.Path)}, []string{"a", ""})
		apptest.Equal(t, "days left", time.Until(apptest.Items[galleries.PublicLink](h.kit, "view/public-links")[0].ExpiresAt).Round(time.Hour).Hours()/24, 7)
		apptest.Equal(t, "the token is stored", strings.Contains(fmt.Sprint(h.Strings(`SELECT token_hash FROM view_public_links`)), link.Token), false)
		link.Expect(403, get, "/stream/"+link.Path+"/items/"+h.id["a"].String()+"/original", nil)
		link.Expect(403, get, "/stream/"+link.Path+"/zip", nil)
		end(link)
		apptest.Equal(t, "after "+way, []any{h.seen(t, link.Client, link.Path), len(apptest.Items[any](h.kit, "view/public-links"))}, []any{"", 0})
		link.Expect(404, post, "/api/v1/public-link-visits", body{"token": link.Token})
	}
}

func TestACollectionShowsEachPersonOnlyWhatViewDoes(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	id := h.kit.NewGallery(body{"name": "Trip", "add": h.ids("ab")})
	summer := body{"title": "Summer", "add_view_sources": []body{{"gallery_id": id}}}
	h.Expect(404, post, "/api/v1/collections", summer)
	h.kit.Act(put, pathOf(id)+"/shares", body{"shares": []body{{"profile_id": h.Profile, "permission": "view"}}})
	made := apptest.Ask[collections.Collection](h.Client, 201, post, "collections", summer)
	api := "/api/v1/collections/" + made.ID.String()
	h.wren.Expect(404, get, api, nil)
	h.Expect(200, patch, api, body{"add_view_sources": []body{{"name": "Sea", "rule": apptest.Rule("tags", "eq", "sea")}}})
	sources := func(c *apptest.Client) (told string) {
		for _, s := range apptest.Get[collections.Collection](c, "collections/"+made.ID.String()).ViewSources {
			if told += fmt.Sprint(s.Name, s.Count); s.GalleryID == nil {
				apptest.Equal(t, "what the rule lists", len(apptest.Items[any](c, "view/collection-rules/"+s.ID.String()+"/items")), s.Count)
			}
		}
		return told
	}
	h.kit.Act(patch, "view/items", body{"item_ids": h.ids("a"), "hidden": true})
	apptest.Equal(t, "sources", []string{sources(h.Client), sources(h.kit), sources(h.wren)}, []string{"Trip1Sea0", "Trip1Sea3", "Sea1"})
	h.Expect(200, patch, api, body{"remove_view_sources": []db.ID{made.ViewSources[0].ID}})
	apptest.Equal(t, "without the Gallery", sources(h.kit), "Sea3")
}

func TestAnArrangedGalleryIsInItsOwnersOrderForEveryone(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	id := h.kit.NewGallery(body{"name": "Trip", "add": h.ids("abc")})
	path, link := pathOf(id), h.PublicLink(h.kit, id, body{"days": 1})
	h.share(path, "contribute")
	order := func(c *apptest.Client, path string) (ids []db.ID) {
		for next := ""; ; {
			page := apptest.Get[httpx.Page[galleries.GalleryItem]](c, path+"/items?limit=2"+next)
			for _, item := range page.Items {
				ids = append(ids, item.ID)
			}
			if page.NextCursor == nil {
				return ids
			}
			next = "&cursor=" + *page.NextCursor
		}
	}
	arranged := apptest.Ask[galleries.Gallery](h.kit, 200, patch, path, body{"order": h.ids("bwa"), "arranged": true})
	h.wren.Expect(403, patch, "/api/v1/"+path, body{"order": h.ids("a")})
	h.wren.Expect(200, patch, "/api/v1/"+path, body{"add": h.ids("w")})
	h.kit.Expect(200, patch, "/api/v1/"+path, body{"add": h.ids("d")})
	apptest.Equal(t, "the cover, and the order for a guest and a link",
		[]any{arranged.Cover.ID, order(h.wren, path), order(link.Client, link.Path)}, []any{h.id["b"], h.ids("bacwd"), h.ids("bacd")})
	h.kit.Act(patch, "view/items", body{"item_ids": h.ids("b"), "hidden": true})
	apptest.Equal(t, "with one hidden", order(h.kit, path), h.ids("acwd"))
	h.kit.Expect(200, patch, "/api/v1/"+path, body{"arranged": false})
	apptest.Equal(t, "by date again", order(h.kit, path), h.ids("wdca"))
}
