package companion

import (
	"cmp"
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// CompanionChoice is a device to follow, or else a title with at most one of a second, a chapter and a percentage.
type CompanionChoice struct { //nolint:revive // its name in the API
	PlayerID        *db.ID   `json:"player_id,omitempty" doc:"Choose it again each minute while someone is looking, and it reports often."`
	WorkID          *db.ID   `json:"work_id,omitempty" doc:"A film, episode, video, book, comic or audiobook."`
	PositionSeconds *float64 `json:"position_seconds,omitempty" minimum:"0" maximum:"100000000" doc:"Counted as a title's progress is."`
	ChapterIndex    *int     `json:"chapter_index,omitempty" minimum:"0" maximum:"100000" doc:"The last of the scene's chapters that has been read to its end."`
	Percent         *float64 `json:"percent,omitempty" minimum:"0" maximum:"100"`
}

// Companion is what one shows.
type Companion struct {
	Choice CompanionChoice `json:"choice" doc:"Empty until one is made."`
	Player *Player         `json:"player,omitempty" doc:"The device that it follows, while that is open."`
	Scene  *Scene          `json:"scene,omitempty"`
}

func (c Config) get(ctx context.Context, call *access.Call, in *access.ByID) (shown Companion, err error) {
	read, choice := call.Read(ctx), &shown.Choice
	_, err = read.Query(`
		SELECT followed_device_id, manual_work_id, manual_position_seconds, manual_chapter_index, manual_percent
		FROM companion_sessions WHERE companion_device_id = ?`, in.ID).
		Find(&choice.PlayerID, &choice.WorkID, &choice.PositionSeconds, &choice.ChapterIndex, &choice.Percent)
	switch {
	case err != nil:
	case choice.PlayerID != nil:
		found, err := players(read, choice.PlayerID)
		if err != nil || len(found) == 0 {
			return shown, err
		}
		if shown.Player = &found[0]; shown.Player.Work != nil {
			shown.Scene, err = c.sceneAt(read, *shown.Player.Work, point{PlayerPlace: shown.Player.PlayerPlace})
		}
		return shown, err
	case choice.WorkID != nil:
		var work shelf.Work
		if work, err = shelf.Get(read, *choice.WorkID); err == nil {
			shown.Scene, err = c.sceneAt(read, work, point{PlayerPlace{PositionSeconds: choice.PositionSeconds, Percent: choice.Percent}, choice.ChapterIndex})
		}
	}
	return shown, err
}

func given(present ...bool) (count int) {
	for _, is := range present {
		if is {
			count++
		}
	}
	return count
}

func (c Config) set(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id" doc:"The companion's own device."`
	Body CompanionChoice
}) error {
	choice, profile := in.Body, call.Profile.ID
	places := given(choice.PositionSeconds != nil, choice.ChapterIndex != nil, choice.Percent != nil)
	if given(choice.PlayerID != nil, choice.WorkID != nil) != 1 || places > given(choice.WorkID != nil) || in.ID.IsZero() {
		return problem.Invalid("Choose a device to follow, or else a title with at most one of a second, a chapter and a percentage.")
	}
	return call.WriteFleeting(ctx, func(tx *db.Tx) error {
		work, err := choice.title(tx, profile)
		if err != nil {
			return err
		}
		tx.Exec(`INSERT OR REPLACE INTO companion_sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			profile, in.ID, choice.PlayerID, choice.WorkID, choice.ChapterIndex, choice.PositionSeconds, choice.Percent, tx.Now)
		if prune(tx, profile, "companion_sessions", "companion_device_id"); work == nil {
			return nil
		}
		return c.RequestTitle(ctx, tx, work.ID)
	})
}

// title checks a choice and returns its title, if it has one. A device that was not being followed is told that it is.
func (choice CompanionChoice) title(tx *db.Tx, profile db.ID) (*shelf.Work, error) {
	if choice.PlayerID != nil {
		p, err := livePlayer(tx, *choice.PlayerID)
		followed, failure := isFollowed(tx, *choice.PlayerID)
		if err = cmp.Or(err, failure); err == nil && !followed {
			summon(tx, profile, p.ID)
		}
		return p.Work, err
	}
	work, err := shelf.Get(tx, *choice.WorkID)
	if err == nil && !tellsAStory(work.Type) {
		err = problem.Invalid("Choose a film, an episode, a video, a book, a comic or an audiobook.")
	}
	return &work, err
}

func stop(ctx context.Context, call *access.Call, in *access.ByID) error {
	return call.WriteFleeting(ctx, func(tx *db.Tx) error {
		tx.Exec(`DELETE FROM companion_sessions WHERE profile_id = ? AND companion_device_id = ?`, call.Profile.ID, in.ID)
		return nil
	})
}
