package app_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
)

func TestAPersonalSpaceChangesNoReplyToAnAdministrator(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	stock{a, a.Media, "Harbour", 2001, "PG"}.listening()
	a.Scan()
	kit, admin, visitor := a.Member("Kit"), a.SignIn(a.Profile), a.SignIn(a.Profile)
	a.Act(http.MethodPut, "profiles/"+kit.Profile.String()+"/access", apptest.Body{
		"kids": true, "server_admin": false, "household_admin": false, "content_limit": nil, "allow_unrated": false,
		"areas": household.AllAreas(), "hidden_library_ids": []db.ID{},
	})
	visitor.Act(http.MethodPut, "session/profile", apptest.Body{"profile_id": kit.Profile})
	callers := map[string]*apptest.Client{"signed in": admin, "by a key": a.Client, "in the profile, having made it a child's": visitor}
	w := newWalk(t, a)
	// The walk over hidden titles has every other route, with a housemate's photos among what is hidden.
	w.requests = slices.DeleteFunc(w.requests, func(r request) bool {
		return !strings.Contains(r.route, "/view") || strings.Contains(r.route, "/profiles/") || (r.method != http.MethodGet && r.idSort == "")
	})
	known, before := w.ids(), map[string]map[request]map[string]string{}
	for who, c := range callers {
		before[who] = w.replies(c, known)
	}

	twice := apptest.Photo(synth.Photo{})
	a.LinkView(kit.Profile, stock{a, apptest.RealTempDir(t), "Secret", 1951, ""}.photos)
	kept := a.KeepFiles(kit.Profile, map[string][]byte{"Secret.jpg": twice, "Secret again.jpg": twice, "Secret trashed.jpg": apptest.Photo(synth.Photo{})})
	a.Scan()
	kit.Upload("Secret notes.txt", []byte("rejected"))
	kit.Act(http.MethodPatch, "view/items", apptest.Body{"item_ids": apptest.ItemIDs(kit.Photos("q=trashed")...), "trashed": true})
	kit.Act(http.MethodPost, "view/sources/"+kept.ID.String()+"/tidy", nil)
	kit.NewGallery(apptest.Body{"name": "Secret Gallery", "add": apptest.ItemIDs(kit.Photos("")...)})
	added := w.ids()
	for sort, ids := range added {
		added[sort] = slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(known[sort], id) })
	}
	for _, sort := range []string{"view item", "view source", "gallery", "intake file"} {
		apptest.Equal(t, "a hidden "+sort+" was added", len(added[sort]) > 0, true)
	}
	for who, c := range callers {
		for r, earlier := range before[who] {
			for _, id := range append([]string{absentID}, added[r.idSort]...) {
				if reply, want := r.call(c, id), earlier[absentID]; reply != want {
					t.Fatalf("%s, %s %s with %s:\n got %s\nwant %s", who, r.method, r.target, id, around(reply, want), around(want, reply))
				}
			}
		}
	}
}
