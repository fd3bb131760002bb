// Package textindex keeps what is said in films and episodes, to be searched, and
// where their subtitles and the text of books name the cast. Nothing of the Vault is read.
package textindex

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

const (
	// turn is how long a sweep keeps the lane before it lets in a title that someone is waiting for.
	turn       = 2 * time.Second
	dueAtOnce  = 50
	mostTries  = 5
	firstRetry = 10 * time.Minute
	// restWhilePlaying is how many times as long as it worked the sweep rests while anyone plays anything. Otherwise it is once.
	restWhilePlaying = 9
	lookAgainAfter   = 250 * time.Millisecond
)

// Indexer does the work, in the background.
type Indexer struct {
	store *db.Store
	queue *jobs.Queue
	log   *slog.Logger
}

// New returns an Indexer, whose jobs are given to the queue.
func New(store *db.Store, queue *jobs.Queue, log *slog.Logger) *Indexer {
	ix := &Indexer{store, queue, log}
	jobs.Handle(queue, ix.sweep)
	jobs.Handle(queue, func(ctx context.Context, job titleJob) error { return ix.indexTitle(ctx, job.Work) })
	return ix
}

// SweepJob reads the subtitles that are due, and then makes the tags that are.
type SweepJob struct {
	// Tagging is true of the second stage. After is the last file, or in that stage the last title, that was seen to.
	Tagging bool   `json:"tagging,omitempty"`
	After   *db.ID `json:"after,omitempty"`
}

// Kind names the job.
func (SweepJob) Kind() string { return "index_texts" }

// Lane is its own, so that it holds up nothing else.
func (SweepJob) Lane() jobs.Lane { return jobs.Subtitles }

// titleJob does one title out of turn, and without resting.
type titleJob struct {
	Work db.ID `json:"work"`
}

func (titleJob) Kind() string    { return "index_title_text" }
func (titleJob) Lane() jobs.Lane { return jobs.Subtitles }

// Request queues a sweep, for when files or a Universe may have changed.
func (ix *Indexer) Request(ctx context.Context, tx *db.Tx) error {
	return ix.queue.Enqueue(ctx, tx, SweepJob{})
}

// RequestTitle puts a film, an episode or a book ahead of the sweep.
func (ix *Indexer) RequestTitle(ctx context.Context, tx *db.Tx, work db.ID) error {
	return ix.queue.Enqueue(ctx, tx, titleJob{work})
}

// IndexAll does all that is due, without resting.
func (ix *Indexer) IndexAll(ctx context.Context) (err error) {
	for job, more := (SweepJob{}), true; more && err == nil; {
		more, err = ix.advance(ctx, &job, func() {})
	}
	return err
}

func (ix *Indexer) sweep(ctx context.Context, job SweepJob) error {
	ix.waitForScans(ctx)
	more, err := ix.advance(ctx, &job, ix.pacer(ctx))
	if err != nil || !more {
		return err
	}
	return ix.store.WriteBehind(ctx, func(tx *db.Tx) error {
		// A new sweep goes over all that this one has left, and two would only take turns.
		superseded, err := tx.Query(`SELECT 1 FROM river_job WHERE state = 'available' AND kind = ? AND json(args) = '{}'`, job.Kind()).Exists()
		if err != nil || superseded {
			return err
		}
		return ix.queue.Enqueue(ctx, tx, job)
	})
}

// advance works for one turn, calling rest after each piece, and reports whether more may be due.
func (ix *Indexer) advance(ctx context.Context, job *SweepJob, rest func()) (more bool, err error) {
	for began := time.Now(); time.Since(began) < turn; {
		query, work := dueFiles+` AND a.id > coalesce(?2, x'') ORDER BY a.id LIMIT ?3`, ix.indexFile
		if job.Tagging {
			query, work = titlesWithNames, ix.tagTitle
		}
		due, err := db.Column[db.ID](ix.store.Read(ctx).Query(query, time.Now(), job.After, dueAtOnce))
		if err != nil || (len(due) == 0 && job.Tagging) {
			return false, err
		}
		if len(due) == 0 {
			*job = SweepJob{Tagging: true}
		}
		for _, id := range due {
			if err := errors.Join(work(ctx, id, rest), ctx.Err()); err != nil {
				return false, err
			}
			if job.After = &id; time.Since(began) >= turn {
				break
			}
		}
	}
	return true, nil
}

// titlesWithNames selects the top-level Works that may have a cast. It takes the same arguments as the files' query.
const titlesWithNames = `
	SELECT id FROM (
		SELECT work_id AS id FROM work_stories
		UNION SELECT unhex(substr(work_qid, 7)) FROM fictional_entity_work_links WHERE source_provider = 'person'
		UNION SELECT i.work_id FROM collections c CROSS JOIN collection_items i ON i.collection_id = c.id WHERE c.collection_type = 'Universe')
	WHERE ?1 IS NOT NULL AND id > coalesce(?2, x'') ORDER BY id LIMIT ?3`

func (ix *Indexer) indexTitle(ctx context.Context, work db.ID) error {
	read := ix.store.Read(ctx)
	due, err := db.Column[db.ID](read.Query(dueFiles+` AND a.id IN (SELECT asset_id FROM work_owned_assets WHERE work_id = ?2)`, time.Now(), work))
	for _, file := range due {
		err = errors.Join(err, ix.indexFile(ctx, file, func() {}))
	}
	found, failure := read.Query(`SELECT `+topOfWork+` FROM works w WHERE w.id = ?`, work).Find(&work)
	if err = errors.Join(err, failure); err != nil || !found {
		return err
	}
	return ix.tagTitle(ctx, work, func() {})
}

// topOfWork is the show of an episode w, or else w itself.
const topOfWork = `coalesce((SELECT coalesce(p.parent_id, p.id) FROM works p WHERE p.id = w.parent_id), w.id)`

// pacer returns what the sweep calls between pieces of work, to leave the disk and the processor to others.
func (ix *Indexer) pacer(ctx context.Context) func() {
	resumed := time.Now()
	return func() {
		worked := time.Since(resumed)
		if worked < 20*time.Millisecond {
			return
		}
		// If the store cannot say, the work that follows will fail with the reason.
		if waiting, _ := ix.store.Read(ctx).Query(`SELECT 1 FROM river_job WHERE state = 'available' AND kind = ?`, titleJob{}.Kind()).Exists(); !waiting {
			if playing, _ := ix.store.Read(ctx).Query(`SELECT 1 FROM player_device_states WHERE playback_state = 'playing' AND updated_at > ?`,
				time.Now().Add(-time.Minute)).Exists(); playing {
				worked *= restWhilePlaying
			}
			sleep(ctx, min(worked, 5*time.Second))
			ix.waitForScans(ctx)
		}
		resumed = time.Now()
	}
}

// waitForScans also ends when someone is waiting for a title.
func (ix *Indexer) waitForScans(ctx context.Context) {
	for ctx.Err() == nil {
		var wait bool
		err := ix.store.Read(ctx).Query(`
			SELECT max(queue = ?) AND NOT max(kind = ?) FROM river_job WHERE state IN ('available', 'running')`,
			jobs.Scanning, titleJob{}.Kind()).Scan(&wait)
		if err != nil || !wait {
			return
		}
		sleep(ctx, lookAgainAfter)
	}
}

func sleep(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}

// outcome is how reading a file went, in the columns that both kinds of file share.
type outcome struct {
	state   string
	tries   int
	retryAt *time.Time
}

// outcomeOf waits four times as long after each failure, and then until the file changes.
func outcomeOf(failure error, triedBefore int) outcome {
	if failure == nil {
		return outcome{state: "Done"}
	}
	o := outcome{state: "Failed", tries: triedBefore + 1}
	if o.tries < mostTries {
		o.retryAt = new(time.Now().Add(firstRetry << (2 * triedBefore)))
	}
	return o
}

// writeEach calls write for 0 to count-1, in as many transactions as it takes to keep nobody waiting.
func (ix *Indexer) writeEach(ctx context.Context, count int, write func(tx *db.Tx, i int)) (err error) {
	for next := 0; next < count && err == nil; {
		err = ix.store.WriteBehind(ctx, func(tx *db.Tx) error {
			for first := next; next < count && (next == first || !tx.ShouldYield()); next++ {
				write(tx, next)
			}
			return nil
		})
	}
	return err
}
