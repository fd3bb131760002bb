package sdk

import (
	"encoding/json"
	"time"
)

// The limits on the outbox. Past MaxOutboxItems, the plugin's oldest items are dropped.
const (
	MaxOutboxItemBytes = 64 << 10
	MaxOutboxItems     = 5000
)

// Outgoing is something to be sent on a person's behalf.
type Outgoing struct {
	Payload json.RawMessage `json:"payload"`
}

// Enqueue puts payload, as JSON, at the end of the outbox of the person for whom this run is. It needs PluginOutbox.
// In OnEvent, it is stored in one step with the event's having been heard, so no stop can lose it or queue it twice.
func (h *Host) Enqueue(payload any) error {
	encoded, err := json.Marshal(payload)
	if err != nil {
		return err
	}
	return h.Call("outbox.enqueue", Outgoing{encoded}, nil)
}

// Delivery is the oldest item in one person's outbox, which the Deliver hook is to send.
//
// If the hook fails with KeyRejected or KeyExpired, all waits until they link their account again. With ItemUnsupported
// the item is dropped. With anything else it is tried again later, and those behind it wait.
type Delivery struct {
	// ID is the same at each try.
	ID       string          `json:"id"`
	Payload  json.RawMessage `json:"payload"`
	QueuedAt time.Time       `json:"queued_at"`
}

// DeliveryResult is what became of a Delivery. Its zero value means that it was sent.
type DeliveryResult struct {
	// PostponeSeconds, up to 12 hours, means that it was not, as the service asked for a pause. That uses up no try.
	PostponeSeconds int `json:"postpone_seconds,omitempty"`
}
