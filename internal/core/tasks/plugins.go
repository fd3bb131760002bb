package tasks

import (
	"cmp"
	"slices"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/events"
)

// PluginTasks supplies the tasks that come and go with plugins. They wait in a queue of its own,
// from which it has them Performed, so that a slow one holds up no lane.
type PluginTasks interface {
	// Tasks returns those of the plugins that are on.
	Tasks(db.Reader) ([]Task, error)
	Queue(*db.Tx, Task)
	// IsQueued reports whether a task is running, or about to.
	IsQueued(db.Reader, Task) (bool, error)
}

// HostPlugins has the Registry schedule, list and record the plugins' tasks beside its own.
func (r *Registry) HostPlugins(plugins PluginTasks) { r.plugins = plugins }

// all returns the tasks of the features and the plugins that are on.
func (r *Registry) all(read db.Reader) (all []Task, err error) {
	if r.plugins != nil {
		all, err = r.plugins.Tasks(read)
	}
	own := slices.DeleteFunc(slices.Clone(r.tasks), func(t Task) bool {
		if t.While == nil {
			return false
		}
		on, failure := t.While(read)
		err = cmp.Or(err, failure)
		return !on
	})
	return slices.Concat(own, all), err
}

// PluginKey is the Key of a plugin's task, from the plugin's own name for it.
func PluginKey(plugin, task string) string { return "plugin:" + plugin + ":" + task }

// ForgetPlugin deletes all that is known of a plugin's tasks.
func ForgetPlugin(tx *db.Tx, plugin string) {
	tx.Exec(`DELETE FROM scheduled_task_runs WHERE plugin_id = ?`, plugin)
	tx.Exec(`DELETE FROM storage_metadata WHERE instr(key, ?) = 1`, sinceKey+PluginKey(plugin, ""))
}

// announce tells the event list of a plugin's task, and of no other.
func (t Task) announce(tx *db.Tx, eventType string, payload map[string]any) {
	if t.Plugin != "" {
		payload["plugin_id"], payload["task_key"] = t.Plugin, t.Key
		events.Append(tx, eventType, events.Server(tx), events.Audience{}, payload)
	}
}
