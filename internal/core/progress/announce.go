package progress

import (
	"maps"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/events"
)

// Announce adds a playback event to the list, for that person alone and whatever they have chosen to share it with.
func Announce(tx *db.Tx, eventType string, profile, work db.ID, more map[string]any) {
	var workType, title, name string
	found, _ := tx.Query(`SELECT w.work_type, w.title, p.display_name FROM main.works w, main.profiles p WHERE w.id = ? AND p.id = ?`, work, profile).
		Find(&workType, &title, &name) // a failure sticks to tx
	if found {
		payload := map[string]any{"type": workType, "title": title, "profile_id": profile, "profile_name": name}
		maps.Copy(payload, more)
		events.Append(tx, eventType, events.Subject{Type: "work", ID: work}, events.Audience{ProfileID: profile}, payload)
	}
}
