package taste

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
)

const (
	// A history of more than longHistory rows takes a while to read, so mere playing has it read again only after playsWait.
	longHistory = 5000
	playsWait   = 15 * time.Minute
)

// learnedBy returns the Viewer's taste. It is learned when it is wanted, never when something is played: the store's
// triggers only count the changes. The stored one serves until the history, a title in it, the Viewer's sight or the day changes.
func learnedBy(ctx context.Context, viewer *access.Viewer, now time.Time) (*learned, error) {
	read, today := viewer.Read(ctx), now.UTC().Truncate(day)
	ages, _ := viewer.RatingAges()
	basis := strconv.FormatUint(xxh3.HashString(fmt.Sprint(today, viewer.LibraryIDs(), ages)), 36)
	l := &learned{}
	fresh, err := read.Query(`
		SELECT genre_weights, vibe_weights, era_weights, creator_weights, performer_weights, strand_weights, verdicts FROM user_taste_profiles t
		WHERE basis = ? AND (learned_revision = revision OR (learned_revision >= marked_revision AND history_rows > ? AND computed_at > ?))
			AND NOT EXISTS (
				SELECT 1 FROM json_each(t.learned_from) source CROSS JOIN main.works w ON w.id = unhex(source.key) WHERE w.updated_at <> source.value)`,
		basis, longHistory, now.Add(-playsWait)).Find(l.columns()...)
	if fresh || err != nil {
		return l, err
	}

	// This is read first, so that a change made while learning leaves the result marked as behind.
	var revision int
	if _, err := read.Query(`SELECT revision FROM main.user_taste_profiles WHERE profile_id = ?`, viewer.Profile.ID).Find(&revision); err != nil {
		return nil, err
	}
	if l, err = learn(read, today); err != nil {
		return nil, err
	}
	err = viewer.WriteFleeting(ctx, func(tx *db.Tx) error {
		tx.Exec(`
			INSERT INTO user_taste_profiles (genre_weights, vibe_weights, era_weights, creator_weights, performer_weights, strand_weights, verdicts,
				learned_from, history_rows, basis, computed_at, learned_revision, revision, marked_revision, profile_id)
			SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?12, 0, id FROM main.profiles WHERE id = ?13
			ON CONFLICT DO UPDATE SET (genre_weights, vibe_weights, era_weights, creator_weights, performer_weights, strand_weights, verdicts,
				learned_from, history_rows, basis, computed_at, learned_revision) = (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)`,
			append(l.columns(), db.JSON(l.sources), l.historyRows, basis, now, revision, viewer.Profile.ID)...)
		return nil
	})
	if db.IsFull(err) { // it can be learned again
		err = nil
	}
	return l, err
}

func (l *learned) columns() []any {
	return []any{db.JSON(&l.genres), db.JSON(&l.moods), db.JSON(&l.eras), db.JSON(&l.creators), db.JSON(&l.performers), db.JSON(&l.strands), db.JSON(&l.verdicts)}
}
