package listenbrainz

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/alcove-library/alcove/sdk"
)

const (
	// pauses is the collection that has, by profile, the time before which nothing may be sent.
	pauses = "pauses"
	// usualPause is for a server that asks for one without saying how long.
	usualPause   = time.Minute
	longestPause = 12 * time.Hour
)

var errNotListenBrainz = sdk.Fail(sdk.ServiceRefused, "What answers at that address does not speak the ListenBrainz API.")

// client speaks to the server for one person.
type client struct {
	Server     string `json:"server"`
	PlayingNow bool   `json:"playing_now"`

	host       *sdk.Host
	connection sdk.Connection
}

func connect(host *sdk.Host) (c client, err error) {
	c.host = host
	// In this order, a change of server between the two cannot have a token sent to the new one.
	if err = host.Settings(&c); err == nil {
		c.connection, err = host.Connection()
	}
	return c, err
}

func (c client) request(method, route string, body []byte) (sdk.HTTPResponse, error) {
	header := map[string]string{"Authorization": "Token " + c.connection.Credentials["token"]}
	if body != nil {
		header["Content-Type"] = "application/json"
	}
	// Other programs ask for the address with the API's version or without it, so people give either.
	root := strings.TrimSuffix(strings.TrimRight(c.Server, "/"), "/1")
	return c.host.Fetch(sdk.HTTPRequest{Method: method, URL: root + "/1/" + route, Header: header, Body: body})
}

// submit sends one listen. If it returns a pause, the listen was not taken, and must wait that long.
func (c client) submit(listenType string, heard listen) (pause time.Duration, err error) {
	if pause, err = c.pauseLeft(); pause > 0 || err != nil {
		return pause, err
	}
	body, _ := json.Marshal(map[string]any{"listen_type": listenType, "payload": []listen{heard}}) // it is all text and integers
	response, err := c.request(http.MethodPost, "submit-listens", body)
	if err != nil {
		return 0, err
	}
	if pause = pauseAskedBy(response); pause > 0 {
		// Without the record the next request is only refused, whereas failing now would send this listen twice.
		_ = c.host.PutRecord(pauses, c.connection.ProfileID, time.Now().Add(pause))
	}
	switch {
	case response.Status == http.StatusTooManyRequests:
		return pause, nil
	case response.Status == http.StatusBadRequest && json.Valid(response.Body):
		// Its reason quotes the listen, which is not for administrators to read.
		return 0, sdk.Fail(sdk.ItemUnsupported, "The server found fault with a listen, which was dropped.")
	case response.Err() == nil && len(response.Body) > 0 && !json.Valid(response.Body):
		return 0, errNotListenBrainz // such as a proxy's sign-in page
	}
	return 0, response.Err()
}

func (c client) pauseLeft() (time.Duration, error) {
	var until time.Time
	if found, err := c.host.GetRecord(pauses, c.connection.ProfileID, &until); !found || err != nil {
		return 0, err
	}
	if left := time.Until(until); left > 0 && left <= longestPause {
		return left, nil
	}
	return 0, c.host.DeleteRecord(pauses, c.connection.ProfileID)
}

// pauseAskedBy is how long to send nothing, once the allowance for the present window has been used.
func pauseAskedBy(response sdk.HTTPResponse) time.Duration {
	header := func(name string) string { return response.Header[http.CanonicalHeaderKey(name)] }
	if response.Status != http.StatusTooManyRequests && header("X-RateLimit-Remaining") != "0" {
		return 0
	}
	seconds, err := strconv.ParseUint(cmp.Or(header("X-RateLimit-Reset-In"), header("Retry-After")), 10, 32)
	if err != nil {
		return usualPause
	}
	// The server may have rounded down.
	return min(time.Duration(seconds+1)*time.Second, longestPause)
}
