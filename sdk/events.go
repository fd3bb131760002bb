package sdk

import "time"

// EventType is something that a plugin may ask, in its manifest, to hear of.
type EventType string

// The types of event.
const (
	ItemAdded       EventType = "library.item_added"
	ItemUpdated     EventType = "library.item_updated"
	ItemRemoved     EventType = "library.item_removed"
	MetadataUpdated EventType = "metadata.updated"

	// PlaybackStarted is also for resuming.
	PlaybackStarted   EventType = "playback.started"
	PlaybackPaused    EventType = "playback.paused"
	PlaybackStopped   EventType = "playback.stopped"
	PlaybackCompleted EventType = "playback.completed"
	// PlaybackListened comes once in a sitting, when half of a song or four minutes of it have been played.
	PlaybackListened EventType = "playback.listened"
)

// Needs returns the permission to hear of it. It is empty for a type that does not exist.
func (t EventType) Needs() Permission {
	switch t {
	case ItemAdded, ItemUpdated, ItemRemoved, MetadataUpdated:
		return LibraryEvents
	case PlaybackStarted, PlaybackPaused, PlaybackStopped, PlaybackCompleted, PlaybackListened:
		return WatchActivity
	}
	return ""
}

// Event is something that has happened. Events come one at a time and in order. One that Alcove was stopped
// in the middle of comes again, with the same ID. None is ever about the Vault.
type Event struct {
	ID         string    `json:"id"`
	Type       EventType `json:"type"`
	OccurredAt time.Time `json:"occurred_at"`
	// WorkID is the title concerned. An album speaks for its tracks in the library's events. A playback event has it only with PlayDetails.
	WorkID string `json:"work_id,omitempty"`
	// WorkType is as in Work.
	WorkType string `json:"work_type"`
	// Fields names what changed, for MetadataUpdated.
	Fields []string `json:"fields,omitempty"`
	// ProfileID is who played. They have connected to the plugin, and the hook runs on their behalf.
	ProfileID string `json:"profile_id,omitempty"`
	// Play is given with a playback event to a plugin that has PlayDetails.
	Play *Play `json:"play,omitempty"`
}

// Play says what was played, and how.
type Play struct {
	Work WorkDetail `json:"work"`
	// Parent is its album or its season.
	Parent *WorkDetail `json:"parent,omitempty"`
	// Device is the name of the browser or the app, where that is known.
	Device string `json:"device,omitempty"`
	// PositionSeconds is where it started, was paused or stopped, if the player said.
	PositionSeconds *float64 `json:"position_seconds,omitempty"`
	// StartedAt is when the song began, for PlaybackListened. An app that was offline may tell of it days later.
	StartedAt time.Time `json:"started_at,omitzero"`
}
