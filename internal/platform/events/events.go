// Package events is the ordered list of what has happened. An event is written
// in the transaction that causes it, so it is neither lost nor early.
package events

import (
	"encoding/json"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
)

const (
	envelopeVersion = 1
	keptFor         = 7 * 24 * time.Hour
	// ServerIDKey names the server's identity in storage_metadata.
	ServerIDKey = "server_id"
)

// Subject is what an event is about.
type Subject struct {
	Type string `json:"type"`
	ID   db.ID  `json:"id"`
}

// Audience narrows who may hear of an event, even once its subject has gone.
type Audience struct {
	LibraryID db.ID
	RatingAge *int
	// ProfileID keeps the event to one person.
	ProfileID db.ID
}

// Event is the envelope in which an event is delivered.
type Event struct {
	Sequence   int64           `json:"-"`
	ID         db.ID           `json:"event_id"`
	Type       string          `json:"event_type"`
	Version    int             `json:"version"`
	OccurredAt time.Time       `json:"occurred_at"`
	ServerID   string          `json:"server_id"`
	Subject    Subject         `json:"subject"`
	Payload    json.RawMessage `json:"payload"`
}

// Append adds an event to the list.
func Append(tx *db.Tx, eventType string, subject Subject, audience Audience, payload any) {
	tx.Exec(`
		INSERT INTO application_events
			(event_id, event_type, occurred_at, subject_type, subject_id, payload, library_id, rating_age, profile_id)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		db.NewID(), eventType, tx.Now, subject.Type, subject.ID, db.JSON(payload),
		audience.LibraryID, audience.RatingAge, audience.ProfileID)
}

// Server is the subject of an event about the server itself, which only administrators hear of.
// A failure to read it fails the transaction.
func Server(tx *db.Tx) Subject {
	subject := Subject{Type: "server"}
	id, _ := db.Recall(tx, ServerIDKey)
	_ = subject.ID.UnmarshalText([]byte(id))
	return subject
}

// Fleeting returns an event for one listener, which is not added to the list.
func Fleeting(read db.Reader, eventType string, subject Subject) (Event, error) {
	server, err := db.Recall(read, ServerIDKey)
	return Event{
		ID: db.NewID(), Type: eventType, Version: envelopeVersion, OccurredAt: time.Now().UTC(), ServerID: server, Subject: subject, Payload: []byte("{}"),
	}, err
}

// Newest returns the sequence of the last event written, whoever may hear of it.
// It is a place to read on from, and must not be shown.
func Newest(read db.Reader) (sequence int64, err error) {
	err = read.Query(`SELECT max(sequence) FROM main.application_events`).Scan(&sequence)
	return sequence, err
}

// SequenceOf finds an event that read can see.
func SequenceOf(read db.Reader, id db.ID) (sequence int64, found bool, err error) {
	found, err = read.Query(`SELECT sequence FROM application_events WHERE event_id = ?`, id).Find(&sequence)
	return sequence, found, err
}

// Between returns the events after one sequence, up to and including another.
func Between(read db.Reader, after, through int64) ([]Event, error) {
	return db.Collect(read.Query(`
		SELECT sequence, event_id, event_type, ?, occurred_at, (SELECT value FROM storage_metadata WHERE key = ?),
			subject_type, subject_id, payload
		FROM application_events WHERE sequence > ? AND sequence <= ? ORDER BY sequence`,
		envelopeVersion, ServerIDKey, after, through),
		func(e *Event) []any {
			return []any{
				&e.Sequence, &e.ID, &e.Type, &e.Version, &e.OccurredAt, &e.ServerID,
				&e.Subject.Type, &e.Subject.ID, db.JSON(&e.Payload),
			}
		})
}

// Prune forgets events that are more than a week old.
func Prune(tx *db.Tx) {
	tx.Exec(`DELETE FROM application_events WHERE occurred_at < ?`, tx.Now.Add(-keptFor))
}
