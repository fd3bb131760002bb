package companion

import (
	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// announce tells the event list of the step from a device's last heartbeat to this one.
func announce(tx *db.Tx, profile, device db.ID, beat Heartbeat) error {
	var was progress.Playing
	var live bool
	_, err := tx.Query(`SELECT client, playback_state, work_id, position_seconds, updated_at > ? FROM player_device_states WHERE device_id = ?`,
		tx.Now.Add(-liveFor), device).
		Find(&was.Device, &was.State, &was.Work, &was.PositionSeconds, &live)
	if !live && beat.State == playing {
		was = progress.Playing{} // it had gone without a word, and is starting afresh
	}
	now := progress.Playing{State: beat.State, Device: beat.Name, PositionSeconds: beat.PositionSeconds}
	if beat.WorkID != nil {
		now.Work = *beat.WorkID
	}
	progress.AnnounceStep(tx, profile, was, now)
	return err
}
