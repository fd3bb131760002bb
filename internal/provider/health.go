package provider

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/events"
)

const (
	healthKept = 20
	// failuresToBeDown is how many in a row make a service unavailable rather than degraded.
	failuresToBeDown = 3
)

// Health is how a service was at one time.
type Health struct {
	CheckedAt time.Time `json:"checked_at"`
	Status    string    `json:"status" enum:"healthy,degraded,unavailable"`
	LatencyMS int       `json:"latency_ms"`
	Detail    string    `json:"detail" doc:"What went wrong, if anything did."`
}

// History returns a service's changes of health and its tests, newest first.
func History(read db.Reader, id string) ([]Health, error) {
	return db.Collect(read.Query(`SELECT checked_at, status, latency_ms, detail FROM provider_health WHERE provider_id = ? ORDER BY id DESC`, id),
		func(h *Health) []any { return []any{&h.CheckedAt, &h.Status, &h.LatencyMS, &h.Detail} })
}

// noteHealth takes the outcome of a request. failure is nil if the service answered.
func (l *Line) noteHealth(ctx context.Context, failure *Failure, inARow int, latency time.Duration) error {
	status, detail := "healthy", ""
	if failure != nil {
		status, detail = "degraded", failure.Error()+"."
		if !failure.throttled && (inARow >= failuresToBeDown || l.testing) {
			status = "unavailable"
		}
	}
	var before string
	_, err := l.exchange.store.Read(ctx).Query(`SELECT status FROM provider_health WHERE provider_id = ? ORDER BY id DESC`, l.ID).Find(&before)
	if err != nil || (status == before && !l.testing) {
		return err
	}
	return l.exchange.store.WriteBehind(ctx, func(tx *db.Tx) error {
		tx.Exec(`INSERT INTO provider_health (provider_id, checked_at, status, latency_ms, detail) VALUES (?, ?, ?, ?, ?)`,
			l.ID, tx.Now, status, latency.Milliseconds(), detail)
		tx.Exec(`
			DELETE FROM provider_health WHERE id IN (
				SELECT id FROM provider_health WHERE provider_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?)`, l.ID, healthKept)
		if status != before {
			subject := events.Subject{Type: "provider", ID: db.ID(uuid.NewSHA1(uuid.NameSpaceURL, []byte(l.ID)))}
			events.Append(tx, "provider.status_changed", subject, events.Audience{}, map[string]string{"provider": l.ID, "status": status})
		}
		return nil
	})
}
