package progress

import (
	"maps"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/events"
)

// Playing is what a player says that it is doing. Its zero value is a player with nothing on.
type Playing struct {
	Work db.ID
	// State is playing or paused. Any other is a player that has stopped.
	State, Device   string
	PositionSeconds *float64
}

const (
	playing = "playing"
	paused  = "paused"
)

func (p Playing) underWay() bool {
	return !p.Work.IsZero() && (p.State == playing || p.State == paused)
}

// AnnounceStep tells the event list of what started, paused or stopped between two reports from one player.
func AnnounceStep(tx *db.Tx, profile db.ID, was, now Playing) {
	tell := func(eventType string, p Playing) {
		announce(tx, eventType, profile, p.Work, map[string]any{"device": p.Device, "position_seconds": p.PositionSeconds})
	}
	switch {
	case !was.underWay():
	case was.Work != now.Work:
		tell("playback.stopped", was)
	case !now.underWay():
		tell("playback.stopped", now)
	case was.State == playing && now.State == paused:
		tell("playback.paused", now)
	}
	if now.State == playing && (was.State != playing || was.Work != now.Work) {
		tell("playback.started", now)
	}
}

// AnnounceListen tells the event list that enough of a song has been played to have listened to it. It is for once in a sitting.
func AnnounceListen(tx *db.Tx, profile, song db.ID, device string, began time.Time) {
	announce(tx, "playback.listened", profile, song, map[string]any{"device": device, "started_at": began.UTC()})
}

// announce adds a playback event to the list, for that person alone and whatever they have chosen to share it with.
func announce(tx *db.Tx, eventType string, profile, work db.ID, more map[string]any) {
	var workType, title, name string
	found, _ := tx.Query(`SELECT w.work_type, w.title, p.display_name FROM main.works w, main.profiles p WHERE w.id = ? AND p.id = ?`, work, profile).
		Find(&workType, &title, &name) // a failure sticks to tx
	if found {
		payload := map[string]any{"type": workType, "title": title, "profile_id": profile, "profile_name": name}
		maps.Copy(payload, more)
		events.Append(tx, eventType, events.Subject{Type: "work", ID: work}, events.Audience{ProfileID: profile}, payload)
	}
}
