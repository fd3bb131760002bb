package containment

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/provider/receiver/receivertest"
	"github.com/alcove-library/alcove/sdk"
)

// All the names and addresses here are make-believe: whatever is dialled, receivertest answers on loopback.
func TestAPluginReachesOnlyWhatWasApproved(t *testing.T) {
	var request sdk.HTTPRequest
	var outcome string
	fetcher := sdk.Plugin{
		Manifest: sdk.Manifest{
			ID: "fetcher", Permissions: []sdk.Permission{sdk.NetworkHTTP},
			Hosts: []sdk.DeclaredHost{
				{Host: "example.com", Sends: "a key"}, {Host: "pictures.example.com", Sends: "nothing"}, {Setting: "server", Sends: "plays"},
			},
			Settings: []sdk.Setting{{Key: "server", Label: "Server", Type: sdk.URLSetting, Default: "http://nas.test:8100"}},
		},
		Health: func(host *sdk.Host) error {
			response, err := host.Fetch(request)
			if outcome = fmt.Sprintf("%d %.20s", response.Status, response.Body); err != nil {
				outcome = fmt.Sprint(sdk.CauseOf(err), ": ", err)
			}
			return nil
		},
	}
	w := receivertest.New(t)
	a := apptest.New(t, apptest.WithPlugins(fetcher), func(c *app.Config) { c.Receivers = w.Network() })
	w.Name("EXAMPLE.com", "203.0.113.7")
	w.Name("pictures.example.com", "203.0.113.8")
	w.Name("other.example.com", "203.0.113.9")
	w.Name("nas.test", "192.168.1.2")
	w.AnswerWith(func(reply http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/to":
			http.Redirect(reply, r, r.URL.RawQuery, http.StatusTemporaryRedirect)
		case "/round":
			http.Redirect(reply, r, "/round", http.StatusFound)
		case "/swollen":
			reply.Header().Set("Content-Encoding", "gzip")
			squeezing := gzip.NewWriter(reply)
			_, _ = squeezing.Write(make([]byte, 4<<20+1))
			_ = squeezing.Close()
		case "/missing":
			http.Error(reply, "gone", http.StatusNotFound)
		default:
			fmt.Fprint(reply, "key=", r.Header.Get("X-Key"), r.Referer())
		}
	})
	// expect checks how a request ends, and how many connections it asked for.
	expect := func(asked sdk.HTTPRequest, want string, dialled int, hosts ...plugin.Destination) {
		t.Helper()
		request = asked
		a.StartPlugin("fetcher")
		err := a.Plugins.Invoke(t.Context(), "fetcher", plugin.Run{Hook: sdk.HealthHook, Hosts: hosts}, nil)
		if a.Plugin("fetcher").State == plugin.NeedsAttention {
			outcome = fmt.Sprint("stopped: ", err)
		}
		if got := w.Dialled(); !strings.Contains(outcome+"$", want) || len(got) != dialled {
			t.Errorf("%.80s: %q after dialling %v, want %q after %d", asked.URL, outcome, got, want, dialled)
		}
	}
	get := func(address string) sdk.HTTPRequest {
		return sdk.HTTPRequest{URL: address, Header: map[string]string{"x-key": "k"}}
	}
	post := func(address string, size int) sdk.HTTPRequest {
		return sdk.HTTPRequest{Method: http.MethodPost, URL: address, Body: bytes.Repeat([]byte("b"), size)}
	}

	expect(get("https://EXAMPLE.com:443/"), "200 key=k$", 1)
	expect(get("https://example.com/missing"), "404 gone", 1)
	expect(get("https://example.com/swollen"), "service_refused: The service's answer was larger than 4 MB", 1)
	for _, address := range []string{"https://other.example.com", "http://example.com", "https://example.com:8443", "https://203.0.113.7", "ftp://example.com"} {
		expect(get(address), "stopped: It tried to contact "+address, 0)
	}
	expect(get("https://other.example.com"), "200", 1, plugin.Destination{Host: "other.example.com"})

	expect(get("file:///notes.txt"), "should look like", 0)
	expect(get("https://example.com@other.example.com"), "should look like", 0)
	expect(sdk.HTTPRequest{Method: http.MethodConnect, URL: "https://example.com"}, "method is one of", 0)
	expect(sdk.HTTPRequest{URL: "https://example.com", Header: map[string]string{"host": "other.example.com"}}, "only Alcove sets", 0)
	expect(post("https://example.com", 1<<20), "up to 1 MB", 0)

	expect(get("https://example.com/to?/here"), "200 key=k$", 2)
	expect(get("https://example.com/to?https://pictures.example.com"), "200 key=$", 2)
	expect(post("https://example.com/to?/here", 1), "200", 2)
	expect(post("https://example.com/to?https://pictures.example.com", 1), "307", 1)
	expect(get("https://example.com/to?https://other.example.com"), "service_refused: The service sent it on to https://other.example.com", 1)
	expect(get("https://example.com/to?http://example.com"), "which was not approved", 1)
	expect(get("https://example.com/round"), "more than 5 times", 6)

	for address, want := range map[string]string{"127.0.0.1": "this computer itself", "169.254.1.1": "never sends", "192.168.1.2": "private network"} {
		w.Name("pictures.example.com", address)
		expect(get("https://pictures.example.com"), want, 0)
		expect(get("https://example.com/to?https://pictures.example.com"), want, 1)
	}

	// A plugin's own default opens no private network. An administrator's address does, once they have approved that.
	expect(get("http://nas.test:8100"), "private network", 0)
	change := apptest.Body{"settings": apptest.Body{"server": "http://nas.test:8100/api"}}
	if notes := a.Statement(http.MethodPatch, "plugins/fetcher", change).Notes; !strings.Contains(fmt.Sprint(notes), "nas.test:8100 may be on your home network") {
		t.Errorf("the statement notes %q", notes)
	}
	a.Expect(http.StatusOK, http.MethodPatch, "/api/v1/plugins/fetcher", change)
	expect(get("http://nas.test:8100"), "200", 1)
	expect(get("http://nas.test:22"), "stopped", 0)
	expect(get("http://nas.test:8100/to?https://pictures.example.com"), "service_unreachable", 1)
	for address, want := range map[string]string{"127.0.0.1": "this computer itself", "169.254.1.1": "never sends", "203.0.113.9": "Use https://"} {
		w.Name("nas.test", address)
		expect(get("http://nas.test:8100"), want, 0)
	}
}
