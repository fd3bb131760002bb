package personal

import (
	"cmp"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
)

const (
	// playSeconds of a song count as a play, as does half of a shorter one.
	playSeconds = 30
	// listenSeconds of a song count as having listened to it, as does half of a shorter one. Scrobbling services ask for no less.
	listenSeconds = 240
	// sessionGap ends a music session, and a sitting that its player did not name.
	sessionGap = 30 * time.Minute

	// These judge the reports of a player that does not say how long it has played.
	fastestSpeed     = 3
	slackSeconds     = 2
	longestStep      = 60
	longestOnOnePage = 5 * time.Minute
)

// Sitting is one go at one title.
type Sitting struct {
	ID            db.ID   `json:"id" doc:"A UUID of the player's choosing, new each time that a title starts."`
	PlayedSeconds float64 `json:"played_seconds" minimum:"0" maximum:"604800" doc:"Spent playing or reading in this sitting so far, without pauses and seeks."`
	// Began is for an app that tells of a sitting afterwards, and says when it was.
	Began time.Time `json:"-"`
}

// recordSitting brings the history, play count and reading time up to date. work
// still has the place from before the report. It returns the entry, if it is a new one.
// Nothing is recorded of the Vault.
func recordSitting(tx *db.Tx, call *access.Call, work shelf.Work, now progress.Progress, report PlaceReport) (begun *entry, err error) {
	if work.InVault {
		return nil, nil
	}
	var sitting, id db.ID
	var before float64
	var started, began time.Time
	if report.Sitting != nil {
		sitting, began = report.Sitting.ID, report.Sitting.Began
	}
	at := report.At(tx.Now)
	found, err := tx.Query(`
		SELECT id, played_seconds, started_at FROM main.personal_activity
		WHERE work_id = ?1 AND profile_id = ?2 AND kind <> 'my_list' AND telemetry_session_id IS ?3
			AND (?3 IS NOT NULL OR (NOT finished AND ended_at > ?4))
		ORDER BY started_at DESC LIMIT 1`, work.ID, call.Profile.ID, sitting, at.Add(-sessionGap)).Find(&id, &before, &started)
	if err != nil {
		return nil, err
	}
	played := before + playedSince(work, report.Report, at)
	if !sitting.IsZero() {
		played = max(before, report.Sitting.PlayedSeconds) // so a report that is sent twice counts once
	}
	if !found {
		if played == 0 {
			return nil, nil
		}
		started = at.Add(-time.Duration(played * float64(time.Second)))
		if begun, err = addEntry(tx, call, entry{kind: string(work.Type.Area()), work: work, sitting: sitting, started: started}); err != nil {
			return nil, err
		}
		id = begun.id
	}
	tx.Exec(`
		UPDATE personal_activity SET played_seconds = ?2, ended_at = max(ended_at, ?3),
			progress_pct = max(coalesce(progress_pct, 0), ?4), finished = max(finished, ?5) WHERE id = ?1`,
		id, played, at, now.Percent, now.Finished)

	if needed := secondsForListen(work); work.Type == catalog.Track && before < needed && played >= needed {
		progress.AnnounceListen(tx, call.Profile.ID, work.ID, call.Player(), cmp.Or(began, started))
	}
	switch needed := secondsForPlay(work); {
	case work.Type == catalog.Track && before < needed && played >= needed:
		tx.Exec(`
			INSERT INTO music_play_stats VALUES (?1, ?2, 1, ?3)
			ON CONFLICT DO UPDATE SET play_count = play_count + 1, last_played_at = max(last_played_at, ?3)`, call.Profile.ID, work.ID, at)
	case work.Type.Area() == household.Read:
		tx.Exec(`
			INSERT INTO reader_statistics VALUES (?1, ?2, ?3, 1, ?5)
			ON CONFLICT DO UPDATE SET total_seconds = total_seconds + ?3, session_count = session_count + ?4,
				last_opened_at = max(last_opened_at, ?5)`, call.Profile.ID, work.ID, played-before, !found, at)
	}
	return begun, nil
}

// secondsForPlay gives a song of exactly playSeconds, whose every moment no player reports, the shorter rule.
func secondsForPlay(track shelf.Work) float64 {
	if track.DurationSeconds != nil && *track.DurationSeconds < playSeconds+1 {
		return *track.DurationSeconds / 2
	}
	return playSeconds
}

func secondsForListen(track shelf.Work) float64 {
	if track.DurationSeconds == nil || *track.DurationSeconds <= 0 {
		return playSeconds
	}
	return min(*track.DurationSeconds/2, listenSeconds)
}

// playedSince credits a step from the last report only if playing, and not a seek, explains it.
func playedSince(work shelf.Work, report progress.Report, at time.Time) float64 {
	last := work.Progress
	if last == nil {
		return 0
	}
	elapsed := max(at.Sub(*last.UpdatedAt), 0)
	if work.Type.Area() == household.Read {
		if elapsed > longestOnOnePage {
			return 0
		}
		return elapsed.Seconds()
	}
	if report.PositionSeconds == nil || last.PositionSeconds == nil {
		return 0
	}
	speed, step := 1.0, *report.PositionSeconds-*last.PositionSeconds
	if work.Type != catalog.Track {
		speed = fastestSpeed
	}
	if step <= 0 || step > longestStep || step > elapsed.Seconds()*speed+slackSeconds {
		return 0
	}
	return min(step, elapsed.Seconds())
}
