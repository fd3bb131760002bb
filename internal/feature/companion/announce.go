package companion

import (
	"cmp"

	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// announce tells the event list of the step from a device's last heartbeat to this one.
func announce(tx *db.Tx, profile, device db.ID, beat Heartbeat) error {
	var was Heartbeat
	var live bool
	_, err := tx.Query(`SELECT client, playback_state, work_id, position_seconds, updated_at > ? FROM player_device_states WHERE device_id = ?`,
		tx.Now.Add(-liveFor), device).
		Find(&was.Name, &was.State, &was.WorkID, &was.PositionSeconds, &live)
	if !live && beat.State == playing {
		was = Heartbeat{} // it had gone without a word, and is starting afresh
	}
	tell := func(eventType string, b Heartbeat) {
		progress.Announce(tx, eventType, profile, *b.WorkID, map[string]any{"device": cmp.Or(b.Name, was.Name), "position_seconds": b.PositionSeconds})
	}
	sameTitle := was.WorkID != nil && beat.WorkID != nil && *was.WorkID == *beat.WorkID
	switch {
	case was.WorkID == nil || (was.State != playing && was.State != paused):
	case !sameTitle:
		tell("playback.stopped", was)
	case beat.State != playing && beat.State != paused:
		tell("playback.stopped", beat)
	case was.State == playing && beat.State == paused:
		tell("playback.paused", beat)
	}
	if beat.State == playing && (was.State != playing || !sameTitle) {
		tell("playback.started", beat)
	}
	return err
}
