// Package notify is how a feature tells the server's administrators of something. The event, the line in the
// inbox and the messages to send are all written in the transaction that causes them.
package notify

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/events"
)

const (
	foldWithin = 10 * time.Minute
	inboxKeeps = 200
)

// Message is one thing that has happened.
type Message struct {
	Event Event
	// About tells one disk or destination from another. Repeats about the same one are folded together.
	About string
	// Body is a few plain sentences. Every administrator reads it, so it holds no secret and nothing of a Personal Space.
	Body string
	// LibraryID is the library that it concerns, if one does. Nothing is told of the Vault's.
	LibraryID db.ID
	// Subject and Payload are those of the event: by default the server, and the Body as its message.
	Subject events.Subject
	Payload any
}

// Raise adds the message to the event list, and routes it.
func Raise(tx *db.Tx, m Message) error {
	entry := m.Event.Entry()
	if entry.Title == "" {
		return fmt.Errorf("the event %q is not in the catalogue of notifications", m.Event)
	}
	inVault, err := tx.Query(`SELECT 1 FROM main.vault_libraries WHERE library_id = ?`, m.LibraryID).Exists()
	settings, failure := Load(tx)
	if err = cmp.Or(err, failure); err != nil || inVault {
		return err
	}
	if m.Subject.Type == "" {
		m.Subject = events.Server(tx)
	}
	if m.Payload == nil {
		m.Payload = map[string]string{"message": m.Body}
	}
	events.Append(tx, string(m.Event), m.Subject, events.Audience{LibraryID: m.LibraryID}, m.Payload)
	route := settings.Routes[m.Event]
	if slices.Contains(route, Inbox) {
		file(tx, entry.Title, m)
	}
	tx.Exec(`
		INSERT INTO main.notification_rate_marks (channel_id, event_id, suppressed_count, latest_body)
		SELECT value, ?2, 1, ?3 FROM json_each(?1)
		WHERE (value IN (SELECT id FROM main.notification_channels) OR (value = ?4 AND EXISTS (SELECT 1 FROM main.mail_settings)))
			AND value NOT IN (SELECT channel_id FROM main.notification_channel_state WHERE state <> 'healthy')
		ON CONFLICT DO UPDATE SET suppressed_count = suppressed_count + 1, latest_body = ?3`,
		db.JSON(route), m.Event, m.Body, Email)
	return nil
}

// Withdraw takes out of the inbox what was said about something that is no more.
func Withdraw(tx *db.Tx, event Event, about string) {
	tx.Exec(`DELETE FROM main.notifications WHERE group_key = ?`, groupOf(event, about))
}

func groupOf(event Event, about string) string { return string(event) + ":" + about }

// file puts a message in the inbox, or folds it into the line that says the same.
func file(tx *db.Tx, title string, m Message) {
	group := groupOf(m.Event, m.About)
	folded := tx.Exec(`
		UPDATE main.notifications SET body = ?2, occurrence_count = occurrence_count + 1, updated_at = ?3, read_at = NULL
		WHERE group_key = ?1 AND updated_at > ?4`, group, m.Body, tx.Now, tx.Now.Add(-foldWithin))
	if folded > 0 {
		return
	}
	tx.Exec(`INSERT INTO main.notifications VALUES (?1, ?2, ?3, ?4, ?5, 1, ?6, ?6, NULL)`, db.NewID(), m.Event, title, m.Body, group, tx.Now)
	tx.Exec(`
		DELETE FROM main.notifications WHERE id IN (
			SELECT id FROM main.notifications ORDER BY updated_at DESC, id DESC LIMIT -1 OFFSET ?)`, inboxKeeps)
}
