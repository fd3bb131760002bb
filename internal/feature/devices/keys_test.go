package devices_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/feature/devices"
)

// register returns the new application's path.
func register(a *apptest.Alcove, clientID string, permissions ...access.Permission) string {
	made := apptest.Ask[devices.Application](a.Client, http.StatusCreated, http.MethodPost, "applications",
		body{"name": clientID, "client_id": clientID, "permissions": permissions})
	return "applications/" + made.ID.String()
}

func keyFor(a *apptest.Alcove, application string, role access.Role) *apptest.Client {
	wanted := body{"label": "Shelf display", "role": role}
	if application != "" {
		wanted["application_id"] = strings.TrimPrefix(application, "applications/")
	}
	c := a.Stranger()
	c.Key = apptest.Ask[devices.IssuedKey](a.Client, http.StatusCreated, http.MethodPost, "keys", wanted).Key
	return c
}

func statuses(c *apptest.Client) (all []int) {
	for _, route := range []string{"works", "reviews", "folders"} {
		all = append(all, c.Do(http.MethodGet, "/api/v1/"+route, nil).Code)
	}
	return all
}

func TestAKeyIsShownOnceAndWorksUntilRevoked(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	curator := keyFor(a, "", access.Curator)
	apptest.Equal(t, "a curator's key", statuses(curator), []int{200, 200, 403})
	apptest.Equal(t, "the list has the key", strings.Contains(a.Expect(http.StatusOK, http.MethodGet, "/api/v1/keys", nil), curator.Key), false)
	listed := apptest.Items[access.Key](a.Client, "keys")[1]
	apptest.Equal(t, "as listed", []any{listed.Label, listed.ActsAs, listed.LastUsedAt != nil}, []any{"Shelf display", "Owner", true})
	a.Act(http.MethodDelete, "keys/"+listed.ID.String(), nil)
	apptest.Equal(t, "revoked", statuses(curator), []int{401, 401, 401})
	a.Refused(404, "nothing here", http.MethodDelete, "keys/"+listed.ID.String(), nil)
	a.Refused(422, "no such application", http.MethodPost, "keys", body{"label": "x", "role": "consumer", "application_id": listed.ID})
}

func TestAnApplicationCapsItsKeys(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	application := register(a, "tool", access.AllPermissions()...)
	key := keyFor(a, application, access.Administrator)
	apptest.Equal(t, "a weaker role", statuses(keyFor(a, application, access.Consumer)), []int{200, 403, 403})
	for permissions, want := range map[string][]int{
		"browse": {200, 403, 403}, "browse curate": {200, 200, 403}, "administer": {403, 403, 200}, "browse curate administer": {200, 200, 200},
	} {
		a.Act(http.MethodPatch, application, body{"permissions": strings.Fields(permissions)})
		apptest.Equal(t, permissions, statuses(key), want)
	}

	a.Act(http.MethodPatch, application, body{"permissions": []string{"administer"}})
	kit := "profiles/" + a.Member("Kit").Profile.String()
	for route, sent := range map[string]body{
		"POST keys":                           {"label": "Stronger", "role": "administrator"},
		"POST applications":                   {"name": "Wider", "client_id": "wider", "permissions": []string{"play"}},
		"PATCH " + application:                {"permissions": []string{"administer", "play"}},
		"POST " + kit + "/temporary-password": {},
		"POST " + kit + "/invitation":         {"email": "kit@example.com"},
	} {
		method, path, _ := strings.Cut(route, " ")
		key.Refused(403, "could gain more", method, path, sent)
	}
	a.Act(http.MethodPatch, application, body{"enabled": false})
	apptest.Equal(t, "switched off", statuses(key), []int{401, 401, 401})
	a.Act(http.MethodDelete, application, nil)
	apptest.Equal(t, "deleted", []any{statuses(key), len(apptest.Items[access.Key](a.Client, "keys"))}, []any{[]int{401, 401, 401}, 1})
}

func TestOnlyWideningAsksForProof(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	owner, application := a.SignIn(a.Profile), register(a, "tool", access.Browse, access.Play)
	a.Exec(`UPDATE auth_sessions SET authenticated_at = ?`, longAgo)
	owner.Act(http.MethodPatch, application, body{"name": "Renamed", "permissions": []string{"play"}, "enabled": false})
	const unproven = "needs:confirmation"
	owner.Refused(403, unproven, http.MethodPatch, application, body{"enabled": true})
	owner.Refused(403, unproven, http.MethodPatch, application, body{"permissions": []string{"browse"}})
	owner.Refused(403, unproven, http.MethodPost, "applications", body{"name": "New", "client_id": "new", "permissions": []string{"play"}})
	owner.Refused(403, unproven, http.MethodPost, "keys", body{"label": "New", "role": "consumer"})

	a.Refused(409, "Another application", http.MethodPost, "applications", body{"name": "New", "client_id": "tool", "permissions": []string{"play"}})
	a.Refused(422, "A client id", http.MethodPost, "applications", body{"name": "New", "client_id": "a b", "permissions": []string{"play"}})
	a.Refused(422, "at least one", http.MethodPatch, application, body{"permissions": []string{}})
	a.Refused(422, "permissions", http.MethodPatch, application, body{"permissions": []string{"none"}})
}
