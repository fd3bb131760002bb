package webhooks

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/events"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/provider/receiver"
)

const expiresAfter = 24 * time.Hour

// ladder has the wait after each failed attempt but the last.
var ladder = [...]time.Duration{30 * time.Second, 2 * time.Minute, 10 * time.Minute, 30 * time.Minute, 2 * time.Hour}

// Run delivers until ctx ends.
func (w *Webhooks) Run(ctx context.Context) {
	jobs.Rounds(ctx, w.Log, func(ctx context.Context) ([]db.ID, error) {
		return db.Column[db.ID](w.Store.Read(ctx).Query(`
			SELECT id FROM application_webhooks w
			WHERE EXISTS (SELECT 1 FROM application_webhook_deliveries WHERE webhook_id = w.id AND next_attempt_at <= ?)`, time.Now()))
	}, w.Deliver)
}

// Deliver sends a webhook what is due, oldest first. It stops at a failure, so that
// a receiver in trouble is not met with the whole of a large scan at once.
func (w *Webhooks) Deliver(ctx context.Context, webhook db.ID) error {
	for {
		if carryOn, err := w.deliverNext(ctx, webhook); !carryOn || err != nil {
			return err
		}
	}
}

// delivery is one event on its way to one webhook.
type delivery struct {
	webhook, event db.ID
	attempts       int
}

func (d delivery) forget(tx *db.Tx) error {
	tx.Exec(`DELETE FROM application_webhook_deliveries WHERE webhook_id = ? AND event_id = ?`, d.webhook, d.event)
	return nil
}

// take finds what is due. It writes before anything is sent, so that a store which could not record
// the outcome, as on a full disk, does not have the same event sent over and over.
func (w *Webhooks) take(ctx context.Context, webhook db.ID) (d delivery, found bool, err error) {
	d.webhook = webhook
	err = w.Store.WriteBehind(ctx, func(tx *db.Tx) (err error) {
		for {
			var created time.Time
			found, err = tx.Query(`
				SELECT event_id, attempt_count, created_at FROM application_webhook_deliveries
				WHERE webhook_id = ? AND next_attempt_at <= ? ORDER BY next_attempt_at, event_id LIMIT 1`, webhook, tx.Now).Find(&d.event, &d.attempts, &created)
			if !found || tx.Now.Sub(created) < expiresAfter {
				break
			}
			tx.Exec(`UPDATE application_webhook_deliveries SET next_attempt_at = NULL WHERE webhook_id = ? AND created_at <= ?`, webhook, tx.Now.Add(-expiresAfter))
		}
		if found {
			tx.Exec(`UPDATE application_webhook_deliveries SET last_attempt_at = ? WHERE webhook_id = ? AND event_id = ?`, tx.Now, webhook, d.event)
		}
		return err
	})
	return d, found, err
}

func (w *Webhooks) deliverNext(ctx context.Context, webhook db.ID) (carryOn bool, err error) {
	d, found, err := w.take(ctx, webhook)
	if !found || err != nil {
		return false, err
	}
	hook, err := loadOne(w.Store.Read(ctx), webhook)
	if errors.Is(err, db.ErrNoRows) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	to, trouble := w.open(hook)
	if trouble != "" { // it may yet be mended before they expire
		return false, w.Store.WriteBehind(ctx, func(tx *db.Tx) error {
			tx.Exec(`UPDATE application_webhook_deliveries SET next_attempt_at = ? WHERE webhook_id = ? AND next_attempt_at <= ?`, tx.Now.Add(ladder[2]), webhook, tx.Now)
			return nil
		})
	}
	event, allowed, err := w.audible(ctx, hook, d.event)
	if err != nil {
		return false, err
	}
	if !allowed {
		return true, w.Store.WriteBehind(ctx, d.forget)
	}
	outcome := w.send(ctx, to, event)
	if !outcome.Delivered && ctx.Err() != nil {
		return false, ctx.Err() // being stopped costs no attempt
	}
	return outcome.Delivered, w.Store.WriteBehind(context.WithoutCancel(ctx), func(tx *db.Tx) error {
		recordAttempt(tx, webhook, event, d.attempts+1, outcome)
		if outcome.Delivered {
			return d.forget(tx)
		}
		var next time.Time
		if d.attempts < len(ladder) {
			next = tx.Now.Add(ladder[d.attempts])
		}
		tx.Exec(`UPDATE application_webhook_deliveries SET attempt_count = ?, next_attempt_at = ? WHERE webhook_id = ? AND event_id = ?`,
			d.attempts+1, next, webhook, d.event)
		return nil
	})
}

// audible reads an event as the administrator who answers for the webhook would now, or, if it is
// one person's own and they still agree, as that person would.
func (w *Webhooks) audible(ctx context.Context, hook stored, id db.ID) (_ events.Event, allowed bool, err error) {
	var sequence int64
	var person db.ID
	found, err := w.Store.Read(ctx).Query(`
		SELECT sequence, profile_id FROM application_events e WHERE event_id = ? AND (profile_id IS NULL
			OR EXISTS (SELECT 1 FROM webhook_playback_consents c WHERE c.webhook_id = ? AND c.profile_id = e.profile_id))`, id, hook.ID).Find(&sequence, &person)
	if !found {
		return events.Event{}, false, err
	}
	viewer, err := access.OnBehalfOf(ctx, w.Store, cmp.Or(person, hook.owner))
	if err != nil {
		return events.Event{}, false, err
	}
	heard, err := events.Between(viewer.ListingUnmatched().Read(ctx), sequence-1, sequence)
	if len(heard) == 0 {
		return events.Event{}, false, err
	}
	return heard[0], slices.Contains(hook.Events, heard[0].Type), err
}

// send signs the time with the body, so that a receiver can refuse a recording of it.
func (w *Webhooks) send(ctx context.Context, to target, event events.Event) receiver.Outcome {
	body, _ := json.Marshal(event) // its payload was read as JSON
	timestamp := strconv.FormatInt(time.Now().Unix(), 10)
	signature := hmac.New(sha256.New, to.secret)
	signature.Write([]byte(timestamp + "."))
	signature.Write(body)
	return w.Client.Post(ctx, to.Address, http.Header{
		"Alcove-Event-Id": {event.ID.String()}, "Alcove-Event-Type": {event.Type},
		"Alcove-Timestamp": {timestamp}, "Alcove-Signature": {"sha256=" + hex.EncodeToString(signature.Sum(nil))},
	}, body)
}
