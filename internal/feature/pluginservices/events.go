package pluginservices

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/core/pluginworks"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/events"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/sdk"
)

const (
	eventHook  = "on_event"
	eventLimit = 10 * time.Second
)

func checkEvents(m sdk.Manifest) error {
	if m.HasHook(eventHook) != (len(m.Events) > 0) {
		return fmt.Errorf("the hook %s and a list of events go together", eventHook)
	}
	for _, eventType := range m.Events {
		if needs := eventType.Needs(); needs == "" {
			return fmt.Errorf("it asks to hear of %.64q, which is not an event that a plugin can hear", eventType)
		} else if !m.Permits(needs) {
			return fmt.Errorf("the event %s needs the permission %s", eventType, needs)
		}
	}
	return nil
}

// placeCursor starts a plugin at the newest event, with no backlog. One that is only held back keeps its place, and catches up.
func placeCursor(tx *db.Tx, p *plugin.Plugin) error {
	if p.State == plugin.Off || len(p.Events) == 0 {
		tx.Exec(`DELETE FROM plugin_event_cursors WHERE plugin_id = ?`, p.ID)
		return nil
	}
	newest, err := events.Newest(tx)
	tx.Exec(`INSERT OR IGNORE INTO plugin_event_cursors VALUES (?, ?, ?)`, p.ID, newest, tx.Now)
	return err
}

// handOverNext moves a plugin's cursor past the next event that it asked for. One that it fails on is not offered again.
func (s *Services) handOverNext(ctx context.Context, p *plugin.Plugin, _ db.ID) (more bool, err error) {
	read := s.store.Read(ctx)
	newest, err := events.Newest(read)
	libraries, failure := p.Libraries(read)
	if err = cmp.Or(err, failure); err != nil {
		return false, err
	}
	next, person, queued := newest, db.ID{}, &heldBack{}
	// A person's event is for the plugins that they had connected to by then.
	found, err := read.Query(`
		SELECT sequence, profile_id FROM application_events e
		WHERE sequence > (SELECT last_sequence FROM plugin_event_cursors WHERE plugin_id = ?1) AND sequence <= ?2
			AND event_type IN (SELECT value FROM json_each(?3))
			AND (library_id IS NULL OR library_id IN (SELECT unhex(value) FROM json_each(?4)))
			AND (profile_id IS NULL OR EXISTS (SELECT 1 FROM plugin_profile_connections c
				WHERE c.plugin_id = ?1 AND c.profile_id = e.profile_id AND NOT c.is_outdated AND c.linked_at <= e.occurred_at))
		ORDER BY sequence LIMIT 1`, p.ID, newest, db.JSON(p.Events), db.IDs(libraries)).Find(&next, &person)
	if found {
		err = s.handOver(ctx, p, next, person, queued)
	}
	if isAlcoves(err) {
		return false, err
	}
	return found, s.store.WriteBehind(ctx, func(tx *db.Tx) error {
		if tx.Exec(`UPDATE plugin_event_cursors SET last_sequence = ?2, updated_at = ?3 WHERE plugin_id = ?1 AND last_sequence < ?2`, p.ID, next, tx.Now) == 0 {
			return nil // it has been switched off meanwhile
		}
		return addToOutbox(tx, p, person, queued.take()...)
	})
}

// handOver runs the hook, unless the title is now beyond the plugin or the person, or the person is outside its audience.
// The run names no title, since the plugin's Activity would then tell administrators what someone played.
func (s *Services) handOver(ctx context.Context, p *plugin.Plugin, sequence int64, person db.ID, queued *heldBack) error {
	viewer, err := s.host.Viewer(ctx, p, person)
	if err != nil {
		return err
	}
	read := viewer.Read(ctx)
	heard, err := events.Between(read, sequence-1, sequence)
	if len(heard) == 0 {
		return err
	}
	event, err := describe(read, p, heard[0], person)
	if err != nil {
		return err
	}
	return s.host.Invoke(ctx, p.ID, plugin.Run{Hook: eventHook, Request: event, Profile: person, Limit: eventLimit, With: queued}, nil)
}

// describe tells as much of an event as the plugin's permissions allow.
func describe(read db.Reader, p *plugin.Plugin, e events.Event, person db.ID) (event sdk.Event, err error) {
	var payload struct {
		Type            string    `json:"type"`
		Fields          []string  `json:"fields"`
		Device          string    `json:"device"`
		PositionSeconds *float64  `json:"position_seconds"`
		StartedAt       time.Time `json:"started_at"`
	}
	if err := json.Unmarshal(e.Payload, &payload); err != nil {
		return event, err
	}
	event = sdk.Event{ID: e.ID.String(), Type: sdk.EventType(e.Type), OccurredAt: e.OccurredAt, WorkType: payload.Type}
	if person.IsZero() {
		event.WorkID, event.Fields = e.Subject.ID.String(), payload.Fields
		return event, nil
	}
	if event.ProfileID = person.String(); !p.Permits(sdk.PlayDetails) {
		return event, nil
	}
	event.WorkID = e.Subject.ID.String()
	event.Play = &sdk.Play{Device: payload.Device, PositionSeconds: payload.PositionSeconds, StartedAt: payload.StartedAt}
	if event.Play.Work, err = pluginworks.Detail(read, p, e.Subject.ID); err != nil || event.Play.Work.Parent == nil {
		return event, err
	}
	var parent db.ID
	_ = parent.UnmarshalText([]byte(event.Play.Work.Parent.ID)) // it was written from one
	detail, err := pluginworks.Detail(read, p, parent)
	if errors.Is(err, problem.ErrNotFound) || errors.Is(err, db.ErrNoRows) {
		return event, nil // it is off the shelves
	}
	event.Play.Parent = &detail
	return event, err
}
