package pluginservices

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/sdk"
)

const (
	deliverHook = "deliver"
	mostTries   = 12
	waitsFor    = 7 * 24 * time.Hour
	queuedInRun = 100
	// finishWithin is how long a delivery that is under way may go on once Alcove is stopping. Cut off, it would be sent again.
	finishWithin = 5 * time.Second
)

// ladder has the wait after each failed try. The last repeats.
var ladder = [...]time.Duration{time.Minute, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 12 * time.Hour}

func checkOutbox(m sdk.Manifest) error {
	if m.Permits(sdk.PluginOutbox) && !m.HasHook(deliverHook) {
		return fmt.Errorf("the permission %s needs the hook %s, which sends what is queued", sdk.PluginOutbox, deliverHook)
	}
	return nil
}

// heldBack is what a plugin queues while it hears an event, which is stored as its cursor moves.
type heldBack struct {
	mutex    sync.Mutex
	payloads []json.RawMessage
}

func (h *heldBack) add(payload json.RawMessage) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.payloads = append(h.payloads, payload)
}

func (h *heldBack) take() []json.RawMessage {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.payloads
}

func (s *Services) enqueue(ctx context.Context, c *plugin.Call, item sdk.Outgoing) (none plugin.None, err error) {
	switch {
	case item.Payload == nil || len(item.Payload) > sdk.MaxOutboxItemBytes:
		return none, problem.Invalid("An item of the outbox needs a payload, of up to %d KB.", sdk.MaxOutboxItemBytes>>10)
	case c.Run.Hook == deliverHook:
		return none, problem.Invalid("The hook %s sends, and cannot queue more.", deliverHook)
	case c.Count("outbox") > queuedInRun:
		return none, sdk.Fail(sdk.LimitRequests, "A run may queue %d items.", queuedInRun)
	}
	if _, err := s.connectionFor(ctx, c); err != nil {
		return none, err
	}
	if held, hearing := c.Run.With.(*heldBack); hearing {
		held.add(item.Payload)
		return none, nil
	}
	return none, s.store.WriteBehind(ctx, func(tx *db.Tx) error { return addToOutbox(tx, c.Plugin, c.Run.Profile, item.Payload) })
}

// addToOutbox adds nothing for someone who has just unlinked their account.
func addToOutbox(tx *db.Tx, p *plugin.Plugin, profile db.ID, payloads ...json.RawMessage) error {
	if len(payloads) == 0 {
		return nil
	}
	if err := checkVault(tx, p); err != nil {
		return err
	}
	for _, payload := range payloads {
		tx.Exec(`
			INSERT INTO plugin_outbox (id, plugin_id, profile_id, created_at, attempts, next_attempt_at, saw_vault, payload_json)
			SELECT ?1, plugin_id, profile_id, ?4, 0, ?4, ?5, ?6 FROM plugin_profile_connections WHERE plugin_id = ?2 AND profile_id = ?3`,
			db.NewID(), p.ID, profile, tx.Now, p.UsesVault, string(payload))
	}
	dropped := tx.Exec(`
		DELETE FROM plugin_outbox WHERE plugin_id = ?1
			AND sequence <= (SELECT sequence FROM plugin_outbox WHERE plugin_id = ?1 ORDER BY sequence DESC LIMIT 1 OFFSET ?2)`, p.ID, sdk.MaxOutboxItems)
	if dropped == 0 {
		return nil
	}
	return noteDropped(tx, p, sdk.LimitStorage, fmt.Sprintf("Over %d items were waiting to be sent, so the oldest were dropped.", sdk.MaxOutboxItems))
}

func noteDropped(tx *db.Tx, p *plugin.Plugin, cause sdk.Cause, summary string) error {
	return p.Record(tx, plugin.Activity{Kind: sdk.ActivitySkipped, Cause: cause, Summary: summary})
}

// bringForward makes the items that meet a condition due now. That try is a gift, so that neither restarts nor impatience use tries up.
func bringForward(tx *db.Tx, condition string, args ...any) {
	tx.Exec(`
		UPDATE main.plugin_outbox SET next_attempt_at = ?, attempts = max(attempts - 1, 0) WHERE next_attempt_at > ? AND `+condition,
		append([]any{tx.Now, tx.Now}, args...)...)
}

func expire(tx *db.Tx, p *plugin.Plugin) error {
	if tx.Exec(`DELETE FROM plugin_outbox WHERE plugin_id = ? AND created_at <= ?`, p.ID, tx.Now.Add(-waitsFor)) == 0 {
		return nil
	}
	return noteDropped(tx, p, sdk.ServiceUnreachable, "What had waited a week to be sent was dropped.")
}

// Prune drops what has waited too long where nothing is being tried, as for a plugin that is off.
func Prune(tx *db.Tx) {
	all, _ := plugin.All(tx) // failures stick to tx
	for _, p := range all {
		_ = expire(tx, p)
	}
}

// delivery is one try at sending an item.
type delivery struct {
	sdk.Delivery
	sequence int64
	// attempts is how many tries came before it.
	attempts int
	// sealed is the credentials that it is made with.
	sealed string
}

// take finds a person's oldest item, if that is due, and counts the try before it is made. A store that could
// not record the outcome, as on a full disk, then does not have the same item sent over and over.
func (s *Services) take(ctx context.Context, p *plugin.Plugin, profile db.ID) (d delivery, found bool, err error) {
	err = s.store.WriteBehind(ctx, func(tx *db.Tx) (err error) {
		var id db.ID
		var due time.Time
		for {
			found, err = tx.Query(`
				SELECT sequence, id, payload_json, created_at, attempts, next_attempt_at, secret_ciphertext
				FROM plugin_profile_connections JOIN plugin_outbox USING (plugin_id, profile_id)
				WHERE plugin_id = ? AND profile_id = ? AND NOT is_outdated AND NOT is_refused ORDER BY sequence LIMIT 1`, p.ID, profile).
				Find(&d.sequence, &id, db.JSON(&d.Payload), &d.QueuedAt, &d.attempts, &due, &d.sealed)
			if !found || tx.Now.Sub(d.QueuedAt) < waitsFor {
				break
			}
			if err := expire(tx, p); err != nil {
				return err
			}
		}
		if found = found && !due.After(tx.Now); found {
			d.ID = id.String()
			d.reschedule(tx, d.attempts+1, ladder[min(d.attempts, len(ladder)-1)])
		}
		return err
	})
	return d, found, err
}

func (d delivery) reschedule(tx *db.Tx, attempts int, wait time.Duration) {
	tx.Exec(`UPDATE plugin_outbox SET attempts = ?, next_attempt_at = ? WHERE sequence = ?`, attempts, tx.Now.Add(wait), d.sequence)
}

func (d delivery) forget(tx *db.Tx) {
	tx.Exec(`DELETE FROM plugin_outbox WHERE sequence = ?`, d.sequence)
}

// deliverNext tries a person's oldest item. The rest wait behind it, and so arrive in order.
func (s *Services) deliverNext(ctx context.Context, p *plugin.Plugin, profile db.ID) (more bool, err error) {
	d, found, err := s.take(ctx, p, profile)
	if !found || err != nil {
		return false, err
	}
	sending, cutOff := context.WithCancel(context.WithoutCancel(ctx))
	defer cutOff()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(finishWithin, cutOff) })()
	var result sdk.DeliveryResult
	failure := s.host.Invoke(sending, p.ID, plugin.Run{Hook: deliverHook, Request: d.Delivery, Profile: profile}, &result)
	cause := sdk.CauseOf(failure)
	err = s.store.WriteBehind(context.WithoutCancel(ctx), func(tx *db.Tx) error {
		switch {
		case isAlcoves(failure):
			d.reschedule(tx, d.attempts, ladder[0])
		case failure == nil && result.PostponeSeconds > 0:
			cause = sdk.ServiceRateLimited
			d.reschedule(tx, d.attempts, time.Duration(min(result.PostponeSeconds, int(ladder[len(ladder)-1].Seconds())))*time.Second)
		case failure == nil:
			d.forget(tx)
			tx.Exec(`UPDATE plugin_profile_connections SET last_sent_at = ? WHERE plugin_id = ? AND profile_id = ?`, tx.Now, p.ID, profile)
		case cause == sdk.KeyRejected, cause == sdk.KeyExpired:
			d.reschedule(tx, d.attempts, 0)
			// They may have given others while it was on its way.
			tx.Exec(`UPDATE plugin_profile_connections SET is_refused = true WHERE plugin_id = ? AND profile_id = ? AND secret_ciphertext = ?`, p.ID, profile, d.sealed)
		case cause == sdk.ItemUnsupported:
			d.forget(tx)
		case d.attempts+1 >= mostTries:
			d.forget(tx)
			return noteDropped(tx, p, cause, fmt.Sprintf("An item was dropped after %d tries.", mostTries))
		}
		tx.Exec(`UPDATE plugin_outbox SET last_reason = ? WHERE sequence = ?`, db.OrNull(cause), d.sequence)
		return nil
	})
	if isAlcoves(failure) {
		return false, cmp.Or(err, failure)
	}
	return true, err
}
