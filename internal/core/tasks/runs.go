package tasks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/activity"
	"github.com/alcove-library/alcove/internal/core/notify"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// A task keeps no more runs than runsKept, and none older than keptFor but its newest.
const (
	runsKept = 500
	keptFor  = 90 * 24 * time.Hour
)

// alarmAfter failures in a row, administrators are notified, once.
const alarmAfter = 3

// givenUpAfter so many interruptions in a row, a task has failed: it may be what kills the server, or fills the disk.
const givenUpAfter = 3

var errGivenUp = problem.Conflict("It was cut short %d times running, so it waits for its next time.", givenUpAfter)

// horizon is the latest start that counts. A run from beyond it was made under a clock that
// was wrong, and must neither put the next one off nor hide the failures that came after it.
func horizon(now time.Time) time.Time { return now.Add(time.Minute) }

// Outcome is how a run ended.
type Outcome string

// The outcomes.
const (
	Running     Outcome = "running"
	Succeeded   Outcome = "succeeded"
	Failed      Outcome = "failed"
	Skipped     Outcome = "skipped"
	Interrupted Outcome = "interrupted"
)

// Result is what a task says of its run. It must not name or count what is in the Vault, nor name what is in a Personal Space.
type Result struct {
	Items int
	// Message is a sentence.
	Message string
	Skipped bool
}

// Skip is the Result of a run that had a reason to do nothing.
func Skip(reason string, args ...any) Result {
	return Result{Skipped: true, Message: fmt.Sprintf(reason, args...)}
}

// TaskRun is one run of a task.
type TaskRun struct {
	ID             db.ID      `json:"id"`
	StartedAt      time.Time  `json:"started_at"`
	FinishedAt     *time.Time `json:"finished_at"`
	Outcome        Outcome    `json:"outcome" enum:"running,succeeded,failed,skipped,interrupted"`
	ItemsProcessed int        `json:"items_processed"`
	Message        string     `json:"message"`
}

// History returns a task's runs, newest first, from the one before the run that has the id before, if that is not zero.
func (r *Registry) History(read db.Reader, key string, before db.ID, limit int) ([]TaskRun, error) {
	if _, err := r.find(read, key); err != nil {
		return nil, err
	}
	return history(read, key, before, limit)
}

func history(read db.Reader, key string, before db.ID, limit int) ([]TaskRun, error) {
	return db.Collect(read.Query(`
		SELECT id, started_at, finished_at, outcome, items_processed, message FROM scheduled_task_runs
		WHERE task_key = ?1 AND started_at <= ?4 AND (?2 IS NULL OR (started_at, id) < (SELECT started_at, id FROM scheduled_task_runs WHERE id = ?2))
		ORDER BY started_at DESC, id DESC LIMIT ?3`, key, before, limit, horizon(time.Now())),
		func(run *TaskRun) []any {
			return []any{&run.ID, &run.StartedAt, &run.FinishedAt, &run.Outcome, &run.ItemsProcessed, &run.Message}
		})
}

// Recover marks the runs that a dead process left going. It is for a process that holds the store's lock, before it works jobs.
func Recover(tx *db.Tx) error {
	tx.Exec(`UPDATE scheduled_task_runs SET outcome = 'interrupted', finished_at = ?, message = ? WHERE outcome = 'running'`, tx.Now, stopped)
	return nil
}

const stopped = "Alcove stopped before it had finished."

// Perform runs a task here and now, and returns the run as it was recorded. A task's failure is that run's outcome, and no error.
func (r *Registry) Perform(ctx context.Context, key string) (TaskRun, error) {
	task, err := r.find(r.store.Read(ctx), key)
	if err != nil {
		return TaskRun{}, err
	}
	run := TaskRun{ID: db.NewID()}
	var before []TaskRun
	err = r.store.WriteBehind(ctx, func(tx *db.Tx) (err error) {
		run.StartedAt = tx.Now
		// One whose end could not be written, as on a full disk.
		tx.Exec(`UPDATE scheduled_task_runs SET outcome = 'interrupted', finished_at = ? WHERE task_key = ? AND outcome = 'running'`, tx.Now, key)
		before, err = r.History(tx, key, db.ID{}, givenUpAfter)
		tx.Exec(`INSERT INTO scheduled_task_runs (id, task_key, plugin_id, started_at, outcome) VALUES (?, ?, ?, ?, 'running')`,
			run.ID, key, db.OrNull(task.Plugin), tx.Now)
		task.announce(tx, "plugin.job_started", map[string]any{})
		return err
	})
	if err != nil {
		return run, err
	}
	result, failure := Result{}, errGivenUp
	if len(before) < givenUpAfter || slices.ContainsFunc(before, func(run TaskRun) bool { return run.Outcome != Interrupted }) {
		result, failure = task.runGuarded(ctx)
	}
	run.Outcome, run.ItemsProcessed, run.Message = Succeeded, result.Items, result.Message
	var again error
	switch refusal, isForPeople := errors.AsType[*problem.Problem](failure); {
	case failure == nil && result.Skipped:
		run.Outcome = Skipped
	case failure == nil:
	case ctx.Err() != nil:
		run.Outcome, run.Message, again = Interrupted, stopped, ctx.Err()
	case isForPeople:
		run.Outcome, run.Message = Failed, refusal.Sentence
	case db.IsFull(failure):
		run.Outcome, run.Message, again = Interrupted, "The disk was full.", failure
	default:
		run.Outcome, run.Message = Failed, "Something went wrong. The server's log says what."
		r.log.Error("a scheduled task failed", "task", key, "error", failure)
	}
	return run, errors.Join(again, r.store.WriteBehind(context.WithoutCancel(ctx), func(tx *db.Tx) error {
		run.FinishedAt = &tx.Now
		return task.finish(tx, run)
	}))
}

func (t Task) runGuarded(ctx context.Context) (_ Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return t.Run(ctx)
}

func (t Task) finish(tx *db.Tx, run TaskRun) error {
	found := tx.Exec(`UPDATE scheduled_task_runs SET finished_at = ?, outcome = ?, items_processed = ?, message = ? WHERE id = ?`,
		tx.Now, run.Outcome, db.OrNull(run.ItemsProcessed), db.OrNull(run.Message), run.ID)
	if found == 0 {
		return nil // its plugin has been removed meanwhile
	}
	t.announce(tx, "plugin.job_completed", map[string]any{"outcome": run.Outcome, "items_processed": run.ItemsProcessed})
	tx.Exec(`
		DELETE FROM scheduled_task_runs WHERE task_key = ?1 AND id <> ?2 AND (started_at < ?3
			OR id IN (SELECT id FROM scheduled_task_runs WHERE task_key = ?1 ORDER BY started_at DESC, id DESC LIMIT -1 OFFSET ?4))`,
		t.Key, run.ID, tx.Now.Add(-keptFor), runsKept)
	if run.Outcome != Failed {
		return nil
	}
	activity.Record(tx, activity.Entry{
		Action: "TaskFailed", Category: activity.Problem, Headline: "“" + t.Name + "” failed", Detail: run.Message,
		Facts: map[string]string{"task_key": t.Key},
	})
	failures, err := failuresInARow(tx, t.Key)
	if err != nil || len(failures) != cmp.Or(t.AlarmAfter, alarmAfter) {
		return err
	}
	return notify.Raise(tx, notify.Message{
		Event: notify.TaskFailing, About: t.Key, Body: fmt.Sprintf("The task “%s” is failing. %s", t.Name, run.Message),
		Payload: map[string]any{"task_key": t.Key, "failures": len(failures), "message": run.Message},
	})
}

// failuresInARow returns the runs that have failed since the last that did not, oldest first.
func failuresInARow(read db.Reader, key string) ([]db.ID, error) {
	return db.Column[db.ID](read.Query(`
		SELECT id FROM scheduled_task_runs run WHERE task_key = ?1 AND outcome = 'failed' AND started_at <= ?2 AND NOT EXISTS (
			SELECT 1 FROM scheduled_task_runs good WHERE good.task_key = ?1 AND good.outcome IN ('succeeded', 'skipped')
				AND good.started_at <= ?2 AND (good.started_at, good.id) > (run.started_at, run.id))
		ORDER BY started_at, id`, key, horizon(time.Now())))
}

// Failing returns the name of each task whose last run failed, by the first of its failures in a row.
func (r *Registry) Failing(read db.Reader) (map[db.ID]string, error) {
	failing := map[db.ID]string{}
	all, err := r.all(read)
	if err != nil {
		return nil, err
	}
	for _, task := range all {
		failures, err := failuresInARow(read, task.Key)
		if err != nil {
			return nil, err
		}
		if len(failures) > 0 {
			failing[failures[0]] = task.Name
		}
	}
	return failing, nil
}

// Prune forgets the runs of tasks that an upgrade has done away with, and the old ones of plugins, which may be
// switched off. The others' go as each run ends.
func (r *Registry) Prune(tx *db.Tx) {
	keys := []string{}
	for _, task := range r.tasks {
		keys = append(keys, task.Key)
	}
	tx.Exec(`DELETE FROM scheduled_task_runs WHERE iif(plugin_id IS NULL, task_key NOT IN (SELECT value FROM json_each(?)), started_at < ?)`,
		db.JSON(keys), tx.Now.Add(-keptFor))
}
