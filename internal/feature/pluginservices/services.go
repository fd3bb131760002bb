// Package pluginservices lets plugins carry on from one run to the next: it keeps their data, hands them events,
// runs their tasks, holds the accounts that people link to them, and sends what they queue for those people.
package pluginservices

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/sdk"
)

// Services answers the plugins' calls, and runs the hooks that fall due.
type Services struct {
	host     *plugin.Host
	store    *db.Store
	registry *tasks.Registry
	// wanted is false until some plugin is on, and until then nothing is polled.
	wanted atomic.Bool
}

// New registers the services with a host that has yet to be opened.
func New(host *plugin.Host, registry *tasks.Registry) *Services {
	s := &Services{host: host, store: host.Store, registry: registry}
	s.handleRecords()
	s.handleBlobs()
	s.handleSecrets()
	plugin.Handle(host, "tasks.start", sdk.BackgroundWork, s.startTask)
	plugin.Handle(host, "connection.get", sdk.PluginSecrets, s.getConnection)
	plugin.Handle(host, "outbox.enqueue", sdk.PluginOutbox, s.enqueue)
	registry.HostPlugins(taskQueue{s})
	host.Register(plugin.Service{
		Check: func(m sdk.Manifest) error { return cmp.Or(checkEvents(m), checkTasks(m), checkOutbox(m)) },
		Started: func(tx *db.Tx, p *plugin.Plugin, _ bool) error {
			s.wanted.Store(true)
			return cmp.Or(placeCursor(tx, p), queueOverdue(tx, p))
		},
		SwitchedOff: func(tx *db.Tx, p *plugin.Plugin) error {
			tx.Exec(`DELETE FROM plugin_task_queue WHERE plugin_id = ?`, p.ID)
			return placeCursor(tx, p)
		},
		Changed: func(tx *db.Tx, p *plugin.Plugin) error {
			forgetVault(tx, p)
			compareTerms(tx, p)
			return placeCursor(tx, p)
		},
		Removing: func(tx *db.Tx, p *plugin.Plugin, _ plugin.Removal) error {
			tasks.ForgetPlugin(tx, p.ID)
			return nil
		},
	})
	return s
}

// line is work that is done in order, and that holds up no other line: a plugin's events, its tasks, or one person's outbox.
type line struct {
	kind, plugin string
	profile      db.ID
}

// Run does what falls due until ctx ends.
func (s *Services) Run(ctx context.Context) error {
	if err := s.Resume(ctx); err != nil && ctx.Err() == nil {
		s.host.Log.Warn("what plugins had waiting could not be brought forward", "error", err)
	}
	jobs.Rounds(ctx, s.host.Log, s.due, s.work)
	return nil
}

// Resume is the first thing that Run does. What was waiting to be sent is tried at once, since a restart often follows a repair.
func (s *Services) Resume(ctx context.Context) error {
	on, err := s.store.Read(ctx).Query(`SELECT 1 FROM plugins WHERE state = 'on'`).Exists()
	if !on && err == nil {
		return nil
	}
	s.wanted.Store(true)
	return s.store.WriteBehind(ctx, func(tx *db.Tx) error {
		bringForward(tx, `true`)
		on, err := plugin.Running(tx, eventHook)
		for _, p := range on { // a restore brings no cursor
			err = cmp.Or(err, placeCursor(tx, p))
		}
		return err
	})
}

// WorkOff does, here and one after another, all that is due now.
func (s *Services) WorkOff(ctx context.Context) error {
	for {
		lines, err := s.due(ctx)
		for _, l := range lines {
			err = cmp.Or(err, s.work(ctx, l))
		}
		if err != nil || len(lines) == 0 {
			return err
		}
	}
}

func (s *Services) due(ctx context.Context) ([]line, error) {
	if !s.wanted.Load() {
		return nil, nil
	}
	return db.Collect(s.store.Read(ctx).Query(`
		SELECT * FROM (
			SELECT 'events', plugin_id, NULL FROM plugin_event_cursors WHERE last_sequence < (SELECT max(sequence) FROM application_events)
			UNION ALL SELECT DISTINCT 'tasks', plugin_id, NULL FROM plugin_task_queue WHERE is_running OR due_at <= ?1
			UNION ALL SELECT 'outbox', plugin_id, profile_id FROM plugin_profile_connections c WHERE NOT is_outdated AND NOT is_refused AND (
				SELECT next_attempt_at FROM plugin_outbox o WHERE o.plugin_id = c.plugin_id AND o.profile_id = c.profile_id ORDER BY sequence LIMIT 1) <= ?1
		) WHERE plugin_id IN (SELECT id FROM plugins WHERE state = 'on')`, time.Now()),
		func(l *line) []any { return []any{&l.kind, &l.plugin, &l.profile} })
}

// work takes one step after another, until the line has nothing due or its plugin is no longer on.
func (s *Services) work(ctx context.Context, l line) error {
	step := map[string]func(context.Context, *plugin.Plugin, db.ID) (more bool, err error){
		"events": s.handOverNext, "tasks": s.performNext, "outbox": s.deliverNext,
	}[l.kind]
	for {
		p, err := plugin.Get(s.store.Read(ctx), l.plugin)
		if errors.Is(err, problem.ErrNotFound) {
			return nil
		} else if err != nil || p.State != plugin.On {
			return err
		}
		more, err := step(ctx, p, l.profile)
		if errors.Is(err, plugin.ErrNotRunning) {
			return nil
		}
		if !more || err != nil {
			return err
		}
	}
}

// isAlcoves reports whether a run failed for a reason that is not the plugin's, such as a stop, so that it must be made again.
func isAlcoves(err error) bool { return err != nil && sdk.CauseOf(err) == "" }
