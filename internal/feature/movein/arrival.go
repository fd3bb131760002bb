package movein

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// changesAtOnce keeps a server that runs meanwhile from waiting long.
const changesAtOnce = 100

var errDryRun = errors.New("a dry run keeps nothing")

// arrival stores a move. Each change notes what it took in the same transaction, and none depends on another, so
// a dry run is the same work rolled back.
type arrival struct {
	*Mover
	*move
	server string
	dryRun bool
}

func (a *arrival) store(ctx context.Context) error {
	var changes []func(*db.Tx) error
	for _, id := range slices.SortedFunc(maps.Keys(a.titles), db.ID.Compare) {
		changes = append(changes, func(tx *db.Tx) error { return a.storeTitle(tx, id, a.titles[id]) })
	}
	for id, h := range a.artists {
		changes = append(changes, func(tx *db.Tx) error { return a.storeArtist(tx, id, h) })
	}
	for _, list := range a.playlists {
		changes = append(changes, func(tx *db.Tx) error { return a.storePlaylist(tx, list) })
	}
	for batch := range slices.Chunk(changes, changesAtOnce) {
		err := a.viewer.Write(ctx, func(tx *db.Tx) error {
			for _, change := range batch {
				if err := cmp.Or(change(tx), tx.Err()); err != nil {
					return err
				}
			}
			if a.dryRun {
				return errDryRun
			}
			return nil
		})
		if err != nil && !errors.Is(err, errDryRun) {
			return err
		}
	}
	return nil
}

// taken is a row of moved_in_titles.
type taken struct {
	plays, rating int
	liked         bool
	placedAt      time.Time
}

func (a *arrival) storeTitle(tx *db.Tx, work db.ID, h *holding) error {
	var before taken
	var liked, disliked bool
	var rating int
	found, err := tx.Query(`
		SELECT t.play_count, t.rating, t.liked, t.placed_at, m.liked_at IS NOT NULL, m.disliked_at IS NOT NULL, m.rating FROM works w
		LEFT JOIN moved_in_titles t ON t.profile_id = ?1 AND t.work_id = w.id AND t.server = ?3
		LEFT JOIN main.user_marks m ON m.profile_id = ?1 AND m.work_id = w.id WHERE w.id = ?2`, a.profile, work, a.server).
		Find(&before.plays, &before.rating, &before.liked, &before.placedAt, &liked, &disliked, &rating)
	if !found { // it has gone since the plan was made
		return err
	}
	now, added := before, &a.report.Added
	if h.plays > before.plays {
		a.Plays(tx, a.profile, work, h.plays-before.plays, h.playedAt)
		now.plays, added.Plays = h.plays, added.Plays+h.plays-before.plays
	}
	if !h.likedAt.IsZero() {
		if now.liked = true; disliked || !liked && before.liked {
			a.report.Kept++
		} else if !liked {
			a.Marks(tx, a.profile, work, h.likedAt, 0)
			added.Likes++
		}
	}
	if h.rating > 0 {
		if now.rating = h.rating; rating != h.rating && rating != before.rating {
			a.report.Kept++
		} else if rating != h.rating {
			a.Marks(tx, a.profile, work, time.Time{}, h.rating)
			added.Ratings++
		}
	}
	if h.place != nil {
		now.placedAt, err = a.storePlace(tx, work, h, before.placedAt)
	}
	if now != before {
		tx.Exec(`INSERT OR REPLACE INTO moved_in_titles VALUES (?, ?, ?, ?, ?, ?, ?)`, a.profile, work, a.server, now.plays, now.liked, now.rating, now.placedAt)
	}
	return err
}

// storePlace is given the time of the place that was last taken, and returns that of the one that now is.
func (a *arrival) storePlace(tx *db.Tx, work db.ID, h *holding, last time.Time) (time.Time, error) {
	at, undated := *h.place.UpdatedAt, h.undated
	if at.IsZero() {
		at, undated = tx.Now, true
	}
	if !last.IsZero() && (undated || !at.After(last)) {
		return last, nil
	}
	ours, err := progress.Get(tx, work)
	if err != nil {
		return last, err
	}
	if ours.UpdatedAt != nil && (undated || !at.After(*ours.UpdatedAt)) {
		a.report.Kept++
		return at, nil
	}
	theirs := *h.place
	if theirs.UpdatedAt = &at; at.After(tx.Now) { // or nothing done here could follow it
		theirs.UpdatedAt = &tx.Now
	}
	a.report.Added.Places++
	return at, progress.Adopt(tx, a.profile, work, theirs)
}

// storeArtist needs no record of its own, as a row of person_marks stays when its marks are taken away.
func (a *arrival) storeArtist(tx *db.Tx, person db.ID, h *holding) error {
	var liked bool
	var rating int
	marked, err := tx.Query(`SELECT liked_at IS NOT NULL, rating FROM person_marks WHERE person_id = ?`, person).Find(&liked, &rating)
	count := func(differs bool, added *int) {
		if differs && marked {
			a.report.Kept++
		} else if differs {
			*added++
		}
	}
	count(!h.likedAt.IsZero() && !liked, &a.report.Added.Likes)
	count(h.rating > 0 && h.rating != rating, &a.report.Added.Ratings)
	a.PersonMarks(tx, a.profile, person, h.likedAt, h.rating)
	return err
}

func (a *arrival) storePlaylist(tx *db.Tx, list plannedList) error {
	var id db.ID
	var untouched bool
	known, err := tx.Query(`
		SELECT c.id, c.updated_at = p.saved_at FROM moved_in_playlists p LEFT JOIN main.collections c ON c.id = p.collection_id
		WHERE p.profile_id = ? AND p.server = ? AND p.playlist_key = ?`, a.profile, a.server, list.key).Find(&id, &untouched)
	if err != nil {
		return err
	} else if known && !untouched {
		a.report.Kept++
		return nil
	}
	id, changed, err := a.Playlist(tx, a.profile, id, list.title, list.comment, list.songs, list.unresolved)
	if _, refused := errors.AsType[*problem.Problem](err); refused {
		a.report.Unmatched = append(a.report.Unmatched, Unmatched{Type: "playlist", Title: list.title, Reason: TooLong})
		return nil
	}
	if changed {
		a.report.Added.Playlists++
		tx.Exec(`INSERT OR REPLACE INTO moved_in_playlists VALUES (?, ?, ?, ?, ?)`, a.profile, a.server, list.key, id, tx.Now)
	}
	return err
}

// Merge hands the record of what was taken for one Work to another, so that the next import does not count its plays again.
func Merge(tx *db.Tx, from, into db.ID) {
	tx.Exec(`
		INSERT INTO moved_in_titles SELECT profile_id, ?2, server, play_count, liked, rating, placed_at FROM moved_in_titles WHERE work_id = ?1
		ON CONFLICT DO UPDATE SET play_count = play_count + excluded.play_count, liked = max(liked, excluded.liked), rating = max(rating, excluded.rating),
			placed_at = coalesce(max(placed_at, excluded.placed_at), placed_at, excluded.placed_at)`, from, into)
	tx.Exec(`DELETE FROM moved_in_titles WHERE work_id = ?`, from)
}
