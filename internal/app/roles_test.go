package app_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
)

var update = flag.Bool("update", false, "rewrite testdata/policies.txt")

var policyNames = map[access.Policy]string{
	access.Anyone: "anyone", access.Arriving: "arriving", access.SignedIn: "signed in", access.InPerson: "in person",
	access.AccountHolders: "account holders", access.Curators: "curators", access.Monitors: "monitors",
	access.HouseholdAdministrators: "household administrators", access.Administrators: "administrators",
	access.Devices: "devices", access.OtherApps: "other apps",
}

// The walks believe the router, so a policy that is lowered by mistake must show here.
func TestEachRouteHasThePolicyOnRecord(t *testing.T) {
	t.Parallel()
	routes := apptest.New(t).Router(nil).Routes()
	var lines []string
	for _, route := range slices.Sorted(maps.Keys(routes)) {
		line := route + ": " + policyNames[routes[route]]
		if permission, _ := access.PermissionFor(route, routes[route]); slices.Contains(access.Scopes(), permission) {
			line += " (" + string(permission) + ")"
		}
		lines = append(lines, line)
	}
	if *update {
		apptest.Must(t, os.WriteFile("testdata/policies.txt", []byte(strings.Join(lines, "\n")+"\n"), 0o644))
	}
	recorded, err := os.ReadFile("testdata/policies.txt")
	apptest.Must(t, err)
	want := strings.Split(strings.TrimSpace(string(recorded)), "\n")
	without := func(all, others []string) []string {
		return slices.DeleteFunc(slices.Clone(all), func(line string) bool { return slices.Contains(others, line) })
	}
	apptest.Equal(t, "policies (if they are right, run this test with -update)", without(lines, want), without(want, lines))
}

func TestSignedOutOnlyTheWayInAnswers(t *testing.T) {
	t.Parallel()
	a := stocked(t)
	galleryOfAll(a, a.Client, "Harbour Gallery") // without its token, a link's id opens nothing
	w := newWalk(t, a)
	wrongKey, wrongCookie := a.Stranger(), a.Stranger()
	wrongKey.Key, wrongCookie.Cookie = "alcove_wrong", &http.Cookie{Name: "alcove_session", Value: "wrong"}
	ids := w.ids()
	for _, stranger := range []*apptest.Client{a.Stranger(), wrongKey, wrongCookie} {
		refusal := request{method: http.MethodGet, target: "/api/v1/events"}.call(stranger, "")
		if refusal, _, _ = strings.Cut(refusal, "\n"); !strings.HasPrefix(refusal, "401 ") {
			t.Fatalf("the event stream answered %s", refusal)
		}
		for _, r := range w.ownRequests() {
			for _, id := range append([]string{absentID}, ids[r.idSort]...) {
				reply := r.call(stranger, id)
				if (w.policies[r.route] == access.Anyone) == strings.HasPrefix(reply, refusal) || strings.Contains(reply, "Harbour") {
					t.Fatalf("%s %s answered a stranger with %.300s", r.method, r.target, reply)
				}
			}
		}
	}
}

func TestEachRouteRefusesEveryRoleBelowItsOwn(t *testing.T) {
	t.Parallel()
	a := stocked(t)
	member, kid := a.Member("Kit"), a.SignIn(a.AddProfile("Pip", apptest.Body{"kids": true}))
	head := a.SignIn(a.AddProfile("Ash", apptest.Body{"new_household": "Next door"}))
	handedOver, pending, temporary := a.SignIn(a.Profile), a.SignIn(a.Profile), a.Member("Wren")
	handedOver.Act(http.MethodPut, "session/profile", apptest.Body{"profile_id": kid.Profile})
	a.Exec(`UPDATE auth_sessions SET profile_pending = 1 WHERE active_profile_id = ?`, a.Profile)
	a.Exec(`UPDATE accounts SET temporary_password_expires_at = '9999-01-01T00:00:00.000Z' WHERE profile_id = ?`, temporary.Profile)
	locked := a.SignIn(a.Profile)
	locked.Act(http.MethodPut, "profiles/"+a.Profile.String()+"/pin", apptest.Body{"pin": "2468"})
	locked.Act(http.MethodPut, "admin-pin", apptest.Body{"mode": "until_profile_switch"})
	locked.Act(http.MethodDelete, "session/admin-unlock", nil)

	monitor := a.Monitor(a.Client, access.Administrator)

	type may = []access.Policy
	const signedIn, inPerson, holder, curator, manager = access.SignedIn, access.InPerson, access.AccountHolders, access.Curators, access.HouseholdAdministrators
	w := newWalk(t, a)
	ids := w.ids()
	for _, role := range []struct {
		who    string
		caller *apptest.Client
		may    may
	}{
		{"the Owner, before picking a profile", pending, nil},
		{"someone with a temporary password", temporary, nil},
		{"the Owner's sign-in, in a child's profile", handedOver, may{signedIn, inPerson}},
		{"a child", kid, may{signedIn, inPerson, holder}},
		{"a member", member, may{signedIn, inPerson, holder}},
		{"a member's administrator key", a.WithKey(member, access.Administrator), may{signedIn}},
		{"a household's administrator", head, may{signedIn, inPerson, holder, manager}},
		{"their curator key", a.WithKey(head, access.Curator), may{signedIn}},
		{"the Owner's consumer key", a.WithKey(a.Client, access.Consumer), may{signedIn}},
		{"the Owner's curator key", a.WithKey(a.Client, access.Curator), may{signedIn, curator}},
		{"the Owner's administrator key", a.Client, may{signedIn, curator, manager, access.Monitors, access.Administrators}},
		{"the Owner's key for monitoring", monitor, may{access.Monitors}},
		{"the Owner's device, with every scope", a.Pair(locked, "", access.Scopes()...).Client, may{signedIn, access.Devices}},
		{"the Owner, before the admin PIN", locked, may{signedIn, inPerson, holder, curator}},
	} {
		for _, r := range w.ownRequests() {
			if policy := w.policies[r.route]; policy == access.Anyone || policy == access.Arriving || slices.Contains(role.may, policy) {
				continue
			}
			if role.caller == monitor && strings.HasSuffix(r.route, "/") { // it says only that there is no such route
				continue
			}
			// The refusal comes before the id is looked at, so a few of them will do.
			some := ids[r.idSort][:min(len(ids[r.idSort]), 3)]
			for _, id := range append([]string{absentID}, some...) {
				if reply := r.call(role.caller, id); !strings.HasPrefix(reply, "403 ") {
					t.Fatalf("%s was not refused %s %s: %.200s", role.who, r.method, r.target, reply)
				}
			}
		}
	}
	for r, replies := range w.replies(head, ids) {
		if strings.Contains(fmt.Sprint(replies), a.Media) {
			t.Errorf("%s shows a path on the server to someone who does not administer it", r.target)
		}
	}
}

func TestADeviceIsRefusedJustWhatItsScopesLeaveOut(t *testing.T) {
	t.Parallel()
	a := stocked(t)
	w, owner := newWalk(t, a), a.SignIn(a.Profile)
	for _, missing := range access.Scopes() {
		held := slices.DeleteFunc(access.Scopes(), func(p access.Permission) bool { return p == missing })
		device, refusedForIt := a.Pair(owner, "", held...), 0
		for _, r := range w.ownRequests() {
			if w.policies[r.route] == access.Anyone || r.route == "DELETE /api/v1/devices/current" {
				continue
			}
			needed, err := access.PermissionFor(r.route, w.policies[r.route])
			apptest.Must(t, err)
			reply := r.call(device.Client, absentID)
			if allowed := needed == access.NoPermission || slices.Contains(held, needed); allowed == strings.HasPrefix(reply, "403 ") || reply[0] == '5' {
				t.Errorf("without %s, %s %s answered %.200s", missing, r.method, r.target, reply)
			}
			if needed == missing {
				refusedForIt++
			}
		}
		apptest.Equal(t, "some route needs "+string(missing), refusedForIt > 0 && device.LetIn(), true)
	}
}

func TestOnlyCuratorsChangeWhatEveryoneSees(t *testing.T) {
	t.Parallel()
	a := stocked(t)
	w, member := newWalk(t, a), a.Member("Kit")
	everyones := func() []string {
		return a.Strings(`
			SELECT concat_ws(' ', title, collection_id, artwork_id, parent_id) FROM works UNION ALL SELECT label FROM fictional_entities
			UNION ALL SELECT title FROM collections WHERE collection_type <> 'Playlist' UNION ALL SELECT concat(outcome, generation) FROM identity_jobs`)
	}
	before, ids := everyones(), w.ids()
	for _, r := range w.requests {
		for _, id := range append([]string{absentID}, ids[r.idSort]...) {
			if r.method == http.MethodGet && w.policies[r.route] != access.Curators || strings.HasPrefix(r.route, "DELETE ") && strings.Contains(r.route, "/session") {
				continue
			}
			if reply := r.call(member, id); w.policies[r.route] == access.Curators && !strings.HasPrefix(reply, "403 ") {
				t.Errorf("a member was not refused %s %s", r.method, r.target)
			}
		}
	}
	apptest.Equal(t, "after a member has tried every change", everyones(), before)
}

func TestAMistakenRouteIsAnsweredWithAProblem(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for _, c := range []struct {
		method, path string
		status       int
		allow        string
	}{
		{"GET", "/api/v1/nothing", 404, ""},
		{"POST", "/api/v1/nothing", 404, ""},
		{"GET", "/stream/nothing", 404, ""},
		{"GET", "/api/v1/works/not-an-id", 404, ""},
		{"GET", "/api/v1/playlists/00000000-0000-0000-0000-000000000000", 404, ""},
		{"POST", "/api/v1/works", 405, "GET"},
		{"DELETE", "/api/v1/works/" + absentID + "/progress", 405, "GET, PUT"},
		{"GET", "/api/v1/session/link", 405, "POST"},
	} {
		reply := a.Do(c.method, c.path, nil)
		var problem struct{ Status int }
		_ = json.Unmarshal(reply.Body.Bytes(), &problem)
		apptest.Equal(t, c.method+" "+c.path,
			[]any{reply.Code, problem.Status, reply.Header().Get("Content-Type"), reply.Header().Get("Allow")},
			[]any{c.status, c.status, "application/problem+json", c.allow})
	}
}
