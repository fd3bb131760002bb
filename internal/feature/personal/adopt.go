package personal

import (
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
)

// AdoptPlays adds plays that another server counted. They are in no history, and no event tells of them.
func AdoptPlays(tx *db.Tx, profile, song db.ID, count int, last time.Time) {
	tx.Exec(`
		INSERT INTO music_play_stats VALUES (?1, ?2, ?3, ?4)
		ON CONFLICT DO UPDATE SET play_count = play_count + ?3, last_played_at = max(last_played_at, ?4)`, profile, song, count, last)
}

// AdoptMarks takes over a like, a rating or both. Whichever is zero stays as it is.
func AdoptMarks(tx *db.Tx, profile, work db.ID, liked time.Time, rating int) {
	tx.Exec(`
		INSERT INTO user_marks (profile_id, work_id, liked_at, rating) VALUES (?1, ?2, ?3, nullif(?4, 0))
		ON CONFLICT DO UPDATE SET liked_at = coalesce(liked_at, ?3), rating = coalesce(nullif(?4, 0), rating)`, profile, work, liked, rating)
}

// AdoptPersonMarks is AdoptMarks for an artist whom the profile has never marked.
func AdoptPersonMarks(tx *db.Tx, profile, person db.ID, liked time.Time, rating int) {
	tx.Exec(`INSERT OR IGNORE INTO person_marks VALUES (?, ?, ?, nullif(?, 0))`, profile, person, liked, rating)
}
