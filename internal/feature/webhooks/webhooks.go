// Package webhooks posts events, signed, to the receivers that administrators have approved.
package webhooks

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/secrets"
	"github.com/alcove-library/alcove/internal/provider/receiver"
)

const (
	urlSealedAs    = "application_webhooks.sealed_url"
	secretSealedAs = "application_webhooks.sealed_secret"
)

// Webhooks keeps and delivers them.
type Webhooks struct {
	Store  *db.Store
	Key    *secrets.MachineKey
	Client *receiver.Client
	Log    *slog.Logger
}

// AddRoutes adds the administrators' routes, and those by which each person decides about their own playing.
func (w *Webhooks) AddRoutes(r *access.Router) {
	op := access.Administrators.Operation
	access.Route(r, op("GET /api/v1/webhook-events", "list-webhook-events", "List the events that a webhook can hear"), listEvents)
	access.Route(r, op("GET /api/v1/webhooks", "list-webhooks", "List the webhooks"), w.list)
	access.Route(r, op("POST /api/v1/webhooks", "create-webhook", "Add a webhook").Creating(), w.create)
	access.Route(r, op("PUT /api/v1/webhooks/{id}", "change-webhook", "Change one, and answer for it from now on"), w.change)
	access.Action(r, op("PATCH /api/v1/webhooks/{id}", "switch-webhook", "Switch one on or off"), switchWebhook)
	access.Action(r, op("DELETE /api/v1/webhooks/{id}", "delete-webhook", "Delete one, with its history"), access.DeleteFrom("application_webhooks"))
	access.Route(r, op("POST /api/v1/webhooks/{id}/secret", "renew-webhook-secret", "Replace its signing secret"), w.renewSecret)
	access.Route(r, op("POST /api/v1/webhooks/{id}/test", "test-webhook", "Send it a test"), w.test)
	access.Route(r, op("GET /api/v1/webhooks/{id}/attempts", "list-webhook-attempts", "List its attempts, newest first"), listAttempts)

	op = access.AccountHolders.Operation
	access.Route(r, op("GET /api/v1/webhook-consents", "list-webhook-consents", "List the webhooks that ask to hear what you play"), listConsents)
	access.Action(r, op("PUT /api/v1/webhook-consents/{id}", "set-webhook-consent", "Let one hear it, or stop it"), setConsent)
}

// Webhook is one as it is shown: without its secret, and without any of its address but the host.
type Webhook struct {
	ID           db.ID     `json:"id"`
	Name         string    `json:"name"`
	Host         string    `json:"host"`
	Events       []string  `json:"events"`
	AllowPrivate bool      `json:"allow_private"`
	Enabled      bool      `json:"enabled"`
	ActsAs       string    `json:"acts_as" doc:"The administrator who answers for it, and whose sight it has."`
	CreatedAt    time.Time `json:"created_at"`
	Waiting      int       `json:"waiting" doc:"Events that are still to be delivered."`
	GivenUp      int       `json:"given_up" doc:"Events of the last week that never were."`
	Trouble      string    `json:"trouble,omitempty" doc:"Why nothing can be sent until it is saved again."`
}

// stored is a Webhook with what is not shown.
type stored struct {
	Webhook
	owner                   db.ID
	ownerAdministers        bool
	sealedURL, sealedSecret string
}

func load(read db.Reader, only db.ID) ([]stored, error) {
	return db.Collect(read.Query(`
		SELECT w.id, w.name, w.host, w.event_types, w.allow_private, w.is_enabled, p.display_name, w.created_at, w.profile_id,
			p.is_server_admin AND NOT EXISTS (SELECT 1 FROM accounts WHERE profile_id = p.id AND NOT is_enabled), w.sealed_url, w.sealed_secret
		FROM application_webhooks w LEFT JOIN profiles p ON p.id = w.profile_id WHERE w.id = coalesce(?, w.id) ORDER BY w.id`, only),
		func(s *stored) []any {
			return []any{
				&s.ID, &s.Name, &s.Host, db.JSON(&s.Events), &s.AllowPrivate, &s.Enabled, &s.ActsAs, &s.CreatedAt, &s.owner,
				&s.ownerAdministers, &s.sealedURL, &s.sealedSecret,
			}
		})
}

func loadOne(read db.Reader, id db.ID) (stored, error) {
	found, err := load(read, id)
	if len(found) == 0 || id.IsZero() {
		return stored{}, cmp.Or(err, db.ErrNoRows)
	}
	return found[0], err
}

// target is where a webhook's events go, and what signs them.
type target struct {
	receiver.Address
	secret []byte
}

// open unseals a webhook, or says in a sentence why it cannot be sent to.
func (w *Webhooks) open(s stored) (t target, trouble string) {
	address, err := w.Key.Open(urlSealedAs, s.sealedURL)
	secret, failure := w.Key.Open(secretSealedAs, s.sealedSecret)
	if cmp.Or(err, failure) != nil {
		return t, "Its address and secret did not come with it to this machine. Edit it, and give the address again."
	}
	if !s.ownerAdministers {
		return t, "Whoever approved it is no longer an administrator. Edit and save it to answer for it yourself."
	}
	to, err := w.Client.Parse(string(address), s.AllowPrivate)
	if err != nil {
		return t, err.Error()
	}
	return target{to, secret}, ""
}

func (w *Webhooks) list(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (page httpx.Page[Webhook], err error) {
	all, err := load(call.Read(ctx), db.ID{})
	if err != nil {
		return page, err
	}
	var shown []Webhook
	for _, s := range all {
		_, s.Trouble = w.open(s)
		err := call.Read(ctx).Query(`
			SELECT count(next_attempt_at), count(*) - count(next_attempt_at) FROM application_webhook_deliveries WHERE webhook_id = ?`, s.ID).
			Scan(&s.Waiting, &s.GivenUp)
		if err != nil {
			return page, err
		}
		shown = append(shown, s.Webhook)
	}
	return httpx.PageOf(in.Paging, shown, func(h Webhook) string { return h.ID.String() })
}
