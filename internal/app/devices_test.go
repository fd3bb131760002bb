package app_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
)

func TestARouteThatFallsUnderNoPermissionStopsStartUp(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for _, route := range []string{"GET /api/v1/works/{id}/diary", "POST /api/v1/works/{id}", "DELETE /stream/files/{id}"} {
		router := a.Router(nil)
		router.Handle(route, access.SignedIn, http.NotFoundHandler())
		if _, err := router.Handler(); err == nil || !strings.Contains(err.Error(), route+" falls under no permission") {
			t.Errorf("with %s, start-up gave %v", route, err)
		}
	}
}

func TestADevicesCopiesAndDownloadsAreHiddenWithTheirTitles(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	kit := a.Member("Kit")
	inOwnLibraries(t, `SELECT ?1, ?2`)(stock{a, "", "Secret", 1951, "PG"}, kit)
	a.Scan()
	device := a.Pair(kit, "", access.Scopes()...)
	w := newWalk(t, a)
	w.requests = slices.DeleteFunc(w.requests, func(r request) bool {
		return !strings.Contains(r.route, "copies") && !strings.Contains(r.route, "downloads") && r.route != "GET /api/v1/devices"
	})
	callers := []*apptest.Client{kit, device.Client}
	var before []map[request]map[string]string
	for _, c := range callers {
		before = append(before, w.replies(c, nil))
	}
	kit.Furnish(kit.Playable())
	device.KeepAll()
	for c, list := range map[*apptest.Client]string{kit: "devices", device.Client: "devices/current/downloads"} {
		apptest.Equal(t, list+" tells of them at first", strings.Contains(c.Expect(http.StatusOK, http.MethodGet, "/api/v1/"+list, nil), "Secret"), true)
	}

	a.Exec(`INSERT INTO profile_library_hidden SELECT ?, id, created_at FROM libraries`, kit.Profile)
	ids := w.ids()
	for i, c := range callers {
		for _, r := range w.requests {
			hidden := []string{absentID}
			if r.idSort == "copy" || r.idSort == "work" {
				hidden = ids[r.idSort]
			}
			for _, id := range hidden {
				apptest.Equal(t, r.method+" "+r.target, r.call(c, id), before[i][r][absentID])
			}
		}
	}
}
