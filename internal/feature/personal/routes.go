// Package personal is a person's own side of the library: their place in each
// title, My list, likes and ratings, what they have played, and their preferences.
package personal

import (
	"context"
	"log/slog"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/preferences"
	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Keeper records what people do.
type Keeper struct {
	pictures *artwork.Copies
	moved    Moved
	log      *slog.Logger
}

// Moved is called in the change that has moved a person's place in a book or an audiobook.
type Moved func(tx *db.Tx, profile, work db.ID, before, saved progress.Progress) error

// New returns a Keeper that takes the covers for people's history from pictures.
func New(pictures *artwork.Copies, moved Moved, log *slog.Logger) *Keeper {
	return &Keeper{pictures, moved, log}
}

// AddRoutes adds the routes for a person's own state.
func (p *Keeper) AddRoutes(r *access.Router) {
	op := access.SignedIn.Operation
	access.Route(r, op("GET /api/v1/works/{id}/progress", "get-progress", "Get your place in a title"), getProgress)
	access.Route(r, op("PUT /api/v1/works/{id}/progress", "put-progress", "Save your place in a title"), p.putProgress)
	access.Route(r, op("GET /api/v1/works/{id}/progress/history", "list-earlier-places", "List the places that you have jumped away from"), listEarlierPlaces)
	access.Route(r, op("GET /api/v1/works/{id}/reading-statistics", "get-reading-statistics", "Get how long you have read a title"), getReadingStatistics)
	access.Route(r, op("PATCH /api/v1/works/{id}/marks", "change-marks", "Put a title on My list, like or dislike it, or rate it"), p.changeMarks)
	access.Action(r, op("PATCH /api/v1/people/{id}/marks", "change-person-marks", "Like or rate a person"), func(ctx context.Context, call *access.Call, in *struct {
		access.ByID
		Body PersonMarks
	}) error {
		return MarkPerson(ctx, call, in.ID, in.Body)
	})
	access.Route(r, op("GET /api/v1/activity", "list-activity", "List what you have watched, listened to and read"), listActivity)
	access.Route(r, op("GET /api/v1/activity/summary", "summarise-activity", "Add up your last 30 days"), summariseActivity)
	access.Stream(r, op("GET /stream/activity/{id}/artwork", "stream-activity-artwork", "Get the cover that an entry was made with"), "image/jpeg", streamActivityArtwork)
	access.Route(r, access.Administrators.Operation("DELETE /api/v1/activity", "delete-activity", "Delete a person's history"), p.deleteActivity)
	access.Route(r, op("GET /api/v1/preferences", "get-preferences", "Get your preferences"), getPreferences)
	access.Route(r, op("PATCH /api/v1/preferences", "change-preferences", "Change your preferences"), changePreferences)
}

func getPreferences(ctx context.Context, call *access.Call, _ *struct{}) (preferences.Preferences, error) {
	return preferences.Get(call.Read(ctx))
}

func changePreferences(ctx context.Context, call *access.Call, in *struct{ Body preferences.PreferencesChange }) (saved preferences.Preferences, err error) {
	err = call.Write(ctx, func(tx *db.Tx) (err error) {
		preferences.Save(tx, call.Profile.ID, in.Body)
		saved, err = preferences.Get(tx)
		return err
	})
	return saved, err
}

// Merge hands everyone's marks, counts and history of one Work to another.
func Merge(tx *db.Tx, from, into db.ID) {
	tx.Exec(`
		INSERT INTO user_marks SELECT profile_id, ?2, listed_at, liked_at, rating, disliked_at FROM user_marks WHERE work_id = ?1
		ON CONFLICT DO UPDATE SET listed_at = coalesce(listed_at, excluded.listed_at),
			liked_at = coalesce(liked_at, excluded.liked_at), rating = coalesce(rating, excluded.rating),
			disliked_at = iif(coalesce(liked_at, excluded.liked_at) IS NULL, coalesce(disliked_at, excluded.disliked_at), NULL)`, from, into)
	tx.Exec(`
		INSERT INTO music_play_stats SELECT profile_id, ?2, play_count, last_played_at FROM music_play_stats WHERE work_id = ?1
		ON CONFLICT DO UPDATE SET play_count = play_count + excluded.play_count,
			last_played_at = max(last_played_at, excluded.last_played_at)`, from, into)
	tx.Exec(`
		INSERT INTO reader_statistics SELECT profile_id, ?2, total_seconds, session_count, last_opened_at FROM reader_statistics WHERE work_id = ?1
		ON CONFLICT DO UPDATE SET total_seconds = total_seconds + excluded.total_seconds,
			session_count = session_count + excluded.session_count, last_opened_at = max(last_opened_at, excluded.last_opened_at)`, from, into)
	for _, table := range []string{"user_marks", "music_play_stats", "reader_statistics"} {
		tx.Exec(`DELETE FROM `+table+` WHERE work_id = ?`, from)
	}
	tx.Exec(`UPDATE personal_activity SET work_id = ?2 WHERE work_id = ?1`, from, into)
}
