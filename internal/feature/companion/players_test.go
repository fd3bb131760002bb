package companion_test

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/companion"
	"github.com/alcove-library/alcove/internal/platform/db"
)

func TestDevicesFollowAndControlEachOther(t *testing.T) {
	t.Parallel()
	a := stocked(t)
	vault := apptest.RealTempDir(t)
	addFilm(a, filepath.Join(vault, "Secret (1951)"))
	keyholder := a.Keyholder()
	keyholder.AddToVault(vault, library.Movies)
	index(t, a)
	film, tv, phone := a.Find("movie", "Ebb").ID, db.NewID().String(), db.NewID().String()
	beat := func(device string, body apptest.Body) companion.HeartbeatReply {
		return apptest.Ask[companion.HeartbeatReply](a.Client, http.StatusOK, http.MethodPut, "players/"+device, body)
	}
	playing, resting := apptest.Body{"name": "TV", "state": "playing", "work_id": film, "position_seconds": 2.5}, apptest.Body{"state": "idle"}
	shown := func(c *apptest.Client) companion.Companion {
		return apptest.Get[companion.Companion](c, "companions/"+phone)
	}
	apptest.Equal(t, "followed at first", beat(tv, playing).Followed, false)
	beat(phone, resting)
	stream := a.Follow("")
	a.Act(http.MethodPut, "companions/"+phone, apptest.Body{"player_id": tv})
	stream.Until("player.called")
	apptest.Equal(t, "following", []any{beat(tv, playing).Followed, shown(a.Client).Player.Name, castOf(*shown(a.Client).Scene)}, []any{true, "TV", "Wren"})

	commands := "players/" + tv + "/commands"
	a.Act(http.MethodPost, commands, apptest.Body{"action": "seek", "position_seconds": 7})
	a.Act(http.MethodPost, commands, apptest.Body{"action": "hand_over", "to": phone})
	at := func(second float64) companion.PlayerPlace { return companion.PlayerPlace{PositionSeconds: &second} }
	apptest.Equal(t, "the television's commands", beat(tv, playing).Commands, []companion.PlayerCommand{{Action: "seek", PlayerPlace: at(7)}, {Action: "pause"}})
	apptest.Equal(t, "the phone's", beat(phone, resting).Commands, []companion.PlayerCommand{{Action: "open", WorkID: &film, PlayerPlace: at(2.5)}})
	a.Act(http.MethodPost, commands, apptest.Body{"action": "play"})
	a.Exec(`UPDATE player_device_commands SET created_at = '2000'`)
	apptest.Equal(t, "those given before, or long ago", len(beat(tv, playing).Commands), 0)

	a.Refused(http.StatusConflict, "Nothing comes next", http.MethodPost, commands, apptest.Body{"action": "next"})
	a.Refused(http.StatusConflict, "no longer open", http.MethodPost, commands, apptest.Body{"action": "hand_over", "to": db.NewID()})
	a.Refused(http.StatusConflict, "not playing", http.MethodPost, "players/"+phone+"/commands", apptest.Body{"action": "pause"})
	a.Refused(http.StatusUnprocessableEntity, "takes a position", http.MethodPost, commands, apptest.Body{"action": "seek"})
	a.Refused(http.StatusUnprocessableEntity, "names only one of those", http.MethodPut, "players/"+tv, apptest.Body{"state": "playing", "work_id": film, "file_id": db.NewID()})

	other := a.Member("Kit")
	apptest.Equal(t, "for another profile", []any{len(apptest.Items[companion.Player](other, "players")), shown(other)}, []any{0, companion.Companion{}})
	other.Refused(http.StatusNotFound, "", http.MethodPost, commands, apptest.Body{"action": "pause"})
	other.Refused(http.StatusNotFound, "", http.MethodPut, "companions/"+phone, apptest.Body{"player_id": tv})
	other.Act(http.MethodDelete, "players/"+tv, nil)
	secret := apptest.Items[shelf.Work](keyholder, "vault/titles")[0].ID
	keyholder.Refused(http.StatusNotFound, "", http.MethodPut, "players/"+tv, apptest.Body{"state": "playing", "work_id": secret})
	keyholder.Refused(http.StatusNotFound, "", http.MethodPut, "companions/"+phone, apptest.Body{"work_id": secret})
	apptest.Equal(t, "the devices", len(apptest.Items[companion.Player](a.Client, "players")), 2)

	a.Exec(`UPDATE player_device_states SET updated_at = '2000'`)
	apptest.Equal(t, "a device that has fallen silent", []bool{shown(a.Client).Player == nil, shown(a.Client).Scene == nil}, []bool{true, true})
	beat(phone, resting)
	apptest.Equal(t, "the rows that are kept", len(a.Strings(`SELECT 1 FROM player_device_states`)), 1)
}
