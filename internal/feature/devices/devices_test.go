package devices_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/devices"
	"github.com/alcove-library/alcove/internal/feature/signin"
	"github.com/alcove-library/alcove/internal/platform/db"
)

func TestWhatEndsAnAccountsSignInsEndsItsDevices(t *testing.T) {
	for name, end := range map[string]func(a *apptest.Alcove, kit *apptest.Client, profile string){
		"disabled, though enabled again": func(a *apptest.Alcove, _ *apptest.Client, profile string) {
			a.Act(http.MethodPatch, profile+"/account", body{"enabled": false})
			a.Act(http.MethodPatch, profile+"/account", body{"enabled": true})
		},
		"its account deleted": func(a *apptest.Alcove, _ *apptest.Client, profile string) {
			a.Act(http.MethodDelete, profile+"/account", nil)
		},
		"its profile deleted": func(a *apptest.Alcove, _ *apptest.Client, profile string) { a.Act(http.MethodDelete, profile, nil) },
		"a temporary password": func(a *apptest.Alcove, _ *apptest.Client, profile string) {
			a.Do(http.MethodPost, "/api/v1/"+profile+"/temporary-password", body{})
			a.Exec(`UPDATE accounts SET temporary_password_expires_at = NULL`) // as when they have chosen their own
		},
		"a reset": func(a *apptest.Alcove, kit *apptest.Client, _ string) {
			a.Change(func(tx *db.Tx) error {
				_, err := signin.ResetPassword(tx, kit.Profile.String()+"@example.com", "another long way round")
				return err
			})
		},
		"a new password": func(_ *apptest.Alcove, kit *apptest.Client, _ string) {
			kit.Act(http.MethodPut, "account/password", body{"password": "another long way round"})
		},
		"signing out everywhere else": func(_ *apptest.Alcove, kit *apptest.Client, _ string) {
			kit.Act(http.MethodDelete, "account/sessions", nil)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := apptest.New(t)
			kit := a.Member("Kit")
			device, others := a.Pair(kit, "", access.Browse), a.Pair(a.Member("Wren"), "", access.Browse)
			uncollected := a.Stranger().OAuth("device-authorization", "")
			kit.Act(http.MethodPost, "pairing-decisions", approval(uncollected.UserCode, access.Browse))
			end(a, kit, "profiles/"+kit.Profile.String())
			apptest.Equal(t, "afterwards",
				[]any{device.LetIn(), device.Refresh(), a.Stranger().Poll(uncollected.DeviceCode, "").Error, others.LetIn()},
				[]any{false, "invalid_grant", "invalid_grant", true})
		})
	}
}

func TestPeopleSeeAndUnpairTheirOwnDevices(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	owner, kit, wren := a.SignIn(a.Profile), a.Member("Kit"), a.Member("Wren")
	phone, tv, car := a.Pair(kit, "device_name=Phone", access.Play), a.Pair(kit, "device_name=TV", access.Play), a.Pair(wren, "device_name=Car", access.Play)
	names := func(c *apptest.Client, list string) (all []string) {
		for _, d := range apptest.Items[devices.Device](c, list) {
			all = append(all, d.Name)
		}
		return all
	}
	apptest.Equal(t, "the lists", [][]string{names(kit, "devices"), names(owner, "devices"), names(owner, "all-devices")},
		[][]string{{"TV", "Phone"}, nil, {"Car", "TV", "Phone"}})
	wren.Expect(http.StatusNotFound, http.MethodDelete, "/api/v1/devices/"+phone.ID.String(), nil)
	kit.Act(http.MethodDelete, "session", nil)
	apptest.Equal(t, "after one browser has signed out", phone.LetIn(), true)

	a.SignIn(kit.Profile).Act(http.MethodDelete, "devices/"+phone.ID.String(), nil)
	owner.Act(http.MethodDelete, "devices/"+tv.ID.String(), nil)
	car.Act(http.MethodDelete, "devices/current", nil)
	apptest.Equal(t, "unpaired", []any{phone.LetIn(), tv.LetIn(), car.LetIn(), phone.Refresh(), names(owner, "all-devices")},
		[]any{false, false, false, "invalid_grant", []string(nil)})
}

func switchTo(t *testing.T, d *apptest.Device, profile db.ID, pin string) {
	t.Helper()
	tokens := apptest.Ask[access.Tokens](d.Client, http.StatusOK, http.MethodPut, "devices/current/profile", body{"profile_id": profile, "pin": pin})
	d.Key, d.RefreshToken = tokens.AccessToken, tokens.RefreshToken
}

func TestADeviceSwitchesProfileThroughTheSameGates(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	kit, pip := a.Member("Kit"), a.AddProfile("Pip", body{"kids": true})
	neighbour := a.AddProfile("Ash", body{"new_household": "Next door"})
	device := a.Pair(kit, "", access.Scopes()...)
	refused := func(status int, words string, profile db.ID, pin string) {
		t.Helper()
		device.Refused(status, words, http.MethodPut, "devices/current/profile", body{"profile_id": profile, "pin": pin})
	}
	gates := map[string]access.Gate{}
	for _, p := range apptest.Items[devices.DeviceProfile](device.Client, "devices/current/profiles") {
		gates[p.Name] = p.Asks
	}
	apptest.Equal(t, "the gates", gates, map[string]access.Gate{"Owner": access.Shut, "Kit": access.Open, "Pip": access.Open})
	refused(403, "has no PIN", a.Profile, "")
	refused(404, "nothing here", neighbour, "")

	before := &apptest.Device{Client: device.Elsewhere(), RefreshToken: device.RefreshToken}
	switchTo(t, device, pip, "")
	apptest.Equal(t, "the old tokens, and the new", []any{before.LetIn(), before.Refresh(), device.Refresh()}, []any{false, "invalid_grant", ""})
	apptest.Equal(t, "what Kit sees of it", apptest.Items[devices.Device](kit, "devices")[0].ProfileName, "Pip")
	refused(403, "has no PIN", kit.Profile, "")

	a.SignIn(a.Profile).Act(http.MethodPut, "profiles/"+a.Profile.String()+"/pin", body{"pin": "2468"})
	refused(403, "needs:pin", a.Profile, "")
	refused(403, "PIN is wrong", a.Profile, "1111")
	switchTo(t, device, a.Profile, "2468")
	device.Refused(403, "administrator", http.MethodGet, "folders", nil)
	a.SignIn(a.Profile).Act(http.MethodPut, "profiles/"+a.Profile.String()+"/pin", body{"pin": "1357", "current_pin": "2468"})
	apptest.Equal(t, "once that PIN has changed", device.LetIn(), false)

	visitor := a.Pair(kit, "", access.Scopes()...)
	switchTo(t, visitor, a.AddProfile("Wren", nil), "")
	a.Limit(kit, 11, false)
	apptest.Equal(t, "in a profile that has come to have more than its owner's", []any{visitor.LetIn(), visitor.Refresh()}, []any{false, "invalid_grant"})
}

func withBooks(t *testing.T) *apptest.Alcove {
	a := apptest.New(t)
	a.Write("Books/Road.epub", apptest.Novel("Ada Marsh", "Road"))
	a.Scan()
	return a
}

func TestRightsAreThoseOfApplicationConsentAndProfile(t *testing.T) {
	t.Parallel()
	a := withBooks(t)
	kit, book := a.Member("Kit"), a.Works("")[0]
	application := register(a, "reader", access.Browse, access.Play, access.Personal)
	kit.Report(book.ID, body{"percent": 40})
	device, discreet := a.Pair(kit, "client_id=reader", access.Scopes()...), a.Pair(kit, "client_id=reader", access.Browse)
	apptest.Equal(t, "whether each is shown Kit's place", []bool{device.Works("")[0].Progress != nil, discreet.Works("")[0].Progress != nil}, []bool{true, false})
	apptest.Equal(t, "Kit's list on Home", len(discreet.Works("state=in_progress")), 0)
	discreet.Expect(http.StatusOK, http.MethodGet, "/api/v1/home", nil)

	download := "/stream/works/" + book.ID.String() + "/download"
	device.Expect(http.StatusOK, http.MethodGet, download, nil)
	a.Act(http.MethodPatch, application, body{"permissions": []string{"browse", "offline"}})
	device.Refused(403, `\"play\" permission`, http.MethodGet, download, nil)
	device.Refused(403, `\"offline\" permission`, http.MethodGet, "copies", nil)

	a.Exec(`DELETE FROM profile_feature_grants WHERE profile_id = ? AND feature_id = 'read'`, kit.Profile)
	apptest.Equal(t, "without the area", device.Titles(""), []string{})

	a.Act(http.MethodPatch, application, body{"enabled": false})
	apptest.Equal(t, "switched off", []any{device.LetIn(), device.OAuth("device-authorization", "client_id=reader").Error}, []any{false, "invalid_client"})
	a.Act(http.MethodPatch, application, body{"enabled": true})
	apptest.Equal(t, "and on again", device.LetIn(), true)
	a.Act(http.MethodDelete, application, nil)
	apptest.Equal(t, "deleted", device.LetIn(), false)
}

func TestAReplyUnderWayOutlastsItsTokenButNotItsPermission(t *testing.T) {
	t.Parallel()
	a := withBooks(t)
	application := register(a, "reader", access.Browse, access.Play)
	device := a.Pair(a.Member("Kit"), "client_id=reader", access.Browse, access.Play)
	var viewer *access.Viewer
	router := a.Router(nil)
	router.Handle("GET /slow/download", access.SignedIn, access.HandlerOf(func(_ context.Context, call *access.Call) { viewer = call.Viewer }))
	handler, err := router.Handler()
	apptest.Must(t, err)
	device.Through(handler).Expect(http.StatusOK, http.MethodGet, "/slow/download", nil)
	stillSees := func() bool {
		viewer, err = viewer.Refreshed(t.Context())
		apptest.Must(t, err)
		return len(viewer.LibraryIDs()) > 0
	}
	a.Exec(`UPDATE device_tokens SET expires_at = ?`, time.Now().Add(-time.Minute))
	apptest.Equal(t, "a new request, and the old", []bool{device.LetIn(), stillSees()}, []bool{false, true})
	a.Act(http.MethodPatch, application, body{"permissions": []string{"browse"}})
	apptest.Equal(t, "without the permission", stillSees(), false)
}

func TestADeviceNeverOpensTheVault(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	owner, folder := a.Keyholder(), apptest.RealTempDir(t)
	a.Write(folder+"/Road.epub", apptest.Novel("Ada Marsh", "Road"))
	owner.AddToVault(folder, library.Books)
	a.Scan()
	road := "/api/v1/works/" + apptest.Items[shelf.Work](owner, "vault/titles")[0].ID.String()
	owner.Expect(http.StatusOK, http.MethodGet, road, nil)
	a.Pair(owner, "", access.Scopes()...).Expect(http.StatusNotFound, http.MethodGet, road, nil)
}

func TestDownloadsAreClampedCountedAndKeptApart(t *testing.T) {
	t.Parallel()
	const route = "devices/current/downloads"
	a := withBooks(t)
	kit, wren := a.Member("Kit"), a.Member("Wren")
	device := a.Pair(kit, "", access.Scopes()...)
	book := device.Works("")[0].ID
	kept, wrens := device.AskForCopies(book, "original")[0], wren.AskForCopies(book, "original")[0]
	report := func(bytes int64, at string) devices.Download {
		return apptest.Ask[devices.Download](device.Client, http.StatusOK, http.MethodPost, route, body{"copy_id": kept.ID, "stored_bytes": bytes, "stored_at": at})
	}
	count := func() int { return len(apptest.Items[devices.Download](device.Client, route)) }
	tooMuch := report(1<<40, "2999-01-01T00:00:00Z")
	apptest.Equal(t, "too much, in the future", []any{tooMuch.StoredBytes, tooMuch.StoredAt}, []any{*kept.SizeBytes, tooMuch.UpdatedAt})
	again := report(-5, "2020-02-02T03:00:00+01:00")
	apptest.Equal(t, "reported again", []any{again.StoredBytes, again.StoredAt.Format(time.RFC3339), count()}, []any{int64(0), "2020-02-02T02:00:00Z", 1})
	device.Refused(404, "nothing here", http.MethodPost, route, body{"copy_id": wrens.ID, "stored_bytes": 1})
	apptest.Equal(t, "what Kit sees", apptest.Items[devices.OwnDevice](kit, "devices")[0].Downloads[0].Work.Title, "Road")

	switchTo(t, device, wren.Profile, "")
	apptest.Equal(t, "what Wren sees", []int{count(), len(apptest.Items[devices.OwnDevice](wren, "devices")[0].Downloads)}, []int{0, 0})
	device.Refused(404, "nothing here", http.MethodDelete, route+"/"+kept.ID.String(), nil)
	switchTo(t, device, kit.Profile, "")
	device.Act(http.MethodDelete, route+"/"+kept.ID.String(), nil)
	apptest.Equal(t, "removed", count(), 0)

	for track := 1; track <= 500; track++ {
		a.Write(fmt.Sprintf("Music/Tides/%d.mp3", track), apptest.MP3(apptest.Song("Herons", "Tides", track, fmt.Sprint("Song ", track))))
	}
	a.Scan()
	tracks := device.AskForCopies(device.Works("type=album")[0].ID, "original")
	a.Exec(`INSERT INTO device_downloads SELECT ?, id, 1, created_at, created_at FROM offline_variants WHERE id >= ?`, device.ID, tracks[0].ID)
	device.Refused(409, "500 downloads", http.MethodPost, route, body{"copy_id": kept.ID, "stored_bytes": 1})
	device.Expect(http.StatusOK, http.MethodPost, "/api/v1/"+route, body{"copy_id": tracks[0].ID, "stored_bytes": 2})
}
