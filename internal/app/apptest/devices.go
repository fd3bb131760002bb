package apptest

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/feature/convert"
	"github.com/alcove-library/alcove/internal/feature/devices"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// OAuthReply is all that either OAuth route may answer.
type OAuthReply struct {
	access.Tokens
	DeviceCode string `json:"device_code"`
	UserCode   string `json:"user_code"`
	Error      string
	Status     int `json:"-"`
}

// OAuth posts a form, given as a query string, to one of those routes. The client id is the built-in one unless it names another.
func (c *Client) OAuth(route, form string) (reply OAuthReply) {
	c.t.Helper()
	if !strings.Contains(form, "client_id=") {
		form += "&client_id=alcove"
	}
	r := c.Request(http.MethodPost, "/api/v1/oauth/"+route, []byte(form))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	answer := c.Send(r)
	Must(c.t, json.Unmarshal(answer.Body.Bytes(), &reply))
	reply.Status = answer.Code
	return reply
}

// Poll asks for the tokens of a device code. more is added to the form.
func (c *Client) Poll(deviceCode, more string) OAuthReply {
	c.t.Helper()
	return c.OAuth("token", "grant_type="+url.QueryEscape("urn:ietf:params:oauth:grant-type:device_code")+"&device_code="+deviceCode+"&"+more)
}

// Device is a paired one.
type Device struct {
	*Client
	ID           db.ID
	RefreshToken string
}

// Pair pairs a device, which asks with that form, to the person's profile with those scopes.
func (a *Alcove) Pair(person *Client, form string, scopes ...access.Permission) *Device {
	a.t.Helper()
	c := a.Stranger().Elsewhere()
	codes := c.OAuth("device-authorization", form)
	person.Elsewhere().Act(http.MethodPost, "pairing-decisions", Body{"code": codes.UserCode, "approve": true, "scopes": scopes})
	tokens := c.Poll(codes.DeviceCode, form)
	c.Key = tokens.AccessToken
	self := Get[devices.Device](c, "devices/current")
	c.Profile = self.ProfileID
	return &Device{c, self.ID, tokens.RefreshToken}
}

// Refresh trades the device's refresh token, and returns the error code if that is refused.
func (d *Device) Refresh() string {
	d.t.Helper()
	reply := d.OAuth("token", "grant_type=refresh_token&refresh_token="+d.RefreshToken)
	if reply.Error == "" {
		d.Key, d.RefreshToken = reply.AccessToken, reply.RefreshToken
	}
	return reply.Error
}

// LetIn reports whether its access token works.
func (d *Device) LetIn() bool {
	return d.Do(http.MethodGet, "/api/v1/devices/current", nil).Code == http.StatusOK
}

// AskForCopies asks for offline copies of a title.
func (c *Client) AskForCopies(work db.ID, quality string) []convert.Copy {
	c.t.Helper()
	return Ask[httpx.Page[convert.Copy]](c, http.StatusCreated, http.MethodPost, "works/"+work.String()+"/copies", Body{"quality": quality}).Items
}

// KeepAll reports that the device keeps every copy that its profile has.
func (d *Device) KeepAll() {
	d.t.Helper()
	for _, kept := range Items[convert.Copy](d.Client, "copies") {
		d.Expect(http.StatusOK, http.MethodPost, "/api/v1/devices/current/downloads", Body{"copy_id": kept.ID, "stored_bytes": 1})
	}
}
