package profiles_test

import (
	"fmt"
	"image/color"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/feature/profiles"
	"github.com/alcove-library/alcove/internal/feature/signin"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

type body = apptest.Body

func of(id db.ID, part string) string {
	return strings.TrimSuffix("profiles/"+id.String()+"/"+part, "/")
}

// accessWith is an ordinary adult's, with changes.
func accessWith(changes body) body {
	all := body{
		"kids": false, "server_admin": false, "household_admin": false, "content_limit": nil, "allow_unrated": false,
		"areas": household.AllAreas(), "hidden_library_ids": []db.ID{},
	}
	maps.Copy(all, changes)
	return all
}

func stocked(t *testing.T) (a *apptest.Alcove, films, books db.ID) {
	a = apptest.New(t)
	a.Write("Movies/Calm (2001).mp4", apptest.Film(format.Facts{ContentRating: "PG"}))
	a.Write("Movies/Storm (2002).mp4", apptest.Film(format.Facts{ContentRating: "R"}))
	a.Write("Books/Weir.epub", apptest.Novel("Ada Marsh", "Weir"))
	a.Scan()
	return a, a.Find("movie", "Calm").LibraryID, a.Find("book", "Weir").LibraryID
}

func sees(c *apptest.Client) string { return strings.Join(c.Titles("sort=title"), " ") }

func TestAChangeTakesEffectOnAnOpenSession(t *testing.T) {
	t.Parallel()
	a, films, books := stocked(t)
	kit := a.Member("Kit")
	stream := kit.Follow("")
	for _, c := range []struct {
		changes body
		want    string
	}{
		{body{"content_limit": 11}, "Calm"},
		{body{"content_limit": 11, "allow_unrated": true}, "Calm Weir"},
		{body{"areas": []string{"watch"}}, "Calm Storm"},
		{body{"hidden_library_ids": []db.ID{films}}, "Weir"},
		{nil, "Calm Storm Weir"},
	} {
		a.Act("PUT", of(kit.Profile, "access"), accessWith(c.changes))
		apptest.Equal(t, fmt.Sprint(c.changes), sees(kit), c.want)
	}
	audience := "libraries/" + books.String() + "/audience"
	a.Act("PUT", audience, body{"selected": true, "profile_ids": []db.ID{kit.Profile}})
	apptest.Equal(t, "selected, and a newcomer", []string{sees(kit), sees(a.Member("Wren"))}, []string{"Calm Storm Weir", "Calm Storm"})
	a.Act("PUT", audience, body{"selected": true, "profile_ids": []db.ID{}})
	apptest.Equal(t, "no longer, and the Owner", []string{sees(kit), sees(a.Client)}, []string{"Calm Storm", "Calm Storm Weir"})
	stream.UntilAccessChanges()

	a.Act("DELETE", of(kit.Profile, ""), nil)
	kit.Expect(401, "GET", "/api/v1/works", nil)
}

func TestAHouseholdHoldsEightWithNamesOfTheirOwn(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Refused(409, "already called", "POST", "profiles", body{"name": " owner ", "avatar_color": "#336699"})
	for n := range 7 {
		a.AddProfile(fmt.Sprint("Guest ", n), nil)
	}
	a.Refused(409, "8 people", "POST", "profiles", body{"name": "Ninth", "avatar_color": "#336699"})
	ninth := a.AddProfile("Ninth", body{"new_household": "Next door"})
	apptest.Equal(t, "households", len(apptest.Items[any](a.Client, "households")), 2)
	a.Act("DELETE", of(ninth, ""), nil)
	apptest.Equal(t, "households, once it is empty", a.Strings(`SELECT name FROM households`), []string{"Home"})
}

func TestTheServerKeepsAnAdministrator(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	c := a.SignIn(a.Profile)
	kit := c.AddProfile("Kit", body{"access": accessWith(body{"server_admin": true})})
	c.Refused(409, "no server administrator", "PUT", of(a.Profile, "access"), accessWith(nil))
	c.Refused(409, "signed in with", "DELETE", of(a.Profile, ""), nil)
	c.Refused(422, "Kids", "PUT", of(kit, "access"), accessWith(body{"kids": true, "household_admin": true}))
	a.SignIn(kit)
	c.Act("PUT", of(a.Profile, "access"), accessWith(nil))
	c.Expect(403, "GET", "/api/v1/folders", nil)
	a.Expect(403, "GET", "/api/v1/folders", nil)
}

func TestAHouseholdsAdministratorGivesNoMoreThanTheyHave(t *testing.T) {
	t.Parallel()
	a, films, _ := stocked(t)
	theirs := body{"household_admin": true, "content_limit": 14, "allow_unrated": true, "areas": []string{"watch", "read"}, "hidden_library_ids": []db.ID{films}}
	head := a.SignIn(a.AddProfile("Ash", body{"new_household": "Next door", "access": accessWith(theirs)}))
	pip := a.SignIn(head.AddProfile("Pip", nil))
	apptest.Equal(t, "a newcomer", sees(pip), "Weir")

	within := func(changes body) body {
		all := accessWith(body{"content_limit": 14, "areas": []string{"watch", "read"}})
		maps.Copy(all, changes)
		return all
	}
	for _, more := range []body{{"content_limit": nil}, {"content_limit": 15}, {"areas": []string{"listen"}}, {"household_admin": true}, {"server_admin": true}} {
		head.Expect(403, "PUT", "/api/v1/"+of(pip.Profile, "access"), within(more))
		head.Expect(403, "POST", "/api/v1/profiles", body{"name": "New", "avatar_color": "#336699", "access": within(more)})
	}
	head.Act("PUT", of(pip.Profile, "access"), within(nil))
	apptest.Equal(t, "with nothing named as hidden", sees(pip), "")
	head.Refused(403, "server administrator", "PUT", of(head.Profile, "access"), within(body{"household_admin": true}))
	head.Refused(403, "server administrator", "POST", "profiles", body{"name": "New", "avatar_color": "#336699", "new_household": "Third"})
	head.Expect(404, "POST", "/api/v1/"+of(a.Profile, "temporary-password"), body{})
	head.Expect(404, "PUT", "/api/v1/session/profile", body{"profile_id": a.Profile})
	a.SignIn(a.Profile).Expect(404, "PUT", "/api/v1/session/profile", body{"profile_id": pip.Profile})
	pip.Expect(403, "PUT", "/api/v1/"+of(head.Profile, "look"), body{"name": "Renamed", "avatar_color": "#336699"})
}

func TestNobodyGainsBySwitchingWithoutAPIN(t *testing.T) {
	t.Parallel()
	a, films, _ := stocked(t)
	parent, pip, kit := a.SignIn(a.Profile), a.AddProfile("Pip", body{"kids": true}), a.AddProfile("Kit", nil)
	reader := a.AddProfile("Wren", body{"access": accessWith(body{"hidden_library_ids": []db.ID{films}})})
	asks := func(c *apptest.Client) (gates []access.Gate) {
		for _, choice := range apptest.Items[profiles.ProfileChoice](c, "session/profiles") {
			gates = append(gates, choice.Asks)
		}
		return gates
	}
	type gates = []access.Gate
	child := a.SignIn(pip)
	apptest.Equal(t, "from a child's own sign-in", asks(child), gates{access.Shut, access.Open, access.Shut, access.Shut})
	apptest.Equal(t, "from one without films", asks(a.SignIn(reader)), gates{access.Shut, access.Shut, access.Shut, access.Open})
	child.Refused(403, "has no PIN", "PUT", "session/profile", body{"profile_id": kit})

	parent.Act("PUT", "session/profile", body{"profile_id": pip})
	apptest.Equal(t, "handed to the child", []any{sees(parent), asks(parent)}, []any{"Calm", gates{access.AsksProof, access.Open, access.AsksProof, access.AsksProof}})
	parent.Header.Set("Alcove-Profile", a.Profile.String())
	parent.Refused(409, "another profile", "PATCH", "preferences", body{})
	parent.Header.Del("Alcove-Profile")
	parent.Refused(403, "needs:confirmation", "PUT", "session/profile", body{"profile_id": a.Profile})
	parent.Refused(403, "administrator", "PUT", of(pip, "pin"), body{"pin": "2468"})
	parent.Refused(403, "another profile", "PUT", "account/password", body{"password": "lamp under the weir"})
	parent.Act("POST", "session/confirmation", body{"password": apptest.Password})
	parent.Act("PUT", "session/profile", body{"profile_id": a.Profile})
	apptest.Equal(t, "taken back", sees(parent), "Calm Storm Weir")

	parent.Act("PUT", of(kit, "pin"), body{"pin": "2468"})
	child.Refused(403, "needs:pin", "PUT", "session/profile", body{"profile_id": kit})
	parent.Refused(403, "PIN is wrong", "PUT", "session/profile", body{"profile_id": kit, "pin": "1357"})
	child.Act("PUT", "session/profile", body{"profile_id": kit, "pin": "2468"})
	apptest.Equal(t, "with the PIN", sees(child), "Calm Storm Weir")
}

func TestFiftyParallelWrongPINsGetFiveTries(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	c, kit := a.SignIn(a.Profile), a.AddProfile("Kit", nil)
	for _, pin := range []string{"123", "12345678901234", "12a4", "١٢٣٤"} {
		c.Refused(422, "4 to 12 digits", "PUT", of(kit, "pin"), body{"pin": pin})
	}
	c.Act("PUT", of(kit, "pin"), body{"pin": "2468"})
	enter := func(pin string) int {
		return c.Elsewhere().Do("PUT", "/api/v1/session/profile", body{"profile_id": kit, "pin": pin}).Code
	}
	statuses := make([]int, 50)
	var guesses sync.WaitGroup
	for n := range statuses {
		guesses.Go(func() { statuses[n] = enter(fmt.Sprintf("%04d", n)) })
	}
	guesses.Wait()
	slices.Sort(statuses)
	apptest.Equal(t, "statuses", statuses, slices.Concat(slices.Repeat([]int{403}, 5), slices.Repeat([]int{429}, 45)))
	a.Exec(`UPDATE profile_credentials SET last_attempt_at = ?`, time.Now().Add(-14*time.Minute))
	apptest.Equal(t, "the right one, too soon", enter("2468"), 429)
	a.Exec(`UPDATE profile_credentials SET last_attempt_at = ?`, time.Now().Add(-16*time.Minute))
	apptest.Equal(t, "and later", enter("2468"), 204)
}

func TestTheAdminPIN(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	c, other, kit := a.SignIn(a.Profile), a.SignIn(a.Profile), a.AddProfile("Kit", nil)
	administers := func(c *apptest.Client) bool { return c.Do("GET", "/api/v1/folders", nil).Code == 200 }
	unlock := func(pin string) { c.Act("POST", "session/admin-unlock", body{"pin": pin}) }
	c.Refused(409, "PIN first", "PUT", "admin-pin", body{"mode": "fixed_duration"})
	c.Act("PUT", of(a.Profile, "pin"), body{"pin": "2468"})
	c.Act("PUT", "admin-pin", body{"mode": "fixed_duration", "minutes": 5})
	apptest.Equal(t, "this session, and another", []bool{administers(c), administers(other)}, []bool{true, false})
	other.Refused(403, "needs:admin_pin", "PUT", "admin-pin", body{"mode": "off"})
	other.Refused(403, "needs:admin_pin", "PUT", of(kit, "pin"), body{"pin": "1111"})
	other.Refused(403, "needs:admin_pin", "DELETE", of(kit, ""), nil)
	deputy := c.AddProfile("Wren", body{"access": accessWith(body{"server_admin": true})})
	a.Exec(`UPDATE auth_sessions SET authenticated_at = NULL WHERE token_hash = ?`, secrets.Digest(other.Cookie.Value))
	other.Refused(403, "needs:confirmation", "PUT", "session/profile", body{"profile_id": deputy})
	other.Refused(403, "needs:pin", "PUT", of(a.Profile, "pin"), body{"pin": ""})

	for why, lock := range map[string]func(){
		"time":      func() { a.Exec(`UPDATE profile_admin_unlocks SET expires_at = ?`, time.Now().Add(-time.Second)) },
		"leaving":   func() { c.Act("DELETE", "session/admin-unlock", nil) },
		"a new PIN": func() { c.Act("PUT", of(a.Profile, "pin"), body{"pin": "2468", "current_pin": "2468"}) },
		"a switch": func() {
			c.Act("PUT", "session/profile", body{"profile_id": kit})
			c.Act("PUT", "session/profile", body{"profile_id": a.Profile, "pin": "2468"})
		},
	} {
		unlock("2468")
		before := administers(c)
		lock()
		apptest.Equal(t, "before and after "+why, []bool{before, administers(c)}, []bool{true, false})
	}
	c.Refused(403, "not your password", "POST", "account/pin-removal", body{"password": "wrong"})
	c.Act("POST", "account/pin-removal", body{"password": apptest.Password})
	apptest.Equal(t, "once the PIN has gone", administers(c), true)
}

func TestAPhotoIsRedrawnAndSeenOnlyAtHome(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	kit, neighbour := a.Member("Kit"), a.SignIn(a.AddProfile("Ash", body{"new_household": "Next door"}))
	kit.Refused(422, "cannot be read", "PUT", of(kit.Profile, "photo"), []byte("<svg/>"))
	kit.Act("PUT", of(kit.Profile, "photo"), append(apptest.Picture(color.White), "where it was taken"...))
	path := "/stream/avatars/" + apptest.Get[signin.Session](kit, "session").Profile.PhotoID.String()
	apptest.Equal(t, "the original's bytes are kept", strings.Contains(a.Member("Wren").Expect(200, "GET", path, nil), "taken"), false)
	neighbour.Expect(404, "GET", path, nil)
	neighbour.Expect(404, "PUT", "/api/v1/"+of(kit.Profile, "photo"), apptest.Picture(color.Black))
	kit.Expect(403, "PUT", "/api/v1/"+of(a.Profile, "photo"), apptest.Picture(color.Black))
	kit.Act("DELETE", of(kit.Profile, "photo"), nil)
	kit.Expect(404, "GET", path, nil)
}

func TestDeletingSomeoneTakesWhatIsTheirs(t *testing.T) {
	t.Parallel()
	a, _, _ := stocked(t)
	a.Write("Music/Tides/1.mp3", apptest.MP3(apptest.Song("Herons", "Tides", 1, "Ebb")))
	a.Scan()
	kit := a.Member("Kit")
	kit.Furnish(kit.Playable())
	a.Act("DELETE", of(kit.Profile, ""), nil)
	apptest.Equal(t, "what is left", a.Strings(`
		SELECT 'place' FROM user_states UNION SELECT 'history' FROM personal_activity UNION SELECT 'account' FROM accounts
		UNION SELECT title FROM collections WHERE collection_type = 'Playlist'`), []string{})
}

func TestAVisitEndsWithWhatAllowedIt(t *testing.T) {
	t.Parallel()
	a, _, _ := stocked(t)
	parent, kit, wren := a.SignIn(a.Profile), a.AddProfile("Kit", nil), a.Member("Wren")
	visit := func(from, to db.ID, pin string) *apptest.Client {
		c := a.SignIn(from)
		c.Act("PUT", "session/profile", body{"profile_id": to, "pin": pin})
		return c
	}
	in := func(c *apptest.Client) bool { return c.Do("GET", "/api/v1/works", nil).Code == 200 }

	asWren, television := visit(kit, wren.Profile, ""), visit(a.Profile, kit, "")
	asWren.Act("POST", "session/confirmation", body{"password": apptest.Password})
	asWren.Refused(403, "their own email", "PUT", of(wren.Profile, "pin"), body{"pin": "1111"})
	parent.Act("PUT", of(kit, "access"), accessWith(body{"kids": true, "content_limit": 11}))
	parent.Act("PUT", of(kit, "pin"), body{"pin": "1111"})
	apptest.Equal(t, "a child in an adult's profile, and a parent's screen in the child's", []any{in(asWren), sees(television)}, []any{false, "Calm"})

	parent.Act("PUT", of(a.Profile, "pin"), body{"pin": "2468"})
	asParent := visit(kit, a.Profile, "2468")
	asParent.Act("POST", "session/confirmation", body{"password": apptest.Password})
	asParent.Refused(403, "their own email", "PUT", of(kit, "access"), accessWith(body{"server_admin": true}))
	apptest.Equal(t, "the parent is shown the visit", strings.Contains(parent.Expect(200, "GET", "/api/v1/account/sessions", nil), `"housemate":"Kit"`), true)
	parent.Act("PUT", of(a.Profile, "pin"), body{"pin": "1357", "current_pin": "2468"})
	apptest.Equal(t, "after a new PIN", []bool{in(asParent), in(parent)}, []bool{false, true})
	asParent = visit(kit, a.Profile, "1357")
	parent.Act("DELETE", "account/sessions", nil)
	apptest.Equal(t, "after signing out everywhere else", in(asParent), false)

	tablet := a.SignIn(a.Profile)
	tablet.Act("PUT", "session/profile", body{"profile_id": kit, "pin": "1111"})
	tablet.Act("PUT", "session/profile", body{"profile_id": a.Profile, "pin": "1357"})
	parent.Act("PUT", of(a.Profile, "pin"), body{"pin": "9999", "current_pin": "1357"})
	tablet.Refused(403, "needs:profile", "GET", "works", nil)
}

func TestAHouseholdsAdministratorCannotResetTheirWayIntoTheVault(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	head, kit := a.SignIn(a.AddProfile("Ash", body{"access": accessWith(body{"household_admin": true})})), a.AddProfile("Kit", nil)
	for _, reset := range []struct {
		method, part string
		sent         body
	}{
		{"PUT", "pin", body{"pin": "2468"}}, {"POST", "invitation", body{"email": "kit@example.com"}}, {"POST", "temporary-password", body{}},
	} {
		a.Act("PUT", of(kit, "vault-mode"), body{"mode": "allowed", "idle_lock_minutes": 5})
		status := head.Do(reset.method, "/api/v1/"+of(kit, reset.part), reset.sent).Code
		apptest.Equal(t, reset.part, []any{status < 300, a.Strings(`SELECT access_mode FROM profile_nsfw_settings`)}, []any{true, []string{}})
	}
}
