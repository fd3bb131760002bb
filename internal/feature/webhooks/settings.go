package webhooks

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/approval"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

// WebhookSettings add a webhook, or replace those of one.
type WebhookSettings struct {
	Name         string   `json:"name" maxLength:"60"`
	URL          string   `json:"url,omitempty" maxLength:"2000" doc:"A change keeps the one that there is, when absent."`
	Events       []string `json:"events" maxItems:"100"`
	AllowPrivate bool     `json:"allow_private,omitempty" doc:"Lets the receiver be on a private network, and there take plain HTTP."`
	approval.Answer
}

// SavedWebhook is the only reply that ever holds a secret.
type SavedWebhook struct {
	ID     db.ID  `json:"id"`
	Secret string `json:"secret,omitempty" doc:"Present when it is a new one."`
}

func (w *Webhooks) create(ctx context.Context, call *access.Call, in *struct{ Body WebhookSettings }) (saved SavedWebhook, err error) {
	err = call.Write(ctx, func(tx *db.Tx) (err error) {
		saved, err = w.save(tx, call, stored{Webhook: Webhook{ID: db.NewID()}}, in.Body)
		return err
	})
	return saved, err
}

func (w *Webhooks) change(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	Body WebhookSettings
}) (saved SavedWebhook, err error) {
	err = call.Write(ctx, func(tx *db.Tx) error {
		was, err := loadOne(tx, in.ID)
		if err == nil {
			saved, err = w.save(tx, call, was, in.Body)
		}
		return err
	})
	return saved, err
}

func (w *Webhooks) save(tx *db.Tx, call *access.Call, was stored, s WebhookSettings) (SavedWebhook, error) {
	saved := SavedWebhook{ID: was.ID}
	formerURL, _ := w.Key.Open(urlSealedAs, was.sealedURL) // without one, Parse asks for one
	s.Name, s.URL = strings.TrimSpace(s.Name), cmp.Or(strings.TrimSpace(s.URL), string(formerURL))
	if s.Name == "" {
		return saved, problem.Invalid("A webhook needs a name that says what receives it.")
	}
	to, err := w.Client.Parse(s.URL, s.AllowPrivate)
	heard, failure := chosen(s.Events)
	if err = cmp.Or(err, failure, call.RequireProof()); err != nil {
		return saved, err
	}
	item := approval.Item{Kind: approval.Webhook, ID: was.ID.String()}
	if err := approval.Require(tx, approval.By(call.Viewer), item, statement(s, to.Host(), heard, call.Profile.Name), s.Answer); err != nil {
		return saved, err
	}
	if _, err := w.Key.Open(secretSealedAs, was.sealedSecret); err != nil {
		saved.Secret, was.sealedSecret = w.newSecret()
	}
	var types []string
	for _, event := range heard {
		types = append(types, event.Type)
	}
	tx.Exec(`
		INSERT INTO main.application_webhooks VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, true, ?9)
		ON CONFLICT DO UPDATE SET profile_id = ?2, name = ?3, host = ?4, sealed_url = ?5, sealed_secret = ?6, event_types = ?7, allow_private = ?8`,
		was.ID, call.Profile.ID, s.Name, to.Host(), w.Key.Seal(urlSealedAs, []byte(s.URL)), was.sealedSecret, db.JSON(types), s.AllowPrivate, tx.Now)
	// Whoever has just mended it should not wait hours to see that they have.
	tx.Exec(`UPDATE main.application_webhook_deliveries SET next_attempt_at = created_at WHERE webhook_id = ? AND next_attempt_at > created_at`, was.ID)
	// People agreed to one receiver, and not to whichever an administrator puts in its place.
	if s.URL != string(formerURL) || !slices.ContainsFunc(heard, isPlayback) {
		tx.Exec(`DELETE FROM main.webhook_playback_consents WHERE webhook_id = ?`, was.ID)
	}
	return saved, nil
}

func statement(s WebhookSettings, host string, heard []WebhookEvent, approver string) approval.Statement {
	said := approval.Statement{Title: s.Name, KindLabel: "Webhook", SendsTo: host, Notes: []string{
		fmt.Sprintf("It hears no more than %s may see, and never anything of the Vault or of anyone's photos and documents.", approver),
	}}
	for _, event := range heard {
		said.Can = append(said.Can, "Hear that "+strings.ToLower(event.Name[:1])+event.Name[1:])
	}
	if slices.ContainsFunc(heard, isPlayback) {
		said.Notes = append(said.Notes, "It hears what someone plays only once they have agreed to that themselves.")
	}
	if s.AllowPrivate {
		said.Notes = append(said.Notes, "The receiver may be on a private network, where what is sent to http:// is not encrypted.")
	}
	return said
}

func (w *Webhooks) newSecret() (secret, sealed string) {
	secret = secrets.NewToken()
	return secret, w.Key.Seal(secretSealedAs, []byte(secret))
}

func (w *Webhooks) renewSecret(ctx context.Context, call *access.Call, in *access.ByID) (SavedWebhook, error) {
	secret, sealed := w.newSecret()
	return SavedWebhook{in.ID, secret}, call.Write(ctx, func(tx *db.Tx) error {
		_, err := loadOne(tx, in.ID)
		tx.Exec(`UPDATE main.application_webhooks SET sealed_secret = ? WHERE id = ?`, sealed, in.ID)
		return cmp.Or(err, call.RequireProof())
	})
}

// WebhookSwitch turns one on or off.
type WebhookSwitch struct {
	Enabled bool `json:"enabled" doc:"Switching off drops what is waiting, and nothing is kept for it meanwhile."`
}

func switchWebhook(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	Body WebhookSwitch
}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		if _, err := loadOne(tx, in.ID); err != nil {
			return err
		}
		tx.Exec(`UPDATE main.application_webhooks SET is_enabled = ? WHERE id = ?`, in.Body.Enabled, in.ID)
		if in.Body.Enabled {
			return call.RequireProof()
		}
		tx.Exec(`DELETE FROM main.application_webhook_deliveries WHERE webhook_id = ?`, in.ID)
		return nil
	})
}
