package webhooks

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// askingForPlayback are the webhooks that anyone may know of, by name and host.
const askingForPlayback = `main.application_webhooks w WHERE instr(w.event_types, '"playback.')`

// WebhookConsent is a webhook that asks to hear what people play, and the caller's answer.
type WebhookConsent struct {
	ID     db.ID  `json:"id"`
	Name   string `json:"name"`
	Host   string `json:"host"`
	Shared bool   `json:"shared"`
}

func listConsents(ctx context.Context, call *access.Call, _ *struct{}) (page httpx.Page[WebhookConsent], err error) {
	page.Items, err = db.Collect(call.Read(ctx).Query(`
		SELECT w.id, w.name, w.host, EXISTS (SELECT 1 FROM webhook_playback_consents WHERE webhook_id = w.id)
		FROM `+askingForPlayback+` ORDER BY w.id`),
		func(c *WebhookConsent) []any { return []any{&c.ID, &c.Name, &c.Host, &c.Shared} })
	return page, err
}

// WebhookConsentChange is a person's answer.
type WebhookConsentChange struct {
	Shared bool `json:"shared"`
}

func setConsent(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	Body WebhookConsentChange
}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		if err := tx.Query(`SELECT w.id FROM `+askingForPlayback+` AND w.id = ?`, in.ID).Scan(&in.ID); err != nil {
			return err
		}
		tx.Exec(`DELETE FROM main.webhook_playback_consents WHERE webhook_id = ? AND profile_id = ?`, in.ID, call.Profile.ID)
		if in.Body.Shared {
			tx.Exec(`INSERT INTO main.webhook_playback_consents VALUES (?, ?)`, in.ID, call.Profile.ID)
		}
		return nil
	})
}
