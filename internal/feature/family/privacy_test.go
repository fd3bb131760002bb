package family_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/feature/family"
	"github.com/alcove-library/alcove/internal/feature/signin"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
)

func setKids(a *apptest.Alcove, profile db.ID, kids bool) {
	a.Act(http.MethodPut, "profiles/"+profile.String()+"/access", body{
		"kids": kids, "server_admin": false, "household_admin": false, "content_limit": nil, "allow_unrated": false,
		"areas": household.AllAreas(), "hidden_library_ids": []db.ID{},
	})
}

func setPIN(c *apptest.Client, profile db.ID) {
	c.Act(http.MethodPut, "profiles/"+profile.String()+"/pin", body{"pin": "2468"})
}

// visit has the administrator pick a profile, and returns what that session, and a device that it pairs, get of its photos.
func visit(a *apptest.Alcove, profile db.ID) (owner *apptest.Client, statuses [2]int) {
	owner = a.SignIn(a.Profile)
	owner.Act(http.MethodPut, "session/profile", body{"profile_id": profile, "pin": "2468"})
	a.Exec(`UPDATE auth_sessions SET authenticated_at = created_at`)
	for i, c := range []*apptest.Client{owner, a.Pair(owner, "", access.View).Client} {
		statuses[i] = c.Do(http.MethodGet, "/api/v1/view/items", nil).Code
	}
	return owner, statuses
}

func TestNoChangeOfAnAdministratorsOpensAnAdultsSpaceToThem(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	admin := a.SignIn(a.Profile)
	dropSignIn := func(id db.ID) { admin.Act(http.MethodDelete, "profiles/"+id.String()+"/account", nil) }
	for way, change := range map[string]func(db.ID){
		"Picked":       func(db.ID) {},
		"Given a PIN":  func(id db.ID) { setPIN(admin, id) },
		"Made a child": func(id db.ID) { setKids(a, id, true) },
		"Signed off":   dropSignIn,
		"All of those": func(id db.ID) {
			dropSignIn(id)
			setKids(a, id, true)
			setPIN(admin, id)
		},
	} {
		member := a.Member(way)
		change(member.Profile)
		_, statuses := visit(a, member.Profile)
		apptest.Equal(t, way, statuses, [2]int{404, 404})
	}

	kit := a.Member("Kit")
	setPIN(kit, kit.Profile)
	_, statuses := visit(a, kit.Profile)
	apptest.Equal(t, "by a PIN that its owner chose and told", statuses, [2]int{200, 200})
}

func TestWhatCouldOpenASpaceLeavesANoticeForItsOwnerAlone(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	admin, kit, child := a.SignIn(a.Profile), a.Member("Kit"), a.AddProfile("Robin", body{"kids": true})
	a.KeepFiles(kit.Profile, files{"a.jpg": still()})
	a.KeepFiles(child, files{"b.jpg": still()})
	notices := func(c *apptest.Client) (told []string) {
		for _, n := range apptest.Items[family.SpaceNotice](c, "view/space-notices") {
			told = append(told, fmt.Sprint(n.Kind, " ", n.By))
		}
		return told
	}
	setPIN(admin, child)
	inside, statuses := visit(a, child)
	apptest.Equal(t, "a child's space", []any{statuses, notices(inside)}, []any{[2]int{200, 200}, []string{"pin Owner"}})

	route, email := "profiles/"+kit.Profile.String(), "kit@example.com"
	setPIN(admin, kit.Profile) // which opens nothing
	admin.Do(http.MethodPost, "/api/v1/"+route+"/temporary-password", body{})
	admin.Act(http.MethodDelete, route+"/account", nil)
	admin.Do(http.MethodPost, "/api/v1/"+route+"/invitation", body{"email": email})
	a.Change(func(tx *db.Tx) error {
		_, err := signin.ResetPassword(tx, email, apptest.Password)
		return err
	})
	apptest.Equal(t, "an adult's", notices(a.SignIn(kit.Profile)), []string{"console_reset ", "invitation Owner", "temporary_password Owner"})
	inside, _ = visit(a, kit.Profile)
	apptest.Equal(t, "what others are told", len(notices(admin))+len(notices(inside)), 0)
}

func TestAFolderThatAnAdministratorAddsAroundASpaceIsReadAroundIt(t *testing.T) {
	t.Parallel()
	around := apptest.RealTempDir(t)
	a := apptest.New(t, func(c *app.Config) { c.ViewRoot = filepath.Join(around, "View") })
	kit := a.Member("Kit")
	a.Write(filepath.Join(around, "Kit", "linked.mp4"), apptest.Film(format.Facts{}))
	a.Write(filepath.Join(around, "open.mp4"), apptest.Film(format.Facts{}))
	a.LinkSource(kit.Profile, filepath.Join(around, "Kit"), "personal_videos")
	kept := a.KeepFiles(kit.Profile, files{"kept.mp4": apptest.Film(format.Facts{})})
	for _, inside := range []string{filepath.Join(around, "Kit"), kept.Path} {
		a.Expect(http.StatusConflict, http.MethodPost, "/api/v1/view/sources", body{"path": inside, "kind": "personal_videos"})
		apptest.Equal(t, "a library within it is refused", a.Do(http.MethodPost, "/api/v1/folders", body{"path": inside, "kind": "movies"}).Code/100, 4)
	}
	a.Expect(http.StatusCreated, http.MethodPost, "/api/v1/folders", body{"path": around, "kind": "movies"})
	a.LinkSource(a.Profile, around, "personal_videos")
	a.Scan()
	apptest.Equal(t, "the administrator's videos, and the libraries' files",
		[][]string{a.PhotoNames(""), a.Strings(`SELECT file_name FROM media_assets WHERE file_name <> 'open.mp4'`)}, [][]string{{"open.mp4"}, {}})
}
