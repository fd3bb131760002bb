// Package tasks runs recurring work on its schedule, and keeps the history of its runs. When a task is
// due follows from that history, so a run missed while the machine was off is made up, and a restart repeats none.
package tasks

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// lookEvery is by the clock on the wall, which a timer set for hours would not follow through a sleep.
const lookEvery = 30 * time.Second

// Task is one piece of recurring work.
type Task struct {
	// Key names it for ever, in snake case.
	Key string
	// Name and Does, a sentence, are for an administrator.
	Name, Does string
	Schedule   Schedule
	// Follows, if set, reads the schedule from a setting instead. A route calls it too, with an administrator's Reader.
	Follows func(db.Reader) (Schedule, error)
	// While, if set, says whether the task's feature is on. Otherwise it is not listed, queued when due, or held to be failing.
	While func(db.Reader) (bool, error)
	// Lane is jobs.Upkeep, when empty.
	Lane jobs.Lane
	// AlarmAfter is how many failures in a row notify the administrators. It is three, when zero.
	AlarmAfter int
	// Run does the work. One that a stop interrupts is run again, twice at most; one that fails waits for its next time.
	// The history shows an error's text only if it is a problem.Problem.
	Run func(context.Context) (Result, error)
	// Plugin is the id of the plugin whose task it is, if it is not Alcove's own.
	Plugin string
}

// Registry holds the tasks. All are added before Run.
type Registry struct {
	store *db.Store
	queue *jobs.Queue
	log   *slog.Logger
	tasks []Task
	// plugins is nil until HostPlugins.
	plugins PluginTasks
}

// New returns a Registry with no tasks.
func New(store *db.Store, queue *jobs.Queue, log *slog.Logger) *Registry {
	r := &Registry{store: store, queue: queue, log: log}
	jobs.Handle(queue, func(ctx context.Context, j job) error {
		if indexOf(r.tasks, j.Key) < 0 {
			return nil // an upgrade has done away with it
		}
		_, err := r.Perform(ctx, j.Key)
		return err
	})
	return r
}

// Add registers tasks.
func (r *Registry) Add(tasks ...Task) {
	for _, task := range tasks {
		if indexOf(r.tasks, task.Key) >= 0 {
			panic("there are two tasks with the key " + task.Key)
		}
		r.tasks = append(r.tasks, task)
	}
}

func indexOf(tasks []Task, key string) int {
	return slices.IndexFunc(tasks, func(t Task) bool { return t.Key == key })
}

func (r *Registry) find(read db.Reader, key string) (Task, error) {
	if i := indexOf(r.tasks, key); i >= 0 {
		return r.tasks[i], nil
	}
	all, err := r.all(read)
	if i := indexOf(all, key); i >= 0 {
		return all[i], nil
	}
	return Task{}, cmp.Or(err, problem.ErrNotFound)
}

type job struct {
	Key string    `json:"key"`
	In  jobs.Lane `json:"lane"`
}

func (job) Kind() string      { return "scheduled_task" }
func (j job) Lane() jobs.Lane { return j.In }

// RunNow queues a task, unless it is waiting or running already.
func (r *Registry) RunNow(ctx context.Context, tx *db.Tx, key string) error {
	task, err := r.find(tx, key)
	if err != nil {
		return err
	}
	if queued, err := r.isQueued(tx, task); queued || err != nil {
		return err
	}
	if task.Plugin != "" {
		r.plugins.Queue(tx, task)
		return nil
	}
	return r.queue.Enqueue(ctx, tx, job{key, cmp.Or(task.Lane, jobs.Upkeep)})
}

func (r *Registry) isQueued(read db.Reader, task Task) (bool, error) {
	if task.Plugin != "" {
		return r.plugins.IsQueued(read, task)
	}
	return read.Query(`
		SELECT 1 FROM river_job WHERE state IN ('available', 'running', 'retryable', 'scheduled') AND kind = ? AND args ->> 'key' = ?`,
		job{}.Kind(), task.Key).Exists()
}

// Run queues each task as it falls due, until ctx ends.
func (r *Registry) Run(ctx context.Context) error {
	for {
		if err := r.QueueDue(ctx, time.Now()); err != nil && ctx.Err() == nil && !r.store.Full() {
			r.log.Warn("the scheduled tasks could not be queued", "error", err)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(lookEvery):
		}
	}
}

// QueueDue queues the tasks that are due at now.
func (r *Registry) QueueDue(ctx context.Context, now time.Time) error {
	var due []string
	changed := map[string]Schedule{}
	all, err := r.all(r.store.Read(ctx))
	if err != nil {
		return err
	}
	for _, task := range all {
		when, err := task.timing(r.store.Read(ctx), now)
		if err != nil {
			return fmt.Errorf("%s: %w", task.Key, err)
		}
		if when.isNew {
			changed[task.Key] = when.schedule
		}
		if !when.next.IsZero() && !when.next.After(now) {
			due = append(due, task.Key)
		}
	}
	if len(due)+len(changed) == 0 {
		return nil
	}
	return r.store.WriteBehind(ctx, func(tx *db.Tx) error {
		for key, schedule := range changed {
			db.Revise(tx, sinceKey+key, db.FormatTime(now)+" "+schedule.String())
		}
		for _, key := range due {
			// It may have run since it was looked at.
			task, err := r.find(tx, key)
			if err != nil {
				continue // its plugin has been switched off
			}
			when, err := task.timing(tx, now)
			if err == nil && !when.next.IsZero() && !when.next.After(now) {
				err = r.RunNow(ctx, tx, key)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// sinceKey, and a task's key, name when it got the schedule that it has. A time of day before that was not missed.
const sinceKey = "task_schedule:"

type timing struct {
	schedule Schedule
	isNew    bool
	// next is zero for never, and may be past.
	next time.Time
}

func (t Task) timing(read db.Reader, now time.Time) (when timing, err error) {
	if when.schedule = t.Schedule; t.Follows != nil {
		if when.schedule, err = t.Follows(read); err != nil {
			return when, err
		}
	}
	var last time.Time
	_, err = read.Query(`
		SELECT started_at FROM scheduled_task_runs WHERE task_key = ? AND started_at <= ? AND outcome <> 'interrupted'
		ORDER BY started_at DESC LIMIT 1`, t.Key, horizon(now)).Find(&last)
	kept, failure := db.Recall(read, sinceKey+t.Key)
	stamp, words, _ := strings.Cut(kept, " ")
	since, _ := time.Parse(time.RFC3339, stamp)
	if when.isNew = words != when.schedule.String() || since.After(now); when.isNew {
		since = now
	}
	if when.schedule.unit != interval && since.After(last) {
		last = since
	}
	when.next = when.schedule.After(last.In(now.Location()))
	return when, cmp.Or(err, failure)
}

// ScheduledTask is a task as an administrator sees it.
type ScheduledTask struct {
	Key         string     `json:"key"`
	Name        string     `json:"name"`
	Description string     `json:"description"`
	Schedule    string     `json:"schedule" doc:"In words, by the server's clock"`
	PluginID    string     `json:"plugin_id,omitempty" doc:"Of the plugin whose task it is"`
	State       string     `json:"state" enum:"idle,waiting,running"`
	NextRunAt   *time.Time `json:"next_run_at" doc:"Null unless it is idle, or if it runs only when asked"`
	LastRun     *TaskRun   `json:"last_run,omitempty" doc:"The newest that has ended"`
}

// List describes every task, by name.
func (r *Registry) List(read db.Reader, now time.Time) ([]ScheduledTask, error) {
	all := []ScheduledTask{}
	tasks, err := r.all(read)
	if err != nil {
		return nil, err
	}
	for _, task := range tasks {
		when, err := task.timing(read, now)
		// In this order, a run that ends between the two is still seen as one or the other.
		queued, failure := r.isQueued(read, task)
		runs, fault := history(read, task.Key, db.ID{}, 2)
		if err = cmp.Or(err, failure, fault); err != nil {
			return nil, err
		}
		listed := ScheduledTask{Key: task.Key, Name: task.Name, Description: task.Does, Schedule: when.schedule.String(), PluginID: task.Plugin, State: "idle"}
		switch {
		case len(runs) > 0 && runs[0].Outcome == Running:
			listed.State, runs = "running", runs[1:]
		case queued, !when.next.IsZero() && !when.next.After(now):
			listed.State = "waiting"
		case when.next.After(now):
			listed.NextRunAt = new(when.next.UTC())
		}
		if len(runs) > 0 {
			listed.LastRun = &runs[0]
		}
		all = append(all, listed)
	}
	slices.SortFunc(all, func(a, b ScheduledTask) int { return strings.Compare(a.Name, b.Name) })
	return all, nil
}
