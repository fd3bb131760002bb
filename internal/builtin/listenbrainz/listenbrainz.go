// Package listenbrainz is the built-in plugin that adds the songs which people play to their own ListenBrainz accounts.
package listenbrainz

import (
	"encoding/json"
	"math"
	"net/http"
	"time"

	"github.com/alcove-library/alcove/sdk"
)

// ID is the plugin's.
const ID = "alcove.listenbrainz"

const (
	// stillPlayingFor is how late the start of a song may be heard of, and still be worth telling.
	stillPlayingFor = time.Minute
	// justHeardFor is how long after its end a listen is news, rather than history.
	justHeardFor = 10 * time.Minute
)

// Plugin returns the plugin. version is Alcove's.
func Plugin(version string) sdk.Plugin {
	return sdk.Plugin{
		Manifest: sdk.Manifest{
			ID: ID, Name: "ListenBrainz", Version: "1.0.0", Author: "Alcove",
			Description: "Adds the songs that you play to your own ListenBrainz history.",
			Permissions: []sdk.Permission{sdk.NetworkHTTP, sdk.PluginSecrets, sdk.PluginRecords, sdk.WatchActivity, sdk.PlayDetails, sdk.PluginOutbox},
			Hosts:       []sdk.DeclaredHost{{Setting: "server", Sends: "the user token, and the title, artist, album, length, ids and time of each song played"}},
			Settings: []sdk.Setting{
				{
					Key: "server", Label: "Server", Type: sdk.URLSetting, Default: "https://api.listenbrainz.org",
					Help: "Change it for a server of your own that speaks the ListenBrainz API. Everyone then links their account again.",
				},
				{Key: "playing_now", Label: "Also tell it what is playing now", Type: sdk.SwitchSetting, Default: true},
			},
			Credentials: []sdk.Credential{{Key: "token", Label: "User token", Help: "It is on the Settings page of your ListenBrainz account."}},
			Events:      []sdk.EventType{sdk.PlaybackStarted, sdk.PlaybackListened},
		},
		CheckConnection: checkConnection,
		OnEvent:         func(host *sdk.Host, event sdk.Event) error { return hear(host, event, version) },
		Deliver:         deliver,
	}
}

func checkConnection(host *sdk.Host) (account sdk.Account, err error) {
	c, err := connect(host)
	if err != nil {
		return account, err
	}
	response, err := c.request(http.MethodGet, "validate-token", nil)
	if err != nil {
		return account, err
	}
	// A token that it does not know is answered with 200 too.
	var answer struct {
		Valid    *bool  `json:"valid"`
		UserName string `json:"user_name"`
	}
	switch {
	case response.Err() != nil:
		return account, response.Err()
	case json.Unmarshal(response.Body, &answer) != nil || answer.Valid == nil:
		return account, errNotListenBrainz
	case !*answer.Valid:
		return account, sdk.Fail(sdk.KeyRejected, "The server does not know that token.")
	}
	return sdk.Account{Name: answer.UserName}, nil
}

func hear(host *sdk.Host, event sdk.Event, version string) error {
	if event.WorkType != "track" {
		return nil
	}
	heard, named := listenOf(*event.Play, version)
	switch {
	case event.Type == sdk.PlaybackListened && named:
		return host.Enqueue(heard)
	case event.Type == sdk.PlaybackListened:
		return host.Report(sdk.Activity{Kind: sdk.ActivitySkipped, Cause: sdk.ItemUnsupported, Summary: "A song that names no artist was not sent."})
	case named && time.Since(event.OccurredAt) < stillPlayingFor:
		// It is of no use later, so it is never queued, and its failure is not worth a line.
		if c, err := connect(host); err == nil && c.PlayingNow {
			_, _ = c.submit("playing_now", heard)
		}
	}
	return nil
}

func deliver(host *sdk.Host, delivery sdk.Delivery) (sdk.DeliveryResult, error) {
	var heard listen
	if err := json.Unmarshal(delivery.Payload, &heard); err != nil {
		return sdk.DeliveryResult{}, sdk.Fail(sdk.ItemUnsupported, "A queued listen cannot be read: %v.", err)
	}
	c, err := connect(host)
	if err != nil {
		return sdk.DeliveryResult{}, err
	}
	listenType := "single"
	if time.Since(heard.end()) > justHeardFor {
		listenType = "import"
	}
	pause, err := c.submit(listenType, heard)
	return sdk.DeliveryResult{PostponeSeconds: int(math.Ceil(pause.Seconds()))}, err
}
