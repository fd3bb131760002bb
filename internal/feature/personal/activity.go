package personal

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/backup"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/events"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// worthListing leaves out a title that was only skipped through.
const worthListing = `(a.kind = 'my_list' OR a.played_seconds >= 5 OR a.finished)`

// Activity is one sitting, or one addition to My list, with the title as it was then.
type Activity struct {
	ID             db.ID        `json:"id"`
	Kind           string       `json:"kind" enum:"watch,listen,read,my_list"`
	StartedAt      time.Time    `json:"started_at"`
	EndedAt        time.Time    `json:"ended_at"`
	PlayedSeconds  float64      `json:"played_seconds"`
	Percent        *float64     `json:"percent" doc:"The furthest point reached."`
	Finished       bool         `json:"finished"`
	Device         string       `json:"device"`
	MusicSessionID *db.ID       `json:"music_session_id" nullable:"true" doc:"Shared by songs less than 30 minutes apart with nothing else between."`
	WorkID         *db.ID       `json:"work_id" nullable:"true" doc:"Null once the title has left the library."`
	Type           catalog.Type `json:"type"`
	Title          string       `json:"title" doc:"For an episode, its show's."`
	Subtitle       *string      `json:"subtitle" doc:"The episode, author or artist."`
	ParentTitle    *string      `json:"parent_title" doc:"A song's album."`
	Year           *int         `json:"year"`
	HasArtwork     bool         `json:"has_artwork"`
}

func listActivity(ctx context.Context, call *access.Call, in *struct {
	Kind string `query:"kind" enum:"watch,listen,read,my_list"`
	httpx.Paging
}) (page httpx.Page[Activity], err error) {
	var after Activity
	if _, err := in.After(&[]any{&after.StartedAt, &after.ID}); err != nil {
		return page, err
	}
	entries, err := db.Collect(call.WithUnmatched().Read(ctx).Query(`
		SELECT a.id, a.kind, a.started_at, a.ended_at, a.played_seconds, a.progress_pct, a.finished, a.device_name, a.music_session_id,
			(SELECT id FROM works WHERE id = a.work_id), a.work_type, a.title, a.subtitle, a.parent_title, a.year, a.artwork_key IS NOT NULL
		FROM personal_activity a
		WHERE (a.started_at, a.id) < (coalesce(?1, 'now'), coalesce(?2, x'')) AND ?3 IN ('', a.kind) AND `+worthListing+`
		ORDER BY a.started_at DESC, a.id DESC LIMIT CAST(?4 AS INTEGER)`, after.StartedAt, after.ID, in.Kind, in.Limit+1),
		func(a *Activity) []any {
			return []any{
				&a.ID, &a.Kind, &a.StartedAt, &a.EndedAt, &a.PlayedSeconds, &a.Percent, &a.Finished, &a.Device, &a.MusicSessionID,
				&a.WorkID, &a.Type, &a.Title, &a.Subtitle, &a.ParentTitle, &a.Year, &a.HasArtwork,
			}
		})
	return httpx.NewPage(in.Paging, entries, func(a Activity) any { return []any{a.StartedAt, a.ID} }), err
}

// ActivitySummary adds up the last 30 days.
type ActivitySummary struct {
	Watch  ActivityTotal `json:"watch"`
	Listen ActivityTotal `json:"listen"`
	Read   ActivityTotal `json:"read"`
}

// ActivityTotal is the time given to one area.
type ActivityTotal struct {
	Seconds  float64 `json:"seconds"`
	Finished int     `json:"finished" doc:"How many different titles were finished."`
	Days     int     `json:"days" doc:"On how many days, in UTC."`
}

func summariseActivity(ctx context.Context, call *access.Call, _ *struct{}) (s ActivitySummary, err error) {
	totals := map[string]*ActivityTotal{"watch": &s.Watch, "listen": &s.Listen, "read": &s.Read}
	err = call.WithUnmatched().Read(ctx).Query(`
		SELECT kind, sum(played_seconds), count(DISTINCT iif(finished, work_id, NULL)), count(DISTINCT substr(started_at, 1, 10))
		FROM personal_activity a WHERE started_at > ? AND kind <> 'my_list' AND `+worthListing+` GROUP BY kind`,
		time.Now().AddDate(0, 0, -30)).Each(func(row db.Row) error {
		var kind string
		var total ActivityTotal
		if err := row.Scan(&kind, &total.Seconds, &total.Finished, &total.Days); err != nil {
			return err
		}
		*totals[kind] = total
		return nil
	})
	return s, err
}

func streamActivityArtwork(ctx context.Context, call *access.Call, in *access.ByID) error {
	var key string
	var picture []byte
	err := call.WithUnmatched().Read(ctx).Query(`
		SELECT p.key, p.image FROM personal_activity a CROSS JOIN main.personal_activity_artwork p ON p.key = a.artwork_key
		WHERE a.id = ?`, in.ID).Scan(&key, &picture)
	if err != nil {
		return err
	}
	header := call.Response.Header()
	httpx.Inert(header)
	header.Set("Content-Type", "image/jpeg")
	header.Set("ETag", `"`+key+`"`)
	header.Set("Cache-Control", "private, no-cache")
	http.ServeContent(call.Response, call.Request, "", time.Time{}, bytes.NewReader(picture))
	return nil
}

// ActivityDeleted says how much history went.
type ActivityDeleted struct {
	Count int `json:"count" doc:"Entries that the caller could see; 0 for another person's."`
}

func (p *Keeper) deleteActivity(ctx context.Context, call *access.Call, in *struct {
	Profile db.ID     `query:"profile" doc:"Your own, when absent."`
	Before  time.Time `query:"before" required:"true" doc:"Entries that began before this time go. Places, marks and play counts stay."`
}) (deleted ActivityDeleted, err error) {
	profile := cmp.Or(in.Profile, call.Profile.ID)
	err = call.WithUnmatched().Write(ctx, func(tx *db.Tx) error {
		err := tx.Query(`
			SELECT (SELECT count(*) FROM personal_activity a WHERE profile_id = ?1 AND started_at < ?2 AND `+worthListing+`)
			FROM profiles WHERE id = ?1`, profile, in.Before).Scan(&deleted.Count)
		tx.Exec(`DELETE FROM personal_activity WHERE profile_id = ? AND started_at < ?`, profile, in.Before)
		backup.ForgetHistory(tx, profile, in.Before)
		tx.Exec(`DELETE FROM personal_activity_artwork WHERE NOT EXISTS (SELECT 1 FROM main.personal_activity WHERE artwork_key = key)`)
		events.Append(tx, "activity.deleted", events.Subject{Type: "profile", ID: profile}, events.Audience{ProfileID: profile},
			map[string]any{"before": in.Before, "by_profile_id": call.Profile.ID})
		return err
	})
	if err == nil {
		p.log.Info("history was deleted", "profile", profile, "before", in.Before, "by", call.Profile.ID)
	}
	return deleted, err
}
