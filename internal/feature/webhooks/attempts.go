package webhooks

import (
	"context"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/events"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider/receiver"
)

const (
	testEvent = "webhook.test"

	keptFor = 7 * 24 * time.Hour
	// Each webhook keeps its fewestKept attempts however old they are.
	fewestKept = 20
)

// WebhookAttempt is one try at sending. It holds nothing that was sent, and nothing of the reply but its status.
type WebhookAttempt struct {
	ID          db.ID     `json:"id"`
	EventID     db.ID     `json:"event_id"`
	EventType   string    `json:"event_type"`
	Number      int       `json:"attempt_number"`
	AttemptedAt time.Time `json:"attempted_at"`
	Delivered   bool      `json:"delivered"`
	Result      string    `json:"result"`
	HTTPStatus  int       `json:"http_status,omitempty" doc:"Absent if the receiver did not answer."`
	DurationMS  int64     `json:"duration_ms"`
	IsTest      bool      `json:"is_test"`
}

// recordAttempt records nothing for a webhook that was deleted meanwhile.
func recordAttempt(tx *db.Tx, webhook db.ID, event events.Event, number int, o receiver.Outcome) WebhookAttempt {
	a := WebhookAttempt{db.NewID(), event.ID, event.Type, number, tx.Now, o.Delivered, o.Result, o.Status, o.Took.Milliseconds(), event.Type == testEvent}
	tx.Exec(`INSERT INTO main.application_webhook_attempts SELECT ?, id, ?, ?, ?, ?, ?, ?, ?, ?, ? FROM main.application_webhooks WHERE id = ?`,
		a.ID, a.EventID, a.EventType, a.Number, a.AttemptedAt, a.Delivered, a.Result, db.OrNull(a.HTTPStatus), a.DurationMS, a.IsTest, webhook)
	return a
}

func (w *Webhooks) test(ctx context.Context, call *access.Call, in *access.ByID) (attempt WebhookAttempt, err error) {
	hook, err := loadOne(call.Read(ctx), in.ID)
	if err != nil {
		return attempt, err
	}
	to, trouble := w.open(hook)
	if trouble != "" {
		return attempt, problem.Conflict("%s", trouble)
	}
	event, err := events.Fleeting(call.Read(ctx), testEvent, events.Subject{Type: "webhook", ID: hook.ID})
	if err != nil {
		return attempt, err
	}
	outcome := w.send(ctx, to, event)
	err = call.Write(ctx, func(tx *db.Tx) error {
		attempt = recordAttempt(tx, hook.ID, event, 1, outcome)
		return nil
	})
	return attempt, err
}

func listAttempts(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	httpx.Paging
}) (page httpx.Page[WebhookAttempt], err error) {
	var after WebhookAttempt
	if _, err := in.After(&[]any{&after.AttemptedAt, &after.ID}); err != nil {
		return page, err
	}
	if _, err := loadOne(call.Read(ctx), in.ID); err != nil {
		return page, err
	}
	attempts, err := db.Collect(call.Read(ctx).Query(`
		SELECT id, event_id, event_type, attempt_number, attempted_at, delivered, result, http_status, duration_ms, is_test
		FROM application_webhook_attempts WHERE webhook_id = ? AND (attempted_at, id) < (coalesce(?, 'now'), coalesce(?, x''))
		ORDER BY attempted_at DESC, id DESC LIMIT CAST(? AS INTEGER)`, in.ID, after.AttemptedAt, after.ID, in.Limit+1),
		func(a *WebhookAttempt) []any {
			return []any{&a.ID, &a.EventID, &a.EventType, &a.Number, &a.AttemptedAt, &a.Delivered, &a.Result, &a.HTTPStatus, &a.DurationMS, &a.IsTest}
		})
	return httpx.NewPage(in.Paging, attempts, func(a WebhookAttempt) any { return []any{a.AttemptedAt, a.ID} }), err
}

// Prune forgets old deliveries and attempts.
func Prune(tx *db.Tx) {
	before := tx.Now.Add(-keptFor)
	tx.Exec(`DELETE FROM application_webhook_deliveries WHERE created_at < ?`, before)
	tx.Exec(`
		DELETE FROM application_webhook_attempts WHERE attempted_at < ? AND id NOT IN (
			SELECT a.id FROM application_webhooks w JOIN application_webhook_attempts a ON a.id IN (
				SELECT id FROM application_webhook_attempts WHERE webhook_id = w.id ORDER BY attempted_at DESC, id DESC LIMIT ?))`, before, fewestKept)
}
