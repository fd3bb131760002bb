package universe

import (
	"cmp"
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/story"
	"github.com/alcove-library/alcove/internal/platform/db"
)

const finishedFrom = 99.5

// disclosure is how much of an entity a profile is told. More is greater.
type disclosure int

const (
	hidden disclosure = iota
	nameOnly
	shown
)

// reach is how far a profile has got in one title.
type reach struct {
	percent  float64
	finished bool
	// season and episode are the furthest that it has begun, or zero.
	season, episode int
}

// reaches returns the caller's reach in each of some top-level Works that it sees.
func reaches(read db.Reader, works []db.ID) (map[db.ID]reach, error) {
	all := map[db.ID]reach{}
	return all, read.Query(`
		SELECT w.id, s.percent, CASE WHEN w.work_type <> 'show' THEN s.finished OR s.percent >= ?2 ELSE (
				SELECT min(coalesce(seen.finished OR seen.percent >= ?2, false))
				FROM works season CROSS JOIN works episode ON episode.parent_id = season.id LEFT JOIN user_states seen ON seen.work_id = episode.id
				WHERE season.parent_id = w.id AND season.position IS NOT 0) END,
			(SELECT json_array(CAST(season.position AS INTEGER), CAST(episode.position AS INTEGER))
				FROM works season CROSS JOIN works episode ON episode.parent_id = season.id CROSS JOIN user_states seen ON seen.work_id = episode.id
				WHERE season.parent_id = w.id AND (seen.finished OR seen.percent > 0) ORDER BY season.position DESC, episode.position DESC)
		FROM json_each(?1) wanted CROSS JOIN works w ON w.id = unhex(wanted.value) LEFT JOIN user_states s ON s.work_id = w.id`,
		db.IDs(works), finishedFrom).Each(func(row db.Row) error {
		var id db.ID
		var r reach
		err := row.Scan(&id, &r.percent, &r.finished, db.JSON(&[]any{&r.season, &r.episode}))
		all[id] = r
		return err
	})
}

// Finished says which of some top-level Works the reader's profile has finished.
func Finished(read db.Reader, works []db.ID) (map[db.ID]bool, error) {
	all, err := reaches(read, works)
	finished := map[db.ID]bool{}
	for work, r := range all {
		finished[work] = r.finished
	}
	return finished, err
}

// disclose decides one appearance, in a title that is no spoiler for another.
func (r reach) disclose(a story.Appearance, kind story.Kind) disclosure {
	var reached, atTheStart bool
	switch {
	// A show is decided by its episode even when all that is owned has been seen, since the rest may come later.
	case a.Season != nil && a.Episode != nil:
		reached = cmp.Or(cmp.Compare(r.season, *a.Season), cmp.Compare(r.episode, *a.Episode)) >= 0 && (*a.Season > 0 || r.finished)
		atTheStart = *a.Season == 1 && *a.Episode <= 1
	case r.finished:
		reached = true
	case a.Percent != nil:
		reached, atTheStart = r.percent > 0 && r.percent >= *a.Percent, *a.Percent == 0
	default:
		atTheStart = !a.Supplemental
	}
	switch {
	case reached:
		return shown
	case atTheStart && kind != story.Event: // an event's name says what happens
		return nameOnly
	default:
		return hidden
	}
}

// SpoilerBoundary is how much of a Universe one profile is shown.
type SpoilerBoundary struct {
	Boundary story.Boundary `json:"boundary" enum:"up_to_progress,everything"`
}

func getBoundary(ctx context.Context, call *access.Call, _ *struct{}) (b SpoilerBoundary, err error) {
	b.Boundary, err = story.BoundaryOf(call.Read(ctx))
	return b, err
}

func setBoundary(ctx context.Context, call *access.Call, in *struct{ Body SpoilerBoundary }) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		story.SetBoundary(tx, call.Profile.ID, in.Body.Boundary)
		return nil
	})
}
