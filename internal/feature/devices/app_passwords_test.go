package devices_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
)

func makeAppPassword(c *apptest.Client, homeOnly bool) access.IssuedAppPassword {
	return apptest.Ask[access.IssuedAppPassword](c, http.StatusCreated, http.MethodPost, "app-passwords", body{"label": " Old  phone ", "home_only": homeOnly})
}

func letIn(c *apptest.Client, made access.IssuedAppPassword) bool {
	return strings.Contains(c.Do(http.MethodGet, "/rest/ping?u="+made.User+"&p="+made.Password, nil).Body.String(), `status="ok"`)
}

func TestAnAppPasswordIsShownOnceAndOpensOnlyTheProtocols(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	zoe, kit := a.Member("Zoë O'Hara"), a.Member("Kit")
	made := makeAppPassword(zoe, false)
	apptest.Equal(t, "what is typed", []any{made.User, regexp.MustCompile(`^[a-z2-9]{4}(-[a-z2-9]{4}){3}$`).MatchString(made.Password)}, []any{"zoeohara", true})
	apptest.Equal(t, "it is stored readably", len(a.Strings(`SELECT 1 FROM app_passwords WHERE instr(password_hash || sealed_password, ?)`, made.Password)), 0)
	zoe.Act(http.MethodPut, "profiles/"+zoe.Profile.String()+"/look", body{"name": "Zed", "avatar_color": "#336699"})
	apptest.Equal(t, "let in, after a change of name", letIn(a.Stranger(), made), true)
	listed := apptest.Items[access.ListedAppPassword](zoe, "app-passwords")
	apptest.Equal(t, "as listed", []any{listed[0].Label, listed[0].LastUsedAt != nil}, []any{"Old phone", true})

	asKey := a.Stranger()
	asKey.Key = made.Password
	asKey.Expect(http.StatusUnauthorized, http.MethodGet, "/api/v1/works", nil)
	a.AppWith(made).Expect(http.StatusUnauthorized, http.MethodGet, "/api/v1/works", nil)

	path := "/api/v1/app-passwords/" + made.ID.String()
	apptest.Equal(t, "a housemate's list", len(apptest.Items[access.ListedAppPassword](kit, "app-passwords")), 0)
	kit.Expect(http.StatusNotFound, http.MethodDelete, path, nil)
	apptest.Equal(t, "an administrator's list", len(apptest.Items[access.ListedAppPassword](a.Client, "all-app-passwords")), 1)
	zoe.Expect(http.StatusNoContent, http.MethodDelete, path, nil)
	apptest.Equal(t, "let in, once revoked", letIn(a.Stranger(), made), false)

	zoe.Refused(http.StatusUnprocessableEntity, "which app", http.MethodPost, "app-passwords", body{"label": " "})
	a.Exec(`UPDATE auth_sessions SET authenticated_at = NULL`)
	zoe.Refused(http.StatusForbidden, "needs:confirmation", http.MethodPost, "app-passwords", body{"label": "Phone"})
}

func TestAnAppPasswordForHomeIsRefusedOutside(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	kit, outside := a.Member("Kit"), a.Stranger()
	outside.From = "203.0.113.9:4000"
	home, anywhere := makeAppPassword(kit, true), makeAppPassword(kit, false)
	apptest.Equal(t, "let in", []bool{letIn(a.Stranger(), home), letIn(outside, home), letIn(outside, anywhere)}, []bool{true, false, true})
}

func TestAnAppPasswordEndsWithTheWayInThatMadeIt(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(a *apptest.Alcove, kit, wren *apptest.Client){
		"its maker signs out everywhere": func(_ *apptest.Alcove, kit, _ *apptest.Client) { kit.Act(http.MethodDelete, "account/sessions", nil) },
		"its profile signs out everywhere": func(_ *apptest.Alcove, _, wren *apptest.Client) {
			wren.Act(http.MethodDelete, "account/sessions", nil)
		},
		"its maker is disabled": func(a *apptest.Alcove, kit, _ *apptest.Client) {
			a.Act(http.MethodPatch, "profiles/"+kit.Profile.String()+"/account", body{"enabled": false})
		},
		"its profile gets a PIN": func(_ *apptest.Alcove, _, wren *apptest.Client) {
			wren.Act(http.MethodPut, "profiles/"+wren.Profile.String()+"/pin", body{"pin": "2468"})
		},
		"its maker may see less than its profile": func(a *apptest.Alcove, kit, _ *apptest.Client) { a.Limit(kit, 10, true) },
	} {
		a := apptest.New(t)
		kit, wren := a.Member("Kit"), a.Member("Wren")
		visiting := a.SignIn(kit.Profile)
		visiting.Act(http.MethodPut, "session/profile", body{"profile_id": wren.Profile})
		a.Exec(`UPDATE auth_sessions SET authenticated_at = strftime('%Y-%m-%dT%H:%M:%fZ')`)
		made := makeAppPassword(visiting, false)
		before := letIn(a.Stranger(), made)
		end(a, kit, wren)
		apptest.Equal(t, "let in, before and after "+name, []bool{before, letIn(a.Stranger(), made)}, []bool{true, false})
	}
}
