// Package segments keeps the parts of videos that can be skipped, asks plugins to find
// them, and analyses sound and picture for plugins, which may run no program of their own.
package segments

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

const (
	// TaskKey names the nightly task.
	TaskKey = "plugin_segment_detection"
	hook    = "detect_segments"

	videoTypes = `('movie', 'episode', 'video')`
	shortestMS = 1000

	// settleFor lets the rest of a season arrive, or a viewer finish.
	settleFor = 2 * time.Minute
)

// Finder asks plugins for segments.
type Finder struct {
	store   *db.Store
	queue   *jobs.Queue
	tasks   *tasks.Registry
	plugins *plugin.Host
}

// New registers the task, its jobs, and the calls by which plugins analyse files.
func New(store *db.Store, queue *jobs.Queue, registry *tasks.Registry, plugins *plugin.Host) *Finder {
	f := &Finder{store, queue, registry, plugins}
	registry.Add(tasks.Task{
		Key: TaskKey, Name: "Find parts to skip", Schedule: tasks.Daily(2, 0), Lane: jobs.Segments, Run: f.runTask,
		Does: "Has plugins look for intros, credits and adverts in the videos that they have not seen. It also runs soon after new ones arrive.",
	})
	jobs.Handle(queue, func(ctx context.Context, _ wakeJob) error { return f.wake(ctx) })
	jobs.Handle(queue, func(ctx context.Context, _ vaultJob) error {
		_, err := f.searchAll(ctx, true)
		return err
	})
	request := func(tx *db.Tx, p *plugin.Plugin) error {
		if p.State != plugin.On || !p.HasHook(hook) {
			return nil
		}
		return queue.Enqueue(context.Background(), tx, wakeJob{})
	}
	plugins.Register(plugin.Service{
		Started: func(tx *db.Tx, p *plugin.Plugin, _ bool) error { return request(tx, p) }, Changed: request, Removing: removing,
	})
	answerAnalysis(plugins)
	return f
}

// removing keeps what has been applied, unless asked. What a person has accepted is theirs.
func removing(tx *db.Tx, p *plugin.Plugin, removal plugin.Removal) error {
	tx.Exec(`DELETE FROM media_segments WHERE plugin_id = ? AND decided_at IS NULL AND (? OR status = 'suggested')`, p.ID, removal.DropOutput)
	return nil
}

// wakeJob starts the task if it has something to do, so that its history has no run for every scan.
// It shares the task's lane, and so comes after a run that may have missed the new files.
type wakeJob struct{}

func (wakeJob) Kind() string    { return "wake_segment_search" }
func (wakeJob) Lane() jobs.Lane { return jobs.Segments }

// vaultJob does for the Vault what the task does for the rest, and leaves no history.
type vaultJob struct{}

func (vaultJob) Kind() string    { return "search_vault_segments" }
func (vaultJob) Lane() jobs.Lane { return jobs.Vault }

// Request has new files looked at soon.
func (f *Finder) Request(ctx context.Context, tx *db.Tx) error {
	detectors, err := plugin.Running(tx, hook)
	if len(detectors) == 0 {
		return err
	}
	return f.queue.Schedule(ctx, tx, wakeJob{}, tx.Now.Add(settleFor))
}

func (f *Finder) requestLater(ctx context.Context) error {
	return f.store.WriteBehind(ctx, func(tx *db.Tx) error { return f.Request(ctx, tx) })
}

func (f *Finder) wake(ctx context.Context) error {
	read := f.store.Read(ctx)
	if watching, err := isWatching(read); watching || err != nil {
		return errors.Join(err, f.requestLater(ctx))
	}
	detectors, err := plugin.Running(read, hook)
	var due []video
	for _, p := range detectors {
		if err == nil && len(due) == 0 {
			due, err = dueFor(read, p, false, 1)
		}
	}
	if err != nil {
		return err
	}
	return f.store.WriteBehind(ctx, func(tx *db.Tx) error {
		if len(due) > 0 {
			return f.tasks.RunNow(ctx, tx, TaskKey)
		}
		return f.requestVault(ctx, tx)
	})
}

func (f *Finder) requestVault(ctx context.Context, tx *db.Tx) error {
	detectors, err := plugin.Running(tx, hook)
	if !slices.ContainsFunc(detectors, func(p *plugin.Plugin) bool { return p.UsesVault }) {
		return err
	}
	return f.queue.Enqueue(ctx, tx, vaultJob{})
}

// isWatching goes by the places that players save. The Vault's do not count, as the task's history would tell of them.
func isWatching(read db.Reader) (bool, error) {
	now := time.Now()
	return read.Query(`
		SELECT 1 FROM profiles p CROSS JOIN user_states s ON s.profile_id = p.id AND s.updated_at BETWEEN ? AND ? CROSS JOIN works w ON w.id = s.work_id
		WHERE s.position_seconds > 0 AND NOT s.finished AND +w.work_type IN `+videoTypes+` AND +w.library_id NOT IN (SELECT library_id FROM vault_libraries)`,
		now.Add(-time.Minute), now.Add(time.Minute)).Exists()
}
