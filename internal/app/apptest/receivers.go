package apptest

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/core/approval"
	"github.com/alcove-library/alcove/internal/core/notify"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/provider/receiver/receivertest"
)

// WithReceiver opens an Alcove whose webhooks and channels lead to a make-believe network.
func WithReceiver(t *testing.T) (*Alcove, *receivertest.World) {
	w := receivertest.New(t)
	return New(t, func(c *app.Config) { c.Receivers = w.Network() }), w
}

// Raise notifies as a feature would.
func (a *Alcove) Raise(event notify.Event, about, body string) {
	a.t.Helper()
	a.Change(func(tx *db.Tx) error { return notify.Raise(tx, notify.Message{Event: event, About: about, Body: body}) })
}

// Statement asks what a request would have approved, and puts the hash that approves it in body.
func (c *Client) Statement(method, path string, body Body) approval.Statement {
	c.t.Helper()
	body["approval"] = "ask"
	var refusal struct {
		Errors [1]struct {
			Value struct {
				Statement approval.Statement
				Hash      string
			}
		}
	}
	Must(c.t, json.Unmarshal([]byte(c.Expect(http.StatusForbidden, method, "/api/v1/"+path, body)), &refusal))
	body["approval"] = refusal.Errors[0].Value.Hash
	return refusal.Errors[0].Value.Statement
}
