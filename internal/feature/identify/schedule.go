package identify

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/story"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/provider"
)

const (
	// workFor is how long one job runs before it looks for new titles again.
	workFor     = 2 * time.Minute
	enrolAtOnce = 500
	day         = 24 * time.Hour
)

// atOnce is the time at which a lookup that a person asked for is due: before any other.
func atOnce() time.Time { return time.Unix(0, 0) }

type lookUpJob struct{}

func (lookUpJob) Kind() string    { return "look_up_titles" }
func (lookUpJob) Lane() jobs.Lane { return jobs.Lookups }

// HandleJobs gives the queue the lookups' handlers.
func (i *Identifier) HandleJobs() {
	jobs.Handle(i.queue, func(ctx context.Context, _ lookUpJob) error { return i.Work(ctx) })
	i.queue.Every(day, lookUpJob{})
}

// Request has whatever is new or due looked up, if lookups are on.
func (i *Identifier) Request(ctx context.Context, tx *db.Tx) error {
	if settings, err := provider.LoadSettings(tx); err != nil || !settings.Enabled {
		return err
	}
	return i.queue.Enqueue(ctx, tx, lookUpJob{})
}

// Work looks up the titles and the people that are due, for a while, and arranges to carry on when there are more.
func (i *Identifier) Work(ctx context.Context) error {
	if lines, err := i.exchange.Open(ctx); len(lines) == 0 {
		return err
	}
	if err := i.enrol(ctx); err != nil {
		return err
	}
	w := &shift{Identifier: i}
	more, err := true, error(nil)
	for began := time.Now(); more && err == nil && time.Since(began) < workFor; {
		more, err = w.step(ctx)
	}
	if err = cmp.Or(err, w.arrange(ctx)); err != nil {
		return err
	}
	return i.store.WriteBehind(ctx, func(tx *db.Tx) error {
		if more {
			return i.Request(ctx, tx)
		}
		if err := judgeQuietFolders(tx); err != nil {
			return err
		}
		var next time.Time
		_, err := tx.Query(`SELECT next_retry_at`+waitingJobs+` ORDER BY next_retry_at`, atOnce()).Find(&next)
		if !w.peopleWait.IsZero() && (next.IsZero() || w.peopleWait.Before(next)) {
			next = w.peopleWait
		}
		if err != nil || next.IsZero() {
			return err
		}
		return i.queue.Schedule(ctx, tx, lookUpJob{}, next)
	})
}

// shift is one run of Work.
type shift struct {
	*Identifier
	// unarranged is set while there are lookups whose links and Universes have not been worked out.
	unarranged bool
	people     []db.ID
	// peopleWait is when to go on with people, after a provider has failed.
	peopleWait time.Time
}

// step looks up one title or, if none is due, one person. It reports whether there was either.
func (w *shift) step(ctx context.Context) (bool, error) {
	lines, err := w.exchange.Open(ctx)
	if len(lines) == 0 {
		return false, err
	}
	var work db.ID
	due, err := w.store.Read(ctx).Query(`SELECT work_id`+waitingJobs+` AND next_retry_at <= ?2 ORDER BY next_retry_at LIMIT 1`, atOnce(), time.Now()).Find(&work)
	switch {
	case err != nil:
		return false, err
	case due:
		w.unarranged, w.people = true, nil
		return true, w.lookUp(ctx, lines, work)
	}
	if err := w.arrange(ctx); err != nil {
		return false, err
	}
	return w.nextPerson(ctx, lines)
}

func (w *shift) arrange(ctx context.Context) error {
	if !w.unarranged {
		return nil
	}
	w.unarranged = false
	return w.store.WriteBehind(context.WithoutCancel(ctx), func(tx *db.Tx) error {
		return cmp.Or(story.Arrange(tx, w.catalog), w.learned(ctx, tx))
	})
}

// waitingJobs leaves out those of a paused folder, unless a person asked, at the time ?1.
const waitingJobs = ` FROM identity_jobs j WHERE next_retry_at IS NOT NULL AND (next_retry_at = ?1 OR NOT EXISTS (
	SELECT 1 FROM folder_first_checks WHERE source_id = j.folder_id AND state = 'paused'))`

// lookedUpLibraries takes the looked-up kinds as ?1. Nothing in the Vault is ever among them.
const lookedUpLibraries = `(
	SELECT id FROM main.libraries WHERE kind IN (SELECT value FROM json_each(?1)) AND id NOT IN (SELECT library_id FROM main.vault_libraries))`

func lookedUpKinds() any { return db.JSON(library.LookedUpKinds()) }

// enrol makes due the titles that are new, or have changed since they were looked up.
// A scan leaves no note of them, so that it costs nothing while lookups are off.
func (i *Identifier) enrol(ctx context.Context) error {
	works, err := db.Column[db.ID](i.store.Read(ctx).Query(`
		SELECT w.id FROM works w LEFT JOIN identity_jobs j ON j.work_id = w.id
		WHERE w.parent_id IS NULL AND +w.ready_at IS NOT NULL AND w.library_id IN `+lookedUpLibraries+`
			AND (j.work_id IS NULL OR (j.outcome IS NOT 'kept_as_is' AND j.attempts = 0 AND (j.next_retry_at IS NULL OR j.next_retry_at > ?2) AND (
				w.updated_at > j.last_tried_at OR `+partsSince("updated_at", "j.last_tried_at")+`)))`, lookedUpKinds(), time.Now()))
	for batch := range slices.Chunk(works, enrolAtOnce) {
		err = cmp.Or(err, i.store.WriteBehind(ctx, func(tx *db.Tx) error {
			for _, work := range batch {
				makeDue(tx, work, tx.Now)
			}
			tx.Exec(`
				INSERT OR IGNORE INTO folder_first_checks (source_id, state, started_at)
				SELECT folder_id, 'checking', ? FROM identity_jobs
				WHERE work_id IN (SELECT unhex(value) FROM json_each(?)) AND folder_id IS NOT NULL`, tx.Now, db.IDs(batch))
			return nil
		}))
	}
	return err
}

// partsSince is true of a Work, w, with a part whose column is later than a time.
func partsSince(column, time string) string {
	return `EXISTS (SELECT 1 FROM works part WHERE part.parent_id = w.id AND (part.` + column + ` > ` + time + `
		OR EXISTS (SELECT 1 FROM works inner_part WHERE inner_part.parent_id = part.id AND inner_part.` + column + ` > ` + time + `)))`
}

// makeDue has a top-level Work looked up from that time on.
func makeDue(tx *db.Tx, work db.ID, at time.Time) {
	tx.Exec(`
		INSERT INTO identity_jobs (work_id, next_retry_at, folder_id)
		SELECT id, ?2, (
			SELECT d.folder_id FROM editions e
			CROSS JOIN media_assets a ON a.edition_id = e.id CROSS JOIN library_directories d ON d.id = a.directory_id
			WHERE e.work_id IN (
				SELECT ?1 UNION ALL SELECT id FROM works WHERE parent_id = ?1
				UNION ALL SELECT inner_part.id FROM works part CROSS JOIN works inner_part ON inner_part.parent_id = part.id WHERE part.parent_id = ?1))
		FROM works WHERE id = ?1
		ON CONFLICT DO UPDATE SET next_retry_at = ?2, attempts = 0`, work, at)
}

// Merge gives the match that a person chose for one Work to another that takes its place, unless that has its own.
func Merge(tx *db.Tx, from, into db.ID) {
	tx.Exec(`
		UPDATE OR REPLACE identity_jobs SET work_id = ?2, next_retry_at = ?3, generation = generation + 1
		WHERE work_id = ?1 AND is_chosen AND (SELECT parent_id IS NULL FROM works WHERE id = ?2)
			AND NOT EXISTS (SELECT 1 FROM identity_jobs WHERE work_id = ?2 AND outcome IN ('matched', 'kept_as_is'))`, from, into, tx.Now)
}
