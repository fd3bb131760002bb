package personal

import (
	"cmp"
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// MarksChange changes the marks that it names.
type MarksChange struct {
	Listed   *bool `json:"listed,omitempty" doc:"On My list."`
	Liked    *bool `json:"liked,omitempty"`
	Disliked *bool `json:"disliked,omitempty" doc:"Not for me. It and a like each take the other away."`
	Rating   *int  `json:"rating,omitempty" minimum:"0" maximum:"5" doc:"Stars; 0 takes the rating away."`
}

func (p *Keeper) changeMarks(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body MarksChange
}) (shelf.Marks, error) {
	return p.Mark(ctx, call, in.ID, in.Body)
}

// Mark changes the caller's marks of a title.
func (p *Keeper) Mark(ctx context.Context, call *access.Call, id db.ID, change MarksChange) (marks shelf.Marks, err error) {
	liking, disliking := change.Liked != nil && *change.Liked, change.Disliked != nil && *change.Disliked
	if liking && disliking {
		return marks, problem.Invalid("A title is either liked or not for you. Give one of liked and disliked.")
	}
	var listed *entry
	err = call.WithUnmatched().Write(ctx, func(tx *db.Tx) error {
		work, err := shelf.Get(tx, id)
		if err != nil {
			return err
		}
		marks = shelf.Marks{
			Listed:   *cmp.Or(change.Listed, &work.Marks.Listed),
			Liked:    *cmp.Or(change.Liked, &work.Marks.Liked) && !disliking,
			Disliked: *cmp.Or(change.Disliked, &work.Marks.Disliked) && !liking,
			Rating:   *cmp.Or(change.Rating, &work.Marks.Rating),
		}
		if marks == (shelf.Marks{}) {
			tx.Exec(`DELETE FROM user_marks WHERE profile_id = ? AND work_id = ?`, call.Profile.ID, work.ID)
			return nil
		}
		tx.Exec(`
			INSERT INTO user_marks VALUES (?1, ?2, iif(?3, ?6, NULL), iif(?4, ?6, NULL), nullif(?5, 0), iif(?7, ?6, NULL))
			ON CONFLICT DO UPDATE SET listed_at = iif(?3, coalesce(listed_at, ?6), NULL),
				liked_at = iif(?4, coalesce(liked_at, ?6), NULL), rating = nullif(?5, 0), disliked_at = iif(?7, coalesce(disliked_at, ?6), NULL)`,
			call.Profile.ID, work.ID, marks.Listed, marks.Liked, marks.Rating, tx.Now, marks.Disliked)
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

// PersonMarks is what one person thinks of an artist, an author or an actor.
type PersonMarks struct {
	Liked  *bool `json:"liked,omitempty"`
	Rating *int  `json:"rating,omitempty" minimum:"0" maximum:"5" doc:"Stars; 0 takes the rating away."`
}

// MarkPerson changes the marks that it is given.
func MarkPerson(ctx context.Context, call *access.Call, person db.ID, change PersonMarks) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		if err := tx.Query(`SELECT id FROM persons WHERE id = ?`, person).Scan(&person); err != nil {
			return err
		}
		tx.Exec(`
			INSERT INTO person_marks VALUES (?1, ?2, iif(?3, ?5, NULL), nullif(?4, 0))
			ON CONFLICT DO UPDATE SET liked_at = iif(coalesce(?3, liked_at IS NOT NULL), coalesce(liked_at, ?5), NULL), rating = nullif(coalesce(?4, rating), 0)`,
			call.Profile.ID, person, change.Liked, change.Rating, tx.Now)
		return nil
	})
}

// MergePeople hands everyone's marks of one person to another.
func MergePeople(tx *db.Tx, from, into db.ID) {
	tx.Exec(`
		INSERT INTO person_marks SELECT profile_id, ?2, liked_at, rating FROM main.person_marks WHERE person_id = ?1
		ON CONFLICT DO UPDATE SET liked_at = coalesce(liked_at, excluded.liked_at), rating = coalesce(rating, excluded.rating)`, from, into)
}
