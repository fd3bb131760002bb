package plugin

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/net/idna"

	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider/receiver"
	"github.com/alcove-library/alcove/sdk"
)

const (
	largestSent, largestFetched = 1 << 20, 4 << 20
	fetchWithin                 = 30 * time.Second
	mostRedirects               = 5
	// A plugin may make requestsAtOnce without waiting, and then one each requestEvery.
	requestsAtOnce, requestEvery = 60, 200 * time.Millisecond
)

// network is the one way out for plugins.
type network struct {
	client *receiver.Client

	mutex sync.Mutex
	// rested is when each plugin will have its whole allowance of requests again.
	rested map[string]time.Time
}

// ServeNetwork lets plugins reach their declared hosts, under the client's address rules.
func (h *Host) ServeNetwork(client *receiver.Client) {
	Handle(h, "network.fetch", sdk.NetworkHTTP, (&network{client: client, rested: map[string]time.Time{}}).fetch)
}

func (n *network) fetch(ctx context.Context, c *Call, asked sdk.HTTPRequest) (none sdk.HTTPResponse, err error) {
	request, err := outgoing(asked)
	if err != nil {
		return none, err
	}
	route := approvedRoute{n.client, append(c.Plugin.Destinations(), c.Run.Hosts...)}
	if _, approved := route.to(request.URL); !approved {
		return none, undeclared(c, request.URL)
	}
	select {
	case <-time.After(n.turn(c.Plugin.ID, time.Now())):
	case <-ctx.Done():
		return none, ctx.Err()
	}
	sending, cancel := context.WithTimeout(ctx, fetchWithin)
	defer cancel()
	response, err := exchange(&http.Client{Transport: route, CheckRedirect: checkRedirect}, request.WithContext(sending))
	if failure, worded := errors.AsType[*sdk.Error](err); worded {
		return none, failure
	} else if err != nil {
		return none, cmp.Or(ctx.Err(), unreachable(err))
	}
	return response, nil
}

// unreachable speaks of a service, where the address rules speak of a webhook's receiver.
func unreachable(err error) error {
	words := strings.NewReplacer("The receiver", "The service", "this receiver", "this plugin").Replace(receiver.InWords(err))
	return sdk.Fail(sdk.ServiceUnreachable, "%s.", strings.TrimSuffix(words, "."))
}

// undeclared names the host only where the plugin's own words may be recorded.
func undeclared(c *Call, address *url.URL) error {
	host := cmp.Or(c.OwnWords(address.Scheme+"://"+clip(address.Host, 80)), "a host")
	return sdk.Fail(sdk.NotAllowedPermission, "It tried to contact %s, which was not approved.", host)
}

// turn takes one request from a plugin's allowance, and says how long it must wait for it.
func (n *network) turn(id string, now time.Time) time.Duration {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	owed := max(n.rested[id].Sub(now), 0) + requestEvery
	n.rested[id] = now.Add(owed)
	return max(owed-requestsAtOnce*requestEvery, 0)
}

func outgoing(asked sdk.HTTPRequest) (*http.Request, error) {
	methods := []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}
	// These would choose another host behind the same address, or change what the connection carries.
	reserved := []string{"Host", "Connection", "Upgrade", "Transfer-Encoding", "Content-Length", "Accept-Encoding", "Te", "Trailer", "Expect"}
	request, err := http.NewRequest(cmp.Or(asked.Method, http.MethodGet), asked.URL, bytes.NewReader(asked.Body))
	size := len(asked.URL) + len(asked.Body)
	switch {
	case asked.Method != "" && !slices.Contains(methods, asked.Method):
		return nil, problem.Invalid("A request's method is one of %s.", strings.Join(methods, ", "))
	case err != nil || request.URL.Hostname() == "" || request.URL.User != nil:
		return nil, problem.Invalid("A request's address should look like https://example.com/path, with no password in it.")
	}
	for name, value := range asked.Header {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) || slices.Contains(reserved, http.CanonicalHeaderKey(name)) {
			return nil, problem.Invalid("The header %.64q is malformed, or is one that only Alcove sets.", name)
		}
		request.Header.Set(name, value)
		size += len(name) + len(value)
	}
	if size > largestSent {
		return nil, problem.Invalid("A request may be up to %d MB.", largestSent>>20)
	}
	return request, nil
}

// approvedRoute holds each step of a request, redirects included, to the approved hosts.
type approvedRoute struct {
	client       *receiver.Client
	destinations []Destination
}

// to reports whether an address is approved, and whether it may be on a private network.
func (r approvedRoute) to(address *url.URL) (private, approved bool) {
	for _, d := range r.destinations {
		declared := &url.URL{Scheme: "https", Host: d.Host}
		if d.Chosen != nil {
			declared.Scheme = d.Chosen.Scheme
		}
		if origin(declared) == origin(address) {
			private, approved = private || d.Typed, true
		}
	}
	return private, approved
}

func origin(address *url.URL) [3]string {
	usualPort := map[string]string{"http": "80", "https": "443"}[address.Scheme]
	return [3]string{address.Scheme, asLookedUp(address.Hostname()), cmp.Or(address.Port(), usualPort)}
}

// asLookedUp spells a name as net/http does before it dials. Lower case alone would take İ for i, and so one host for another.
func asLookedUp(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		return strings.ToLower(name)
	}
	if ascii, err := idna.Lookup.ToASCII(name); err == nil {
		return ascii
	}
	return name
}

func (r approvedRoute) RoundTrip(request *http.Request) (*http.Response, error) {
	private, approved := r.to(request.URL)
	if !approved {
		return nil, sdk.Fail(sdk.ServiceRefused, "The service sent it on to %s://%.80s, which was not approved.", request.URL.Scheme, request.URL.Host)
	}
	return r.client.Do(request.Clone(request.Context()), private)
}

// checkRedirect keeps what was meant for one host from reaching another, since each was approved for what it is sent.
func checkRedirect(next *http.Request, earlier []*http.Request) error {
	elsewhere := origin(next.URL) != origin(earlier[0].URL)
	switch {
	case len(earlier) > mostRedirects:
		return sdk.Fail(sdk.ServiceRefused, "The service redirected it more than %d times.", mostRedirects)
	case elsewhere && next.ContentLength > 0:
		return http.ErrUseLastResponse
	case elsewhere:
		clear(next.Header)
	}
	next.Header.Del("Referer")
	return nil
}

func exchange(client *http.Client, request *http.Request) (response sdk.HTTPResponse, err error) {
	reply, err := client.Do(request)
	if err != nil {
		return response, err
	}
	defer reply.Body.Close()
	response = sdk.HTTPResponse{Status: reply.StatusCode, Header: map[string]string{}}
	for name, values := range reply.Header {
		response.Header[name] = strings.Join(values, ", ")
	}
	if response.Body, err = io.ReadAll(io.LimitReader(reply.Body, largestFetched+1)); len(response.Body) > largestFetched {
		err = sdk.Fail(sdk.ServiceRefused, "The service's answer was larger than %d MB.", largestFetched>>20)
	}
	return response, err
}
