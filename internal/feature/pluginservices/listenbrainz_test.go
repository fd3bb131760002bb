package pluginservices_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/builtin/listenbrainz"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/provider/receiver/receivertest"
)

// Invented, like the songs.
const (
	token       = "0b7e3c52-kit"
	recordingID = "5d1c7a40-b2aa-4e02-9b64-0c3f8e51d7a9"
	releaseID   = "8f0e5d1c-7a40-4974-ad1e-2aca4ba8f62f"
)

// standIn answers as ListenBrainz's documentation says that it does.
type standIn struct {
	*receivertest.World
	t *testing.T
	// status, if it is not zero, is the answer to everything.
	status atomic.Int32
	spent  atomic.Bool
	// losing has it take the next listen, and drop the connection.
	losing atomic.Bool
	taken  notes[string]
}

func newStandIn(t *testing.T) *standIn {
	s := &standIn{World: receivertest.New(t), t: t}
	s.AnswerWith(s.answer)
	return s
}

func (s *standIn) answer(w http.ResponseWriter, r *http.Request) {
	known := r.Header.Get("Authorization") == "Token "+token
	w.Header().Set("X-RateLimit-Reset-In", "90")
	if w.Header().Set("X-RateLimit-Remaining", "29"); s.spent.Load() {
		w.Header().Set("X-RateLimit-Remaining", "0")
	}
	switch route := r.Method + " " + r.URL.Path; {
	case s.status.Load() != 0:
		w.WriteHeader(int(s.status.Load()))
		fmt.Fprintf(w, `{"code": %d, "error": "Something about Shingle."}`, s.status.Load())
	case route == "GET /1/validate-token":
		fmt.Fprintf(w, `{"code": 200, "valid": %t, "user_name": "kit_listens"}`, known)
	case route != "POST /1/submit-listens":
		fmt.Fprint(w, "<html>Welcome</html>")
	case !known:
		w.WriteHeader(http.StatusUnauthorized)
	default:
		body, _ := io.ReadAll(r.Body)
		if s.taken.add(string(body)); s.losing.Swap(false) {
			panic(http.ErrAbortHandler)
		}
		fmt.Fprint(w, `{"status": "ok"}`)
	}
}

// listens returns the type, the title and the time of each listen that has been taken since it was last asked.
func (s *standIn) listens() (told []string, times []int64) {
	for _, body := range s.taken.take() {
		var submission struct {
			Type    string `json:"listen_type"`
			Payload [1]struct {
				At    int64 `json:"listened_at"`
				Track struct {
					Name string `json:"track_name"`
				} `json:"track_metadata"`
			}
		}
		apptest.Must(s.t, json.Unmarshal([]byte(body), &submission))
		told, times = append(told, submission.Type+" "+submission.Payload[0].Track.Name), append(times, submission.Payload[0].At)
	}
	return told, times
}

func (s *standIn) leadsHere(c *app.Config) { c.Receivers = s.Network() }

// startScrobbling gives Alcove an album and the plugin, and returns someone who could connect to it.
func startScrobbling(a *apptest.Alcove) *apptest.Client {
	for i, title := range []string{"Shingle", "Slack Water", "Wrack", "Ebb"} {
		tags := apptest.Song("The Herons", "Low Tide", i+1, title)
		if tags.IDs = map[format.IDType]string{format.MusicBrainzReleaseID: releaseID}; i == 0 {
			tags.IDs[format.MusicBrainzRecordingID] = recordingID
		}
		a.Write(fmt.Sprintf("Low Tide/%d.flac", i+1), apptest.FLAC(tags))
	}
	a.Scan()
	a.StartPlugin(listenbrainz.ID, plugin.Change{Settings: map[string]any{"server": receivertest.URL}})
	return a.Member("Kit")
}

func scrobble(a *apptest.Alcove, player *apptest.App, title, more string) {
	player.Expect(http.StatusOK, http.MethodGet,
		fmt.Sprintf("/rest/scrobble?c=test&v=1.16.1&u=%s&p=%s&id=%s&%s", player.User, player.Password, a.Find("track", title).ID, more), nil)
}

func TestScrobblesMadeWhileTheServiceIsDownArriveOnceInOrderAfterARestart(t *testing.T) {
	t.Parallel()
	service, data, media := newStandIn(t), t.TempDir(), apptest.RealTempDir(t)
	sameData := func(c *app.Config) { c.DataDir = data }
	yesterday := time.Now().AddDate(0, 0, -1)
	t.Run("while it is down", func(t *testing.T) {
		a := apptest.NewAt(t, media, sameData, service.leadsHere)
		kit := startScrobbling(a)
		connect(kit, listenbrainz.ID, apptest.Body{"token": token})
		phone := a.ConnectApp(kit.Profile)
		service.status.Store(http.StatusServiceUnavailable)
		for range 2 { // as an app does that missed the answer
			scrobble(a, phone, "Wrack", fmt.Sprint("time=", yesterday.UnixMilli()))
		}
		workOff(t, a)
		listenTo(kit, "Shingle")
		scrobble(a, phone, "Ebb", "")
		makeDue(a)
		workOff(t, a)
		waiting := connectionTo(kit, listenbrainz.ID)
		apptest.Equal(t, "what Kit is told", fmt.Sprint(waiting.Waiting, " ", waiting.Delay), "3 Its service could not be reached.")
		listenTo(kit, "Slack Water") // which the plugin has yet to hear of
	})
	service.status.Store(0)
	t.Run("after a restart", func(t *testing.T) {
		a := apptest.NewAt(t, media, sameData, service.leadsHere)
		a.Run(apptest.Brisk())
		var told []string
		var times []int64
		apptest.Eventually(t, "four listens came", func() bool {
			more, at := service.listens()
			told, times = append(told, more...), append(times, at...)
			return len(told) >= 4
		})
		apptest.Equal(t, "the listens", told, []string{"import Wrack", "single Shingle", "single Ebb", "single Slack Water"})
		apptest.Equal(t, "the time that the app gave", times[0], yesterday.Unix())
	})
	t.Run("after another", func(t *testing.T) {
		a := apptest.NewAt(t, media, sameData, service.leadsHere)
		apptest.Must(t, a.PluginServices.Resume(t.Context()))
		workOff(t, a)
		apptest.Equal(t, "sent again", service.taken.take(), nil)
		apptest.Equal(t, "left", a.Strings(`SELECT payload_json FROM plugin_outbox`), []string{})
	})
}

func TestListenBrainz(t *testing.T) {
	t.Parallel()
	service := newStandIn(t)
	a := apptest.New(t, service.leadsHere)
	kit := startScrobbling(a)
	phone := a.ConnectApp(kit.Profile)
	const route = "plugin-connections/" + listenbrainz.ID
	giving := func(token string) apptest.Body { return apptest.Body{"credentials": apptest.Body{"token": token}} }
	set := func(key string, value any) {
		a.ChangePlugin(listenbrainz.ID, plugin.Change{Settings: map[string]any{key: value}})
	}
	expect := func(what string, requests int, want ...string) {
		t.Helper()
		workOff(t, a)
		told, _ := service.listens()
		apptest.Equal(t, what, told, want)
		apptest.Equal(t, "requests "+what, len(service.Received()), requests)
	}

	kit.Refused(http.StatusUnprocessableEntity, "User token", http.MethodPut, route, giving(" "))
	kit.Refused(http.StatusUnprocessableEntity, "did not accept", http.MethodPut, route, giving("mistyped"))
	set("server", receivertest.URL+"/elsewhere")
	kit.Refused(http.StatusBadGateway, "could not check", http.MethodPut, route, giving(token))
	set("server", receivertest.URL+"/1/")
	offered := connectionTo(kit, listenbrainz.ID)
	apptest.Equal(t, "after those", offered.State, "unconnected")
	apptest.Equal(t, "the account", connect(kit, listenbrainz.ID, apptest.Body{"token": " " + token}).Account, "kit_listens")
	apptest.Equal(t, "the token is returned", strings.Contains(kit.Expect(http.StatusOK, http.MethodGet, "/api/v1/plugin-connections", nil), token), false)
	apptest.Equal(t, "or stored in the clear", a.Strings(`SELECT instr(secret_ciphertext, ?) FROM plugin_profile_connections`, token), []string{"0"})
	apptest.Equal(t, "what an administrator sees of it", connectionTo(a.SignIn(a.Profile), listenbrainz.ID).State, "unconnected")
	service.Received()

	now := time.Now()
	scrobble(a, phone, "Shingle", "submission=false")
	scrobble(a, phone, "Shingle", fmt.Sprint("time=", now.UnixMilli()))
	workOff(t, a)
	track := `"track_metadata":{"artist_name":"The Herons","track_name":"Shingle","release_name":"Low Tide","additional_info":{"recording_mbid":"` + recordingID +
		`","release_mbid":"` + releaseID + `","tracknumber":1,"duration_ms":10000,"submission_client":"Alcove","submission_client_version":"test"}}`
	apptest.Equal(t, "what is sent", service.taken.take(), []string{
		`{"listen_type":"playing_now","payload":[{` + track + `}]}`,
		fmt.Sprintf(`{"listen_type":"single","payload":[{"listened_at":%d,%s}]}`, now.Unix(), track),
	})
	apptest.Equal(t, "as", service.Received()[1].Header.Get("Content-Type"), "application/json")

	kit.Expect(http.StatusOK, http.MethodPut, "/api/v1/players/"+db.NewID().String(), apptest.Body{"name": "Firefox", "state": "playing", "work_id": a.Find("track", "Ebb").ID})
	expect("from the web player", 1, "playing_now Ebb")
	scrobble(a, phone, "Wrack", "submission=false")
	a.Exec(`UPDATE application_events SET occurred_at = ? WHERE payload ->> 'title' = 'Wrack'`, now.Add(-time.Hour))
	a.Exec(`UPDATE plugin_profile_connections SET linked_at = ?`, now.Add(-2*time.Hour))
	expect("of a song that began long ago", 0)
	set("playing_now", false)
	scrobble(a, phone, "Ebb", "submission=false")
	expect("with playing now switched off", 0)

	// ListenBrainz knows a repeat by its time and its title.
	service.losing.Store(true)
	listenTo(kit, "Wrack")
	workOff(t, a)
	a.Edit(a.Find("track", "Wrack").ID, "title", "Kelp")
	makeDue(a)
	workOff(t, a)
	if sent := service.taken.take(); len(sent) != 2 || sent[0] != sent[1] {
		t.Errorf("a listen whose answer was lost was sent as %q", sent)
	}
	a.Edit(a.Find("track", "Kelp").ID, "title", "Wrack")
	service.Received()

	passPause := func() {
		a.Exec(`UPDATE plugin_records SET value_json = json_quote(?)`, now)
		makeDue(a)
	}
	service.spent.Store(true)
	listenTo(kit, "Wrack")
	listenTo(kit, "Ebb")
	expect("up to the end of the allowance", 1, "single Wrack")
	service.spent.Store(false)
	service.status.Store(http.StatusTooManyRequests)
	passPause()
	expect("when told to slow down", 1)
	wait := time.Until(*connectionTo(kit, listenbrainz.ID).NextTryAt)
	apptest.Equal(t, "the wait is the one asked for, and not the ladder's", wait > time.Minute && wait <= 91*time.Second, true)
	apptest.Equal(t, "tries used", a.Strings(`SELECT attempts FROM plugin_outbox`), []string{"0"})
	service.status.Store(0)
	kit.Act(http.MethodPost, route+"/retry", nil)
	expect("before the pause is over", 0)
	passPause()
	expect("after it", 1, "single Ebb")

	service.status.Store(http.StatusBadRequest)
	listenTo(kit, "Shingle")
	expect("of a listen that is found fault with", 1)
	service.status.Store(http.StatusUnauthorized)
	listenTo(kit, "Wrack")
	expect("with a token that has been reset", 1)
	service.status.Store(0)
	listenTo(kit, "Ebb")
	expect("until there is another", 0)
	apptest.Equal(t, "what Kit is told", connectionTo(kit, listenbrainz.ID).State, "refused")
	connect(kit, listenbrainz.ID, apptest.Body{"token": token})
	expect("once there is", 3, "single Wrack", "single Ebb")
	apptest.Equal(t, "its Activity", a.PluginActivity(listenbrainz.ID), []string{"failure service_unreachable", "failure item_unsupported", "failure key_rejected"})
	apptest.Equal(t, "lines of it that name a song", a.Strings(`SELECT detail FROM plugin_activity WHERE instr(summary || detail, 'Shingle')`), []string{})

	service.status.Store(http.StatusServiceUnavailable)
	listenTo(kit, "Shingle")
	expect("while it is down", 1)
	service.status.Store(0)
	service.Name("music.home.example", "192.168.1.20")
	set("server", "http://music.home.example:8100")
	listenTo(kit, "Ebb")
	makeDue(a)
	expect("to a server that Kit has not agreed to", 0)
	apptest.Equal(t, "what Kit is told", connectionTo(kit, listenbrainz.ID).State, "outdated")
	kit.Refused(http.StatusConflict, "changed", http.MethodPut, route, apptest.Body{"credentials": apptest.Body{"token": token}, "terms": offered.Terms})
	connect(kit, listenbrainz.ID, apptest.Body{"token": token})
	expect("once Kit has", 2, "single Shingle")
}
