package pluginservices

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/sdk"
)

const (
	taskHook  = "run_task"
	taskLimit = 2 * time.Minute
	mostTasks = 8
	// The bounds of a schedule's interval, in minutes, and of how far ahead a run may be asked for.
	oftenest, seldomest = 5, 30 * 24 * 60
	// restBetweenStarts keeps a task that asks for itself from spinning.
	restBetweenStarts = 10 * time.Second
	timeOfDay         = "15:04"
)

func checkTasks(m sdk.Manifest) error {
	if m.HasHook(taskHook) != (len(m.Tasks) > 0) || len(m.Tasks) > mostTasks {
		return fmt.Errorf("the hook %s and a list of up to %d tasks go together", taskHook, mostTasks)
	}
	for i, t := range m.Tasks {
		err := cmp.Or(plugin.CheckName("a task's key", t.Key), plugin.CheckText("the name of the task "+t.Key, t.Name, 1, 64),
			plugin.CheckText("the description of the task "+t.Key, t.Description, 0, 280))
		_, badTime := time.Parse(timeOfDay, t.DailyAt)
		switch {
		case err != nil:
			return err
		case slices.ContainsFunc(m.Tasks[:i], func(other sdk.Task) bool { return other.Key == t.Key }):
			return fmt.Errorf("it has two tasks named %s", t.Key)
		case t.EveryMinutes != 0 && t.DailyAt != "":
			return fmt.Errorf("the task %s may have every_minutes or daily_at, but not both", t.Key)
		case t.EveryMinutes != 0 && (t.EveryMinutes < oftenest || t.EveryMinutes > seldomest):
			return fmt.Errorf("the every_minutes of the task %s must be from %d to %d", t.Key, oftenest, seldomest)
		case t.DailyAt != "" && badTime != nil:
			return fmt.Errorf("the daily_at of the task %s must be a time such as 03:30", t.Key)
		case (t.EveryMinutes != 0 || t.DailyAt != "") && !m.Permits(sdk.ScheduledWork):
			return fmt.Errorf("the schedule of the task %s needs the permission %s", t.Key, sdk.ScheduledWork)
		}
	}
	return nil
}

func scheduleOf(t sdk.Task) tasks.Schedule {
	if at, err := time.Parse(timeOfDay, t.DailyAt); err == nil {
		return tasks.Daily(at.Hour(), at.Minute())
	}
	if t.EveryMinutes > 0 {
		return tasks.Every(time.Duration(t.EveryMinutes) * time.Minute)
	}
	return tasks.Schedule{}
}

// taskQueue is the plugins' side of the registry of tasks.
type taskQueue struct{ *Services }

func (q taskQueue) Tasks(read db.Reader) (all []tasks.Task, err error) {
	on, err := plugin.Running(read, taskHook)
	for _, p := range on {
		for _, t := range p.Tasks {
			all = append(all, tasks.Task{
				Key: tasks.PluginKey(p.ID, t.Key), Plugin: p.ID, Name: p.Name + ": " + t.Name, Does: t.Description, Schedule: scheduleOf(t),
				Run: func(ctx context.Context) (tasks.Result, error) { return q.runTask(ctx, p, t) },
			})
		}
	}
	return all, err
}

func (taskQueue) Queue(tx *db.Tx, t tasks.Task) { queueTask(tx, t.Plugin, t.Key, tx.Now) }

func (taskQueue) IsQueued(read db.Reader, t tasks.Task) (bool, error) {
	return read.Query(`SELECT 1 FROM plugin_task_queue WHERE plugin_id = ? AND task_key = ? AND (is_running OR due_at <= ?)`, t.Plugin, t.Key, time.Now()).Exists()
}

func queueTask(tx *db.Tx, pluginID, key string, due time.Time) {
	tx.Exec(`
		INSERT INTO main.plugin_task_queue VALUES (?1, ?2, ?3, false)
		ON CONFLICT DO UPDATE SET due_at = min(coalesce(due_at, ?3), ?3)`, pluginID, key, due)
}

// queueOverdue spares a plugin that has just been switched on the wait for the registry's next look.
func queueOverdue(tx *db.Tx, p *plugin.Plugin) error {
	for _, t := range p.Tasks {
		key, since := tasks.PluginKey(p.ID, t.Key), tx.Now.Add(-time.Duration(t.EveryMinutes)*time.Minute)
		lately, err := tx.Query(`SELECT 1 FROM scheduled_task_runs WHERE task_key = ? AND started_at > ?`, key, since).Exists()
		if err != nil {
			return err
		}
		if t.EveryMinutes > 0 && !lately {
			queueTask(tx, p.ID, key, tx.Now)
		}
	}
	return nil
}

func (s *Services) startTask(ctx context.Context, c *plugin.Call, start sdk.TaskStart) (none plugin.None, err error) {
	if !slices.ContainsFunc(c.Plugin.Tasks, func(t sdk.Task) bool { return t.Key == start.Key }) {
		return none, problem.Invalid("The plugin's manifest has no task named %.64q.", start.Key)
	}
	if start.AfterSeconds < 0 || start.AfterSeconds > seldomest*60 {
		return none, problem.Invalid("A task may be asked for up to 30 days ahead.")
	}
	key := tasks.PluginKey(c.Plugin.ID, start.Key)
	return none, s.store.WriteBehind(ctx, func(tx *db.Tx) error {
		due := tx.Now.Add(time.Duration(start.AfterSeconds) * time.Second)
		last, err := s.registry.History(tx, key, db.ID{}, 1)
		if len(last) > 0 && due.Sub(last[0].StartedAt) < restBetweenStarts {
			due = last[0].StartedAt.Add(restBetweenStarts)
		}
		queueTask(tx, c.Plugin.ID, key, due)
		return err
	})
}

// performNext runs the task that has waited longest. One that is marked as running was cut short, as this line runs one at a time.
func (s *Services) performNext(ctx context.Context, p *plugin.Plugin, _ db.ID) (found bool, err error) {
	var key string
	err = s.store.WriteBehind(ctx, func(tx *db.Tx) (err error) {
		found, err = tx.Query(`
			SELECT task_key FROM plugin_task_queue WHERE plugin_id = ? AND (is_running OR due_at <= ?) ORDER BY due_at LIMIT 1`, p.ID, tx.Now).Find(&key)
		tx.Exec(`UPDATE plugin_task_queue SET is_running = true, due_at = NULL WHERE plugin_id = ? AND task_key = ?`, p.ID, key)
		return err
	})
	if !found || err != nil {
		return false, err
	}
	if _, err := s.registry.Perform(ctx, key); err != nil && !errors.Is(err, problem.ErrNotFound) { // a new version may have no such task
		return false, err
	}
	return true, s.store.WriteBehind(context.WithoutCancel(ctx), func(tx *db.Tx) error {
		tx.Exec(`DELETE FROM plugin_task_queue WHERE plugin_id = ? AND task_key = ? AND due_at IS NULL`, p.ID, key)
		tx.Exec(`UPDATE plugin_task_queue SET is_running = false WHERE plugin_id = ? AND task_key = ?`, p.ID, key)
		return nil
	})
}

// runTask keeps the plugin's own words out of the history, and its counts too if they may be of the Vault.
func (s *Services) runTask(ctx context.Context, p *plugin.Plugin, t sdk.Task) (tasks.Result, error) {
	var result sdk.TaskResult
	err := s.host.Invoke(ctx, p.ID, plugin.Run{Hook: taskHook, Request: sdk.TaskRequest{Key: t.Key}, Limit: taskLimit}, &result)
	switch cause := sdk.CauseOf(err); {
	case errors.Is(err, plugin.ErrNotRunning):
		return tasks.Skip("Its plugin was switched off, stopped or replaced."), nil
	case isAlcoves(err):
		return tasks.Result{}, err
	case cause == sdk.DependencyOff, cause == sdk.LocalAIOff, cause == sdk.LocalAIBusy, cause == sdk.LocalAIOverAllowance:
		return tasks.Skip("%s", plugin.Explain(cause).Sentence), nil
	case err != nil:
		return tasks.Result{}, problem.Conflict("%s The plugin's Activity says more.", plugin.Explain(cause).Sentence)
	case result.ItemsChanged <= 0 || p.UsesVault:
		return tasks.Result{}, nil
	}
	done := tasks.Result{Items: result.ItemsChanged, Message: fmt.Sprintf("It changed %d items.", result.ItemsChanged)}
	if done.Items == 1 {
		done.Message = "It changed 1 item."
	}
	return done, s.store.WriteBehind(ctx, func(tx *db.Tx) error {
		return p.Record(tx, plugin.Activity{Kind: sdk.ActivityRun, ItemsChanged: done.Items, Summary: "“" + t.Name + "” ran."})
	})
}
