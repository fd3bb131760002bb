package apptest

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/browse"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// Client calls the routes as one person. It keeps its cookie as a browser does.
type Client struct {
	Profile db.ID
	Key     string
	Cookie  *http.Cookie
	From    string
	Header  http.Header

	t       *testing.T
	handler http.Handler
}

// Stranger returns a Client with no credential.
func (a *Alcove) Stranger() *Client {
	return &Client{t: a.t, handler: a.handler, From: a.From, Header: http.Header{}}
}

// Request returns a request with the Client's credential, and body as JSON unless it is bytes.
func (c *Client) Request(method, path string, body any) *http.Request {
	var encoded bytes.Buffer
	raw, isRaw := body.([]byte)
	if encoded.Write(raw); body != nil && !isRaw {
		Must(c.t, json.NewEncoder(&encoded).Encode(body))
	}
	r := httptest.NewRequestWithContext(c.t.Context(), method, path, &encoded)
	r.RemoteAddr = c.From
	for name, values := range c.Header {
		r.Header[name] = values
	}
	if body != nil && !isRaw {
		r.Header.Set("Content-Type", "application/json")
	}
	if c.Key != "" {
		r.Header.Set("Authorization", "Bearer "+c.Key)
	}
	if c.Cookie != nil {
		r.AddCookie(c.Cookie)
	}
	return r
}

// Send makes a request.
func (c *Client) Send(r *http.Request) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	c.handler.ServeHTTP(reply, r)
	if cookie, err := http.ParseSetCookie(reply.Header().Get("Set-Cookie")); err == nil && cookie.Name == "alcove_session" {
		c.Cookie = cookie
	}
	return reply
}

// Do makes a request with body as JSON.
func (c *Client) Do(method, path string, body any) *httptest.ResponseRecorder {
	return c.Send(c.Request(method, path, body))
}

// Expect makes a request that must be answered with status, and returns the reply's body.
func (c *Client) Expect(status int, method, path string, body any) string {
	c.t.Helper()
	reply := c.Do(method, path, body)
	if reply.Code != status {
		c.t.Fatalf("%s %s: status %d, want %d: %.300s", method, path, reply.Code, status, reply.Body)
	}
	return reply.Body.String()
}

// Get decodes the reply to a request under /api/v1 that must succeed.
func Get[T any](c *Client, path string) T {
	c.t.Helper()
	return Ask[T](c, http.StatusOK, http.MethodGet, path, nil)
}

// Ask decodes the reply to a request under /api/v1 that must be answered with status.
func Ask[T any](c *Client, status int, method, path string, body any) (reply T) {
	c.t.Helper()
	Must(c.t, json.Unmarshal([]byte(c.Expect(status, method, "/api/v1/"+path, body)), &reply))
	return reply
}

// Refused checks that a request under /api/v1, or to a path from the root, is refused with status and these words.
func (c *Client) Refused(status int, words, method, path string, body any) {
	c.t.Helper()
	if !strings.HasPrefix(path, "/") {
		path = "/api/v1/" + path
	}
	if reply := c.Expect(status, method, path, body); !strings.Contains(reply, words) {
		c.t.Errorf("%s %s was refused with %s, which does not say %q", method, path, reply, words)
	}
}

// Items returns the first page of a list.
func Items[T any](c *Client, path string) []T {
	c.t.Helper()
	return Get[httpx.Page[T]](c, path).Items
}

// Works lists titles by a query string.
func (c *Client) Works(query string) []shelf.Work {
	c.t.Helper()
	return Items[shelf.Work](c, "works?limit=500&"+query)
}

// Titles is the titles of Works.
func (c *Client) Titles(query string) []string {
	c.t.Helper()
	return TitlesOf(c.Works(query))
}

// TitlesOf returns each Work's title.
func TitlesOf(works []shelf.Work) []string {
	titles := []string{}
	for _, work := range works {
		titles = append(titles, work.Title)
	}
	return titles
}

// Find returns the page of the one Work of that type and title.
func (c *Client) Find(workType, title string) browse.WorkDetail {
	c.t.Helper()
	var found []shelf.Work
	all := c.Works("type=" + workType)
	for _, work := range all {
		if work.Title == title {
			found = append(found, work)
		}
	}
	if len(found) != 1 {
		c.t.Fatalf("%d of type %s are called %q among %q", len(found), workType, title, TitlesOf(all))
	}
	return c.Detail(found[0].ID)
}

// Detail returns a Work's page.
func (c *Client) Detail(id db.ID) browse.WorkDetail {
	c.t.Helper()
	return Get[browse.WorkDetail](c, "works/"+id.String())
}

// Report saves a place in a Work.
func (c *Client) Report(id db.ID, report map[string]any) {
	c.t.Helper()
	c.Expect(http.StatusOK, http.MethodPut, "/api/v1/works/"+id.String()+"/progress", report)
}

// Equal fails the test, and carries on, unless got is want.
func Equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		shownGot, _ := json.Marshal(got)
		shownWant, _ := json.Marshal(want)
		t.Errorf("%s:\n got %s\nwant %s", what, shownGot, shownWant)
	}
}
