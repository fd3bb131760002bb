package personal

import (
	"cmp"
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// MarksChange changes the marks that it names.
type MarksChange struct {
	Listed *bool `json:"listed,omitempty" doc:"On My list."`
	Liked  *bool `json:"liked,omitempty"`
	Rating *int  `json:"rating,omitempty" minimum:"0" maximum:"5" doc:"Stars; 0 takes the rating away."`
}

func (p *Keeper) changeMarks(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body MarksChange
}) (marks shelf.Marks, err error) {
	var listed *entry
	err = call.WithUnmatched().Write(ctx, func(tx *db.Tx) error {
		work, err := shelf.Get(tx, in.ID)
		if err != nil {
			return err
		}
		marks = shelf.Marks{
			Listed: *cmp.Or(in.Body.Listed, &work.Marks.Listed),
			Liked:  *cmp.Or(in.Body.Liked, &work.Marks.Liked),
			Rating: *cmp.Or(in.Body.Rating, &work.Marks.Rating),
		}
		if marks == (shelf.Marks{}) {
			tx.Exec(`DELETE FROM user_marks WHERE profile_id = ? AND work_id = ?`, call.Profile.ID, work.ID)
			return nil
		}
		tx.Exec(`
			INSERT INTO user_marks VALUES (?1, ?2, iif(?3, ?6, NULL), iif(?4, ?6, NULL), nullif(?5, 0))
			ON CONFLICT DO UPDATE SET listed_at = iif(?3, coalesce(listed_at, ?6), NULL),
				liked_at = iif(?4, coalesce(liked_at, ?6), NULL), rating = nullif(?5, 0)`,
			call.Profile.ID, work.ID, marks.Listed, marks.Liked, marks.Rating, tx.Now)
		if marks.Listed && !work.Marks.Listed {
			listed, err = addEntry(tx, call, entry{kind: "my_list", work: work, started: tx.Now})
		}
		return err
	})
	if err == nil {
		p.keepCover(ctx, call, listed)
	}
	return marks, err
}
