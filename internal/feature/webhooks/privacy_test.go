package webhooks_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/notify"
	"github.com/alcove-library/alcove/internal/feature/webhooks"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
)

const player = "/api/v1/players/01890000-0000-7000-8000-000000000001"

func (h *hook) share(c *apptest.Client, shared bool) {
	c.Act("PUT", "webhook-consents/"+h.ID.String(), body{"shared": shared})
}

func (h *hook) films(titles ...string) (ids []db.ID) {
	for _, title := range titles {
		h.Write("Films/"+title+" (2001).mp4", apptest.Film(format.Facts{Title: title}))
	}
	h.Scan()
	for _, title := range titles {
		ids = append(ids, h.Find("movie", title).ID)
	}
	return ids
}

func watch(c *apptest.Client, film db.ID) {
	c.Do("PUT", player, body{"state": "playing", "work_id": film})
	c.Do("DELETE", player, nil)
	c.Report(film, body{"percent": 1})
	c.Report(film, body{"percent": 100})
}

func TestNothingOfTheVaultOrOfAPersonalSpaceIsEverSent(t *testing.T) {
	h := newHook(t)
	keyholder := h.Keyholder()
	h.share(keyholder, true)
	h.settings["name"] = "Saved with the Vault open"
	keyholder.Expect(200, "PUT", "/api/v1/"+h.path, h.settings)

	folder := apptest.RealTempDir(t)
	h.Write(filepath.Join(folder, "Secret (1999).mp4"), apptest.Film(format.Facts{}))
	h.Write(filepath.Join(folder, "Other Secret (1998).mp4"), apptest.Film(format.Facts{Title: "Other"}))
	library := keyholder.AddToVault(folder, "movies")
	h.Scan()
	var secret db.ID
	apptest.Must(t, h.Store.Read(t.Context()).Query(`SELECT id FROM works WHERE library_id = ?`, library).Scan(&secret))
	watch(keyholder, secret)
	h.Change(func(tx *db.Tx) error {
		return notify.Raise(tx, notify.Message{Event: notify.ReviewWaiting, LibraryID: library, Body: "Secret"})
	})
	h.Delete(filepath.Join(folder, "Other Secret (1998).mp4"))
	h.Scan()
	h.Delete(folder)
	h.Scan()

	kit := h.Member("Kit")
	h.share(kit, true)
	h.LinkView(kit.Profile, func() (photos, videos string) {
		photos = apptest.RealTempDir(t)
		h.Write(filepath.Join(photos, "secret.jpg"), apptest.Photo(synth.Photo{}))
		return photos, apptest.RealTempDir(t)
	})
	h.Scan()
	h.Expect(200, "DELETE", "/api/v1/activity?before=2100-01-01T00:00:00Z&profile="+kit.Profile.String(), nil)
	apptest.Equal(t, "Kit's photos", kit.PhotoNames(""), []string{"secret.jpg"})

	apptest.Equal(t, "what waits", h.listed().Waiting, 0)
	apptest.Equal(t, "the inbox", h.Strings(`SELECT body FROM notifications`), []string{})
	h.films("Tide")
	apptest.Equal(t, "what is heard", h.heard("title"), []string{"ingestion.started", "library.item_added Tide", "ingestion.completed"})
}

func TestAccessIsCheckedAgainAtDelivery(t *testing.T) {
	h := newHook(t, "library.item_added")
	h.films("Tide")
	h.Exec(`UPDATE application_events SET subject_id = ? WHERE event_type = 'library.item_added'`, db.NewID())
	h.films("Weir")
	apptest.Equal(t, "with one title no longer to be seen", h.heard("title"), []string{"library.item_added Weir"})

	kit := h.Member("Kit")
	h.Exec(`UPDATE profiles SET is_server_admin = true WHERE id = ?`, kit.Profile)
	kit.Expect(200, "PUT", "/api/v1/"+h.path, h.settings)
	h.films("Ebb")
	h.Exec(`UPDATE profiles SET is_server_admin = false WHERE id = ?`, kit.Profile)
	apptest.Equal(t, "once its administrator is none", []any{h.heard(), h.listed().ActsAs, h.listed().Trouble != ""}, []any{[]string{}, "Kit", true})
	h.Statement("PUT", h.path, h.settings)
	h.Expect(200, "PUT", "/api/v1/"+h.path, h.settings)
	apptest.Equal(t, "once another answers for it", h.heard("title"), []string{"library.item_added Ebb"})
}

func TestA9NobodysPlayingIsSentUntilTheyTurnThatOn(t *testing.T) {
	h := newHook(t, "playback.started", "playback.completed")
	film, owner, kit := h.films("Tide")[0], h.SignIn(h.Profile), h.Member("Kit")
	both := func() {
		watch(owner, film)
		watch(kit, film)
	}
	both()
	apptest.Equal(t, "by default", []any{h.listed().Waiting, h.heard()}, []any{0, []string{}})
	apptest.Equal(t, "what Kit is asked", apptest.Items[webhooks.WebhookConsent](kit, "webhook-consents"), []webhooks.WebhookConsent{{ID: h.ID, Name: "Lights", Host: "example.com"}})

	visitor := h.SignIn(h.Profile)
	visitor.Do("PUT", "/api/v1/session/profile", body{"profile_id": kit.Profile})
	visitor.Refused(403, "another profile", "PUT", "webhook-consents/"+h.ID.String(), body{"shared": true})

	h.share(kit, true)
	both()
	apptest.Equal(t, "once Kit agrees", h.heard("profile_name", "title"), []string{"playback.started Kit Tide", "playback.completed Kit Tide"})
	apptest.Equal(t, "the Owner's answer", apptest.Items[webhooks.WebhookConsent](owner, "webhook-consents")[0].Shared, false)

	both()
	h.share(kit, false)
	apptest.Equal(t, "what was waiting when Kit stopped it", h.heard(), []string{})

	h.share(kit, true)
	both()
	h.settings["url"] = address + "/another"
	h.Expect(200, "PUT", "/api/v1/"+h.path, h.settings)
	both()
	apptest.Equal(t, "at another address", h.heard(), []string{})
}

func TestAPlayersHeartbeatsBecomeEvents(t *testing.T) {
	h := newHook(t, "playback.started", "playback.paused", "playback.stopped")
	films, owner := h.films("Tide", "Weir"), h.SignIn(h.Profile)
	h.share(owner, true)
	for second, state := range []string{"playing", "playing", "paused", "paused", "playing", "playing", "ended", "playing"} {
		owner.Expect(200, "PUT", player, body{"name": "Den", "state": state, "work_id": films[min(second/5, 1)], "position_seconds": second})
	}
	owner.Expect(204, "DELETE", player, nil)
	var want []string
	for _, line := range []string{"started Tide 0", "paused Tide 2", "started Tide 4", "stopped Tide 4", "started Weir 5", "stopped Weir 6", "started Weir 7", "stopped Weir 7"} {
		want = append(want, fmt.Sprintf("playback.%s Den", line))
	}
	apptest.Equal(t, "the events", h.heard("title", "position_seconds", "device"), want)
}
