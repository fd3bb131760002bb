// Package jobs is the durable queue of background work. A job is written in the
// transaction that causes it and runs at least once, so handlers are idempotent.
package jobs

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riversqlite"

	"github.com/alcove-library/alcove/internal/platform/db"
)

const (
	// pollEvery is seldom, since the lookout wakes a lane that has work.
	pollEvery   = time.Hour
	maxAttempts = 5
	stopWithin  = 10 * time.Second
	// neverRescue: one process runs the jobs, and Run recovers them when it starts.
	neverRescue = 365 * 24 * time.Hour
)

// Lane is a line of jobs that run one at a time, in order.
type Lane string

// The lanes. Long background work never holds up a scan, nor a slow provider either of them.
const (
	Scanning   Lane = "scanning"
	Background Lane = "background"
	Lookups    Lane = "lookups"
	// Vault is apart so that no screen outside it shows its work as going on.
	Vault Lane = "vault"
	// Messages is for what someone is waiting to be sent.
	Messages Lane = "messages"
	// Copying is for offline copies, each of which may take hours.
	Copying Lane = "copying"
	// View is for reading and filing photos, which making their Thumbnails never holds up.
	View       Lane = "view"
	Thumbnails Lane = "thumbnails"
	// Documents is for reading their text.
	Documents Lane = "documents"
	// Subtitles is for indexing them, which rests often and must hold up nothing else.
	Subtitles Lane = "subtitles"
	// Aligning is for matching books to their audiobooks, each of which takes minutes.
	Aligning Lane = "aligning"
	// Segments is for finding intros and adverts, which may take all night.
	Segments Lane = "segments"
	// Lore is for what plugins read of Universes, so that no lookup waits on a plugin.
	Lore Lane = "lore"
	// Filing is for changing the files of managed folders, so that no two jobs reach for one file.
	Filing Lane = "filing"
	// AIArrivals and AIBackground are Local AI's. They are two, so that hours of tagging keep no new file waiting.
	AIArrivals   Lane = "ai_arrivals"
	AIBackground Lane = "ai_background"
	// Backups is for making, sending and checking them.
	Backups Lane = "backups"
	// Upkeep is for scheduled tasks.
	Upkeep Lane = "upkeep"
)

func oneWorkerEach(lanes ...Lane) map[string]river.QueueConfig {
	queues := map[string]river.QueueConfig{}
	for _, lane := range lanes {
		queues[string(lane)] = river.QueueConfig{MaxWorkers: 1}
	}
	return queues
}

// Job is a job's arguments, stored as JSON.
type Job interface {
	// Kind names the job for ever: a stored job outlives an upgrade.
	Kind() string
	Lane() Lane
}

// Queue accepts jobs at any time, and works them while Run runs.
type Queue struct {
	store   *db.Store
	client  *river.Client[*sql.Tx]
	workers *river.Workers
	// What was given to Handle, by kind, and to Every, and what Handle refused.
	handlers map[string]func(ctx context.Context, args []byte) error
	periodic []Job
	problems []error
	// working holds the ids of the jobs whose handlers are running.
	working       sync.Map
	strandedAfter time.Duration
}

// New returns a queue with no handlers.
func New(store *db.Store, log *slog.Logger) (*Queue, error) {
	workers := river.NewWorkers()
	client, err := river.NewClient(watchedDriver{riversqlite.New(store.Pool()), store}, &river.Config{
		Queues: oneWorkerEach(
			Scanning, Background, Lookups, Vault, Messages, Copying, View, Thumbnails, Documents, Subtitles, Aligning, Segments, Lore,
			Filing, AIArrivals, AIBackground, Backups, Upkeep),
		Workers: workers, FetchPollInterval: pollEvery, FetchCooldown: 10 * time.Millisecond,
		JobTimeout: -1, RescueStuckJobsAfter: neverRescue, MaxAttempts: maxAttempts,
		Logger: slog.New(warningsOnly{log.Handler(), store}), ErrorHandler: failureLog{log},
	})
	if err != nil {
		return nil, fmt.Errorf("make the job queue: %w", err)
	}
	return &Queue{store: store, client: client, workers: workers, strandedAfter: strandedAfter, handlers: map[string]func(context.Context, []byte) error{}}, nil
}

// Handle names the handler of one kind of job. A second one makes Run fail.
func Handle[J Job](q *Queue, work func(context.Context, J) error) {
	worker := river.WorkFunc(func(ctx context.Context, job *river.Job[J]) error {
		q.working.Store(job.ID, true)
		defer q.working.Delete(job.ID)
		err := q.outlastingFullDisk(ctx, func() error { return work(ctx, job.Args) })
		if err != nil && ctx.Err() != nil {
			return ctx.Err() // however the handler puts it, being stopped costs no attempt
		}
		return err
	})
	var job J
	q.handlers[job.Kind()] = decoding(work)
	q.problems = append(q.problems, river.AddWorkerSafely(q.workers, worker))
}

// Every enqueues job when Run starts, and at each interval after that.
func (q *Queue) Every(interval time.Duration, job Job) {
	q.periodic = append(q.periodic, job)
	q.client.PeriodicJobs().Add(river.NewPeriodicJob(river.PeriodicInterval(interval),
		func() (river.JobArgs, *river.InsertOpts) {
			return job, &river.InsertOpts{Queue: string(job.Lane())}
		},
		&river.PeriodicJobOpts{RunOnStart: true}))
}

// Enqueue adds job, unless the same one is waiting to start. One that is already
// running does not count, for it may have passed what this one is to find. A
// job without a handler is refused.
func (q *Queue) Enqueue(ctx context.Context, tx *db.Tx, job Job) error {
	waiting, err := tx.Query(`
		SELECT 1 FROM river_job WHERE state = 'available' AND queue = ? AND kind = ? AND json(args) = json(?)`,
		job.Lane(), job.Kind(), db.JSON(job)).Exists()
	if err != nil || waiting {
		return err
	}
	_, err = q.client.InsertTx(context.WithoutCancel(ctx), tx.SQL(), job, &river.InsertOpts{Queue: string(job.Lane())})
	return err
}

// Schedule adds job for a later time, in place of any of its kind that was scheduled before.
func (q *Queue) Schedule(ctx context.Context, tx *db.Tx, job Job, at time.Time) error {
	tx.Exec(`DELETE FROM river_job WHERE state = 'scheduled' AND kind = ?`, job.Kind())
	_, err := q.client.InsertTx(context.WithoutCancel(ctx), tx.SQL(), job, &river.InsertOpts{Queue: string(job.Lane()), ScheduledAt: at})
	return err
}

// Busy reports whether a job in lane is running or about to.
func Busy(read db.Reader, lane Lane) (bool, error) {
	return read.Query(`SELECT 1 FROM river_job WHERE state IN ('available', 'running') AND queue = ?`, lane).Exists()
}

// Run works jobs until ctx ends. The caller must hold the store's lock.
func (q *Queue) Run(ctx context.Context) error {
	if err := q.checkHandlers(ctx); err != nil {
		return err
	}
	if err := q.store.WriteBehind(ctx, recoverFromKill); err != nil {
		return fmt.Errorf("recover interrupted jobs: %w", err)
	}
	if err := q.client.Start(context.WithoutCancel(ctx)); err != nil {
		return fmt.Errorf("start the job queue: %w", err)
	}
	q.freeStranded(ctx)
	stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopWithin)
	defer cancel()
	return q.client.StopAndCancel(stopping)
}

// checkHandlers makes sure that each periodic or unfinished job has exactly one.
func (q *Queue) checkHandlers(ctx context.Context) error {
	unfinished, err := db.Column[string](q.store.Read(ctx).Query(`SELECT DISTINCT kind FROM river_job WHERE finalized_at IS NULL`))
	if err != nil {
		return err
	}
	for _, job := range q.periodic {
		unfinished = append(unfinished, job.Kind())
	}
	for _, kind := range unfinished {
		if q.handlers[kind] == nil {
			return fmt.Errorf("this version of Alcove has no handler for the job %q", kind)
		}
	}
	return errors.Join(q.problems...)
}

// recoverFromKill frees what a dead process held. With the lock ours, nothing is
// really running. A job that has used its attempts may be what killed it.
func recoverFromKill(tx *db.Tx) error {
	tx.Exec(`
		UPDATE river_job SET state = 'discarded', finalized_at = datetime('now', 'subsec')
		WHERE state = 'running' AND attempt >= max_attempts`)
	tx.Exec(`UPDATE river_job SET state = 'available' WHERE state = 'running'`)
	tx.Exec(`DELETE FROM river_leader`)
	return nil
}
